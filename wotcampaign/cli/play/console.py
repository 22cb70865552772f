"""The console: a prompt with completion, history and a status line."""

import os
from contextlib import suppress

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.output import ColorDepth

from wotcampaign.cli.desk import Desk
from wotcampaign.cli.moments import show_receipt
from wotcampaign.cli.output import paint, report_error, say
from wotcampaign.cli.play.completion import LineCompleter
from wotcampaign.cli.play.table import Table
from wotcampaign.cli.sheets import whereabouts
from wotcampaign.errors import CampaignError
from wotcampaign.text import visible


def run_console(desk: Desk) -> None:
    table, campaign = Table(desk), desk.campaign
    sheets = campaign.view().now
    say(f"{paint(sheets.name, 'strong')} · {sheets.ruleset.title} rules · type help to see how, Ctrl-D to leave")
    # History stays in memory: a file of typed lines would be a second copy of the GM's secrets.
    prompt: PromptSession[str] = PromptSession(
        "wot> ",
        completer=LineCompleter(desk),
        complete_while_typing=False,
        reserve_space_for_menu=3,
        bottom_toolbar=lambda: _status(desk),
        refresh_interval=1.0,
        color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
    )
    shown = campaign.last_id()
    while True:
        try:
            typed = prompt.prompt()
            _show_news(desk, shown)
            for line in map(str.strip, typed.split("\n")):  # a paste may hold several
                if line.lower() in ("quit", "exit"):
                    return
                table.run(line)
        except EOFError:
            return
        except (KeyboardInterrupt, click.Abort):
            pass
        except Exception as error:  # nothing ends the evening but the GM
            report_error(error, in_play=True)
        with suppress(CampaignError):
            shown = desk.campaign.last_id()


def _show_news(desk: Desk, shown: int) -> None:
    """What other terminals and the live table logged while the prompt was waiting."""
    for action in desk.campaign.actions(after=shown)[-5:]:
        news = desk.campaign.describe_action(action)
        show_receipt(news._replace(heading=f"From elsewhere, {news.heading}"))


def _status(desk: Desk) -> str:
    try:
        return " " + visible(whereabouts(desk.campaign.view().now))
    except CampaignError as error:
        return " " + visible(error.message)
