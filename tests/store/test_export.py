"""Export, restore, and what -o may write over."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from wotcampaign import CampaignError, files


@pytest.fixture
def log(played, wot):
    wot("export -o log.jsonl")
    return Path("log.jsonl").read_bytes()


def restored(wot, data, options=""):
    Path("given.jsonl").write_bytes(data)
    wot(f"init new.wot --from given.jsonl {options}")
    return wot("-c new.wot export").encode()


def refusal(wot, data, options=""):
    Path("given.jsonl").write_bytes(data)
    message = wot.fails(f"init new.wot --from given.jsonl {options}")
    assert sorted(path.name for path in Path().iterdir()) == ["given.jsonl", "log.jsonl", "mist.wot"]
    return message


def edited(log, id, **fields):
    events = [json.loads(line) for line in log.splitlines()]
    event = events[id - 1]
    for name, value in fields.items():
        (event if name in event else event["data"])[name] = value
    return "".join(json.dumps(event) + "\n" for event in events).encode()


def test_export_restore_and_export_again_gives_the_same_bytes(log, wot):
    assert restored(wot, log) == log
    for command in ("log --json", "stats --players", "state --at 9", "search 竜", "undo", "undo", "redo"):
        assert wot(f"-c new.wot {command}") == wot(f"-c mist.wot {command}")
    wot("-c new.wot verify")


def test_the_reply_says_that_the_log_holds_secrets(played, wot):
    assert "every secret" in wot("export -o log.jsonl")
    assert "every secret" in wot.run("export").err
    assert "players' view" in wot("export -o rolls.csv")


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda log: b"", "does not begin with a campaign's start"),
        (lambda log: log[: log.rindex(b'{"id"')], "has 15 events, and its first line says 16"),
        (lambda log: log[:-30], "Line 16 is not an event"),
        (lambda log: log + log, "#17 is missing"),
        (lambda log: log.replace(b"wet stone", b"dry stone"), "#9 has been changed"),
        (lambda log: log.replace(b'"format":1', b'"format":3'), "Upgrade"),
        (lambda log: b"session,character\n1,Mara\n", "Line 1 is not an event"),
        (lambda log: b"[" * 100_000, "Line 1 is not an event"),
        (lambda log: Path("mist.wot").read_bytes(), "Cannot read given.jsonl"),
    ],
)
def test_a_log_that_is_not_whole_makes_no_campaign(log, wot, spoil, why):
    assert why in refusal(wot, spoil(log))


def test_a_damaged_event_is_recovered_as_verify_says(played, sql, wot):
    story = wot("log")
    sql("UPDATE events SET data = replace(data, '\"Rope\"', '\"Rope') WHERE id = 6", unguarded=True)
    assert "#6" in wot.fails("verify")
    restored(wot, wot("export").encode().replace(b'"Rope,', b'"Rope",'), "--rechain")
    assert wot("-c new.wot log") == story
    wot("-c new.wot verify")


@pytest.mark.parametrize(
    "command",
    [
        "export -o {}",
        "export --format csv -o {}",
        "recap -o {}",
        "chronicle -o {}",
        "backup {}",
        "init {} --rules wot",
        "init {} --from log.jsonl",
    ],
)
def test_no_command_writes_over_a_campaign(log, played, wot, link, command):
    played.backup("plain.html")
    links = ["link.csv"] if link("link.csv", "mist.wot") else []
    Path("broken.wot").write_bytes(b"\0" * 100)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for target in ("mist.wot", "./plain.html", "broken.wot", *links):
        wot.fails(f"-c mist.wot {command.format(target)}")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_chronicle_leaves_a_campaign_that_is_named_like_its_page(played, wot):
    Path("site").mkdir()
    played.backup("site/index.html")
    assert "in the way" in wot.fails("chronicle -o site")
    wot("-c site/index.html verify")


def test_an_output_appears_whole_or_not_at_all(tmp_path):
    target = tmp_path / "rolls.csv"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), files.whole(target) as draft:
        draft.write_text("half of the new")
        raise KeyboardInterrupt
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "old")]
    with pytest.raises(CampaignError, match="Cannot write"), files.whole(tmp_path / "nowhere" / "rolls.csv"):
        pass


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " \t=1+1", "'=1+1"])
def test_no_csv_cell_is_a_formula(mist, text):
    mist.roll(text, text, 30, rating=9, dice="65211", npc=True, note=text)
    [row] = csv.DictReader(io.StringIO(b"".join(mist.export("csv")).decode("utf-8-sig")))
    assert [row[column] for column in ("character", "trait", "note")] == ["'" + text.strip()] * 3
    assert row["margin"] == "-6"


def test_no_formula_appears_when_a_spreadsheet_splits_on_semicolons(mist, tmp_path):
    note = "up;=1+1;'@x\n-2 below"
    mist.roll("Mara", "Climbing", 30, dice="65211", note=note)
    mist.export_to(tmp_path / "rolls.csv", "csv")
    cells = re.split("[;\n]", (tmp_path / "rolls.csv").read_text())
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    mist.undo()
    mist.import_files(tmp_path / "rolls.csv")
    assert [moment.note for moment in mist.log() if moment.roll] == [note]


def test_a_byte_that_is_no_longer_text_is_named_recovered_and_not_shown_to_players(played, sql, wot):
    sql("UPDATE events SET data = replace(data, 'Cursed', 'Cursed' || CAST(x'ff' AS TEXT))", unguarded=True)
    assert "Cursed" not in wot.fails("log --players")
    assert "#7 has been changed" in wot.fails("verify")
    restored(wot, wot("export").replace("\ufffd", "").encode())
    assert wot("-c new.wot verify")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_survives_being_saved_on_windows(log, wot, encoding):
    assert restored(wot, (log.decode().replace("\n", "\r\n") + "\r\n").encode(encoding)) == log


def test_a_line_with_a_bad_field_names_it(log, wot):
    assert "Line 9 is not an event (session: " in refusal(wot, edited(log, 9, session=None))
    assert "Line 1 is not an event" in refusal(wot, edited(log, 1, format="one"))


@pytest.mark.parametrize(
    ("id", "slip"),
    [
        (1, {"rules": "dnd"}),
        (1, {"void": 1}),
        (3, {"void": 1}),
        (4, {"place": 4}),
        (4, {"session": 0}),
        (9, {"dice": "65211"}),
        (16, {"character": 99}),
        (16, {"character": 5}),
        (11, {"at": "last Tuesday"}),
        (11, {"utc_offset": 6000}),
        (11, {"session": 7}),
        (11, {"session": 2**70}),
        (11, {"void": 5}),
        (11, {"origin": 3}),
        (11, {"action": 99}),
        (11, {"type": "scene"}),
        (12, {"dice": [6, 5, 4, 2, 9]}),
        (12, {"outcome": "triumph"}),
        (12, {"replaces": 8}),
        (14, {"reverts": 15}),
    ],
)
def test_a_slip_in_a_hand_mended_log_is_named(log, wot, id, slip):
    assert re.search(r"Event #\d+|Line \d+", refusal(wot, edited(log, id, **slip), "--rechain"))


def test_a_log_that_was_cut_short_can_be_taken_as_it_stands(log, wot):
    restored(wot, b"\n".join(log.splitlines()[:9]), "--rechain")
    assert wot.json("-c new.wot verify")["events"] == 9


def test_a_new_campaign_is_not_put_beside_the_journal_of_a_crashed_one(log, wot):
    Path("new.wot-journal").write_bytes(b"left by a crash")
    for command in ("init new.wot --from log.jsonl", "backup new.wot"):
        assert "new.wot-journal" in wot.fails(command)
    assert not Path("new.wot").exists()
