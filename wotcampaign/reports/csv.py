"""A row per roll, for spreadsheets."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from types import SimpleNamespace

from wotcampaign.campaign.events import Entry, local_time
from wotcampaign.campaign.rolls import Roll
from wotcampaign.text import guarded

FIRST_COLUMNS = (
    *("session", "date", "character", "trait", "rating", "difficulty", "modifier", "dice", "sum", "total"),
    *("margin", "outcome", "omen", "automatic", "note", "secret"),
)
COLUMNS = (*FIRST_COLUMNS, "call", "reason", "veiled", "known_as")
RollRow = tuple[str | int | None, ...]
_YES = ("no", "yes")


def roll_row(
    entry: Entry, roll: Roll, who: str, secret: bool, veiled: bool, call: str | None, known_as: str | None
) -> RollRow:
    """`call` is the note of the call that it answers, and `known_as` the players' name for them if it is another."""
    automatic, ruling, note = roll.automatic, roll.ruling, roll.note
    return (
        entry.session, _date(entry.at, entry.utc_offset), _text(who), _text(roll.trait), _text(roll.rating),
        roll.difficulty, roll.modifier or None, "" if automatic else _dice(roll.dice), roll.sum, roll.total,
        roll.margin, ruling or roll.outcome, roll.omen, _YES[automatic], note and guarded(note), _YES[secret],
        call and _text(call), ruling and _text(roll.reason), _YES[veiled], known_as and _text(known_as),
    )  # fmt: skip


def csv_lines(rolls: Iterable[RollRow]) -> Iterator[bytes]:
    writer = csv.writer(SimpleNamespace(write=str.encode))  # writerow returns what write does
    return map(writer.writerow, chain([COLUMNS], rolls))


@lru_cache(maxsize=1024)
def _text(value: str | int | None) -> str | int | None:
    return guarded(value) if isinstance(value, str) else value


@lru_cache(maxsize=1)
def _date(at: str, utc_offset: int) -> str:
    return local_time(at, utc_offset).isoformat()


@cache
def _dice(dice: tuple[int, ...]) -> str:
    return " ".join(map(str, dice))
