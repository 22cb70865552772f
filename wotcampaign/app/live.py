"""The table at this moment: the end of the story, who has answered the call, and what each player could roll."""

import os
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice, takewhile
from typing import NamedTuple

from wotcampaign.app.attempts import Chance, chance_of
from wotcampaign.app.history import History
from wotcampaign.campaign.difficulties import call_label
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import before, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.campaign.stance import take_stance
from wotcampaign.campaign.telling import Moment
from wotcampaign.rules.odds import omen_of
from wotcampaign.text import name_key

RECENT = 40  # entries; a snapshot costs the same however long the session
FROM_A_PLAYER = "live player "  # begins the key of whatever a player's seat logs
_SALT = os.urandom(16)


class Offer(NamedTuple):
    """A roll that a character could make now."""

    trait: str
    difficulty: int
    chance: Chance


class Answer(NamedTuple):
    moment: Moment
    sure: bool  # players cannot tell what a veiled roll answered, unless they made it


class Snapshot(NamedTuple):
    sheets: Sheets
    # The end of the session, oldest first, by keys that outlast a correction and tell nothing.
    feed: dict[bytes, Moment]
    earlier: bool  # whether the session has more before that
    answers: dict[bool, dict[str, Answer]]  # to the public call and to the secret one: each roller's latest

    @property
    def recent(self) -> list[Moment]:
        return list(self.feed.values())

    def label(self, call: OpenCall | Offer) -> str:
        return call_label(self.sheets, call.trait, call.difficulty)

    def attempts(self, who: Character, call: OpenCall | None) -> list[Offer]:
        return list(offers(self.sheets, who, call))

    def answer(self, who: Character, call: OpenCall) -> Answer | None:
        return self.answers[call.secret].get(who.name)


class Turn(NamedTuple):
    """Where one player stands. A form names the marks that it was drawn with, so a late tap cannot land elsewhere."""

    mark: str  # changes with each call, and with each roll of theirs
    rolls: int  # how many they have made: the mark of the last
    last: Entry | None  # that roll, if it is recent
    mendable: bool  # they tapped in its dice themselves


class Turns:
    """Read from the public story, so no mark holds an id or counts a secret."""

    def __init__(self, history: History) -> None:
        self._history, self._call = history, _call_mark(history)
        self._rollers = history.projections.tallies[True].head(history.story).rollers
        self._last = {entry.subject: entry for entry in _latest(history)[::-1] if isinstance(entry.event, Roll)}

    def of(self, character: int) -> Turn:
        roller, last = self._rollers.get(str(character)), self._last.get(character)
        rolls = sum(line.rolls for line in roller.lines.values()) if roller else 0
        mendable = last is not None and vars(last.event)["source"] == "typed" and _by_its_player(self._history, last)
        return Turn(f"{self._call} {rolls}", rolls, last, mendable)


def snapshot(history: History) -> Snapshot:
    latest, feed = _latest(history), {}
    entries = latest[:RECENT][::-1]
    for entry, moment in history.teller.tell(entries, history.sheets(before(entries[0].position))):
        feed[blake2b(b"%d" % entry.origin, key=_SALT).digest()] = _as_seen(moment, history.now)
    answers = {call.secret: _answers(history, call) for call in history.now.calls}
    return Snapshot(history.teller.sheets(history.now), feed, len(latest) > RECENT, answers)


def offers(sheets: Sheets, who: Character, call: OpenCall | None) -> Iterator[Offer]:
    """The trait that was called, or else any on the sheet. With no call, only in play and at the rules' difficulty."""
    difficulty = call.difficulty if call else sheets.default_difficulty if sheets.session else None
    if difficulty is None or who.status != "active" or not sheets.session_open:
        return
    for trait in [call.trait] if call and call.trait else [trait.name for trait in who.traits.values()]:
        if (chance := chance_of(sheets, who.name, take_stance(sheets, who, trait), difficulty)).odds:
            yield Offer(trait, difficulty, chance)


def _latest(history: History) -> list[Entry]:
    """Newest first, with one more than is shown."""
    story = history.story.backwards(start_of(history.now.session))
    return list(islice((entry for entry in story if not entry.event.backstage), RECENT + 1))


def _call_mark(history: History) -> str:
    """Its time, and its place among whatever has the same time."""
    if not history.now.calls:
        return str(history.now.session)
    call = history.story.find(history.now.calls[-1].origin)
    earlier = history.story.backwards(start_of(call.session), call.position, "rare")
    return f"{call.at}{sum(1 for _ in takewhile(lambda entry: entry.at == call.at, earlier))}"


def _as_seen(moment: Moment, sheets: Sheets) -> Moment:
    """Anyone at the table can see five sixes, even where the result is veiled."""
    roll = moment.roll
    if roll and roll.veiled and (omen := omen_of(tuple(face for face, _ in roll.faces), sheets.house)):
        roll = roll._replace(omen=sheets.ruleset.omens[omen], rarity=1)
    return moment._replace(anchor="", answers=(), roll=roll)


def _answers(history: History, call: OpenCall) -> dict[str, Answer]:
    found: dict[str, tuple[Entry, bool]] = {}
    for entry in history.story.entries(history.story.find(call.origin).position, scope="rolls"):
        roll = entry.event
        assert isinstance(roll, Roll)
        if roll.call != call.origin and name_key(call.trait or roll.trait or "") != name_key(roll.trait or ""):
            continue
        # A roll that states the call's own numbers answers it as well as one that leaves them out.
        sure = roll.call == call.origin or (roll.call is None and roll.difficulty == call.difficulty)
        sure, name = sure or (roll.veiled and _by_its_player(history, entry)), roll.roller(history.now)
        if sure or (roll.veiled and not found.get(name, (entry, False))[1]):
            found[name] = entry, sure
    return {
        name: Answer(_as_seen(moment, history.now), sure)
        for name, (entry, sure) in found.items()
        for moment in history.told([entry])
    }


def _by_its_player(history: History, entry: Entry) -> bool:
    return (history.row(entry.origin).key or "").startswith(FROM_A_PLAYER)
