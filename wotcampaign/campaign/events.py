"""What every event has, and the envelope that places it in the story."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta, timezone
from functools import cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from wotcampaign.campaign.changes import START_AGAIN
from wotcampaign.campaign.edits import WORDING, Edits
from wotcampaign.campaign.facts import Change
from wotcampaign.campaign.names import Names
from wotcampaign.campaign.places import Position
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import listed

# An entry is live, or struck out by `void`, or taken back by `undo` as if it had never been.
LIVE, VOIDED, UNDONE = 0, 1, 2


_WRITTEN = ("name", "title", "text", "summary", "description", "player", "note")
KINDS: dict[str, type["Event"]] = {}


class Event(BaseModel):
    """A kind of event must say how it is applied (`apply`), told (`tell`) and amended (`amends`)."""

    # A command meets only a few kinds of event, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    type: ClassVar[str]  # the stored name, fixed for good
    amends: ClassVar[tuple[str, ...]]  # the Edits that it takes; its first WORDING is what --text means
    ids: ClassVar[tuple[str, ...]] = ()  # the fields that hold other events' ids, which players are not handed
    details: ClassVar[tuple[str, ...]] = ("changes",)  # what its JSON gives: fields, or the changes to a sheet
    caption: ClassVar[str] = ""  # what goes before its words: "The call"
    opens_session: ClassVar[bool] = False
    can_be_secret: ClassVar[bool] = True
    bears_on_rolls: ClassVar[bool] = False
    backstage: ClassVar[bool] = False  # the GM's own, and told in no story

    note: str | None = None
    starred: bool = False

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "type" not in vars(cls):
            return
        unsaid = [*cls.__abstractmethods__, *([] if hasattr(cls, "amends") else ["amends"])]
        if not unsaid and set(cls.amends) - set(WORDING) and cls.amend is Event.amend:
            unsaid = ["amend"]
        if unsaid:
            raise TypeError(f"{cls.__name__} does not define {listed(sorted(unsaid))}")
        KINDS[cls.type] = cls

    @abstractmethod
    def apply(self, sheets: Sheets, entry: "Entry") -> str | None:
        """Change the sheets; or leave them alone and return why this event does not fit them."""

    @abstractmethod
    def tell(self, telling: "Telling") -> str:
        """Its words."""

    def amend(self, edits: Edits, names: Names) -> "Event":
        """Take the edits that are more than WORDING. `names.sheets` are as they stood just before it."""
        return self

    @property
    def bears_on_sheets(self) -> bool:
        """If not, the Sheets fold never reads it. `SCOPES` in store/log.py says the same in SQL."""
        return True

    @property
    def in_whos_who(self) -> bool:
        """Players learn it by looking up someone whom they have met, and not from the story."""
        return False

    def words(self) -> tuple[list[str], list[str]]:
        """What `search` finds it by; and more, which counts only for those who get the event whole."""
        return list(filter(None, map(vars(self).get, _WRITTEN))), []

    @property
    def needs(self) -> tuple[int, ...]:
        """The earlier entries without which this one makes no sense."""
        return ()

    @property
    def answers(self) -> tuple[int, ...]:
        """The entries that it is told together with."""
        return ()

    @property
    def fact(self) -> Hashable:
        """The one thing on the sheets that it changes, by which a merge sees that two copies changed the same."""
        return None

    def relinked(self, origin: Callable[[int], int]) -> Self:
        """With each id that it holds replaced."""

        def replaced(ids: Any) -> Any:
            return tuple(map(replaced, ids)) if isinstance(ids, tuple) else ids and origin(ids)

        changes = {name: new for name in self.ids if (new := replaced(old := getattr(self, name))) != old}
        return self.but(**changes) if changes else self

    def usual_place(self, origin: int) -> int:
        return 0 if self.opens_session else origin

    def subject(self, origin: int) -> int | None:
        """The character that it is about."""
        return None

    def concerns(self, telling: "Telling") -> str | None:
        """The name that it is filed under."""
        return None if (who := telling.entry.subject) is None else telling.now.characters[who].name

    def label(self, telling: "Telling") -> str:
        return self.caption

    def amended(self, edits: Edits, names: Names) -> "Event":
        # --text means whatever words the event has, and so does --note where it has no note.
        words = next(name for name in self.amends if name in ("text", "title", "description", "note"))
        aims = {"text": words, "note": "note" if "note" in self.amends else words}
        given = {aims.get(name, name): getattr(edits, name) for name in edits.given()}
        if wrong := [name.removesuffix("s") for name in given if name not in self.amends]:
            message = f'That is a "{self.type.replace("_", " ")}" event, which has no {listed(wrong)} to amend.'
            raise CampaignError(message, Remedy("check its id", "log"))
        return self.amend(edits, names).but(**{name: WORDING[name](given[name]) for name in given if name in WORDING})

    def in_place_of(self, old: "Event") -> Self:
        """For an amendment that makes the decision again."""
        if self.type != old.type:
            raise CampaignError("That event cannot become another kind.", START_AGAIN)
        return self.but(note=old.note, starred=old.starred)

    def but(self, **changes: object) -> Self:
        # Not model_copy, which takes three times as long: players are handed a copy of every roll.
        copy, put = object.__new__(type(self)), object.__setattr__
        put(copy, "__dict__", vars(self) | changes)
        put(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        put(copy, "__pydantic_extra__", None)
        put(copy, "__pydantic_private__", None)
        return copy

    def without_ids(self) -> Self:
        return self.but(**dict.fromkeys(self.ids)) if self.ids else self


class Entry(NamedTuple):
    """One version of one thing that happened."""

    id: int
    origin: int  # the id of its first version: what users type, and what other events refer to
    session: int
    place: float  # 0 for a session's opening, which after a split is logged later than what it opens
    at: str  # UTC
    utc_offset: int  # minutes
    secret: bool
    void: int
    event: Event

    @property
    def position(self) -> Position:
        return self.session, self.place

    @property
    def time(self) -> datetime:
        return local_time(self.at, self.utc_offset)

    @property
    def subject(self) -> int | None:
        return self.event.subject(self.origin)

    def apply(self, sheets: Sheets) -> str | None:
        return self.event.apply(sheets, self)


class Telling(NamedTuple):
    """What an event may draw on for its words. All of it is as one audience knows it."""

    entry: Entry
    sheets: Sheets  # just after it
    now: Sheets
    find: Callable[[int], Entry]
    changes: tuple[Change, ...]  # to its subject's sheet


def ids_in(field: str) -> Any:
    """For `needs` and `answers`: a field that holds no id, one or several."""
    get = attrgetter(field)
    return property(lambda event: () if (ids := get(event)) is None else ids if type(ids) is tuple else (ids,))


def local_time(at: str, utc_offset: int) -> datetime:
    return datetime.fromisoformat(at).astimezone(_zone(utc_offset))


@cache
def _zone(utc_offset: int) -> timezone:
    return timezone(timedelta(minutes=utc_offset))


def stamp(time: datetime) -> tuple[str, int]:
    """An aware time as an entry's `at` and `utc_offset`."""
    offset = time.utcoffset() or timedelta()
    return (time - offset).isoformat(timespec="seconds")[:19] + "Z", offset // timedelta(minutes=1)
