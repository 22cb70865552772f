"""Wheel of Time: a skill's rating plus all five dice."""

from collections.abc import Mapping

from wotcampaign import limits
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import HouseRules, Omen, Outcome, Rating, Ruleset, by_key, foretold
from wotcampaign.text import is_number, parse_number, quoted

_BANDS = ("strong_success", "success", "near_miss", "failure", "catastrophe")


class WheelOfTime(Ruleset):
    key = "wot"
    title = "Wheel of Time"
    trait_word = "skill"
    example_rating = "12"
    domains = ()
    default_rating = None
    default_difficulty = None
    difficulties: Mapping[str, int] = {}
    outcomes = by_key(
        Outcome("critical", "Critical success", "critical"),
        Outcome("strong_success", "Strong success", "success"),
        Outcome("success", "Success", "success"),
        Outcome("near_miss", "Near miss", "partial"),
        Outcome("failure", "Failure", "failure"),
        Outcome("catastrophe", "Catastrophe", "catastrophe"),
    )
    house_rules = ("bands", "ties", "idle_hours")

    def parse_rating(self, value: Rating) -> Rating:
        if isinstance(value, str) and not is_number(value):
            raise CampaignError(
                f"{quoted(value)} is no rating: under the wot rules a skill has a whole number, not a tier.",
                "Give a number, such as 12.",
            )
        return parse_number(value, "rating", limits.RATING)

    def shift(self, rating: Rating, steps: int) -> Rating:
        return int(rating) + steps

    def keeps(self, rating: Rating | None) -> range:
        return range(5)

    def bonus(self, rating: Rating | None) -> int:
        return int(rating or 0)

    def automatic(self, need: int) -> str | None:
        return "success" if need < 5 else "failure" if need > 30 else None

    def outcome(self, margin: int, omen: Omen | None, house: HouseRules) -> str:
        return foretold(omen) if omen else _BANDS[house.band(margin)]

    def difficulty_label(self, difficulty: int) -> str:
        return str(difficulty)
