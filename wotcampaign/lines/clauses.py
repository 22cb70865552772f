"""What a line says of one character, or of several at once."""

from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from wotcampaign.campaign.marks import find_mark
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word

_NO_SHORT_FORM = {"traits": "set", "conditions": "condition"}
_PLAIN_MODIFIER = 5  # a larger one could be taken for a rating, so it is spelled out


class SheetChange(NamedTuple):
    kind: str  # "pools", "items", "traits" or "conditions"
    text: str  # Health-=3


@dataclass
class Clause:
    who: list[str] = field(default_factory=list)
    trait: str | None = None
    difficulty: str | None = None
    modifier: int = 0
    steps: int = 0
    rating: Rating | None = None
    throw: Throw | None = None
    claimed: int | None = None  # a sum or a total given beside the dice, which they must make
    asks_for_dice: bool = False  # "roll" stands where the dice would
    changes: list[SheetChange] = field(default_factory=list)
    note: str | None = None

    @property
    def effect(self) -> str:
        return f"{self.modifier:+}" + (f" {self.steps:+}tier" if self.steps else "")

    def words(self) -> list[str]:
        """In a spelling that has only one reading, and without the note."""
        words = [word for name in self.who for word in (name, "and")][:-1]
        words += [self.trait] if self.trait else []
        words += [] if self.rating is None else ["rating", str(self.rating)]
        words += ["vs", self.difficulty] if self.difficulty else []
        words += ["mod"] * (self.modifier > _PLAIN_MODIFIER) + [f"{self.modifier:+}"] if self.modifier else []
        words += [f"{self.steps:+}tier"] if self.steps else []
        if self.throw:
            source, dice, said = self.throw
            words += ["".join(map(str, dice))] if dice else ["sum", str(said)] if source == "sum" else [f"={said}"]
        words += [] if self.claimed is None else [f"={self.claimed}"]
        words += ["roll"] if self.asks_for_dice and not self.throw else []
        for change in self.changes:
            words += change.text.split()
        return words


class Line(NamedTuple):
    clauses: list[Clause]
    secret: bool = False
    command: str | None = None  # where the words turn out to be another command's
    text: str = ""  # for a note

    def parameters(self) -> dict[str, object]:
        """What to change in the command that was typed, for it to have this reading and no other."""
        changes: dict[str, object] = {"secret": True} if self.secret else {}
        changes |= {"command": self.command} if self.command else {}
        if self.command == "note":
            return changes | {"text": (self.text,)}
        if self.command == "character retire":
            return changes | {"who": ",".join(self.clauses[0].who), "dead": True}
        for clause, (kind, verb) in product(self.clauses, _NO_SHORT_FORM.items()):
            if texts := tuple(change.text for change in clause.changes if change.kind == kind):
                who = ",".join(clause.who)
                return changes | {"command": f"character {verb}", "who": who, "changes": texts, "note": clause.note}
        notes, words = {clause.note for clause in self.clauses}, []
        for clause in self.clauses:
            words += clause.words()
            if len(notes) > 1 and clause.note:
                words.append(as_word(clause.note, always=True))
        if len(notes) == 1 and (note := notes.pop()):
            changes |= {"note": note, "as_typed": find_mark(note) is not None and not self.secret}
        return changes | {"words": tuple(words)}
