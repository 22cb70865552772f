"""Runs one fold for one audience, saving its state now and then so that no read starts from the beginning.

Checkpoints are a cache. One that is missing, foreign or damaged is slower, never wrong.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Generic, TypeVar

from wotcampaign.campaign.corrections import Problem
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import END, START, Position
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally
from wotcampaign.errors import CampaignError
from wotcampaign.store import seals
from wotcampaign.store.log import SCOPES, Log
from wotcampaign.store.story import Story, spans

Fold = TypeVar("Fold", bound=Sheets | Tally)

INTERVAL = 256  # entries between checkpoints
BYTES_PER_ENTRY = 256  # a large state is saved less often, so that checkpoints stay in proportion to the log
_LATEST = "SELECT session, place, %s FROM checkpoints WHERE fold = ? ORDER BY session DESC, place DESC LIMIT 1"


@dataclass
class Cursor(Generic[Fold]):
    state: Fold
    position: Position = START
    due: int = field(default_factory=lambda: INTERVAL)  # entries until the next checkpoint


class Runner(Generic[Fold]):
    def __init__(self, log: Log, fold: type[Fold], players: bool) -> None:
        self.log, self.players = log, players
        self.fold: type[Fold] = fold
        self.name = f"{'public' if players else 'gm'} {fold.__name__.lower()}"
        self.problems: list[Problem] = []
        self.stale = False  # a write has disturbed the past, and the checkpoints after it are gone
        self._head: Cursor[Fold] | None = None
        self._doubted = False  # a checkpoint could not be believed, so the next write remakes them all
        self._checked = False  # whether a write has looked at the latest checkpoint's seal

    def at(self, story: Story, upto: Position = END) -> Fold:
        """A state of the caller's own, at a position in any story."""
        return self._run(story, upto, writing=False).state

    def head(self, story: Story) -> Fold:
        """The shared state at the end of the log, which must not be changed."""
        if self._head is None:
            self._head = self._run(story, END, writing=self.stale)
            self.stale = False
        return self._head.state

    def forget(self) -> None:
        self._head, self.stale, self.problems, self._checked = None, False, [], False

    def restart(self) -> None:
        self._head, self._doubted = Cursor(self.fold()), False

    def follow(self, story: Story, entries: list[Entry], replaced: list[Entry]) -> None:
        """Take in entries that have just been appended to `story`, and the versions that they replace."""
        if self._doubted or not (self._checked or self._latest_holds()):
            self._drop(START)
        self._checked, self._doubted = True, False
        mine = self._in_scope(entries)
        # Hiding one kind of event can veil or hide another kind, so any revision concerns the public folds.
        disturbed = replaced if self.players else self._in_scope(replaced)
        if not mine and not disturbed:
            return
        positions = [entry.position for entry in mine]
        if not disturbed and not self.stale:
            if self._head is None and self._can_wait(min(positions)):
                return
            if self._head is None:
                self._head = self._run(Story(self.log, entries[0].id - 1, players=self.players), END, writing=False)
            if not self._doubted and all(a < b for a, b in pairwise([self._head.position, *positions])):
                self._advance(self._head, story.seen(mine), writing=True)
                return
        earliest = min(positions + [entry.position for entry in disturbed])
        if self.players and (grounds := [e.origin for e in disturbed if e.event.bears_on_sheets]):
            earliest = min(earliest, self.log.reach(min(grounds)))
        self._drop(earliest)

    def settle(self, story: Story) -> None:
        """Remake the checkpoints that a write has disturbed."""
        if self.stale and not self._can_wait(END):
            self.head(story)
        self.stale = False

    def _can_wait(self, first: Position) -> bool:
        """No write reads the players' tally, so it is counted only when a checkpoint may be due."""
        if not (self.players and self.fold is Tally):
            return False
        query = self.log.database.query
        session, place, size = next(iter(query(_LATEST % "length(state)", (self.name,))), (*START, 0))
        rolls = f"SELECT 1 FROM events WHERE {SCOPES['rolls']} AND"
        due = _interval(size)
        since = (query(f"{rolls} {where} LIMIT {due}", bounds) for where, bounds in spans((session, place), END))
        return first > (session, place) and sum(map(len, since)) < due

    def _latest_holds(self) -> bool:
        """New checkpoints build on it. To check them all would make a write cost more as a campaign grows."""
        try:
            rows = self.log.database.query(_LATEST % "newest, state", (self.name,))
            return all(seals.holds(self.fold, state, self.name, *row) for *row, state in rows)
        except CampaignError:  # its text is not even UTF-8
            return False

    def _drop(self, earliest: Position) -> None:
        self.log.database.query(
            "DELETE FROM checkpoints WHERE fold = ? AND (session, place) >= (?, ?)", (self.name, *earliest)
        )
        self._head, self.stale = None, True
        self.problems = [problem for problem in self.problems if problem[0].position < earliest]

    def _in_scope(self, entries: list[Entry]) -> list[Entry]:
        if self.fold is Tally:
            return [entry for entry in entries if entry.event.type == "roll"]
        return [entry for entry in entries if entry.event.bears_on_sheets]

    def _run(self, story: Story, upto: Position, writing: bool) -> Cursor[Fold]:
        cursor = self._load(story, upto)
        if writing and (self._doubted or not self._latest_holds()):
            self._drop(START)
            cursor, self._doubted = Cursor(self.fold()), False
        self._advance(cursor, story.entries(cursor.position, upto, self.fold.scope), writing)
        return cursor

    def _load(self, story: Story, upto: Position) -> Cursor[Fold]:
        sql = """SELECT session, place, newest, state FROM checkpoints WHERE fold = ? AND (session, place) <= (?, ?)
                 AND newest <= ? ORDER BY session DESC, place DESC LIMIT 1"""
        try:
            rows = self.log.database.query(sql, (self.name, *upto, story.known))
        except CampaignError:  # the table is a cache too; trouble with the file itself shows at the next read
            rows = [(*START, 0, "")]
        for session, place, newest, text in rows:
            if state := seals.unseal(self.fold, text, self.name, session, place, newest):
                return Cursor(state, (session, place), _interval(len(text)))
            self._doubted = True
        return Cursor(self.fold())

    def _advance(self, cursor: Cursor[Fold], entries: Iterable[Entry], writing: bool) -> None:
        apply, entry = cursor.state.apply, None
        for entry in entries:
            if (problem := apply(entry)) and writing and not self.players:
                self.problems.append((entry, problem))
            cursor.due -= 1
            if not cursor.due:
                # Counted even when only reading, so that checkpoints fall where `rebuild` would put them.
                state = seals.dump(self.fold, cursor.state)
                cursor.due = _interval(len(state) + seals.SIZE)
                if writing:
                    self._save(entry.position, state)
        if entry:
            cursor.position = entry.position

    def _save(self, position: Position, state: str) -> None:
        """`newest` is the last event that bears on this state: it serves any view that knows of that event."""
        database = self.log.database
        session, place, newest = next(iter(database.query(_LATEST % "newest", (self.name,))), (*START, 0))
        successor = (
            "SELECT min(n.id) FROM events n WHERE n.origin = e.origin AND n.replaces IS NOT NULL AND n.id > e.id"
        )
        scope = SCOPES["all" if self.players else self.fold.scope]
        for where, bounds in spans((session, place), position):
            latest = database.value(
                f"SELECT max(coalesce(({successor}), id)) FROM events e WHERE {scope} AND {where}", bounds
            )
            newest = max(newest, latest or 0)
        row = self.name, *position, newest
        database.insert("checkpoints", [(*row, seals.seal(self.fold, state, *row))])


def _interval(size: int) -> int:
    return max(INTERVAL, size // BYTES_PER_ENTRY)
