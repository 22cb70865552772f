"""The story between the rolls."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction


_text = click.argument("text", nargs=-1, required=True, type=options.PROSE)


@click.command(cls=Logs)
@_text
@options.records
def note(tx: "Transaction", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Write a note, in Markdown."""
    return app.story.note(tx, " ".join(text), **given)


@click.command(cls=Logs)
@click.argument("title", nargs=-1, required=True, type=options.PROSE)
@options.records
def scene(tx: "Transaction", title: tuple[str, ...], **given: Any) -> "Receipt":
    """Begin a scene. It closes the open call."""
    return app.story.scene(tx, " ".join(title), **given)


@click.command(cls=Logs)
@_text
@click.option("--roll", metavar="ID", help="The roll that it follows from.")
@options.answer
@options.records
def cost(tx: "Transaction", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Give a roll its cost or consequence, as an open thread.

    By default the roll is this session's latest omen, or its latest roll that was no success.
    With --yes or --no it is the latest mixed result. In the console: yes but TEXT, or no but TEXT.
    """
    return app.consequences.cost(tx, " ".join(text), **given)


@click.command(cls=Logs)
@_text
@click.option("--roll", metavar="ID", help="The roll that earned it.")
@options.records
def boon(tx: "Transaction", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Say what a critical success, or five sixes, gave.

    By default the roll is this session's latest of those.
    """
    return app.consequences.boon(tx, " ".join(text), **given)


@click.group()
def thread() -> None:
    """Open, resolve and list the story's loose threads."""


@thread.command(cls=Logs)
@_text
@options.records
def add(tx: "Transaction", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Open a thread that follows from no roll."""
    return app.story.open_thread(tx, " ".join(text), **given)


@thread.command(cls=Logs)
@click.argument("thread")
@click.argument("how", nargs=-1, type=options.PROSE)
@options.records
def resolve(tx: "Transaction", thread: str, how: tuple[str, ...], **given: Any) -> "Receipt":
    """Resolve a thread, named by its id or a word in it, and say how."""
    return app.story.resolve_thread(tx, thread, note=" ".join(how), **given)


@click.command(cls=Logs)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--remove", is_flag=True, help="Take the star away.")
def star(tx: "Transaction", ids: tuple[str, ...], remove: bool) -> "Receipt":
    """Put a moment, by default the last, among the recap's highlights."""
    return app.corrections.star(tx, *ids or ["last"], starred=not remove)
