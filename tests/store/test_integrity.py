"""The guards on the log, and verify, rebuild and backup."""

import sqlite3

import pytest

from wotcampaign import Campaign
from wotcampaign.store import checkpoints
from wotcampaign.store.schema import PROJECTIONS

VIEWS = ("log", "state", "stats", "stats --players", "search stone", "state --at 9")


@pytest.fixture(autouse=True)
def _frequent_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoints, "INTERVAL", 2)
    monkeypatch.setattr(checkpoints, "BYTES_PER_ENTRY", 10**6)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET secret = 0",
        "DELETE FROM events WHERE id = 9",
        "DELETE FROM events",
        "REPLACE INTO events SELECT * FROM events WHERE id = 9",
        "INSERT INTO events SELECT * FROM events WHERE id = 9 ON CONFLICT DO UPDATE SET data = '{}'",
    ],
)
def test_events_are_only_ever_appended(played, sql, statement):
    with pytest.raises(sqlite3.IntegrityError, match="only ever appended"):
        sql(statement)
    assert played.verify() == 16


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE events SET data = replace(data, '[6,5,2', '[6,6,2') WHERE id >= 9", "#9 has been changed"),
        ("UPDATE events SET secret = 0", "#7 has been changed"),
        ("UPDATE events SET hash = '0' WHERE id = 16", "#16 has been changed"),
        ("DELETE FROM events WHERE id = 11", "#11 is missing"),
    ],
)
def test_verify_names_the_first_bad_event_and_nothing_builds_on_it(played, sql, wot, tmp_path, damage, finding):
    sql(damage, unguarded=True)
    for command in ("verify", "rebuild", "backup copy.wot"):
        refusal = wot.fails(command)
        assert finding in refusal
        assert "--rechain" in refusal
    assert [path.name for path in tmp_path.iterdir()] == ["mist.wot"]


@pytest.mark.parametrize(
    "damage",
    [
        *(f"DELETE FROM {table}" for table in PROJECTIONS if table != "checkpoints"),
        "UPDATE rolls SET total = total + 1",
        "UPDATE checkpoints SET state = replace(state, 'Mara', 'Nara')",
        "UPDATE checkpoints SET state = '{'",
        "INSERT INTO passages_fts (passages_fts) VALUES ('delete-all')",
        "DROP TRIGGER events_no_delete",
        "DROP TABLE passages_fts",
    ],
)
def test_verify_finds_a_wrong_projection_and_rebuild_mends_it(played, sql, wot, damage):
    sql(damage)
    assert "wot rebuild" in wot.fails("verify")
    wot("rebuild")
    assert wot.json("verify") == {"ok": True, "events": 16}


def test_every_projection_can_be_dropped_and_rebuilt(played, sql, wot):
    before = [wot(view) for view in VIEWS], [sorted(sql(f"SELECT * FROM {table}")) for table in ("rolls", "tallies")]
    for table in ("passages_fts", *PROJECTIONS):
        sql(f"DROP TABLE {table}")
    assert [wot(view) for view in VIEWS] == before[0]
    for (index,) in sql("SELECT name FROM sqlite_master WHERE type = 'index'"):
        sql(f"DROP INDEX {index}")
    assert "wot rebuild" in wot.fails("verify")
    wot("rebuild")
    assert (
        [wot(view) for view in VIEWS],
        [sorted(sql(f"SELECT * FROM {table}")) for table in ("rolls", "tallies")],
    ) == before
    assert played.verify() == 16


def test_a_missing_checkpoint_is_never_wrong(played, sql, wot):
    before = [wot(view) for view in VIEWS]
    assert sql("DELETE FROM checkpoints WHERE place < 9 RETURNING 1")
    assert [wot(view) for view in VIEWS] == before
    wot("roll Mara")
    assert played.verify() == 17


def test_a_backup_is_a_whole_campaign_of_its_own(played, wot):
    assert wot.json("backup 'Book #1 %41.wot'")["events"] == 16
    log = list(played.export())
    played.note("After the backup")
    with Campaign.open("Book #1 %41.wot") as copy:
        assert (list(copy.export()), copy.verify()) == (log, 16)
        assert copy.undo().heading.startswith("Undid restore")
