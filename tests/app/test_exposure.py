"""What a GM is told after hiding, revealing or striking out one thing of several. In `mist`, session 1 is #4."""

import re

import pytest

VERIN = "character add Verin Stealth=20 --npc"


def remedy(reply, purpose):
    return re.search(rf"To {purpose}: (?:wot )?(.*)", reply)[1]


@pytest.mark.parametrize(
    ("lines", "hiding", "offered"),
    [
        (
            [
                VERIN,
                "note Verin is at the inn",
                "note Rain",
                "thread add What does Verin want",
                "oppose verin stealth mara",
            ],
            "hide verin",
            "hide 6 8 10",
        ),
        (
            ["scene Dream", "note A voice", "secret note Whose", "mara climb 30 65211", "scene Inn", "note Ale"],
            "hide 5",
            "hide 6 8",
        ),
        (
            ["call climb 35", "mara 21211", "cost She falls", "jain climb 35 12345", "mara stealth 20 12345"],
            "amend 5 --secret",
            "hide 7 8",
        ),
        (["call climb 35", "roll party"], "hide last", "hide 6"),
    ],
    ids=["a character", "a scene", "a call", "one of a group"],
)
def test_hiding_offers_what_players_still_see_of_it(wot, mist, lines, hiding, offered):
    wot.play(*lines)
    assert remedy(wot(hiding), "hide that too") == offered
    assert "Players still see" not in wot(offered)


def test_what_players_still_see_is_told_as_they_see_it(wot, mist):
    wot.play("secret call climb 35", "group jain 12345 mara 12345")
    assert "Players still see #6 (Jain rolls Climbing)." in wot("hide last")


def test_a_secret_scene_says_that_its_lines_are_not(wot, mist):
    assert "Only its title is secret." in wot("scene Dream --secret")
    assert "secret" not in wot("scene Inn")


def test_one_step_reveals_all_that_a_contest_rests_on(wot, mist):
    wot.play(f"secret {VERIN}", "oppose verin stealth 66554 mara 11122")
    reply = wot("reveal last")
    assert "rests on the secret #5 (Verin joins as an NPC: Stealth 20), #6 (Verin rolls" in reply
    wot(remedy(reply, "show that too"))
    assert "Verin beats Mara" in wot("log --players")


def test_a_cost_does_not_tell_of_a_veiled_result_unasked(wot, mist):
    wot.play("secret call climb 35", "mara 21211")
    assert "whose result players do not see" in wot.fails("cost She drinks it")
    wot("cost She drinks it --roll 6")
    assert "She drinks it" in wot("log --players")


def test_striking_out_together_takes_one_step_however_long_the_chain(wot, mist):
    wot.play("call climb 35", "mara 21211", "cost She falls", "thread resolve last Caught")
    assert wot(remedy(wot.fails("void 5"), "strike them out together")).count("\n#") == 4


def test_a_contest_that_is_struck_out_says_what_is_left(wot, mist):
    wot.play("secret oppose jain climb mara")
    assert remedy(wot("void last"), "strike them out too") == "void 5 6"
    assert "#7 is void, so nobody sees it until it is restored." in wot("reveal 7")


def test_what_is_moved_as_it_is_hidden_may_be_in_the_recap_that_it_left(wot, mist):
    wot.play("note The cook lies", "session start")
    assert "Make the recaps of session 1 and later ones again" in wot("amend 5 --secret --session 2")


@pytest.mark.parametrize("line", ["star ,", "hide ,", "void ,", "reveal ''"])
def test_commas_alone_name_no_event(wot, mist, line):
    mist.note("Dusk")
    assert "is no event id" in wot.fails(line)


@pytest.mark.parametrize(
    ("roll", "answer"), [("verin 65421", "#7 is not secret."), ("secret verin 65421", "#7 is void")]
)
def test_revealing_a_roll_that_was_struck_out_with_its_secret_character(wot, mist, roll, answer):
    wot.play(f"secret {VERIN}", "call stealth 30", roll, "void 5 7")
    result = wot.run("reveal 7")
    assert answer in result.out + result.err


def test_a_roll_veiled_by_a_secret_that_is_struck_out_still_names_it(wot, mist):
    wot.play(
        "character condition mara Hurt=-1",
        "secret character condition mara Hurt=none",
        "mara climb 30 65421",
        "void 5 6",
    )
    assert remedy(wot.fails("reveal 7"), "show that too") == "reveal 6"


def test_the_way_to_settle_a_veiled_roll_keeps_its_veil(wot, vale):
    wot.play("secret call body 11", "bran 33321")
    wot(remedy(wot.fails("amend 6 --no"), "say which way it went").replace("TEXT", "it frays"))
    assert "it frays" in wot("log") and "it frays" not in wot("log --players")


def test_a_roll_given_an_answer_leads_to_its_settling(wot, vale):
    wot.play("bran body 33321")
    line = remedy(wot.fails("amend 5 --no"), "say which way it went")
    assert "No, but… it frays" in wot(line.replace("TEXT", "it frays"))
