"""A console on a terminal, or a script from standard input."""

import sys

import click

from wotcampaign.cli.desk import Desk


@click.command()
@click.pass_obj
def play(desk: Desk) -> None:
    """Run the evening in a console, or run a script from stdin.

    Each line is a command without the leading `wot`, or a character and their dice: `mara climb 30 65211`.
    A script stops at its first bad line; the lines before it are kept.
    """
    if sys.stdin.isatty():
        from wotcampaign.cli.play.console import run_console

        run_console(desk)
    else:
        from wotcampaign import files
        from wotcampaign.cli.play.table import run_script

        run_script(desk, files.decode(files.read_limited(sys.stdin.buffer, "The script"), "The script"))
