"""Sessions, and the house rules that they are played under."""

from collections.abc import Iterable

from wotcampaign import limits
from wotcampaign.app.amendments import amend
from wotcampaign.app.corrections import each
from wotcampaign.app.history import Id
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign import sessions
from wotcampaign.campaign.events import Entry, before, end_of
from wotcampaign.campaign.house_rules import set_rule
from wotcampaign.campaign.names import find_character
from wotcampaign.campaign.sessions import SessionResumed, SessionStarted
from wotcampaign.text import check_name, counted


@verb("session")
def start_session(
    tx: Transaction, title: str | None = None, *, number: int | None = None, absent: Iterable[str] = ()
) -> Receipt:
    sheets = tx.sheets()
    event = _opening(title, dict.fromkeys(find_character(sheets, name).id for name in absent))
    return tx.receipt([tx.action.record(event, sessions.next_session(sheets, number))])


@verb("session")
def end_session(tx: Transaction) -> Receipt:
    return tx.receipt([tx.record(sessions.end_session(tx.sheets()))])


@verb("session")
def resume_session(tx: Transaction) -> Receipt:
    return tx.receipt([tx.record(SessionResumed())])


@verb("summary")
def summarise(tx: Transaction, text: str, session: int | None = None) -> Receipt:
    """Write a session's summary, for the top of its recap."""
    opening = tx.history().opening(tx.sheets(session).session)
    return Receipt(amend(tx, opening.origin, summary=text).moments, heading="Summarised")


@verb("split")
def split_session(tx: Transaction, id: Id, title: str | None = None) -> Receipt:
    """Begin a new session at an event. Later sessions move up by one, as far as the first gap in their numbers."""

    def objection(entry: Entry) -> str | None:
        return "void" if entry.void else "already a session's start" if entry.event.opens_session else None

    [first] = each(tx, [id], objection)
    history, last, moved = tx.history(), first.session, 0
    while history.story.opening(last + 1):
        last += 1
    # Last first, so that each lands on a free position. What is void moves too, in case it is restored.
    for entry in history.story.backwards(before(first.position), end_of(last), struck=True):
        tx.action.revise(entry, entry._replace(session=entry.session + 1))
        moved += entry.session == first.session and not entry.void
    opening = _opening(title, getattr(history.opening(first.session).event, "absent", ()))
    # Players see when a session began, so it must not be when a secret was logged.
    known = next(history.public().story.entries(before(first.position), end_of(first.session)), None)
    entry = tx.action.record(opening, first.session + 1, time=(known or first).time)
    renumbered = f", and {counted(last - first.session, 'later session')} renumbered" if last > first.session else ""
    tx.settle()
    return tx.receipt([entry], f"{counted(moved, 'event')} moved from session {first.session}{renumbered}.")


@verb("rules")
def set_rules(tx: Transaction, *settings: str) -> Receipt:
    """House rules such as `ties=fail`, and named difficulties such as `Daunting=35`."""
    return tx.receipt([tx.record(set_rule(tx.sheets(), setting)) for setting in settings])


def _opening(title: str | None, absent: Iterable[int]) -> SessionStarted:
    return SessionStarted(title=check_name(title, "title", limits.TITLE) if title else None, absent=tuple(absent))
