"""Completing a line, from the commands' own parameters."""

from collections.abc import Iterator

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from wotcampaign.campaign.names import starting_with
from wotcampaign.cli import options
from wotcampaign.cli.desk import Desk
from wotcampaign.cli.play.line import find_command, strip_lead
from wotcampaign.cli.play.shorthand import find_throw
from wotcampaign.cli.play.words import Word, split
from wotcampaign.cli.root import wot
from wotcampaign.text import visible


class LineCompleter(Completer):
    def __init__(self, desk: Desk) -> None:
        self.context = click.Context(wot, obj=desk)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        words = split(text)
        typed = words.pop().raw if words and words[-1].end == len(text) else ""
        for choice in self._choices(strip_lead(words)[0], typed.strip('"')):
            yield Completion(f'"{choice}"' if " " in choice else choice, -len(typed), display=visible(choice))

    def _choices(self, words: list[Word], typed: str) -> list[str]:
        path, command, rest = find_command(words)
        if not words:
            return self._named(options.WHO, typed) + starting_with(
                typed, [*wot.list_commands(self.context), "secret", "help", "quit"]
            )
        if not path:  # a character's short form; after the dice comes the note
            return [] if find_throw(words) else self._named(options.ATTEMPT, typed) + self._named(options.POOLS, typed)
        if isinstance(command, click.Group):
            return [] if rest else starting_with(typed, command.list_commands(self.context))
        flags = {name: param for param in command.params if isinstance(param, click.Option) for name in param.opts}
        if typed.startswith("-"):
            return [name for name in flags if name.startswith(typed)]
        if rest and (option := flags.get(rest[-1].raw)) and not option.is_flag:
            return self._named(option.type, typed)
        positional = [param for param in command.params if isinstance(param, click.Argument)]
        if not positional or any(word.raw == "--note" for word in rest):
            return []
        return self._named(positional[min(len(rest), len(positional) - 1)].type, typed)

    def _named(self, kind: click.ParamType[object], typed: str) -> list[str]:
        return [item.value for item in kind.shell_complete(self.context, wot.params[0], typed) if item.type == "plain"]
