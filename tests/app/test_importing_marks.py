"""However a file marks a roll as not for players, it is secret here, or the import stops."""

import json
import re
from pathlib import Path

import openpyxl
import pytest

from tests.app.test_importing import chat, counts, rolls, sheet
from tests.importers import samples
from tests.importers.samples import foundry_message, write_workbook

ROWS = ["Mara,65211,", "Jain,12344,"]


def merged(rows, *ranges):
    book = openpyxl.load_workbook(write_workbook(Path("rolls.xlsx"), Rolls=rows))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save("rolls.xlsx")
    return "rolls.xlsx"


def test_a_merged_cell_holds_in_all_its_cells(wot, mist):
    rows = [["", "Session 1"], ["", "who", "skill", "dice", "secret"], ["", "Mara", "Stealth", 65211]]
    rows += [["", "", "Climbing", 12344, "yes"], ["", "Jain", "", 33331], ["", "Session 2"], ["", "Jain", "", 66554]]
    wot(f"import {merged(rows, 'B1:E1', 'B3:B4', 'C4:C5', 'E4:E5', 'B6:E6')}")
    assert rolls(wot, "session", "character", "trait", "secret") == [
        *((1, "Mara", "Stealth", False), (1, "Mara", "Climbing", True)),
        *((1, "Jain", "Climbing", True), (2, "Jain", None, False)),
    ]


def test_a_roll_merged_over_two_rows_is_one_roll(wot, mist):
    rows = [["who", "dice", "note"], ["Mara", 65211, "up"], ["", "", "and over"]]
    assert counts(wot, merged(rows, "A2:A3", "B2:B3")) == (1, 0, 1)


def test_cells_are_merged_in_an_ods_too(wot, mist):
    from odf import opendocument, table

    path = write_workbook(Path("rolls.ods"), Rolls=[["who", "dice", "secret"], ["Mara", 65211, "yes"], ["Jain", 12344]])
    book = opendocument.load(str(path))
    book.getElementsByType(table.TableCell)[5].setAttribute("numberrowsspanned", 2)
    book.save(str(path))
    assert wot.json("import rolls.ods")["secret"] == 2


@pytest.mark.parametrize(
    "header, cells",
    [
        ("Notes (GM only)", "he is the spy"),
        ("Comment (private)", "he is the spy"),
        ("DC (hidden)", "30"),
        ("Whisper,Blind", ",yes"),
        ("Whisper,Blind", "x,no"),
        ("DM only", "TRUE"),
        ("Secret,GM_only", "no,yes"),
        ("Visibility", "GM"),
        ("Notes", "GM only: he is the spy"),
        ("Notes", "he is the spy (secret)"),
        ("Kind", "Whisper"),
    ],
)
def test_marks_that_make_a_row_secret(wot, mist, header, cells):
    wot(f"import {sheet('Mara,Climbing,65211', f'Jain,Climbing,12344,{cells}', header=f'who,skill,dice,{header}')}")
    assert rolls(wot, "character", flags="--players") == ["Mara"]
    assert rolls(wot, "secret") == [False, True]


@pytest.mark.parametrize("note", ["finds the secret door", "a private room", "hidden in the hay"])
def test_a_sentence_about_a_secret_is_no_mark(wot, mist, note):
    assert wot.json(f"import {sheet(f'Whisper,65211,{note}', header='who,dice,note')}")["secret"] == 0


@pytest.mark.parametrize(
    "header",
    ["Visibility", "GM notes", "GMOnly?", "For the D.M.", "Not for players", "Shown to players", "Visible (GM only)"],
)
@pytest.mark.parametrize("beside", ["", ",secret"])
def test_a_column_in_doubt_stops_the_import_and_each_remedy_works(wot, mist, header, beside):
    sheet("Mara,65211,yes", "Jain,12344,no", header=f"who,dice,{header}{beside}")
    refusal = wot.fails("import rolls.csv --skip-bad")
    assert f'"{header}"' in refusal and not rolls(wot, "id")
    for remedy, public in zip(
        re.findall('--column ".*?"', refusal), (["Jain"], ["Mara"], ["Mara", "Jain"]), strict=True
    ):
        wot(f"import rolls.csv {remedy}")
        assert rolls(wot, "character", flags="--players") == public
        wot("undo")


def test_blanks_beside_public_rows_are_in_doubt(wot, mist):
    assert "could mean either" in wot.fails(f"import {sheet(ROWS[0] + 'all', ROWS[1], header='who,dice,visibility')}")


@pytest.mark.parametrize("tab", ["Secret rolls (GM only)", "DM", "S01 hidden", "not for players"])
def test_a_tab_for_the_gm_is_secret(wot, mist, tab):
    tabs = {"Rolls": [["who", "dice"], ["Mara", 65211]], tab: [["who", "dice"], ["Jain", 12344]]}
    assert f'Every roll under "{tab}"' in wot(f"import {write_workbook(Path('rolls.xlsx'), **tabs)}")
    assert rolls(wot, "character", flags="--players") == ["Mara"]


def test_a_title_for_the_gm_covers_the_rows_below_it(wot, mist):
    wot(f"import {sheet(ROWS[0], 'Secret rolls', ROWS[1], header='who,dice,note')}")
    wot(f"import {sheet('who,dice', 'Jain,33331', name='more.csv', header='GM ONLY - do not share')}")
    assert rolls(wot, "secret") == [False, True, True]


def templates(template):
    roll = ("5d6+9", "12344", 23)
    texts = ("{{name=Stealth}} {{Roll=$[[0]]}} the miller lies", "{{name=Omen}} {{Text=Rain}} $[[0]]")
    messages = [samples.roll20_text("Mara", text, roll) | {"rolltemplate": template} for text in texts]
    return chat(*samples.roll20_archive(*messages))


def test_what_a_roll20_template_never_shows_is_left_out(wot, mist):
    assert "Skipped 1: outside a template" in wot(f"import {templates('default')}")
    assert rolls(wot, "trait", "note") == [("Stealth", None)]


def test_what_was_imported_from_outside_a_template_becomes_secret(wot, mist):
    wot(f"import {templates(None)}")
    assert "miller" in wot("log --players")
    assert "Earlier rolls made secret: 2" in wot(f"import {templates('default')}")
    assert not rolls(wot, "id", flags="--players")


@pytest.mark.parametrize(
    "write",
    [
        lambda secret: chat(foundry_message(1), foundry_message(2, "Fade", whisper=["gm"] * secret)),
        lambda secret: sheet("Mara,65211,", f"Fade,65211,{'x' * secret}", header="who,dice,secret"),
        lambda secret: sheet("Mara,65211,", f"Mara,65211,{'x' * secret}", header="who,dice,secret"),
    ],
    ids=["chat", "sheet", "identical rows"],
)
def test_what_has_become_secret_in_the_file_becomes_secret_here(wot, mist, write):
    wot(f"import {write(False)}")
    report = wot.json(f"import {write(True)}")
    assert (report["imported"], report["duplicates"], report["made_secret"]) == (0, 2, 1)
    assert rolls(wot, "character", flags="--players") == ["Mara"] and "Fade" not in wot("log --players")
    wot("undo")
    assert wot.json(f"import {write(True)}")["made_secret"] == 1
    assert counts(wot, write(False)) == counts(wot, write(True)) == (0, 2, 0)
    assert sorted(rolls(wot, "secret")) == [False, True]
    assert "Earlier rolls made secret: 1" in wot(f"import {write(False)} --secret")
    assert not rolls(wot, "id", flags="--players")
    wot("verify")


def test_someone_who_was_made_secret_comes_out_with_a_public_roll(wot, mist):
    wot(f"import {chat(foundry_message(1, 'Fade'))}")
    wot("import chat.json --secret")
    wot(f"import {chat(foundry_message(2, 'Fade', faces='12344'))}")
    assert rolls(wot, "character", "sum", flags="--players") == [("Fade", 14)]


def test_a_roll_that_the_gm_revealed_stays_revealed(wot, mist):
    wot(f"import {chat(foundry_message(1, blind=True))}")
    wot("reveal last")
    assert wot.json("import chat.json")["made_secret"] == 0


def test_of_two_exports_the_one_that_conceals_is_believed(wot, mist):
    wot(f"import {chat(foundry_message(1, blind=True), name='new.json')} {chat(foundry_message(1))}")
    assert rolls(wot, "secret") == [True]


@pytest.mark.parametrize("name, option", [("rolls.csv", "--changed keep"), ("copy.csv", "--lookalikes skip")])
def test_an_earlier_copy_that_stays_is_made_secret_too(wot, mist, name, option):
    wot(f"import {sheet('Mara,65211,up,', header='who,dice,note,secret')}")
    wot(f"import {sheet('Mara,65211,down,yes', name=name, header='who,dice,note,secret')} {option}")
    assert not rolls(wot, "id", flags="--players")


def test_the_gms_export_is_as_hidden_in_a_new_campaign(wot, mist):
    mist.rename_character("Jain", "The Spy", secret=True)
    mist.call("Climbing", 31, note="the rope is cut", secret=True)
    mist.roll("The Spy", "Climbing", dice="65211")
    mist.roll("Mara", "Stealth", 20, dice="12344")
    wot("export --gm -o rolls.csv")
    wot("init copy.wot --name Copy --rules wot")
    wot("-c copy.wot import rolls.csv")
    for audience in ("", "--gm"):
        assert wot(f"-c copy.wot export --format csv {audience}") == wot(f"-c mist.wot export --format csv {audience}")
    seen = json.dumps(wot.json("-c copy.wot log --players")) + wot("-c copy.wot export --format csv")
    assert "Jain" in seen and "Spy" not in seen and "rope" not in seen and "vs 31" not in seen
    assert "no open call" in wot.fails("-c copy.wot roll Mara")
    wot("-c copy.wot verify")


def test_an_imported_character_whom_the_gm_hid_stays_hidden(wot, mist):
    wot(f"import {chat(foundry_message(1, 'Fade'))}")
    wot.play("hide Fade", "undo", "redo")
    wot(f"import {chat(foundry_message(2, 'Fade', faces='12344'))}")
    assert "Fade" not in wot("log --players")


def test_a_roll_imported_in_secret_stays_secret_when_its_row_is_edited(wot, mist):
    wot(f"import {sheet('Mara,65211,the trator', header='who,dice,note')} --secret")
    wot(f"import {sheet('Mara,65211,the traitor', header='who,dice,note')} --changed replace")
    assert rolls(wot, "note", "secret") == [("the traitor", True)]
