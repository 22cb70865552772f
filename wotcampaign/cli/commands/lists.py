"""What the terminal adds to the shared groups: their lists and sheets."""

from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import with_view
from wotcampaign.cli.output import print_json, print_json_array, print_table, say
from wotcampaign.commands.character import character
from wotcampaign.commands.options import CHARACTER
from wotcampaign.commands.session import session
from wotcampaign.commands.story import thread

if TYPE_CHECKING:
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
