"""What the GM says was wrong with an event."""

from collections.abc import Callable
from typing import NamedTuple

from wotcampaign import limits
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, check_note, check_text


class Edits(NamedTuple):
    """Named like the flags of `wot amend`. None leaves a thing as it is."""

    character: str | None = None
    npc: bool | None = None
    trait: str | None = None
    difficulty: int | str | None = None
    dice: Throw | None = None
    mod: int | str | None = None
    rating: Rating | None = None
    outcome: str | None = None
    reason: str | None = None
    regrade: bool | None = None
    answer: str | None = None
    values: tuple[str, ...] | None = None
    absent: tuple[str, ...] | None = None
    new: bool = False
    text: str | None = None
    note: str | None = None
    title: str | None = None
    summary: str | None = None
    description: str | None = None
    name: str | None = None
    player: str | None = None

    def given(self) -> list[str]:
        return [name for name, value in zip(self._fields, self, strict=True) if value is not None and name != "new"]


# Edits that replace the field of their own name, and the check on each.
WORDING: dict[str, Callable[[str], str | None]] = {
    "text": lambda text: check_text(text, "text"),
    "note": check_note,
    "title": lambda text: check_name(text, "title", limits.TITLE),
    "summary": lambda text: check_note(text, "summary"),
    "description": lambda text: check_note(text, "description"),
    "name": check_name,
    "player": lambda text: check_name(text) if text.strip() else None,
}
