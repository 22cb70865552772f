"""Running an evening: in a console, from a script, or in a browser."""

import sys
from contextlib import nullcontext
from pathlib import Path
from threading import Thread

import click

from wotcampaign.cli.options import PATH
from wotcampaign.cli.output import paint, say
from wotcampaign.cli.workspace import Workspace
from wotcampaign.errors import CampaignError


@click.command()
@click.argument("script", type=PATH, required=False)
@click.pass_context
def play(context: click.Context, script: Path | None) -> None:
    """Run the evening in a console, or a script from a file or stdin.

    Each line is a command without the leading `wot`, or a character and their dice: `mara climb 30 65211`.
    A script stops at its first bad line; the lines before it are kept.
    """
    root, workspace = context.find_root().command, context.obj
    assert isinstance(root, click.Group)
    if script is None and sys.stdin.isatty():
        from wotcampaign.cli.play.console import run_console

        run_console(root, workspace)
    else:
        from wotcampaign import files
        from wotcampaign.cli.play.evening import run_script

        with script.open("rb") if script else nullcontext(sys.stdin.buffer) as stream:
            text = files.decode(files.read_limited(stream, "The script"), "The script")
        run_script(root, workspace, text)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8556, show_default=True, help="0 takes any free port.")
@click.option("--lan", is_flag=True, help="Let phones on your home network in. Default: this computer only.")
@click.option("--address", metavar="IP", help="With --lan: which of this computer's addresses the phones can reach.")
@click.option("--public-url", metavar="URL", help="Let players in through your tunnel or proxy, at this https address.")
@click.option("--public-gm", is_flag=True, help="With --public-url: let the GM's seat be opened there too.")
@click.option("--open", "launch", is_flag=True, help="Open the GM's seat in your browser.")
@click.pass_obj
def serve(
    workspace: Workspace,
    port: int,
    lan: bool,
    address: str | None,
    public_url: str | None,
    public_gm: bool,
    launch: bool,
) -> None:
    """Put the session on every phone and on the big screen.

    Open the GM's link that it prints: the players' QR codes are there. Whoever has a link has that seat.
    In a folder with no campaign, it offers to start one.
    --lan is for a home network, and encrypts nothing. To play online, use --public-url.
    """
    from wotcampaign.web.network import LOOPBACK, Public, lan_address
    from wotcampaign.web.server import LiveServer

    if address and not lan:
        raise CampaignError("--address opens the table to the network, which needs --lan.", "Add --lan.")
    if public_gm and public_url is None:
        raise CampaignError("--public-gm needs a public address.", "Add --public-url.")
    if lan and public_url is not None:
        raise CampaignError("With --public-url, phones at home use that address too.", "Leave out --lan.")
    if workspace.when:
        raise CampaignError("The live table dates events as they happen.", "Leave out --when.")
    public = None if public_url is None else Public.at(public_url, public_gm)
    file = Path() if workspace.is_empty else workspace.file
    server = LiveServer(file, port, lan_address(address) if lan else None, public)
    if isinstance(file, Path):
        say(paint("This folder has no campaign yet. Open the GM's link to start one.", "strong"))
    else:
        say(paint(f"The table is open for {file.history().now.name}.", "strong"))
    for name, link in server.links():
        say(f"  {paint(name + ':'):<12} {link}")
    say("Keep the GM's link to yourself. The QR codes are there, under Seats.")
    if public:
        say(f"Point your tunnel or proxy at http://{LOOPBACK}:{server.port}")
        say(f"The GM's seat {'can also' if public.gm else 'cannot'} be opened through it.")
    elif lan:
        say("Anyone on this network can reach the table, and needs a link to see it. Use a network that you trust.")
    else:
        say("Only this computer can reach the table. To let phones in, add --lan.")
    say(paint("Ctrl-C closes it.", "faint"))
    if launch:  # from a thread, since some browsers do not return until they are closed
        Thread(target=_browse, args=[server.links()[0][1]], daemon=True).start()
    server.serve_until_stopped()


def _browse(link: str) -> None:
    import webbrowser

    if not webbrowser.open(link):
        say("No browser could be started. Copy the GM's link into one.")
