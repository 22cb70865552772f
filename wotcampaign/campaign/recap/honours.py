"""Firsts, records and awards. Ties are shared, thin data wins nothing, and neither do NPCs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.statistics import FEW_ROLLS, Figures, Statistics
from wotcampaign.campaign.tally import Line, Roller, Tally, line_key
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import percent
from wotcampaign.rules.outcomes import SUCCESSES
from wotcampaign.text import counted

ESTABLISHED = 20  # rolls by the party before a session can be said to break a record
STREAK = 4  # the shortest run worth a mention
CLOSE = 1  # the widest margin that is still a close call
JUDGED = 5  # a character's rolls before they can be the luckiest or the most cursed
LUCKY = 1  # standard deviations from the mean; any nearer, and the figures say "about average"


class Honour(NamedTuple):
    key: str
    title: str
    holders: dict[str, Moment | None]  # by name, each with the roll that earned it if one did
    detail: str


class Measure(NamedTuple):
    """Something that a record is kept of. Higher is always further."""

    title: str
    of_roll: Callable[[Roll, Roller], int | None]
    so_far: Callable[[Roller], int | None]
    least: int
    words: str


MEASURES = {
    "total": Measure("Highest total", lambda roll, _: roll.total, lambda r: r.highest_total, 1, "a total of {}"),
    "triumph": Measure("Widest success", lambda roll, _: roll.margin, lambda r: r.best_margin, 1, "{} to spare"),
    "fall": Measure(
        "Hardest fall", lambda roll, _: -(roll.margin or 0), lambda r: -(r.worst_margin or 0), 1, "{} short"
    ),
    "streak": Measure(
        "Longest streak",
        lambda roll, r: r.streak if roll.odds else None,
        lambda r: r.best_streak,
        STREAK,
        "{} successes in a row",
    ),
    "drought": Measure(
        "Longest drought",
        lambda roll, r: -r.streak if roll.odds else None,
        lambda r: -r.worst_streak,
        STREAK,
        "{} failures in a row",
    ),
}


@dataclass
class Best:
    """The highest score yet, and the first roll with which each holder reached it."""

    score: tuple[int, ...] = ()
    holders: dict[str, Moment | None] = field(default_factory=dict)

    def offer(self, score: tuple[int, ...], name: str, moment: Moment | None = None) -> None:
        if score > self.score:
            self.score, self.holders = score, {}
        if score == self.score:
            self.holders.setdefault(name, moment)


@dataclass
class RecordBook:
    """The best rolls of a session, or of a whole campaign."""

    bests: dict[str, Best] = field(default_factory=lambda: {key: Best() for key in MEASURES})
    closest: Best = field(default_factory=Best)

    def enter(self, moment: Moment, roll: Roll, tally: Tally) -> None:
        """`tally` is the campaign's, just after this roll: a streak can run on from last session."""
        name, roller = moment.character or "", tally.rollers[line_key(roll)[0]]
        for key, measure in MEASURES.items():
            if (value := measure.of_roll(roll, roller)) is not None and value >= measure.least:
                self.bests[key].offer((value,), name, moment)
        if roll.outcome in SUCCESSES and roll.margin is not None and 0 <= roll.margin <= CLOSE and not roll.ruling:
            # Among equal margins, the longer odds made the closer call.
            self.closest.offer((-roll.margin, -sum(roll.odds[: len(SUCCESSES)])), name, moment)

    def absorb(self, later: "RecordBook") -> None:
        for mine, theirs in zip(
            (*self.bests.values(), self.closest), (*later.bests.values(), later.closest), strict=True
        ):
            for name, moment in theirs.holders.items():
                mine.offer(theirs.score, name, moment)

    def records(self) -> list[Honour]:
        return [
            Honour(key, MEASURES[key].title, best.holders, MEASURES[key].words.format(*best.score))
            for key, best in self.bests.items()
            if best.holders
        ]

    def broken(self, standing: dict[str, int]) -> Iterator[Honour]:
        """The records that beat or equal those that stood before."""
        for record in self.records():
            (value,), old = self.bests[record.key].score, standing.get(record.key)
            if old is not None and value >= old:
                against = "equalling the record" if value == old else f"beating the record of {old}"
                yield record._replace(title=f"Record: {record.title.lower()}", detail=f"{record.detail}, {against}")


def standing_records(party: list[Roller]) -> dict[str, int]:
    if sum(line.thrown for roller in party for line in roller.lines.values()) < ESTABLISHED:
        return {}
    best = {key: max(measure.so_far(roller) or 0 for roller in party) for key, measure in MEASURES.items()}
    return {key: value for key, value in best.items() if value > 0}


def firsts(moment: Moment, roll: Roll, tally: Tally) -> Iterator[Honour]:
    """What this roll is the first of. `tally` is the campaign's, just before it."""
    view = moment.roll
    if view is None:
        return
    holder: dict[str, Moment | None] = {moment.character or "": moment}
    everyone = (line for roller in tally.rollers.values() for line in roller.lines.values())
    if view.omen and not any(view.omen.key in line.omens for line in everyone):
        yield Honour("first", "A campaign first", holder, view.omen.label)
    elif (outcome := view.outcome) and outcome.tone in ("critical", "catastrophe") and not (view.npc or view.omen):
        own = tally.rollers.get(line_key(roll)[0], Roller()).lines.values()
        if any(outcome.key in line.outcomes for line in own):
            return
        if not any(outcome.key in line.outcomes for line in everyone):
            yield Honour("first", "A campaign first", holder, outcome.label)
        elif (rolls := sum(line.rolls for line in own)) >= FEW_ROLLS:  # early on, every roll is somebody's first
            yield Honour("own_first", "A personal first", holder, f"{outcome.label}, after {rolls:,} rolls without one")


def awards(figures: Statistics, book: RecordBook) -> Iterator[Honour]:
    party = [character for character in figures.characters if not character.npc]
    if sum(character.figures.line.thrown for character in party) < FEW_ROLLS:
        return
    judged = [character.figures for character in party if character.figures.line.thrown >= JUDGED]
    if len(party) > 1:
        yield from _luck_award("luckiest", "Luckiest", [who for who in judged if (who.luck_z or 0) >= LUCKY])
        yield from _luck_award("cursed", "Most cursed", [who for who in judged if (who.luck_z or 0) <= -LUCKY])
    if book.closest.holders:
        margin, chance = (-part for part in book.closest.score)
        detail = f"{margin or 'nothing'} to spare, on a chance of {percent(chance)}"
        yield Honour("closest", "Closest call", book.closest.holders, detail)
    streak = Best()
    for character in party:
        if character.roller.best_streak >= STREAK:
            streak.offer((character.roller.best_streak,), character.figures.name)
    if streak.holders:
        yield Honour("streak", MEASURES["streak"].title, streak.holders, MEASURES["streak"].words.format(*streak.score))


def _luck_award(key: str, title: str, rivals: list[Figures]) -> Iterator[Honour]:
    def distance(who: Figures) -> Fraction:  # squared and exact, so that a tie is a tie
        return Fraction(who.line.surplus**2, who.line.variance)

    furthest = max(map(distance, rivals), default=None)
    if winners := [who for who in rivals if distance(who) == furthest]:
        line = winners[0].line
        detail = f"{pips_words(line)} over {line.thrown:,} rolls" if len(winners) == 1 else "level on luck"
        yield Honour(key, title, {who.name: None for who in winners}, detail)


def pips_words(line: Line) -> str:
    pips = round(line.surplus / THROWS)
    return f"{counted(abs(pips), 'pip')} {'above' if pips > 0 else 'below'} average" if pips else "right on average"
