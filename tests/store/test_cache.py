"""Checkpoints and projection tables are a cache: a wrong one is never believed, and a write remakes it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields, make_dataclass
from pathlib import Path

import pytest

from tests.store.read_only import posix_only, read_only
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally
from wotcampaign.store import checkpoints, seals
from wotcampaign.store.schema import PROJECTIONS

FOLDS = {"gm sheets": Sheets, "public sheets": Sheets, "gm tally": Tally, "public tally": Tally}
READS = [
    f"{command}{audience}"
    for command in ("state", "stats", "state --at 15", "state --session 2", "log --session 3", "search stone")
    for audience in ("", " --players")
]


@pytest.fixture
def long(mist, monkeypatch):
    """Three sessions, with several checkpoints of each fold. The last roll is #33."""
    monkeypatch.setattr(checkpoints, "INTERVAL", 3)
    monkeypatch.setattr(checkpoints, "BYTES_PER_ENTRY", 10**6)
    with mist.action("play"):
        for session in range(3):
            if session:
                mist.start_session()
            mist.note("A stone falls.", secret=session == 1)
            for turn in range(4):
                mist.set_items("Mara", "Arrows+=2", secret=turn == 2)
                mist.roll("Mara", "Climbing", 30, secret=turn == 1)
    assert mist.rebuild() == 33
    return mist.path


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, parameters).fetchall()


def saved(path, fold):
    query = "SELECT fold, session, place, newest, state FROM checkpoints WHERE fold = ? ORDER BY session, place"
    return sql(path, query, fold)


def sealed(path):
    """For each fold, whether each of its checkpoints can be believed."""
    return {
        name: [seals.unseal(fold, state, *row) is not None for *row, state in saved(path, name)]
        for name, fold in FOLDS.items()
    }


def renamed_field(row, state):
    """As a release would write it whose fold called its characters, or its rollers, something else."""
    fold, names = FOLDS[row[0]], {"characters": "cast", "rollers": "cast"}
    other = make_dataclass(fold.__name__, [(names.get(field.name, field.name), field.type) for field in fields(fold)])
    document = {names.get(key, key): value for key, value in json.loads(state).items() if key != "seal"}
    return row[-1], seals.seal(other, json.dumps(document), *row)


def one_digit(row, state):
    changed, count = re.subn(r'("rolls":|"Climbing",)(\d)', lambda found: f"{found[1]}{int(found[2]) % 9 + 1}", state)
    assert count
    return row[-1], changed


DAMAGE = {
    "a renamed field": renamed_field,
    "a digit changed": one_digit,
    "cut short": lambda row, state: (row[-1], state[:-20]),
    "newest too low": lambda row, state: (1, state),
    "newest too high": lambda row, state: (9999, state),
}
TABLES = [
    *(f"DROP TABLE {table}" for table in ("passages_fts", *PROJECTIONS)),
    "ALTER TABLE rolls ADD COLUMN mood",
    "ALTER TABLE tallies DROP COLUMN luck_z",
    "ALTER TABLE passages RENAME COLUMN event_id TO origin",
    "ALTER TABLE checkpoints RENAME COLUMN state TO snapshot",
    "ALTER TABLE checkpoints ADD COLUMN version",
]


def spoil(path, damage, folds=FOLDS, which=slice(None)):
    update = "UPDATE checkpoints SET newest = ?, state = ? WHERE fold = ? AND session = ? AND place = ?"
    for fold in folds:
        rows = saved(path, fold)
        assert len(rows) >= 3
        for *row, state in rows[which]:
            sql(path, update, *DAMAGE[damage](row, state), *row[:3])


def read(wot):
    return {command: wot(command) for command in READS}


def assert_remade(wot, path):
    assert "is sound" in wot("verify")
    found = sealed(path)
    assert all(map(all, found.values())), found
    wot("rebuild")
    assert sealed(path) == found


def test_a_late_roll_before_the_players_last_checkpoint_is_counted(long, wot, monkeypatch):
    monkeypatch.setattr(checkpoints, "INTERVAL", 256)  # so that no new checkpoint is due
    before = wot.json("stats --players")["rolls"]
    wot("roll Mara Climbing 30 --session 1")
    assert wot.json("stats --players")["rolls"] == before + 1


@pytest.mark.parametrize("damage", DAMAGE)
def test_wrong_checkpoints_are_not_believed_and_the_next_write_remakes_them(long, wot, damage):
    before = read(wot)
    spoil(long, damage)
    untouched = long.read_bytes()
    assert read(wot) == before
    assert long.read_bytes() == untouched
    wot("roll Mara Climbing 30")
    assert_remade(wot, long)


@pytest.mark.parametrize("write", ["note Hello", "character item Mara Rope", "void 33"])
@pytest.mark.parametrize("fold", ["gm sheets", "public tally"])
@pytest.mark.parametrize("damage", ["a digit changed", "newest too high"])
def test_any_write_remakes_the_latest_of_any_fold(long, wot, damage, fold, write):
    spoil(long, damage, [fold], slice(-1, None))
    wot(write)
    assert_remade(wot, long)


@pytest.mark.parametrize("damage", ["a digit changed", "newest too low", "newest too high"])
def test_the_middle_one_of_several_is_not_believed_and_verify_finds_it(long, wot, damage):
    before = read(wot)
    spoil(long, damage, which=slice(1, -1))
    assert read(wot) == before
    assert "checkpoints differs" in (refusal := wot.fails("verify"))
    assert "wot rebuild" in refusal


@pytest.mark.parametrize("damage", ["a digit changed", "newest too high"])
def test_a_write_that_goes_back_to_the_middle_one_remakes_it(long, wot, damage):
    spoil(long, damage, which=slice(1, -1))
    wot("void 27 28")
    assert_remade(wot, long)


def test_checkpoints_of_another_shape_are_no_fault(long, wot):
    spoil(long, "a renamed field")
    assert "is sound" in wot("verify")


def test_only_the_seal_keeps_a_wrong_checkpoint_out(long, wot, monkeypatch):
    before = read(wot)
    spoil(long, "a digit changed")
    monkeypatch.setattr(seals, "unseal", lambda fold, text, *row: seals._adapter(fold).validate_json(text))
    after = read(wot)
    assert all(after[command] != before[command] for command in READS[:8])


@pytest.mark.parametrize("change", TABLES)
def test_a_missing_or_different_table_is_ignored_and_the_next_write_remakes_it(long, wot, change):
    def shapes():
        return [sql(long, f"PRAGMA table_info({table})") for table in ("passages_fts", *PROJECTIONS)]

    before = read(wot), shapes()
    sql(long, change)
    assert read(wot) == before[0]
    wot("note The last stone")
    assert shapes() == before[1]
    assert "The last stone" in wot("search stone")
    assert sql(long, "SELECT count(*) FROM rolls") == [(12,)]
    assert_remade(wot, long)


@pytest.mark.parametrize("change", TABLES[-3:])
def test_verify_says_what_to_do_about_a_table_with_other_columns(long, wot, change):
    sql(long, change)
    assert "wot rebuild" in wot.fails("verify")


@posix_only
def test_a_read_only_file_reads_the_same_whatever_is_wrong_with_its_cache(long, wot):
    before, paths = read(wot), []
    assert before["search stone"].count("A stone falls") == 3
    assert before["search stone --players"].count("A stone falls") == 2
    for number, fault in enumerate([*DAMAGE, *(change for change in TABLES if re.search("passages|checkp", change))]):
        paths.append(path := Path(shutil.copy(long, f"copy-{number}.wot")))
        spoil(path, fault) if fault in DAMAGE else sql(path, fault)
    assert read_only(paths, READS) == dict.fromkeys(paths, before)
