"""What the terminal adds to the shared groups: their lists and sheets."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wotcampaign import files
from wotcampaign.cli.options import PATH, with_file, with_view
from wotcampaign.cli.output import SECRET, answer, paint, print_json, say, secret_mark, table
from wotcampaign.commands import options
from wotcampaign.commands.character import character
from wotcampaign.commands.options import CHARACTER
from wotcampaign.commands.prep import prep
from wotcampaign.commands.session import session
from wotcampaign.commands.story import thread
from wotcampaign.text import counted

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.app.view import View

_name = click.argument("name", metavar="NAME", nargs=-1, required=True, type=CHARACTER)


@character.command()
@_name
@with_view
def show(view: "View", name: tuple[str, ...], as_json: bool) -> None:
    """Show one sheet, and where they were first and last seen."""
    from wotcampaign.cli.sheets import sheet_lines

    state = view.state(character=" ".join(name))
    ends = dict(zip(("first", "last"), view.seen(" ".join(name)) or (None, None), strict=True))
    if as_json:
        seen = {f"{end}_seen": at and {"session": at.session, "scene": at.scene} for end, at in ends.items()}
        return print_json(state.sheet(state.characters[0]) | seen)
    say(sheet_lines(state, state.characters[0]))
    for end, at in ({"only": ends["first"]} if ends["first"] == ends["last"] else ends).items():
        if at:
            how = f"{counted(at.rolls, 'roll')}" if at.rolls else "named"
            say(paint(f"  {end.capitalize()} seen: {at.where} ({how})", "faint") + secret_mark(at.secret))


@character.command("import")
@click.argument("path", metavar="FILE", type=PATH)
@click.option("--dry-run", is_flag=True, help="Show what would be logged, and write nothing.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help="Say what a header holds: name, player, description, skill, counter, item, items, npc, secret or skip.",
)
@click.option(
    "--by", type=click.Choice(["row", "column"]), help="What each character has. Default: told by the headers."
)
@click.option("--encoding", metavar="NAME", help="The file's code page, such as cp1250. Default: told by the content.")
@click.option("--npc", is_flag=True, help="They are all the GM's characters.")
@options.new
@options.secret
@options.earlier
@with_file
def import_characters(file: "CampaignFile", path: Path, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Add or update sheets from a spreadsheet.

    It has a character to a row or to a column. Importing it again logs only what has changed in it.
    """
    from wotcampaign.app.importing import sheets
    from wotcampaign.cli.replies import receipt_lines

    with file.transaction(dry_run=dry_run) as tx:
        receipt = sheets.import_characters(tx, path, **given)
    heading = "Would log" * (dry_run and bool(receipt.moments))
    answer(as_json, receipt.json() | {"dry_run": dry_run}, receipt_lines(receipt._replace(heading=heading)))


@character.command("list")
@with_view
def list_characters(view: "View", as_json: bool) -> None:
    """List the characters."""
    from wotcampaign.cli.sheets import role

    state = view.state()
    rows = ((who.name + SECRET * state.is_secret(who), role(state, who)) for who in state.characters)
    lines = table(["character", "player"], rows, left=(0, 1))
    answer(as_json, map(state.sheet, state.characters), lines, "No characters yet.")


@character.command()
@_name
@with_view
def history(view: "View", name: tuple[str, ...], as_json: bool) -> None:
    """Show every change to one sheet."""
    from wotcampaign.cli.moments import by_session

    changes = view.history(" ".join(name))
    answer(as_json, (moment.json() for moment in changes), by_session(changes), "Nothing found.")


@session.command("list")
@with_view
def list_sessions(view: "View", as_json: bool) -> None:
    """List the sessions."""
    from wotcampaign.cli.moments import moment_lines

    openings = view.sessions()
    current = openings[-1] if view.state().sheets.session_open else None
    document = (each.json() | {"number": each.session, "open": each is current} for each in openings)
    answer(
        as_json, document, (moment_lines(each._replace(note="open") if each is current else each) for each in openings)
    )


@thread.command("list")
@with_view
def list_threads(view: "View", as_json: bool) -> None:
    """List the open threads."""
    from wotcampaign.cli.sheets import thread_lines

    state = view.state()
    answer(as_json, state.threads_json(), thread_lines(state), "No open threads.")


@prep.command("list")
@with_file
def list_prep(file: "CampaignFile", as_json: bool) -> None:
    """List the prepared lines."""
    from wotcampaign.cli.sheets import prep_lines

    sheets = file.history().now
    rows = ({"number": n, "id": id, "text": text, "secret": hidden} for id, n, text, hidden in sheets.prep.values())
    answer(as_json, rows, prep_lines(sheets), "Nothing is prepared.")


@prep.command("load")
@click.argument("path", metavar="FILE", type=PATH)
@click.option("--replace", is_flag=True, help="Drop the lines that are prepared now.")
@with_file
def load_prep(file: "CampaignFile", path: Path, replace: bool, as_json: bool) -> None:
    """Prepare the lines of a text file, all of them or none."""
    from wotcampaign.cli.replies import receipt_lines
    from wotcampaign.commands import preparing

    text = files.read_text(path)
    with file.transaction() as tx:
        receipt = preparing.load(tx, text, replace)
    answer(as_json, receipt.json(), receipt_lines(receipt))
