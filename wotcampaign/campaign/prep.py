"""Lines kept for later. They are the GM's alone, and no part of the story until they are played."""

from typing import ClassVar

from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.sheets import Prepared, Sheets


class LinePrepared(Event):
    type = "line_prepared"
    amends = ("text",)
    ids = ("meant",)
    details = ("hidden",)
    backstage = True

    text: str
    hidden: bool = False  # what it logs will be secret
    # The events that the line names. A merge can give them other ids, and the line must not then name others.
    typed: tuple[int, ...] = ()
    meant: tuple[int, ...] = ()

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        number = max((line.number for line in sheets.prep.values()), default=0) + 1
        sheets.prep[entry.origin] = Prepared(entry.origin, number, self.text, self.hidden)

    def label(self, telling: Telling) -> str:
        line = telling.now.prep.get(telling.entry.origin)
        return f"Prep {line.number}" if line else "Prep"

    def tell(self, telling: Telling) -> str:
        return self.text


class _OfALine(Event):
    """It does not need its line, so that striking the line out strands nothing."""

    amends: ClassVar[tuple[str, ...]] = ("note",)
    ids: ClassVar[tuple[str, ...]] = ("line",)
    backstage = True

    line: int

    def tell(self, telling: Telling) -> str:
        return telling.find(self.line).event.tell(telling)


class LineTaken(_OfALine):
    type = "line_taken"

    played: bool = False

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.prep.pop(self.line, None)

    def label(self, telling: Telling) -> str:
        return "Played from the prep" if self.played else "Dropped from the prep"


class LineMoved(_OfALine):
    type = "line_moved"
    caption = "Moved in the prep"
    ids = ("line", "before")

    before: int | None = None  # None is the end

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        if line := sheets.prep.pop(self.line, None):
            lines = list(sheets.prep.values())
            lines.insert(list(sheets.prep).index(self.before) if self.before in sheets.prep else len(lines), line)
            sheets.number_prep(lines)
