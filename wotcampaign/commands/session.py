"""Sessions."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction


@click.group()
def session() -> None:
    """Start, end and list sessions."""


@session.command(cls=Logs)
@click.argument("title", nargs=-1, type=options.PROSE)
@click.option("--number", metavar="N", type=int, help="Its number. Default: the next.")
@click.option(
    "--absent", multiple=True, type=options.CHARACTER, help="Leave a character out of the party; repeat for more."
)
def start(tx: "Transaction", title: tuple[str, ...], **given: Any) -> "Receipt":
    """Start the next session, and print a brief for it."""
    return app.sessions.start_session(tx, " ".join(title), **given)


@session.command(cls=Logs)
def end(tx: "Transaction") -> "Receipt":
    """End the session. Notes and sheet changes still join it."""
    return app.sessions.end_session(tx)


@session.command(cls=Logs)
def resume(tx: "Transaction") -> "Receipt":
    """Carry on with the last session, after its end or a long pause."""
    return app.sessions.resume_session(tx)


def _attends(command: options.Function) -> options.Function:
    return click.argument("who", metavar="NAME", type=options.WHO)(options.note(options.placed(command)))


@session.command(cls=Logs)
@_attends
def join(tx: "Transaction", who: str, **given: Any) -> "Receipt":
    """Bring in someone who was away. So does a roll of theirs."""
    return app.sessions.join_session(tx, who, **given)


@session.command(cls=Logs)
@_attends
def leave(tx: "Transaction", who: str, **given: Any) -> "Receipt":
    """Take someone out of the party for the rest of the session."""
    return app.sessions.leave_session(tx, who, **given)


@session.command(cls=Logs)
@click.argument("text", nargs=-1, required=True, type=options.PROSE)
@options.one_session("Summarise an earlier session.")
def summary(tx: "Transaction", text: tuple[str, ...], session: int | None) -> "Receipt":
    """Write the summary that opens the session's recap."""
    return app.sessions.summarise(tx, " ".join(text), session)


@session.command(cls=Logs)
@click.argument("id")
@click.argument("title", nargs=-1, type=options.PROSE)
def split(tx: "Transaction", id: str, title: tuple[str, ...]) -> "Receipt":
    """Divide two evenings logged as one: a new session starts at event ID."""
    return app.sessions.split_session(tx, id, " ".join(title))
