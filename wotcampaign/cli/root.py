"""The top-level group, which imports a command only when it is used."""

from datetime import datetime
from importlib import import_module
from pathlib import Path

import click

from wotcampaign.cli.desk import Desk
from wotcampaign.cli.options import TIME

# Each section of the help, with its modules under commands/ and the commands in them.
SECTIONS = {
    "Starting": {"starting": "demo init rules", "character": "character"},
    "At the table": {
        "play": "play",
        "serve": "serve",
        "session": "session",
        "rolling": "call roll group oppose odds",
        "story": "note scene cost thread star",
    },
    "Correcting": {"correcting": "undo redo amend void restore hide reveal"},
    "Looking back": {"reading": "log replay search state diff", "stats": "stats", "publishing": "recap chronicle"},
    "Keeping": {"import_": "import", "keeping": "export backup verify rebuild"},
}
MODULES = {name: module for modules in SECTIONS.values() for module, names in modules.items() for name in names.split()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"wotcampaign.cli.commands.{MODULES[cmd_name]}")
        return next(
            found for found in vars(module).values() if isinstance(found, click.Command) and found.name == cmd_name
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            guess = "".join(f" Did you mean {name}?" for name in get_close_matches(args[0], MODULES, 1))
            ctx.fail(f"No such command {args[0]!r}.{guess}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, modules in SECTIONS.items():
            commands = [self.get_command(ctx, name) for names in modules.values() for name in names.split()]
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{command.name:9}", command.get_short_help_str(66)) for command in commands if command]
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-c",
    "--campaign",
    metavar="FILE",
    envvar="WOTCAMPAIGN",
    type=click.Path(readable=False, path_type=Path),
    help="The campaign. Default: $WOTCAMPAIGN, else the only *.wot here.",
)
@click.option("--when", type=TIME, help='Date the events, such as "2026-03-01 19:30". Default: now.')
@click.version_option(package_name="wotcampaign")
@click.pass_context
def wot(ctx: click.Context, campaign: Path | None, when: datetime | None) -> None:
    """Log a 5d6 campaign, replay it, and write recaps for the players.

    New here? Try `wot demo`. To run an evening, use `wot play`.
    """
    if ctx.obj is None:  # `play` brings its own, which stays open from line to line
        ctx.obj = Desk(campaign)
        ctx.call_on_close(ctx.obj.close)
    ctx.obj.when = when
