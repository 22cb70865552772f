"""Who the characters are: joining, renaming, describing and leaving."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.names import PARTY
from wotcampaign.campaign.sheets import Character, Sheets, Trait
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, name_key, quoted

Status = Literal["active", "retired", "dead"]


class CharacterAdded(Event):
    type = "character_added"

    name: str
    traits: tuple[tuple[str, Rating], ...] = ()
    player: str | None = None
    npc: bool = False
    description: str | None = None
    veiled: bool = False  # never stored: an NPC as players get it, a name with no sheet

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        character = Character(entry.origin, self.name, self.player, self.npc, self.description)
        default = sheets.ruleset.default_rating
        unstated = [(domain, default) for domain in sheets.domains if default and not self.veiled]
        character.traits = {name_key(name): Trait(name, rating) for name, rating in (*unstated, *self.traits)}
        sheets.characters[entry.origin] = character
        return None


class SheetChanged(Event):
    """Something that happens to one character's sheet."""

    in_the_story: ClassVar[bool] = False  # players hear of it even when it happens to an NPC

    character: int

    @property
    def needs(self) -> tuple[int, ...]:
        return (self.character,)

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        if self.character not in sheets.characters:
            return "its character has not joined"
        return self.change(sheets.characters[self.character], sheets, entry)

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        raise NotImplementedError


class CharacterRenamed(SheetChanged):
    type = "character_renamed"
    in_the_story = True

    name: str

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        character.name = self.name
        return None


class CharacterDescribed(SheetChanged):
    type = "character_described"

    description: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        character.description = self.description
        return None


class PlayerChanged(SheetChanged):
    type = "player_changed"

    player: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        character.player = self.player
        return None


class StatusChanged(SheetChanged):
    type = "status_changed"
    in_the_story = True

    status: Status

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        character.status = self.status
        return None


def check_character_name(name: str, others: Iterable[Character]) -> str:
    name = check_name(name, "character's name")
    if name_key(name) == PARTY or "=" in name:
        raise CampaignError(
            f"A character cannot be named {quoted(name)}.",
            f'"{PARTY}" means everyone at the table, and "=" sets a trait. The name comes first: Mara Climbing=12.',
        )
    for other in others:
        if name_key(other.name) == name_key(name):
            raise CampaignError(
                f"There is already a character named {other.name}.",
                "Choose another name, or change that sheet with: character set",
            )
    return name
