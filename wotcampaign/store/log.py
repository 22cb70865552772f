"""The events table: rows that are appended, chained by hash, and never changed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import to_json

from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.campaign.events import LIVE, UNDONE, VOIDED, Entry
from wotcampaign.campaign.places import Position
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.store.database import FORMAT, UPGRADE, Database
from wotcampaign.text import quoted

PAGE = 250  # rows read or written at a time
_RARE = "type NOT IN ('roll', 'contest', 'note')"  # those three are the bulk of a log
_TELLING_ROLLS = """type = 'roll' AND (instr(data, '"npc":') OR instr(data, '"arrives":'))"""
# The events that each fold reads. An unknown type falls to the sheets, so that no write can overlook it.
# A file's indexes are built on these very words.
SCOPES = {
    "all": "1",
    "rolls": "type = 'roll'",
    "rolls and calls": "type IN ('roll', 'call')",
    "contests": "type = 'contest'",
    "rare": _RARE,
    "sheets": f"({_RARE} OR {_TELLING_ROLLS})",
    "sessions": "place = 0",
    "secret": "secret",
}
ENTRY = "id, origin, session, place, at, utc_offset, secret, void, type, data"
_NEWEST_VOID = (
    "SELECT void FROM events n WHERE n.origin = e.origin AND n.replaces IS NOT NULL ORDER BY n.id DESC LIMIT 1"
)

Tip = tuple[int, str]


class Row(NamedTuple):
    id: int
    action: int  # the id of the action's first event
    verb: str
    reverts: int | None  # the action that an undo or a redo takes back
    origin: int
    replaces: int | None  # the previous version
    session: int
    place: int | float
    at: str
    utc_offset: int
    revised: str | None  # when a later version was made
    type: str
    secret: int
    void: int
    key: str | None
    data: str
    hash: str

    def entry(self) -> Entry:
        return next(parse([[getattr(self, column) for column in ENTRY.split(", ")]]))


def link(previous_hash: str, columns: Sequence[Any]) -> str:
    """The hash of a row, from the one before it and all its other columns."""
    return sha256(previous_hash.encode() + to_json(columns)).hexdigest()


def parse(rows: Sequence[Any]) -> Iterator[Entry]:
    """Entries from rows of the ENTRY columns: one at a time, so that a fold can drop each before the next is made."""
    for id, origin, session, place, at, utc_offset, secret, void, type, data in rows:
        try:
            event = EVENTS[type].__pydantic_validator__.validate_json(data)
        except KeyError:
            raise _unknown(id, type) from None
        except ValidationError:
            advice = "If a newer version wrote it, upgrade.", Remedy("look for damage", "verify")
            raise CampaignError(f"Event #{id} cannot be read.", *advice) from None
        yield tuple.__new__(Entry, (id, origin, session, place, at, utc_offset, secret, void, event))  # twice as fast


def _unknown(id: int, type: str) -> CampaignError:
    return CampaignError(f"Event #{id} is a {quoted(type)}, which this version does not know.", *UPGRADE)


class Log:
    def __init__(self, database: Database) -> None:
        self.database = database

    def last_id(self) -> int:
        return int(self.database.value("SELECT max(id) FROM events") or 0)

    def tip(self) -> Tip:
        """The last event's id and hash, which stand for the whole log."""
        return next(iter(self.database.salvage("SELECT id, hash FROM events ORDER BY id DESC LIMIT 1", ())), (0, ""))

    def least_format(self) -> int:
        """The oldest format that could hold these rows."""
        with suppress(CampaignError):  # a damaged file must still be exported
            if self.database.format <= FORMAT:
                return 2 if self.database.value("SELECT 1 FROM events WHERE typeof(place) = 'real' LIMIT 1") else 1
        return self.database.format

    def holds(self, tip: Tip) -> bool:
        """Whether this log begins with that one."""
        return bool(self.database.value("SELECT 1 FROM events WHERE id = ? AND hash = ?", tip))

    def require_known_types(self) -> None:
        """A newer version's checkpoints would carry a fold past its events unread. This seeks once for each type."""
        following = f"SELECT min(type) FROM events WHERE {_RARE} AND type > name"
        types = f"WITH RECURSIVE t(name) AS (SELECT '' UNION SELECT ({following}) FROM t) SELECT name FROM t"
        for (name,) in self.database.query(types):
            if name and name not in EVENTS:
                raise _unknown(self.database.value("SELECT min(id) FROM events WHERE type = ?", (name,)), name)

    def row(self, id: int) -> Row | None:
        return next(self.rows(id - 1, id), None)

    def rows(self, after: int, upto: int) -> Iterator[Row]:
        for start in range(after, upto, PAGE):
            sql = f"SELECT {', '.join(Row._fields)} FROM events WHERE id > ? AND id <= ? ORDER BY id"
            yield from map(partial(tuple.__new__, Row), self.database.salvage(sql, (start, min(start + PAGE, upto))))

    def version(self, id: int) -> Entry:
        return next(parse(self.database.query(f"SELECT {ENTRY} FROM events WHERE id = ?", (id,))))

    def latest(self, origin: int, known: int) -> Entry:
        """An origin's newest version among the first `known` events."""
        newer = "SELECT max(id) FROM events WHERE origin = ?1 AND replaces IS NOT NULL AND id <= ?2"
        sql = f"SELECT {ENTRY} FROM events WHERE id = coalesce(({newer}), ?1)"
        return next(parse(self.database.query(sql, (origin, known))))

    def reach(self, origin: int) -> Position:
        """The earliest position of anything that may rest on an origin: a roll can be moved before its call."""
        sql = "SELECT session, place FROM events NOT INDEXED WHERE id >= ? ORDER BY session, place LIMIT 1"
        [(session, place)] = self.database.query(sql, (origin,))
        return session, place

    def last_origin(self, void: bool) -> int | None:
        """The newest live origin; or with `void`, the one most recently voided and still void."""
        state = f"coalesce(({_NEWEST_VOID}), {LIVE})"
        where = f"void = {VOIDED} AND {state} = {VOIDED}" if void else f"replaces IS NULL AND {state} = {LIVE}"
        origin: int | None = self.database.value(f"SELECT origin FROM events e WHERE {where} ORDER BY id DESC LIMIT 1")
        return origin

    def action(self, action: int) -> Iterator[Row]:
        return self.rows(action - 1, self.end_of(action))

    def end_of(self, action: int) -> int:
        end = self.database.value("SELECT id - 1 FROM events WHERE id > ?1 AND action != ?1 LIMIT 1", (action,))
        return int(end or self.last_id())

    def reverting(self, after: int) -> list[int]:
        """The undos and redos after an id."""
        sql = "SELECT id FROM events WHERE id > ? AND id = action AND reverts IS NOT NULL ORDER BY id"
        return [id for (id,) in self.database.query(sql, (after,))]

    def keyed(self, key: str) -> list[int]:
        """The origins that were logged with this key."""
        return [id for (id,) in self.database.query("SELECT id FROM events WHERE key = ? ORDER BY id", (key,))]

    def keys(self, prefix: str) -> Iterator[tuple[str, int]]:
        """Each key in use that starts with `prefix`, with its origin. Voiding keeps a key; undoing frees it."""
        sql = f"""SELECT key, id FROM events e WHERE (key, id) > (?, ?) AND key < ? AND ({_NEWEST_VOID}) IS NOT {UNDONE}
                  ORDER BY key, id LIMIT {PAGE}"""
        after = (prefix, 0)
        while page := self.database.query(sql, (*after, prefix + "\U0010ffff")):
            yield from page
            after = page[-1]

    # Undo and redo are one operation: put back the versions that an action replaced. An undo does that to
    # an ordinary action or a redo, and a redo does it to an undo. Both stacks can then be read off the end
    # of the log: an action that was taken back is skipped, along with everything up to its taking back.

    def next_undo(self) -> int | None:
        row = self._skip_reverted("undo")
        return row.action if row and row.action > 1 else None  # the campaign's start stays

    def next_redo(self) -> int | None:
        row = self._skip_reverted("redo")
        return row.action if row and row.verb == "undo" else None

    def _skip_reverted(self, verb: str) -> Row | None:
        row = self.row(self.last_id())
        while row and row.verb == verb and row.reverts:
            row = self.row(row.reverts - 1)
        return row
