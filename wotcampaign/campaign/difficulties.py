"""Difficulties as people say them: `11`, `T11`, `standard`, `Legendary+`."""

from wotcampaign import limits
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import check_name, is_number, listed, name_key, parse_number, quoted


def _meaning(sheets: Sheets, word: str) -> str | None:
    # The published table's top row reads "T20+", for 20 and above.
    keys = key, bare = name_key(word), name_key(word).removesuffix("+")
    for name, number in sheets.difficulties.items():
        if name_key(name) in keys:
            return str(number)
    prefixes = ("t", sheets.ruleset.difficulty_prefix.lower())
    return next(filter(is_number, map(bare.removeprefix, prefixes)), None) if key else None


def is_difficulty(sheets: Sheets, word: str) -> bool:
    return _meaning(sheets, word) is not None


def parse_difficulty(sheets: Sheets, value: str | int) -> int:
    if (number := _meaning(sheets, value) if isinstance(value, str) else value) is None:
        names = f", or {listed(sheets.difficulties, 'or')}" if sheets.difficulties else ""
        raise CampaignError(f"{quoted(str(value))} is no difficulty.", f"Give a number{names}.")
    return parse_number(number, "difficulty", limits.RATING)


def check_trait_name(sheets: Sheets, name: str) -> str:
    """In `roll Mara X`, X must be readable only one way."""
    name = check_name(name, "trait's name")
    if is_difficulty(sheets, name):
        raise CampaignError(f"A trait cannot be named {quoted(name)}: that is a difficulty.", "Choose another name.")
    return name


def call_label(sheets: Sheets, trait: str | None, difficulty: int) -> str:
    return f"{trait or 'Any ' + sheets.ruleset.trait_word} vs {sheets.difficulty_label(difficulty)}"
