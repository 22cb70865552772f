"""Moments of the story, as the terminal shows them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from wotcampaign.app.base import Receipt
from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.telling import Moment
from wotcampaign.cli.output import paint, print_json_array, say

_LEADS = {
    "call": "Call:",
    "scene": "Scene:",
    "contest": "Opposed:",
    "thread_opened": "Thread:",
    "thread_resolved": "Resolved:",
}
_HEADINGS = ("scene", "session_started", "campaign_started")
_BANNERS = {
    "dark_ones_eyes": ("(·) (·) (·) (·) (·)", "Five ones. The Shadow looks this way."),
    "pattern": ("::: ::: ::: ::: :::", "Five sixes. The threads fall into place."),
}
_INDENT = " " * 6


def show_receipt(receipt: Receipt) -> None:
    if receipt.heading:
        say(paint(f"{receipt.heading}:", "strong"))
    for moment in receipt.moments:
        show_moment(moment, fanfare=not receipt.heading)
    for remark in receipt.remarks:
        say(_INDENT + paint(" ".join(remark.split()), "faint"))


def show_story(moments: Iterable[Moment], fanfare: bool = False) -> None:
    shown = False
    for moment in moments:
        if shown and moment.type in _HEADINGS:
            say()
        show_moment(moment, fanfare)
        shown = True
    if not shown:
        say("Nothing to show.")


def show_by_session(moments: list[Moment], as_json: bool) -> None:
    """For moments picked from all over the story."""
    if as_json:
        return print_json_array(moment.json() for moment in moments)
    for session, told in groupby(moments, lambda moment: moment.session):
        say(paint(f"Session {session}", "faint"))
        show_story(told)
    if not moments:
        say("Nothing found.")


def show_raw(rows: Iterable[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        return print_json_array(rows)
    for row in rows:
        version = f" of #{row['origin']}" if row["replaces"] else ""
        flags = ("", " [void]", " [undone]")[row["void"]] + (" [secret]" if row["secret"] else "")
        head = f"#{row['id']:<4} {row['revised'] or row['at']} s{row['session']} {row['verb']}{version}"
        data = paint(to_json(row["data"]).decode())
        say(f"{paint(head, 'faint')} {paint(row['type'], 'strong')}{paint(flags, 'secret')} {data}")


def show_moment(moment: Moment, fanfare: bool = False) -> None:
    id = paint(f"#{moment.id}".ljust(5), "faint") + " " if moment.id else _INDENT
    marks = [mark for mark, on in (("secret", moment.secret), ("veiled", moment.veiled and not moment.secret)) if on]
    tail = "".join(paint(f" [{mark}]", "secret") for mark in marks) + (
        paint(" ★", "critical") if moment.starred else ""
    )
    note = f" — {paint(moment.note)}" if moment.note else ""
    lines = _roll_lines(moment, moment.roll) if moment.roll else _plain_lines(moment)
    lines[0] += note + tail
    say(id + "\n".join(lines).replace("\n", "\n" + _INDENT))
    if fanfare and moment.roll and moment.roll.omen:
        emblem, words = _BANNERS[moment.roll.omen.key]
        for line in ("", emblem, moment.roll.omen.label.upper(), words, ""):
            say(_INDENT + paint(f"║{line:^50}║" if line else "═" * 52, moment.roll.omen.key))


def _plain_lines(moment: Moment) -> list[str]:
    lead = _LEADS.get(moment.type, "")
    if moment.type == "thread_opened" and moment.character:
        lead = f"Cost of {moment.character}’s roll:"
    line = (paint(lead, "strong") + " " if lead else "") + paint(
        moment.text, "strong" if moment.type in _HEADINGS else ""
    )
    if not moment.entry.event.opens_session:
        return [line]
    summary = getattr(moment.entry.event, "summary", None)
    return [line + paint(f"  {moment.time:%Y-%m-%d}", "faint"), *([paint(summary)] if summary else [])]


def _roll_lines(moment: Moment, roll: RollView) -> list[str]:
    """Kept dice are in square brackets and dropped ones in round, so the two differ without colour."""
    dice = "".join(paint(f"[{face}]", "strong") if kept else paint(f"({face})", "faint") for face, kept in roll.faces)
    result = [dice + (paint(" rolled", "faint") if roll.source == "rolled" else "")] if dice else []
    result += (
        [paint(roll.working, "faint") if roll.automatic else f"{'total' if roll.sum is None else 'sum'} {roll.working}"]
        if roll.working
        else []
    )
    result += [] if roll.margin is None else [f"margin {roll.margin:+}"]
    if roll.outcome:
        result.append(
            paint(roll.verdict, roll.outcome.tone) + (f": {roll.outcome.words}" if roll.outcome.words else "")
        )
    applied = paint(f" ({'; '.join(roll.applied)})") if roll.applied else ""
    lines = [
        f"{paint(moment.character, 'strong')}{', ' + paint(roll.attempt) if roll.attempt else ''}{applied}",
        "  ".join(result),
    ]
    if roll.omen:
        lines.append(paint(f"** {roll.omen.label} **", roll.omen.key))
    if roll.ruling:
        fell = f" (the dice said {roll.dice_outcome.label.lower()})" if roll.dice_outcome else ""
        lines.append(paint(f"GM's ruling{fell}: {roll.ruling}"))
    return lines
