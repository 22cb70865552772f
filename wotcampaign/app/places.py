"""Putting something in its place in the story."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import Any

from wotcampaign.app.history import Id
from wotcampaign.app.transaction import Receipt, Revision, Transaction
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import FIRST, Position, end_of, start_of
from wotcampaign.campaign.sessions import Boundary
from wotcampaign.errors import Advice, CampaignError, Remedy


def adds(verb: str = "") -> Callable[[Callable[..., Receipt]], Callable[..., Receipt]]:
    """For a command that adds to the story or the sheets. It takes `secret`, `session` and `after` as well.

    They are held by the transaction, so they bind all that it reads and records, and each command that it calls.
    """

    def placing(command: Callable[..., Receipt]) -> Callable[..., Receipt]:
        @wraps(command)
        def placed(tx: Transaction, /, *arguments: Any, **options: Any) -> Receipt:
            after, session = options.pop("after", None), options.pop("session", None)
            cursor, secret, tx.action.verb = tx.cursor, tx.secret, tx.action.verb or verb
            tx.secret = bool(options.pop("secret", False)) or secret
            try:
                if after is not None:
                    return _put_after(tx, after, session, partial(command, tx, *arguments, **options))
                tx.cursor = cursor if session is None else session
                return command(tx, *arguments, **options)
            finally:
                tx.secret = secret
                if (after, session) != (None, None):  # else it has moved on, past what was recorded
                    tx.cursor = cursor

        return placed

    return placing


def _put_after(tx: Transaction, id: Id, session: int | None, command: Callable[[], Receipt]) -> Receipt:
    """Several that name one event come in the order that they were typed."""
    anchor, position = _anchor(tx, id, session)
    earlier = [] if anchor.place % 1 else tx.history().story.put_after(position)
    tx.cursor = max([position, *earlier])
    receipt, scene = command(), tx.sheets.scene
    tx.settle()
    return receipt.advised(*_whereabouts(receipt, anchor, scene, bool(earlier))) if receipt.moments else receipt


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
