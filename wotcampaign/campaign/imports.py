"""Imported rolls: whose they are, and what a virtual tabletop's formula and label say of them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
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

BREAK = "\u2063"  # between the pieces of a label: a template's fields, a formula's tags, the words around a roll

_AGAINST = rf"\b(?:vs|v|versus|against|dc|tn|target|diff|difficulty)(?![^\W\d])[\s.:={BREAK}]*"
# "vs 30 on the wall" is a difficulty. "vs 3 trollocs", "vs 3-4" and "vs 2.5" are not.
_THEN = rf"(?=\s*(?:$|{BREAK})|\s*[,;:.!?()\]–—-](?!\s?\d)|\s+(?:on|to|up|for|in|at|with|while|roll|result)\b)"
_FILLER = "then for to a roll rolls rolling check test skill result total dice"
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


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


def read_label(sheets: Sheets, traits: Mapping[str, str], label: str, people: Iterable[str] = ()) -> Label:
    """The trait and the difficulty, where they are plainly there. `traits` are those known, by key."""
    if len(label) > limits.TITLE:  # a speech: only its first piece can be a heading
        return read_label(sheets, traits, _heading(label), people)._replace(says_more=True)
    text, difficulty = _without_difficulty(sheets, re.sub(r"[*`~]|__", "", unicodedata.normalize("NFC", label)))
    pieces = [piece.strip() for piece in text.split(BREAK)]
    main = [piece for piece in pieces if not piece.startswith("[")]  # the others are modifiers' tags
    idle = set(_WORD.findall(name_key(" ".join([_FILLER, sheets.ruleset.trait_word, *people]))))
    known = _traits_in(main, traits) or _traits_in(pieces, traits)
    trait = traits[known.pop()] if len(known) == 1 else None
    if not trait and not known:
        names = {name_key(_bare(piece)): _bare(piece) for piece in reversed(main) if _words(piece) - idle}
        if len(names) == 1 and not _words(name := names.popitem()[1]) & idle:
            trait = name if _is_new_skill(sheets, name, called=difficulty is not None) else None
    rest = _words(text) - idle - _words(trait or "")
    # A difficulty's name needs no "vs" beside a trait: "Body hard".
    named = [number for name, number in sheets.difficulties.items() if _words(name) == rest]
    if trait and difficulty is None and named:
        return Label(trait, named[0])
    return Label(trait, difficulty, bool(rest))


def _heading(label: str) -> str:
    return first if len(first := label.partition(BREAK)[0]) <= limits.TITLE else ""


def _without_difficulty(sheets: Sheets, text: str) -> tuple[str, int | None]:
    names = "".join(f"|{re.escape(name)}" for name in sheets.difficulties)
    target = f"(?:t|{re.escape(sheets.ruleset.difficulty_prefix) or 't'})"
    marked = re.compile(rf"(?:(?:{_AGAINST})+({target}?\d{{1,3}}{names})|\b({target}\d{{1,3}})){_THEN}", re.IGNORECASE)
    called = {name_key(found[1] or found[2]) for found in marked.finditer(text)}
    if len(called) == 1 and is_difficulty(sheets, word := called.pop()):
        # What follows it in a sentence is no name: "Lore vs 25 on the door".
        return marked.sub(f"{BREAK}[", text), parse_difficulty(sheets, word)
    return text, None


def _traits_in(pieces: list[str], traits: Mapping[str, str]) -> set[str]:
    """As whole words, and the longest where they overlap."""
    keys = "|".join(map(re.escape, sorted(traits, key=len, reverse=True))) or "(?!)"
    return set(re.findall(rf"(?<![^\W_])(?:{keys})(?!'?[^\W_])", name_key(BREAK.join(pieces))))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(name_key(text)))


def _bare(words: str) -> str:
    return words.strip(" ,;:.!()[]#–—-")


def _is_new_skill(sheets: Sheets, name: str, called: bool) -> bool:
    """One word before a difficulty, or a short name in capitals; never a sentence."""
    if sheets.domains or len(name) > limits.NAME or not re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,2}", name):
        return False
    capitals = all(not word[0].islower() or word in ("of", "the", "and") for word in name.split())
    return (capitals or (called and " " not in name)) and not is_difficulty(sheets, name)
