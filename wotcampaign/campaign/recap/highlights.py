"""The moments worth telling first, ranked by exact improbability."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from wotcampaign.campaign.characters import StatusChanged
from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.outcomes import FIVE_SIXES, SUCCESSES

RARE = THROWS // 5  # anything likelier than 1 in 5 is routine, even a critical success
FEWEST, MOST = 3, 5  # highlights to aim for


class Highlight(NamedTuple):
    moment: Moment
    scene: str | None
    about: str | None  # the roll's own note, or else that of the call it answered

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
    def text(self) -> str:
        odds = self.moment.roll and one_in(self.moment.roll)
        return self.moment.text + (f" ({odds})" if odds else "") + (f" — {self.about}" if self.about else "")


def one_in(roll: RollView) -> str | None:
    """Such as `1 in 28`. None for an ordinary result that was likely enough, and for one that the GM overruled."""
    if not roll.rarity or (roll.outcome != roll.dice_outcome and not roll.omen):
        return None
    if roll.rarity <= RARE:
        return f"1 in {THROWS / roll.rarity:,.0f}"
    chance = Fraction(roll.rarity, THROWS).limit_denominator(5)
    extreme = roll.outcome and roll.outcome.tone in ("critical", "catastrophe")
    return f"{chance.numerator} in {chance.denominator}" if extreme and chance < 1 else None


def remarkable(moments: Iterable[Moment]) -> list[Highlight]:
    """A session's rare rolls, crits, catastrophes, deaths and stars: the rarest first, and equals in story order."""
    found, scene, calls = [], None, dict[str, str | None]()
    for moment in moments:
        if moment.type == "scene":
            scene = moment.text
        elif moment.type == "call":
            calls[moment.anchor] = moment.note
        roll = moment.roll
        # However unlikely a near miss was, nobody retells it.
        if _is_pinned(moment) or (roll and one_in(roll) and roll.outcome and roll.outcome.tone != "partial"):
            about = moment.note or next(map(calls.get, moment.answers), None)
            found.append(Highlight(moment, scene, about))
    return sorted(found, key=lambda highlight: highlight.rarity)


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
