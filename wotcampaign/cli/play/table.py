"""Running lines against one open campaign."""

from datetime import datetime

import click

from wotcampaign.cli.desk import Desk
from wotcampaign.cli.options import TIME
from wotcampaign.cli.output import report_error, say
from wotcampaign.cli.play.line import arguments
from wotcampaign.cli.root import wot
from wotcampaign.errors import CampaignError

HELP = """\
Rolling
  call climb 30                    call a difficulty; rolls answer it
  mara 65211                       her dice, for the open call
  mara climb 30 65211 up the wall  her own trait and difficulty, and a note
  mara +2 65211    jain =34        with a modifier; a total
  roll mara        roll party      the program rolls
  group jain 66521 mara =27        several answers in one line
  oppose mara stealth 65211 jain notice 44321
Story and sheets
  session start TITLE    scene TITLE    note TEXT    cost TEXT    star
  jain health-3 an arrow           change a pool, and say why
  party xp+50                      everyone at the table
  character add|set|pool|item|condition|show NAME ...
  secret ...                       before any of these: for your eyes only
Putting it right
  undo    redo    void ID    amend last --dice 65212    hide ID    reveal ID
Looking
  state    odds    log -n 10    stats    search TEXT    thread list    recap

help COMMAND explains one, and help all lists them. Tab completes.
Ctrl-C clears the line; Ctrl-D leaves. Everything is saved as you go."""


class Table:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.when: datetime | None = desk.when
        desk.shared = True

    def run(self, line: str) -> None:
        first, _, topic = line.strip().partition(" ")
        if first.lower() in ("help", "?"):
            return self.run("--help" if topic == "all" else f"{topic} --help") if topic else say(HELP)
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
