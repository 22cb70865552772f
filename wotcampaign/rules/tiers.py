"""Tiers: a character's tier in a domain says which of the five dice count."""

from collections.abc import Mapping

from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import HouseRules, Omen, Outcome, Rating, Ruleset, by_key, foretold
from wotcampaign.text import listed, name_key, quoted

KEEPS = {
    "impaired": range(2),
    "untrained": range(3),
    "trained": range(2, 5),
    "proficient": range(1, 5),
    "expert": range(5),
}
_LADDER = tuple(KEEPS)


class Tiers(Ruleset):
    key = "tiers"
    title = "Tiers"
    trait_word = "domain"
    example_rating = "trained"
    domains = ("Body", "Mind", "Spirit", "Presence", "Craft", "Wilds")
    default_rating = "untrained"
    default_difficulty = 11
    difficulties: Mapping[str, int] = {"Easy": 8, "Standard": 11, "Hard": 14, "Heroic": 17, "Legendary": 20}
    outcomes = by_key(
        Outcome("critical", "Critical success", "critical", "Yes, and…"),
        Outcome("success", "Success", "success", "Yes."),
        Outcome("mixed", "Mixed", "partial", "Yes, but… / No, but…"),
        Outcome("failure", "Failure", "failure", "No, and…"),
        Outcome("catastrophe", "Catastrophic failure", "catastrophe", "No, and everything gets worse."),
    )
    house_rules = ("bands", "omens", "idle_hours")

    def parse_rating(self, value: Rating) -> Rating:
        key = name_key(str(value))
        for tier in _LADDER:
            if key and tier.startswith(key):  # no two tiers share a first letter
                return tier
        raise CampaignError(f"{quoted(str(value))} is no tier.", f"Give one of {listed(_LADDER, 'or')}.")

    def shift(self, rating: Rating, steps: int) -> Rating:
        return _LADDER[max(0, min(len(_LADDER) - 1, _LADDER.index(rating) + steps))]

    def keeps(self, rating: Rating | None) -> range:
        return KEEPS[str(rating)]

    def bonus(self, rating: Rating | None) -> int:
        return 0

    def automatic(self, need: int) -> str | None:
        return None

    def outcome(self, margin: int, omen: Omen | None, house: HouseRules) -> str:
        return foretold(omen) if omen and house.omens == "decide" else tuple(self.outcomes)[house.band(margin)]

    def difficulty_label(self, difficulty: int) -> str:
        return f"T{difficulty}"
