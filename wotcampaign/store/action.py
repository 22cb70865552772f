"""One command's events, on their way into the log."""

from datetime import datetime
from typing import Any

from wotcampaign.campaign.events import LIVE, Entry, Event, stamp
from wotcampaign.store.log import PAGE, Tip, link
from wotcampaign.store.projections import Projections


class Action:
    """Lives inside a transaction. Entries wait in `pending` until a batch is full or something must read them."""

    def __init__(self, projections: Projections, verb: str, time: datetime) -> None:
        self.projections, self.verb, self.time = projections, verb, time
        self.reverts: int | None = None
        self.key: str | None = None  # stored with the next event, so that a retry can find it
        self.id = projections.now + 1
        self.last_id = projections.now
        self.pending: list[Entry] = []
        self.sheets_pending = False
        self._stamp = stamp(time)
        self._database = projections.log.database
        self._hash = self._database.value("SELECT hash FROM events WHERE id = ?", (self.last_id,)) or ""
        self._rows: list[tuple[Any, ...]] = []
        self._replaced: dict[int, Entry] = {}

    @property
    def tip(self) -> Tip:
        return self.last_id, self._hash

    def record(
        self,
        event: Event,
        session: int,
        secret: bool = False,
        time: datetime | None = None,
        key: str | None = None,
        place: float | None = None,
    ) -> Entry:
        id = self.last_id + 1
        at, utc_offset = stamp(time) if time else self._stamp
        return self._append(
            Entry(id, id, session, place or event.usual_place(id), at, utc_offset, secret, LIVE, event), None, key
        )

    def revise(self, old: Entry, new: Entry, key: str | None = None) -> Entry:
        """Append `new` as the next version after `old`, which must be its origin's latest."""
        if self.pending and old.id >= self.pending[0].id:  # a batch holds one version of an origin
            self.flush()
        self._replaced[old.id] = old
        return self._append(new._replace(id=self.last_id + 1), old.id, key)

    def flush(self) -> None:
        if self.pending:
            self._database.insert("events", self._rows)
            self.projections.follow(self.pending, list(self._replaced.values()))
            self.pending, self._rows, self._replaced, self.sheets_pending = [], [], {}, False

    def _append(self, entry: Entry, replaces: int | None, key: str | None) -> Entry:
        event, key, self.key = entry.event, key or self.key, None
        data = event.__pydantic_serializer__.to_json(event, exclude_defaults=True).decode()
        columns = (
            entry.id, self.id, self.verb, self.reverts, entry.origin, replaces, entry.session, entry.place,
            entry.at, entry.utc_offset,
            self._stamp[0] if replaces else None, event.type, int(entry.secret), entry.void, key, data,
        )  # fmt: skip
        self._hash = link(self._hash, columns)
        self._rows.append((*columns, self._hash))
        self.pending.append(entry)
        self.last_id = entry.id
        self.sheets_pending |= bool(replaces) or event.bears_on_sheets
        if len(self.pending) >= PAGE:
            self.flush()
        return entry
