"""A roll in the words and figures that every front end shows."""

from typing import Any, NamedTuple

from wotcampaign.rules.outcomes import Omen, Outcome
from wotcampaign.rules.ruleset import Rating, rating_label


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

    @property
    def tone(self) -> str:
        """Its colour. An omen has its own, whatever the outcome."""
        return self.omen.key if self.omen else self.outcome.tone if self.outcome else "plain"

    @property
    def ruled(self) -> bool:
        return bool(self.ruling) or self.outcome != self.dice_outcome

    def json(self) -> dict[str, Any]:
        plain = ("trait", "rating", "modifier", "difficulty", "source", "sum", "total", "margin", "automatic", "npc")
        return {
            **{name: getattr(self, name) for name in (*plain, "ruling")},
            "applied": list(self.applied),
            "dice": [face for face, _ in self.faces],
            "kept": [] if self.veiled else [face for face, kept in self.faces if kept],
            "outcome": self.outcome.key if self.outcome else None,
            "dice_outcome": self.dice_outcome.key if self.dice_outcome else None,
            "omen": self.omen.key if self.omen and not self.veiled else None,
        }
