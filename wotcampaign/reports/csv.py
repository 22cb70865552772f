"""A row per roll, for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from wotcampaign.campaign.telling import Moment
from wotcampaign.text import guarded

FIRST_COLUMNS = (
    *("session", "date", "character", "trait", "rating", "difficulty", "modifier", "dice", "sum", "total"),
    *("margin", "outcome", "omen", "automatic", "note", "secret"),
)
COLUMNS = (*FIRST_COLUMNS, "call", "reason", "veiled", "known_as")


class RollRow(NamedTuple):
    moment: Moment
    call: str | None  # the note of the call that it answers
    known_as: str | None  # the name that players know the character by, if it is another


def csv_lines(rolls: Iterable[RollRow]) -> Iterator[bytes]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([COLUMNS], map(_row, rolls)):
        writer.writerow(row)
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def _row(row: RollRow) -> list[object]:
    roll = row.moment.json()
    roll |= {"date": roll["time"], "dice": " ".join(map(str, roll["dice"])), "modifier": roll["modifier"] or None}
    roll |= {"call": row.call, "reason": roll["ruling"], "known_as": row.known_as}
    return [_cell(roll[column]) for column in COLUMNS]


def _cell(value: object) -> object:
    if type(value) is bool:
        return "yes" if value else "no"
    return guarded(value) if type(value) is str else value
