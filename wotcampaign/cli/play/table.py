"""Running lines against one open campaign."""

from datetime import datetime

import click

from wotcampaign.cli.desk import Desk
from wotcampaign.cli.options import TIME
from wotcampaign.cli.output import report_error
from wotcampaign.cli.play.line import arguments
from wotcampaign.cli.root import wot
from wotcampaign.errors import CampaignError


class Table:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.when: datetime | None = desk.when
        desk.shared = True

    def run(self, line: str) -> None:
        args = arguments(self.desk, line)
        if args[:1] == ["--when"] and len(args) == 2:  # alone, it dates the lines that follow
            self.when = None if args[1] == "now" else TIME(args[1])
        elif args:
            if args[0] in ("play", "serve", "demo"):
                raise CampaignError(f"{args[0]} does not run inside play.", "Use another terminal.")
            dated = ["--when", self.when.isoformat()] if self.when else []
            wot.main([*dated, *args], "wot", standalone_mode=False, obj=self.desk, windows_expand_args=False)


def run_script(desk: Desk, script: str) -> None:
    table = Table(desk)
    # Not splitlines: a note may hold a form feed or a paragraph mark.
    for number, line in enumerate(script.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip() in ("quit", "exit"):
            return
        try:
            table.run(line)
        except (CampaignError, click.ClickException) as error:
            raise click.exceptions.Exit(
                report_error(error, f"line {number} ({line.strip()[:60]}): ", in_play=True)
            ) from error
