"""The story between the rolls: notes, scenes and threads."""

from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.sheets import OpenThread, Sheets


class NoteWritten(Event):
    type = "note"

    text: str  # Markdown


class SceneSet(Event):
    type = "scene"

    title: str

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.scene = self.title
        sheets.close_calls(entry.secret)
        return None


class ThreadOpened(Event):
    """A cost or a consequence, which stays open until it is resolved."""

    type = "thread_opened"

    text: str
    roll: int | None = None

    @property
    def needs(self) -> tuple[int, ...]:
        return () if self.roll is None else (self.roll,)

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.threads[entry.origin] = OpenThread(entry.origin, entry.session, self.text)
        return None


class ThreadResolved(Event):
    type = "thread_resolved"

    thread: int

    @property
    def needs(self) -> tuple[int, ...]:
        return (self.thread,)

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        return None if sheets.threads.pop(self.thread, None) else "its thread is not open"
