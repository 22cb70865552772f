"""What each seat's forms ask of Campaign. A form sends text, and leaves out its empty fields."""

import re
from collections.abc import Callable
from typing import Literal

from pydantic import ConfigDict, validate_call

from wotcampaign.app import Campaign
from wotcampaign.app.base import Receipt
from wotcampaign.campaign.names import PARTY
from wotcampaign.errors import CampaignError

Command = Callable[..., Receipt]
GM: dict[str, Command] = {}
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))


@_checked
def player_roll(campaign: Campaign, character: int, /, trait: str, difficulty: int, dice: str | None = None) -> Receipt:
    """The character comes from the seat. A form cannot name one."""
    return campaign.player_roll(character, trait, difficulty, dice)


def gm(command: Command) -> Command:
    GM[command.__name__] = _checked(command)
    return command


@gm
def call(
    campaign: Campaign,
    difficulty: str,
    trait: str | None = None,
    note: str | None = None,
    new: bool = False,
    secret: bool = False,
) -> Receipt:
    return campaign.call(trait, difficulty, note=note, new=new, secret=secret)


@gm
def close_call(campaign: Campaign, secret: bool = False) -> Receipt:
    return campaign.close_call(secret=secret)


@gm
def roll(
    campaign: Campaign,
    who: str,
    stranger: str | None = None,
    trait: str | None = None,
    difficulty: str | None = None,
    dice: str | None = None,
    sum: str | None = None,
    mod: str = "0",
    rating: str | None = None,
    note: str | None = None,
    secret: bool = False,
) -> Receipt:
    if who == PARTY and not stranger:
        if dice or sum or rating:
            raise CampaignError("Dice, a sum or a rating belong to one character.", "Choose one, or clear them.")
        return campaign.group_roll(None, trait, difficulty, mod=mod, note=note, secret=secret)
    name, npc = stranger or who, stranger is not None
    return campaign.roll(
        name, trait, difficulty, dice=dice, sum=sum, mod=mod, rating=rating, npc=npc, note=note, secret=secret
    )


@gm
def note(campaign: Campaign, text: str, secret: bool = False) -> Receipt:
    return campaign.note(text, secret=secret)


@gm
def scene(campaign: Campaign, title: str, secret: bool = False) -> Receipt:
    return campaign.scene(title, secret=secret)


@gm
def change(
    campaign: Campaign,
    who: str,
    kind: Literal["pool", "trait", "item", "condition"],
    text: str,
    note: str | None = None,
    new: bool = False,
    secret: bool = False,
) -> Receipt:
    if kind == "condition":
        return campaign.set_conditions(who, text, note=note, secret=secret)
    method = {"pool": campaign.set_pools, "trait": campaign.set_traits, "item": campaign.set_items}[kind]
    return method(who, text, note=note, new=new, secret=secret)


@gm
def add_character(
    campaign: Campaign,
    name: str,
    traits: str = "",
    player: str | None = None,
    npc: bool = False,
    new: bool = False,
    secret: bool = False,
) -> Receipt:
    """The traits read like `Climbing=12, Old Tongue=4`, with or without the commas."""
    texts = [text.strip() for text in re.findall(r"[^,=]+=\s*[^,\s]*|[^,]+", traits) if text.strip()]
    return campaign.add_character(name, texts, player=player, npc=npc, new=new, secret=secret)


@gm
def start_session(campaign: Campaign, title: str | None = None, absent: tuple[str, ...] = ()) -> Receipt:
    return campaign.start_session(title, absent=absent)


@gm
def end_session(campaign: Campaign) -> Receipt:
    return campaign.end_session()


@gm
def resume_session(campaign: Campaign) -> Receipt:
    return campaign.resume_session()


@gm
def correct(campaign: Campaign, verb: Literal["hide", "reveal", "void"], id: int) -> Receipt:
    return {"hide": campaign.hide, "reveal": campaign.reveal, "void": campaign.void}[verb](id)


@gm
def revert(campaign: Campaign, verb: Literal["undo", "redo"], since: int) -> Receipt:
    """`since` is the log as the GM's screen showed it, so a roll that has just landed is not the one taken back."""
    return campaign.undo(since) if verb == "undo" else campaign.redo(since)
