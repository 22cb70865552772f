"""What the commands that only the terminal has share."""

from functools import wraps
from typing import Any

import click

from wotcampaign.commands.options import Function, as_json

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
