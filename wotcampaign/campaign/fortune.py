"""How a run of rolls ranks among all the ways that the same rolls could have fallen, and that in one sentence."""

from cmath import rect
from functools import cache, lru_cache
from math import isqrt, tau
from operator import mul
from typing import NamedTuple

from wotcampaign.campaign.tally import Line
from wotcampaign.dice import COUNT, THROWS
from wotcampaign.rules.odds import moments, sums

NOTABLE = 1 / 6  # anything likelier is ordinary luck
RAREST = 1_000_000  # longer odds are not told apart
_DEGREES = ((1 / 100, "very "), (1 / 10, ""), (NOTABLE, "a little "))

Ways = tuple[int, ...]  # of 7,776 throws, how many score 0, 1, 2 and so on
Rolls = tuple[tuple[Ways, int], ...]  # how many rolls there were of each kind


class Rank(NamedTuple):
    high: bool  # whether it lies nearer the top than the bottom
    chance: float  # of lying at least this far that way

    @property
    def lean(self) -> int:
        return 0 if self.chance > NOTABLE else 1 if self.high else -1


class Fortune(NamedTuple):
    """Good dice can miss and poor dice can scrape through, so both are ranked, and the rarer leads."""

    dice: Rank  # the kept dice, added up
    results: Rank | None  # the number of successes, if any roll had a difficulty
    span: str  # "evening" or "campaign"

    @property
    def lead(self) -> Rank:
        return self.results if self.results and self.results.chance < self.dice.chance else self.dice

    @property
    def lean(self) -> int:
        """1 for lucky and -1 for unlucky. 0 for neither, or both."""
        return 0 if self.results and self.results.lean * self.dice.lean < 0 else self.lead.lean

    @property
    def verdict(self) -> str:
        if not self.lean:
            return "mixed luck" if self.lead.lean else "ordinary luck"
        degree = next(words for most, words in _DEGREES if self.lead.chance <= most)
        return degree + ("lucky" if self.lean > 0 else "unlucky")

    @property
    def dice_words(self) -> str:
        return ("ran low", "were middling", "ran high")[self.dice.lean + 1]

    @property
    def rank_words(self) -> str:
        high, chance = self.lead
        if chance * RAREST < 1:
            odds = f"not 1 {self.span} in a million"
        else:
            odds = f"{'only' if self.lead.lean else 'about'} 1 {self.span} in {1 / chance:,.0f}"
        if self.lead is self.dice:
            return f"{odds} has dice this {'high' if high else 'low'}"
        return f"{odds} goes this {'well' if high else 'badly'}"

    @property
    def other_words(self) -> str:
        """How the rank that does not lead bears it out, or does not."""
        if not self.results:
            return ""
        link = "and" if self.results.lean == self.dice.lean else "though"
        middling = "were not unusual" if self.dice.lean else "were much as expected"
        results = ("fell short", middling, "beat the odds")[self.results.lean + 1]
        return f", {link} the " + (f"results {results}" if self.lead is self.dice else f"dice {self.dice_words}")

    @property
    def sentence(self) -> str:
        return f"{self.verdict.capitalize()}: {self.rank_words}{self.other_words}."


def fortune(line: Line, span: str) -> Fortune | None:
    if not line.pools:
        return None
    kept = (line.surplus + sum(mean * count for mean, count in line.pools.items())) // THROWS
    dice = tuple((_pool(mean), count) for mean, count in sorted(line.pools.items()))
    tries = tuple(((THROWS - ways, ways), count) for ways, count in sorted(line.chances.items()))
    return Fortune(_rank(dice, kept), _rank(tries, line.successes) if tries else None, span)


@cache
def _pool(mean: int) -> Ways:
    """A roll stores its mean, and no two ways of keeping dice have the same."""
    every = (keeps for size in range(COUNT, 0, -1) for keeps in (range(size), range(COUNT - size, COUNT)))
    keeps = next(keeps for keeps in every if moments(keeps)[0] == mean)
    return tuple(sums(keeps)[kept] for kept in range(6 * len(keeps) + 1))


@lru_cache(maxsize=4096)
def _rank(rolls: Rolls, score: int) -> Rank:
    scores, waves = _spectrum(rolls)

    def below(limit: int) -> float:
        first, limit = scores.start, min(max(limit, scores.start), scores.stop)
        ripples = sum((wave * (rect(1, -angle * first) - rect(1, -angle * limit))).real for angle, wave in waves)
        return round((limit - first + 2 * ripples) / len(scores), 10)  # so that equal luck is a tie

    at_most, at_least = below(score + 1), round(1 - below(score), 10)
    return Rank(at_least < at_most, max(0, min(at_most, at_least)))


@lru_cache(maxsize=256)
def _spectrum(rolls: Rolls) -> tuple[range, list[tuple[float, complex]]]:
    """The total's discrete Fourier transform, in which adding up a thousand like rolls is one power.

    Each term is divided by that of a step, so that transforming it back sums the chances below a score.
    """
    scores, waves = _scores(rolls), []
    many = sum(count for _, count in rolls) > 30
    for step in range(1, len(scores) // 2 + 1):
        turn, wave = rect(1, angle := tau * step / len(scores)), 1 + 0j
        for ways, count in rolls:
            one = 0j
            for throws in ways[::-1]:
                one = one * turn + throws
            wave *= (one / THROWS) ** count
        if many and abs(wave) < 1e-16:  # with so many rolls, no later term is large enough to tell either
            break
        waves.append((angle, wave / (1 - turn.conjugate())))
    return scores, waves


def _scores(rolls: Rolls) -> range:
    """An odd number of totals. By Hoeffding's bound, the chance of any other is under 3 in 10 to the 14th."""
    mean = sum(count * sum(map(mul, ways, range(len(ways)))) for ways, count in rolls) // THROWS
    reach = 4 * isqrt(sum(count * (len(ways) - 1) ** 2 for ways, count in rolls)) + 5
    first, last = max(mean - reach, 0), min(mean + reach, sum(count * (len(ways) - 1) for ways, count in rolls))
    return range(first, first + ((last - first + 1) | 1))
