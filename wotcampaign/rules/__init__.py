"""The two games. Nothing outside this package tests which one is in play."""

from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Ruleset
from wotcampaign.rules.tiers import Tiers
from wotcampaign.rules.wot import WheelOfTime
from wotcampaign.text import listed, quoted

RULESETS: dict[str, Ruleset] = {ruleset.key: ruleset for ruleset in (WheelOfTime(), Tiers())}


def find_ruleset(key: str) -> Ruleset:
    if key not in RULESETS:
        raise CampaignError(f"There is no ruleset {quoted(key)}.", f"Choose {listed(RULESETS, 'or')}.")
    return RULESETS[key]
