"""A file of format 1 is read as it is, and is brought up to date at its first write."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.read_only import posix_only, read_only
from wotcampaign import Campaign, CampaignError
from wotcampaign.store.projections import Projections


@pytest.fixture
def old(wot):
    return Path(shutil.copy(Path(__file__).parent / "frozen" / "format-1.wot", "old.wot"))


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_reading_and_rehearsing_change_no_byte(wot, old):
    before = old.read_bytes()
    Path("rolls.csv").write_text("character,trait,dice,difficulty\nBran,Body,65421,11\n")
    for command in ("state", "search bran", "character show bran", "verify", "import rolls.csv --dry-run"):
        assert "Nothing found" not in wot(command)
    assert (old.read_bytes(), list(Path().glob("old.wot.*"))) == (before, [])


@pytest.mark.parametrize("command", ["note A boat --after 12", "rebuild"])
def test_the_first_write_keeps_a_copy_and_rewrites_no_event(wot, old, command):
    log = wot.json("log --raw")
    said = wot.run(command)
    [copy] = Path().glob("old.wot.format-1-*")
    assert f"The file as it was is kept as {copy}" in said.err
    assert (format_of(old), format_of(copy)) == (2, 1)
    assert wot.json("log --raw")[: len(log)] == wot.json(f"-c {copy} log --raw") == log
    assert wot.run("note Another").err == ""
    assert "is sound" in wot("verify")
    assert "Bran joins" in wot("search bran")


def test_a_migration_that_fails_leaves_the_old_format(old, monkeypatch):
    def fail(projections):
        raise CampaignError("The disk is full.")

    before = old.read_bytes()
    with Campaign.open(old) as campaign:
        with monkeypatch.context() as broken, pytest.raises(CampaignError, match="full"):
            broken.setattr(Projections, "settle", fail)
            campaign.note("A boat")
        assert old.read_bytes() == before
        campaign.note("A boat")
        assert campaign.verify() == campaign.last_id()


def test_two_that_have_it_open_migrate_it_once(old):
    with Campaign.open(old) as one, Campaign.open(old) as other:
        one.note("One", after=12)
        other.note("Two", after=12)
        assert [moment.text for moment in one.log(1)][1:3] == ["One", "Two"]
    assert len(list(Path().glob("old.wot.*"))) == 1


@posix_only
def test_a_read_only_one_is_searched_and_left_alone(old):
    said = read_only([old], ["search bran", "character show bran", "note A boat"])[old]
    assert "Bran joins" in said["search bran"]
    assert "Last seen: session 2" in said["character show bran"]
    assert "read-only" in said["note A boat"]
    assert (format_of(old), list(Path().glob("old.wot.*"))) == (1, [])
