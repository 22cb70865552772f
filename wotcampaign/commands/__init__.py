"""Every command that logs something, declared once for the shell, the console and the browser.

These files import little at the top, because `wot --help` loads them all.
"""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

import click

MODULES = tuple(
    f"{__name__}.{name}" for name in ("rolling", "story", "character", "session", "prep", "correcting", "rules")
)


class Commands(click.Group):
    """Finds its commands in modules, and imports no more of them than it must."""

    def __init__(self, *arguments: Any, modules: Iterable[str] = MODULES, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.modules = tuple(modules)

    def list_commands(self, ctx: click.Context | None) -> list[str]:
        return list(dict.fromkeys(str(command.name) for module in self.modules for command in declared_in(module)))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            every = (command for module in self.modules for command in declared_in(module))
            if found := next((command for command in every if command.name == cmd_name), None):
                self.commands[cmd_name] = found
        return self.commands.get(cmd_name)


def declared_in(module: str) -> Iterator[click.Command]:
    """Its commands, less those that belong to one of its groups."""
    found = [value for value in vars(import_module(module)).values() if isinstance(value, click.Command)]
    nested = [command for group in found if isinstance(group, click.Group) for command in group.commands.values()]
    return (command for command in found if command not in nested)


LOGGING = Commands("wot")
