"""The story between the rolls."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import print_json_array, say

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt

_text = click.argument("text", nargs=-1, required=True, type=options.PROSE)


@click.command()
@_text
@options.records
@options.replies
def note(campaign: "Campaign", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Write a note, in Markdown."""
    return campaign.note(" ".join(text), **given)


@click.command()
@click.argument("title", nargs=-1, required=True, type=options.PROSE)
@options.records
@options.replies
def scene(campaign: "Campaign", title: tuple[str, ...], **given: Any) -> "Receipt":
    """Begin a scene. It closes the open call."""
    return campaign.scene(" ".join(title), **given)


@click.command()
@_text
@click.option("--roll", metavar="ID", help="The roll that it follows from.")
@options.records
@options.replies
def cost(campaign: "Campaign", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Give a roll its cost or consequence, as an open thread.

    By default the roll is this session's latest omen, or its latest roll that was no success.
    """
    return campaign.cost(" ".join(text), **given)


@click.group()
def thread() -> None:
    """Open, resolve and list the story's loose threads."""


@thread.command()
@_text
@options.records
@options.replies
def add(campaign: "Campaign", text: tuple[str, ...], **given: Any) -> "Receipt":
    """Open a thread that follows from no roll."""
    return campaign.open_thread(" ".join(text), **given)


@thread.command()
@click.argument("thread")
@click.argument("how", nargs=-1, type=options.PROSE)
@options.records
@options.replies
def resolve(campaign: "Campaign", thread: str, how: tuple[str, ...], **given: Any) -> "Receipt":
    """Resolve a thread, named by its id or a word in it, and say how."""
    return campaign.resolve_thread(thread, note=" ".join(how), **given)


@thread.command("list")
@options.players
@options.as_json
@options.with_campaign
def list_threads(campaign: "Campaign", players: bool, as_json: bool) -> None:
    """List the open threads."""
    from wotcampaign.cli.sheets import show_threads

    state = campaign.state(players=players)
    if as_json:
        print_json_array(state.json()["threads"])
    elif state.sheets.threads:
        show_threads(state)
    else:
        say("No open threads.")


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--remove", is_flag=True, help="Take the star away.")
@options.replies
def star(campaign: "Campaign", ids: tuple[str, ...], remove: bool) -> "Receipt":
    """Put a moment, by default the last, among the recap's highlights."""
    return campaign.star(*ids or ["last"], starred=not remove)
