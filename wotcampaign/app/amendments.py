"""Amending an event, with the rolls that follow from it."""

from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from itertools import islice
from typing import Any

from wotcampaign.app.attempts import Number
from wotcampaign.app.consequences import outgrown, read_answer
from wotcampaign.app.corrections import check_links, each, never_secret, refuse_prep, revised
from wotcampaign.app.history import Id
from wotcampaign.app.places import moves
from wotcampaign.app.rolls import Hand, read_throw
from wotcampaign.app.transaction import MOST_LISTED, Receipt, Revision, Transaction, verb
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.corrections import follow
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, stamp
from wotcampaign.campaign.places import before, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import Advice, CampaignError, DoubtError, Remedy
from wotcampaign.text import counted, listed


@verb("amend")
def amend(
    tx: Transaction,
    /,
    id: Id,
    *more: Id,
    dice: Hand | None = None,
    sum: Number | None = None,
    total: Number | None = None,
    roll: bool = False,
    regrade: bool = False,
    yes: bool = False,
    no: bool = False,
    secret: bool = False,
    session: int | None = None,
    after: Id | None = None,
    date: datetime | None = None,
    **edits: Any,
) -> Receipt:
    """Correct events. `edits` are named like the flags of `wot amend`; `values` and `absent` take one or several."""
    olds = each(tx, [id, *more], lambda entry: _objection(entry, secret))
    throw, given = read_throw(dice, sum, total), _edits(edits)._replace(answer=read_answer(yes, no))
    if throw and id == "last" and not isinstance((old := olds[-1]).event, Roll):  # a cost has come after the roll
        rolls = islice(tx.history().story.backwards(start_of(old.session), old.position, "rolls"), 2)
        raise DoubtError(f"The last event, #{old.origin}, is no roll.", *({"ids": (str(e.origin),)} for e in rolls))
    revisions, advice = moves(tx, olds, session, after), list[Advice]()
    if (is_moving := (session, after) != (None, None)) and given.character is None:
        check_links(tx, list(revisions.values()))  # no roll can be graded before its character joins
    for old in olds:
        is_roll = isinstance(old.event, Roll)
        if is_roll and given.answer:
            veil = " --secret" if tx.history().story.redactor.causes(old) else ""
            settle = Remedy("say which way it went", f"cost TEXT --{given.answer} --roll {old.origin}{veil}")
            raise CampaignError(f"#{old.origin} is the roll itself.", settle)
        said = given._replace(
            dice=throw or (tx.throw() if roll and is_roll else None), regrade=(regrade and is_roll) or None
        )
        new = _dated(revisions[old.origin][1], date)._replace(secret=old.secret or secret)
        # A roll reads the sheet where it lands. A change is checked where it was, lest it meet itself.
        new = new._replace(event=_edited(tx, new if is_roll else old, said, new.secret))
        revisions[old.origin] = old, new
        advice += (f"Was: {moment.text}" for moment in tx.history().told([old]) if new.event != old.event)
        if new.secret and not old.secret:
            advice += (
                f"All of #{old.origin} is secret now.",
                Remedy("show it again", f"reveal {old.origin}", ready=True),
            )
        if isinstance(old.event, DifficultyCalled) or (regrade and not is_roll):
            graded = list(_following(tx, old, new, roll, revisions))
            turned = [(was, now) for was, now in graded if _result(was) != _result(now)]
            revisions |= {was.origin: (was, now) for was, now in (*turned, *graded)}  # the turned are listed first
            regraded = f"{counted(len(graded), 'roll')} graded again: {counted(len(turned), 'outcome')} changed."
            advice += [regraded] * (bool(graded) or not is_moving)
        elif old.event.bears_on_rolls and (is_moving or {"values", "character", "trait"} & set(said.given())):
            advice += [
                "Rolls already made stand.",
                Remedy("grade them again", f"amend {old.origin} --regrade", ready=True),
            ]
    if not (changed := [(old, new) for old, new in revisions.values() if old != new]):
        how = Remedy("see what can be amended", "amend --help")
        ids = listed(f"#{old.origin}" for old in olds)
        raise CampaignError(f"That changes nothing in {ids}.", "Say what was wrong.", how)
    turned_out = [new for old, new in changed if _result(old) != _result(new)]
    return revised(tx, "Amended", changed, *advice[:MOST_LISTED], *outgrown(tx, turned_out), *_exposed(tx, changed))


def _result(entry: Entry) -> object:
    return (roll.ruling or roll.outcome, roll.omen) if isinstance(roll := entry.event, Roll) else None


def _objection(entry: Entry, hiding: bool) -> str | None:
    refuse_prep(entry)
    return "void: restore it first" if entry.void else never_secret(entry) if hiding else None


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


def _dated(entry: Entry, date: datetime | None) -> Entry:
    at, utc_offset = stamp(date) if date else (entry.at, entry.utc_offset)
    return entry._replace(at=at, utc_offset=utc_offset)


def _following(
    tx: Transaction, old: Entry, new: Entry, may_roll: bool, revised: dict[int, Revision]
) -> Iterator[Revision]:
    """New versions of the rolls that an amended call, rating, condition or house rule bears on."""
    history = tx.history()
    moved = sorted((now for _, now in revised.values()), key=lambda entry: entry.position)
    start = before(min(history.story.log.reach(min(revised)), moved[0].position))
    sheets = history.sheets(start)
    others = (entry for entry in history.story.entries(start) if entry.origin not in revised)
    for entry in merge(others, moved, key=lambda entry: entry.position):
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
        sheets.apply(entry)
        if graded != roll:
            yield revised.get(entry.origin, (entry,))[0], entry._replace(event=graded)
