"""Sheets from a spreadsheet. The people in it are fiction."""

import csv
import io
from pathlib import Path

import pytest
from openpyxl import Workbook

PARTY = [
    ["Name", "Player", "Climbing", "Old Tongue", "Health", "Coin", "Gear"],
    ["Odo Vane", "Kit", "20", "", "12/14", "30", "Axe, 50 ft rope"],
    ["Inés", "Ada", "12", "8", "10/10", "45", "Bow, 20 Arrows"],
]
SHEETS = {
    "Odo Vane": ("Kit", {"Climbing": 20}, {"Health": (12, 14), "Coin": (30, None)}, {"Axe": 1, "50 ft rope": 1}),
    "Inés": (
        "Ada",
        {"Climbing": 12, "Old Tongue": 8},
        {"Health": (10, 10), "Coin": (45, None)},
        {"Bow": 1, "Arrows": 20},
    ),
}


@pytest.fixture(autouse=True)
def empty(wot):
    wot("init mist.wot --rules wot")


def save(rows, delimiter=",", encoding="utf-8", **changed):
    """`changed` replaces cells by their text."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([changed.get(cell, cell) for cell in row] for row in rows)
    Path("party.csv").write_bytes(text.getvalue().encode(encoding))


def sheets(wot, options=""):
    return {
        who["name"]: (
            who["player"],
            who["traits"],
            {k: tuple(v.values()) for k, v in who["pools"].items()},
            who["items"],
        )
        for who in wot.json(f"character list {options}")
    }


def turned(rows):
    return [list(row) for row in zip(*rows, strict=True)]


@pytest.mark.parametrize(
    "rows",
    [
        PARTY,
        turned(PARTY),
        [["", *turned(PARTY)[0][1:]], *turned(PARTY)[1:]],
        [["Skill", *turned(PARTY)[0][1:]], *turned(PARTY)[1:]],
        [["Our party"], [], *PARTY, ["Total", "", "32", "8", "", "75", ""], ["As of last week"], ["```"]],
        [["", *row] for row in PARTY],
        [row[::-1] for row in PARTY],
        turned([row[::-1] for row in PARTY]),
    ],
    ids=[
        "rows",
        "columns",
        "blank corner",
        "Skill corner",
        "title and totals",
        "margin",
        "name last",
        "name at the foot",
    ],
)
@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_party_reads_the_same_however_it_is_laid_out(wot, rows, delimiter, encoding):
    save(rows, delimiter, encoding)
    wot("character import party.csv")
    assert sheets(wot) == SHEETS


@pytest.mark.parametrize("date", ["14-Dec", "Dec-14", "2026-12-14 00:00:00", "12 / 14", "12 of 14"])
def test_a_pool_that_the_spreadsheet_took_for_a_date(wot, date):
    save(PARTY, **{"12/14": date})
    wot("character import party.csv")
    assert sheets(wot) == SHEETS


@pytest.mark.parametrize("gear", ["Bow; Arrows x20", "Bow\nArrows (20)", "20x Arrows, and Bow", "- Bow\n- Arrows ×20"])
def test_gear_is_counted_however_it_is_listed(wot, gear):
    save(PARTY, **{"Bow, 20 Arrows": gear})
    wot("character import party.csv")
    assert sheets(wot) == SHEETS


def test_a_maximum_in_a_column_of_its_own(wot):
    save([["Name", "Current HP", "Max HP"], ["Odo", "3", "9"], ["Ines", "", "8"]])
    wot("character import party.csv")
    assert [sheet[2] for sheet in sheets(wot).values()] == [{"HP": (3, 9)}, {"HP": (8, 8)}]


def test_the_report_says_what_it_took_for_a_skill_and_one_option_changes_it(wot):
    save([["Name", "Bow", "Luck", "Coin", "Class"], ["Odo", "9", "3", "7", "Scout"]])
    said = wot("character import party.csv")
    assert "Read as skills: Bow and Luck. To read one as a counter instead, add --column counter=Luck." in said
    assert ("Read as counters: Coin." in said, "Not read: Class." in said) == (True, True)
    wot("character import party.csv --column counter=Luck")
    assert sheets(wot)["Odo"][1:3] == ({"Bow": 9}, {"Coin": (7, None), "Luck": (3, None)})
    assert "Nothing has changed" in wot("character import party.csv")


def test_importing_again_logs_only_what_changed_in_the_file(wot):
    save(PARTY)
    assert "Would log" in wot("character import party.csv --dry-run")
    assert sheets(wot) == {}
    wot("character import party.csv")
    wot.play("inés health-3", "inés arrows-5", "character rename odo Odo the Bold")
    last = wot.json("log")[-1]["id"]
    assert "Inés keeps what play has made of Health and Arrows" in wot("character import party.csv")
    assert wot.json("log --raw")[-1]["id"] == last
    save(
        [*PARTY, ["Tam", "", "5", "", "", "", ""]], **{"20": "21", "Axe, 50 ft rope": "Axe, Lamp", "8": "", "Ada": "Jo"}
    )
    assert [event["text"] for event in wot.json("character import party.csv")["events"]] == [
        "Odo the Bold loses 50 ft rope",
        "Odo the Bold: Climbing 20 → 21",
        "Odo the Bold gains Lamp",
        "Inés is now played by Jo",
        "Inés: Old Tongue 8 removed",
        "Tam joins: Climbing 5",
    ]
    wot("undo")
    assert wot.json("log")[-1]["id"] == last
    assert len(wot.json("character import party.csv")["events"]) == 6


def test_a_character_who_was_typed_in_is_brought_up_to_date(wot):
    wot("character add ines Climbing=11 Lore=4")
    save(PARTY)
    wot("character import party.csv")
    assert sheets(wot)["ines"][1] == {"Climbing": 12, "Lore": 4, "Old Tongue": 8}


def test_tiers(wot):
    wot("init vale --rules tiers")
    save([["", "Bran", "Kes"], ["Body", "Trained", ""], ["Mind", "", "expert"], ["Grit", "5", "6"]])
    wot("-c vale character import party.csv")
    bran, kes = wot.json("-c vale character list")
    assert (bran["traits"]["Body"], kes["traits"]["Mind"], kes["pools"]["Grit"]["value"]) == ("trained", "expert", 6)


def test_secret_characters_and_npcs(wot):
    rows = [
        ["Name", "Sword", "Type", "Hidden"],
        ["Odo", "9", "PC", ""],
        ["Guard", "7", "NPC", "no"],
        ["Fade", "22", "", "x"],
    ]
    save(rows)
    wot("character import party.csv")
    assert (list(sheets(wot)), list(sheets(wot, "--players"))) == (["Odo", "Guard", "Fade"], ["Odo"])
    assert "Fade" not in wot("log --players")
    save([rows[0], ["Odo", "9", "PC", "yes"]])
    wot("character import party.csv")
    assert sheets(wot, "--players") == {}


def test_a_file_does_not_show_players_a_secret_part_of_a_sheet(wot):
    wot.play("character add Odo", "secret character pool odo Taint=1")
    save([["Name", "Taint"], ["Odo", "2"]])
    assert "[secret]" in wot("character import party.csv")
    assert "Taint" not in wot("state --players")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([["Name", "Bow"], ["Odo", "9"], ["Tam", "l2"]], 'party.csv, Tam\'s Bow: "l2" is not a whole number'),
        ([["Name", "Health"], ["Odo", "9/9"], ["Tam", "2020-10-01"]], "has made a date of a pool"),
        ([["Name", "Health"], ["Odo", "12/9"]], "Odo: Health cannot be 12 out of 9"),
        ([["Name", "Bow"], ["Odo", "9"], ["odo", "8"]], "has Odo twice"),
        ([["Name", "Bow", "bow"], ["Odo", "9", "8"]], 'has "bow" twice'),
        ([["Name", "Bow", "Lore"], ["Odo", "9", "1"], ["", "8", "2"]], "a sheet with no name"),
        ([["Name", "Gear"], ["Odo", "Axe", "Rope"]], "more cells"),
        ([["", "Weft", "Warp"], ["Odo", "1", "2"]], "--by row or --by column"),
        ([["Hero of ours", "Bow"], ["Odo", "9"]], "--column name=HEADER"),
        ([["Character", "Dice"], ["Odo", "65421"]], "holds rolls, not sheets"),
        ([["Name", "Bow"], *([f"Guard {n}", "9"] for n in range(600))], "more than 500 rows"),
    ],
)
def test_a_doubtful_file_is_refused_whole(wot, rows, said):
    save(rows)
    assert said in wot.fails("character import party.csv")
    assert sheets(wot) == {}


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([["", "Weft"], ["Odo", "9"]], "--by row"),
        ([["Hero of ours", "Weft"], ["Odo", "9"]], "--column 'name=hero of ours'"),
        ([["Name", "Weft", "Taint (GM only)"], ["Odo", "9", "3"]], "--column 'skip=Taint (GM only)'"),
    ],
)
def test_each_remedy_works(wot, rows, options):
    save(rows)
    wot(f"character import party.csv {options}")
    assert sheets(wot) == {"Odo": (None, {"Weft": 9}, {}, {})}


def test_a_workbook_with_a_tab_for_each_thing(wot):
    book = Workbook()
    tabs = {
        "Skills": [row[:4] for row in PARTY],
        "Packs": turned([[row[0], *row[4:]] for row in PARTY]),
        "Rolls": [["Character", "Dice"], ["Inés", "65421"]],
        "NPCs": [["Name", "Bow"], ["Guard", 7]],
        "GM only": [["Name", "Bow"], ["Fade", 22]],
        "More": [["Spares (GM only)"], ["Name", "Bow"], ["Spy", 3]],
    }
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save("party.xlsx")
    assert 'Left out party.xlsx, sheet "Rolls"' in wot("character import party.xlsx")
    assert sheets(wot, "--players") == SHEETS
    assert list(sheets(wot))[2:] == ["Guard", "Fade", "Spy"]


@pytest.mark.parametrize(
    "rows",
    [
        [["Name", "Bow", "Taint (GM only)"], ["Odo", "9", "3"]],
        [["Name", "Bow", "Gear"], ["Odo", "9", "Axe, Taint (secret)"]],
        [["Name", "Bow", "Description"], ["Odo", "9", "Secret: bears the Taint"]],
        [["", "Odo"], ["Bow", "9"], ["SPOILERS - DO NOT SHOW", ""], ["Fate", "Dies"], ["Taint", "3"]],
        [["", "Skills", "GM only", ""], ["Name", "Bow", "Luck", "Taint"], ["Odo", "9", "1", "3"]],
        [["Name", "Bow"], ["Odo", "9"], ["Taint (secret)", "9"]],
        [["Name", "Bow"], ["Odo", "9"], ["Hidden foes"], ["Unnamed"], ["Taint", "9"]],
        [["Name", "Bow", "Taint"], ["NPCs"], ["Guard", "7", "3"], ["The party"], ["Odo", "9", ""]],
        [["Name", "Bow", "Taint"], ["Odo", "9", ""], ["Guard (NPC)", "7", "3"]],
        [["Name", "Player", "Bow", "Taint"], ["Odo", "", "9", ""], ["Guard", "GM", "7", "3"]],
    ],
)
def test_whatever_is_marked_as_not_for_players_is_kept_from_them(wot, rows):
    save(rows)
    wot("character import party.csv")
    players = wot("state --players") + wot("log --players")
    assert ("Taint" in wot("log"), "Taint" in players, "Bow 9" in players) == (True, False, True)


def test_a_field_that_players_already_see_cannot_quietly_be_marked(wot):
    save([["Name", "Taint"], ["Odo", "3"]])
    wot("character import party.csv")
    save([["", "Odo"], ["GM only", ""], ["Taint", "4"]])
    assert "they already see it" in wot.fails("character import party.csv")


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Who", "Who", "Health", "Health", "Skills", "Gear", "Gear"],
            ["Name", "Player", "Cur", "Max", "Weft", "Rope", "Rations"],
            ["Odo", "Kit", "3", "9", "12", "x", "4"],
        ],
        [
            ["Party tracker"],
            ["Stat", "Odo", "Notes"],
            ["Player", "Kit"],
            ["VITALS"],
            ["Max Health", "9", "reset after a rest"],
            ["Current Health", "3"],
            ["Skills"],
            ["Weft", "12"],
            ["EQUIPMENT"],
            ["Item 1", "Rope"],
            ["Item 2", "4 Rations"],
            ["Conditions", "poisoned, though he does not know"],
        ],
    ],
)
def test_fields_under_headings(wot, rows):
    save(rows)
    wot("character import party.csv")
    assert sheets(wot) == {"Odo": ("Kit", {"Weft": 12}, {"Health": (3, 9)}, {"Rope": 1, "Rations": 4})}


def test_a_new_maximum_heals_no_wound(wot):
    save(PARTY)
    wot("character import party.csv")
    wot("do odo health-5")
    save(PARTY, **{"12/14": "12/18"})
    assert "Health 7/14 → 7/18" in wot("character import party.csv")


def test_a_longer_name_is_not_taken_for_a_second_character(wot):
    wot("character add Odo")
    save(PARTY)
    wot(wot.fails("character import party.csv").rpartition(": wot ")[2])
    wot("character import party.csv")
    assert sheets(wot) == SHEETS


def test_a_skill_called_hide(wot):
    save([["Name", "Hide"], ["Odo", "9"]])
    assert "speak of secrecy: Hide. To show one after an undo, add --column skill=Hide." in wot(
        "character import party.csv"
    )
    wot("undo")
    wot("character import party.csv --column skill=Hide")
    save([["Name", "Hide"], ["Odo", "10"]])
    wot("character import party.csv")
    assert sheets(wot, "--players")["Odo"][1] == {"Hide": 10}


@pytest.mark.parametrize(("rows", "columns", "refused"), [([3], "", True), ([], "B", True), ([9], "F", False)])
def test_values_in_hidden_rows_or_columns_stop_the_import(wot, rows, columns, refused):
    book = Workbook()
    for row in (["Name", "Bow"], ["Odo", 9], ["Fade", 22]):
        book.active.append(row)
    for hidden in (
        *map(book.active.row_dimensions.__getitem__, rows),
        *map(book.active.column_dimensions.__getitem__, columns),
    ):
        hidden.hidden = True
    book.save("party.xlsx")
    assert ("has hidden rows or columns" in wot.run("character import party.xlsx").err) == refused
