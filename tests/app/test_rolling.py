import pytest

from wotcampaign import CampaignError


def test_a_roll_answers_the_open_call_until_the_next_scene(mist):
    mist.call("climb", 30)
    receipt = mist.roll("jain", sum=14)
    assert (receipt.moment.roll.total, receipt.moment.roll.outcome.key) == (34, "success")
    assert "Climbing vs 30" in receipt.remarks[0]
    assert mist.roll("mara", "Climbing", 15).moment.roll.automatic
    assert mist.roll("mara", dice="65211").moment.roll.difficulty == 30
    with pytest.raises(CampaignError, match="no open call for Stealth"):
        mist.roll("mara", "Stealth")
    mist.scene("The top")
    with pytest.raises(CampaignError, match="no open call"):
        mist.roll("mara")


def test_tiers_default_to_standard_and_untrained(vale):
    vale.call("Body", "hard")
    roll = vale.roll("Bran", "Wilds", dice="65421").moment.json()
    assert (roll["rating"], roll["difficulty"], roll["kept"], roll["outcome"]) == ("untrained", 11, [4, 2, 1], "mixed")
    assert {
        vale.roll("Bran", "Body", target).moment.roll.difficulty for target in ("T11", "t11", "11", "STANDARD")
    } == {11}


def test_a_total_includes_the_rating_and_modifier(mist):
    roll = mist.roll("Mara", "Climbing", 30, total=44, mod=2).moment.json()
    assert (roll["sum"], roll["omen"], roll["dice"], roll["source"]) == (30, "pattern", [], "total")


def test_the_log_says_who_threw_the_dice(mist):
    assert mist.roll("Mara", "Climbing", 30).moment.roll.source == "rolled"
    assert mist.roll("Mara", "Climbing", 30, dice=(1, 2, 3, 4, 5)).moment.roll.source == "typed"


def test_dice_typed_for_an_automatic_result_wait_for_a_correction(mist):
    receipt = mist.roll("Mara", "Climbing", 15, dice="11111")
    assert (receipt.moment.json()["dice"], receipt.moment.roll.omen) == ([], None)
    assert "not used" in receipt.remarks[0]
    assert mist.amend("last", difficulty=25).moment.roll.omen.key == "dark_ones_eyes"


def test_a_key_makes_a_retry_roll_once(mist):
    first, again = (mist.roll("Mara", "Climbing", 30, key="tap-1").moment.json() for _ in range(2))
    assert first == again
    assert mist.stats().table.rolls == 1


def test_conditions_bear_on_rolls_until_lifted(vale):
    vale.set_conditions("Ysolde", "Cursed=-9tiers", trait="Body")
    vale.set_conditions("Ysolde", "Blessed=+2")
    roll = vale.roll("Ysolde", "Body", dice="65421").moment.roll
    assert (roll.rating, roll.total, roll.applied) == ("impaired", 5, ("Cursed: 9 tiers down", "Blessed: +2"))
    assert vale.roll("Ysolde", "Mind", dice="65421").moment.roll.total == 19
    vale.set_conditions("Ysolde", "curs=none")
    assert vale.roll("Ysolde", "Body", dice="65421").moment.roll.total == 20


def test_a_house_rule_binds_only_later_rolls(mist):
    mist.roll("Mara", "Climbing", 27, dice="65211")
    mist.set_rules("ties=fail", "Daunting=27")
    mist.roll("Mara", "Climbing", "daunting", dice="65211")
    assert [moment.roll.outcome.key for moment in mist.log() if moment.roll] == ["success", "near_miss"]


def test_a_group_roll_is_one_action_and_names_who_sat_out(mist):
    mist.call("Stealth", 25)
    receipt = mist.group_roll()
    assert [moment.character for moment in receipt.moments] == ["Mara"]
    assert "Did not roll (no Stealth): Jain." in receipt.remarks
    mist.call("Climbing", 30)
    assert [moment.roll.total for moment in mist.group_roll([("jain", "=34"), ("mara", "65211")]).moments] == [34, 27]
    mist.undo()
    assert mist.stats().table.rolls == 1


@pytest.mark.parametrize(
    ("hands", "words"), [(("=30", "=31"), "Mara beats Jain, 31 to 30"), (("=30", "=30"), "Jain and Mara tie at 30")]
)
def test_an_opposed_roll(mist, hands, words):
    assert mist.opposed_roll("Jain", "Climbing", "Mara", hands=hands).moments[-1].text.startswith(words)
    mist.amend(5, total=45)
    assert list(mist.log())[-1].text.startswith("Jain beats Mara")


def test_a_cost_stays_open_until_resolved(vale):
    vale.roll("Bran", "Body", dice="43211")
    vale.roll("Ysolde", "Body", dice="44321")
    assert vale.cost("the rope frays").moment.character == "Bran"
    vale.start_session()
    assert [thread["text"] for thread in vale.state().json()["threads"]] == ["the rope frays"]
    vale.resolve_thread("rope", note="spliced")
    assert vale.state().json()["threads"] == []
