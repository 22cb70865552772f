"""Corrections: each appends a whole new version of an event, and every view follows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from wotcampaign.app import exposure
from wotcampaign.app.characters import check_free_name
from wotcampaign.app.history import Id
from wotcampaign.app.transaction import MOST_LISTED, Receipt, Revision, StrandedError, Transaction, verb
from wotcampaign.campaign.characters import CharacterAdded, CharacterRenamed
from wotcampaign.campaign.conditions import ConditionAdded, ConditionLifted
from wotcampaign.campaign.contests import Contest
from wotcampaign.campaign.corrections import follow, stranded
from wotcampaign.campaign.events import LIVE, UNDONE, VOIDED, Entry
from wotcampaign.campaign.places import Position, before
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.text import counted, name_key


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
        if not 0 < len(error.bystanders) < MOST_LISTED:  # one tap takes no more than is listed
            raise
        remedy = Remedy("strike them out together", f"void {together}", ready=True)
        raise CampaignError(error.message, error.advice[0], remedy) from None
    used = any(entry.event.bears_on_rolls and not isinstance(entry.event, CharacterAdded) for entry in entries)
    advice = ("Rolls already made stand.", Remedy("grade one again", "amend ROLL --regrade"))
    receipt = Receipt(moments, advice if used else (), "Voided")
    sides = {id for entry in entries if isinstance(entry.event, Contest) for id in entry.event.rolls}
    if left := " ".join(map(str, sorted(sides - {entry.origin for entry in entries}))):
        return receipt.advised("The contest's rolls stand.", Remedy("strike them out too", f"void {left}", ready=True))
    return receipt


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
        if not (entry.secret or entry.void) and (secrets := exposure.hidden_by(tx.history(), entry)):
            beneath, remedy = exposure.resting_on(tx.history(), secrets)
            raise CampaignError(f"#{entry.origin} is not secret itself, but rests on {beneath}.", remedy)
        return None if entry.secret else "not secret"

    entries = each(tx, ids, objection)
    receipt = revised(tx, "Revealed", [(entry, entry._replace(secret=False)) for entry in entries])
    return receipt.advised(*exposure.after_revealing(tx, entries))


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
    revisions = [*exposure.sides_hidden(tx, revisions), *revisions]
    live = [entry for entry in revise(tx, revisions) if not entry.void]
    more = [f"And {counted(len(live) - MOST_LISTED, 'more event')}."] if len(live) > MOST_LISTED else []
    more += [f"#{new.origin} is void, so nobody sees it until it is restored." for _, new in revisions if new.void][:1]
    return Receipt(
        tx.history().told(live[:MOST_LISTED]), (*more, *advice, *exposure.after_hiding(tx, revisions)), heading
    )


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
        strikes_out = any(new.void for _, new in revisions)
        for entry, why in stranded(later, changed.get, lambda session: openings.get(session, True)):
            problems.append((entry, why))
            if strikes_out:  # what needs this one would be stranded next
                changed[entry.origin] = entry._replace(void=VOIDED)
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
