"""What a label, a name or a time is read as."""

import csv
import io
import json
import unicodedata
from pathlib import Path
from random import Random

import pytest

from tests.app.test_importing import chat, counts, rolls, sheet
from tests.importers import samples
from tests.importers.samples import foundry_inline, foundry_message, roll20_archive, roll20_block, roll20_text

THROW = ("5d6+12", "65211", 27)


def test_a_guessed_code_page_is_named_beside_its_names(wot, mist):
    Path("rolls.csv").write_bytes("who,dice\r\nTam,62663\r\nJosé,42465\r\nTam,12344\r\n".encode("cp1252"))
    assert "read as cp1252, which gives: José." in wot("import rolls.csv")
    assert rolls(wot, "character") == ["Tam", "José", "Tam"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le", "utf-32"])
def test_an_encoding_can_be_given(wot, mist, encoding):
    Path("rolls.csv").write_bytes("who,dice\nPaweł,42465".encode(encoding))
    assert "--encoding" in "".join(map(str, wot.run("import rolls.csv --dry-run")))
    assert "the encoding klingon" in wot.fails("import rolls.csv --encoding klingon")
    report = mist.import_files("rolls.csv", encoding=encoding)
    assert report.new_characters == ["Paweł"] and "--encoding" not in str(report.remarks)


@pytest.mark.parametrize("skill", ["Épée", "Скрытность", "Widow’s Edge", unicodedata.normalize("NFD", "Équitation")])
def test_foundrys_escaped_inline_rolls_and_decomposed_accents(wot, mist, skill):
    wot(f"import {chat(foundry_message(1, rolls=[], content=foundry_inline(f'5d6 + 12[{skill}]', '65211', 27)))}")
    assert rolls(wot, "trait", "note") == [(unicodedata.normalize("NFC", skill), None)]


@pytest.mark.parametrize("labelled", [lambda a, b: a.replace(">27<", f">{b}: 27<"), lambda a, b: f"{a}{{{b}}}"])
def test_a_foundry_inline_rolls_own_label(wot, mist, labelled):
    content = " ".join(labelled(foundry_inline(*THROW), label) for label in ("Climbing vs 30", "Lore"))
    wot(f"import {chat(foundry_message(1, rolls=[], content=content))}")
    assert rolls(wot, "trait", "difficulty", "note") == [("Climbing", 30, None), ("Lore", None, None)]


@pytest.mark.parametrize(
    "formula, label, expected",
    [
        ("5d6 + 12[Climbing]", "Climbing vs 25", ("Climbing", 25)),
        ("5d6[Climbing] + 12", "DC 25", ("Climbing", 25)),
        ("5d6 + 10[skill] + 2[rope]", "<h3>Climbing</h3><p>vs 25</p>", ("Climbing", 25)),
        ("5d6+14[Climbing]-2[Wounded]", "", ("Climbing", None)),
        ("5d6+14[Lore]-2[Wounded]", "", ("Lore", None)),
        ("5d6+14-2[Wounded]", "", (None, None)),
        ("5d6+12", "Stealth Skill Check", ("Stealth", None)),
        ("5d6+12", "Lore Skill Check", (None, None)),
        ("5d6+12", "Mara Lore", (None, None)),
        ("5d6+12", "Stealth or Climbing vs 25", (None, 25)),
        ("5d6+12[Lore]", "Old Tongue", (None, None)),
    ],
)
def test_the_sheets_skills_come_first_and_none_is_pieced_together(wot, mist, formula, label, expected):
    wot(f"import {chat(foundry_message(1, formula=formula, total=27, label=label))}")
    assert rolls(wot, "trait", "difficulty") == [expected]


@pytest.mark.parametrize(
    "message, difficulty",
    [
        (roll20_text("Mara", "{{name=Mara}} {{Climbing=$[[0]]}}", THROW), None),
        (roll20_text("Mara", "**Climbing** $[[0]] vs 30", THROW), 30),
        (roll20_text("Mara", "{{name=^{climbing}}} {{Roll=$[[0]]}} {{DC=30}}", THROW), 30),
        (roll20_text("Mara", "Climbing $[[0]] $[[0]]", THROW), None),
        (roll20_block("Mara", "5d6+12, climbing", "65211", 27), None),
        (roll20_block("Mara", "5d6+12: CLIMBING vs 30", "65211", 27), 30),
    ],
)
def test_roll20_labels(wot, mist, message, difficulty):
    wot(f"import {chat(*roll20_archive(message))}")
    assert rolls(wot, "trait", "difficulty", "note") == [("Climbing", difficulty, None)]


@pytest.mark.parametrize("formula", ["5d6+floor(25/2)", "5d6 + (round(11.5))", "5d6+10 + abs(-2)"])
def test_a_function_in_a_formula_is_skipped_for_what_it_is(wot, mist, formula):
    report = wot(f"import {chat(*roll20_archive(roll20_block('Mara', formula, '65211', 27)))}")
    assert f'Skipped 1: 5d6 in a formula that neither adds nor keeps dice, such as "{formula}"' in report


def test_a_roll_shown_twice_on_a_page_counts_once(wot, mist):
    shown = samples.rendered_inline(*THROW)
    Path("page.html").write_text(samples.rendered_page(("general", "Mara", f"Climbing {shown} {shown}")))
    assert counts(wot, "page.html") == (1, 0, 0)


@pytest.mark.parametrize("rows, sides", [(12, [20]), (40, [6, 6, 6]), (400, [20])])
def test_sums_from_other_dice_stop_the_import(wot, mist, rows, sides):
    random = Random(2)
    sheet(*(f"Mara,{sum(random.randint(1, n) for n in sides)}" for _ in range(rows)), header="who,roll")
    assert "almost never give the sums in rolls.csv" in wot.fails("import rolls.csv --skip-bad")
    assert counts(wot, "rolls.csv --skip-bad --column sum=roll")[0]


def test_sums_from_five_dice_pass(wot, mist):
    random = Random(2)
    sheet(*(f"Mara,{sum(random.choices(range(1, 7), k=5))}" for _ in range(300)), "Mara,5", header="who,roll")
    assert counts(wot, "rolls.csv") == (301, 0, 0)


@pytest.mark.parametrize(
    "cells",
    [
        *(f"2024-03-09 19:00 {zone}," for zone in ("EST", "EST-0500", "EST -05:00", "UTC-5", "utc -5", "-0500 EST")),
        *("Mar 9 2024 7:00 PM GMT-05:00 (Eastern Standard Time),", "Sat Mar 9 19:00:00 EST 2024,"),
        *("2024-03-09,7:00 PM EST", "09-MAR-24,19:00 (UTC-05:00)"),
    ],
)
def test_a_time_with_a_zone_is_the_true_time(wot, mist, cells):
    wot(f"import {sheet(f'{cells},Mara,65211', header='date,time,who,dice')}")
    assert rolls(wot, "time") == ["2024-03-09T19:00:00-05:00"]


def test_a_zone_that_could_be_several_is_asked_about(wot, mist):
    refusal = wot.fails(f"import {sheet('2024-03-09 19:00 CST,Mara,65211', header='date,who,dice')}")
    assert "The CST in" in refusal and "-06:00" in refusal


def test_the_rules_own_word_heads_the_trait_column(wot):
    wot(["init", "own.wot", "--name", "Own", "--rules", str(Path(__file__).parents[1] / "rules" / "salt.toml")])
    wot(f"import {sheet('Mara,sail,65211', header='Who,Calling,Dice')}")
    assert rolls(wot, "trait") == ["Sail"]


def test_the_export_says_what_a_roll_was_for_and_why_it_was_ruled(wot, mist):
    mist.call("Climbing", 30, note="the wet wall")
    mist.roll("Mara", "Climbing", dice="65211")
    mist.amend("last", outcome="success", reason="a rope")
    Path("old.csv").write_bytes(wot("export --format csv").partition(",call")[0].encode() + b"\r\n")
    wot("export -o old.csv")  # one with the columns of 0.1.0 is still ours to replace
    [row] = csv.DictReader(io.StringIO(Path("old.csv").read_text()))
    assert (row["margin"], row["outcome"], row["call"], row["reason"]) == ("-3", "success", "the wet wall", "a rope")


def test_a_long_chat_log_is_read_in_parts(wot, mist):
    random, padding = Random(3), "é" * 2000
    throws = ["".join(random.choices("123456", k=5)) for _ in range(700)]
    blocks = [("5d6", faces, sum(map(int, faces))) for faces in throws]
    messages = [foundry_message(id, faces=faces, flags=padding) for id, faces in enumerate(throws)]
    archive = roll20_archive(*(roll20_block("Mara", *block) | {"avatar": padding} for block in blocks))
    page = [("rollresult", "Mara", samples.rendered_block(*block) + padding * 2) for block in blocks]
    for text in (
        *(json.dumps(messages), json.dumps({"data": {}, "messages": messages}), "\n".join(map(json.dumps, messages))),
        *(json.dumps(archive), samples.roll20_script(archive), samples.rendered_page(*page)),
    ):
        Path("chat").write_text(text, encoding="utf-8")
        assert counts(wot, "chat --dry-run") == (700, 0, 0)
