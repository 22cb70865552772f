"""The story: the latest live version of each origin, in order of session and place.

A Story is pinned to the events that existed when it was made. The log only grows, so it can be read page by
page, holding no lock in between, and still be one consistent view while other processes write.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import END, LAST, START, Position, before, next_id
from wotcampaign.campaign.secrets import Redactor
from wotcampaign.store.log import ENTRY, PAGE, SCOPES, Log, parse

_CURRENT = """id <= ?1 AND NOT EXISTS
    (SELECT 1 FROM events n WHERE n.origin = e.origin AND n.replaces IS NOT NULL AND n.id > e.id AND n.id <= ?1)"""


class Story:
    def __init__(self, log: Log, now: int, known: int | None = None, players: bool = False) -> None:
        """`now` is the log's last id. `known` looks back to what the table knew at an earlier one."""
        log.database.require_known_format()
        self.log, self.now, self.players = log, now, players
        self.known = now if known is None else known
        self.redactor = Redactor(partial(log.latest, known=now))

    def entries(self, after: Position = START, upto: Position = END, scope: str = "all") -> Iterator[Entry]:
        if not (is_latest := self.known == self.now):  # do not wade through all that was logged later
            openings = "SELECT max(session) FROM events INDEXED BY events_sessions WHERE place = 0 AND id <= ?"
            upto = min(upto, (self.log.database.value(openings, (self.known,)), self.known))
        while True:
            page = self._page(after, upto, scope, "ASC", PAGE)
            entries = parse(page)
            yield from self.seen(map(self.redactor.meet, entries) if is_latest and scope != "rolls" else entries)
            if len(page) < PAGE:
                return
            after = next(parse(page[-1:])).position

    def backwards(
        self, after: Position = START, upto: Position = END, scope: str = "all", struck: bool = False
    ) -> Iterator[Entry]:
        """Latest first; with `struck`, void entries too, but no void opening: it may share a live one's position."""
        size = 1  # most callers want only the last entry or two
        while page := self._page(after, upto, scope, "DESC", size, struck):
            yield from self.seen(parse(page))
            upto, size = before(next(parse(page[-1:])).position), min(size * 4, PAGE)

    def opening(self, session: int) -> Entry | None:
        return next(self.entries((session, -1), (session, 0), "sessions"), None)

    def put_after(self, position: Position) -> list[Position]:
        """Of all that has been put between this place and the next id, void or not: the last first."""
        return [entry.position for entry in self.backwards(position, before(next_id(position)), struck=True)]

    def find(self, origin: int) -> Entry:
        """An entry that another in this story refers to."""
        entry = self.log.latest(origin, self.known)
        return next(iter(self.seen([entry])), entry)

    def seen(self, entries: Iterable[Entry]) -> Iterable[Entry]:
        """What this story's audience gets of these entries."""
        if not self.players:
            return entries
        if self.known < self.now:
            entries = (entry._replace(secret=self.log.latest(entry.origin, self.now).secret) for entry in entries)
        return filter(None, map(self.redactor.redact, entries))

    def _page(
        self, after: Position, upto: Position, scope: str, order: str, size: int, struck: bool = False
    ) -> list[object]:
        rows: list[object] = []
        live = "(NOT void OR place)" if struck else "NOT void"
        for where, bounds in spans(after, upto)[:: 1 if order == "ASC" else -1]:
            if len(rows) < size:
                sql = f"""SELECT {ENTRY} FROM events e WHERE {_CURRENT} AND {SCOPES[scope]} AND {where}
                          AND {live} ORDER BY session {order}, place {order} LIMIT ?"""
                rows += self.log.database.query(sql, (self.known, *bounds, size - len(rows)))
        return rows


def spans(after: Position, upto: Position) -> list[tuple[str, tuple[float, ...]]]:
    """A range of positions as index seeks, in order. One row-value range would rescan a long session for each page."""
    within = "session = ? AND place > ? AND place <= ?"
    if after[0] >= upto[0]:
        return [(within, (*after, upto[1]))] if after < upto else []
    return [
        (within, (*after, LAST)),
        ("session > ? AND session < ?", (after[0], upto[0])),
        (within, (upto[0], -1, upto[1])),
    ]
