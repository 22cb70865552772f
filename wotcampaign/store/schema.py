"""The tables of a campaign file. docs/file-format.md describes each column."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wotcampaign import files
from wotcampaign.rules.outcomes import OMENS, OUTCOMES
from wotcampaign.store.database import APPLICATION_ID, FORMAT, Database
from wotcampaign.store.log import SCOPES, Row

if TYPE_CHECKING:
    import sqlite_utils

_TEXT_COLUMNS = ("verb", "at", "revised", "type", "key", "data", "hash")
_OPTIONAL_COLUMNS = ("reverts", "replaces", "revised", "key")
TOKENIZER = "unicode61 remove_diacritics 2"
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'events are only ever appended'); END"
GUARDS = {
    "events_no_update": "BEFORE UPDATE ON events",
    "events_no_delete": "BEFORE DELETE ON events",
    # REPLACE deletes without firing the trigger above. The id is the only unique column.
    "events_no_replace": "BEFORE INSERT ON events WHEN EXISTS (SELECT 1 FROM events WHERE id = NEW.id)",
}
_INDEXES = {
    "events_story": "(session, place)",
    "events_sheets": f"(session, place) WHERE {SCOPES['sheets']}",
    "events_types": f"(type) WHERE {SCOPES['rare']}",
    "events_sessions": "(session, id) WHERE place = 0",
    "events_versions": "(origin, id) WHERE replaces IS NOT NULL",
    "events_keys": "(key) WHERE key IS NOT NULL",
}

_OWNED = {"character_id": int, "name": str}
# Each projection's columns, in the order that store/tables.py fills them, and its primary key.
PROJECTIONS: dict[str, tuple[dict[str, Any], str | tuple[str, ...]]] = {
    "characters": ({"id": int, "name": str, "player": str, "npc": int, "status": str, "description": str}, "id"),
    "traits": ({**_OWNED, "rating": int, "tier": str}, tuple(_OWNED)),
    "pools": ({**_OWNED, "value": int, "maximum": int}, tuple(_OWNED)),
    "items": ({**_OWNED, "quantity": int}, tuple(_OWNED)),
    "conditions": ({**_OWNED, "modifier": int, "steps": int, "trait": str}, tuple(_OWNED)),
    "sessions": ({"id": int, "number": int, "at": str, "title": str, "summary": str}, "id"),
    "rolls": (
        {
            "id": int,
            "session": int,
            "at": str,
            "character_id": int,
            "npc": str,
            "trait": str,
            "rating": int,
            "tier": str,
        }
        | {"modifier": int, "difficulty": int, "source": str, "dice": str, "total": int, "margin": int}
        | {"outcome": str, "omen": str, "automatic": int, "note": str, "secret": int},
        "id",
    ),
    "tallies": (
        {"roller": str, "trait_key": str, "character_id": int, "trait": str, "rolls": int}
        | dict.fromkeys((*OUTCOMES, *OMENS, "successes"), int)
        | {"expected_successes": float, "luck_z": float},
        ("roller", "trait_key"),
    ),
    "passages": ({"position": int, "event_id": int, "text": str}, "position"),
    "checkpoints": (
        {"fold": str, "session": int, "place": int, "newest": int, "state": str},
        ("fold", "session", "place"),
    ),
}


@contextmanager
def new_file(path: Path) -> Iterator[Database]:
    """An empty campaign, which takes its name only once the block has filled it."""
    with files.whole(path, replace=False) as draft, closing(Database(draft, name=path)) as database:
        with database.transaction():
            database.query(f"PRAGMA application_id={APPLICATION_ID}")
            columns = {name: str if name in _TEXT_COLUMNS else int for name in Row._fields}
            required = [name for name in Row._fields if name not in _OPTIONAL_COLUMNS]
            _tools(database).create_table("events", columns, pk="id", not_null=required)
            reset_projections(database)
        yield database


def is_current(database: Database) -> bool:
    return bool(database.value("PRAGMA user_version") == FORMAT) and has_columns(database)


def has_columns(database: Database) -> bool:
    """Whether every projection has the columns that this release fills, in their order."""
    sql = """SELECT m.name, group_concat(c.name) FROM sqlite_master m, pragma_table_info(m.name) c
             WHERE m.type = 'table' GROUP BY m.name"""
    wanted = {name: ",".join(columns) for name, (columns, _) in PROJECTIONS.items()} | {"passages_fts": "text"}
    return wanted.items() <= dict(database.query(sql)).items()


def reset_projections(database: Database) -> None:
    """Make every projection an empty table, and put back any guard or index that the log has lost."""
    if database.value("PRAGMA user_version") != FORMAT:
        database.query("DROP INDEX IF EXISTS events_sheets")  # format 1 leaves every roll out of it
        database.query(f"PRAGMA user_version={FORMAT}")
    for name, when in GUARDS.items():
        database.query(f"CREATE TRIGGER IF NOT EXISTS {name} {when} {_REFUSE}")
    for name, on in _INDEXES.items():
        database.query(f"CREATE INDEX IF NOT EXISTS {name} ON events {on}")
    tools = _tools(database)
    for name in ("passages_fts", *PROJECTIONS):
        database.query(f"DROP TABLE IF EXISTS {name}")  # drop(ignore=True) would swallow a full or read-only disk
    for name, (columns, key) in PROJECTIONS.items():
        owner = [("character_id", "characters", "id")] if "character_id" in columns else []
        tools.create_table(name, columns, pk=key, foreign_keys=owner)
    tools.table("checkpoints").create_index(["fold", "session", "place", "newest"])
    tools.table("passages").enable_fts(["text"], tokenize=TOKENIZER)


def _tools(database: Database) -> "sqlite_utils.Database":
    import sqlite_utils  # not at the top, or it would show in the time of every command

    return sqlite_utils.Database(database.connection, execute_plugins=False)
