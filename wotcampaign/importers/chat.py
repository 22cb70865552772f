"""What Foundry and Roll20 share: a message holds rolls, each a formula and the faces that it threw."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from pydantic import ValidationError

from wotcampaign.campaign.imports import BREAK, Formula
from wotcampaign.dice import COUNT
from wotcampaign.errors import CampaignError
from wotcampaign.importers import cells
from wotcampaign.importers.dates import check_year, zoned
from wotcampaign.importers.markup import cause
from wotcampaign.importers.record import UNKNOWN_SPEAKER, BadRow, Findings, Record, Source, Where
from wotcampaign.text import quoted

OTHER_DICE = "not five six-sided dice"
OTHER_FORMULA = "5d6 in a formula that neither adds nor keeps dice"
LONGEST_FORMULA = 2_000  # characters, with its label

_TAG = re.compile(r"\[([^\[\]]*)\]")  # 5d6[Climbing]
# The sum ends at the first word that is no term: "5d6 + 12 - Climbing vs 30".
_TERM = r"[({]*(?:\d*d(?:\d|f\b)|\d)[^\s+,;:#-]*"
_SUM = re.compile(rf"[-+\s({{]*{_TERM}(?:[\s)}}]*[-+][-+\s({{]*{_TERM})*[\s)}}]*", re.IGNORECASE)
_MORE_ARITHMETIC = re.compile(r"[*/%^<>=!]|,\s*(?:[\d({]|d\d)|[-+][-+\s({]*(?:(?i:floor|ceil|round|abs)\b|[a-z]+\(|@)")
_FIVE_DICE = re.compile(r"(?<![\d.])5d6(?!\d)", re.IGNORECASE)
_KEEPING = re.compile(r"\+5d6(?:([kd])([hl]?)(\d?))?")


class ChatRoll(NamedTuple):
    formula: str  # as typed, so it may end in a label
    faces: Sequence[int]  # of every die, dropped ones too
    total: float | None
    label: str = ""
    secret: bool = False
    unseen: bool = False


class Message(NamedTuple):
    speaker: str
    milliseconds: float | None  # since 1970
    secret: bool
    rolls: Sequence[ChatRoll]
    unseen_words: str = ""


Stored = tuple[Where, str, Callable[[], Message | None]]  # a message's id, and what reads it if it holds a roll
Outcome = Record | BadRow | tuple[str, str]  # or why a roll is skipped, and an example


def add_messages(source: Source, stored: Iterable[Stored], findings: Findings) -> None:
    """A database file is a journal: the last line for an id wins, and may delete it."""
    latest: dict[str, tuple[Outcome, ...]] = {}
    for where, id, read in stored:
        try:
            if message := read():
                latest[id] = tuple(_outcomes(where, message))
            else:
                latest.pop(id, None)
        except (ValidationError, CampaignError) as error:
            latest[id] = (BadRow(where, cause(error)),)
    for id in list(latest):
        source.open_scope(id)
        for outcome in latest.pop(id):
            if isinstance(outcome, Record):
                source.add(outcome, outcome.dice)
            elif isinstance(outcome, BadRow):
                findings.bad.append(outcome)
            else:
                findings.skip(*outcome)


def _outcomes(where: Where, message: Message) -> Iterator[Outcome]:
    for roll in message.rolls:
        text, comment, tags = _split_label(roll.formula[:LONGEST_FORMULA])
        faces, formula = " ".join(map(str, roll.faces)), _read_formula(text)
        if formula is None:
            why = OTHER_FORMULA if _FIVE_DICE.search(text) else OTHER_DICE
            yield (why, quoted(text)) if text else ("a roll with no formula", str(where))
            continue
        total = sum(sorted(roll.faces)[formula.keeps.start : formula.keeps.stop]) + sum(formula.added)
        if len(roll.faces) != COUNT or not all(1 <= face <= 6 for face in roll.faces):
            yield BadRow(where, f"{quoted(text)} has the faces {quoted(faces)}.")
        elif roll.total is not None and total != roll.total:
            yield BadRow(where, f"{quoted(text)} has the total {roll.total:g}, but its dice make {total}.")
        else:
            pieces = (" ".join(piece.split()) for piece in (*roll.label.split(BREAK), *tags, comment))
            yield Record(
                where,
                intern(message.speaker.strip() or UNKNOWN_SPEAKER),
                time=None if message.milliseconds is None else _time(message.milliseconds),
                secret=message.secret or roll.secret or any(map(cells.marks_a_secret, (roll.label, comment))),
                dice=cells.dice(faces),
                note=intern(BREAK.join(filter(None, pieces))) or None,
                formula=formula,
                unseen=roll.unseen,
                unseen_words=message.unseen_words,
            )


@lru_cache(maxsize=1024)
def _split_label(typed: str) -> tuple[str, str, list[str]]:
    """`5d6+12[Climbing]-2[Hurt] vs 30` as `5d6+12-2`, `vs 30` and the tags. A modifier's tag keeps its brackets."""
    parts, text = _TAG.split(typed), _TAG.sub("", typed).strip()
    found = _SUM.match(text)
    if found is None or _MORE_ARITHMETIC.match(text, found.end()):
        return text, "", []
    signs = (re.sub("[^-+]", "", "".join(parts[:place:2])) for place in range(1, len(parts), 2))
    tags = [tag if before in ("", "+") else f"[{tag}]" for before, tag in zip(signs, parts[1::2], strict=True)]
    return found[0].strip(), text[found.end() :].lstrip("#-:,; "), tags


@lru_cache(maxsize=1024)
def _read_formula(text: str) -> Formula | None:
    """None unless it is one 5d6, perhaps keeping some of them, and whole numbers."""
    text = "".join(text.lower().split())
    if re.search(r"-[({][^)}]*\d[-+]", text):  # dropping these brackets would change a sign
        return None
    keeps, added = [], []
    for signs, term in re.findall(r"([-+]+)([^-+]*)", "+" + re.sub(r"[(){}]", "", text)):
        signed = "+-"[signs.count("-") % 2] + term
        if re.fullmatch(r"[-+][0-9]{1,9}", signed):
            added.append(int(signed))
        elif dice := _KEEPING.fullmatch(signed):
            keeps.append(_keeps(*dice.groups()))
        else:
            return None
    return Formula(keeps[0], tuple(added)) if len(keeps) == 1 else None


def _keeps(verb: str | None, end: str, number: str) -> range:
    """Places in the sorted hand. `k` alone keeps the highest and `d` alone drops the lowest."""
    if verb is None:
        return range(COUNT)
    count = min(int(number or 1), COUNT)
    kept, lowest = (count, end == "l") if verb == "k" else (COUNT - count, end == "h")
    return range(kept) if lowest else range(COUNT - kept, COUNT)


def _time(milliseconds: float) -> datetime:
    try:
        seconds = milliseconds // 1000 if milliseconds > 1e11 else milliseconds // 1  # a script may have converted it
        return zoned(check_year(datetime.fromtimestamp(seconds, UTC)).astimezone())
    except (ValueError, OverflowError, OSError):
        raise CampaignError(f"The timestamp {milliseconds:.0f} is no time.") from None
