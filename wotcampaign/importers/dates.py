"""Dates as people type them and spreadsheets save them. Which of 01/02 is the month is never guessed."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache

from dateutil import parser

from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

YEARS = range(1971, 2200)
HINT = "Write dates like 2024-03-09 19:30, or leave the column out with: --column date="

_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d|(?:\d\d?\w{0,2} (?:of )?[A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?\w{0,2}),? \d{4}")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")  # a workbook's days since 1900, saved with no format
_EPOCH = re.compile(r"\d{10}(?:\d{3})?")
_CLOCK = r"\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m"
_NAME, _OFFSET = r"(?![ap]\.?m\b)[a-z]{1,5}", r"[-+]\d\d?(?::?\d\d)?\b"
# Beside an offset a zone's name adds nothing, and dateutil would take the sign the POSIX way round.
_NAMED_OFFSET = re.compile(rf"({_CLOCK}) ?\(?(?:{_NAME})? ?({_OFFSET})\)?(?: \(.*\)| {_NAME}$)?", re.IGNORECASE)
# Hours from UTC. CST, BST and IST are not here: each names several zones.
ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "EET": 2}
ZONES |= {"EEST": 3, "MEZ": 1, "MESZ": 2, "MSK": 3, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}


def order_shown(text: str) -> str | None:
    """The order that this date alone proves. Dots are only ever written with the day first."""
    if found := _NUMERIC.search(text):
        return "mdy" if int(found[3]) > 12 else "dmy" if int(found[1]) > 12 or found[2] == "." else None
    return None


@lru_cache(maxsize=256)
def day_in(title: str) -> datetime | None:
    """`The Ways - 6 March 2021`"""
    found = _WHOLE_DATE.search(title[:200])
    with suppress(CampaignError):
        return parse_date(found[0], None, True) if found else None
    return None


@lru_cache(maxsize=256)
def is_clock(text: str, zones: bool) -> bool:
    zone = rf"(?: ?\(?(?:{_NAME})? ?(?:{_OFFSET})?\)?)" if zones else ""
    return re.fullmatch(f"(?:{_CLOCK}){zone}", text, re.IGNORECASE) is not None


@lru_cache(maxsize=256)
def parse_date(text: str, order: str | None, zones: bool) -> datetime:
    """To the second, and with a zone only if the text gives one. Rows' keys are made without `zones`' names."""
    try:
        time = _parse(text, order, zones) + timedelta(milliseconds=500)
        time.utcoffset()  # raises if the offset is a day or more
        return check_year(time.replace(microsecond=0))
    except (ValueError, ArithmeticError, OSError):
        raise CampaignError(f"{quoted(text)} is not a date with a day, a month and a year.", HINT) from None


def zoned(time: datetime) -> datetime:
    """With its own offset, else the local one of its day. Equal zones are shared, as a long log has many."""
    aware = time if time.tzinfo else time.astimezone()
    return aware.replace(tzinfo=_zone(aware.utcoffset() or timedelta()))


_zone = lru_cache(timezone)


def check_year(time: datetime) -> datetime:
    if time.year not in YEARS:
        raise ValueError(time.year)
    return time


def _parse(text: str, order: str | None, zones: bool) -> datetime:
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10])).astimezone()
    if _SERIAL.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(days=float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if len(text) > 100:
        raise ValueError(text)
    numeric = _NUMERIC.search(text)
    if numeric and order is None and int(numeric[1]) != int(numeric[3]):
        raise CampaignError(
            f"The date {quoted(text)} could have the day or the month first.",
            "Say which with --dates dmy or --dates mdy.",
        )
    if numeric and int(numeric[3 if order == "dmy" else 1]) > 12:
        raise CampaignError(f"The date {quoted(text)} is not in the order {order}, as the others are.", HINT)
    if zones:
        text = _NAMED_OFFSET.sub(r"\1 \2", text.replace("−", "-"))
    text = re.sub(r"(?:GMT|UTC)([-+][\d:]+)(?: \(.*\))?", r"\1", text)

    def offset(name: str | None, seconds: int | None) -> int | None:
        if not zones or not name or seconds is not None:
            return seconds
        if name not in ZONES:
            hint = "Put its offset in its place, such as -06:00, or delete the name if the time is local."
            raise CampaignError(f"The {name} in {quoted(text)} does not name one time zone.", hint)
        return ZONES[name] * 3600

    # A part that is missing comes from the default, so two defaults show it up.
    one, other = (
        parser.parse(text, default=default, dayfirst=bool(numeric) and order == "dmy", tzinfos=offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other:
        raise ValueError(text)
    return one
