"""A slip costs one key: the first reading is what was meant, and nothing is logged until it is chosen."""

import pytest

from wotcampaign.campaign.narration import NoteWritten

OTHER_MARKS = ["GM only: {}", "{} (GM only)", "hidden {}", "mark #{} as secret", "#{} secret"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("sesion start The drowned mill", "Session 2: The drowned mill"),
        ("end session", "Session 1 ends"),
        ("ntoe the miller sings", "Note: the miller sings"),
        ("secret ntoe The miller lies", "Secret. Note: The miller lies"),
        ("secert note The miller lies", "Secret. Note: The miller lies"),
        ("ntoe The miller lies (GM only)", "Secret. Note: The miller lies"),
        ("fix last 65411", "Amend: Mara rolls Climbing 12 vs 30: 29, near miss"),
        ("delete last", "Void: Mara rolls Climbing 12 vs 30: 27, near miss"),
        ("foe Thug Health=6/6", "Thug joins as an NPC: Health 6/6"),
        ("npc add Sand Ghoul Sword=9", "Sand Ghoul joins as an NPC: Sword 9"),
        ("amend last up the wall", "Amend: Mara rolls Climbing 12 vs 30: 27, near miss — up the wall"),
        ("amend last jain", "Amend: Jain rolls Climbing 20 vs 30: 35, success"),
        ("amend last 25", "Amend: Mara rolls Climbing 12 vs 25: 27, success"),
        ("add npc Thug --secret", "Secret. Thug joins as an NPC"),
        ("call climbng 28", "The call: Climbing vs 28"),
        ("character set mara climbng=13", "Mara: Climbing 12 → 13"),
        ("jain swimming=10 25 33421", "Jain rolls swimming 10 vs 25: 23, near miss"),
        ("jain climbng rating 10 25 33421", "Jain rolls Climbing 10 vs 25: 23, near miss"),
        ("trolloc attacks mara 55432 rating 9", "Trolloc rolls Climbing 9 vs 30: 28, near miss — attacks mara"),
    ],
)
def test_what_was_meant_is_offered_first(wall, line, meant):
    wall.campaign.roll("Mara", dice="65211")
    first, *_ = wall(line).readings
    assert first.meaning == meant
    assert wall(first.order.line()).moments


@pytest.mark.parametrize(
    "line", ["secret {}", "secret #{}", "Secret: {}", "make {} secret", "{} is private", "secret last", *OTHER_MARKS]
)
def test_a_mark_and_an_id_is_taken_first_for_hiding_that_event(wall, line):
    id = wall.campaign.note("The cook lies").moment.id
    assert wall(line.format(id)).readings[0].meaning == "Hide: Secret. Note: The cook lies"


def test_a_second_roller_with_no_sheet_is_named(wall):
    assert 'There is no character "ghoul". To add one' in wall("oppose mara bow 66531 ghoul bow 43321").error


def test_hiding_what_may_have_been_shared_says_which_files_to_make_again(mist):
    first, second, third = (mist.note(text).moment.id for text in "ABC")
    assert mist.hide(first).remarks == ()
    mist.end_session()
    assert "Make the recaps of session 1 again, and any chronicle. To begin: share 1" in mist.hide(second).remarks[0]
    mist.start_session()
    assert "the recaps of session 1 and later ones again" in mist.amend(third, secret=True).remarks[-1]


def test_a_slip_in_one_word_of_a_long_name_is_offered(wall):
    wall.campaign.add_character("Old Maeve", {"Climbing": 12})
    assert wall("meave 65211").readings[0].meaning.startswith("Old Maeve rolls Climbing 12")


def test_the_gm_is_told_that_players_do_not_see_an_npcs_sheet(wot, mist):
    assert "never their sheet" in wot("character add Orc Health=6/6 --npc")
    assert "Players" not in wot("do orc health-1")
    assert "Players do not see this" in wot("do orc health-1 an arrow")
    assert "To tell them of a death: wot character retire Orc --dead" in wot("do orc health-9")


def test_a_name_with_spaces_is_told_to_take_quotes(wot):
    assert "in double quotes" in wot.fails("init Salt Road --rules tiers", status=2)


def test_a_word_that_is_chosen_as_the_difficulty_leaves_the_note_unless_it_is_in_its_middle(ford):
    lines = ("bran 65431 hard claws at Tam", "bran 65431 up the wall 14", "bran 65431 takes the hard way")
    rolls = [ford.outcomes(line)[0].roll for line in lines]
    notes = ["claws at Tam", "up the wall", "takes the hard way"]
    assert [(roll.difficulty, roll.note) for roll in rolls] == [(14, note) for note in notes]


def test_a_lookalike_can_still_be_kept(wall):
    assert [each.meaning for each in wall("call climbng 28").readings][1:] == ["The call: climbng vs 28"]


def test_an_unknown_roller_is_not_taken_for_a_command(wall):
    assert wall("Cal 65211").error.startswith('There is no character "Cal".')


@pytest.mark.parametrize("line", ["amend last 65411", "amend 65411", "amend {id} 65411"])
def test_five_dice_after_amend_are_the_new_dice(wall, line):
    id = wall.campaign.roll("Mara", dice="65211").moment.id
    assert wall(line.format(id=id)).roll.dice == (6, 5, 4, 1, 1)


def test_five_dice_that_are_also_an_id_are_asked_about(wall):
    with wall.campaign.action("setup") as tx:
        for _ in range(11111):
            tx.action.record(NoteWritten(text="On and on"), 1)
    wall.campaign.roll("Mara", dice="65211")
    assert [reading.order.line() for reading in wall("amend 11111").readings] == ["amend --dice 11111"]


def test_a_skill_that_is_on_no_sheet_can_be_rolled_as_the_question_says(wot, mist):
    wot("call Climbing 30")
    assert 'type it like "swimming rating 12"' in wot.fails("do jain swimming 25 33421")
    assert "Jain, swimming 12 vs 25" in wot("do jain swimming rating 12 25 33421")


def test_a_forgotten_roll_is_logged_as_the_refusal_says(wot, mist):
    wot("session end")
    assert "To log something that was forgotten, add --session 1." in wot.fails("do jain climb 30 66661")
    assert "Strong success" in wot("do jain climb 30 66661 --session 1")
