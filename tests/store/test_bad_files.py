"""Files that are locked, read-only, damaged, foreign or newer each get a plain message."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from wotcampaign.store import database
from wotcampaign.store.log import link

# Root may write anywhere, so the child gives that up, once it has imported what another user might not reach.
AS_A_USER = """
import importlib, os, pkgutil, sys, wotcampaign
from wotcampaign.cli import main
for module in pkgutil.walk_packages(wotcampaign.__path__, "wotcampaign."):
    module.name.endswith("__main__") or importlib.import_module(module.name)
for line in sys.stdin.read().splitlines():
    if line == "drop":
        os.getuid() or os.setuid(65534)
        continue
    sys.argv = ["wot", *line.split()]
    try:
        main()
    except SystemExit as stopped:
        print("status", stopped.code or 0, flush=True)
"""


def test_a_locked_file_can_be_read_and_says_why_it_cannot_be_written(played, wot, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.01)
    with closing(sqlite3.connect(played.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "wet stone" in wot("log")
        assert "locked by another program" in wot.fails("roll Mara")
        other.execute("ROLLBACK")
        other.execute("BEGIN EXCLUSIVE")
        assert "locked by another program" in wot.fails("log")
    assert played.verify() == 16


def test_a_reader_that_blocks_a_commit_leaves_nothing_behind(played, wot, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.01)
    with closing(sqlite3.connect(played.path, isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM events").fetchone()
        assert "locked by another program" in wot.fails("roll Mara")
    assert played.verify() == 16


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o444), (0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_campaign_can_be_read_and_verified(played, folder_mode, file_mode):
    reads = ["log", "stats --players", "state --at 9", "search stone", "verify", "export"]
    with TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        Path(shutil.copy(played.path, folder)).chmod(file_mode)
        Path(folder).chmod(folder_mode)
        commands = [*reads, "drop", *reads, "roll Mara", "undo", "rebuild"]
        child = subprocess.run(
            [sys.executable, "-c", AS_A_USER], input="\n".join(commands), cwd=folder, capture_output=True, text=True
        )
    statuses = [line for line in child.stdout.split("\n") if line.startswith("status")]
    assert statuses == ["status 0"] * 2 * len(reads) + ["status 1"] * 3, child.stderr
    assert child.stderr.count("mist.wot or its folder is read-only") == 3, child.stderr


@pytest.mark.parametrize("content", [b"", b"My notes\n" * 100, None], ids=["empty", "text", "another database"])
def test_a_foreign_file_is_named_and_left_alone(wot, content):
    if content is None:
        with closing(sqlite3.connect("other.wot")) as other:
            other.execute("CREATE TABLE events (id)")
    else:
        Path("other.wot").write_bytes(content)
    before = Path("other.wot").read_bytes()
    for command in ("log", "note Hello", "verify", "rebuild"):
        assert "other.wot is not a campaign file" in wot.fails(command)
    assert Path("other.wot").read_bytes() == before


def test_a_mistyped_name_creates_no_file(wot):
    assert "no campaign file typo.wot" in wot.fails("-c typo.wot note Hello")
    assert not list(Path().iterdir())


def test_a_campaign_named_without_its_ending_is_found_again(wot):
    assert "in ford.wot" in wot("init ford --rules wot")
    wot("character add Mara")
    assert "Mara" in wot("-c ford character list")


def test_a_newer_format_is_not_written_and_can_still_be_got_out(played, sql, wot):
    sql("PRAGMA user_version = 3")
    for command in ("note Hello", "undo", "rebuild", "verify", "state"):
        assert "Upgrade" in wot.fails(command)
    assert len(wot.json("log --raw")) == len(wot("export").encode().splitlines()) == 16


def log_unknown_event(sql):
    [(*row, previous)] = sql("SELECT * FROM events ORDER BY id DESC LIMIT 1")
    id = row[0] + 1
    row = [id, id, "weave", None, id, None, 1, id, row[8], 0, None, "weave_tied", 0, 0, None, '{"flows":3}']
    sql(f"INSERT INTO events VALUES ({', '.join('?' * 17)})", *row, link(previous, row))


def test_an_unknown_event_stops_writes_and_can_still_be_got_out(played, sql, wot):
    log_unknown_event(sql)
    for command in ("note Hello", "roll Mara", "undo", "void 9", "amend 9 --mod 1", "rebuild", "verify"):
        assert 'Event #17 is a "weave_tied"' in wot.fails(command)
    assert wot.json("log --raw")[-1]["data"] == {"flows": 3}
    assert wot("export").endswith('"data":{"flows":3}}\n')
    wot("backup copy.bak")


def test_every_damaged_page_gets_a_plain_message_and_verify_finds_it(played, sql, wot):
    [(size,)], sound = sql("PRAGMA page_size"), played.backup("sound.bak") and Path("sound.bak").read_bytes()
    for start in range(0, len(sound), size):
        Path("hurt.bak").write_bytes(sound[:start] + b"\xaa" * size + sound[start + size :])
        wot.fails("-c hurt.bak verify")
        for command in ("log", "roll Mara"):
            result = wot.run(f"-c hurt.bak {command}")
            assert result.status == 0 or "\nHint: " in result.err


def test_an_unknown_event_stops_writes_even_behind_a_checkpoint(mist, sql, wot):
    with mist.action("scene"):
        for number in range(300):
            mist.scene(f"Room {number}")
    sql("UPDATE events SET type = 'weave_tied' WHERE id = 5", unguarded=True)
    assert "Upgrade" in wot.fails("note Hello")


def test_verify_never_answers_damage_with_the_hint_to_verify(played, sql, wot):
    [(size,)], sound = sql("PRAGMA page_size"), played.backup("sound.bak") and Path("sound.bak").read_bytes()
    [(first,)] = sql("SELECT rootpage FROM sqlite_master WHERE name = 'events'")
    for hurt in (sound[: len(sound) // 2], sound[: (first - 1) * size] + bytes(size) + sound[first * size :]):
        Path("hurt.bak").write_bytes(hurt)
        refusal = wot.fails("-c hurt.bak verify")
        assert "hurt.bak is damaged" in refusal
        assert "backup" in refusal
        assert "wot verify" not in refusal


def test_a_campaign_with_a_damaged_projection_page_is_recovered_from_its_log(played, sql, wot):
    [(size,)], [(page,)] = sql("PRAGMA page_size"), sql("SELECT rootpage FROM sqlite_master WHERE name = 'rolls'")
    sound = played.path.read_bytes()
    Path("hurt.bak").write_bytes(sound[: (page - 1) * size] + bytes(size) + sound[page * size :])
    assert "wot export -o log.jsonl" in wot.fails("-c hurt.bak verify")
    Path("log.jsonl").write_bytes(wot("-c hurt.bak export").encode())
    wot("init new.bak --from log.jsonl")
    assert wot("-c new.bak log") == wot("log")
