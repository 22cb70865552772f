"""Checking a campaign file, and copying it safely."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic_core import to_json

from wotcampaign import files
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.store import seals
from wotcampaign.store.database import FORMAT, REBUILD, SALVAGE, Database
from wotcampaign.store.log import PAGE, Log, Row, link
from wotcampaign.store.projections import Projections
from wotcampaign.store.schema import GUARDS, PROJECTIONS, has_columns

RECOVER = (
    "Go back to a backup if you have a recent one. Otherwise keep this file.",
    Remedy("get the log out", "export -o log.jsonl"),
    "Put that event right in a text editor.",
    Remedy("make a campaign of it", "init recovered.wot --from log.jsonl --rechain"),
)
# Whole checkpoints of another release are no fault: they are ignored, then remade.
_OURS = f"(instr(state, '{seals.mark(Sheets)}') OR instr(state, '{seals.mark(Tally)}') OR NOT json_valid(state))"


def chained(rows: Iterable[Row], advice: tuple[Advice, ...] = RECOVER, after: Row | None = None) -> Iterator[Row]:
    """Pass rows on while each follows from the one before. A chain shows damage, not forgery."""
    previous = after.hash if after else ""
    for id, row in enumerate(rows, after.id + 1 if after else 1):
        if row.id != id:
            raise CampaignError(f"Event #{id} is missing from the log, or out of order.", *advice)
        if row.hash != link(previous, row[:-1]):
            raise CampaignError(f"Event #{id} has been changed since it was logged: its hash does not match.", *advice)
        previous = row.hash
        yield row


def check_chain(database: Database, after: int = 0) -> int:
    log = Log(database)
    return sum(1 for _ in chained(log.rows(after, log.last_id()), after=log.row(after)))


def check_pages(database: Database) -> None:
    """A newer SQLite checks the search index here too. That is a cache, with a check and a remedy of its own."""
    for (finding,) in database.query("PRAGMA integrity_check(20)"):
        if finding != "ok" and "fts5" not in finding.lower():
            raise CampaignError(f"{database.path} is damaged ({' '.join(finding.split())}).", *SALVAGE)


def verify(database: Database, progress: Callable[[int], object]) -> int:
    """Check the file, the chain and the projections, and return how many events there are."""
    database.require_known_format()
    check_pages(database)
    # The replay runs on a copy, so that it needs no write access and keeps no one waiting.
    with TemporaryDirectory() as folder, closing(_copy(database, Path(folder, "copy.wot"))) as copy:
        events = check_chain(copy)
        stored, current = _digests(copy), has_columns(copy)
        with copy.transaction(commit=False):
            faults = [f"the {name} trigger is missing" for name in GUARDS if not _has(copy, name)]
            faults += [] if _search_index_holds(copy) else ["the search index differs"]
            Projections(Log(copy)).rebuild(progress)
            replayed = _digests(copy)
    if database.format < FORMAT:  # its search index holds less, and is not believed
        del replayed["passages"]
    for table, rows in replayed.items():
        # A missing checkpoint is slower, never wrong.
        if table not in stored or not (stored[table] <= rows if table == "checkpoints" else stored[table] == rows):
            faults.append(f"{table} {'differs' if table in stored else 'is missing'}")
    if not faults and not current:
        faults.append("a table has other columns")
    if faults:
        raise CampaignError(
            f"The log is sound, but the projections do not match its replay: {', '.join(faults)}.", REBUILD
        )
    return events


def back_up(database: Database, path: Path) -> int:
    with files.whole(path, replace=False) as draft, closing(_copy(database, draft)) as copy:
        check_pages(copy)
        return check_chain(copy)


def set_aside(database: Database, why: str) -> Path:
    """A copy beside the file. Not *.wot, or commands would no longer know which file is the campaign."""
    back_up(database, path := database.path.with_name(f"{database.path.name}.{why}-{datetime.now():%Y%m%d-%H%M%S}"))
    return path


def _copy(database: Database, path: Path) -> Database:
    try:
        database.connection.execute("VACUUM INTO ?", (str(path.resolve()),))
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
            raise database.plain(error) from error
        raise CampaignError(f"There is no room for a copy in {path.parent}.", "Free some space there.") from error
    return Database(path, name=database.path)


def _has(database: Database, name: str) -> bool:
    return bool(database.value("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)))


def _search_index_holds(database: Database) -> bool:
    try:
        database.query("INSERT INTO passages_fts (passages_fts, rank) VALUES ('integrity-check', 1)")
    except CampaignError:
        return False
    return True


def _digests(database: Database) -> dict[str, set[bytes]]:
    """Digests of the rows of every projection that exists: one for each checkpoint, and else one for each page."""
    digests: dict[str, set[bytes]] = {}
    for table, (_, key) in PROJECTIONS.items():
        if not _has(database, table):
            continue
        if table == "checkpoints":
            rows = database.pages(f"SELECT fold, session, place, newest, state FROM {table} WHERE {_OURS}", 1)
            pages: Iterable[object] = (_comparable(*row) for [row] in rows)
        else:
            columns = len(key) if isinstance(key, tuple) else 1  # the key's come first
            order = ", ".join(map(str, range(1, columns + 1)))
            pages = database.pages(f"SELECT * FROM {table} ORDER BY {order}", PAGE)
        digests[table] = {sha256(to_json(page, bytes_mode="hex")).digest() for page in pages}
    return digests


def _comparable(fold: str, session: int, place: float, newest: int, state: str) -> tuple[Any, ...]:
    """`newest` depends on when a checkpoint was made, so a replay cannot vouch for it. Its seal does."""
    sealed = any(seals.holds(kind, state, fold, session, place, newest) for kind in (Sheets, Tally))
    return fold, session, place, str(state)[seals.SIZE :], sealed
