"""The table at this moment, and the one thing that a player may do at it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from wotcampaign.app.base import Receipt
from wotcampaign.app.calling import Chance, chance_of
from wotcampaign.app.rolling import Hand, Rolling, read_throw
from wotcampaign.campaign.calls import call_label
from wotcampaign.campaign.events import before, start_of
from wotcampaign.campaign.rolls import take_stance
from wotcampaign.campaign.sessions import check_playing
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.campaign.telling import Moment, subject
from wotcampaign.errors import CampaignError

RECENT = 40  # entries; a snapshot costs the same however long the session


class RefusedError(CampaignError):
    """Worded from the public story alone, so a player may read it. Other errors can name ids and files."""


class Attempt(NamedTuple):
    """A roll that a character could make now."""

    trait: str
    difficulty: int
    chance: Chance


class Snapshot(NamedTuple):
    sheets: Sheets
    recent: list[Moment]  # the end of the session, oldest first
    earlier: bool  # whether the session has more before that

    def label(self, call: OpenCall | Attempt) -> str:
        return call_label(self.sheets, call.trait, call.difficulty)

    def attempts(self, who: Character, call: OpenCall | None) -> list[Attempt]:
        return list(_attempts(self.sheets, who, call))

    def answer(self, who: Character, call: OpenCall) -> Moment | None:
        """A character's latest recent roll for this call. A veiled one no longer says which call it answered."""
        for moment in reversed(self.recent):
            if moment.roll and moment.entry.origin > call.origin and subject(moment.entry) == who.id:
                answered = getattr(moment.entry.event, "call", None) == call.origin
                if answered or (moment.roll.veiled and call.trait in (None, moment.roll.trait)):
                    return moment
        return None


class Live(Rolling):
    def snapshot(self, *, players: bool = False) -> Snapshot:
        view = self.view(players)
        latest = list(islice(view.story.backwards(start_of(view.now.session)), RECENT + 1))
        entries = latest[:RECENT][::-1]
        sheets = view.sheets(before(entries[0].position))  # the telling folds these up to the present
        recent = [moment._replace(anchor="") for moment in view.teller.tell(entries, sheets)]
        return Snapshot(sheets, recent, len(latest) > RECENT)

    def key_of(self, action: int) -> str:
        """The key that an action was logged under by `once`, if any."""
        return self._row(action).key or ""

    def player_roll(self, character: int, trait: str, difficulty: int, dice: Hand | None = None) -> Receipt:
        """One of the attempts that the public snapshot offers a character, who is given by id.

        Whether it is allowed, and against what, is decided on the public story, so it never answers a secret call and
        no refusal tells of one. Secret changes and conditions do bear on it, and veil it as they would any roll.
        """
        with self.action("roll") as action:
            view = self.view(players=True)
            public, known = view.now, view.now.characters.get(character)
            try:
                check_playing(public, action.time, view.story.backwards(start_of(public.session)))
            except CampaignError:
                raise RefusedError("The session is not in play.", "Ask the GM to start or resume it.") from None
            call = public.calls[-1] if public.calls else None
            if known is None or known.npc or (trait, difficulty) not in (a[:2] for a in _attempts(public, known, call)):
                raise RefusedError("That roll is not called for now.", "Look at the call again.")
            try:
                throw = read_throw(dice, None, None)
            except CampaignError as error:
                raise RefusedError(error.message, error.hint) from None
            sheets = self._sheets()
            stance = take_stance(sheets, sheets.characters[character], trait)
            if stance.rating is None:  # the trait was taken away in secret
                stance = take_stance(public, known, trait)
            entry = action.record(self._decide(sheets, stance, throw, difficulty, call, None), sheets.session)
            view = self.view(players=True)
            return Receipt(view.told(view.story.seen([entry])))


def _attempts(sheets: Sheets, who: Character, call: OpenCall | None) -> Iterator[Attempt]:
    """The trait that was called, or else any on the sheet. With no call, only where the rules give a difficulty."""
    difficulty = call.difficulty if call else sheets.ruleset.default_difficulty
    if difficulty is None or who.status != "active" or not sheets.session_open:
        return
    for trait in [call.trait] if call and call.trait else [trait.name for trait in who.traits.values()]:
        chance = chance_of(sheets, who.name, take_stance(sheets, who, trait), difficulty, required=False)
        if chance.odds:
            yield Attempt(trait, difficulty, chance)
