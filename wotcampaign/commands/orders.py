"""A command with its parameters: what a shell's arguments, a typed line and a form all become."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import click

from wotcampaign.commands import options
from wotcampaign.errors import Syntax, UsageError
from wotcampaign.lines.words import Prose, is_quoted, literal_text, options_of, split
from wotcampaign.text import as_word

Cast = Callable[[], list[str]]  # everyone's names, read only if they are needed
_TEXTS = (options.TRAITS, options.POOLS, options.ITEMS, options.CONDITIONS, options.NEW_NAME)
as_typed = click.option(
    "--as-typed", is_flag=True, help="Take the words as they are: find no mark of secrecy in them, and ask nothing."
)


class Logs(click.Command):
    def __init__(self, name: str, function: str, help: str, *parameters: options.Parameter) -> None:
        """`function` is a path within the package, so that `wot --help` loads none of them.

        It is passed a Transaction, then the arguments in order and the options by name, and returns a Receipt.
        """
        # Click keeps the names for help that it first meets.
        super().__init__(name, {"help_option_names": ["-h", "--help"]}, help=help)
        for add in parameters:
            add(self)
        self.function = "wotcampaign.{}:{}".format(*function.rsplit(".", 1))
        self.arguments = [param for param in self.params if isinstance(param, click.Argument)]
        self.options = [str(param.name) for param in self.params if isinstance(param, click.Option)]
        # Where a person may write a mark of secrecy.
        self.texts = [p for p in self.params if isinstance(p.type, Prose) or (p.type in _TEXTS and p.name != "trait")]
        # Among a roll's words, -2 is a modifier. A line's options are its own.
        self.ignore_unknown_options = any(param.type in (options.WORDS, options.LINE) for param in self.params)
        if self.texts and as_typed not in parameters:  # a function that reads words itself declares it
            as_typed(self)
        options.as_json(self)

    def bound(self, params: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """What its function is passed. Prose is one argument."""
        values: list[Any] = []
        for param in self.arguments:
            value = params[str(param.name)]
            values += [" ".join(value)] if isinstance(param.type, Prose) else value if param.nargs < 0 else [value]
        return values, {name: params[name] for name in self.options}

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.obj and not ctx.resilient_parsing:
            args = self.with_whole_name(ctx.obj.cast, args)
        try:
            return super().parse_args(ctx, args)
        except click.MissingParameter as error:
            if not error.param or error.param.name not in ("text", "title"):
                raise
            raise UsageError(f"The {error.param.name} is missing.", Syntax("Write it on the same line.")) from None

    def with_whole_name(self, cast: Cast, args: list[str]) -> list[str]:
        if len(args) < 2 or any(word.startswith("-") for word in args[:2]):
            return args
        count = self.name_length(cast, args)
        return [" ".join(args[:count]), *args[count:]]

    def name_length(self, cast: Cast, words: list[str]) -> int:
        """How many of the words make the first argument. A name needs no quotes: `character retire trolloc 2`."""
        kinds = [param.type for param in self.arguments]
        if kinds[:1] not in ([options.WHO], [options.CHARACTER]):
            return 1
        from wotcampaign.campaign.names import name_length

        return name_length(words, cast(), isinstance(kinds[-1], Prose))

    def invoke(self, ctx: click.Context) -> None:
        path = [str(context.command.name) for context in (ctx.parent, ctx) if context and context.parent]
        ctx.obj.submit(Order(" ".join(path), self, ctx.params))


class Order(NamedTuple):
    name: str  # "character add"
    command: Logs
    params: dict[str, Any]

    @classmethod
    def of(cls, root: click.Group, arguments: list[str]) -> "Order | None":
        """None if the arguments are for a command that logs nothing."""
        names, command = find_command(root, arguments)
        if not isinstance(command, Logs) or "--help" in arguments[len(names) :][:1]:
            return None
        try:
            return cls(" ".join(names), command, command.make_context(" ".join(names), arguments[len(names) :]).params)
        except click.ClickException as error:
            raise UsageError(error.format_message()) from None

    @classmethod
    def from_form(cls, root: click.Group, name: str, fields: Mapping[str, str | list[str]]) -> "Order | None":
        """Each field is named for a parameter."""
        names, command = find_command(root, name.split())
        if not isinstance(command, Logs) or names != name.split():
            return None
        if strays := fields.keys() - {param.name for param in command.params}:
            raise UsageError(f"The form has a field that {name} does not take: {strays.pop():.40}")
        params: dict[str, Any] = dict(fields)
        for param in command.params:
            if isinstance(value := params.get(str(param.name)), str):
                if isinstance(param, click.Option) and param.is_flag:
                    params[str(param.name)] = value.lower() not in ("", "false", "off", "0")
                elif param.nargs == -1 or param.multiple:
                    params[str(param.name)] = [value]
        return cls.of(root, cls(name, command, params).arguments())

    def changed(self, root: click.Group, changes: dict[str, Any]) -> "Order":
        """With some parameters changed; or as another `command`, which keeps the options that the two share."""
        name = changes.get("command", self.name)
        _, command = find_command(root, name.split())
        assert isinstance(command, Logs)
        params = self.params | {key: value for key, value in changes.items() if key != "command" and value is not False}
        known = {param.name for param in command.params}
        if lost := [key for key, value in params.items() if value and key not in known and key != "words"]:
            raise UsageError(f"{name} takes no --{lost[0]}.")
        order = Order.of(root, Order(name, command, params).arguments())
        assert order
        return order

    def fields(self) -> dict[str, str | list[str]]:
        """As a form would send it."""
        given = ((name, value) for name, value in self.params.items() if value not in (None, ()) and value is not False)
        return {name: list(value) if isinstance(value, tuple) else str(value) for name, value in given}

    def arguments(self) -> list[str]:
        positional, flags = self._parts()
        return [*self.name.split(), *flags, "--", *positional]

    def line(self, program: str = "") -> str:
        """As it would be typed: in the console, or in a shell after `program`."""
        positional, flags = self._parts("as_json", "" if program else "secret")
        if program:
            dashed = any(word.startswith("-") and not word[1:2].isdigit() for word in positional)
            words = [*flags, "--", *positional] if dashed else [*positional, *flags]
            return " ".join([program, self.name, *map(_for_a_shell, words)])
        last = self.command.arguments[-1:]
        typed = [
            word if is_quoted(word) and self.command.ignore_unknown_options else as_word(word) for word in positional
        ]
        if positional and last[0].type is options.LINE:
            typed = positional
        elif positional and isinstance(last[0].type, Prose):
            text = positional[-1]
            bare = literal_text(text) == text and not any(
                word.option in options_of(self.command.params) for word in split(text)
            )
            typed[-1] = text if bare else as_word(text, always=True)
        lead = ["secret"] * bool(self.params.get("secret")) + [self.name] * (self.name != "do")
        return " ".join([*lead, *typed, *map(as_word, flags)])

    def _parts(self, *skip: str) -> tuple[list[str], list[str]]:
        positional, flags = list[str](), list[str]()
        for param in self.command.params:
            value = None if param.name in skip else self.params.get(str(param.name))
            values = [str(each) for each in (value if isinstance(value, tuple | list) else [value]) if each is not None]
            if isinstance(param, click.Argument):
                positional += [" ".join(values)] if isinstance(param.type, Prose) and values else values
            elif isinstance(param, click.Option) and param.is_flag:
                flags += param.opts[-1:] if value else param.secondary_opts if value is False else []
            else:
                flags += [word for each in values for word in (param.opts[-1], each)]
        return positional, flags


def find_command(root: click.Group, words: list[str]) -> tuple[list[str], click.Command]:
    """The words that lead to a command, and that command. With none, it is `root`."""
    names: list[str] = []
    command: click.Command = root
    for word in words:
        if not isinstance(command, click.Group) or not (found := command.get_command(click.Context(root), word)):
            break
        names, command = [*names, word], found
    return names, command


def _for_a_shell(word: str) -> str:
    """Double quotes, which every shell knows, unless they would let this one expand something."""
    import os
    import shlex

    if os.name == "nt" or not set(word) & set('"$`\\!'):
        return word if shlex.quote(word) == word else as_word(word, always=True)
    return shlex.quote(word)
