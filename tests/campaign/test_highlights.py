import icepool
import pytest


def told(campaign):
    return [(highlight.moment.note, highlight.rarity) for highlight in campaign.highlights()]


def test_a_routine_crit_does_not_bury_the_rare_one(vale):
    for _ in range(6):
        vale.roll("Ysolde", "Body", 11, dice="66554", note="an Expert crits half the time")
    vale.roll("Bran", "Body", 11, dice="66612", note="lifts the gate")
    rare, *routine = vale.highlights()
    assert rare.text.endswith("critical success (1 in 28) — lifts the gate")
    assert [found.text.endswith("(1 in 2) — an Expert crits half the time") for found in routine] == [True, True]


@pytest.mark.parametrize(
    ("target", "dice", "this_far"),
    [
        (11, "66612", lambda kept: kept >= 18),
        (17, "66512", lambda kept: kept >= 17),
        (8, "11222", lambda kept: kept < 0),
        (14, "11222", lambda kept: kept <= 9),
        (17, "11222", lambda kept: kept <= 7),
    ],
)
def test_rarity_agrees_with_icepool(vale, target, dice, this_far):
    vale.roll("Bran", "Body", target, dice=dice)
    throws = icepool.d6.pool(5).highest(3).sum().map(this_far).quantity(True)
    assert told(vale) == ([(None, throws)] if throws else [])  # a mixed result is never a highlight


def test_omens_stars_and_deaths_are_never_cut(vale):
    vale.star(vale.roll("Ysolde", "Body", 11, dice="33333", note="starred").moment.id)
    for _ in range(7):
        vale.roll("Bran", "Body", 11, dice="66612", note="crit")
    vale.roll("Ysolde", "Body", 11, dice="11111", note="eyes")
    vale.retire_character("Bran", "dead", note="death")
    assert told(vale) == [("eyes", 1), *[("crit", 276)] * 2, ("starred", 7776), ("death", 7776)]


def test_an_unlikely_near_miss_is_no_highlight(mist):
    mist.roll("Jain", "Climbing", 28, sum=7)
    assert told(mist) == []


def test_an_overruled_roll_claims_no_odds(vale):
    vale.amend(vale.roll("Bran", "Body", 11, dice="66612").moment.id, outcome="failure", reason="it was bolted")
    assert told(vale) == []


def test_a_highlight_knows_its_scene_and_its_call(vale):
    vale.scene("The gate")
    vale.call("Body", 11, note="rusted shut")
    vale.roll("Bran", dice="66612")
    assert [(found.scene, found.about) for found in vale.highlights()] == [("The gate", "rusted shut")]
