"""What one copy has done since the two parted, in terms that hold in any copy.

Ids and session numbers differ from copy to copy. So a version goes by its *mark*: the start of its hash in the log
where it was first written. A merge stores the marks of what it takes in as the key of the row that it writes.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from wotcampaign.app.history import History
from wotcampaign.campaign.edits import WORDING
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.importers.record import KEY_PREFIX
from wotcampaign.store.log import Row
from wotcampaign.store.story import Story

VERB = "merge"
PREFIX = f"{VERB}:"
ITSELF = "+"  # among a key's marks: this row is a new version too, which settles the others


class Content(NamedTuple):
    """One version, less its ids."""

    opening: int  # the origin that starts its session
    after: tuple[int, float] | None  # if it was put after another: that one's origin, and how far on
    time: tuple[str, int]
    secret: bool
    void: int
    event: Event

    def facets(self) -> dict[str, Any]:
        """The parts that can be changed without regard to each other."""
        words = {name: getattr(self.event, name) for name in self._words}
        parts = {**self._asdict(), "event": self.event.but(**dict.fromkeys(words)), **words}
        return {
            name: part or None
            for name, part in (parts | ({"opening": None, "after": None} if self.void else {})).items()
        }

    def differences(self, other: "Content | None") -> set[str]:
        if other == self:
            return set()
        theirs = other.facets() if other else {}
        return {name for name, part in self.facets().items() if part != theirs.get(name)}

    def with_facets(self, names: set[str], other: "Content") -> "Content":
        words = {name: getattr((other if name in names else self).event, name) for name in self._words}
        whole = self._replace(**{name: getattr(other, name) for name in names.intersection(self._fields)})
        return whole._replace(event=whole.event.but(**words))

    def relinked(self, origin: Callable[[int], int]) -> "Content":
        after = self.after and (origin(self.after[0]), self.after[1])
        return self._replace(opening=origin(self.opening), after=after, event=self.event.relinked(origin))

    def place(self, origin: int) -> float:
        return sum(self.after) if self.after else self.event.usual_place(origin)

    @property
    def _words(self) -> list[str]:
        return ["starred", *(name for name in self.event.amends if name in WORDING)]


class Version(NamedTuple):
    marks: tuple[str, ...]  # the last is its own
    content: Content


class Copy:
    def __init__(self, history: History, parted: int) -> None:
        self.history, self.parted, self._log = history, parted, history.story.log
        self.numbers = {entry.origin: entry.session for entry in history.story.entries(scope="sessions")}
        self.changed: dict[int, list[Version]] = {}  # by origin, oldest first
        self.keys: dict[int, str] = {}  # those that imports gave
        self._at_parting = opening = self._openings(parted)
        for _, action in groupby(self._rows(), lambda row: row.action):
            rows = list(action)
            if any(row.place == 0 for row in rows):
                opening = self._openings(rows[-1].id)
            for row in rows:
                self._add(row, opening(row.session))

    def versions(self, origin: int) -> list[Version]:
        if origin in self.changed or origin > self.parted:
            return self.changed.get(origin, [])
        entry = self._log.latest(origin, self.parted)
        return [Version(("",), _content(entry, self._at_parting(entry.session)))]

    def _add(self, row: Row, opening: int) -> None:
        versions = self.changed[row.origin] = self.versions(row.origin)
        key, content = row.key or "", _content(row.entry(), opening)
        if key.startswith(PREFIX):
            marks = tuple(_mark(row) if mark == ITSELF else mark for mark in key.removeprefix(PREFIX).split())
            versions.append(Version(marks, content))
        elif not versions or content.differences(versions[-1].content):  # a session's new number is no change
            versions.append(Version((_mark(row),), content))
        if key.startswith(KEY_PREFIX):
            self.keys[row.origin] = key

    def _openings(self, known: int) -> Callable[[int], int]:
        story = Story(self._log, self.history.story.now, known)
        return cache(lambda session: next(story.backwards(upto=(session, 0), scope="sessions")).origin)

    def _rows(self) -> Iterator[Row]:
        """An undone merge never happened. Otherwise its undoing would be passed on as a correction."""
        undone, reverting = dict[int, int](), set[int]()
        for row, merge in _merges_reverted(self.history, self.parted):
            reverting.add(row.action)
            undone[merge] = row.action if row.verb == "undo" else 0
        for row in self._log.rows(self.parted, self.history.story.now):
            if row.action not in reverting and not any(start <= row.id < end for start, end in undone.items()):
                yield row


def parting(ours: History, theirs: History) -> int:
    """How many events two logs begin with in common, short of any merge that one of them has since taken back."""
    one, other = ours.story.log, theirs.story.log
    ids = range(1, min(ours.story.now, theirs.story.now) + 1)
    parted = bisect_left(ids, True, key=lambda id: not ((row := other.row(id)) and one.holds((id, row.hash))))
    while shared := [id for copy in (ours, theirs) for _, id in _merges_reverted(copy, parted) if id <= parted]:
        parted = min(shared) - 1
    return parted


def _merges_reverted(history: History, after: int) -> Iterator[tuple[Row, int]]:
    """Each undo or redo of a merge, with that merge's first id."""
    for action in history.story.log.reverting(after):
        first = row = history.row(action)
        while first.reverts:
            first = history.row(first.reverts)
        if first.verb == VERB:
            yield row, first.id


def key_of(marks: list[str]) -> str | None:
    return PREFIX + " ".join(marks) if marks else None


def _mark(row: Row) -> str:
    return row.hash[:20]


def _content(entry: Entry, opening: int) -> Content:
    opening = entry.origin if entry.event.opens_session else opening
    after = (int(entry.place), entry.place % 1) if entry.place % 1 else None
    return Content(opening, after, (entry.at, entry.utc_offset), bool(entry.secret), entry.void, entry.event)
