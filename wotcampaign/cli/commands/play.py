"""Running an evening: in a console, from a script, or in a browser."""

import sys

import click

from wotcampaign.cli.output import paint, say
from wotcampaign.cli.workspace import Workspace
from wotcampaign.errors import CampaignError


@click.command()
@click.pass_context
def play(context: click.Context) -> None:
    """Run the evening in a console, or run a script from stdin.

    Each line is a command without the leading `wot`, or a character and their dice: `mara climb 30 65211`.
    A script stops at its first bad line; the lines before it are kept.
    """
    root, workspace = context.find_root().command, context.obj
    assert isinstance(root, click.Group)
    if sys.stdin.isatty():
        from wotcampaign.cli.play.console import run_console

        run_console(root, workspace)
    else:
        from wotcampaign import files
        from wotcampaign.cli.play.evening import run_script

        run_script(root, workspace, files.decode(files.read_limited(sys.stdin.buffer, "The script"), "The script"))


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8556, show_default=True, help="0 takes any free port.")
@click.option("--lan", is_flag=True, help="Let phones on your home network in. Default: this computer only.")
@click.option("--address", metavar="IP", help="With --lan: which of this computer's addresses the phones can reach.")
@click.pass_obj
def serve(workspace: Workspace, port: int, lan: bool, address: str | None) -> None:
    """Put the session on every phone and on the big screen.

    Open the GM's link that it prints: the players' QR codes are there. Whoever has a link has that seat.
    It is made for a home network, and nothing is encrypted.
    """
    from wotcampaign.web.network import lan_address
    from wotcampaign.web.server import LiveServer

    if address and not lan:
        raise CampaignError("--address opens the table to the network, which needs --lan.", "Add --lan.")
    if workspace.when:
        raise CampaignError("The live table dates events as they happen.", "Leave out --when.")
    server = LiveServer(workspace.file, port, lan_address(address) if lan else None)
    say(paint(f"The table is open for {workspace.file.history().now.name}.", "strong"))
    for name, link in server.links():
        say(f"  {paint(name + ':'):<12} {link}")
    say("Keep the GM's link to yourself. The QR codes are there, under Seats.")
    say(
        "Anyone on this network can reach the table, and needs a link to see it. Use a network that you trust."
        if lan
        else "Only this computer can reach the table. To let phones in, add --lan."
    )
    say(paint("Ctrl-C closes it.", "faint"))
    server.serve_until_stopped()
