"""Imported rolls: whose they are, and what a virtual tabletop's formula and label say of them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wotcampaign import limits
from wotcampaign.campaign.difficulties import is_difficulty, parse_difficulty
from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.dice import COUNT
from wotcampaign.rules.ruleset import Rating, Ruleset
from wotcampaign.text import name_key

# Added to all five dice, a larger number is a skill's rating and no modifier to a tier.
LARGEST_MODIFIER = 5

_AGAINST = r"\b(?:vs|v|versus|against|dc|tn|target|diff|difficulty)(?![^\W\d])[\s.:=]*"
# "vs 30 on the wall" is a difficulty. "vs 3 trollocs", "vs 3-4" and "vs 2.5" are not.
_THEN = r"(?=\s*$|\s*[,;:.!?()\]–—-](?!\s?\d)|\s+(?:on|to|up|for|in|at|with|while|roll|result)\b)"
_FILLER = r"^(?:and|then|for|to|rolls?|rolling)\s+|\s+(?:check|roll|test)$"


class SpeakerMapped(Event):
    """From now on, imported rolls by `speaker` are this character's. Always secret: it may unmask someone."""

    type = "speaker_mapped"
    amends = ("note",)
    ids = ("character",)

    speaker: str
    name: str
    character: int | None = None  # which outlasts a rename; None if nobody had the name yet

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def tell(self, telling: Telling) -> str:
        return f"Imported rolls by {self.speaker} go to {self.name}"


class Formula(NamedTuple):
    """`5d6kh3 + 2`, whatever game it is for."""

    keeps: range  # places in the hand sorted from low to high
    added: tuple[int, ...]


class Label(NamedTuple):
    trait: str | None = None
    difficulty: int | None = None
    says_more: bool = False  # than the trait and the difficulty, so it is worth keeping as the note


def rate_formula(ruleset: Ruleset, formula: Formula) -> tuple[Rating | None, int] | None:
    """The rating and the modifier that a formula states; None if it is no roll under these rules."""
    added, all_five = sum(formula.added), len(formula.keeps) == COUNT
    rating: Rating | None
    if ruleset.tiers:
        rating = next((tier for tier, keeps in ruleset.kept.items() if keeps == formula.keeps), None)
        fits = rating is not None and not (all_five and added > LARGEST_MODIFIER)
    else:  # with nothing added, the table added the skill in their heads, and typed at most a penalty
        rating = formula.added[0] if max(formula.added, default=0) > 0 else None
        fits = all_five and abs(rating or 0) <= limits.RATING
    modifier = added - ruleset.bonus(rating)
    return (rating, modifier) if fits and abs(modifier) <= limits.RATING else None


def read_label(sheets: Sheets, traits: Mapping[str, str], label: str) -> Label:
    """The trait and the difficulty, where they are plainly there. `traits` are those known, by key."""
    names = "".join(f"|{re.escape(name)}" for name in sheets.difficulties)
    target = f"(?:t|{sheets.ruleset.difficulty_prefix or 't'})"
    marked = rf"(?:(?:{_AGAINST})+({target}?\d{{1,3}}{names})|\b({target}\d{{1,3}})){_THEN}"
    found = list(re.finditer(marked, label[: limits.TITLE], re.IGNORECASE)) if len(label) <= limits.TITLE else []
    if len(found) == 1:
        head, called, rest = label[: found[0].start()], found[0][1] or found[0][2], label[found[0].end() :]
    else:
        head, called, rest = label, "", ""
        # A difficulty's name needs no "vs" after a known trait: "Body hard".
        first, _, last = _bare(label).rpartition(" ")
        if name_key(_bare(first)) in traits and name_key(_bare(last)) in map(name_key, sheets.difficulties):
            head, called = first, _bare(last)
    difficulty = parse_difficulty(sheets, called) if called and is_difficulty(sheets, called) else None
    name = re.sub(_FILLER, "", _bare(head), flags=re.IGNORECASE)
    trait = traits.get(name_key(_bare(head))) or traits.get(name_key(name))
    if trait is None and _is_new_skill(sheets, name, called=difficulty is not None):
        trait = name
    return Label(trait, difficulty, bool(_bare(rest) or (name and not trait)))


def _bare(words: str) -> str:
    return words.strip(" ,;:.()[]#–—-")


def _is_new_skill(sheets: Sheets, name: str, called: bool) -> bool:
    """One word before a difficulty, or a short name in capitals; never a sentence."""
    if sheets.domains or len(name) > limits.NAME or not re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,2}", name):
        return False
    capitals = all(not word[0].islower() or word in ("of", "the", "and") for word in name.split())
    return (capitals or (called and " " not in name)) and not is_difficulty(sheets, name)
