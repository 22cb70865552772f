"""Exact chances."""

from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import players
from wotcampaign.cli.output import paint, print_json, say
from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands import options

if TYPE_CHECKING:
    from wotcampaign.app.attempts import Chances


@click.command(context_settings={"ignore_unknown_options": True})
@options.words("[CHARACTER | RATING] [TRAIT] [DIFFICULTY]")
@click.option("--rules", metavar="RULES", help="Give RATING DIFFICULTY under these rules, with no campaign.")
@options.mod
@players
@options.as_json
@click.pass_obj
def odds(
    workspace: Workspace, words: tuple[str, ...], rules: str | None, mod: str | None, players: bool, as_json: bool
) -> None:
    """Show exact chances, and log nothing.

    With no character, the whole party's. What is left out comes from the open call.
    """
    from wotcampaign.cli.chances import show_chances
    from wotcampaign.commands.clauses import chances

    found = _without_a_campaign(rules, words, mod) if rules else chances(workspace.file.view(players), words, mod)
    if as_json:
        print_json(found.json())
    else:
        say(paint(found.label, "strong"))
        show_chances(found)


def _without_a_campaign(rules: str, words: tuple[str, ...], mod: str | None) -> "Chances":
    from wotcampaign.app.attempts import rating_chances
    from wotcampaign.app.rules import read_rules
    from wotcampaign.campaign.sheets import Sheets

    if len(words) != 2:
        raise click.UsageError("With --rules, give a rating and a difficulty.")
    return rating_chances(Sheets().adopt(read_rules(rules)), words[0], words[1], mod or 0)
