"""What Foundry and Roll20 share: a message holds rolls, each a formula and the faces that it threw."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from wotcampaign.campaign.imports import Formula
from wotcampaign.dice import COUNT
from wotcampaign.errors import CampaignError
from wotcampaign.importers.dates import check_year, zoned
from wotcampaign.importers.record import UNKNOWN_SPEAKER, BadRow, Findings, Record, Source, Where
from wotcampaign.text import quoted

OTHER_DICE = "not five six-sided dice"
OTHER_FORMULA = "5d6 in a formula that neither adds nor keeps dice"
LONGEST_FORMULA = 2_000  # characters, with its label

_TAG = re.compile(r"\[([^\[\]]*)\]")  # 5d6[Climbing]
# The sum ends at the first word that is no term: "5d6 + 12 - Climbing vs 30".
_TERM = r"[({]*(?:\d*d(?:\d|f\b)|\d)[^\s+-]*"
_SUM = re.compile(rf"[-+\s({{]*{_TERM}(?:[\s)}}]*[-+][-+\s({{]*{_TERM})*[\s)}}]*", re.IGNORECASE)
_FIVE_DICE = re.compile(r"(?<![\d.])5d6(?!\d)", re.IGNORECASE)
_KEEPING = re.compile(r"\+5d6(?:([kd])([hl]?)(\d?))?")


class ChatRoll(NamedTuple):
    formula: str  # as typed, so it may end in a label
    faces: Sequence[int]  # of every die, dropped ones too
    total: float | None
    label: str = ""
    secret: bool = False


class Message(NamedTuple):
    where: Where
    id: str
    speaker: str
    milliseconds: float | None  # since 1970
    secret: bool
    rolls: Sequence[ChatRoll]


def add_messages(source: Source, messages: Iterable[Message], findings: Findings) -> None:
    for message in messages:
        source.open_scope(message.id)
        for roll in message.rolls:
            try:
                if record := _record(message, roll, findings):
                    source.add(record, record.dice)
            except CampaignError as error:
                findings.bad.append(BadRow(message.where, error.message))


def _record(message: Message, roll: ChatRoll, findings: Findings) -> Record | None:
    text, label = _split_label(roll.formula[:LONGEST_FORMULA])
    formula = _read_formula(text)
    if formula is None:
        findings.skip(OTHER_FORMULA if _FIVE_DICE.search(text) else OTHER_DICE, quoted(text))
        return None
    if len(roll.faces) != COUNT or not all(1 <= face <= 6 for face in roll.faces):
        raise CampaignError(f"{quoted(text)} has the faces {quoted(' '.join(map(str, roll.faces)))}.")
    total = sum(sorted(roll.faces)[formula.keeps.start : formula.keeps.stop]) + sum(formula.added)
    if roll.total is not None and total != roll.total:
        raise CampaignError(f"{quoted(text)} has the total {roll.total:g}, but its dice make {total}.")
    return Record(
        message.where,
        message.speaker.strip() or UNKNOWN_SPEAKER,
        time=None if message.milliseconds is None else _time(message.milliseconds),
        secret=message.secret or roll.secret,
        dice=tuple(roll.faces),
        note=" ".join(f"{roll.label} {label}".split()) or None,
        formula=formula,
    )


def _split_label(typed: str) -> tuple[str, str]:
    """`5d6+12[Climbing] vs 30` as `5d6+12` and `Climbing vs 30`."""
    tags, text = _TAG.findall(typed), _TAG.sub("", typed).strip()
    found = _SUM.match(text)
    if found is None or text[found.end() :].startswith(tuple("*/%^<>=!,")):
        return text, ""
    return found[0].strip(), " ".join([*tags, text[found.end() :].lstrip("#-: ")])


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
