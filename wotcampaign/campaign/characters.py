"""Who the characters are: joining, renaming, describing and leaving."""

from collections.abc import Iterable
from typing import Literal

from wotcampaign.campaign.belongings import starting_pools
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.names import PARTY, Names
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.sheets import Character, Pool, Sheets, Trait
from wotcampaign.campaign.traits import starting_traits
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.rules.ruleset import Rating, rating_label
from wotcampaign.text import as_word, check_name, name_key, quoted

Status = Literal["active", "retired", "dead"]


class CharacterAdded(Event):
    type = "character_added"
    amends = ("name", "values", "player", "npc", "description", "note")
    bears_on_rolls = True

    name: str
    traits: tuple[tuple[str, Rating], ...] = ()
    pools: tuple[Pool, ...] = ()
    player: str | None = None
    npc: bool = False
    description: str | None = None
    veiled: bool = False  # never stored: an NPC as players get it, a name with no sheet

    @property
    def in_whos_who(self) -> bool:
        return self.veiled

    def words(self) -> tuple[list[str], list[str]]:
        return [self.name], [*super().words()[0][1:], *dict(self.traits), *(pool.name for pool in self.pools)]

    def subject(self, origin: int) -> int:
        return origin

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        character = Character(entry.origin, self.name, self.player, self.npc, self.description)
        default = sheets.ruleset.default_rating
        unstated = [(domain, default) for domain in sheets.domains if default is not None and not self.veiled]
        character.traits = {name_key(name): Trait(name, rating) for name, rating in (*unstated, *self.traits)}
        character.pools = {name_key(pool.name): pool for pool in self.pools}
        sheets.characters[entry.origin] = character

    def tell(self, telling: Telling) -> str:
        if self.veiled:
            return f"{self.concerns(telling)}, an NPC"
        rated = (f"{trait} {rating_label(rating)}" for trait, rating in self.traits)
        traits = ", ".join([*rated, *(f"{pool.name} {pool.level}" for pool in self.pools)])
        role = " as an NPC" if self.npc else f", played by {self.player}" if self.player else ""
        return f"{self.name} joins{role}{': ' + traits if traits else ''}"

    def amend(self, edits: Edits, names: Names) -> Event:
        pools, texts = starting_pools(names, edits.values or (), self.npc, edits.new, self.pools)
        traits = starting_traits(names, texts, edits.new, self.traits)
        return self.but(traits=traits, pools=pools, npc=self.npc if edits.npc is None else edits.npc)


class CharacterRenamed(SheetChanged):
    type = "character_renamed"
    amends = ("character", "name", "note")
    in_the_story = True

    name: str

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        character.name, character.former = self.name, (*character.former, character.name)

    def tell(self, telling: Telling) -> str:
        return f"{telling.changes[0].before if telling.changes else self.name} is now known as {self.name}"


class CharacterDescribed(SheetChanged):
    type = "character_described"
    amends = ("character", "description", "note")

    description: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        character.description = self.description

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)}: {self.description or 'no description'}"


class CharacterKnown(SheetChanged):
    """What players know of an NPC. A description is the GM's own."""

    type = "character_known"
    amends = ("character", "text")
    in_the_story = True

    text: str | None = None

    @property
    def in_whos_who(self) -> bool:
        return True

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        character.known = self.text

    def label(self, telling: Telling) -> str:
        return f"What players know of {self.concerns(telling)}"

    def tell(self, telling: Telling) -> str:
        return self.text or "Only the name"


class PlayerChanged(SheetChanged):
    type = "player_changed"
    amends = ("character", "player", "note")

    player: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        character.player = self.player

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)} is now played by {self.player or 'nobody'}"


class StatusChanged(SheetChanged):
    type = "status_changed"
    amends = ("character", "note")
    in_the_story = True

    status: Status

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        character.status = self.status

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)} { {'active': 'returns', 'retired': 'retires', 'dead': 'dies'}[self.status] }"


def check_character_name(name: str, others: Iterable[Character]) -> str:
    name = check_name(name, "character's name")
    refusal = f"A character cannot be named {quoted(name)}."
    if name_key(name) == PARTY:
        raise CampaignError(refusal, "That word means everyone at the table.")
    if "=" in name:
        first = Syntax("The name comes first: Mara Climbing=12.")
        raise CampaignError(refusal, 'It holds "=", which sets a trait.', first)
    for other in others:
        if name_key(other.name) == name_key(name):
            raise CampaignError(
                f"There is already a character named {other.name}.",
                "Choose another name.",
                Remedy("change that sheet", f"character set {as_word(other.name)} TRAIT=VALUE"),
            )
    return name
