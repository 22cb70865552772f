"""The story between the rolls: notes, scenes and threads."""

from collections.abc import Hashable

from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import OpenThread, Sheets


class NoteWritten(Event):
    type = "note"
    amends = ("text",)

    text: str  # Markdown

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def tell(self, telling: Telling) -> str:
        return self.text


class SceneSet(Event):
    type = "scene"
    amends = ("title", "note")

    title: str

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.scene = self.title
        sheets.close_calls(entry.secret)

    def label(self, telling: Telling) -> str:
        return "Scene"

    def tell(self, telling: Telling) -> str:
        return self.title


class ThreadOpened(Event):
    """A cost or a consequence, which stays open until it is resolved."""

    type = "thread_opened"
    amends = ("text",)
    ids = ("roll",)

    text: str
    roll: int | None = None

    @property
    def needs(self) -> tuple[int, ...]:
        return () if self.roll is None else (self.roll,)

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.threads[entry.origin] = OpenThread(entry.origin, entry.session, self.text)

    def concerns(self, telling: Telling) -> str | None:
        roll = self.roll and telling.find(self.roll).event
        return roll.roller(telling.now) if isinstance(roll, Roll) else None

    def label(self, telling: Telling) -> str:
        return f"The cost of {name}’s roll" if (name := self.concerns(telling)) else "A thread opens"

    def tell(self, telling: Telling) -> str:
        return self.text


class ThreadResolved(Event):
    type = "thread_resolved"
    amends = ("note",)
    ids = ("thread",)

    thread: int

    @property
    def needs(self) -> tuple[int, ...]:
        return (self.thread,)

    @property
    def fact(self) -> Hashable:
        return self.type, self.thread

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        return None if sheets.threads.pop(self.thread, None) else "its thread is not open"

    def label(self, telling: Telling) -> str:
        return "A thread is tied off"

    def tell(self, telling: Telling) -> str:
        return telling.find(self.thread).event.tell(telling)
