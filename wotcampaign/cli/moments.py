"""Moments of the story, as the terminal shows them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.telling import Moment
from wotcampaign.cli.output import paint, print_json_array, say
from wotcampaign.rules.outcomes import FIVE_ONES, FIVE_SIXES

_HEADINGS = ("scene", "session_started", "campaign_started")
_OMENS = {FIVE_ONES: ("(·) (·) (·) (·) (·)", "Five ones."), FIVE_SIXES: ("::: ::: ::: ::: :::", "Five sixes.")}
INDENT = " " * 6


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
    id = paint(f"#{moment.id}".ljust(5), "faint") + " " if moment.id else INDENT
    secret = vars(moment.event).get("hidden", False) if moment.event.backstage else moment.secret  # once it is played
    marks = [mark for mark, on in (("secret", secret), ("veiled", moment.veiled and not moment.secret)) if on]
    tail = "".join(paint(f" [{mark}]", "secret") for mark in marks) + (
        paint(" ★", "critical") if moment.starred else ""
    )
    note = f" — {paint(moment.note)}" if moment.note else ""
    lines = _roll_lines(moment, moment.roll) if moment.roll else _plain_lines(moment)
    lines[0] += note + tail
    say(id + "\n".join(lines).replace("\n", "\n" + INDENT))
    if fanfare and moment.roll and (omen := moment.roll.omen):
        emblem, dice = _OMENS[omen.key]
        lines = [emblem, omen.label.upper(), f"{dice} {omen.words}".strip()]
        width = max(50, *(len(line) + 2 for line in lines))
        for line in ("", *lines, ""):
            say(INDENT + paint(f"║{line:^{width}}║" if line else "═" * (width + 2), omen.key))


def _plain_lines(moment: Moment) -> list[str]:
    label = moment.label.removeprefix("The ")
    lead = label and f"{label[0].upper()}{label[1:]}:"
    line = (paint(lead, "strong") + " " if lead else "") + paint(
        moment.text, "strong" if moment.type in _HEADINGS else ""
    )
    date = paint(f"  {moment.time:%Y-%m-%d}", "faint") if moment.event.opens_session else ""
    more = vars(moment.event).get("description" if moment.type == "character_added" else "summary")
    return [line + date, *([paint(more)] if more else [])]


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
