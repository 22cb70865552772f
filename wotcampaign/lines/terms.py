"""Marking every word of a line that could mean something. What is left is text."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain
from typing import Any, NamedTuple

from wotcampaign import limits
from wotcampaign.campaign.difficulties import is_difficulty
from wotcampaign.campaign.names import PARTY, Names, formerly, held_names, matches
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.lines import spellings as say
from wotcampaign.lines.words import unquoted
from wotcampaign.plain import plain
from wotcampaign.text import name_key


class Kind(Enum):
    # These mean what they say wherever they stand.
    DICE = auto()
    SUM = auto()
    TOTAL = auto()
    DIFFICULTY = auto()
    MODIFIER = auto()
    STEPS = auto()
    RATING = auto()
    CHANGE = auto()
    # These mean something by themselves, but in a sentence they may be only words.
    NAME = auto()
    TRAIT = auto()
    LEVEL = auto()  # a difficulty's name
    TIER = auto()
    NUMBER = auto()
    # These mean nothing.
    GLUE = auto()  # "rolls", "with a"
    WORD = auto()
    QUOTE = auto()
    STOP = auto()


THROWS = (Kind.DICE, Kind.SUM, Kind.TOTAL)
EVENTS = (*THROWS, Kind.CHANGE)
FIRM = (*EVENTS, Kind.DIFFICULTY, Kind.MODIFIER, Kind.STEPS, Kind.RATING)
MEANINGLESS = (Kind.GLUE, Kind.STOP)


class Term(NamedTuple):
    kind: Kind
    value: Any
    start: int
    end: int
    loose: bool = False  # it is spelled in a way that prose has too; or it is a WORD that names someone


class Change(NamedTuple):
    name: str
    operator: str  # "+=", "-=" or "="; empty if the line does not say
    amount: str


class Run(NamedTuple):
    """One or more words in a row."""

    words: str
    key: str
    end: int


Found = tuple[Kind, Any, int, bool]  # a term, less its start


class Scanner:
    def __init__(self, names: Names, text: str, sides: bool = False) -> None:
        """With `sides`, several characters are expected, so any of them may be given by the start of a name."""
        self.sheets, self.text, self.plain, self._sides = names.sheets, text, plain(text), sides
        for found in say.ADDRESS.finditer(self.plain):  # one word, whatever signs and numbers are in it
            self.plain = self.plain[: found.start()] + "w" * len(found[0]) + self.plain[found.end() :]
        self._characters = {name_key(name): name for name in self.sheets.character_names()}
        self._packs = self.sheets.packs()
        self._traits = {name_key(name): name for name in names._replace(secret=True).traits()}
        self._held = {name_key(name) for kind in ("pools", "items") for name in held_names(self.sheets, kind)}
        self._stems = {say.stem(key): key for key in self._traits}
        self._all_names = "\n".join(self._characters)
        known = (*self._characters, *self._traits, *self._held, *self.sheets.difficulties, *self.sheets.ruleset.tiers)
        self._longest = 1 + max(name.count(" ") for name in (*known, "hit points"))
        self._in_prose = self._has_event = False
        self.terms: list[Term] = []
        self.has_dice = bool(say.A_THROW.search(self.plain))

    def scan(self, at: int = 0) -> list[Term]:
        while found := say.START.search(self.plain, at):
            if len(self.terms) == limits.TERMS:
                message = f"The line has over {limits.TERMS} words and marks, too many to read as a roll or a change."
                raise CampaignError(message, "Put its note in double quotes.", Remedy("write a note", "note TEXT"))
            kind, value, end, loose = next(self._terms_at(found.start()))
            self.terms.append(Term(kind, value, found.start(), at := end, loose))
            self._has_event |= kind in EVENTS
            self._in_prose = kind is Kind.WORD or (self._in_prose and kind not in (*FIRM, Kind.STOP))
        return self.terms

    def _terms_at(self, at: int) -> Iterator[Found]:
        """The first one counts."""
        runs = self._runs(at)
        if found := say.QUOTE.match(self.plain, at):
            yield self._quoted(unquoted(self.text[at : found.end()]), found.end())
        yield from self._whole_name(at, runs)
        yield from self._throw(at)
        yield from self._effect(at, runs)
        if self._held or not self.has_dice:
            yield from self._change(at, runs)
        if found := say.MODIFIER.match(self.plain, at):
            yield Kind.MODIFIER, say.signed(found), found.end(), found[0][:2] == "- " or bool(found["loose"])
        if not self.has_dice and (found := say.BY_HOW_MUCH.match(self.plain, at)) and found["n"].isdigit():
            yield Kind.MODIFIER, int(found["n"]) * (1 if found["verb"][0] == "g" else -1), found.end(), True
        if found := say.NUMBER.match(self.plain, at):
            yield Kind.NUMBER, int(found[1]), found.end(), False
        if found := say.NOISE.match(self.plain, at):
            yield Kind.GLUE, found[0], found.end(), False
        if found := say.WORD.match(self.plain, at):
            yield from self._word(found[0], found.end(), runs)
            yield Kind.GLUE if found[0] in say.GLUE else Kind.WORD, found[0], found.end(), False
        yield Kind.STOP, self.plain[at], at + 1, False

    def _quoted(self, words: str, end: int) -> Found:
        """Quotes hold a name together where one is expected, and anywhere else they make text."""
        last, in_head = self._last(), not self._has_event
        is_trait = last is Kind.NAME or (in_head and last is Kind.NUMBER) or (last is None and not self._named(words))
        if is_trait and (in_head or self._sides) and matches(words, self._traits.values()):
            return Kind.TRAIT, words, end, False
        has_more = self._sides or last is None or self._listing() or (not in_head and say.START.search(self.plain, end))
        if has_more and (found := self._named(words)):
            return Kind.NAME, found, end, False
        return Kind.QUOTE, words, end, False

    def _whole_name(self, at: int, runs: list[Run]) -> Iterator[Found]:
        """Before all else, since a name may hold a number or any word at all."""
        token = say.TOKEN.match(self.text, at)
        for words, key, end in [*runs, *([Run(token[0], name_key(token[0]), token.end())] if token else [])]:
            if key in self._characters and (self._last() is not Kind.NAME or not matches(words, self._traits.values())):
                yield Kind.NAME, [self._characters[key]], end, False
            elif key in self._packs and not self._in_prose and not self._has_event:
                yield Kind.NAME, [key], end, False

    def _throw(self, at: int) -> Iterator[Found]:
        letter, second = self.plain[at], self.plain[at + 1 : at + 2]
        patterns = (
            [say.FACES_IN_WORDS]
            if letter.isalpha()
            else [say.FIVE_DIGITS, *[say.FIVE_FACES] * (not (letter + second).isdigit())]
        )
        for dice in filter(None, (pattern.match(self.plain, at) for pattern in patterns)):
            # Four digits are a slip of the finger, unless the dice are already given: "finds 1234 crowns".
            faces, is_extra = say.faces(dice), self._has_event and self._last() is not Kind.NAME
            if not is_extra or (len(faces) == 5 and "," not in dice[0][2:3]):
                yield Kind.DICE, faces, dice.end(), False
        for kind, pattern in ((Kind.SUM, say.SUM), (Kind.TOTAL, say.TOTAL)):
            if found := pattern.match(self.plain, at):
                yield kind, say.amount(found), found.end(), self._in_prose and self._has_event

    def _effect(self, at: int, runs: list[Run]) -> Iterator[Found]:
        if found := say.STEPS.match(self.plain, at):
            yield Kind.STEPS, say.signed(found), found.end(), False
        if found := say.RATING.match(self.plain, at):
            yield Kind.RATING, say.amount(found), found.end(), False
        if self.sheets.ruleset.tiers and (found := say.RATED.match(self.plain, at)):
            quote = say.QUOTE.match(self.plain, found.end())
            for words, _, end in [(quote[0][1:-1], "", quote.end())] if quote else self._runs(found.end()):
                if matches(words, self.sheets.ruleset.tiers):
                    yield Kind.RATING, words, end, False
        if found := say.DIFFICULTY.match(self.plain, at):
            yield Kind.DIFFICULTY, str(say.amount(found)), found.end(), bool(found["loose"])
        lead = say.AGAINST.match(self.plain, at)
        for words, key, end in self._runs(lead.end()) if lead else runs:
            if key[0].isalpha() and is_difficulty(self.sheets, words):
                end += self.plain.startswith("+", end) and not self.plain[end + 1 : end + 2].isdigit()
                yield Kind.DIFFICULTY if lead or key[-1].isdigit() else Kind.LEVEL, words, end, False

    def _change(self, at: int, runs: list[Run]) -> Iterator[Found]:
        """`health-3`, `-3 health`, `loses 3 health`, `takes 3 damage` and `heals 3`."""
        for run in runs:
            by_its_start = self.plain[run.end : run.end + 1] in ("+", "-", "=") or not (
                self._in_prose or self._has_event
            )
            if self._is_held(run, by_its_start) and (found := say.AFTER_HELD.match(self.plain, run.end)):
                loose = not found["sign"] and self._in_prose
                yield Kind.CHANGE, Change(run.words, *say.operation(found)), found.end(), loose
        is_possible = any(
            word in self.plain
            for word in (*say.HEALS, "hp", "hit", "dam", "dmg", "exp", *(key[:3] for key in self._held))
        )
        if not is_possible or not (found := say.BEFORE_HELD.match(self.plain, at)):
            return
        verb, is_one, amount = found["verb"] or "", found["n"] in ("a", "an"), str(say.amount(found))
        operator = say.OPERATORS.get(found["sign"]) or say.direction(verb)
        is_one &= "point" not in found[0]
        if is_one and (not operator or (self.has_dice and verb.startswith(say.WIELDS))):
            return  # "fires an arrow" is what the roll was for
        for run in self._runs(found.end()):
            hurts = say.is_harm(run.key) or (verb.startswith(("t", "suf")) and say.is_health(run.key))
            operator = "-=" if hurts and not verb.startswith(say.HEALS) else operator
            if self.plain[run.end : run.end + 1] in ("+", "-") and self.plain[run.end + 1 : run.end + 2].isdigit():
                continue  # in `7 health-3`, the 7 is something else
            if self._is_held(run, False) and (
                operator or found["n"].isdigit() or (not self.has_dice and not self._has_event)
            ):
                yield Kind.CHANGE, Change(run.words, operator, amount), run.end, not found["sign"] or "- " in found[0]
        if verb.startswith(say.HEALS) and not is_one:
            yield Kind.CHANGE, Change("hp", "+=", amount), at + len(found[0].rstrip()), True

    def _word(self, word: str, end: int, runs: list[Run]) -> Iterator[Found]:
        if word in say.EVERYONE and not (word == "all" and self._in_prose):
            yield Kind.NAME, [PARTY], end, False
        # `her 30 65421` is Herbs, and `a 65421` at the start is Ada.
        stands_alone = (not self.terms or (len(word) > 2 and word not in say.ROLLED)) and say.A_TERM.match(
            self.plain, end
        )
        expected = (
            not self._in_prose
            and (not self._has_event or self._sides)
            and (word not in say.SMALL or bool(stands_alone))
        )
        names, traits = self._name(runs, expected), self._trait(runs, expected)
        yield from (
            chain(traits, names)
            if self._last() is Kind.NAME or (self.terms and not self._sides and not self._listing())
            else chain(names, traits)
        )
        for run in runs:
            if run.key in map(name_key, self.sheets.ruleset.tiers):
                yield Kind.TIER, run.words, run.end, False

    def _name(self, runs: list[Run], expected: bool) -> Iterator[Found]:
        """By a whole word of it anywhere; by its start only where a name is expected."""
        expected &= self._sides or self._listing() or all(term.kind is not Kind.NAME for term in self.terms)
        for words, key, end in runs:
            found, last = self._named(words), key.split()[-1]
            if expected and not found and key not in say.SMALL and (once := formerly(self.sheets, words)):
                yield Kind.NAME, once, end, False
            whole = [name for name in found if last in (word[0] for word in say.WORD.finditer(name_key(name)))]
            if whole and key not in say.SMALL:
                yield Kind.NAME, whole, end, False
            elif " " in key and (last.isdigit() or matches(last, self._traits.values())):
                continue  # the last word belongs to the roll
            elif found and (
                expected or (not self._in_prose and key not in say.SMALL and say.A_THROW.match(self.plain, end + 1))
            ):
                yield Kind.NAME, found, end, False

    def _trait(self, runs: list[Run], expected: bool) -> Iterator[Found]:
        for words, key, end in runs:
            if key in self._traits or (expected and matches(words, self._traits.values())):
                yield Kind.TRAIT, words, end, False
            if key not in say.GLUE and (trait := self._stems.get(say.stem(key))):
                yield Kind.TRAIT, say.stem(key), end, not trait.startswith(key)

    def _named(self, words: str) -> list[str]:
        return matches(words, self._characters.values()) if name_key(words) in self._all_names else []

    def _is_held(self, run: Run, by_its_start: bool) -> bool:
        if self._held.intersection(say.forms(run.key)) or say.is_alias(run.key):
            return True
        if not by_its_start or run.key in say.GLUE or run.key in self._traits or not matches(run.key, self._held):
            return False
        return not self._named(run.words) and not (self.has_dice and matches(run.key, self._traits))

    def _runs(self, at: int) -> list[Run]:
        """Those that start here, longest first. A last 's is passed over."""
        runs, end = list[Run](), at
        for _ in range(self._longest):
            if not (found := say.NEXT_WORD.match(self.plain, end)) or (end == at and found.start(1) != at):
                break
            end = found.end()
            for words in [self.text[at : end - 2]] * found[1].endswith("'s") + [self.text[at:end]]:
                runs += [Run(words, key, end)] if (key := name_key(words)) else []
        return runs[::-1]

    def _last(self) -> Kind | None:
        return next((term.kind for term in reversed(self.terms) if term.kind not in MEANINGLESS), None)

    def _listing(self) -> bool:
        """`jain,ma health-2`"""
        return self._last() is Kind.NAME and self.terms[-1].kind in MEANINGLESS and self.terms[-1].value in say.LISTING
