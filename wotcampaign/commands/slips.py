"""Slips of the finger, and other words for a command. Each is offered as a reading, so that one key mends it."""

import re
from typing import Any

from wotcampaign.app import amendments
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.names import LookalikeError, did_you_mean
from wotcampaign.commands.orders import Cast, Order
from wotcampaign.commands.typed import as_a_command
from wotcampaign.errors import CampaignError, DoubtError
from wotcampaign.lines.words import joined
from wotcampaign.text import quoted


def mended(error: CampaignError, order: Order, cast: Cast) -> CampaignError:
    """The error, as a doubt if the order may hold a slip."""
    if isinstance(error, LookalikeError):
        respelt = (_with_name(order, error.typed, name) for name in error.names)
        return DoubtError(error.message, *filter(None, respelt), {"new": True})
    if order.name != "do" or order.params["npc"] or not (found := as_a_command(joined(order.params["words"]), cast)):
        return error
    typed, meant, other = found
    given = {name: value for name, value in other.params.items() if value}
    readings = error.readings if isinstance(error, DoubtError) else ()
    message = f"{quoted(typed)} is no command or character.{did_you_mean([meant])}"
    return DoubtError(message, {"command": other.name, "words": (), "npc": None, **given}, *readings)


def amend(tx: Transaction, *words: str, **edits: Any) -> Receipt:
    if edits["npc"] is None and all(value is None or value is False or value == () for value in edits.values()):
        _doubt_unnamed_edit(words, tx.logged)
    return amendments.amend(tx, *words or ["last"], **edits)


def _doubt_unnamed_edit(words: tuple[str, ...], last_id: int) -> None:
    """`amend 19 65411`, or `amend 19 bribes the guard`: with no option, the words after the id are the edit."""
    if words and re.fullmatch("[1-6]{5}", dice := words[-1]):
        is_an_id = int(dice) <= last_id
        doubt = f"{dice} could be dice, or an event with no change given." if is_an_id else f"Whose dice are {dice}?"
        raise DoubtError(doubt, {"ids": words[:-1], "dice": dice}, sure_if_alone=not is_an_id)
    if edit := " ".join(words[1:]):
        edits = {"character": edit, "trait": edit, "difficulty": edit, "values": words[1:], "text": edit}
        readings = ({"ids": words[:1], name: value} for name, value in edits.items())
        raise DoubtError(f"What is {quoted(edit)} to replace?", *readings)


def _with_name(order: Order, typed: str, name: str) -> dict[str, Any]:
    pattern = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)")

    def respelt(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(respelt, value))
        return pattern.sub(lambda _: name, value) if isinstance(value, str) else value

    return {key: new for key, value in order.params.items() if key != "note" and (new := respelt(value)) != value}
