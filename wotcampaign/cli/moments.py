"""Moments of the story, as the terminal shows them."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.telling import Moment
from wotcampaign.cli.output import INDENT, paint, secret_mark
from wotcampaign.rules.outcomes import FIVE_ONES, FIVE_SIXES

_HEADINGS = ("scene", "session_started", "campaign_started")
_OMENS = {FIVE_ONES: ("(·) (·) (·) (·) (·)", "Five ones."), FIVE_SIXES: ("::: ::: ::: ::: :::", "Five sixes.")}
_ID = paint("#%-4d", "faint") + " "


def story_lines(moments: Iterable[Moment]) -> Iterator[str]:
    return ("\n" * bool(at and each.type in _HEADINGS) + moment_lines(each) for at, each in enumerate(moments))


def by_session(moments: list[Moment]) -> Iterator[str]:
    """For moments picked from all over the story."""
    for session, told in groupby(moments, lambda moment: moment.session):
        yield from (paint(f"Session {session}", "faint"), *story_lines(told))


def raw_line(row: dict[str, Any]) -> str:
    version = f" of #{row['origin']}" if row["replaces"] else ""
    flags = ("", " [void]", " [undone]")[row["void"]] + (" [secret]" if row["secret"] else "")
    head = f"#{row['id']:<4} {row['revised'] or row['at']} s{row['session']} {row['verb']}{version}"
    data = paint(to_json(row["data"]).decode())
    return f"{paint(head, 'faint')} {paint(row['type'], 'strong')}{paint(flags, 'secret')} {data}"


def moment_lines(moment: Moment, fanfare: bool = False) -> str:
    roll, secret = moment.roll, moment.secret
    first, *more = _roll_lines(moment, roll) if roll else _plain_lines(moment)
    if moment.note:
        first += f" — {paint(moment.note)}"
    if secret and moment.event.backstage:  # what matters is whether it will be, once it is played
        secret = vars(moment.event).get("hidden", False)
    if secret or moment.veiled:
        first += secret_mark(secret, moment.veiled)
    if moment.starred:
        first += paint(" ★", "critical")
    if fanfare and roll and (omen := roll.omen):
        emblem, dice = _OMENS[omen.key]
        lines = [emblem, omen.label.upper(), f"{dice} {omen.words}".strip()]
        width = max(50, *(len(line) + 2 for line in lines))
        more += (paint(f"║{line:^{width}}║" if line else "═" * (width + 2), omen.key) for line in ("", *lines, ""))
    id = _ID % moment.id if moment.id else INDENT
    return id + "\n".join([first, *more]).replace("\n", "\n" + INDENT)


def _plain_lines(moment: Moment) -> list[str]:
    label = moment.label.removeprefix("The ")
    lead = label and f"{label[0].upper()}{label[1:]}:"
    line = (lead and paint(lead, "strong") + " ") + paint(moment.text, "strong" if moment.type in _HEADINGS else "")
    date = paint(f"  {moment.time:%Y-%m-%d}", "faint") if moment.event.opens_session else ""
    more = vars(moment.event).get("description" if moment.type == "character_added" else "summary")
    return [line + date, *([paint(more)] if more else [])]


def _roll_lines(moment: Moment, roll: RollView) -> list[str]:
    result = [_dice(roll.faces, roll.source == "rolled")] if roll.faces else []
    if roll.automatic:
        result.append(paint(roll.working, "faint"))
    elif roll.working:
        result.append(f"{'total' if roll.sum is None else 'sum'} {roll.working}")
    if roll.margin is not None:
        result.append(f"margin {roll.margin:+}")
    if outcome := roll.outcome:
        result.append(paint(roll.verdict, outcome.tone) + (outcome.words and paint(f": {outcome.words}")))
    attempt, applied = roll.attempt, paint(f" ({'; '.join(roll.applied)})") if roll.applied else ""
    lines = [f"{paint(moment.character, 'strong')}{attempt and ', '}{paint(attempt)}{applied}", "  ".join(result)]
    if roll.omen:
        lines.append(paint(f"** {roll.omen.label} **", roll.omen.key))
    if roll.ruling:
        fell = f" (the dice said {roll.dice_outcome.label.lower()})" if roll.dice_outcome else ""
        lines.append(paint(f"GM's ruling{fell}: {roll.ruling}"))
    return lines


@cache
def _dice(faces: tuple[tuple[int, bool], ...], rolled: bool) -> str:
    """Kept dice are in square brackets and dropped ones in round, so the two differ without colour."""
    dice = (paint(f"[{face}]", "strong") if kept else paint(f"({face})", "faint") for face, kept in faces)
    return "".join(dice) + paint(" rolled" * rolled, "faint")
