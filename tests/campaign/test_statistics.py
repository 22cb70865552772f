"""Figures against an independent calculation from the rolls themselves."""

from itertools import groupby
from math import sqrt
from random import Random

import icepool
import pytest
from scipy.stats import chisquare

from wotcampaign.campaign.statistics import Fairness, Figures
from wotcampaign.campaign.tally import Line

POOLS = {
    "untrained": icepool.d6.lowest(5, 3),
    "trained": icepool.d6.highest(5, 3),
    "proficient": icepool.d6.highest(5, 4),
    "expert": 5 @ icepool.d6,
}


@pytest.fixture
def played(vale):
    random = Random(11)
    with vale.action("evening"):
        for number in range(400):
            if number == 250:
                vale.start_session()
            dice = [random.randint(1, 6) for _ in range(5)] if number % 3 else None
            vale.roll(
                random.choice(["Bran", "Ysolde"]),
                random.choice(["Body", "Mind"]),
                random.choice([8, 11, 14, 17]),
                dice=dice,
                mod=random.randint(-1, 1),
            )
    return [moment.json() for moment in vale.log() if moment.roll]


def chance(roll):
    return POOLS[roll["rating"]].probability(">=", roll["difficulty"] - roll["modifier"])


def check(figures, rolls):
    surplus = sum(roll["sum"] - POOLS[roll["rating"]].mean() for roll in rolls)
    assert figures["rolls"] == len(rolls)
    assert figures["successes"] == sum(roll["margin"] >= 0 for roll in rolls)
    assert figures["expected_successes"] == pytest.approx(float(sum(map(chance, rolls))), abs=1e-4)
    assert figures["luck_z"] == pytest.approx(
        surplus / sqrt(sum(POOLS[roll["rating"]].variance() for roll in rolls)), abs=1e-4
    )


def test_every_grouping(vale, played):
    stats = vale.stats().json()
    check(stats, played)
    for character, player in zip(stats["characters"], ["Kit", "Ada"], strict=True):
        own = [roll for roll in played if roll["character"] == character["name"]]
        check(character, own)
        check(next(row for row in stats["players"] if row["name"] == player), own)
        check(vale.stats(character=character["name"]).json(), own)
        for trait in character["traits"]:
            check(trait, [roll for roll in own if roll["trait"] == trait["name"]])
    for trait in stats["traits"]:
        check(trait, [roll for roll in played if roll["trait"] == trait["name"]])
    for session, figures in enumerate(vale.stats_by_session(), 1):
        check(figures.json(), [roll for roll in played if roll["session"] == session])
        check(vale.stats(session).json(), [roll for roll in played if roll["session"] == session])


def test_streaks_are_broken_by_a_mixed_result(vale, played):
    for character in vale.stats().json()["characters"]:
        margins = [roll["margin"] for roll in played if roll["character"] == character["name"]]
        runs = [
            (kind, len(list(run)))
            for kind, run in groupby("won" if m >= 0 else "lost" if m < -4 else "mixed" for m in margins)
        ]
        assert character["streaks"]["successes"] == max(length for kind, length in runs if kind == "won")
        assert character["streaks"]["failures"] == max(length for kind, length in runs if kind == "lost")


def test_fairness_keeps_typed_and_rolled_dice_apart(vale, played):
    for source, fairness in vale.stats().json()["fairness"].items():
        faces = [sum(roll["dice"].count(face) for roll in played if roll["source"] == source) for face in range(1, 7)]
        assert fairness["faces"] == faces
        assert (fairness["chi_squared"], fairness["p_value"]) == pytest.approx(tuple(chisquare(faces)))


def test_how_hard_the_calls_were(vale, played):
    stats = vale.stats()
    assert stats.mean_chance == pytest.approx(float(sum(map(chance, played)) / len(played)))
    quarters = [
        sum(low / 4 < chance(roll) <= (low + 1) / 4 or chance(roll) == low == 0 for roll in played) for low in range(4)
    ]
    assert list(stats.calls.values()) == quarters


def test_small_samples_are_not_judged(mist):
    for _ in range(9):
        mist.roll("Mara", "Climbing", 30, dice="66665")
    assert (mist.stats().table.luck, mist.stats().typed.verdict) == ("too few rolls to tell", "too few dice to test")
    for _ in range(3):
        mist.roll("Mara", "Climbing", 30, dice="66665")
    assert mist.stats().table.luck == "very lucky"
    assert mist.stats().typed.verdict.startswith("uneven")
    assert mist.stats().spotlight == ["Jain has made 0 rolls"]
    assert Fairness([10] * 6).verdict == "no sign of bias"


def test_automatic_results_and_rulings_are_no_part_of_luck(mist):
    mist.roll("Mara", "Climbing", 15, dice="66666")
    mist.amend(mist.roll("Mara", "Climbing", 30, dice="65211").moment.id, outcome="success", reason="she had a rope")
    stats = mist.stats().json()
    assert (stats["rolls"], stats["outcomes"], stats["omens"]) == (2, {"success": 2}, {})
    assert (stats["successes"], stats["expected_successes"], stats["luck_z"]) == (0, 0.5, -0.6547)
    assert stats["faces"] == [2, 1, 0, 0, 1, 1]


@pytest.mark.parametrize(("sign", "word"), [(1, "lucky"), (-1, "unlucky")])
@pytest.mark.parametrize(
    ("hundredths", "verdict"),
    [(99, "about average"), (100, "a little {}"), (164, "a little {}"), (165, "{}"), (249, "{}"), (250, "very {}")],
)
def test_luck_is_worded_by_the_manuals_thresholds(hundredths, verdict, sign, word):
    line = Line(thrown=10, surplus=sign * hundredths, variance=100**2)
    assert Figures("Mara", line).luck == verdict.format(word)


@pytest.mark.parametrize(
    ("faces", "between", "verdict"),
    [
        ([118, 82, 115, 85, 100, 100], (0.05, 0.053), "no sign of bias"),
        ([118, 82, 115, 85, 103, 97], (0.047, 0.05), "a little uneven: fair dice do this about 1 time in {:,.0f}"),
        ([132, 68, 100, 100, 100, 100], (0.001, 0.0011), "a little uneven: fair dice do this about 1 time in {:,.0f}"),
        ([132, 68, 102, 98, 100, 100], (0.0009, 0.001), "uneven: fair dice do this about 1 time in {:,.0f}"),
        ([142, 58, 100, 100, 100, 100], (1e-6, 2e-6), "uneven: fair dice do this about 1 time in {:,.0f}"),
        ([143, 57, 100, 100, 100, 100], (5e-7, 1e-6), "uneven: fair dice do this less than once in a million"),
        ([10, 10, 10, 10, 10, 9], (0.99, 1), "too few dice to test"),
    ],
)
def test_fairness_is_worded_by_the_manuals_thresholds(faces, between, verdict):
    p = chisquare(faces).pvalue
    assert between[0] < p < between[1]
    assert Fairness(faces).verdict == verdict.format(1 / p)


@pytest.mark.parametrize(
    ("turns", "remarks"),
    [
        pytest.param("JJJJJJM", [], id="under four rolls a head"),
        pytest.param("JJJJJJJM", ["Mara has made 1 roll"], id="under half a share"),
        pytest.param("JJJJJJMM", [], id="half a share"),
        pytest.param("M" * 6 + "J" * 9, [], id="a wait of under five turns"),
        pytest.param("M" * 6 + "J" * 10, ["Mara has made 6 rolls, and none of the last 10"], id="five turns"),
        pytest.param("M" + "J" * 6 + "M" + "J" * 5, ["Mara has made 2 rolls"], id="a wait too short to mention"),
        pytest.param("M" + "J" * 7, ["Mara has made 1 roll, and none of the last 7"], id="both"),
    ],
)
def test_who_is_out_of_the_spotlight(mist, turns, remarks):
    with mist.action("evening"):
        for initial in turns:
            mist.roll({"J": "Jain", "M": "Mara"}[initial], "Climbing", 30, sum=18)
    assert mist.stats().spotlight == remarks
