"""From dice to a result, the same way under any ruleset."""

from functools import lru_cache
from typing import Literal, NamedTuple

from wotcampaign.dice import Dice
from wotcampaign.errors import CampaignError
from wotcampaign.rules.odds import moments, odds, omen_of, omen_of_sum, sums
from wotcampaign.rules.ruleset import HouseRules, Rating, Ruleset
from wotcampaign.text import counted

Source = Literal["typed", "rolled", "sum", "total"]


class Throw(NamedTuple):
    """What is known of the dice: their faces, or just the number that was said."""

    source: Source
    dice: Dice = ()
    said: int | None = None


class Resolution(NamedTuple):
    dropped: tuple[int, ...] = ()  # places in the dice as thrown
    sum: int | None = None
    total: int | None = None
    margin: int | None = None
    outcome: str | None = None
    omen: str | None = None
    automatic: bool = False
    odds: tuple[int, ...] = ()
    mean: int = 0
    variance: int = 0


def resolve(
    ruleset: Ruleset,
    house: HouseRules,
    rating: Rating | None,
    modifier: int,
    difficulty: int | None,
    throw: Throw | None,
) -> Resolution:
    if rating is None and throw and throw.source == "total":  # no telling how much of it was the dice
        return Resolution(total=throw.said)
    keeps = ruleset.keeps(rating)
    bonus = ruleset.bonus(rating) + modifier
    dropped, kept = _keep(throw, keeps, bonus) if throw else ((), None)
    if difficulty is not None and (automatic := ruleset.automatic_outcome(keeps, difficulty - bonus)):
        return Resolution(outcome=automatic, automatic=True)
    if throw is None or kept is None:
        raise CampaignError("The result is not automatic, and the roll has no dice.", "Give its dice or its sum.")
    omen = omen_of(throw.dice, house) if throw.dice else omen_of_sum(kept, keeps, house)
    grade = _grade(ruleset, house, keeps, kept, omen, None if difficulty is None else difficulty - bonus)
    return Resolution(dropped, kept, kept + bonus, *grade)


@lru_cache(maxsize=8192)
def _grade(
    ruleset: Ruleset, house: HouseRules, keeps: range, kept: int, omen: str | None, need: int | None
) -> tuple[int | None, str | None, str | None, bool, tuple[int, ...], int, int]:
    if need is None:
        return None, None, omen, False, (), *moments(keeps)
    outcome, counts = ruleset.outcome(kept - need, omen, house), odds(ruleset, house, keeps, need).counts
    return kept - need, outcome, omen, False, counts, *moments(keeps)


def _keep(throw: Throw, keeps: range, bonus: int) -> tuple[tuple[int, ...], int]:
    """The places of the dropped dice, and the sum of the rest."""
    if throw.said is None and len(keeps) == len(throw.dice):
        return (), sum(throw.dice)
    if throw.said is None:
        places = sorted(range(len(throw.dice)), key=throw.dice.__getitem__)
        dropped = places[: keeps.start] + places[keeps.stop :]
        return tuple(sorted(dropped)), sum(sorted(throw.dice)[keeps.start : keeps.stop])
    added = bonus if throw.source == "total" else 0
    if throw.said - added not in sums(keeps):
        plus = f" with {added:+}" if added else ""
        raise CampaignError(
            f"{counted(len(keeps), 'kept die', 'kept dice')}{plus} cannot make a {throw.source} of {throw.said}.",
            f"The {throw.source} runs from {len(keeps) + added} to {6 * len(keeps) + added}. "
            "A sum is the kept dice alone; a total includes the rating and modifiers.",
        )
    return (), throw.said - added
