"""Lines kept for later."""

from typing import TYPE_CHECKING

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction

_line = click.argument("line", metavar="LINE", nargs=-1, required=True, type=options.LINE)
_secret = click.option("--secret", is_flag=True, help="Log it in secret when it is played.")


class _Prep(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`prep LINE` is `prep add LINE`, and `prep` is `prep list`."""
        if ctx.resilient_parsing or (args and args[0] in (*self.commands, "--help", "-h")):
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, ["list" if args in ([], ["--json"]) else "add", *args])


@click.group(cls=_Prep)
def prep() -> None:
    """Keep lines for later, and play them when the moment comes.

    They are for your eyes only until then. In the console: prep scene The ford, and later: next.
    """


@prep.command(cls=Logs)
@_line
@_secret
def add(tx: "Transaction", line: tuple[str, ...], secret: bool) -> "Receipt":
    """Keep a line of the console's for later: "note The water runs red."

    It is tried now, and refused if it cannot be read. Once played it is public, unless it says secret.
    """
    from wotcampaign.commands import preparing

    return preparing.add(tx, line, secret)


@prep.command(cls=Logs)
@click.argument("number", metavar="[N]", required=False)
@click.option("--as", "line", metavar="LINE", help="Log this in its place.")
@options.secret
def play(tx: "Transaction", number: str | None, line: str | None, secret: bool) -> "Receipt":
    """Log a prepared line here and now: by default, the first."""
    from wotcampaign.commands import preparing

    return preparing.play(tx, number, line, secret)


@click.command("next", cls=Logs)
@options.secret
def play_next(tx: "Transaction", secret: bool) -> "Receipt":
    """Play the first prepared line."""
    from wotcampaign.commands import preparing

    return preparing.play(tx, secret=secret)


@prep.command(cls=Logs)
@click.argument("number", metavar="N")
@_line
@_secret
def edit(tx: "Transaction", number: str, line: tuple[str, ...], secret: bool) -> "Receipt":
    """Put another line in the place of line N."""
    from wotcampaign.commands import preparing

    return preparing.edit(tx, number, line, secret)


@prep.command(cls=Logs)
@click.argument("number", metavar="N")
@click.argument("to", metavar="TO")
def move(tx: "Transaction", number: str, to: str) -> "Receipt":
    """Move line N to where line TO is, and number them all afresh."""
    return app.prep.move(tx, number, to)


@prep.command(cls=Logs)
@click.argument("numbers", metavar="N...", nargs=-1, required=True)
def drop(tx: "Transaction", numbers: tuple[str, ...]) -> "Receipt":
    """Take lines out of the prep, by number or "all"."""
    return app.prep.drop(tx, *numbers)
