"""What follows from a roll: a gift, or a cost that stays open as a thread."""

from collections.abc import Hashable
from typing import ClassVar, Literal

from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling, ids_in
from wotcampaign.campaign.names import Names
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import OpenThread, Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.outcomes import FIVE_SIXES, TONES

Answer = Literal["yes", "no"]


class Consequence(Event):
    amends: ClassVar[tuple[str, ...]] = ("text",)
    ids = ("roll",)
    needs = answers = ids_in("roll")

    text: str
    roll: int | None = None

    def concerns(self, telling: Telling) -> str | None:
        roll = self.roll and telling.find(self.roll).event
        return roll.roller(telling.now) if isinstance(roll, Roll) else None

    def tell(self, telling: Telling) -> str:
        return self.text


class BoonGranted(Consequence):
    type = "boon"

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def label(self, telling: Telling) -> str:
        return f"The boon of {self.concerns(telling)}’s roll"


class ThreadOpened(Consequence):
    """A cost or a loose end, which stays open until it is resolved."""

    type = "thread_opened"
    amends = ("text", "answer")
    details = ("answer", "changes")

    answer: Answer | None = None  # which way a mixed result went

    @property
    def but_words(self) -> str:
        return f"{self.answer.capitalize()}, but…" if self.answer else ""

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.threads[entry.origin] = OpenThread(entry.origin, entry.session, self.text)

    def label(self, telling: Telling) -> str:
        if not (name := self.concerns(telling)):
            return "A thread opens"
        return f"{name}’s roll" if self.answer else f"The cost of {name}’s roll"

    def tell(self, telling: Telling) -> str:
        return f"{self.but_words} {self.text}".lstrip()

    def amend(self, edits: Edits, names: Names) -> Event:
        if edits.answer and self.roll is None:
            raise CampaignError("That thread follows from no roll.", Remedy("settle a roll", "cost TEXT --yes"))
        return self.but(answer=edits.answer or self.answer)


class ThreadResolved(Event):
    type = "thread_resolved"
    caption = "A thread is tied off"
    amends = ("note",)
    ids = ("thread",)
    needs = ids_in("thread")

    thread: int

    @property
    def fact(self) -> Hashable:
        return self.type, self.thread

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        return None if sheets.threads.pop(self.thread, None) else "its thread is not open"

    def tell(self, telling: Telling) -> str:
        return str(vars(telling.find(self.thread).event)["text"])


def earns_a_boon(roll: Roll) -> bool:
    return roll.omen == FIVE_SIXES or (roll.ruling or roll.outcome) == "critical"


def could_go_either_way(roll: Roll) -> bool:
    return TONES.get(roll.ruling or roll.outcome or "") == "partial"
