"""Voiding, restoring, splitting and looking back. In `mist`, Jain is #2, Mara #3 and session 1 is #4."""

import pytest

from wotcampaign import CampaignError


def texts(campaign, session=1):
    return [moment.text for moment in campaign.log(session)][1:]


def climbing(state):
    return state.json()["characters"][1]["traits"]["Climbing"]


def test_a_voided_roll_leaves_every_view_and_comes_back_in_its_place(mist):
    roll = mist.roll("Mara", "Climbing", 30, dice="65211", note="wet stone").moment.id
    mist.note("They reach the top.")
    story = texts(mist)
    assert mist.void(roll).heading == "Voided"
    assert (texts(mist), mist.stats().table.rolls, mist.search("wet")) == (story[1:], 0, [])
    mist.restore("last")
    assert (texts(mist), mist.stats().table.rolls, len(mist.search("wet"))) == (story, 1, 1)
    assert [row["verb"] for row in mist.raw_log(last=4)] == ["roll", "note", "void", "restore"]


@pytest.mark.parametrize(
    ("void", "stranded"),
    [(3, [6, 7, 8, 9]), (4, [5, 6, 7, 8, 9]), (5, [6, 9]), (6, [9]), (7, [8])],
    ids=["character", "session", "call", "roll with a cost", "pool"],
)
def test_a_void_that_would_strand_events_lists_them_and_logs_nothing(mist, void, stranded):
    mist.call("Climbing", 30)
    mist.roll("Mara", dice="65211")
    mist.set_pools("Mara", "Health=12/12")
    mist.set_pools("Mara", "Health-=3")
    mist.cost("The rope frays")
    with pytest.raises(CampaignError, match=f"strand {len(stranded)} event") as refusal:
        mist.void(void)
    assert [int(line.split()[0][1:]) for line in refusal.value.message.splitlines()[1:]] == stranded
    assert refusal.value.hint.endswith("void " + " ".join(map(str, [void, *stranded])))
    assert mist.verify() == 9


def test_events_that_need_each_other_are_voided_and_restored_together(mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.void(5, 3)
    assert [sheet.name for sheet in mist.state().characters] == ["Jain"]
    mist.restore(5, 3)
    assert texts(mist) == ["Mara rolls Climbing 12 vs 30: 27, near miss"]


def test_a_character_is_not_restored_beside_a_namesake(mist):
    mist.void(3)
    mist.add_character("MARA")
    with pytest.raises(CampaignError, match="already a character named"):
        mist.restore(3)


@pytest.mark.parametrize(
    ("verb", "id", "why"),
    [
        ("void", 1, "campaign's start"),
        ("void", 99, "no event #99"),
        ("void", "nine", "no event id"),
        ("void", 10**30, "no event id|out of range"),
        ("restore", 2, "not void"),
        ("restore", "last", "Nothing has been voided"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(mist, verb, id, why):
    with pytest.raises(CampaignError, match=why):
        getattr(mist, verb)(id)


def test_any_version_of_an_event_names_it(mist):
    mist.note("At dawn")
    mist.amend(5, text="At dusk")
    assert mist.void("#6").moment.id == 5


def test_something_forgotten_joins_its_session_and_that_recap(mist):
    mist.start_session()
    mist.set_traits("Mara", "Climbing+=1")
    mist.roll("Mara", "Climbing", 30, dice="66666", note="the forgotten leap", session=1)
    assert texts(mist, 1)[0].startswith("Mara rolls Climbing 12 vs 30")
    assert "the forgotten leap" in mist.recap(1).text
    assert (mist.stats(1).table.rolls, mist.stats(2).table.rolls) == (1, 0)


def test_a_late_change_that_would_strand_a_later_one_is_refused(mist):
    mist.set_items("Mara", "Arrows=3")
    mist.start_session()
    mist.set_items("Mara", "Arrows-=2")
    with pytest.raises(CampaignError, match=r"#7 .*Mara has 1 Arrows"):
        mist.set_items("Mara", "Arrows-=2", session=1)


def test_a_split_moves_the_rest_of_the_evening_and_renumbers_later_sessions(mist):
    mist.note("First evening")
    mist.note("Second evening")
    mist.start_session("The ford")
    mist.note("Third evening")
    mist.split_session(6, "The cellar")
    assert [moment.text for moment in mist.sessions()][2:] == ["Session 2: The cellar", "Session 3: The ford"]
    assert [texts(mist, n) for n in (1, 2, 3)] == [["First evening"], ["Second evening"], ["Third evening"]]
    mist.undo()
    assert [texts(mist, n) for n in (1, 2)] == [["First evening", "Second evening"], ["Third evening"]]


def test_at_is_what_the_table_saw_and_session_is_what_is_known_now(mist):
    mist.set_traits("Mara", "Climbing+=1")
    mist.start_session()
    mist.set_traits("Mara", "Climbing+=10")
    mist.amend(5, values=["Climbing+=2"])
    assert [climbing(mist.state(at=id)) for id in (4, 5, 7, 8)] == [12, 13, 23, 24]
    assert [climbing(mist.state(session=number)) for number in (0, 1, 2)] == [12, 14, 24]
    [(who, [change])] = mist.diff("s0", "s1")
    assert (who.name, str(change)) == ("Mara", "Climbing 12 → 14")
    assert str(mist.diff(7)[0][1][0]) == "Climbing 23 → 24"


def test_an_event_is_not_restored_or_moved_without_what_it_needs(mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.void(5, 3)
    with pytest.raises(CampaignError, match="#5 roll: it needs #3") as refusal:
        mist.restore(5)
    assert refusal.value.hint == "Restore or move what it needs first."
    mist.add_character("Bran", {"Climbing": 9})
    roll = mist.roll("Bran", "Climbing", 30).moment.id
    with pytest.raises(CampaignError, match="to come first") as refusal:
        mist.amend(roll, session=0)
    assert refusal.value.hint == "Restore or move what it needs first."


def test_several_late_changes_are_judged_together(mist):
    mist.set_items("Mara", "Arrows=3")
    mist.start_session()
    mist.set_items("Mara", "Arrows-=2")
    with pytest.raises(CampaignError, match="strand 1 event"):
        mist.set_items("Mara", "Arrows=0", "Rope", session=1)
    mist.set_items("Mara", "Arrows=0", "Arrows=10", session=1)
    assert mist.state().json()["characters"][1]["items"] == {"Arrows": 8}


@pytest.mark.parametrize("notes", range(5))
def test_a_split_is_not_misled_by_a_session_start_that_was_undone(mist, notes):
    mist.note("Second evening")
    ford = mist.start_session("The ford").moment.id
    mist.void(ford)
    mist.start_session("A false start")
    mist.undo()
    mist.restore(ford)
    for _ in range(notes):
        mist.note("A note")
    mist.split_session(5)
    assert [moment.text for moment in mist.sessions()][2:] == ["Session 2", "Session 3: The ford"]


def test_a_session_cannot_be_restored_twice_over(mist):
    for _ in range(2):
        mist.start_session()
        mist.undo()
    with pytest.raises(CampaignError, match="session 2 would start twice"):
        mist.restore(5, 7)
    mist.restore(5)
    with pytest.raises(CampaignError, match="there is another now"):
        mist.restore(7)


def test_the_past_is_never_half_a_correction(mist):
    mist.set_traits("Mara", "Climbing+=1", "Climbing+=1")
    mist.split_session(5)
    assert [climbing(mist.state(at=id)) for id in range(5, mist.last_id() + 1)] == [13, 14, 14, 14, 14]
