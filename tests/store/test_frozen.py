"""A campaign file of each format, as a release wrote it. Never write these files again: they stand for users' files."""

import json
import lzma
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from tests.store.read_only import posix_only, read_only
from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.store.database import FORMAT

FROZEN = Path(__file__).parent / "frozen"
# What 0.1.0 itself said of a campaign long enough to hold its checkpoints of both folds, for both audiences.
LONG = json.loads((FROZEN / "long-0.1.0.json").read_text())
LONG_READS = [f"{command} --json" for command in (*LONG["results"], *LONG["digests"])]


def holds(actual, expected):
    """Whether everything expected is there. A later release may add keys."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_it_opens_whole_and_plays_on(wot, format):
    shutil.copy(FROZEN / f"format-{format}.wot", "frozen.wot")
    for command, expected in json.loads((FROZEN / f"format-{format}.json").read_text()).items():
        assert holds(wot.json(command), expected), command
    assert "is sound" in wot("verify")
    wot.play("undo", "redo", "session start", "bran body 65421", "recap 1", "verify")


def test_the_current_one_has_every_kind_of_event(wot):
    shutil.copy(FROZEN / f"format-{FORMAT}.wot", "frozen.wot")
    assert {row["type"] for row in wot.json("log --raw")} == set(EVENTS)


@pytest.fixture
def long(wot):
    path = Path("long.wot")
    path.write_bytes(lzma.decompress((FROZEN / "long-0.1.0.wot.xz").read_bytes()))
    return path


def checkpoints(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT fold, state FROM checkpoints").fetchall()


def assert_as_released(said):
    for command, expected in LONG["results"].items():
        assert holds(json.loads(said[f"{command} --json"]), expected), command
    for command, expected in LONG["digests"].items():
        rows = [[moment.get(key) for key in LONG["digested"]] for moment in json.loads(said[f"{command} --json"])]
        assert sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest() == expected, command


def test_a_long_one_opens_with_the_same_results_and_verifies_untouched(wot, long):
    assert {fold for fold, _ in checkpoints(long)} == {"gm sheets", "gm tally", "public sheets", "public tally"}
    before = long.read_bytes()
    assert_as_released({command: wot(command) for command in LONG_READS})
    assert sha256(wot("export").encode()).hexdigest() == LONG["export"]
    assert "is sound" in wot("verify")
    assert long.read_bytes() == before


@posix_only
def test_a_long_one_reads_when_read_only(long):
    said = read_only([long], [*LONG_READS, "verify"])[long]
    assert_as_released(said)
    assert "is sound" in said["verify"]


def test_a_long_one_takes_new_events_and_new_checkpoints(wot, long):
    old = checkpoints(long)
    wot("session start")
    assert {fold for fold, _ in checkpoints(long)} == {fold for fold, _ in old}
    assert not set(checkpoints(long)) & set(old)
    wot.play("mara climbing 65421 vs 30", "character item Mara Coins+=1", "note Late --session 2")
    assert wot.json("stats")["rolls"] == LONG["results"]["stats"]["rolls"] + 1
    assert "is sound" in wot("verify")
    wot.play(*["undo"] * 4)
    assert_as_released({command: wot(command) for command in LONG_READS})
