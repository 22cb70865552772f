"""Putting something in its place in the story."""

from collections.abc import Callable, Iterator

from wotcampaign.app.corrections import Revision
from wotcampaign.app.history import Id
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import FIRST, Position, end_of, start_of
from wotcampaign.campaign.sessions import Boundary
from wotcampaign.errors import Advice, CampaignError, Remedy


def put_after(tx: Transaction, id: Id | None, session: int | None, command: Callable[[], Receipt]) -> Receipt:
    """Run a command as of just after an event. Several that name one event come in the order that they were typed."""
    if id is None:
        return command() if session is not None else _after_hours(tx, command())
    anchor, position = _anchor(tx, id, session)
    earlier = [] if anchor.place % 1 else tx.history().story.put_after(position)
    tx.cursor = max([position, *earlier])
    try:
        receipt = command()
        scene = tx.sheets().scene
    finally:
        tx.cursor = None
    tx.settle()
    if not receipt.moments or receipt.heading:
        return receipt
    return receipt._replace(advice=(*receipt.advice, *_whereabouts(receipt, anchor, scene, bool(earlier))))


def _after_hours(tx: Transaction, receipt: Receipt) -> Receipt:
    """It may be next week's."""
    told = (moment for moment in receipt.moments if not moment.secret and not receipt.heading)
    if not any(moment.type in ("note", "scene") for moment in told) or tx.sheets().session_open:
        return receipt
    said = f"It joins the recap of session {tx.sheets().session}, which has ended."
    return receipt._replace(
        advice=(*receipt.advice, said, Remedy("keep it for next time, undo and then", "prep add LINE"))
    )


def moves(tx: Transaction, entries: list[Entry], session: int | None, after: Id | None) -> dict[int, Revision]:
    """Each entry, by origin, as it is and where it will be. A call takes along the rolls that answered it."""
    if (session, after) == (None, None):
        return {entry.origin: (entry, entry) for entry in entries}
    story, moving = tx.history().story, {entry.origin: entry for entry in entries}
    for call in (entry for entry in entries if isinstance(entry.event, DifficultyCalled)):
        rolls = story.entries(start_of(call.session), end_of(call.session), "rolls")
        moving |= {roll.origin: roll for roll in rolls if call.origin in roll.event.answers}
    anchor, position = (None, None) if after is None else _anchor(tx, after, session)
    if anchor and anchor.origin in moving:
        raise CampaignError(f"#{anchor.origin} would have to come after itself.", "Name the event that it follows.")
    number, revisions = tx.history().opening(session or 0).session, dict[int, Revision]()
    for entry in sorted(moving.values(), key=lambda entry: entry.position):
        if position:  # the first leaves room before it as well
            position = tx.place_after(position, entry.event, 64 if revisions else 2)
        session, place = position or (entry.position if entry.session == number else (number, entry.origin))
        if isinstance(entry.event, Boundary) and (session, place) != entry.position:
            split = Remedy("divide a session", "session split ID")
            raise CampaignError(f"#{entry.origin} marks a session, and cannot move.", split)
        revisions[entry.origin] = entry, entry._replace(session=session, place=place)
    return revisions


def _anchor(tx: Transaction, id: Id, session: int | None) -> tuple[Entry, Position]:
    anchor = tx.history().entry(id)
    if anchor.void:
        raise CampaignError(f"#{anchor.origin} is void, so nothing can follow it.", Remedy("see the ids", "log"))
    if session not in (None, anchor.session):
        message = f"#{anchor.origin} is in session {anchor.session}, not in session {session}."
        raise CampaignError(message, "Name the event, and leave the session out.")
    return anchor, (anchor.session, anchor.place or FIRST)


def _whereabouts(receipt: Receipt, anchor: Entry, scene: str | None, queued: bool) -> Iterator[Advice]:
    also = " and what was put there before" if queued else ""
    yield f"It comes after #{anchor.origin}{also}, in session {anchor.session}{': ' + scene if scene else ''}."
    for moment in receipt.moments:
        if moment.event.bears_on_rolls and moment.type != "character_added":
            yield "Rolls already made stand."
            yield Remedy("grade them again", f"amend {moment.id} --regrade", ready=True)
            break
