"""Exact odds, counted over every way that five dice can fall."""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

from wotcampaign.dice import COUNT, THROWS
from wotcampaign.rules.outcomes import FIVE_ONES, FIVE_SIXES, OUTCOMES, SUCCESSES
from wotcampaign.rules.ruleset import HouseRules, Ruleset

OMEN_HANDS = {(1,) * COUNT: FIVE_ONES, (6,) * COUNT: FIVE_SIXES}


class Odds(NamedTuple):
    automatic: bool
    outcomes: dict[str, int]  # throws out of 7,776 for each of the ruleset's outcomes, best first
    counts: tuple[int, ...]  # the same, in the order of OUTCOMES

    @property
    def successes(self) -> int:
        return sum(count for key, count in self.outcomes.items() if key in SUCCESSES)


def omen_of(dice: tuple[int, ...], house: HouseRules) -> str | None:
    return None if house.omens == "off" else OMEN_HANDS.get(dice)


@cache
def sums(keeps: range) -> Counter[int]:
    """How many throws give each sum of the kept dice."""
    ways: Counter[int] = Counter()
    for hand in combinations_with_replacement(range(1, 7), COUNT):
        orders = factorial(COUNT) // prod(factorial(hand.count(face)) for face in set(hand))
        ways[sum(hand[keeps.start : keeps.stop])] += orders
    return ways


@cache
def moments(keeps: range) -> tuple[int, int]:
    """The kept sum's mean times 7,776 and its variance times 7,776 squared: both whole numbers."""
    first = sum(kept * ways for kept, ways in sums(keeps).items())
    second = sum(kept * kept * ways for kept, ways in sums(keeps).items())
    return first, second * THROWS - first * first


def omen_of_sum(kept: int, keeps: range, house: HouseRules) -> str | None:
    """A sum carries an omen when no other hand fits it. Only five of a kind can be thrown just one way."""
    return omen_of((kept // len(keeps),) * COUNT, house) if sums(keeps)[kept] == 1 else None


@lru_cache(maxsize=1024)
def odds(ruleset: Ruleset, house: HouseRules, keeps: range, need: int) -> Odds:
    """The chances when the kept dice must make `need` to meet the difficulty."""
    outcomes = dict.fromkeys(ruleset.outcomes, 0)
    if automatic := ruleset.automatic_outcome(keeps, need):
        outcomes[automatic] = THROWS
    else:
        ordinary = sums(keeps).copy()
        for hand in OMEN_HANDS:
            kept = hand[0] * len(keeps)
            ordinary[kept] -= 1
            outcomes[ruleset.outcome(kept - need, omen_of(hand, house), house)] += 1
        for kept, ways in ordinary.items():
            outcomes[ruleset.outcome(kept - need, None, house)] += ways
    return Odds(bool(automatic), outcomes, tuple(outcomes.get(key, 0) for key in OUTCOMES))


def contest_odds(first: range, second: range, lead: int) -> tuple[int, int, int]:
    """Wins, ties and losses out of 7,776 squared, for a side that starts `lead` ahead."""
    tally = [0, 0, 0]
    for mine, my_ways in sums(first).items():
        for theirs, their_ways in sums(second).items():
            gap = mine + lead - theirs
            tally[0 if gap > 0 else 1 if gap == 0 else 2] += my_ways * their_ways
    return tally[0], tally[1], tally[2]


def percent(count: float, out_of: int = THROWS) -> str:
    """A chance, never rounded to "certain" or "impossible" unless it is."""
    share = 100 * count / out_of
    if 0 < share < 0.1:
        return "<0.1%"
    if 99.9 < share < 100:
        return ">99.9%"
    return f"{share:.0f}%" if share in (0, 100) or 10 <= share < 99 else f"{share:.1f}%"
