"""Amending an event, with the rolls that follow from it."""

from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from itertools import islice
from typing import Any

from wotcampaign.app.attempts import Number
from wotcampaign.app.corrections import Revision, check_links, each, never_secret, revised
from wotcampaign.app.history import Id
from wotcampaign.app.rolls import Hand, read_throw
from wotcampaign.app.transaction import MOST_LISTED, Receipt, Transaction, verb
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.corrections import follow
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, before, stamp, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import Boundary
from wotcampaign.errors import Advice, CampaignError, DoubtError, Remedy
from wotcampaign.text import counted


@verb("amend")
def amend(
    tx: Transaction,
    /,
    id: Id,
    *,
    dice: Hand | None = None,
    sum: Number | None = None,
    total: Number | None = None,
    roll: bool = False,
    regrade: bool = False,
    secret: bool = False,
    session: int | None = None,
    date: datetime | None = None,
    **edits: Any,
) -> Receipt:
    """Correct one event. `edits` are named like the flags of `wot amend`; `values` and `absent` take one or several."""
    [old] = each(
        tx, [id], lambda entry: "void: restore it first" if entry.void else never_secret(entry) if secret else None
    )
    is_roll = isinstance(old.event, Roll)
    throw = read_throw(dice, sum, total) or (tx.throw() if roll and is_roll else None)
    if throw and not is_roll and id == "last":  # a cost, or a contest's result, has come after the roll
        rolls = islice(tx.history().story.backwards(start_of(old.session), old.position, "rolls"), 2)
        raise DoubtError(f"The last event, #{old.origin}, is no roll.", *({"id": str(e.origin)} for e in rolls))
    said = _edits(edits)._replace(dice=throw, regrade=(regrade and is_roll) or None)
    new = _placed(tx, old._replace(secret=old.secret or secret), session, date)
    if new.session != old.session and said.character is None:
        check_links(tx, [(old, new)])  # no roll can be graded before its character joins
    # A roll reads the sheet where it lands. A change is checked where it was, lest it meet itself.
    new = new._replace(event=_edited(tx, new if is_roll else old, said, new.secret))
    advice: list[Advice] = [f"Was: {moment.text}" for moment in tx.history().told([old]) if new.event != old.event]
    revisions = [(old, new)]
    if isinstance(old.event, DifficultyCalled) or (regrade and not is_roll):
        revisions += (graded := list(_following(tx, old, new, roll)))
        turned = {was.origin for was, now in graded if vars(was.event)["outcome"] != vars(now.event)["outcome"]}
        advice.append(f"{counted(len(graded), 'roll')} graded again: {counted(len(turned), 'outcome')} changed.")
        revisions.sort(key=lambda revision: revision[0] is not old and revision[0].origin not in turned)  # listed first
    elif old.event.bears_on_rolls and (session is not None or {"values", "character", "trait"} & set(said.given())):
        advice += ["Rolls already made stand.", Remedy("grade them again", f"amend {old.origin} --regrade", ready=True)]
    if revisions == [(old, old)]:
        how = Remedy("see what can be amended", "amend --help")
        raise CampaignError(f"That changes nothing in #{old.origin}.", "Say what was wrong.", how)
    return revised(tx, "Amended", revisions, *advice, *_exposed(tx, revisions))


def _edits(given: dict[str, Any]) -> Edits:
    if unknown := given.keys() - Edits._fields:
        raise CampaignError(f"No event has a {unknown.pop()} to amend.", Remedy("see what can be", "amend --help"))
    for name in given.keys() & {"values", "absent"}:
        given[name] = (given[name],) if isinstance(given[name], str) else given[name] and tuple(given[name])
    edits = Edits(**{name: value for name, value in given.items() if value is not None and value != ()})
    return edits._replace(reason=edits.note, note=None) if edits.outcome and not edits.reason else edits


def _edited(tx: Transaction, entry: Entry, edits: Edits, secret: bool) -> Event:
    history = tx.history()
    names = history.names(secret=secret)._replace(sheets=history.sheets(before(entry.position)))
    if edits.character is not None and not edits.npc:
        edits = edits._replace(character=history.character(names.sheets, edits.character).name)
    return entry.event.amended(edits, names)


def _exposed(tx: Transaction, revisions: list[Revision]) -> Iterator[Advice]:
    causes = tx.history().story.redactor.causes
    for old, new in revisions[:MOST_LISTED]:
        if not new.secret and causes(old) and not causes(new):
            yield f"#{new.origin} no longer rests on a secret, so players see it in full."
            yield Remedy("keep it from them", f"hide {new.origin}", ready=True)


def _placed(tx: Transaction, entry: Entry, session: int | None, date: datetime | None) -> Entry:
    if date is not None:
        at, utc_offset = stamp(date)
        entry = entry._replace(at=at, utc_offset=utc_offset)
    if session is None or session == entry.session:
        return entry
    if isinstance(entry.event, Boundary):
        split = Remedy("divide a session", "session split ID")
        raise CampaignError(f"#{entry.origin} marks a session, and cannot move.", split)
    return entry._replace(session=tx.history().opening(session).session)


def _following(tx: Transaction, old: Entry, new: Entry, may_roll: bool) -> Iterator[Revision]:
    """New versions of the rolls that an amended call, rating, condition or house rule bears on."""
    history = tx.history()
    start = before(min(history.story.log.reach(old.origin), new.position))
    sheets = history.sheets(start)
    others = (entry for entry in history.story.entries(start) if entry.origin != old.origin)
    for entry in merge(others, [new], key=lambda entry: entry.position):
        if not isinstance(roll := entry.event, Roll):
            sheets.apply(entry)
            continue
        try:
            graded = follow(sheets, roll, old, new, tx.throw if may_roll else None)
        except CampaignError as error:
            raise CampaignError(
                f"#{entry.origin} cannot be graded again. {error.message}",
                *error.advice,
                Remedy("roll any missing dice", "--roll", ready=True),
                Remedy("put it right", f"amend {entry.origin} --dice DICE"),
            ) from error
        session = new.session if roll.call == old.origin and entry.session == old.session else entry.session
        if graded != roll or session != entry.session:
            yield entry, entry._replace(event=graded, session=session)
