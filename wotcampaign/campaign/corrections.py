"""What a correction must not break, and the rolls that follow it."""

from collections.abc import Callable, Iterable, Iterator

from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.house_rules import HouseRuleSet
from wotcampaign.campaign.places import START
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.stance import chances
from wotcampaign.rules.resolution import Throw

Problem = tuple[Entry, str]


def misfits(story: Iterable[Entry], find: Callable[[int], Entry], last_id: int) -> Iterator[Problem]:
    """What is wrong in a whole story that no decision has vouched for."""
    sessions, characters = set[int](), set[int | None]([None])
    reached = START
    for entry in story:
        event = entry.event
        if entry.position == reached and not event.opens_session:
            yield entry, "another event has its place"
        reached = entry.position
        if event.opens_session:
            if entry.session in sessions:
                yield entry, f"session {entry.session} starts twice"
            sessions.add(entry.session)
        elif isinstance(event, CharacterAdded):
            characters.add(entry.origin)
        if (who := entry.subject) not in characters:
            yield entry, f"#{who} is no character by then"
        elif all(0 < origin <= last_id for origin in event.needs):
            yield from stranded([entry], find, sessions.__contains__)
        else:
            yield entry, "it needs an event that is not there"


def stranded(
    entries: Iterable[Entry], find: Callable[[int], Entry | None], has_session: Callable[[int], bool]
) -> Iterator[Problem]:
    """The entries left without something that they need. `find` may answer None for what has not changed."""
    for entry in entries:
        event, needed = entry.event, filter(None, map(find, entry.event.needs))
        if not has_session(entry.session):
            yield entry, f"there would be no session {entry.session}"
        elif gone := next((each for each in needed if each.void or each.position > entry.position), None):
            yield entry, f"it needs #{gone.origin}" + ("" if gone.void else " to come first")
        # A roll keeps its own copy of the difficulty, so its call may be anywhere in the story.
        elif isinstance(event, Roll) and event.call is not None and (call := find(event.call)) and call.void:
            yield entry, f"it answers #{event.call}"


def follow(sheets: Sheets, roll: Roll, old: Entry, new: Entry, throw: Callable[[], Throw] | None) -> Roll:
    """A later roll, in the light of an amended entry. `throw` gives dice to a result no longer automatic."""
    stance, difficulty = roll.stance, roll.difficulty
    if isinstance(was := old.event, DifficultyCalled) and isinstance(call := new.event, DifficultyCalled):
        if roll.call == new.origin and difficulty == was.difficulty:  # else it has its own
            difficulty = call.difficulty
        if roll.call == new.origin and call.trait not in (None, roll.trait, was.trait):
            stance = roll.retaken(sheets, call.trait)
    # A stated rating was the GM's word, or an import's record, of the whole roll.
    elif new.origin in roll.uses or (roll.stated is None and (roll.character or 0) in (old.subject, new.subject)):
        stance = roll.retaken(sheets)
    if (stance, difficulty) == (roll.stance, roll.difficulty) and not isinstance(new.event, HouseRuleSet):
        return roll
    needs_dice = roll.throw is None and difficulty is not None and not chances(sheets, stance, difficulty).automatic
    return roll.regraded(sheets, stance, throw() if needs_dice and throw else roll.throw, difficulty)
