"""`Error:` and `Hint:`."""

import re

import click

from wotcampaign.cli.output import paint, say
from wotcampaign.errors import Advice, CampaignError, Remedy, UsageError, worded

_WEBHOOK = re.compile(r"(?<=/webhooks/)[^\s'\")]+")  # a secret, which a mistyped `share` would otherwise echo


def report_error(error: Exception, place: str = "", program: str = "wot") -> int:
    """Returns the exit status. Commands are shown as they would be typed here: after `program`, if there is one."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        say(error.format_message(), err=True)
        return 2
    from wotcampaign.commands.running import QuestionError

    message, advice = _explained(error)
    say(f"{paint('Error:', 'catastrophe')} {paint(_WEBHOOK.sub('…', place + message))}", err=True)
    lines = worded(advice, program).splitlines()
    if readings := error.readings if isinstance(error, QuestionError) else []:
        lines.append(
            "Nothing was logged. Type one of these:" if len(readings) > 1 else "If this is what you mean, type:"
        )
    for number, line in enumerate(lines):
        say(f"{'     ' if number else paint('Hint:', 'strong')} {paint(line)}", err=True)
    for reading in readings:
        say(paint(f"  # {reading.meaning}", "faint"), err=True)
        click.echo(paint(f"  {reading.order.line(program)}"), err=True)  # never wrapped, so that it can be copied
    return 2 if isinstance(error, UsageError) else error.exit_code if isinstance(error, click.ClickException) else 1


def _explained(error: Exception) -> tuple[str, tuple[Advice, ...]]:
    if isinstance(error, CampaignError):
        return error.message, error.advice
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        see = f"See: {context.command_path if context else 'wot'} --help"
        if isinstance(error, click.NoSuchOption) and (advice := _misplaced(error.option_name)):
            return f"No such option here: {error.option_name}", (advice, see)
        if "unexpected extra argument" in error.format_message():  # click has no class for it
            return error.format_message(), ("If that is part of a name, put the whole name in double quotes.", see)
        return error.format_message(), (see,)
    if isinstance(error, OSError):
        message = f"{error.strerror or error}: {error.filename or 'the output'}."
        return message, ("Check the path, and that the disk has room.",)
    check = Remedy("check the file", "verify")
    return f"Something unexpected went wrong ({error!r}).", ("Set WOT_TRACEBACK=1 to see where.", check)


def _misplaced(option: str) -> str | None:
    if option in ("--when", "-c", "--campaign"):
        return f"{option} goes straight after wot, before the command."
    if option == "--secret":
        return "This command logs nothing that can be secret."
    return None if option.lstrip("-")[:1].isalpha() else "Put -- before text or a number that starts with a dash."
