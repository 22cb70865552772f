"""Completing a line, from the commands' own parameters."""

from collections.abc import Iterator

import click

from wotcampaign.app.history import History
from wotcampaign.campaign.marks import leading_mark
from wotcampaign.campaign.names import matches, starting_with
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs, find_command
from wotcampaign.commands.typed import split_command
from wotcampaign.lines.spellings import A_THROW
from wotcampaign.lines.words import Word, options_of, split


class Completions:
    def __init__(self, root: click.Group, history: History, *own_words: str, only_logging: bool = False) -> None:
        """`own_words` are those that a front end takes at the start of a line, besides the commands."""
        self.root, self.history, self.own_words = root, history, own_words
        self.only_logging = only_logging

    def of(self, text: str) -> Iterator[tuple[str, str]]:
        """Each choice, with the end of `text` that it would replace."""
        typed = next((word.raw for word in split(text)[-1:] if word.end == len(text)), "")
        for choice in starting_with(typed.strip('"'), dict.fromkeys(self._choices(text.removesuffix(typed), typed))):
            yield choice, typed

    def _choices(self, line: str, typed: str) -> list[str]:
        names, command, secret, rest = split_command(self.root, line)
        if names == ["prep", "add"] or (names == ["prep"] and not rest):
            return [
                *([] if rest else self._within(find_command(self.root, ["prep"])[1])),
                *self._choices("secret " * secret + rest, typed),
            ]
        mark, rest = ("", rest) if names else leading_mark(rest)
        words = split(rest)
        secret = secret or bool(mark) or any(word.option == "--secret" for word in words)
        if not names and not words:
            commands = self.root.list_commands(click.Context(self.root))
            return [*self._named(options.WHO, words, secret), *commands, "secret", *self.own_words]
        command = command if names else find_command(self.root, ["do"])[1]
        if isinstance(command, click.Group):
            return [] if words else self._within(command)
        flags = {name: flag for name, flag in options_of(command.params).items() if not flag.hidden}
        if typed.startswith("-"):
            return list(flags)
        if words and (flag := flags.get(words[-1].raw)) and not flag.is_flag:
            return self._named(flag.type, words, secret)
        positional = [param for param in command.params if isinstance(param, click.Argument)]
        if not positional or any(word.raw == "--note" for word in words) or (not names and A_THROW.search(rest)):
            return []
        kinds = [
            positional[min(len(words), len(positional) - 1)].type,
            *([] if names else [options.POOLS, options.ITEMS]),
        ]
        return [choice for kind in kinds for choice in self._named(kind, words, secret)]

    def _within(self, group: click.Command) -> list[str]:
        commands = group.commands if isinstance(group, click.Group) else {}
        return [name for name, command in commands.items() if isinstance(command, Logs) or not self.only_logging]

    def _named(self, kind: click.ParamType[object], words: list[Word], secret: bool) -> list[str]:
        """Only a secret line, or one about a secret character, is completed from secret names."""
        names = self.history.names(secret=secret).with_walk_ons()
        found = matches(words[0].text, names.sheets.character_names()) if words else []
        who = next((who for who in names.sheets.characters.values() if [who.name] == found), None)
        return kind.choices(names, who) if isinstance(kind, options.Named) else [*getattr(kind, "choices", ())]
