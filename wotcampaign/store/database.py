"""One connection to a campaign file, with SQLite's errors put in plain words."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, Self

from wotcampaign.errors import Advice, CampaignError, Remedy, Syntax

APPLICATION_ID = 0x576F5435  # "WoT5"
FORMAT = 2
PATIENCE = 15.0  # seconds to wait for another process's write
UPGRADE = "Upgrade wotcampaign.", Syntax("Until then, log --raw and export still work.")
SALVAGE = (
    "Keep this file, and go back to a backup if you have a recent one.",
    Remedy("get out what can be read", "export -o log.jsonl"),
    Remedy("make a campaign of that", "init recovered.wot --from log.jsonl"),
)
VERIFY = "Keep a copy of it.", Remedy("find the damage", "verify")
REBUILD = Remedy("remake them from the log", "rebuild")

# Left to itself, sqlite3 searches afresh for a way to bind each None, which is a tenth of the cost of a bulk append.
sqlite3.register_adapter(type(None), {}.get)  # type: ignore[arg-type]


class Database:
    def __init__(self, path: Path, name: Path | None = None) -> None:
        """`name` is what messages call the file, when `path` is a draft or a copy of it."""
        self.path, self._place, self.format = name or path, path.resolve(), FORMAT
        self.inode = _inode(self._place)
        with self.plainly():
            self.connection = sqlite3.connect(
                address(self._place), timeout=PATIENCE, uri=True, isolation_level=None, check_same_thread=False
            )
        try:
            # The rollback journal keeps a campaign in one file, safe to copy or sync between writes.
            for setting in ("trusted_schema=OFF", "synchronous=EXTRA", "fullfsync=ON"):
                self.query(f"PRAGMA {setting}")
        except CampaignError:
            self.close()
            raise

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.is_file():
            advice: tuple[Advice, ...] = "Check the name.", Remedy("start one", "init FILE")
            advice = (f"Did you mean {path}.wot?",) if Path(f"{path}.wot").is_file() else advice
            raise CampaignError(f"There is no campaign file {path}.", *advice)
        database = cls(path)
        if database.value("PRAGMA application_id") != APPLICATION_ID:
            database.close()
            raise _foreign(path)
        database.format = database.value("PRAGMA user_version")
        return database

    def is_moved(self) -> bool:
        """Whether the name now belongs to another file, or to none."""
        return _inode(self._place) != self.inode

    def reopen(self) -> "Database":
        """Turn to whatever file has the name now. Returns the old connection, still open."""
        new, old = Database.open(self._place), copy(self)
        self.connection, self.format, self.inode = new.connection, new.format, new.inode
        return old

    def close(self) -> None:
        self.connection.close()

    def require_known_format(self) -> None:
        if not 0 < self.format <= FORMAT:
            raise CampaignError(f"{self.path} has format {self.format}, newer than this program's {FORMAT}.", *UPGRADE)

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Fetch everything at once, because an unfinished read would block other processes' commits."""
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self.plain(error) from error

    def pages(self, sql: str, size: int) -> Iterator[list[Any]]:
        """Only for a file of one's own, since the read stays open."""
        with self.plainly():
            yield from iter(partial(self.connection.execute(sql).fetchmany, size), [])

    def salvage(self, sql: str, parameters: Sequence[Any]) -> list[Any]:
        """A query in which damaged text comes out marked, where `query` would stop."""
        with suppress(CampaignError):
            return self.query(sql, parameters)
        self.connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        try:
            return self.query(sql, parameters)
        finally:
            self.connection.text_factory = str

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    def each(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.plainly():
            self.connection.executemany(sql, rows)

    def insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        """Many rows to a statement: each one costs a savepoint for the guards, or a flush of the search index."""
        for start in range(0, len(rows), 50):
            batch = rows[start : start + 50]
            values = ", ".join([f"({', '.join('?' * len(batch[0]))})"] * len(batch))
            self.query(f"INSERT INTO {table} VALUES {values}", list(chain.from_iterable(batch)))

    @contextmanager
    def transaction(self, commit: bool = True) -> Iterator[None]:
        self.require_known_format()
        self.query("BEGIN IMMEDIATE")  # take the lock before any state is read
        try:
            with self.plainly():  # sqlite-utils has the connection to itself
                yield
            if commit:
                self._commit()
        finally:
            if self.connection.in_transaction:  # a full disk can end it first
                self.query("ROLLBACK")

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Inside a transaction: what is written in the block is taken back."""
        self.query("SAVEPOINT rehearsal")
        try:
            yield
        finally:
            if self.connection.in_transaction:
                self.query("ROLLBACK TO rehearsal")
                self.query("RELEASE rehearsal")

    def _commit(self) -> None:
        try:
            self.query("COMMIT")
        except CampaignError as error:
            # The last sync can fail after the commit has taken effect.
            error.advice += (Remedy("see whether it was saved before you repeat it", "log --last 3"),)
            raise

    @contextmanager
    def plainly(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self.plain(error) from error

    def plain(self, error: sqlite3.Error) -> CampaignError:
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
        match code:
            case "NOTADB":
                return _foreign(self.path)
            case "BUSY" | "LOCKED":
                return CampaignError(
                    f"{self.path} is locked by another program.", "Let it finish or close it, then try again."
                )
            case "FULL":
                return CampaignError(f"The disk that holds {self.path} is full.", "Free some space, then try again.")
            case "READONLY" if error.sqlite_errorname.endswith("DBMOVED"):
                return CampaignError(
                    f"{self.path} was moved or replaced while it was open.", "Nothing was logged. Try again."
                )
            case "READONLY" | "CANTOPEN" | "PERM":
                return CampaignError(
                    f"{self.path} or its folder is read-only, or not yours to open.",
                    "Check their permissions, or copy the campaign to a folder that you can write to.",
                )
            case "IOERR":
                return CampaignError(
                    f"The disk failed while using {self.path} ({error}).", "Check that it is connected and not full."
                )
            case "ERROR" | "CONSTRAINT" if "events" not in str(error):
                return CampaignError(f"The projections in {self.path} are missing or damaged ({error}).", REBUILD)
        cause = str(error).partition(" with text ")[0]  # the text may be a secret
        return CampaignError(f"{self.path} is damaged ({cause}).", *(SALVAGE if code == "CORRUPT" else VERIFY))


def address(path: PurePath) -> str:
    """rw never creates a file, falls back to reading, and can recover from a crash where ro cannot."""
    # SQLite refuses a host in the usual place, so a Windows share's goes into the path.
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri()) + "?mode=rw"


def _inode(path: Path) -> tuple[int, int] | None:
    try:
        return (found := path.stat()).st_dev, found.st_ino
    except OSError:
        return None


def _foreign(path: Path) -> CampaignError:
    return CampaignError(
        f"{path} is not a campaign file.", "Check the name.", Remedy("restore a JSONL log", "init FILE --from LOG")
    )
