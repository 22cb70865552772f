"""A roll in the words and figures that every front end shows."""

from typing import Any, NamedTuple

from wotcampaign.campaign.conditions import effect_label
from wotcampaign.campaign.rolls import Modifier, Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.rules.ruleset import FAILURES, OMENS, OUTCOMES, SUCCESSES, Omen, Outcome, Rating, rating_label


class RollView(NamedTuple):
    trait: str | None
    rating: Rating | None
    modifier: int
    applied: tuple[str, ...]  # each modifier and tier step, with its source
    source: str | None
    faces: tuple[tuple[int, bool], ...]  # as thrown, each with whether it was kept
    sum: int | None
    total: int | None
    difficulty: int | None
    difficulty_label: str | None
    margin: int | None
    outcome: Outcome | None  # the ruling, if there is one
    dice_outcome: Outcome | None
    ruling: str | None  # the GM's reason
    omen: Omen | None
    automatic: bool
    veiled: bool
    npc: bool
    working: str  # the arithmetic
    rarity: int | None  # throws out of 7,776 that end this well, or this badly

    @property
    def attempt(self) -> str:
        """Such as `Climbing 12 vs 30`, or `Body (Trained) vs Hard T14`."""
        rating = "" if self.rating is None else rating_label(self.rating)
        rating = f"({rating})" if self.trait and isinstance(self.rating, str) else rating
        against = f"vs {self.difficulty_label}" if self.difficulty_label else ""
        return " ".join(part for part in (self.trait, rating, against) if part)

    @property
    def verdict(self) -> str:
        if self.outcome is None:
            return ""
        return f"Automatic {self.outcome.label.lower()}" if self.automatic and not self.ruling else self.outcome.label

    def json(self) -> dict[str, Any]:
        plain = (
            "trait",
            "rating",
            "modifier",
            "difficulty",
            "source",
            "sum",
            "total",
            "margin",
            "automatic",
            "npc",
            "ruling",
        )
        return {
            **{name: getattr(self, name) for name in plain},
            "applied": list(self.applied),
            "dice": [face for face, _ in self.faces],
            "kept": [] if self.veiled else [face for face, kept in self.faces if kept],
            "outcome": self.outcome.key if self.outcome else None,
            "dice_outcome": self.dice_outcome.key if self.dice_outcome else None,
            "omen": self.omen.key if self.omen else None,
        }


def view_roll(roll: Roll, sheets: Sheets) -> RollView:
    outcomes = sheets.ruleset.outcomes
    modifier = sum(modifier.value for modifier in roll.modifiers)
    return RollView(
        trait=roll.trait,
        rating=roll.rating,
        modifier=modifier,
        applied=tuple(map(modifier_label, roll.modifiers)),
        source=None if roll.automatic else roll.source,
        faces=()
        if roll.automatic
        else tuple((face, place not in roll.dropped) for place, face in enumerate(roll.dice)),
        sum=roll.sum,
        total=roll.total,
        difficulty=roll.difficulty,
        difficulty_label=None if roll.difficulty is None else sheets.difficulty_label(roll.difficulty),
        margin=roll.margin,
        outcome=outcomes.get(roll.ruling or roll.outcome or ""),
        dice_outcome=outcomes.get(roll.outcome or ""),
        ruling=roll.reason if roll.ruling else None,
        omen=OMENS.get(roll.omen or ""),
        automatic=roll.automatic,
        veiled=roll.veiled,
        npc=roll.character is None or sheets.characters[roll.character].npc,
        working=_working(roll, sheets.ruleset.bonus(roll.rating), modifier),
        rarity=rarity(roll),
    )


def modifier_label(modifier: Modifier) -> str:
    effect = effect_label(modifier.value, modifier.steps)
    return f"{modifier.source}: {effect}" if modifier.source else effect


def rarity(roll: Roll) -> int | None:
    """How many of the 7,776 throws give this omen; else this outcome or one further from the middle."""
    if roll.omen:
        return 1
    if not roll.odds or roll.outcome not in SUCCESSES | FAILURES:
        return None
    place = OUTCOMES.index(roll.outcome)
    return sum(roll.odds[: place + 1] if roll.outcome in SUCCESSES else roll.odds[place:])


def _working(roll: Roll, bonus: int, modifier: int) -> str:
    if roll.automatic:
        return "even five ones would do" if roll.outcome in SUCCESSES else "even five sixes would fall short"
    if roll.sum is None:
        return "" if roll.total is None else str(roll.total)
    added = "".join(f" {'+' if term > 0 else '−'} {abs(term)}" for term in (bonus, modifier) if term)
    return f"{roll.sum}{added} = {roll.total}" if added else str(roll.total)
