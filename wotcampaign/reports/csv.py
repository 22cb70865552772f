"""A row per roll, for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from wotcampaign.campaign.telling import Moment
from wotcampaign.text import guarded

COLUMNS = (
    *("session", "date", "character", "trait", "rating", "difficulty", "modifier", "dice", "sum", "total"),
    *("margin", "outcome", "omen", "automatic", "note", "secret"),
)


def csv_lines(moments: Iterable[Moment]) -> Iterator[bytes]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([COLUMNS], map(_row, moments)):
        writer.writerow(row)
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def _row(moment: Moment) -> list[object]:
    roll = moment.json()
    roll |= {"date": roll["time"], "dice": " ".join(map(str, roll["dice"])), "modifier": roll["modifier"] or None}
    return [_cell(roll[column]) for column in COLUMNS]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return guarded(value) if isinstance(value, str) else value
