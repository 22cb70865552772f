"""The top-level group: the commands that every front end has, and those of the terminal alone."""

from datetime import datetime
from pathlib import Path

import click

from wotcampaign.cli.options import PATH
from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands import Commands, declared_in
from wotcampaign.commands.options import TIME

_SHARED, _OWN = "wotcampaign.commands.", "wotcampaign.cli.commands."
# The sections of the help, each with the modules that declare its commands.
SECTIONS = {
    "Starting": (_OWN + "starting", _SHARED + "character"),
    "At the table": (
        _OWN + "play",
        _SHARED + "session",
        _SHARED + "rolling",
        _OWN + "odds",
        _SHARED + "story",
        _SHARED + "prep",
    ),
    "Correcting": (_SHARED + "correcting",),
    "Looking back": (_OWN + "reading", _OWN + "stats", _OWN + "publishing"),
    "Keeping": (_OWN + "import_", _OWN + "upkeep"),
}
_MODULES = [module for modules in SECTIONS.values() for module in modules]
# Searched in this order: rolls, which people wait for; then the lists that the terminal adds to the shared groups.
_FIRST = (_SHARED + "rolling", _OWN + "lists")


class Root(Commands):
    def list_commands(self, ctx: click.Context | None) -> list[str]:
        return [str(command.name) for module in _MODULES for command in declared_in(module)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args)
        if ctx.obj is None:  # `play` brings its own, which stays open from line to line
            ctx.obj = Workspace(ctx.params["campaign"])
            ctx.call_on_close(ctx.obj.close)
        return rest

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0].lower().startswith(("yes", "no")) and args[0] != "note":
            from wotcampaign.commands.typed import table_words

            args = [*said[0], *args[2:]] if (said := table_words(" ".join(args[:2]))) and not said[1] else args
        if not args[0].startswith("-") and not ctx.resilient_parsing and not self.get_command(ctx, args[0]):
            from difflib import get_close_matches

            from wotcampaign.text import as_word

            guess = "".join(f" Did you mean {name}?" for name in get_close_matches(args[0], self.list_commands(ctx), 1))
            if any(map(str.isdigit, "".join(args))):
                guess += f" For a roll or a change as the console takes it: wot do {' '.join(map(as_word, args))}"
            ctx.fail(f"No such command {args[0]!r}.{guess}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, modules in SECTIONS.items():
            commands = [command for module in modules for command in declared_in(module)]
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:9}", command.get_short_help_str(66)) for command in commands])


@click.group(cls=Root, modules=(*_FIRST, *_MODULES), context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-c",
    "--campaign",
    metavar="FILE",
    envvar="WOTCAMPAIGN",
    type=PATH,
    help="The campaign. Default: $WOTCAMPAIGN, else the only *.wot here.",
)
@click.option("--when", type=TIME, help='Date the events, such as "2026-03-01 19:30". Default: now.')
@click.version_option(package_name="wotcampaign")
@click.pass_obj
def wot(workspace: Workspace, campaign: Path | None, when: datetime | None) -> None:
    """Log a 5d6 campaign, replay it, and write recaps for the players.

    New here? Try `wot demo`. To run an evening, use `wot play`.
    """
    workspace.when = when
