"""What all changes to one character's sheet have in common."""

from abc import abstractmethod
from collections.abc import Hashable
from typing import ClassVar

from wotcampaign.campaign.changes import amended_change
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling, ids_in
from wotcampaign.campaign.names import Names, find_character
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.text import name_key


class SheetChanged(Event):
    in_the_story: ClassVar[bool] = False  # players hear of it even when it happens to an NPC
    ids = ("character",)
    needs = ids_in("character")

    character: int

    @property
    def fact(self) -> Hashable:
        return self.type, self.character

    def subject(self, origin: int) -> int:
        return self.character

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        if self.character not in sheets.characters:
            return "its character has not joined"
        return self.change(sheets.characters[self.character], sheets, entry)

    @abstractmethod
    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None: ...

    def amend(self, edits: Edits, names: Names) -> "SheetChanged":
        return self if edits.character is None else self.but(character=find_character(names.sheets, edits.character).id)


class ValueChanged(SheetChanged):
    """A change that is typed as NAME=VALUE."""

    amends: ClassVar[tuple[str, ...]] = ("character", "values", "note")

    name: str

    @property
    def fact(self) -> Hashable:
        return self.type, self.character, name_key(self.name)

    @abstractmethod
    def retyped(self, names: Names, character: Character, text: str, new: bool) -> SheetChanged:
        """The decision that made it, made again."""

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)}: {telling.changes[0] if telling.changes else self.name + ' is unchanged'}"

    def amend(self, edits: Edits, names: Names) -> SheetChanged:
        moved = super().amend(edits, names)
        if edits.values is None:
            return moved
        text = amended_change(self.name, edits.values)
        return self.retyped(names, names.sheets.characters[moved.character], text, edits.new).in_place_of(self)
