"""Sessions, and the house rules that they are played under."""

from collections.abc import Iterable, Mapping
from typing import Any

from wotcampaign import limits
from wotcampaign.app.amendments import amend
from wotcampaign.app.characters import several
from wotcampaign.app.corrections import each
from wotcampaign.app.history import Id
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign import sessions
from wotcampaign.campaign.attendance import PresenceChanged
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.house_rules import set_rule
from wotcampaign.campaign.names import find_character
from wotcampaign.campaign.places import Position, before, end_of, start_of
from wotcampaign.campaign.sessions import SessionResumed, SessionStarted
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.store.story import Story
from wotcampaign.text import check_name, check_note, counted, parse_number


@verb("session")
def start_session(
    tx: Transaction, title: str | None = None, *, number: int | None = None, absent: Iterable[str] = ()
) -> Receipt:
    sheets = tx.sheets
    event = _opening(title, dict.fromkeys(find_character(sheets, name).id for name in absent))
    return tx.receipt([tx.action.record(event, sessions.next_session(sheets, number))])


@verb("session")
def end_session(tx: Transaction) -> Receipt:
    advice = "The recap is ready.", Remedy("make a picture, a message and a page for the group's chat", "share")
    return tx.log(sessions.end_session(tx.sheets)).advised(*advice)


@verb("session")
def resume_session(tx: Transaction) -> Receipt:
    return tx.log(SessionResumed())


def join_session(tx: Transaction, /, who: str, **options: Any) -> Receipt:
    """Someone who was away is in the party from here on."""
    return _attend(tx, who, True, **options)


def leave_session(tx: Transaction, /, who: str, **options: Any) -> Receipt:
    return _attend(tx, who, False, **options)


@adds("session")
def _attend(tx: Transaction, who: str, present: bool, note: str | None = None) -> Receipt:
    for character in (everyone := several(tx, who)):
        if character.npc:
            raise CampaignError(f"{character.name} is an NPC, and never in the party.", "Name a player's character.")
        # As players know it, like the party: a roll that they could not see has brought nobody in.
        known = tx.public if character.id in tx.public.characters else tx.sheets
        if (character.id not in known.absent) == present:
            cause = "was not marked away, and is in the party already" if present else "is away already"
            raise CampaignError(f"{character.name} {cause}.", Remedy("see who is here", "character list"))
    return tx.log(*(PresenceChanged(character=each.id, present=present, note=check_note(note)) for each in everyone))


@verb("summary")
def summarise(tx: Transaction, text: str, session: int | None = None) -> Receipt:
    """Write a session's summary, for the top of its recap."""
    opening = tx.history().opening(tx.history().after(session).session)
    return Receipt(amend(tx, opening.origin, summary=text).moments, heading="Summarised")


@verb("split")
def split_session(tx: Transaction, id: Id, title: str | None = None) -> Receipt:
    """Begin a new session at an event. Later sessions move up by one, as far as the first gap in their numbers."""

    def objection(entry: Entry) -> str | None:
        return "void" if entry.void else "already a session's start" if entry.event.opens_session else None

    [first] = each(tx, [id], objection)
    history, last = tx.history(), first.session
    absent = history.sheets(before(first.position)).absent
    while history.story.opening(last + 1):
        last += 1
    renumber(tx, {session: session + 1 for session in range(first.session + 1, last + 1)})
    moved = _move(tx, history.story, before(first.position), first.session + 1)
    opening = _opening(title, absent)
    # Players see when a session began, so it must not be when a secret was logged.
    known = next(history.public().story.entries(before(first.position), end_of(first.session)), None)
    entry = tx.action.record(opening, first.session + 1, time=(known or first).time)
    renumbered = f", and {counted(last - first.session, 'later session')} renumbered" if last > first.session else ""
    tx.settle()
    return tx.receipt([entry]).advised(f"{counted(moved, 'event')} moved from session {first.session}{renumbered}.")


def renumber(tx: Transaction, numbers: Mapping[int, int]) -> None:
    """Make room for earlier sessions: each key's whole session moves up to its value. Their order must not change."""
    story = tx.history().story
    for old in sorted((old for old, new in numbers.items() if new != old), reverse=True):
        _move(tx, story, start_of(old), parse_number(numbers[old], "session number", limits.SESSION))


def _move(tx: Transaction, story: Story, after: Position, session: int) -> int:
    """The rest of a session. Returns how many live entries that is."""
    moved = 0
    # Last first, so that each lands on a free position. What is void moves too, in case it is restored.
    for entry in story.backwards(after, end_of(after[0]), struck=True):
        tx.action.revise(entry, entry._replace(session=session))
        moved += not entry.void
    return moved


@verb("rules")
def set_rules(tx: Transaction, *settings: str) -> Receipt:
    """House rules such as `ties=fail`, and named difficulties such as `Daunting=35`."""
    return tx.receipt([tx.record(set_rule(tx.sheets, setting)) for setting in settings])


def _opening(title: str | None, absent: Iterable[int]) -> SessionStarted:
    return SessionStarted(title=check_name(title, "title", limits.TITLE) if title else None, absent=tuple(absent))
