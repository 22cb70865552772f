"""What a player may do from their seat, for a character who is given by id.

Whether it is allowed is decided on the public story alone, so no refusal tells of a secret.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from wotcampaign import limits
from wotcampaign.app.amendments import amend
from wotcampaign.app.live import Turns, offers
from wotcampaign.app.rolls import decide, read_throw
from wotcampaign.app.transaction import Transaction, verb
from wotcampaign.campaign.belongings import ItemChanged, PoolChanged
from wotcampaign.campaign.changes import Said, require_held
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.marks import find_mark
from wotcampaign.campaign.places import start_of
from wotcampaign.campaign.sessions import check_playing
from wotcampaign.campaign.sheets import Character
from wotcampaign.campaign.stance import take_stance
from wotcampaign.errors import CampaignError
from wotcampaign.rules.resolution import Throw
from wotcampaign.text import check_name, check_text, name_key, one_line, parse_number, quoted

Sign = Literal["+=", "-="]


class RefusedError(CampaignError):
    """Worded from the public story alone, so a player may read it. Other errors can name ids and files."""


class UnsureError(RefusedError):
    """Their words may have been meant for the GM alone. They can be sent again `as_typed`."""


@verb("roll")
def roll(
    tx: Transaction, character: int, /, trait: str, difficulty: int, dice: str | None = None, turn: str | None = None
) -> None:
    """One of the attempts that they are offered, so never the answer to a secret call.

    Secret changes and conditions do bear on it, and veil it as they would any roll.
    """
    history, known = tx.history(players=True), _known(tx, character)
    public = history.now
    try:
        check_playing(public, tx.action.time, history.story.backwards(start_of(public.session)))
    except CampaignError:
        raise RefusedError("The session is not in play.", "Ask the GM to start or resume it.") from None
    call = public.calls[-1] if public.calls else None
    if (trait, difficulty) not in (offer[:2] for offer in offers(public, known, call)):
        raise RefusedError("That roll is not called for now.", "Look at the call again.")
    if turn is not None and turn != Turns(history).of(character).mark:
        raise RefusedError("There has been a new call since, or another roll of yours.", "That one was not logged.")
    throw, sheets = None if dice is None else _hand(dice), tx.sheets
    stance = take_stance(sheets, sheets.characters[character], trait)
    if stance.rating is None:  # the trait was taken away in secret
        stance = take_stance(public, known, trait)
    tx.record(decide(tx, sheets, stance, throw, difficulty, call))


def mend_dice(tx: Transaction, character: int, /, roll: int, dice: str = "") -> None:
    """Take back dice that they mistyped. The roll says so for good, and is not thrown again."""
    last, throw = _last_roll(tx, character, roll), _hand(dice)
    if not Turns(tx.history(players=True)).of(character).mendable:
        raise RefusedError("Only dice that you tapped in yourself can be taken back.", "Ask the GM.")
    if throw.dice == (was := vars(last.event)["dice"]):
        raise RefusedError("Those are the dice that are logged.", "Tap in the right ones.")
    amend(tx, last.origin, dice=throw, note=_with_words(last, f"(first tapped in as {''.join(map(str, was))})"))


def add_words(tx: Transaction, character: int, /, roll: int, words: str = "", as_typed: bool = False) -> None:
    """They go after any that the roll has, so nothing is ever unsaid."""
    last = _last_roll(tx, character, roll)
    with _in_the_open(words, as_typed):
        words = check_text(one_line(words), "remark", limits.REMARK)
    amend(tx, last.origin, note=_with_words(last, words))


@verb("character")
def change_pool(tx: Transaction, character: int, /, name: str, sign: Sign, amount: str = "1") -> None:
    known = _known(tx, character)
    with _in_the_open():
        require_held(known, Said(name, sign, amount), [pool.name for pool in known.pools.values()], "pool")
    pool, step = known.pools[name_key(name)], _step(sign, amount)
    if pool.maximum is not None and pool.value == (pool.maximum if step > 0 else 0):
        raise RefusedError(f"{pool.name} is already {pool.level}.")
    # One that was taken away in secret is lent back in secret, so that the change is made like any other.
    lent = name_key(name) not in tx.sheets.characters[character].pools
    if lent:
        tx.record(PoolChanged(character=character, name=pool.name, to=0, note=_LENT), secret=True)
    tx.record(PoolChanged(character=character, name=pool.name, by=step))
    if lent:
        tx.record(PoolChanged(character=character, name=pool.name, note=_LENT), secret=True)


@verb("character")
def change_item(
    tx: Transaction, character: int, /, name: str = "", sign: Sign = "+=", amount: str = "1", as_typed: bool = False
) -> None:
    known, step = _known(tx, character), _step(sign, amount)
    with _in_the_open("" if name_key(name) in known.items else name, as_typed):
        name, held = known.items.get(key := name_key(name)) or (check_name(name, "item's name"), 0)
    if "=" in name:
        raise RefusedError("An item's name cannot hold “=”.", "Put the number in its own box.")
    if held + step < 0:
        raise RefusedError(f"{known.name} has {f'only {held}' if held else 'no'} {name}.")
    if not held and len(known.items) >= limits.KIT:
        raise RefusedError(f"{known.name} has {len(known.items)} kinds of item already.", "Ask the GM to add it.")
    _, truly = tx.sheets.characters[character].items.get(key, (name, 0))
    if truly + step < 0:
        tx.record(ItemChanged(character=character, name=name, to=-step, note=_LENT), secret=True)
    tx.record(ItemChanged(character=character, name=name, by=step))


_LENT = "To fit a change by the player, who does not know that it is gone"


def _known(tx: Transaction, character: int) -> Character:
    known = tx.public.characters.get(character)
    if known is None or known.npc or known.status != "active":
        raise RefusedError("This character is not in play.", "Ask the GM.")
    return known


def _last_roll(tx: Transaction, character: int, mark: int) -> Entry:
    _known(tx, character)
    turn = Turns(tx.history(players=True)).of(character)
    if turn.last is None or turn.rolls != mark or not tx.public.session_open:
        raise RefusedError("That roll can no longer be changed from here.", "Ask the GM.")
    return turn.last


def _with_words(roll: Entry, words: str) -> str:
    if len(note := f"{roll.event.note or ''} {words}".strip()) > 3 * limits.REMARK:
        raise RefusedError("That roll has all the words that it has room for.", "Ask the GM.")
    return note


def _hand(dice: str) -> Throw:
    if dice.startswith("=") or not dice:
        raise RefusedError("That is no hand of dice.", "Tap in your five dice.")
    with _in_the_open():
        throw = read_throw(dice)
    assert throw
    return throw


def _step(sign: Sign, amount: str) -> int:
    with _in_the_open():
        if (number := parse_number(amount, "amount")) < 1:
            raise CampaignError(f"{number} is no amount.", "Give 1 or more.")
    return number if sign == "+=" else -number


@contextmanager
def _in_the_open(text: str = "", as_typed: bool = False) -> Iterator[None]:
    """For checks that read only what the player gave or knows."""
    try:
        yield
    except CampaignError as error:
        raise RefusedError(error.message, *error.advice) from None
    if not as_typed and (mark := find_mark(text)):
        raise UnsureError(f"{quoted(mark.words)} may mean to hide it, but everyone sees what you write here.")
