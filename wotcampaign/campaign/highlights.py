"""The moments worth telling first, ranked by exact improbability."""

from collections.abc import Iterable
from typing import NamedTuple

from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.ruleset import PATTERN, SUCCESSES

RARE = THROWS // 5  # anything likelier than 1 in 5 is routine, even a critical success
MOST = 5  # omens and the GM's stars are never cut to make this number


class Highlight(NamedTuple):
    moment: Moment
    scene: str | None
    about: str | None  # the roll's own note, or else that of the call it answered

    @property
    def rarity(self) -> int:
        """Throws out of 7,776; all of them for a moment that is here only for its star."""
        roll = self.moment.roll
        return roll.rarity if roll and roll.rarity and one_in(roll) else THROWS

    @property
    def fortunate(self) -> bool:
        roll = self.moment.roll
        if roll and roll.omen:
            return roll.omen == PATTERN
        return bool(roll and roll.outcome and roll.outcome.key in SUCCESSES)

    @property
    def text(self) -> str:
        odds = self.moment.roll and one_in(self.moment.roll)
        return self.moment.text + (f" ({odds})" if odds else "") + (f" — {self.about}" if self.about else "")


def one_in(roll: RollView) -> str | None:
    """Such as `1 in 28`. None for a routine result, and for one that the GM overruled."""
    if not roll.rarity or roll.rarity > RARE or (roll.outcome != roll.dice_outcome and not roll.omen):
        return None
    return f"1 in {THROWS / roll.rarity:,.0f}"


def remarkable(moments: Iterable[Moment]) -> list[Highlight]:
    """Every rare roll and starred moment of a session: the rarest first, and equals in story order."""
    found, scene, calls = [], None, dict[int | None, str | None]()
    for moment in moments:
        if moment.type == "scene":
            scene = moment.text
        elif moment.type == "call":
            calls[moment.entry.origin] = moment.note
        if moment.starred or (moment.roll and one_in(moment.roll)):
            event = moment.entry.event
            found.append(
                Highlight(moment, scene, moment.note or (calls.get(event.call) if isinstance(event, Roll) else None))
            )
    return sorted(found, key=lambda highlight: highlight.rarity)


def shortlist(ranked: list[Highlight]) -> list[Highlight]:
    return [
        highlight
        for place, highlight in enumerate(ranked)
        if place < MOST or highlight.moment.starred or (highlight.moment.roll and highlight.moment.roll.omen)
    ]
