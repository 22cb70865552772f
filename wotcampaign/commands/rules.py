"""House rules."""

from typing import TYPE_CHECKING

import click

from wotcampaign import app
from wotcampaign.commands.orders import Logs

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction


@click.group()
def rules() -> None:
    """Show, set or export the rules and named difficulties."""


@rules.command("set", cls=Logs)
@click.argument("settings", metavar="KEY=VALUE...", nargs=-1, required=True)
def set_rules(tx: "Transaction", settings: tuple[str, ...]) -> "Receipt":
    """Set a house rule (ties=fail), or name a difficulty (Daunting=35).

    It binds later rolls and never regrades earlier ones. NAME=none forgets a named difficulty.
    """
    return app.sessions.set_rules(tx, *settings)
