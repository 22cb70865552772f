"""Rolls from before the campaign file go where their dates put them, and tonight stays tonight."""

from datetime import timedelta
from random import Random

import pytest

from tests.app.test_importing import chat, counts, rolls, sheet
from tests.importers.samples import DAY, EVENING, foundry_message

DATED = ["2024-03-09,Mara,65211", "2024-03-16,Jain,12344"]
NUMBERED = "session,date,who,dice"


def sessions(wot):
    return [(m["session"], m["title"]) for m in wot.json("log") if m["type"] == "session_started"]


@pytest.mark.parametrize(
    "write",
    [
        lambda: sheet(*DATED, header="date,who,dice"),
        lambda: sheet(*(f"{number},{row}" for number, row in enumerate(DATED, 1)), header=NUMBERED),
        lambda: chat(foundry_message(1), foundry_message(2, "Jain", at=EVENING + 7 * DAY)),
    ],
    ids=["dates", "numbers and dates", "chat"],
)
def test_history_goes_before_tonight_and_one_undo_takes_it_back(wot, mist, write):
    wot.play("roll Mara Stealth 20 --dice 33331", "call Climbing 30")
    before = wot("log")
    report = wot(f"import {write()}")
    assert "New sessions: 1 and 2" in report and "Sessions renumbered: 1 is now 3" in report
    assert sessions(wot) == [(1, None), (2, None), (3, "The old tower")]
    roll = wot.json("roll Mara --dice 66554")
    assert (roll["session"], roll["difficulty"]) == (3, 30)
    assert counts(wot, write()) == (0, 2, 0)
    wot("verify")
    wot("undo")
    wot("undo")
    assert wot("log") == before
    wot("redo")
    assert rolls(wot, "session") == [1, 2, 3]
    wot("undo")
    wot(f"import {write()}")
    assert rolls(wot, "session") == [1, 2, 3]
    wot("verify")


def test_a_sheet_keeps_its_numbers_and_its_last_session_may_be_tonight(wot, mist):
    today = mist.clock().date()
    wot(f"import {sheet('7,' + DATED[0], '8,,Jain,23456', f'9,{today},Jain,34566', header=NUMBERED)}")
    assert sessions(wot) == [(7, None), (8, None), (9, "The old tower")]
    assert rolls(wot, "session") == [7, 8, 9]


def test_new_rows_follow_their_sheets_sessions_through_a_renumbering(wot, mist):
    rows, header = ["1,Mara,65211,", "2,Mara,12344,"], "session,who,dice,secret"
    wot(f"import {sheet(*rows, header=header)}")
    assert "1 is now 2 and 2 is now 3" in wot(f"import {chat(foundry_message(1, 'Jain', faces='33331'))}")
    rows += ["1,Mara,11122,", "2,Mara,11123,yes", "3,Mara,11124,", "4,Mara,11125,yes"]
    assert counts(wot, sheet(*rows, header=header)) == (4, 2, 0)
    assert rolls(wot, "session", "sum") == [(1, 13), (2, 15), (2, 7), (3, 14), (3, 8), (4, 9), (4, 10)]


def test_an_edited_row_stays_in_its_renumbered_session(wot, mist):
    wot(f"import {sheet('1,Mara,65211,the wal', header='session,who,dice,note')}")
    wot(f"import {chat(foundry_message(1, 'Jain', faces='33331'))}")
    wot(f"import {sheet('1,Mara,65211,the wall', header='session,who,dice,note')} --changed replace")
    assert rolls(wot, "session", "note") == [(1, None), (2, "the wall")]


def test_a_later_session_of_a_dated_sheet_is_not_taken_for_tonight(wot, mist):
    wot(f"import {sheet('1,' + DATED[0], header=NUMBERED)}")
    assert "2 is now 3" in wot(f"import {sheet('1,' + DATED[0], '2,' + DATED[1], header=NUMBERED)}")
    assert sessions(wot) == [(1, None), (2, None), (3, "The old tower")]


@pytest.mark.parametrize("option", ["--session 1", "--secret"])
def test_many_old_rolls_in_tonights_session_do_not_make_it_idle(wot, mist, option):
    random = Random(1)
    rows = [f"2024-03-09,Mara,{''.join(random.choices('123456', k=5))}" for _ in range(80)]
    assert "renumbered" not in wot(f"import {sheet(*rows, header='date,who,dice')} {option}")
    assert wot.json("roll Mara Climbing 30")["session"] == 1


def test_someone_added_tonight_can_have_a_history(wot, mist):
    mist.add_character("Bran", {"Lore": 7})
    report = wot(f"import {sheet('2024-03-09,Bran,Lore,30,65211', header='date,who,skill,dc,dice')}")
    assert "Bran now joined in session 0" in report
    assert rolls(wot, "session", "total") == [(1, 22)]
    wot("verify")


def test_a_session_played_since_the_open_one_comes_after_it(wot, mist):
    later = (mist.clock() + timedelta(days=7)).date()
    assert "Session 1 was in progress" in wot(f"import {sheet(f'{later},Mara,65211', header='date,who,dice')}")


def test_secret_history_moves_no_session(wot, mist):
    before = wot("log --players")
    wot(f"import {sheet(*(f'{n},{row},yes' for n, row in enumerate(DATED, 1)), header=f'{NUMBERED},secret')}")
    assert wot("log --players") == before
