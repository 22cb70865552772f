"""`--after`: something forgotten, in its place."""

import shutil

import pytest

from wotcampaign import Campaign


@pytest.fixture
def evening(wot, mist):
    """The wall is #5, its call #7, the roll #8 and the cellar #9."""
    lines = ["character pool Mara Health=9/9", "call climb 30", "mara 65211", "scene The cellar"]
    wot.play("scene The wall", *lines, "character set Mara Climbing=20", "mara health=2", "session start")
    return lambda view="": [moment["id"] or moment["text"] for moment in wot.json(f"log --session 1 {view}")][1:]


def test_a_note_is_in_the_scene_of_that_moment(wot, evening):
    assert "It comes after #8, in session 1: The wall." in wot("note She looks down. --after 8")
    assert evening() == [5, 6, 7, 8, 13, 9, 10, 11]
    recap = wot("recap 1 -o -")
    assert recap.index("She looks down.") < recap.rindex("The cellar")
    assert "is sound" in wot("verify")


def test_a_roll_and_a_change_meet_the_sheets_and_the_call_of_that_moment(wot, evening):
    roll = wot.json("roll Mara --dice 65421 --after 7")
    assert (roll["session"], roll["rating"], roll["difficulty"]) == (1, 12, 30)
    assert wot.json("do mara health-3 --after 8")["text"] == "Mara: Health 9/9 → 6/9"
    assert wot.json("log --session 1")[-1]["text"] == "Mara: Health 6/9 → 2/9"
    assert "has no pool" in wot.fails("character pool Mara Health-=1 --after 5")


def test_what_is_added_at_one_event_comes_in_the_order_typed(wot, evening):
    wot.play(
        "call stealth 20 --after 4",
        "mara 65421 --after 4",
        "note Between --after 13",
        "character pool party XP=5 --after 15",
    )
    assert evening()[:6] == [13, 15, 16, 17, 14, 5]
    wot("amend 14 --after 4")
    assert evening()[:3] == [14, 13, 15]


def test_several_move_together_and_a_call_takes_its_rolls(wot, evening):
    wot("amend 7 5 --after 10")
    assert evening() == [6, 9, 10, 5, 7, 8, 11]
    wot("undo")
    assert evening() == [5, 6, 7, 8, 9, 10, 11]
    wot("amend 8 --after 12")
    assert [moment["id"] for moment in wot.json("log --session 2")] == [12, 8]


def test_several_are_amended_alike_as_one_action(wot, evening):
    wot.play("mara climb 30 65421", "mara climb 30 33221")
    assert [each["character"] for each in wot.json("amend 13 14 --character Jain")["events"]] == ["Jain", "Jain"]
    wot("undo")
    assert wot.json("stats --character Jain")["rolls"] == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("note A --after 99", "There is no event #99"),
        ("note A --after 8 --session 2", "#8 is in session 1, not in session 2"),
        ("amend 7 --after 8", "#8 would have to come after itself"),
        ("amend 12 --after 8", "marks a session"),
        ("amend 8 --after 2", "it needs #3 to come first"),
        ("roll Mara Climbing 30 --after 2", "had not joined"),
        ("character add Mara --after 2", "already a character named Mara"),
    ],
)
def test_a_place_that_makes_no_sense_is_refused(wot, evening, command, cause):
    assert cause in wot.fails(command)


def test_there_is_room_for_much_at_one_spot(mist):
    mist.note("Last")
    with mist.action("many"):
        ids = [mist.note(f"Line {number}", after=4).moment.id for number in range(300)]
    for id in ids[-15:]:
        mist.amend(id, after=4)
    assert [moment.id for moment in mist.log(1)] == [4, *ids[:-16:-1], *ids[:-15], 5]


def test_places_survive_an_export(wot, evening):
    wot("note A --after 8")
    wot("export -o log.jsonl")
    for how in ("", "--rechain"):
        wot(f"init copy{how}.db --from log.jsonl {how}")
        assert wot(f"-c copy{how}.db export") == wot("export")
    assert '"format":2' in wot("export")


def test_two_copies_agree_on_what_each_put_in_at_one_spot(mist, tmp_path):
    mist.note("First")
    shutil.copy(mist.path, other := tmp_path / "other.wot")
    with Campaign.open(other) as there:
        there.clock = mist.clock
        for campaign, word in ((mist, "Here"), (there, "There")):
            campaign.note(word, after=4)
            own = campaign.note(f"{word} late").moment.id
            campaign.note(f"{word} last")
            campaign.note(f"{word} later", after=own)
        mist.merge(other)
        there.merge(mist.path)
        ours, theirs = ([moment.text for moment in campaign.log(1)][1:] for campaign in (mist, there))
        assert mist.merge(other).corrected == 0
    assert (ours[:3], sorted(ours[:2])) == (theirs[:3], ["Here", "There"])
    assert ours[3:] == [f"{word} {when}" for word in ("Here", "There") for when in ("late", "later", "last")]
