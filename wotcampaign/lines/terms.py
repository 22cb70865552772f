"""Marking every word of a line that could mean something. What is left is text."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from wotcampaign.campaign.difficulties import is_difficulty
from wotcampaign.campaign.names import PARTY, Names, held_names, matches
from wotcampaign.lines import spellings as say
from wotcampaign.lines.plain import plain
from wotcampaign.lines.words import unquoted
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
FIRM = (*THROWS, Kind.DIFFICULTY, Kind.MODIFIER, Kind.STEPS, Kind.RATING, Kind.CHANGE)


class Term(NamedTuple):
    kind: Kind
    value: Any
    start: int
    end: int
    loose: bool = False  # it is spelled in a way that prose has too


class Change(NamedTuple):
    name: str
    operator: str  # "+=", "-=" or "="; empty if the line does not say
    amount: str


Found = tuple[Kind, Any, int, bool]  # a term, less its start


class Scanner:
    def __init__(self, names: Names, text: str, sides: bool = False) -> None:
        """With `sides`, several characters are expected, so any of them may be given by the start of a name."""
        sheets = names.sheets
        self.sheets, self.text, self.plain, self._sides = sheets, text, plain(text), sides
        self._characters = sheets.character_names()
        self._traits = list(names._replace(secret=True).traits())
        self._held = held_names(sheets, "pools") + held_names(sheets, "items")
        known = (
            *self._characters,
            *self._traits,
            *self._held,
            *sheets.difficulties,
            *sheets.ruleset.tiers,
            "hit points",
        )
        self._longest = max(len(name.split()) for name in known)
        self._by_key = {name_key(name): name for name in self._characters}
        self.terms: list[Term] = []
        self._in_prose = self._has_event = False
        self.has_dice = bool(say.A_THROW.search(self.plain))

    def scan(self, at: int = 0) -> list[Term]:
        while found := say.START.search(self.plain, at):
            kind, value, end, loose = next(self._terms_at(found.start()))
            self.terms.append(Term(kind, value, found.start(), at := end, loose))
            self._has_event |= kind in (*THROWS, Kind.CHANGE)
            self._in_prose = kind is Kind.WORD or (self._in_prose and kind not in (*FIRM, Kind.STOP))
        return self.terms

    def _terms_at(self, at: int) -> Iterator[Found]:
        """The first one counts."""
        if found := say.QUOTE.match(self.plain, at):
            yield self._quoted(unquoted(self.text[at : found.end()]), found.end())
        yield from self._exact_name(at)
        yield from self._throw(at)
        yield from self._effect(at)
        yield from self._change(at)
        yield from self._modifier(at)
        if found := say.NUMBER.match(self.plain, at):
            yield Kind.NUMBER, int(found[1]), found.end(), False
        if found := say.NOISE.match(self.plain, at):
            yield Kind.GLUE, found[0], found.end(), False
        if found := say.WORD.match(self.plain, at):
            yield from self._word(at, found[0])
            yield Kind.GLUE if found[0] in say.GLUE else Kind.WORD, found[0], found.end(), False
        yield Kind.STOP, self.plain[at], at + 1, False

    def _quoted(self, words: str, end: int) -> Found:
        """Quotes hold a name together until the dice, and after them make text."""
        last = self._last()
        follows = say.A_TERM.match(self.plain, end) or not self._has_event
        if last is Kind.NAME and not self._has_event and matches(words, self._traits):
            return Kind.TRAIT, words, end, False
        if (follows and last is not Kind.NAME and (not self.terms or self._sides or self._has_event)) or self._sides:
            if found := matches(words, self._characters):
                return Kind.NAME, found, end, False
        if not self._has_event and last in (None, Kind.NAME, Kind.NUMBER) and matches(words, self._traits):
            return Kind.TRAIT, words, end, False
        if self._sides and last is Kind.NAME and matches(words, self._traits):
            return Kind.TRAIT, words, end, False
        return Kind.QUOTE, words, end, False

    def _throw(self, at: int) -> Iterator[Found]:
        if found := say.DICE.match(self.plain, at):
            faces = say.faces(found)
            # Four digits are a slip of the finger, unless the dice are already given: "finds 1234 crowns".
            if len(faces) == 5 or not self._has_event or self._last() is Kind.NAME:
                yield Kind.DICE, faces, found.end(), False
        for kind, pattern in ((Kind.SUM, say.SUM), (Kind.TOTAL, say.TOTAL)):
            if found := pattern.match(self.plain, at):
                yield kind, say.amount(found), found.end(), self._in_prose and self._has_event

    def _effect(self, at: int) -> Iterator[Found]:
        if found := say.STEPS.match(self.plain, at):
            yield Kind.STEPS, say.signed(found), found.end(), False
        if found := say.RATING.match(self.plain, at):
            yield Kind.RATING, say.amount(found), found.end(), False
        if found := say.DIFFICULTY.match(self.plain, at):
            yield Kind.DIFFICULTY, str(say.amount(found)), found.end(), bool(found["loose"])
        lead = say.AGAINST.match(self.plain, at)
        for words, end in self._runs(lead.end() if lead else at):
            if is_difficulty(self.sheets, words):
                end += self.plain.startswith("+", end) and not self.plain[end + 1 : end + 2].isdigit()
                named = not words[-1].isdigit()
                if lead or named or words[0].isalpha():
                    yield Kind.LEVEL if named and not lead else Kind.DIFFICULTY, words, end, False

    def _change(self, at: int) -> Iterator[Found]:
        """`health-3`, `-3 health`, `loses 3 health`, `takes 3 damage` and `heals 3`."""
        for words, end in self._runs(at):
            found = say.AFTER_HELD.match(self.plain, end)
            tight = bool(found and found["sign"] and found.start("sign") == end)
            if found and self._is_held(words, tight or not (self._in_prose or self._has_event)):
                yield (
                    Kind.CHANGE,
                    Change(words, *say.operation(found)),
                    found.end(),
                    not found["sign"] and self._in_prose,
                )
        if not (found := say.BEFORE_HELD.match(self.plain, at)):
            return
        verb, counted = found["verb"] or "", found["n"] not in ("a", "an")
        operator = say.OPERATORS.get(found["sign"]) or say.direction(verb)
        if (not operator and not found["n"].isdigit() and not verb.startswith("t")) or (self.has_dice and not counted):
            return
        for words, end in self._runs(found.end()):
            if self._is_held(words, False):
                hurt = say.is_harm(words) or (verb.startswith("t") and say.is_health(words))
                operator = "-=" if hurt and not verb.startswith(say.HEALS) else operator
                if operator or counted:
                    loose = not found["sign"] or found["sign"] + " " in found[0]
                    yield Kind.CHANGE, Change(words, operator, str(say.amount(found))), end, loose
        if verb.startswith(say.HEALS) and counted:
            yield Kind.CHANGE, Change("hp", "+=", str(say.amount(found))), len(found[0].rstrip()) + at, True

    def _modifier(self, at: int) -> Iterator[Found]:
        if found := say.MODIFIER.match(self.plain, at):
            yield Kind.MODIFIER, say.signed(found), found.end(), bool(re.fullmatch(r"-\s+\d+", found[0]))

    def _exact_name(self, at: int) -> Iterator[Found]:
        """Before all else, since a name may hold a number or any word at all."""
        token = say.TOKEN.match(self.text, at)
        for words, end in [*self._runs(at), *([(token[0], token.end())] if token else [])]:
            name = self._by_key.get(name_key(words))
            if name and (self._last() is not Kind.NAME or not matches(words, self._traits)):
                yield Kind.NAME, [name], end, False

    def _word(self, at: int, word: str) -> Iterator[Found]:
        last, expected = self._last(), not self._in_prose and (not self._has_event or self._sides)
        if word in say.EVERYONE and not (word == "all" and self._in_prose):
            yield Kind.NAME, [PARTY], at + len(word), False
        readers: list[Callable[[int, bool], Iterator[Found]]] = [self._name, self._trait]
        for read in readers[:: -1 if last is Kind.NAME or (self.terms and not self._sides) else 1]:
            yield from read(at, expected and (word not in say.GLUE or self._stands_alone(at + len(word), word)))
        for words, end in self._runs(at):
            if name_key(words) in map(name_key, self.sheets.ruleset.tiers):
                yield Kind.TIER, words, end, False

    def _stands_alone(self, end: int, word: str) -> bool:
        """`her 30 65421` is Herbs, and `a 65421` at the start is Ada."""
        return (not self.terms or (len(word) > 2 and word not in say.ROLLS)) and bool(say.A_TERM.match(self.plain, end))

    def _name(self, at: int, expected: bool) -> Iterator[Found]:
        for words, end in self._runs(at):
            found, last = matches(words, self._characters), name_key(words).split()[-1]
            whole = [name for name in found if last in say.WORD.findall(name_key(name))]
            expected_here = expected and (
                self._sides or all(term.kind is not Kind.NAME for term in self.terms) or self._listing()
            )
            if " " in words and not whole and (last.isdigit() or matches(last, self._traits)):
                continue  # the last word belongs to the roll
            if whole and words.lower() not in say.SMALL:
                yield Kind.NAME, whole, end, False
            elif found and (expected_here or (not self._in_prose and say.A_THROW.match(self.plain, end + 1))):
                if words.lower() not in say.SMALL or say.A_TERM.match(self.plain, end):
                    yield Kind.NAME, found, end, False

    def _trait(self, at: int, expected: bool) -> Iterator[Found]:
        for words, end in self._runs(at):
            key = name_key(words)
            if key in map(name_key, self._traits) or (
                expected and matches(words, self._traits) and key not in say.SMALL
            ):
                yield Kind.TRAIT, words, end, False
            for stem in say.stems(key) if key not in say.GLUE else ():
                if any(
                    name_key(trait) in (stem, stem + "e", stem + "ing", stem + "s", stem + "ion")
                    for trait in self._traits
                ):
                    yield Kind.TRAIT, stem, end, stem != key

    def _is_held(self, words: str, by_its_start: bool) -> bool:
        key = name_key(words)
        if any(name_key(name) in say.forms(key) for name in self._held) or say.is_alias(key):
            return True
        clash = (
            key in say.GLUE or (matches(words, self._traits) and self.has_dice) or key in map(name_key, self._traits)
        )
        return by_its_start and not clash and bool(matches(words, self._held)) and not matches(words, self._characters)

    def _runs(self, at: int) -> list[tuple[str, int]]:
        """The next few words, longest run first, each with its end. A last 's is passed over."""
        runs, end = [], at
        for _ in range(self._longest):
            if not (found := say.NEXT_WORD.match(self.plain, end)) or (end == at and found.start(1) != at):
                break
            end = found.end()
            if found[1].endswith("'s"):
                runs.append((self.text[at : end - 2], end))
            runs.append((self.text[at:end], end))
        return runs[::-1]

    def _last(self) -> Kind | None:
        return next((term.kind for term in reversed(self.terms) if term.kind not in (Kind.GLUE, Kind.STOP)), None)

    def _listing(self) -> bool:
        """`jain,ma health-2`"""
        return [term.value for term in self.terms[-1:]] == [","] and self._last() is Kind.NAME
