"""Notes, scenes and threads."""

import re
from itertools import chain, islice

from wotcampaign import limits
from wotcampaign.app.history import History, Id
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.events import Entry, end_of, start_of
from wotcampaign.campaign.names import pick
from wotcampaign.campaign.narration import NoteWritten, SceneSet, ThreadOpened, ThreadResolved
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import CampaignError, DoubtError, Remedy
from wotcampaign.rules.outcomes import SUCCESSES
from wotcampaign.text import check_name, check_note, check_text, is_number, name_key

_RECENT = 12  # rolls, among which a cost may be meant for someone else's


@verb("note")
def note(tx: Transaction, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(NoteWritten(text=check_text(text, "note")), session, secret)])


@verb("scene")
def scene(tx: Transaction, title: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(SceneSet(title=check_name(title, "title", limits.TITLE)), session, secret)])


@verb("thread")
def open_thread(tx: Transaction, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(ThreadOpened(text=check_text(text, "thread")), session, secret)])


@verb("thread")
def cost(
    tx: Transaction, text: str, *, roll: Id | None = None, secret: bool = False, session: int | None = None
) -> Receipt:
    """Open a thread from a roll: by default the latest omen or roll that fell short, of whoever `text` names."""
    history, text, number = tx.history(), check_text(text, "cost"), tx.sheets(session).session
    entry = _costly_roll(history, number, text) if roll is None else history.entry(roll)
    if not isinstance(entry.event, Roll) or entry.void or entry.session > number:
        raise CampaignError(f"#{entry.origin} is not a roll that has been made by then.", Remedy("find its id", "log"))
    if roll is None and not secret and history.story.redactor.is_hidden(entry.origin):
        raise CampaignError(
            f"The cost would follow from #{entry.origin}, which players do not see.",
            Remedy("make the cost secret too", "--secret", ready=True),
            Remedy("name another roll", "--roll ID"),
        )
    source = f"It follows from #{entry.origin}, {history.told([entry])[0].text}."
    return tx.receipt([tx.record(ThreadOpened(text=text, roll=entry.origin), session, secret)], source)


@verb("thread")
def resolve_thread(
    tx: Transaction, thread: Id, *, note: str | None = None, secret: bool = False, session: int | None = None
) -> Receipt:
    """Name the thread by its id, or by words in it."""
    threads, see = tx.sheets(session).threads, Remedy("see the open ones", "thread list")
    if thread == "last" and threads:
        origin = list(threads)[-1]
    elif is_number(str(thread).removeprefix("#")):
        origin = tx.history().entry(thread).origin
    else:
        by_text = {f"#{open.origin} {open.text}": open.origin for open in threads.values()}
        origin = by_text[pick(str(thread), by_text, "open thread", see)]
    if origin not in threads:
        raise CampaignError(f"#{origin} is not an open thread.", see)
    return tx.receipt([tx.record(ThreadResolved(thread=origin, note=check_note(note)), session, secret)])


def _costly_roll(history: History, session: int, text: str) -> Entry:
    """The latest, unless the text names someone else who has just rolled."""

    def is_costly(entry: Entry) -> bool:
        roll = entry.event
        assert isinstance(roll, Roll)
        # A veiled roll is taken whatever its outcome, or the choice would give that away.
        outcome = roll.ruling or roll.outcome
        return bool(roll.omen or (outcome and (outcome not in SUCCESSES or history.story.redactor.is_veiled(roll))))

    rolls = history.story.backwards(start_of(session), end_of(session), "rolls")
    recent = list(islice(rolls, _RECENT))
    if (last := next(filter(is_costly, chain(recent, rolls)), None)) is None:
        other = Remedy("name one", "--roll ID"), Remedy("open a thread with no roll", "thread add TEXT")
        raise CampaignError(f"No roll in session {session} calls for a cost.", *other)
    latest = {moment.character or "": entry for entry in reversed([*recent, last]) for moment in history.told([entry])}
    words = re.findall(r"\w+", name_key(text))
    named = sorted((at, name) for name in latest if (at := _mention(name, words)) is not None)
    own = history.told([last])[0].character
    if not named or named[0][1] == own:
        return last
    at, theirs = named[0][0], latest[named[0][1]]
    together = theirs.event.answers == last.event.answers != ()
    if together and is_costly(theirs) and at == 0 and all(name != own for _, name in named):
        return theirs
    if not together and not is_costly(theirs):
        return last
    readings = ({"roll": entry.origin} for entry in (theirs, last))
    raise DoubtError("The cost could follow from two rolls.", *readings)


def _mention(name: str, words: list[str]) -> int | None:
    """Where among the words someone is first named, by their whole name or by its first long word."""
    parts = re.findall(r"\w+", name_key(name))
    short = [part for part in parts if part != "the"][:1] if not parts[-1:] or not parts[-1].isdigit() else parts
    return next(
        (at for at in range(len(words)) if any(p and words[at : at + len(p)] == p for p in (parts, short))), None
    )
