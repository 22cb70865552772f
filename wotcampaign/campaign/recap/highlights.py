"""The moments worth telling first, ranked by exact improbability."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import sqrt
from operator import attrgetter
from typing import NamedTuple

from wotcampaign.campaign.characters import StatusChanged
from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.outcomes import FIVE_SIXES, SUCCESSES
from wotcampaign.text import pack_of

RARE = THROWS // 5  # anything likelier than 1 in 5 is routine, even a critical success
FEWEST, MOST = 3, 5  # highlights to aim for
_SIDES = {"critical": 2, "strong_success": 2, "success": 2, "near_miss": -1, "failure": -2, "catastrophe": -3}
_GRADES = {"critical": 2, "strong_success": 1}
OMEN = 4


class Highlight(NamedTuple):
    moment: Moment
    scene: str | None
    about: str | None  # the roll's own note, or else that of the call it answered
    label: str = ""  # "Best moment"
    won: int = 0  # 1 for the winning roll of a contest, and -1 for the losing one

    @property
    def rarity(self) -> int:
        """Throws out of 7,776; all of them for a moment that is not here for its odds."""
        roll = self.moment.roll
        return roll.rarity if roll and roll.rarity and one_in(roll) else THROWS

    @property
    def fortunate(self) -> bool:
        roll = self.moment.roll
        if roll and roll.omen:
            return roll.omen.key == FIVE_SIXES
        return bool(roll and roll.outcome and roll.outcome.key in SUCCESSES)

    @property
    def standing(self) -> tuple[int, int, int, int, float]:
        """Orders rolls from the worst to the best. docs/recaps.md has it in words."""
        view, roll = self.moment.roll, self.moment.event
        assert view and isinstance(roll, Roll)
        told, fell = (outcome and outcome.key for outcome in (view.outcome, view.dice_outcome))
        side = (OMEN if self.fortunate else -OMEN) if view.omen else _SIDES.get(told or "", 2 * self.won)
        # A success that the GM made greater was no less unlikely for it.
        odds = view.rarity if view.rarity and side * _SIDES.get(fell or "", 0) > 0 else THROWS
        surprise = (THROWS - odds) * (1 if side > 0 else -1)
        dice = ((roll.sum or 0) * THROWS - roll.mean) / sqrt(roll.variance) if roll.variance else 0
        grade = _GRADES.get(told or "", 0)
        return side, surprise * (odds <= RARE), grade, surprise, sum(roll.dice) if view.veiled else dice

    @property
    def is_remarkable(self) -> bool:
        roll = self.moment.roll
        # However unlikely a near miss was, nobody retells it.
        return _is_pinned(self.moment) or bool(roll and roll.outcome and roll.tone != "partial" and one_in(roll))

    @property
    def text(self) -> str:
        odds = self.moment.roll and one_in(self.moment.roll)
        return self.moment.text + (f" ({odds})" if odds else "") + (f" — {self.about}" if self.about else "")


def one_in(roll: RollView) -> str | None:
    """Such as `1 in 28`. None for an ordinary result that was likely enough, and for one that the GM overruled."""
    if not roll.rarity or (roll.outcome != roll.dice_outcome and not roll.omen):
        return None
    if roll.rarity <= RARE:
        return f"1 in {THROWS / roll.rarity:,.0f}"
    if roll.tone not in ("critical", "catastrophe"):
        return None
    chance = Fraction(roll.rarity, THROWS).limit_denominator(5)
    return f"{chance.numerator} in {chance.denominator}" if chance < 1 else None


def farewells(moments: list[Moment]) -> list[Moment]:
    """Who died, retired or returned. Trolloc 3 is not mourned, if the session has others like it."""
    changed = [moment for moment in moments if isinstance(moment.event, StatusChanged)]
    packs = Counter(map(pack_of, {moment.character or "" for moment in moments}) if changed else ())
    return [moment for moment in changed if not (pack := pack_of(moment.character or "")) or packs[pack] < 2]


def candidates(moments: list[Moment]) -> list[Highlight]:
    """A session's rolls, deaths and stars, in story order."""
    found, scene, calls = [], None, dict[str, str | None]()
    mourned = {moment.anchor for moment in farewells(moments)}
    for moment in moments:
        if moment.type == "scene":
            scene = moment.text + " (secret)" * moment.secret
        elif moment.type == "call":
            calls[moment.anchor] = moment.note
        if moment.roll or moment.starred or (moment.anchor in mourned and _is_pinned(moment)):
            found.append(Highlight(moment, scene, moment.note or next(map(calls.get, moment.answers), None)))
        if moment.type == "contest":
            found = _contested(found, moment)
    return found


def _contested(found: list[Highlight], contest: Moment) -> list[Highlight]:
    """Its rolls have no outcome of their own, so they take its result."""
    sides = {
        h.moment.anchor: h.moment.roll.total for h in found if h.moment.roll and h.moment.anchor in contest.answers
    }
    totals = {total for total in sides.values() if total is not None}
    won = {anchor: 1 if total == max(totals) else -1 for anchor, total in sides.items() if len(totals) > 1}
    told = " — ".join(filter(None, (contest.note, contest.text)))
    return [h._replace(won=won[key], about=h.about or told) if (key := h.moment.anchor) in won else h for h in found]


def remarkable(found: Iterable[Highlight]) -> list[Highlight]:
    """Rare rolls, crits, catastrophes, deaths and stars: the rarest first, and equals in story order."""
    return sorted((highlight for highlight in found if highlight.is_remarkable), key=lambda highlight: highlight.rarity)


def worst_to_best(found: Iterable[Highlight]) -> list[Highlight]:
    return contenders(by_standing(found))


def by_standing(found: Iterable[Highlight]) -> list[Highlight]:
    return sorted((highlight for highlight in found if highlight.moment.roll), key=attrgetter("standing"))


def contenders(ranked: Iterable[Highlight]) -> list[Highlight]:
    """The rolls that a best and a worst are chosen from: those whose dice tell, and the party's, if there are any."""
    kinds = defaultdict[tuple[bool, bool], list[Highlight]](list)
    for highlight in ranked:
        if roll := highlight.moment.roll:
            kinds[bool(roll.omen) or roll.total is not None, not roll.npc].append(highlight)
    return kinds[max(kinds)] if kinds else []


def best_and_worst(ranked: list[Highlight]) -> list[Highlight]:
    """Labelled, the best first. A lone roll is both."""
    if len(ranked) < 2:
        return [only._replace(label="Best and worst moment") for only in ranked]
    return [ranked[-1]._replace(label="Best moment"), ranked[0]._replace(label="Worst moment")]


def shortlist(ranked: list[Highlight]) -> list[Highlight]:
    """Pinned moments always stay. Rare rolls fill the room that is left, and routine crits only a thin list."""
    pinned, others, chosen = sum(_is_pinned(highlight.moment) for highlight in ranked), 0, []
    for highlight in ranked:
        if _is_pinned(highlight.moment):
            chosen.append(highlight)
        elif others < (max(MOST - pinned, 2) if highlight.rarity <= RARE else FEWEST - pinned):
            chosen.append(highlight)
            others += 1
    return chosen


def _is_pinned(moment: Moment) -> bool:
    event = moment.event
    death = isinstance(event, StatusChanged) and event.status == "dead"
    return any(each.starred for each in (moment, *moment.sequels)) or death or bool(moment.roll and moment.roll.omen)
