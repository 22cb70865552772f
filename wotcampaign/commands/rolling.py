"""Calls and rolls."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign import app
from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs
from wotcampaign.errors import UsageError

if TYPE_CHECKING:
    from wotcampaign.app.transaction import Receipt, Transaction

_trait = click.option("--trait", type=options.TRAITS, metavar="TRAIT", help="The trait, where the words give none.")
_difficulty = click.option("--difficulty", metavar="D", help="The difficulty, likewise.")


def _rolls(command: options.Function) -> options.Function:
    command = options.note(options.records(command))
    for option in (
        click.option("--npc", is_flag=True, help="Take the name as typed, for someone with no sheet."),
        click.option("--rating", metavar="R", help="Use this rating or tier, not the sheet's."),
        options.mod,
        _difficulty,
        _trait,
        click.option("--total", metavar="N", help="The total, with rating and modifiers."),
        click.option("--sum", metavar="N", help="The sum of the dice that count."),
        click.option("--dice", metavar="65421", help="The five dice from the table."),
    ):
        command = option(command)
    return command


@click.command(cls=Logs)
@options.words("[TRAIT] DIFFICULTY")
@click.option("--close", is_flag=True, help="Close the open call instead.")
@_trait
@_difficulty
@options.new
@options.note
@options.records
def call(tx: "Transaction", words: tuple[str, ...], close: bool, **given: Any) -> "Receipt":
    """Call a difficulty, and see the party's chances.

    Rolls answer it until the next call, scene or session.
    """
    if close == bool(words or given["difficulty"]):
        raise UsageError("Give a difficulty, or --close by itself.")
    if close:
        return app.calls.close_call(tx, secret=given["secret"], session=given["session"])
    from wotcampaign.commands import clauses

    return clauses.call(tx, words, given)


@click.command(cls=Logs)
@options.words("CHARACTER [TRAIT] [DIFFICULTY]", required=True)
@_rolls
def roll(tx: "Transaction", words: tuple[str, ...], **given: Any) -> "Receipt":
    """Log a roll. With no dice given, the program rolls.

    What is left out comes from the open call. A difficulty given here binds only this roll.
    For CHARACTER, "party" has the program roll for everyone at the table.
    """
    from wotcampaign.commands import clauses

    return clauses.log(tx, words, "roll", given)


@click.command(cls=Logs)
@options.words("WORDS...")
@_rolls
def do(tx: "Transaction", words: tuple[str, ...], **given: Any) -> "Receipt":
    """Log a line of the console's: mara 65211, or jain health-3.

    In the console, a line that starts with no command is this one. The program never rolls unasked.
    """
    from wotcampaign.commands import clauses

    return clauses.log(tx, words, "do", given)


@click.command(cls=Logs)
@options.words("[NAME DICE]...")
@options.mod
@options.note
@options.records
def group(tx: "Transaction", words: tuple[str, ...], **given: Any) -> "Receipt":
    """Answer the open call for several characters in one line.

    DICE is 65421, =34 for a total, or "roll". With no names, the program rolls for the whole party.
    """
    from wotcampaign.commands import clauses

    return clauses.log(tx, words, "group", given)


@click.command(cls=Logs)
@options.words("NAME TRAIT [DICE] NAME [TRAIT] [DICE]", required=True)
@click.option("--rating", metavar="R", help="The second is an NPC with no sheet, and this rating.")
@click.option("--odds", is_flag=True, help="Show the chances and log nothing.")
@options.note
@options.records
def oppose(tx: "Transaction", words: tuple[str, ...], **given: Any) -> "Receipt":
    """Set two characters against each other: the higher total wins.

    A tie changes nothing. Give dice or =TOTAL for both sides, or the program rolls for both.
    A modifier such as +2 goes after that side's trait.
    """
    from wotcampaign.commands import clauses

    return clauses.oppose(tx, words, given)
