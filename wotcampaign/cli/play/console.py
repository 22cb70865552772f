"""The console: a prompt with completion, history and a status line."""

import os
import sys
from contextlib import suppress

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth

from wotcampaign.app.undo import actions_after, describe_action
from wotcampaign.cli.asking import Unanswered, choose_reading
from wotcampaign.cli.errors import report_error
from wotcampaign.cli.output import paint, say, say_all
from wotcampaign.cli.play import paste
from wotcampaign.cli.play.completion import LineCompleter
from wotcampaign.cli.play.evening import Evening
from wotcampaign.cli.replies import receipt_lines
from wotcampaign.cli.sheets import whereabouts
from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands.running import QuestionError
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted, visible


def run_console(root: click.Group, workspace: Workspace) -> None:
    if sys.platform == "win32" and not sys.stdout.isatty():
        raise CampaignError("The console cannot be drawn in a file or a pipe.", "Type wot play with nothing after it.")
    evening, sheets = Evening(root, workspace), workspace.file.history().now
    say(f"{paint(sheets.name, 'strong')} · {paint(sheets.ruleset.title)} rules · type help to see how, quit to leave")
    # History stays in memory: a file of typed lines would be a second copy of the GM's secrets.
    prompt: PromptSession[str] = PromptSession(
        "wot> ",
        completer=LineCompleter(root, workspace),
        complete_while_typing=False,
        reserve_space_for_menu=3,
        bottom_toolbar=lambda: _status(workspace),
        refresh_interval=1.0,
        key_bindings=_keys(evening),
        color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
    )
    shown, left = workspace.file.log.last_id(), list[str]()
    while True:
        try:
            start, left = "\n".join(left), []
            left = [prompt.prompt(default=start)]
            _show_news(workspace, shown)
            _enter(evening, left)
        except EOFError:
            return
        except Unanswered as unanswered:
            left = left if unanswered.typed is None or "\n" in "\n".join(left) else [unanswered.typed]
        except (KeyboardInterrupt, click.Abort):
            left = []
        except Exception as error:  # nothing ends the evening but the GM
            report_error(error, program="")
            if len(lines := "\n".join(left).strip().split("\n")) > 1:
                say(paint(f"{counted(len(lines), 'line')}, not logged, are back at the prompt. Ctrl-C clears them."))
            else:
                left = []
        with suppress(CampaignError):
            shown = workspace.file.log.last_id()


def _enter(evening: Evening, left: list[str]) -> None:
    """Run what was typed or pasted, taking each command out of `left` once it is done."""
    lines = paste.split_block(evening, left[0]) if "\n" in left[0].strip() else [left[0].strip()]
    if len(lines) == 1 and lines[0].startswith("#") and not evening.order_of(lines[0]):
        hint = "An id goes after its command, and a heading after note."
        raise CampaignError("A line that starts with # is a comment, so nothing was logged.", hint)
    steps = paste.rehearse(evening, lines) if len(lines) > 1 else [*lines]
    left[:] = lines
    for step in steps:
        if isinstance(step, str) and step.lower() in ("quit", "exit"):
            raise EOFError
        try:
            evening.run(step)
        except QuestionError as question:
            evening.workspace.submit(choose_reading(question))
        del left[0]


def _keys(evening: Evening) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    @keys.add("c-j")
    def enter(event: KeyPressEvent) -> None:
        """Not every terminal says that it is pasting. Writing that goes on faster than anyone types is one piece."""
        waiting = [press.data for press in event.app.key_processor.input_queue if press.data.strip()]
        if waiting and waiting[0].isprintable() and paste.is_writing(evening, event.current_buffer.text):
            event.current_buffer.insert_text("\n")
        else:
            event.current_buffer.validate_and_handle()

    return keys


def _show_news(workspace: Workspace, shown: int) -> None:
    """What other terminals and the live table logged while the prompt was waiting."""
    if workspace.tell_of_replacements():
        return
    history = workspace.file.history()
    for action in actions_after(history, shown)[-5:]:
        news = describe_action(history, action)
        say_all(receipt_lines(news._replace(heading=f"From elsewhere, {news.heading}")))


def _status(workspace: Workspace) -> str:
    try:
        where = whereabouts(workspace.file.history().now)
        return " " + visible("The file was replaced by another copy. " * bool(workspace.file.replacements) + where)
    except CampaignError as error:
        return " " + visible(error.message)
