"""In `mist`, Jain is #2, Mara #3 and session 1 is #4."""

from datetime import UTC, datetime

import pytest

from wotcampaign import CampaignError


def rolls(campaign, *keys):
    found = [moment.json() for moment in campaign.log() if moment.roll]
    return [tuple(roll[key] for key in keys) if len(keys) > 1 else roll[keys[0]] for roll in found]


@pytest.mark.parametrize(
    ("edit", "key", "value", "total", "outcome"),
    [
        ({"dice": "66651"}, "dice", [6, 6, 6, 5, 1], 36, "success"),
        ({"sum": 18}, "dice", [], 30, "success"),
        ({"total": 17}, "omen", "dark_ones_eyes", 17, "catastrophe"),
        ({"character": "jain"}, "character", "Jain", 35, "success"),
        ({"character": "A guard", "npc": True, "rating": 5}, "npc", True, 20, "catastrophe"),
        ({"trait": "ste"}, "trait", "Stealth", 24, "failure"),
        ({"difficulty": 20}, "margin", 7, 27, "strong_success"),
        ({"difficulty": 15}, "automatic", True, None, "success"),
        ({"difficulty": "none"}, "margin", None, 27, None),
        ({"mod": "+3"}, "modifier", 3, 30, "success"),
        ({"rating": 14}, "rating", 14, 29, "near_miss"),
        ({"note": "wet stone"}, "note", "wet stone", 27, "near_miss"),
        ({"session": 0}, "session", 0, 27, "near_miss"),
        ({"date": datetime(2026, 3, 1, tzinfo=UTC)}, "time", "2026-03-01T00:00:00+00:00", 27, "near_miss"),
    ],
)
def test_each_part_of_a_roll_can_be_put_right(mist, edit, key, value, total, outcome):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.amend("last", **edit)
    assert rolls(mist, "id", key, "total", "outcome") == [(5, value, total, outcome)]
    assert mist.verify() == 6


def test_a_roll_given_to_the_wrong_character_moves_in_the_statistics(mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.amend(5, character="Jain")
    assert [(who["name"], who["rolls"]) for who in mist.stats().json()["characters"]] == [("Jain", 1), ("Mara", 0)]


def test_a_roll_is_graded_by_the_sheet_and_the_house_rules_of_its_day(mist):
    mist.roll("Mara", "Climbing", 35, dice="65211")
    mist.set_traits("Jain", "Climbing=5")
    mist.set_rules("ties=fail")
    mist.amend(5, character="Jain")
    assert rolls(mist, "rating", "margin", "outcome") == [(20, 0, "success")]


def test_a_ruling_stands_apart_from_the_dice(mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    luck = mist.stats().table.luck_z
    with pytest.raises(CampaignError, match="needs its reason"):
        mist.amend(5, outcome="success")
    mist.amend(5, outcome="success", reason="Jain held the rope")
    assert rolls(mist, "outcome", "dice_outcome", "ruling") == [("success", "near_miss", "Jain held the rope")]
    assert (mist.stats().table.luck_z, mist.stats().table.successes) == (luck, 0)
    mist.amend(5, outcome="none")
    assert rolls(mist, "outcome", "ruling") == [("near_miss", None)]


def test_amending_a_call_regrades_its_rolls_in_one_action(mist):
    mist.call("Climbing", 30)
    mist.group_roll([("Jain", "65211"), ("Mara", "65211")])
    mist.roll("Mara", "Climbing", 30, dice="65211")
    receipt = mist.amend(5, difficulty=26)
    assert [moment.id for moment in receipt.moments] == [5, 6, 7]
    assert rolls(mist, "margin") == [9, 1, -3]
    mist.undo()
    assert rolls(mist, "margin") == [5, -3, -3]


def test_a_result_that_stops_being_automatic_needs_dice(mist):
    mist.call("Climbing", 15)
    mist.roll("Jain", dice="65211")
    mist.roll("Mara")
    with pytest.raises(CampaignError, match="#7 cannot be graded again"):
        mist.amend(5, difficulty=30)
    mist.amend(5, difficulty=30, roll=True)
    assert rolls(mist, "source", "automatic") == [("typed", False), ("rolled", False)]


def test_amending_a_rating_regrades_only_when_asked(mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    assert "amend 3 --regrade" in mist.amend(3, values=["Climbing=15"]).remarks[-1]
    assert rolls(mist, "total") == [27]
    mist.amend(3, regrade=True)
    assert rolls(mist, "total") == [30]


def test_amending_a_change_moves_every_later_value(mist):
    mist.set_pools("Mara", "Health=12/12", "Health-=3", "Health-=1")
    mist.amend(6, values=["-=5"])
    assert texts_of(mist)[-2:] == ["Mara: Health 12/12 → 7/12", "Mara: Health 7/12 → 6/12"]
    with pytest.raises(CampaignError, match="strand 2 events"):
        mist.amend(5, character="Jain")


def texts_of(campaign):
    return [moment.text for moment in campaign.log()]


@pytest.mark.parametrize(
    ("id", "edit", "why"),
    [
        (5, {}, "changes nothing"),
        (5, {"dice": "65421"}, "has no dice to amend"),
        (5, {"session": 7}, "no session 7"),
        (4, {"session": 0}, "cannot move"),
        (3, {"name": "jain"}, "already a character named Jain"),
        (6, {"text": "Found"}, "restore it first"),
    ],
)
def test_an_amendment_that_makes_no_sense_logs_nothing(mist, id, edit, why):
    mist.note("At dawn")
    mist.void(mist.note("Lost").moment.id)
    with pytest.raises(CampaignError, match=why):
        mist.amend(id, **edit)
    assert mist.last_id() == 7


@pytest.mark.parametrize(("values", "why"), [("Hurt=none", "cannot become another"), (["A=1", "B=2"], "one change")])
def test_a_change_stays_one_change_of_its_kind(mist, values, why):
    mist.set_conditions("Mara", "Hurt=-1", "Cold=-1")
    with pytest.raises(CampaignError, match=why) as refusal:
        mist.amend("last", values=values)
    assert refusal.value.hint == "To log it afresh, strike it out first: void ID"


def test_a_roll_moved_before_its_call_still_follows_it(mist):
    mist.start_session()
    mist.call("Climbing", 30)
    mist.roll("Mara", dice="65211")
    mist.amend(7, session=1)
    with mist.action("roll"):  # enough for a checkpoint between the roll and its call
        for _ in range(300):
            mist.roll("Jain", "Climbing", 30, session=1)
    mist.amend(6, difficulty=25)
    assert rolls(mist, "margin")[0] == 2
    with pytest.raises(CampaignError, match="it answers #6"):
        mist.void(6)
    mist.hide(6)
    assert mist.stats(character="Mara", players=True).table.json()["outcomes"] == {}
    assert mist.verify() == mist.last_id()


def test_a_change_that_is_moved_and_regraded_bears_on_rolls_from_its_new_place(mist):
    mist.set_traits("Mara", "Climbing+=2")
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.start_session()
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.amend(5, session=2, regrade=True)
    assert rolls(mist, "rating") == [12, 14]
    mist.amend(5, character="Jain")
    mist.amend(5, regrade=True)
    assert rolls(mist, "rating") == [12, 12]


def test_rewording_a_call_regrades_nothing(mist):
    mist.set_rules("ties=fail")
    mist.call("Climbing", 27)
    mist.roll("Mara", dice="65211")
    mist.void(5)
    mist.amend(6, note="the north wall")
    assert rolls(mist, "outcome") == ["near_miss"]
    with pytest.raises(CampaignError, match="changes nothing"):
        mist.amend(6, regrade=True)


def test_a_roll_that_is_moved_and_regraded_reads_the_sheet_where_it_lands(mist):
    mist.start_session()
    mist.set_traits("Mara", "Climbing+=2")
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.amend(7, session=1, regrade=True)
    assert rolls(mist, "session", "rating") == [(1, 12)]


def test_a_restored_roll_follows_what_happened_to_its_call_meanwhile(mist):
    mist.call("Climbing", 30)
    mist.roll("Mara", dice="65211")
    mist.void(6)
    mist.amend(5, difficulty=26)
    mist.restore(6)
    assert rolls(mist, "difficulty", "outcome") == [(26, "success")]


def test_a_roll_can_move_to_another_character_and_session_at_once(mist):
    mist.add_character("Bran", {"Climbing": 9})
    mist.roll("Bran", "Climbing", 30, dice="65211")
    mist.amend(6, character="Mara", session=0)
    assert rolls(mist, "session", "character", "total") == [(0, "Mara", 27)]


def test_a_correction_to_what_rolls_used_says_that_they_stand(mist):
    mist.set_conditions("Mara", "Cursed=-3")
    mist.roll("Mara", "Climbing", 30, dice="66651")
    assert "Rolls already made stand" in mist.amend(5, character="Jain").remarks[-1]
    assert "amend ROLL --regrade" in mist.void(5).remarks[-1]
    assert rolls(mist, "total") == [33]
    mist.amend(6, regrade=True)
    assert rolls(mist, "total") == [36]


def test_a_trait_is_renamed_only_through_its_checks(mist):
    mist.set_traits("Mara", "Swiming=7")
    for edit in ({"name": "30"}, {"values": ["30=7"]}):
        with pytest.raises(CampaignError):
            mist.amend(5, **edit)
    assert mist.amend(5, values=["Swimming=7"]).moment.text == "Mara: Swimming 7"
