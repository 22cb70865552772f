"""Notes, scenes and threads."""

import re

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
    story, costly = history.story, list[tuple[Entry, Roll]]()
    latest: dict[str, Entry] = {}  # each roller's, as no cost is meant for a roll that they have since followed
    for count, entry in enumerate(story.backwards(start_of(session), end_of(session), "rolls")):
        if costly and count >= _RECENT:
            break
        roll = entry.event
        assert isinstance(roll, Roll)
        # A veiled roll is taken whatever its outcome, or the choice would give that away.
        outcome, is_latest = roll.ruling or roll.outcome, latest.setdefault(roll.roller(history.now), entry) is entry
        if (is_latest or not costly) and (
            roll.omen or (outcome and (outcome not in SUCCESSES or story.redactor.is_veiled(roll)))
        ):
            costly.append((entry, roll))
    if not costly:
        other = Remedy("name one", "--roll ID"), Remedy("open a thread with no roll", "thread add TEXT")
        raise CampaignError(f"No roll in session {session} calls for a cost.", *other)
    words = re.findall(r"\w+", name_key(text))
    mentions = {entry: at for entry, roll in costly if (at := _mention(roll.roller(history.now), words)) is not None}
    (last, last_roll), named = costly[0], min(mentions, key=mentions.__getitem__, default=None)
    if named is None or named is last:
        return last
    if mentions[named] == 0 and last not in mentions and named.event.answers == last_roll.answers != ():
        return named
    which = Remedy("say which", "--roll ID")
    raise DoubtError("The cost could follow from two rolls.", {"roll": named.origin}, {"roll": last.origin}, hint=which)


def _mention(name: str, words: list[str]) -> int | None:
    """Where among the words someone is first named, by their whole name or by its first long word."""
    parts = re.findall(r"\w+", name_key(name))
    short = [part for part in parts if part != "the"][:1] if not parts[-1:] or not parts[-1].isdigit() else parts
    return next(
        (at for at in range(len(words)) if any(p and words[at : at + len(p)] == p for p in (parts, short))), None
    )
