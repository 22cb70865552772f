"""A roll in the words and figures that every front end shows."""

from functools import lru_cache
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
        return _attempt(self.trait, self.rating, self.difficulty_label)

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

    def told(self, who: str) -> str:
        attempt = f"{who} rolls {self.attempt}".strip()
        result = _result(self.total, self.verdict, self.omen)
        return f"{attempt}: {result}" if result else attempt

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


@lru_cache(maxsize=16384)
def _attempt(trait: str | None, rating: Rating | None, against: str | None) -> str:
    label = "" if rating is None else rating_label(rating)
    label = f"({label})" if trait and isinstance(rating, str) else label
    return " ".join(filter(None, (trait, label, against and f"vs {against}")))


@lru_cache(maxsize=4096)
def _result(total: int | None, verdict: str, omen: Omen | None) -> str:
    return ", ".join(filter(None, ("" if total is None else str(total), verdict.lower(), omen and omen.label)))
