"""The luck sentence, against whole-number counts that share no code with it."""

import re
from fractions import Fraction
from random import Random

import icepool
import pytest
from scipy.stats import binom, norm

from tests.reports.tales import RATINGS, TARGETS, TRAITS, begin
from wotcampaign.campaign.fortune import Fortune, Rank, fortune
from wotcampaign.campaign.tally import Line

POOLS = {
    "untrained": icepool.d6.lowest(5, 3),
    "trained": icepool.d6.highest(5, 3),
    "proficient": icepool.d6.highest(5, 4),
}


def pool(roll):
    return POOLS.get(roll["rating"], 5 @ icepool.d6)


def succeeds(roll):
    return pool(roll).map(lambda kept: int(kept - roll["sum"] + roll["margin"] >= 0))


@pytest.mark.parametrize("seed", range(12))
def test_the_sentence_agrees_with_an_exact_count(tmp_path, seed):
    chance, rules = Random(seed), ("wot", "tiers")[seed % 2]
    with begin(tmp_path / "a.wot", rules) as campaign, campaign.action("evening"):
        campaign.start_session()
        for name, rolls in (("Ann", 1), ("Bo", 2), ("Cy", 5), ("Di", 13)):
            campaign.add_character(name)
            for _ in range(rolls):
                dice, rating = [chance.randint(1, 6) for _ in range(5)], chance.choice(RATINGS[rules])
                campaign.roll(name, TRAITS[rules][0], chance.choice(TARGETS[rules]), rating=rating, dice=dice)
        log, characters = [moment.json() for moment in campaign.log() if moment.roll], campaign.stats(1).characters
    for who in characters:
        rolls = [roll for roll in log if roll["character"] == who.figures.name and not roll["automatic"]]
        dice, kept = sum(map(pool, rolls)), sum(roll["sum"] for roll in rolls)
        results, won = sum(map(succeeds, rolls)), sum(roll["margin"] >= 0 for roll in rolls)
        chances = {
            "has dice this low": dice.probability("<=", kept),
            "has dice this high": dice.probability(">=", kept),
            "goes this badly": results.probability("<=", won),
            "goes this well": results.probability(">=", won),
        }
        odds, claim = re.search(r"1 evening in ([\d,]+) ([a-z ]+),", who.figures.luck_sentence).groups()
        assert chances[claim] == min(chances.values())
        assert abs(int(odds.replace(",", "")) - 1 / chances[claim]) <= Fraction(1, 2)


@pytest.mark.parametrize("rolls", [100, 101, 150_000])
@pytest.mark.parametrize("deviations", [-4, 0.5, 2])
def test_any_number_of_rolls_is_ranked(rolls, deviations):
    spread = (rolls * 175 / 12) ** 0.5
    kept, won = round(17.5 * rolls + deviations * spread), round(rolls / 4 + deviations * (rolls * 3 / 16) ** 0.5)
    line = Line(surplus=kept * 7776 - 136080 * rolls, pools={136080: rolls}, chances={1944: rolls}, actual=[0, 0, won])
    dice, results, _ = fortune(line, "campaign")
    assert results.chance == pytest.approx(min(binom.cdf(won, rolls, 0.25), binom.sf(won - 1, rolls, 0.25)), rel=1e-5)
    assert dice.chance == pytest.approx(norm.sf((abs(kept - 17.5 * rolls) - 0.5) / spread), rel=0.04)
    assert dice.high == results.high == (deviations > 0)


def test_near_misses_on_middling_dice_are_bad_luck(wot, mist):
    for kept in (*[16] * 12, 27):
        mist.roll("Mara", "Climbing", 29, sum=kept)
    one_in = 1 / binom.cdf(1, 13, float((5 @ icepool.d6).probability(">=", 17)))
    said = f"Very unlucky: only 1 evening in {one_in:,.0f} goes this badly, though the dice were middling."
    assert f"Mara — {said}" in wot("stats --session 1")
    assert said in mist.recap().text
    assert wot("stats --character Mara").splitlines()[1] == said.replace("evening", "campaign")
    assert wot.json("stats --session 1")["characters"][1]["luck_sentence"] == said


@pytest.mark.parametrize(
    ("dice", "results", "sentence"),
    [
        ((1, 0.4), (0, 0.3), "Ordinary luck: about 1 evening in 3 goes this badly, and the dice were middling."),
        ((0, 1 / 6), None, "A little unlucky: only 1 evening in 6 has dice this low."),
        ((1, 0.1), (1, 0.15), "Lucky: only 1 evening in 10 has dice this high, and the results beat the odds."),
        ((1, 0.15), (0, 0.02), "Mixed luck: only 1 evening in 50 goes this badly, though the dice ran high."),
        ((0, 0.05), (0, 0.01), "Very unlucky: only 1 evening in 100 goes this badly, and the dice ran low."),
        ((1, 0), None, "Very lucky: not 1 evening in a million has dice this high."),
    ],
)
def test_the_words(dice, results, sentence):
    assert Fortune(Rank(*dice), results and Rank(*results), "evening").sentence == sentence
