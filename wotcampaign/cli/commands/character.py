"""Characters and their sheets."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import print_json, print_json_array, print_table, say

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt


def _changes(command: options.Command) -> options.Command:
    return options.note(options.records(options.replies(command)))


_who = click.argument("who", type=options.WHO)


@click.group()
def character() -> None:
    """Add characters, and change or show their sheets.

    WHO is a name, several with commas between, or "party": the players' characters who are not absent.
    """


@character.command()
@click.argument("name")
@click.argument("traits", metavar="[TRAIT=VALUE]...", nargs=-1, type=options.TRAITS)
@click.option("--player", type=options.PROSE, metavar="NAME", help="Who plays them.")
@click.option("--npc", is_flag=True, help="The GM's character: players do not see the sheet.")
@click.option("--description", type=options.PROSE, help="A line or two about them.")
@options.new
@_changes
def add(campaign: "Campaign", name: str, traits: tuple[str, ...], **given: Any) -> "Receipt":
    """Add a character: Mara Climbing=12, or Bran Body=trained."""
    return campaign.add_character(name, traits, **given)


@character.command("set")
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.TRAITS)
@options.new
@_changes
def set_traits(campaign: "Campaign", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change traits: Climbing=14, Climbing+=2, Body=expert.

    Climbing=none takes a skill off the sheet.
    """
    return campaign.set_traits(who, *changes, **given)


@character.command()
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.POOLS)
@options.new
@_changes
def pool(campaign: "Campaign", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change pools and counters: Health=12/12, Health-=3, XP+=50.

    Coin=none takes one off the sheet. A pool with a maximum stays between 0 and that maximum.
    A counter has none, and may go below zero.
    """
    return campaign.set_pools(who, *changes, **given)


@character.command()
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.ITEMS)
@options.new
@_changes
def item(campaign: "Campaign", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change items: Rope, Arrows=20, Arrows-=1, "Silver key=0"."""
    return campaign.set_items(who, *changes, **given)


@character.command()
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.CONDITIONS)
@click.option("--trait", type=options.TRAITS, metavar="TRAIT", help="Bear on this trait alone.")
@click.option("--lift", is_flag=True, help="Lift the named conditions; the same as NAME=none.")
@_changes
def condition(campaign: "Campaign", who: str, changes: tuple[str, ...], lift: bool, **given: Any) -> "Receipt":
    """Add or lift conditions: Wounded=-2, Cursed=-4tiers, Wanted.

    A modifier or a tier step bears on rolls until it is lifted, with Cursed=none.
    """
    return campaign.set_conditions(who, *(f"{name}=none" if lift else name for name in changes), **given)


@character.command()
@click.argument("old", type=options.CHARACTER)
@click.argument("new", metavar="NEW", nargs=-1, required=True, type=options.PROSE)
@_changes
def rename(campaign: "Campaign", old: str, new: tuple[str, ...], **given: Any) -> "Receipt":
    """Rename a character. Their history comes with them."""
    return campaign.rename_character(old, " ".join(new), **given)


@character.command()
@_who
@click.argument("text", nargs=-1, required=True, type=options.PROSE)
@_changes
def describe(campaign: "Campaign", who: str, text: tuple[str, ...], **given: Any) -> "Receipt":
    """Write a character's description."""
    return campaign.describe_character(who, " ".join(text), **given)


@character.command()
@_who
@click.argument("name", metavar="PLAYER", nargs=-1, required=True, type=options.PROSE)
@_changes
def player(campaign: "Campaign", who: str, name: tuple[str, ...], **given: Any) -> "Receipt":
    """Say who plays a character from now on."""
    return campaign.set_player(who, " ".join(name), **given)


@character.command()
@_who
@click.option("--dead", is_flag=True, help="They died.")
@click.option("--return", "back", is_flag=True, help="They are back in play.")
@_changes
def retire(campaign: "Campaign", who: str, dead: bool, back: bool, **given: Any) -> "Receipt":
    """Take a character out of the party. Their history stays."""
    if dead and back:
        raise click.UsageError("Choose --dead or --return.")
    return campaign.retire_character(who, "dead" if dead else "active" if back else "retired", **given)


@character.command()
@click.argument("name", type=options.CHARACTER)
@options.players
@options.as_json
@options.with_campaign
def show(campaign: "Campaign", name: str, players: bool, as_json: bool) -> None:
    """Show one sheet."""
    from wotcampaign.cli.sheets import show_sheet

    state = campaign.state(character=name, players=players)
    if as_json:
        print_json(state.sheet(state.characters[0]))
    else:
        show_sheet(state, state.characters[0])


@character.command("list")
@options.players
@options.as_json
@options.with_campaign
def list_characters(campaign: "Campaign", players: bool, as_json: bool) -> None:
    """List the characters."""
    from wotcampaign.cli.sheets import SECRET, role

    state = campaign.state(players=players)
    if as_json:
        print_json_array(map(state.sheet, state.characters))
    elif state.characters:
        rows = [(who.name + (SECRET if state.is_secret(who) else ""), role(who)) for who in state.characters]
        print_table(["character", "player"], rows, left=(0, 1))
    else:
        say("No characters yet.")


@character.command()
@click.argument("name", type=options.CHARACTER)
@options.players
@options.as_json
@options.with_campaign
def history(campaign: "Campaign", name: str, players: bool, as_json: bool) -> None:
    """Show every change to one sheet."""
    from wotcampaign.cli.moments import show_by_session

    show_by_session(campaign.history(name, players=players), as_json)
