"""What the terminal adds to the shared groups: their lists and sheets."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli.options import with_file, with_view
from wotcampaign.cli.output import print_json, print_json_array, print_table, say
from wotcampaign.commands import options
from wotcampaign.commands.character import character
from wotcampaign.commands.options import CHARACTER
from wotcampaign.commands.session import session
from wotcampaign.commands.story import thread

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.app.view import View

_name = click.argument("name", metavar="NAME", nargs=-1, required=True, type=CHARACTER)


@character.command()
@_name
@with_view
def show(view: "View", name: tuple[str, ...], as_json: bool) -> None:
    """Show one sheet."""
    from wotcampaign.cli.sheets import show_sheet

    state = view.state(character=" ".join(name))
    if as_json:
        print_json(state.sheet(state.characters[0]))
    else:
        show_sheet(state, state.characters[0])


@character.command("import")
@click.argument("path", metavar="FILE", type=click.Path(readable=False, path_type=Path))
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
@options.records
@with_file
def import_characters(file: "CampaignFile", path: Path, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Add or update sheets from a spreadsheet.

    It has a character to a row or to a column. Importing it again logs only what has changed in it.
    """
    from wotcampaign.app.importing import sheets
    from wotcampaign.cli.replies import show_receipt

    with file.transaction(dry_run=dry_run) as tx:
        receipt = sheets.import_characters(tx, path.expanduser(), **given)
    if as_json:
        return print_json(receipt.json() | {"dry_run": dry_run})
    show_receipt(receipt._replace(heading="Would log" * (dry_run and bool(receipt.moments))))


@character.command("list")
@with_view
def list_characters(view: "View", as_json: bool) -> None:
    """List the characters."""
    from wotcampaign.cli.sheets import SECRET, role

    state = view.state()
    if as_json:
        print_json_array(map(state.sheet, state.characters))
    elif state.characters:
        rows = [(who.name + (SECRET if state.is_secret(who) else ""), role(who)) for who in state.characters]
        print_table(["character", "player"], rows, left=(0, 1))
    else:
        say("No characters yet.")


@character.command()
@_name
@with_view
def history(view: "View", name: tuple[str, ...], as_json: bool) -> None:
    """Show every change to one sheet."""
    from wotcampaign.cli.moments import show_by_session

    show_by_session(view.history(" ".join(name)), as_json)


@session.command("list")
@with_view
def list_sessions(view: "View", as_json: bool) -> None:
    """List the sessions."""
    from wotcampaign.cli.moments import show_moment

    openings = view.sessions()
    current = openings[-1] if view.state().sheets.session_open else None
    if as_json:
        return print_json_array(each.json() | {"number": each.session, "open": each is current} for each in openings)
    for opening in openings:
        show_moment(opening._replace(note="open") if opening is current else opening)


@thread.command("list")
@with_view
def list_threads(view: "View", as_json: bool) -> None:
    """List the open threads."""
    from wotcampaign.cli.sheets import show_threads

    state = view.state()
    if as_json:
        print_json_array(state.json()["threads"])
    elif state.sheets.threads:
        show_threads(state)
    else:
        say("No open threads.")
