"""Exact chances."""

import click

from wotcampaign.cli.options import players
from wotcampaign.cli.output import answer
from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands import options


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
    from wotcampaign.app.attempts import rating_chances
    from wotcampaign.cli.chances import chances_table
    from wotcampaign.commands.clauses import chances

    if not rules:
        found = chances(workspace.file.view(players), words, mod)
    elif len(words) == 2:
        from wotcampaign.app.rules import blank_sheets

        found = rating_chances(blank_sheets(rules), words[0], words[1], mod or 0)
    else:
        raise click.UsageError("With --rules, give a rating and a difficulty.")
    answer(as_json, found.json(), chances_table(found))
