"""Running lines against one open campaign."""

import os
import sys
from contextlib import suppress
from datetime import datetime

import click

from wotcampaign.campaign.names import PARTY, matches
from wotcampaign.cli.errors import report_error
from wotcampaign.cli.output import say
from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands.options import TIME
from wotcampaign.commands.orders import Order
from wotcampaign.commands.typed import arguments, split_command
from wotcampaign.errors import CampaignError

HELP = """\
Rolling
  call climb 30                    call a difficulty; rolls answer it
  mara 65211                       her dice, for the open call
  mara climb 30 65211 up the wall  her own trait and difficulty, and a note
  mara 65211 +2    mara sum 15     with a modifier; the dice's sum; =27 is a total
  roll mara        roll party      the program rolls
  group jain 66521 mara =27        several answers in one line
  oppose mara stealth 65211 jain notice 44321
Story and sheets
  session start TITLE    scene TITLE    note TEXT    cost TEXT    star
  jain health-3 an arrow           change a pool or an item, and say why
  party xp+50    party health=max  everyone at the table; a rest
  boon TEXT    yes but TEXT    no but TEXT    what a crit or a mixed result brings
  session join NAME    session leave NAME
  character add Ghoul Health=6/6 --npc    a foe
  character add|set|pool|item|condition|show NAME ...
  secret ...                       before any of these: for your eyes only
Preparing
  prep LINE                        keep any of these for later; prep lists them
  next    prep play N              log one here and now
Putting it right
  ... --after ID                   a forgotten roll or note, in its place
  undo    redo    void ID    amend ID 65212    hide ID    reveal ID
Looking
  state    odds    log -n 10    stats    search TEXT    thread list    recap    share

Where a line could mean several things, you are asked: press a number.
help COMMAND explains one, and help all lists them. Tab completes.
Ctrl-C clears the line; quit leaves. Everything is saved as you go."""


class Evening:
    def __init__(self, root: click.Group, workspace: Workspace) -> None:
        self.root, self.workspace = root, workspace
        self.when: datetime | None = workspace.when
        workspace.in_play = True

    def run(self, step: str | Order) -> None:
        if isinstance(step, Order):
            self.workspace.when = self.when
            return self.workspace.submit(step)
        first, _, topic = step.strip().partition(" ")
        if first.lower() in ("help", "?"):
            is_a_command = topic not in ("", "secret")
            return self._invoke([*topic.removeprefix("all").split(), "--help"]) if is_a_command else say(HELP)
        args = arguments(self.root, step, self.workspace.cast)
        if args[:1] == ["--when"] and len(args) == 2:  # alone, it dates the lines that follow
            self.when = None if args[1] == "now" else TIME(args[1])
        elif args:
            if args[0] in ("play", "serve", "demo"):
                raise CampaignError(f"{args[0]} does not run inside play.", "Use another terminal.")
            self._invoke(["--when", self.when.isoformat(), *args] if self.when else args)

    def order_of(self, line: str) -> Order | None:
        """None for a line that logs nothing, or that has its own date."""
        asks_for_help = line.lower().split()[:1] in (["help"], ["?"], ["quit"], ["exit"])
        return None if asks_for_help else Order.of(self.root, arguments(self.root, line, self.workspace.cast))

    def command_of(self, line: str) -> tuple[list[str], str, bool]:
        """The command's names, the rest of the line, and whether a mark before that hides it."""
        names, _, secret, rest = split_command(self.root, line)
        return names, rest, secret

    def knows(self, name: str) -> bool:
        return bool(matches(name, [PARTY, *self.workspace.cast()]))

    def _invoke(self, args: list[str]) -> None:
        with suppress(click.exceptions.Exit), self.root.make_context("wot", args, obj=self.workspace) as context:
            self.root.invoke(context)


def run_script(root: click.Group, workspace: Workspace, script: str) -> None:
    evening = Evening(root, workspace)
    # Not splitlines: a note may hold a form feed or a paragraph mark.
    for number, line in enumerate(script.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip() in ("quit", "exit"):
            return
        try:
            evening.run(line)
        except BrokenPipeError:  # nobody reads the replies any more, but the evening is still to be logged
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (CampaignError, click.ClickException) as error:
            raise click.exceptions.Exit(report_error(error, f"line {number} ({line.strip()[:60]}): ", "")) from error
