"""The one function that turns a `play` line into arguments for click."""

import click

from wotcampaign import limits
from wotcampaign.cli.commands.rolling import roll
from wotcampaign.cli.desk import Desk
from wotcampaign.cli.options import Prose
from wotcampaign.cli.play import shorthand
from wotcampaign.cli.play.words import Word, literal, refuse_trailing_secret, split, take_options
from wotcampaign.cli.root import MODULES, wot
from wotcampaign.errors import CampaignError
from wotcampaign.text import name_key, quoted

_CONTEXT = click.Context(wot)
_WHEN = [param for param in wot.params if param.name == "when"]


def arguments(desk: Desk, line: str) -> list[str]:
    """Empty for a blank line or a comment."""
    if len(line) > limits.LINE:
        raise CampaignError(f"The line has {len(line):,} characters.", f"Keep it within {limits.LINE:,}.")
    if line.lstrip().startswith("#"):
        return []
    when, words = take_options(split(line), _WHEN)
    words, secret = strip_lead(words)
    if not words:
        if secret:
            raise CampaignError('"secret" has nothing after it to hide.', "Put it before a line: secret note TEXT")
        return when
    path, command, rest = find_command(words)
    if [word.raw for word in rest] in (["--help"], ["-h"]):
        return [*path, "--help"]
    if isinstance(command, click.Group) and path:
        return [*path, *(word.text for word in rest)]  # click says what is missing
    command = command if path else roll  # the short forms take a roll's options
    if not any(param.name == "secret" for param in command.params):
        if secret:
            raise CampaignError(f"{' '.join(path)} cannot be secret.", 'Leave out "secret".')
    elif not secret:
        refuse_trailing_secret(words, command.params)
    options, rest = take_options(rest, command.params)
    if path == ["roll"] and rest:
        more, positional = shorthand.roll_arguments(desk.campaign.view().now, rest)
    elif path == ["call"]:
        more, attempt = shorthand.noted_attempt(desk.campaign.view().now, rest)
        positional = _positional(command, attempt)
    elif path:
        _refuse_namesake(desk, words)
        more, positional = [], _positional(command, rest)
    elif rest:
        path, more, positional = shorthand.expand(desk.campaign.view().now, rest)
    else:
        raise click.UsageError("The line has options, and no command.")
    if repeated := set(options) & set(more[::2]):
        raise click.UsageError(f"The line gives {repeated.pop()[2:]} twice.")
    return [*when, *path, *options, *more, *(["--secret"] if secret else []), "--", *positional]


def strip_lead(words: list[Word]) -> tuple[list[Word], bool]:
    """Drop a leading `secret`, and a `wot` typed from habit."""
    secret = False
    while words and (lead := words[0].raw.lower()) in ("wot", "secret"):
        words, secret = words[1:], secret or lead == "secret"
    return words, secret


def find_command(words: list[Word]) -> tuple[list[str], click.Command, list[Word]]:
    """The names that lead to a command, that command, and the words after them. No names if there is none."""
    path: list[str] = []
    command: click.Command = wot
    while words and isinstance(command, click.Group) and (found := command.get_command(_CONTEXT, words[0].raw.lower())):
        path, command, words = [*path, words[0].raw.lower()], found, words[1:]
    return path, command, words


def _positional(command: click.Command, words: list[Word]) -> list[str]:
    params = [param for param in command.params if isinstance(param, click.Argument)]
    fixed = len(params) - 1
    if params and isinstance(params[-1].type, Prose) and len(words) > fixed:
        return [*(word.text for word in words[:fixed]), literal(words[fixed:])]
    for word in words:
        if word.raw.startswith("--"):
            raise click.UsageError(f"No such option: {word.raw}")
    return [word.text for word in words]


def _refuse_namesake(desk: Desk, words: list[Word]) -> None:
    """A character called Star or Cost must not have their rolls taken for that command."""
    if shorthand.find_throw(words[1:]) and words[0].raw.lower() in MODULES:
        for character in desk.campaign.view().now.characters.values():
            if name_key(words[0].raw) in name_key(character.name).split():
                raise CampaignError(
                    f"{quoted(words[0].raw)} is a command, and also means {character.name}.",
                    f"For a roll, start with: roll {words[0].raw}. For the command, put its text in quotes.",
                )
