"""The Tally fold: everything that statistics need, counted one roll at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import add, attrgetter
from typing import ClassVar

from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.rolls import Roll
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import OMEN_HANDS
from wotcampaign.rules.outcomes import FAILURES, OUTCOMES, SUCCESSES
from wotcampaign.text import name_key


@dataclass(slots=True)
class Line:
    """One roller's counts in one trait. Lines add up."""

    trait: str | None = None
    rolls: int = 0
    outcomes: dict[str, int] = field(default_factory=dict)  # as the story has them: rulings and automatic results too
    omens: dict[str, int] = field(default_factory=dict)
    typed: list[int] = field(default_factory=lambda: [0] * 6)  # faces, ones first
    rolled: list[int] = field(default_factory=lambda: [0] * 6)
    automatic: int = 0
    veiled: int = 0
    rulings: int = 0
    # Rolls that were thrown, against their own exact distributions.
    thrown: int = 0
    surplus: int = 0  # kept sums above their means, times 7,776
    variance: int = 0  # times 7,776 squared
    pools: dict[int, int] = field(default_factory=dict)  # rolls by their mean, which says which dice were kept
    # Thrown rolls that had a difficulty, in the order of OUTCOMES.
    actual: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))  # as the dice fell
    expected: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))  # times 7,776
    chances: dict[int, int] = field(default_factory=dict)  # rolls by how many throws would have succeeded

    @property
    def successes(self) -> int:
        return sum(self.actual[: len(SUCCESSES)])


@dataclass(slots=True)
class Roller:
    """A character, or an NPC with no sheet: their lines, and what depends on the order of their rolls."""

    character: int | None = None
    npc: str | None = None
    lines: dict[str, Line] = field(default_factory=dict)
    streak: int = 0  # successes in a row, or failures when negative
    streak_began: int = 0  # in this session
    best_streak: int = 0
    worst_streak: int = 0  # zero or negative
    highest_total: int | None = None
    best_margin: int | None = None
    worst_margin: int | None = None
    first_session: int = 0
    last_session: int = 0
    last_turn: int = 0  # how many rolls the table had made by this roller's latest


def line_key(roll: Roll) -> tuple[str, str]:
    """Which roller a roll counts for, and which of their lines."""
    return _line_key(roll.character, roll.npc, roll.trait)


@lru_cache(maxsize=4096)
def _line_key(character: int | None, npc: str | None, trait: str | None) -> tuple[str, str]:
    return f"npc:{name_key(npc)}" if npc else str(character), name_key(trait or "")


_PLACE = {outcome: place for place, outcome in enumerate(OUTCOMES)}


@dataclass(slots=True)
class Tally:
    scope: ClassVar[str] = "rolls"

    rolls: int = 0
    rollers: dict[str, Roller] = field(default_factory=dict)
    glimpsed: list[str] = field(default_factory=list)  # the omens that have shown through a veil

    def apply(self, entry: Entry) -> str | None:
        if type(entry.event) is Roll:
            self.count(entry.event, entry.session)
        return None

    def count(self, roll: Roll, session: int) -> None:
        key, trait = line_key(roll)
        roller = self.rollers.get(key) or self.rollers.setdefault(
            key, Roller(roll.character, roll.npc, first_session=session)
        )
        line = roller.lines.get(trait) or roller.lines.setdefault(trait, Line(roll.trait))
        self.rolls += 1
        line.rolls += 1
        roller.last_session, roller.last_turn = session, self.rolls
        outcome, kept, total, margin = roll.outcome, roll.sum, roll.total, roll.margin
        if ruling := roll.ruling:
            line.rulings += 1
        if told := ruling or outcome:
            line.outcomes[told] = line.outcomes.get(told, 0) + 1
        if kept is None and roll.automatic:
            line.automatic += 1
            return
        faces = line.rolled if roll.source == "rolled" else line.typed
        for face in roll.dice:
            faces[face - 1] += 1
        if roll.veiled:
            line.veiled += 1
            if (glimpse := OMEN_HANDS.get(roll.dice)) and glimpse not in self.glimpsed:
                self.glimpsed.append(glimpse)
        if kept is None or total is None:
            return
        line.thrown += 1
        line.surplus += kept * THROWS - (mean := roll.mean)
        line.variance += roll.variance
        line.pools[mean] = line.pools.get(mean, 0) + 1
        if omen := roll.omen:
            line.omens[omen] = line.omens.get(omen, 0) + 1
        if roller.highest_total is None or total > roller.highest_total:
            roller.highest_total = total
        if outcome and margin is not None:
            _count_grade(roller, line, outcome, margin, roll.odds)


def _count_grade(roller: Roller, line: Line, outcome: str, margin: int, odds: tuple[int, ...]) -> None:
    line.actual[_PLACE[outcome]] += 1
    line.expected = [*map(add, line.expected, odds)]
    chance = odds[0] + odds[1] + odds[2]
    line.chances[chance] = line.chances.get(chance, 0) + 1
    if roller.best_margin is None or margin > roller.best_margin:
        roller.best_margin = margin
    if roller.worst_margin is None or margin < roller.worst_margin:
        roller.worst_margin = margin
    if outcome in SUCCESSES:
        roller.streak = streak = roller.streak + 1 if roller.streak > 0 else 1
        if streak > roller.best_streak:
            roller.best_streak = streak
    elif outcome in FAILURES:
        roller.streak = streak = roller.streak - 1 if roller.streak < 0 else -1
        if streak < roller.worst_streak:
            roller.worst_streak = streak
    else:
        roller.streak = 0
    if abs(roller.streak) == 1:
        roller.streak_began = roller.last_session


def add_lines(each: Iterable[Line]) -> Line:
    total, lines = Line(), list(each)
    for name in ("rolls", "automatic", "veiled", "rulings", "thrown", "surplus", "variance"):
        setattr(total, name, sum(map(attrgetter(name), lines)))
    for name in ("typed", "rolled", "actual", "expected"):
        setattr(total, name, list(map(sum, zip(getattr(total, name), *map(attrgetter(name), lines), strict=True))))
    for name in ("outcomes", "omens", "pools", "chances"):
        counts = getattr(total, name)
        for key, count in chain.from_iterable(map(dict.items, map(attrgetter(name), lines))):
            counts[key] = counts.get(key, 0) + count
    return total


def tally_of(story: Iterable[Entry]) -> Tally:
    tally = Tally()
    for entry in story:
        tally.apply(entry)
    return tally
