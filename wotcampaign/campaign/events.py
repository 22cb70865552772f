"""What every event has, and the envelope that places it in the story."""

from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from wotcampaign.campaign.sheets import Sheets

Position = tuple[int, int]  # a session, and a place in it
LAST = 2**40
START: Position = (-1, 0)
END: Position = (LAST, LAST)

# An entry is live, or struck out by `void`, or taken back by `undo` as if it had never been.
LIVE, VOIDED, UNDONE = 0, 1, 2


class Event(BaseModel):
    # A command meets only a few kinds of event, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    type: ClassVar[str]  # the stored name, fixed for good
    opens_session: ClassVar[bool] = False

    note: str | None = None
    starred: bool = False

    @property
    def needs(self) -> tuple[int, ...]:
        """The earlier entries without which this one makes no sense."""
        return ()

    def apply(self, sheets: "Sheets", entry: "Entry") -> str | None:
        """Change the sheets; or leave them alone and return why this event does not fit them."""
        return None

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Entry(NamedTuple):
    """One version of one thing that happened."""

    id: int
    origin: int  # the id of its first version: what users type, and what other events refer to
    session: int
    at: str  # UTC
    utc_offset: int  # minutes
    secret: bool
    void: int
    event: Event

    @property
    def position(self) -> Position:
        # A session's opening comes first even when it was logged later, as it is after a split.
        return (self.session, 0 if self.event.opens_session else self.origin)

    @property
    def time(self) -> datetime:
        return local_time(self.at, self.utc_offset)


def local_time(at: str, utc_offset: int) -> datetime:
    return datetime.fromisoformat(at).astimezone(timezone(timedelta(minutes=utc_offset)))


def stamp(time: datetime) -> tuple[str, int]:
    """An aware time as an entry's `at` and `utc_offset`."""
    offset = time.utcoffset() or timedelta()
    return (time - offset).isoformat(timespec="seconds")[:19] + "Z", offset // timedelta(minutes=1)


def before(position: Position) -> Position:
    return (position[0], position[1] - 1)


def start_of(session: int) -> Position:
    return before((session, 0))


def end_of(session: int) -> Position:
    return (session, LAST)
