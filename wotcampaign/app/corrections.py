"""Corrections: each appends a whole new version of an event, and every view follows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from wotcampaign.app.characters import check_free_name
from wotcampaign.app.history import Id
from wotcampaign.app.transaction import MOST_LISTED, Receipt, Revision, StrandedError, Transaction, verb
from wotcampaign.campaign.characters import CharacterAdded, CharacterRenamed
from wotcampaign.campaign.conditions import ConditionAdded, ConditionLifted
from wotcampaign.campaign.contests import Contest
from wotcampaign.campaign.corrections import follow, stranded
from wotcampaign.campaign.events import LIVE, UNDONE, VOIDED, Entry
from wotcampaign.campaign.places import LAST, Position, before
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.text import counted, first_few, listed, name_key, one_line


@verb("void")
def void(tx: Transaction, *ids: Id) -> Receipt:
    """Strike events out of the story. They stay in the raw log."""

    def objection(entry: Entry) -> str | None:
        return "the campaign's start, which stays" if entry.origin == 1 else "already void" if entry.void else None

    entries = each(tx, ids, objection)
    moments = tx.history().told(entries)
    try:
        revise(tx, [(entry, entry._replace(void=VOIDED)) for entry in entries])
    except StrandedError as error:
        together = " ".join(map(str, [*(entry.origin for entry in entries), *error.bystanders]))
        remedy = Remedy("strike them out together", f"void {together}", ready=True)
        raise CampaignError(error.message, error.advice[0], remedy if error.bystanders else "") from None
    used = any(entry.event.bears_on_rolls and not isinstance(entry.event, CharacterAdded) for entry in entries)
    advice = ("Rolls already made stand.", Remedy("grade one again", "amend ROLL --regrade"))
    return Receipt(moments, advice if used else (), "Voided")


@verb("restore")
def restore(tx: Transaction, *ids: Id) -> Receipt:
    history, opened = tx.history(), dict[int, Entry]()

    def objection(entry: Entry) -> str | None:
        key = history.row(entry.origin).key
        if entry.void == UNDONE and key and any(key == taken for taken, _ in history.story.log.keys(key)):
            return "in the log again, from a later import"
        if entry.void and entry.event.opens_session and history.story.opening(entry.session):
            return f"the start of a session {entry.session}, and there is another now"
        if entry.void and entry.event.opens_session and opened.setdefault(entry.session, entry) != entry:
            return f"one start too many: session {entry.session} would start twice"
        return None if entry.void else "not void"

    entries = each(tx, ids, objection, void=True)
    return revised(tx, "Restored", [(entry, _caught_up(tx, entry._replace(void=LIVE))) for entry in entries])


@verb("hide")
def hide(tx: Transaction, *ids: Id) -> Receipt:
    entries = each(tx, ids, lambda entry: "already secret" if entry.secret else never_secret(entry))
    return revised(tx, "Hid", [(entry, entry._replace(secret=True)) for entry in entries])


@verb("reveal")
def reveal(tx: Transaction, *ids: Id) -> Receipt:
    def objection(entry: Entry) -> str | None:
        refuse_prep(entry)
        for cause in [] if entry.secret else tx.history().story.redactor.causes(entry)[:1]:
            message = f"#{entry.origin} is not secret itself, but rests on #{cause}, which is."
            raise CampaignError(message, Remedy("show players both", f"reveal {cause}", ready=True))
        return None if entry.secret else "not secret"

    entries = each(tx, ids, objection)
    receipt = revised(tx, "Revealed", [(entry, entry._replace(secret=False)) for entry in entries])
    return receipt.advised(*_what_comes_with(tx, entries), *_what_stays(tx, receipt))


def _what_stays(tx: Transaction, receipt: Receipt) -> Iterator[Advice]:
    story = tx.history().story
    for id in [moment.id for moment in receipt.moments if moment.secret and moment.id][:1]:
        if causes := [str(cause) for cause in story.find(id).event.needs if story.redactor.is_hidden(cause)]:
            which = f"{listed(f'#{cause}' for cause in causes)}, which {'are' if causes[1:] else 'is'}"
            yield f"Players still do not see #{id}: it rests on {which} secret."
            yield Remedy(f"show them {'all' if causes[1:] else 'both'}", f"reveal {' '.join(causes)}", ready=True)


def _what_comes_with(tx: Transaction, revealed: list[Entry]) -> Iterator[str]:
    """All that a character has done in the open was hidden only with them."""
    public, ids = tx.history(players=True), {e.origin for e in revealed if isinstance(e.event, CharacterAdded)}
    later = public.story.entries(revealed[0].position) if ids else ()
    if found := [entry for entry in later if ids.intersection(entry.event.needs)]:
        told = (one_line(moment.text, 100) for moment in public.told(found[:5]))
        yield f"Players now see this too: {'; '.join(first_few(told, len(found), 5))}."


@verb("star")
def star(tx: Transaction, *ids: Id, starred: bool = True) -> Receipt:
    """Put moments among their recap's highlights, or take them out."""

    def objection(entry: Entry) -> str | None:
        refuse_prep(entry)
        if entry.void:
            return "void"
        return f"{'already' if starred else 'not'} starred" if entry.event.starred == starred else None

    revisions = [(entry, entry._replace(event=entry.event.but(starred=starred))) for entry in each(tx, ids, objection)]
    return revised(tx, "Starred" if starred else "Unstarred", revisions)


def refuse_prep(entry: Entry) -> None:
    if entry.event.backstage:
        ways = Remedy("log a line", "prep play N"), Remedy("change one", "prep edit N LINE")
        raise CampaignError(f"#{entry.origin} belongs to the prep, and is no part of the story yet.", *ways)


def never_secret(entry: Entry) -> str | None:
    return None if entry.event.can_be_secret else "a session, an arrival or a house rule, and those cannot be secret"


def each(
    tx: Transaction, ids: Sequence[Id], objection: Callable[[Entry], str | None], void: bool = False
) -> list[Entry]:
    """The latest versions of these events, in story order, if there is no objection to any."""
    packs = tx.history().now.packs()
    ids = [each for id in ids for each in packs.get(name_key(str(id))) or [str(id)]]
    entries = {entry.origin: entry for entry in (tx.history().entry(id, void) for id in ids)}
    for entry in entries.values():
        if why := objection(entry):
            raise CampaignError(f"#{entry.origin} is {why}.", Remedy("check its id", "log --raw"))
    return sorted(entries.values(), key=lambda entry: entry.position)


def revised(tx: Transaction, heading: str, revisions: list[Revision], *advice: Advice) -> Receipt:
    revisions = [*_sides_hidden(tx, revisions), *revisions]
    live = [entry for entry in revise(tx, revisions) if not entry.void]
    more = [f"And {counted(len(live) - MOST_LISTED, 'more event')}."] if len(live) > MOST_LISTED else []
    return Receipt(tx.history().told(live[:MOST_LISTED]), (*more, *advice, *_still_out_there(tx, revisions)), heading)


def _sides_hidden(tx: Transaction, revisions: list[Revision]) -> Iterator[Revision]:
    """A contest is hidden with its rolls, which tell all that it does."""
    named = {new.origin for _, new in revisions}
    for old, new in revisions:
        if isinstance(new.event, Contest) and new.secret and not old.secret:
            sides = (tx.history().story.find(id) for id in new.event.rolls if id not in named)
            yield from ((side, side._replace(secret=True)) for side in sides if not side.secret)


def _still_out_there(tx: Transaction, revisions: list[Revision]) -> Iterator[Advice]:
    """Of a session that has ended, there may be files. The next one's recap opens by recalling it."""
    now, hidden = tx.history().now, (old.session for old, new in revisions if new.secret and not old.secret)
    if (first := min(hidden, default=LAST)) < now.session + (not now.session_open):
        which = f"session {first}" + " and later ones" * (first < now.session)
        yield f"Files that were made before now may still show it. Make the recaps of {which} again, and any chronicle."
        yield Remedy("begin", f"share {first}")


def revise(tx: Transaction, revisions: list[Revision]) -> list[Entry]:
    check_links(tx, revisions)
    entries = [tx.action.revise(old, new) for old, new in revisions]
    follow_through(tx, entries)
    return entries


def follow_through(tx: Transaction, entries: list[Entry]) -> None:
    """After writing into the past: refuse what no longer fits, and veil what would now tell a secret."""
    tx.settle()
    if conditions := [entry for entry in entries if isinstance(entry.event, ConditionAdded | ConditionLifted)]:
        for old, new in list(_newly_veiled(tx, min(entry.position for entry in conditions))):
            tx.action.revise(old, new)
        tx.settle()
    named = {entry.subject for entry in entries if isinstance(entry.event, CharacterAdded | CharacterRenamed)}
    for sheets in (tx.history().now, tx.history(players=True).now):
        for id in sheets.characters.keys() & named:
            check_free_name(tx, sheets.characters[id].name, id)


def check_links(tx: Transaction, revisions: list[Revision]) -> None:
    """Refuse versions that would lack what they need, or take it from later events."""
    story = tx.history().story
    changed = {new.origin: new for _, new in revisions}
    openings = {new.session: not new.void for new in changed.values() if new.event.opens_session}
    has_session = cache(lambda session: openings[session] if session in openings else bool(story.opening(session)))
    live = (new for new in changed.values() if not new.void)
    problems = list(stranded(live, lambda origin: changed.get(origin) or story.find(origin), has_session))
    if gone := [old.origin for old, new in revisions if new.void > old.void or new.position > old.position]:
        later = (entry for entry in story.entries(before(story.log.reach(min(gone)))) if entry.origin not in changed)
        problems += stranded(later, changed.get, lambda session: openings.get(session, True))
    tx.refuse(problems)


def _newly_veiled(tx: Transaction, start: Position) -> Iterator[Revision]:
    """A roll names only the liftings that could tell on it that day. A correction can bring an older one into play."""
    history = tx.history()
    sheets, redactor = history.sheets(before(start)), history.story.redactor
    for entry in history.story.entries(before(start)):
        sheets.apply(entry)
        if isinstance(roll := entry.event, Roll) and roll.character in sheets.characters:
            missed = (pair for pair in roll.retaken(sheets).escapes if pair not in roll.escapes)
            escapes = tuple(
                (added, lifted) for added, lifted in missed if lifted < entry.origin and added not in roll.uses
            )
            if escapes and redactor.is_veiled(Roll(escapes=escapes)):
                yield entry, entry._replace(event=roll.but(escapes=roll.escapes + escapes))


def _caught_up(tx: Transaction, entry: Entry) -> Entry:
    """A void roll is not graded again when its call is amended, so that happens as it comes back."""
    if not isinstance(roll := entry.event, Roll) or roll.call is None:
        return entry
    history = tx.history()
    sheets = history.sheets(before(entry.position))
    if roll.character and roll.character not in sheets.characters:
        return entry
    try:
        then, now = history.story.log.latest(roll.call, entry.id), history.entry(roll.call)
        return entry._replace(event=follow(sheets, roll, then, now, None))
    except CampaignError as error:
        raise CampaignError(
            f"#{entry.origin} no longer fits its call. {error.message}", "Log the roll again."
        ) from error
