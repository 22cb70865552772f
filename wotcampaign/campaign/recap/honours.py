"""Firsts, records and awards. Ties are shared, thin data wins nothing, and neither do NPCs."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.statistics import FEW_ROLLS, Statistics
from wotcampaign.campaign.tally import Roller, Tally, line_key
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import percent
from wotcampaign.rules.outcomes import SUCCESSES

ESTABLISHED = 20  # rolls by the party before a session can be said to break a record
STREAK = 4  # the shortest run worth a mention
CLOSE = 1  # the widest margin that is still a close call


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
    carried: dict[str, int] = field(default_factory=dict)  # by anchor: the earlier session in which a streak began

    def enter(self, moment: Moment, roll: Roll, tally: Tally) -> None:
        """`tally` is the campaign's, just after this roll: a streak can run on from last session."""
        name, roller = moment.character or "", tally.rollers[line_key(roll)[0]]
        for key, measure in MEASURES.items():
            if (value := measure.of_roll(roll, roller)) is not None and value >= measure.least:
                self.bests[key].offer((value,), name, moment)
        if roller.streak_began != moment.session:
            self.carried[moment.anchor] = roller.streak_began
        close = roll.outcome in SUCCESSES and roll.margin is not None and 0 <= roll.margin <= CLOSE and not roll.ruling
        if close and (chance := sum(roll.odds[: len(SUCCESSES)])) < THROWS:  # what could not fail was never close
            # Among equal margins, the longer odds made the closer call.
            self.closest.offer((-(roll.margin or 0), -chance), name, moment)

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
                detail = ", ".join([record.detail, *self._beginnings(record), against])
                yield record._replace(title=f"Record: {record.title.lower()}", detail=detail)

    def _beginnings(self, record: Honour) -> Iterator[str]:
        """A streak can be longer than its holder's list of rolls."""
        for name, moment in record.holders.items() if record.key in ("streak", "drought") else ():
            if moment and (began := self.carried.get(moment.anchor)) is not None:
                when = "last session" if began == moment.session - 1 else f"in session {began}"
                yield f"begun {when}" + f" by {name}" * (len(record.holders) > 1)


def standing_records(party: list[Roller]) -> dict[str, int]:
    if sum(line.thrown for roller in party for line in roller.lines.values()) < ESTABLISHED:
        return {}
    best = {key: max(measure.so_far(roller) or 0 for roller in party) for key, measure in MEASURES.items()}
    return {key: value for key, value in best.items() if value > 0}


def firsts(moment: Moment, roll: Roll, tally: Tally, party: Container[int | None]) -> Iterator[Honour]:
    """What this roll is the first of. `tally` is the campaign's, just before it."""
    view = moment.roll
    if view is None:
        return
    holder: dict[str, Moment | None] = {moment.character or "": moment}
    everyone = (line for roller in tally.rollers.values() for line in roller.lines.values())
    if view.omen and view.omen.key not in tally.glimpsed and not any(view.omen.key in line.omens for line in everyone):
        yield Honour("first", "A campaign first", holder, view.omen.label)
    elif (outcome := view.outcome) and outcome.tone in ("critical", "catastrophe") and not (view.npc or view.omen):
        own = tally.rollers.get(line_key(roll)[0], Roller()).lines.values()
        if any(outcome.key in line.outcomes for line in own):
            return
        ours = (
            line for roller in tally.rollers.values() if roller.character in party for line in roller.lines.values()
        )
        if not any(outcome.key in line.outcomes for line in ours):
            yield Honour("first", "A campaign first", holder, outcome.label)
        elif (rolls := sum(line.rolls for line in own)) >= FEW_ROLLS:  # early on, every roll is somebody's first
            yield Honour("own_first", "A personal first", holder, f"{outcome.label}, after {rolls:,} rolls without one")


def awards(figures: Statistics, book: RecordBook) -> Iterator[Honour]:
    party = [character for character in figures.characters if not character.npc]
    if sum(character.figures.line.thrown for character in party) < FEW_ROLLS:
        return
    fortunes = {who.figures.name: found for who in party if len(party) > 1 and (found := who.figures.fortune)}
    for key, title, lean in (("luckiest", "Luckiest", 1), ("cursed", "Most cursed", -1)):
        if rivals := {name: found for name, found in fortunes.items() if found.lean == lean}:
            rarest = min(rivals.values(), key=lambda found: found.lead.chance)
            level = [name for name, found in rivals.items() if found.lead.chance == rarest.lead.chance]
            yield Honour(key, title, dict.fromkeys(level), rarest.rank_words)
    if book.closest.holders:
        margin, chance = (-part for part in book.closest.score)
        detail = f"{margin or 'nothing'} to spare, on a roll that succeeds {percent(chance)} of the time"
        yield Honour("closest", "Closest call", book.closest.holders, detail)
    streak = Best()
    for character in party:
        if character.roller.best_streak >= STREAK:
            streak.offer((character.roller.best_streak,), character.figures.name)
    if streak.holders:
        yield Honour("streak", MEASURES["streak"].title, streak.holders, MEASURES["streak"].words.format(*streak.score))
