"""A campaign in a synced folder, or on a share."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from wotcampaign import Campaign, CampaignError
from wotcampaign.store.database import address

renames = pytest.mark.skipif(os.name != "posix", reason="Windows does not let an open file be replaced")


def notes(campaign):
    return [moment.text for moment in campaign.log() if moment.type == "note"]


def copy_with(campaign, *texts):
    path = shutil.copy(campaign.path, campaign.path.with_name("elsewhere"))
    with Campaign.open(path) as other:
        for text in texts:
            other.note(text)
    return path


@renames
def test_a_file_renamed_over_the_open_one_is_followed(mist, wot):
    mist.note("Here")
    copy_with(mist, "There").replace(mist.path)
    wot("hide last")
    mist.note("Here again")
    assert [moment.text for moment in mist.log(players=True)][-2:] == ["Here", "Here again"]
    assert notes(mist) == ["Here", "There", "Here again"]
    assert [path.name for path in Path().iterdir()] == ["mist.wot"]
    assert "sound" in wot("verify")


def test_a_copy_of_as_many_events_written_over_the_open_one_loses_nothing(mist, wot):
    other = copy_with(mist, "There")
    mist.note("Here")
    assert notes(mist) == ["Here"]
    mist.path.write_bytes(Path(other).read_bytes())
    mist.note("Afterwards")
    assert notes(mist) == ["There", "Afterwards"]
    assert "There" in wot("log")
    assert "sound" in wot("verify")


def test_the_sheets_are_those_of_the_new_copy(mist):
    other = shutil.copy(mist.path, mist.path.with_name("elsewhere"))
    with Campaign.open(other) as there:
        there.set_traits("Mara", "Climbing=1")
    mist.set_traits("Mara", "Climbing=19")
    mist.path.write_bytes(Path(other).read_bytes())
    assert mist.roll("Mara", "Climbing", 20, dice="54321").moment.roll.total == 16


@renames
def test_what_only_the_replaced_file_held_is_kept_and_can_be_merged(mist, wot):
    other = copy_with(mist, "There")
    mist.note("Here")
    other.replace(mist.path)
    assert notes(mist) == ["There"]
    [kept] = Path().glob("mist.wot.replaced-*")
    wot(f"merge {kept}")
    assert notes(mist) == ["There", "Here"]


@renames
def test_a_file_that_is_gone_for_a_moment_is_found_again(mist):
    mist.note("Here")
    away = mist.path.rename(mist.path.with_name("away"))
    with pytest.raises(CampaignError, match="There is no campaign file"):
        mist.note("Into the void")
    shutil.copy(away, mist.path)
    mist.note("Back")
    assert notes(mist) == ["Here", "Back"]


def test_a_file_on_a_windows_share_has_an_address_that_sqlite_takes(mist):
    assert address(PureWindowsPath(r"\\nas\games\my mist.wot")) == "file:////nas/games/my%20mist.wot?mode=rw"
    assert address(PureWindowsPath(r"C:\games\mist.wot")) == "file:///C:/games/mist.wot?mode=rw"
    if os.name == "posix":  # where //tmp/x is /tmp/x, so the same form can be opened
        with closing(sqlite3.connect(address(PureWindowsPath(f"/{mist.path}")), uri=True)) as connection:
            assert connection.execute("SELECT max(id) FROM events").fetchone() == (4,)


def test_a_damaged_search_index_needs_only_a_rebuild(mist, wot):
    mist.note("The wolf waits")
    with closing(sqlite3.connect(mist.path)) as connection, connection:
        connection.execute("UPDATE passages_fts_data SET block = zeroblob(length(block)) WHERE id > 10")
    assert "wot rebuild" in wot.fails("verify")
    assert "Copied 5 events" in wot("backup copy.bak")
    wot("rebuild")
    assert "sound" in wot("verify")
