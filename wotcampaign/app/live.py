"""The table at this moment, and the one thing that a player may do at it."""

import os
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from wotcampaign.app.attempts import Chance, chance_of
from wotcampaign.app.history import History
from wotcampaign.app.rolls import decide, read_throw
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.difficulties import call_label
from wotcampaign.campaign.places import before, start_of
from wotcampaign.campaign.sessions import check_playing
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.campaign.stance import take_stance
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import CampaignError

RECENT = 40  # entries; a snapshot costs the same however long the session
_SALT = os.urandom(16)


class RefusedError(CampaignError):
    """Worded from the public story alone, so a player may read it. Other errors can name ids and files."""


class Offer(NamedTuple):
    """A roll that a character could make now."""

    trait: str
    difficulty: int
    chance: Chance


class Snapshot(NamedTuple):
    sheets: Sheets
    feed: dict[
        bytes, Moment
    ]  # the end of the session, oldest first, by keys that outlast a correction and tell nothing
    earlier: bool  # whether the session has more before that
    answers: dict[tuple[str, bool], Moment]  # each character's latest roll for the public call, and for the secret one

    @property
    def recent(self) -> list[Moment]:
        return list(self.feed.values())

    def label(self, call: OpenCall | Offer) -> str:
        return call_label(self.sheets, call.trait, call.difficulty)

    def attempts(self, who: Character, call: OpenCall | None) -> list[Offer]:
        return list(_offers(self.sheets, who, call))

    def answer(self, who: Character, call: OpenCall) -> Moment | None:
        return self.answers.get((who.name, call.secret))


def snapshot(history: History) -> Snapshot:
    story = history.story.backwards(start_of(history.now.session))
    latest = list(islice((entry for entry in story if not entry.event.backstage), RECENT + 1))
    entries, feed, answers = latest[:RECENT][::-1], {}, {}
    for entry, moment in history.teller.tell(entries, history.sheets(before(entries[0].position))):
        feed[blake2b(b"%d" % entry.origin, key=_SALT).digest()] = moment = moment._replace(anchor="", answers=())
        for call in history.now.calls if moment.roll and entry.subject else ():
            # A veiled roll no longer says which call it answered.
            guessed = moment.roll and moment.roll.veiled and call.trait in (None, moment.roll.trait)
            if entry.origin > call.origin and (call.origin in entry.event.answers or guessed):
                answers[moment.character or "", call.secret] = moment
    return Snapshot(history.teller.sheets(history.now), feed, len(latest) > RECENT, answers)


@verb("roll")
def player_roll(tx: Transaction, character: int, trait: str, difficulty: int, dice: str | None = None) -> Receipt:
    """One of the attempts that the public snapshot offers a character, who is given by id.

    Whether it is allowed, and against what, is decided on the public story, so it never answers a secret call and
    no refusal tells of one. Secret changes and conditions do bear on it, and veil it as they would any roll.
    """
    history = tx.history(players=True)
    public, known = history.now, history.now.characters.get(character)
    try:
        check_playing(public, tx.action.time, history.story.backwards(start_of(public.session)))
    except CampaignError:
        raise RefusedError("The session is not in play.", "Ask the GM to start or resume it.") from None
    call = public.calls[-1] if public.calls else None
    if known is None or known.npc or (trait, difficulty) not in (offer[:2] for offer in _offers(public, known, call)):
        raise RefusedError("That roll is not called for now.", "Look at the call again.")
    if dice and dice.startswith("="):
        raise RefusedError("A total is no dice.", "Tap in your five dice.")
    try:
        throw = read_throw(dice)
    except CampaignError as error:
        raise RefusedError(error.message, *error.advice) from None
    sheets = tx.sheets()
    stance = take_stance(sheets, sheets.characters[character], trait)
    if stance.rating is None:  # the trait was taken away in secret
        stance = take_stance(public, known, trait)
    tx.record(decide(tx, sheets, stance, throw, difficulty, call))
    return Receipt([])  # the roll itself arrives on the stream


def _offers(sheets: Sheets, who: Character, call: OpenCall | None) -> Iterator[Offer]:
    """The trait that was called, or else any on the sheet. With no call, only where the rules give a difficulty."""
    difficulty = call.difficulty if call else sheets.default_difficulty
    if difficulty is None or who.status != "active" or not sheets.session_open:
        return
    for trait in [call.trait] if call and call.trait else [trait.name for trait in who.traits.values()]:
        if (chance := chance_of(sheets, who.name, take_stance(sheets, who, trait), difficulty)).odds:
            yield Offer(trait, difficulty, chance)
