"""Bringing a file of an older format up to date. No event is rewritten, and the old file is kept."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from wotcampaign.store.database import FORMAT, Database
from wotcampaign.store.integrity import set_aside


def migrate(database: Database, remake: Callable[[], object]) -> Path | None:
    """In one transaction. Returns the copy of the old file; None if another process has just done it."""
    copy = None
    try:
        with database.transaction():
            if (old := database.value("PRAGMA user_version")) < FORMAT:
                database.query(f"PRAGMA user_version={old}")  # a read-only file is refused here, before any copy
                with closing(Database.open(database.path)) as reader:  # nothing is copied from inside a transaction
                    copy = set_aside(reader, f"format-{old}")
                remake()
    finally:
        database.format = database.value("PRAGMA user_version")
        if copy and database.format < FORMAT:  # the file itself is as it was
            copy.unlink()
    return copy
