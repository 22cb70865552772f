"""Every throw, graded by the product and by an oracle written straight from the rules."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from tests.rules import salt
from wotcampaign.app.rules import read_rules
from wotcampaign.errors import CampaignError
from wotcampaign.rules.odds import contest_odds, moments, odds, percent
from wotcampaign.rules.resolution import Throw, resolve
from wotcampaign.rules.ruleset import built_in

WOT, TIERS, SALT = built_in("wot"), built_in("tiers"), read_rules(salt.FILE)
THROWS = list(product(range(1, 7), repeat=5))
KEPT = {
    "impaired": lambda dice: sorted(dice)[:2],
    "untrained": lambda dice: sorted(dice)[:3],
    "trained": lambda dice: sorted(dice)[-3:],
    "proficient": lambda dice: sorted(dice)[-4:],
    "expert": sorted,
}
POOLS = {
    "impaired": icepool.d6.lowest(5, 2),
    "untrained": icepool.d6.lowest(5, 3),
    "trained": icepool.d6.highest(5, 3),
    "proficient": icepool.d6.highest(5, 4),
    "expert": 5 @ icepool.d6,
}
OMEN = {(1,) * 5: "dark_ones_eyes", (6,) * 5: "pattern"}


def band(margin, top, near):
    for floor, outcome in ((7, top), (0, "success"), (-4, near), (-9, "failure")):
        if margin >= floor:
            return outcome
    return "catastrophe"


def wot_oracle(gap, dice):
    if not 5 <= gap <= 30:
        return "success" if gap < 5 else "failure", None
    if dice in OMEN:
        return "catastrophe" if dice[0] == 1 else "critical", OMEN[dice]
    return band(sum(dice) - gap, "strong_success", "near_miss"), None


def grade(ruleset, rating, difficulty, dice, house=None):
    return resolve(ruleset, house or ruleset.house, rating, 0, difficulty, Throw("typed", dice))


@pytest.mark.parametrize("gap", range(4, 32))
def test_every_wot_throw(gap):
    results = [grade(WOT, 12, 12 + gap, dice) for dice in THROWS]
    expected = [wot_oracle(gap, dice) for dice in THROWS]
    assert [(result.outcome, result.omen) for result in results] == expected
    assert {result.automatic for result in results} == {gap in (4, 31)}
    assert +Counter(odds(WOT, WOT.house, range(5), gap).outcomes) == Counter(outcome for outcome, _ in expected)


@pytest.mark.parametrize("tier", KEPT)
@pytest.mark.parametrize("target", [8, 11, 14, 17, 20, 23])
def test_every_tiers_throw(tier, target):
    for dice in THROWS:
        result, kept = grade(TIERS, tier, target, dice), KEPT[tier](dice)
        assert sorted(face for place, face in enumerate(dice) if place not in result.dropped) == kept
        assert (result.total, result.omen) == (sum(kept), OMEN.get(dice))
        assert result.outcome == band(sum(kept) - target, "critical", "mixed")
    expected = POOLS[tier].map(lambda kept: band(kept - target, "critical", "mixed"))
    counted = odds(TIERS, TIERS.house, TIERS.keeps(tier), target).outcomes
    assert {key: Fraction(n, 7776) for key, n in counted.items() if n} == {
        key: expected.probability(key) for key in expected
    }


@pytest.mark.parametrize("tier", salt.KEPT)
@pytest.mark.parametrize("target", [2, 9, 13, 34])  # at the ends, only an omen changes the outcome
def test_every_throw_of_a_made_up_game(tier, target):
    expected = [salt.outcome(tier, dice, target) for dice in THROWS]
    for dice, outcome in zip(THROWS, expected, strict=True):
        result, kept = grade(SALT, tier, target, dice), salt.KEPT[tier](dice)
        assert sorted(face for place, face in enumerate(dice) if place not in result.dropped) == kept
        assert (result.total, result.outcome, result.omen) == (sum(kept), outcome, OMEN.get(dice))
    assert +Counter(odds(SALT, SALT.house, SALT.keeps(tier), target).outcomes) == Counter(expected)


@pytest.mark.parametrize("tier", KEPT)
def test_mean_and_variance(tier):
    mean, variance = moments(TIERS.keeps(tier))
    assert (Fraction(mean, 7776), Fraction(variance, 7776**2)) == (POOLS[tier].mean(), POOLS[tier].variance())


@pytest.mark.parametrize(
    ("first", "second", "lead"), [("trained", "expert", 2), ("expert", "expert", 0), ("impaired", "proficient", -1)]
)
def test_contest_odds(first, second, lead):
    gap = POOLS[first] + lead - POOLS[second]
    counts = contest_odds(TIERS.keeps(first), TIERS.keeps(second), lead)
    assert [Fraction(count, 7776**2) for count in counts] == [gap.probability(sign, 0) for sign in (">", "==", "<")]


@pytest.mark.parametrize("tier", KEPT)
def test_a_sum_carries_an_omen_when_only_that_hand_fits(tier):
    hands = {}
    for dice in THROWS:
        hands.setdefault(sum(KEPT[tier](dice)), []).append(dice)
    for kept in range(32):
        if kept in hands:
            expected = OMEN.get(hands[kept][0]) if len(hands[kept]) == 1 else None
            assert resolve(TIERS, TIERS.house, tier, 0, 11, Throw("sum", said=kept)).omen == expected
        else:
            with pytest.raises(CampaignError, match="cannot make"):
                resolve(TIERS, TIERS.house, tier, 0, 11, Throw("sum", said=kept))


@pytest.mark.parametrize(
    ("ruleset", "rating", "difficulty", "dice", "house", "outcome", "omen"),
    [
        (TIERS, "trained", 11, (6, 6, 5, 5, 1), TIERS.house, "success", None),
        (TIERS, "trained", 11, (6, 6, 5, 5, 1), TIERS.house._replace(bands=(6, -4, -9)), "critical", None),
        (WOT, 12, 27, (6, 5, 2, 1, 1), WOT.house, "success", None),
        (WOT, 12, 27, (6, 5, 2, 1, 1), WOT.house._replace(ties="fail"), "near_miss", None),
        (WOT, 0, 30, (6,) * 5, WOT.house._replace(ties="fail"), "critical", "pattern"),
        (TIERS, "expert", 8, (1,) * 5, TIERS.house, "mixed", "dark_ones_eyes"),
        (TIERS, "expert", 8, (1,) * 5, TIERS.house._replace(omens="decide"), "catastrophe", "dark_ones_eyes"),
        (TIERS, "impaired", 20, (6,) * 5, TIERS.house._replace(omens="decide"), "critical", "pattern"),
        (TIERS, "expert", 8, (1,) * 5, TIERS.house._replace(omens="off"), "mixed", None),
        (SALT, "Salted", 9, (5, 4, 3, 2, 1), SALT.house._replace(ties="fail"), "mixed", None),
        (SALT, "Salted", 9, (4, 3, 3, 2, 1), SALT.house._replace(bands=(-1,)), "failure", None),
        (SALT, "Salted", 13, (6,) * 5, SALT.house._replace(omens="mark"), "mixed", "pattern"),
    ],
)
def test_house_rules(ruleset, rating, difficulty, dice, house, outcome, omen):
    result = grade(ruleset, rating, difficulty, dice, house)
    assert (result.outcome, result.omen) == (outcome, omen)
    graded = Counter(grade(ruleset, rating, difficulty, throw, house).outcome for throw in THROWS)
    assert +Counter(odds(ruleset, house, ruleset.keeps(rating), difficulty - ruleset.bonus(rating)).outcomes) == graded


def test_a_chance_is_never_rounded_to_certain_or_impossible():
    assert [percent(n) for n in (0, 1, 276, 3888, 7750, 7775, 7776)] == [
        "0%",
        "<0.1%",
        "3.5%",
        "50%",
        "99.7%",
        ">99.9%",
        "100%",
    ]
