"""Corrections. Each is a new event, and can itself be undone."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction


_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)
# The log as a screen showed it, so that a roll that has just landed is not the one taken back.
_since = click.option("--since", type=int, hidden=True)


@click.command(cls=Logs)
@_since
def undo(tx: "Transaction", since: int | None) -> "Receipt":
    """Take back the last command. Repeat it to go further back."""
    return app.undo.undo(tx, since)


@click.command(cls=Logs)
@_since
def redo(tx: "Transaction", since: int | None) -> "Receipt":
    """Bring back what undo took."""
    return app.undo.redo(tx, since)


@click.command(cls=Logs)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--character", type=options.CHARACTER, help="Whose roll or change it was.")
@click.option("--npc/--no-npc", default=None, help="A roller with no sheet; or make a character an NPC.")
@click.option("--trait", type=options.TRAITS, metavar="TRAIT", help="Of a roll, a call or a condition.")
@click.option("--difficulty", metavar="D", help="Of a roll; or of a call, with the rolls that answered it.")
@click.option("--dice", metavar="65421", help="A roll's dice.")
@click.option("--sum", metavar="N", help="A roll's sum.")
@click.option("--total", metavar="N", help="A roll's total.")
@click.option("--roll", is_flag=True, help="Have the program roll the dice that are needed.")
@click.option("--mod", metavar="N", help="A roll's modifier, or its tier steps.")
@click.option("--rating", metavar="R", help="A roll's rating or tier.")
@click.option("--outcome", metavar="KEY", help='A ruling that overrides the dice, with --reason; "none" withdraws it.')
@click.option("--reason", type=options.PROSE, help="Why you ruled so.")
@options.answer
@click.option("--value", "values", metavar="CHANGE", multiple=True, help="What a change should have been: Health-=4.")
@click.option("--regrade", is_flag=True, help="Grade later rolls again from the amended sheet or rule.")
@click.option("--text", type=options.PROSE, help="The words of a note, scene, thread or description.")
@click.option("--title", type=options.PROSE, help="Of a session or a scene.")
@click.option("--name", type=options.PROSE, help="Of a character or the campaign.")
@click.option("--player", type=options.PROSE, help="Who plays a new character.")
@click.option("--absent", multiple=True, type=options.CHARACTER, help='Who missed a session; "" for nobody.')
@click.option("--date", type=options.TIME, help="When it happened.")
@options.one_session("Move it to another session.")
@click.option("--after", metavar="ID", help="Move it to just after this event.")
@options.note
@options.new
@click.option("--secret", is_flag=True, help="Hide it as well.")
def amend(tx: "Transaction", ids: tuple[str, ...], **edits: Any) -> "Receipt":
    """Correct an event, by default the last; or several in the same way.

    A roll is graded again under the house rules of its day, and from the sheet as it then was.
    """
    if edits["npc"] is None and all(value is None or value is False or value == () for value in edits.values()):
        from wotcampaign.commands.slips import doubt_unnamed_edit

        doubt_unnamed_edit(ids, tx.logged)
    return app.amendments.amend(tx, *ids or ["last"], **edits)


@click.command(cls=Logs)
@_ids
def void(tx: "Transaction", ids: tuple[str, ...]) -> "Receipt":
    """Strike events out of the story."""
    return app.corrections.void(tx, *ids)


@click.command(cls=Logs)
@_ids
def restore(tx: "Transaction", ids: tuple[str, ...]) -> "Receipt":
    """Bring back events that were voided."""
    return app.corrections.restore(tx, *ids)


@click.command(cls=Logs)
@_ids
def hide(tx: "Transaction", ids: tuple[str, ...]) -> "Receipt":
    """Make events secret."""
    return app.corrections.hide(tx, *ids)


@click.command(cls=Logs)
@_ids
def reveal(tx: "Transaction", ids: tuple[str, ...]) -> "Receipt":
    """Let the players see secret events, or a secret character by name."""
    return app.corrections.reveal(tx, *ids)
