"""Logs as GMs lay them out, by what the players then read."""

from pathlib import Path

import pytest
from openpyxl import Workbook

HEADER = ["Who", "Skill", "Dice", "Notes"]


def save(**tabs):
    """A row of one cell is merged across the sheet."""
    book = Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title.replace("_", " "))
        for row in rows:
            tab.append(row)
            if len(row) == 1:
                tab.merge_cells(f"A{tab.max_row}:D{tab.max_row}")
    book.save("old.xlsx")


@pytest.mark.parametrize("heading", ["Secret rolls", "GM only", "Behind my screen"])
def test_a_merged_heading_makes_the_rolls_under_it_secret(mist, wot, heading):
    save(Rolls=[HEADER, ["Mara", "Climbing", "65211", "open"], [heading], ["Mara", "Stealth", "44321", "poison"]])
    wot("import old.xlsx")
    assert ("open" in wot("log --players"), "poison" in wot("log --players")) == (True, False)


@pytest.mark.parametrize("note", ["poison [GM]", "poison (DM)", "note to self: poison", "poison, offscreen"])
def test_a_mark_that_hides_a_typed_line_hides_an_imported_one(mist, wot, note):
    save(Rolls=[HEADER, ["Mara", "Climbing", "65211", note], ["Mara", "Climbing", "44321", "Secret door found"]])
    wot("import old.xlsx")
    assert ("poison" in wot("log --players"), "Secret door" in wot("log --players")) == (False, True)


@pytest.mark.parametrize("header", ["Players saw?", "Party knows", "Told them"])
def test_a_column_about_who_knows_stops_the_import(mist, wot, header):
    Path("old.csv").write_text(f"Who,Dice,{header}\nMara,65211,no\n")
    assert "may mark secret rolls" in wot.fails("import old.csv")


def test_a_date_in_a_sessions_title_puts_it_before_tonight(mist, wot):
    save(
        Session_1=[["The Ways - 6 March 2021"], HEADER, ["Mara", "Climbing", "65211", ""]],
        Session_2=[["Caemlyn, March 20th, 2021"], HEADER, ["Mara", "Climbing", "44321", ""]],
    )
    wot("import old.xlsx")
    sessions = [(moment.session, f"{moment.time:%Y-%m-%d}", moment.event.title) for moment in mist.sessions()[1:]]
    assert (sessions[:2], sessions[2][::2]) == (
        [(1, "2021-03-06", None), (2, "2021-03-20", None)],
        (3, "The old tower"),
    )
    assert wot.json("roll Mara Climbing 20")["session"] == 3


def test_modifiers_as_large_as_ratings_are_asked_about(mist, wot):
    Path("old.csv").write_text("Who,Skill,Mod,DC,Dice\nMara,Climbing,11,30,65433\nJain,Climbing,18,30,11233\n")
    assert "add --column rating=Mod" in wot.fails("import old.csv")
    wot("import old.csv --column rating=Mod")
    assert [moment.roll.total for moment in mist.log() if moment.roll] == [32, 28]


def test_a_header_that_is_not_there_is_named(mist, wot):
    Path("old.csv").write_text("Qui,Jet\nMara,65211\n")
    assert 'no column "Throw"' in wot.fails("import old.csv --column character=Qui --column dice=Throw")


def test_a_stray_full_stop_makes_no_second_character(mist, wot):
    Path("old.csv").write_text("Who,Dice\nMara.,65211\nOdo,44321\nOdo.,11234\n")
    assert wot.json("import old.csv")["new_characters"] == ["Odo"]
