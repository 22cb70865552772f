"""Looking back through the story and the sheets."""

import re
import sys
from itertools import groupby
from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import players, with_file, with_view
from wotcampaign.cli.output import answer, paint, print_json, say, say_all
from wotcampaign.commands import options

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.app.view import View

_character = click.option("--character", type=options.CHARACTER, help="Only this character.")


def _range(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", value)):
        raise click.BadParameter(f"{value!r} is neither a session such as 3 nor a range such as 2-5.")
    return int(found[1]), int(found[2] or found[1])


_sessions = click.option("--session", metavar="N|A-B", callback=_range, help="Only these sessions.")


@click.command()
@_sessions
@_character
@click.option("-n", "--last", metavar="N", type=click.IntRange(1, 10**9), help="Only the last N.")
@click.option("--raw", is_flag=True, help="Every stored event, with its corrections.")
@players
@with_file
def log(
    file: "CampaignFile",
    session: tuple[int, int] | None,
    character: str | None,
    last: int | None,
    raw: bool,
    players: bool,
    as_json: bool,
) -> None:
    """Show the story, with corrections applied."""
    from wotcampaign.app.upkeep import raw_log
    from wotcampaign.cli.moments import raw_line, story_lines

    if raw and (players or character):
        message = "--raw is the whole log, secrets included, so it takes neither --players nor --character."
        raise click.UsageError(message)
    if raw:
        rows = raw_log(file, session, last)
        if as_json:
            return print_json(rows)
        for row in rows:  # one by one, so that a damaged file shows all that can be read
            say(raw_line(row))
        return None
    moments = file.view(players).log(session, character, last=last)
    answer(as_json, (moment.json() for moment in moments), story_lines(moments), "Nothing to show.")


@click.command()
@_sessions
@_character
@click.option("--step", is_flag=True, help="Wait for a key after each moment; q stops.")
@click.option("--gm", is_flag=True, help="Include secrets.")
@with_file
def replay(
    file: "CampaignFile", session: tuple[int, int] | None, character: str | None, step: bool, gm: bool, as_json: bool
) -> None:
    """Retell the campaign for the players, with each sheet change."""
    from wotcampaign.cli.moments import moment_lines
    from wotcampaign.cli.sheets import sheet_lines

    view = file.view(players=not gm)
    moments, names = view.log(session, character), view.state().sheets.characters
    if as_json:
        return print_json(moment.json() for moment in moments)
    step = step and sys.stdin.isatty()
    if step:
        say(paint("Any key goes on; q stops.", "faint"), err=True)
    states = view.states(session)
    for number, group in groupby(moments, lambda moment: moment.session):
        told = list(group)
        for moment in told if step else ():
            say(moment_lines(moment, fanfare=True))
            if click.getchar() in "qQ":
                return None
        lines = [] if step else [moment_lines(moment, fanfare=True) for moment in told]
        state = next(state for state in states if state.sheets.session == number)
        changed = {moment.character for moment in told if moment.changes}
        if sheets := [sheet_lines(state, who) for who in state.characters if names[who.id].name in changed]:
            lines += [paint(f"\nSheets after session {number}", "faint"), *sheets]
        say("\n".join([*lines, ""]))


@click.command()
@options.text()
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, 10**9), default=50, show_default=True, help="Show the latest N."
)
@with_view
def search(view: "View", text: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find anything that you have written: notes, names, items, prep."""
    from wotcampaign.cli.moments import by_session

    found = view.search(" ".join(text), limit=limit + 1)
    if len(found) > limit:
        say(paint(f"These are the latest {limit}. There are more: raise --limit.", "faint"), err=True)
        del found[0]
    answer(as_json, (moment.json() for moment in found), by_session(found), "Nothing found.")


@click.command()
@click.option("--at", metavar="ID", help="As the table saw it at this event.")
@options.one_session("At the end of this session.")
@with_view
def state(view: "View", at: str | None, session: int | None, as_json: bool) -> None:
    """Show every sheet, now or in the past."""
    from wotcampaign.cli.sheets import section, sheet_lines, thread_lines, whereabouts

    state = view.state(at=at, session=session)
    if as_json:
        return print_json(state.json())
    say(paint(f"{state.sheets.name} · {whereabouts(state.sheets)}", "faint"))
    say_all([*(sheet_lines(state, who) for who in state.characters), *section("Open threads", thread_lines(state))])


@click.command()
@click.argument("start", metavar="FROM")
@click.argument("end", metavar="[TO]", default="last")
@with_view
def diff(view: "View", start: str, end: str, as_json: bool) -> None:
    """Show how the sheets changed between two points.

    A point is an event id, or s3 for the end of session 3. TO is now by default.
    """
    from wotcampaign.cli.sheets import diff_lines

    changed = view.diff(start, end)
    characters = [{"name": who.name, "changes": [each._asdict() for each in changes]} for who, changes in changed]
    answer(as_json, {"characters": characters}, diff_lines(changed), "No sheet changed.")
