"""What bears on a roll: a number added to its total, or steps up and down the tiers."""

import re

from wotcampaign import limits
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Ruleset
from wotcampaign.text import counted, is_number, parse_number, quoted


def parse_effect(ruleset: Ruleset, text: str | int) -> tuple[int, int]:
    """The modifier and the tier steps in `-2`, `+1tier` or `-2 +1tier`."""
    number, steps = str(text), "0"
    if found := re.fullmatch(r"(.*?)\s*([-+−]?\d+)\s*(?:tiers?|steps?)", number.strip(), re.IGNORECASE):
        if not ruleset.tiers:
            raise CampaignError(f"The {ruleset.title} rules have no tiers.", "Give a modifier, such as -2.")
        number, steps = found[1] or "0", found[2]
    if not is_number(number):
        other = ", or tier steps such as -1tier" if ruleset.tiers else ""
        raise CampaignError(f"{quoted(str(text))} is no effect on rolls.", f"Give a modifier such as -2{other}.")
    return parse_number(number, "modifier", limits.RATING), parse_number(steps, "number of tiers", limits.RATING)


def effect_label(modifier: int, steps: int, trait: str | None = None) -> str:
    parts = [f"{modifier:+}"] if modifier else []
    parts += [f"{counted(abs(steps), 'tier')} {'up' if steps > 0 else 'down'}"] if steps else []
    return ", ".join(parts) + (f" on {trait}" if parts and trait else "")
