"""Characters and their sheets."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs, as_typed
from wotcampaign.errors import UsageError

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction


def _changes(command: options.Function) -> options.Function:
    return options.note(options.records(command))


def _read(tx: "Transaction", kind: str, changes: tuple[str, ...], given: dict[str, Any]) -> list[str]:
    from wotcampaign.lines.lists import read_changes

    return read_changes(changes, kind, tx.sheets(), given.pop("as_typed"))


_who = click.argument("who", type=options.WHO)


@click.group()
def character() -> None:
    """Add characters, and change or show their sheets.

    WHO is a name, several with commas between, "trollocs" for Trolloc 1, Trolloc 2 and so on,
    or "party": the players' characters who are not absent.
    """


@character.command(cls=Logs)
@click.argument("name", type=options.NEW_NAME)
@click.argument("traits", metavar="[TRAIT=VALUE]...", nargs=-1, type=options.TRAITS)
@click.option("--player", type=options.PROSE, metavar="NAME", help="Who plays them.")
@click.option("--npc", is_flag=True, help="The GM's character: players do not see the sheet.")
@click.option("--description", type=options.PROSE, help="A line or two about them. An NPC's is yours alone.")
@click.option("--known", type=options.PROSE, help="What players know of an NPC.")
@click.option("--count", metavar="N", type=int, help="Add NAME 1 to NAME N, all alike.")
@click.option("--several", is_flag=True, help="NAME is several names, with commas between.")
@options.new
@_changes
@as_typed
def add(
    tx: "Transaction", name: str, traits: tuple[str, ...], several: bool, as_typed: bool, **given: Any
) -> "Receipt":
    """Add a character: Mara Climbing=12, or Bran Body=trained.

    A pool can be given too: Health=10/10.
    """
    from wotcampaign.app.transaction import Receipt
    from wotcampaign.lines.lists import read_newcomer

    names, sheet = read_newcomer(name, traits, tx.sheets(), several, as_typed)
    return Receipt.of(app.characters.add_character(tx, each, sheet, **given) for each in names)


@character.command("set", cls=Logs)
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.TRAITS)
@options.new
@_changes
@as_typed
def set_traits(tx: "Transaction", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change traits: Climbing=14, Climbing+=2, Body=expert.

    Climbing=none takes a skill off the sheet.
    """
    return app.characters.set_traits(tx, who, *_read(tx, "traits", changes, given), **given)


@character.command(cls=Logs)
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.POOLS)
@options.new
@_changes
@as_typed
def pool(tx: "Transaction", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change pools and counters: Health=12/12, Health-=3, XP+=50.

    Health=max is a rest. Coin=none takes one off the sheet. A pool with a maximum stays between 0 and that maximum.
    A counter has none, and may go below zero.
    """
    return app.characters.set_pools(tx, who, *_read(tx, "pools", changes, given), **given)


@character.command(cls=Logs)
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.ITEMS)
@options.new
@_changes
@as_typed
def item(tx: "Transaction", who: str, changes: tuple[str, ...], **given: Any) -> "Receipt":
    """Change items: Rope, Arrows=20, Arrows-=1, "Silver key=0"."""
    return app.characters.set_items(tx, who, *_read(tx, "items", changes, given), **given)


@character.command(cls=Logs)
@_who
@click.argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=options.CONDITIONS)
@click.option("--trait", type=options.TRAITS, metavar="TRAIT", help="Bear on this trait alone.")
@click.option("--lift", is_flag=True, help="Lift the named conditions; the same as NAME=none.")
@_changes
@as_typed
def condition(tx: "Transaction", who: str, changes: tuple[str, ...], lift: bool, **given: Any) -> "Receipt":
    """Add or lift conditions: Wounded=-2, Cursed=-4tiers, Wanted.

    A modifier or a tier step bears on rolls until it is lifted, with Cursed=none.
    """
    names = _read(tx, "conditions", changes, given)
    return app.characters.set_conditions(
        tx, who, *(f"{name.removesuffix('=none')}=none" if lift else name for name in names), **given
    )


@character.command(cls=Logs)
@click.argument("old", type=options.CHARACTER)
@click.argument("new", metavar="NEW", nargs=-1, required=True, type=options.PROSE)
@_changes
def rename(tx: "Transaction", old: str, new: tuple[str, ...], **given: Any) -> "Receipt":
    """Rename a character. Their history comes with them."""
    return app.characters.rename_character(tx, old, " ".join(new), **given)


@character.command(cls=Logs)
@_who
@click.argument("text", nargs=-1, required=True, type=options.PROSE)
@_changes
def describe(tx: "Transaction", who: str, text: tuple[str, ...], **given: Any) -> "Receipt":
    """Write a character's description."""
    return app.characters.describe_character(tx, who, " ".join(text), **given)


@character.command(cls=Logs)
@_who
@click.argument("text", nargs=-1, required=True, type=options.PROSE)
@options.records
def known(tx: "Transaction", who: str, text: tuple[str, ...], **given: Any) -> "Receipt":
    """Say what players know of an NPC, for the who's who.

    An NPC's description stays yours alone.
    """
    return app.characters.make_known(tx, who, " ".join(text), **given)


@character.command(cls=Logs)
@_who
@click.argument("name", metavar="PLAYER", nargs=-1, required=True, type=options.PROSE)
@_changes
def player(tx: "Transaction", who: str, name: tuple[str, ...], **given: Any) -> "Receipt":
    """Say who plays a character from now on."""
    return app.characters.set_player(tx, who, " ".join(name), **given)


@character.command(cls=Logs)
@_who
@click.option("--dead", is_flag=True, help="They died.")
@click.option("--return", "back", is_flag=True, help="They are back in play.")
@_changes
def retire(tx: "Transaction", who: str, dead: bool, back: bool, **given: Any) -> "Receipt":
    """Take a character out of the party. Their history stays."""
    if dead and back:
        raise UsageError("Choose --dead or --return.")
    return app.characters.retire_character(tx, who, "dead" if dead else "active" if back else "retired", **given)
