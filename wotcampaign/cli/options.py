"""What the commands that only the terminal has share."""

import sys
from functools import wraps
from pathlib import Path
from typing import Any

import click

from wotcampaign.commands.options import Function, as_json


class UserPath(click.Path):
    """Windows' shells and the console leave `~` to the program. And `"my site\\"` arrives as `my site"`."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(readable=False, path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(value).rstrip('"') if sys.platform == "win32" else value)
        return super().convert(path.expanduser() if path.parts[:1] == ("~",) else path, param, ctx)


PATH = UserPath()
replace = click.option("--replace", is_flag=True, help="Write over a file that this program did not write.")


def with_file(command: Function) -> Function:
    """Pass the open campaign first, and take --json."""

    @wraps(command)
    def run(**options: Any) -> None:
        command(click.get_current_context().obj.file, **options)

    return as_json(run)


def with_view(command: Function) -> Function:
    """Pass the GM's view first, or with --players the public one."""

    @wraps(command)
    def run(file: Any, players: bool, **options: Any) -> None:
        command(file.view(players), **options)

    return players(with_file(run))


players = click.option("--players", is_flag=True, help="Show only what the players may see.")
