"""What follows from a roll: its boon, its cost, and which way a mixed result went."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from wotcampaign.app.history import Id
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.consequences import (
    Answer,
    BoonGranted,
    Consequence,
    ThreadOpened,
    could_go_either_way,
    earns_a_boon,
)
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import end_of, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import Advice, CampaignError, DoubtError, Remedy, TooSoonError, UsageError
from wotcampaign.rules.outcomes import FIVE_ONES, SUCCESSES
from wotcampaign.text import check_text, name_key, quoted

_RECENT = 12  # rolls, among which it may be meant for someone else's
_NAME_ONE = Remedy("name a roll", "--roll ID")
Fits = Callable[[Roll], bool]


@adds("thread")
def cost(tx: Transaction, text: str, *, roll: Id | None = None, yes: bool = False, no: bool = False) -> Receipt:
    """Open a thread from a roll: by default the latest omen or roll that fell short, of whoever `text` names.

    With `yes` or `no`, it says which way the latest mixed result went.
    """
    event = ThreadOpened(text=check_text(text, "cost"), answer=read_answer(yes, no))
    entry = _named_roll(tx, roll) if roll else None
    if event.answer:
        return _follow(tx, event, _mixed_roll(tx, event, entry), roll)

    def is_costly(made: Roll) -> bool:
        # A veiled roll is taken whatever its outcome, or the choice would give that away.
        outcome = made.ruling or made.outcome
        return bool(made.omen or (outcome and (outcome not in SUCCESSES or tx.is_veiled(made))))

    if not (entry := entry or _latest(tx, event.text, is_costly)):
        thread = Remedy("open a thread with no roll", "thread add TEXT")
        raise TooSoonError(f"No roll in session {tx.sheets.session} calls for a cost.", _NAME_ONE, thread)
    return _follow(tx, event, entry, roll)


@adds("boon")
def boon(tx: Transaction, text: str, *, roll: Id | None = None) -> Receipt:
    """What a roll gave: by default the latest critical success or five sixes, of whoever `text` names."""
    event = BoonGranted(text=check_text(text, "boon"))
    given = {each.roll for _, each in _consequences(tx, tx.sheets.session) if isinstance(each, BoonGranted)}
    entry = _named_roll(tx, roll) if roll else _latest(tx, text, earns_a_boon, given)
    if not entry:
        raise TooSoonError(f"No roll in session {tx.sheets.session} is a critical success or five sixes.", _NAME_ONE)
    return _follow(tx, event, entry, roll)


def read_answer(yes: bool, no: bool) -> Answer | None:
    if yes and no:
        raise UsageError("A result goes one way: yes, or no.")
    return "yes" if yes else "no" if no else None


def invitation(tx: Transaction, roll: Roll, moment: Moment) -> tuple[Advice, ...]:
    """What the rules now ask of the GM, in words that are as secret as the roll and land beside it."""

    def asked(words: str, purpose: str, *openings: str) -> tuple[Advice, ...]:
        lead, rest = "secret " * moment.secret, f" --after {moment.id}" * (tx.cursor is not None)
        return f"{moment.character}{words}", Remedy.to_finish(purpose, *(lead + each for each in openings), rest=rest)

    if earns_a_boon(roll):
        return asked(" earns something more.", "say what", "boon")
    if roll.omen == FIVE_ONES:
        return asked(" will pay for that.", "say how", "cost")
    return asked("’s could go either way.", "settle it", "yes but", "no but") if roll.outcome == "mixed" else ()


def outgrown(tx: Transaction, rolls: list[Entry]) -> Iterator[Advice]:
    """Of these new versions of rolls: a boon or an answer that the result no longer earns."""
    made = {entry.origin: entry.event for entry in rolls if isinstance(entry.event, Roll)}
    for session in sorted({entry.session for entry in rolls if entry.origin in made}):
        for origin, event in _consequences(tx, session):
            fits = earns_a_boon if isinstance(event, BoonGranted) else vars(event)["answer"] and could_go_either_way
            if fits and event.roll in made and not fits(made[event.roll]):
                yield f"#{origin} no longer fits the result of #{event.roll}: {quoted(event.text)}."
                yield Remedy("strike it out", f"void {origin}", ready=True)


def _follow(tx: Transaction, event: Consequence, entry: Entry, named: Id | None) -> Receipt:
    history = tx.history()
    unseen = history.story.redactor.is_hidden(entry.origin)
    what_of_it, tell = "which" if unseen else "whose result", Remedy("tell them", f"--roll {entry.origin}", ready=True)
    if not named and not tx.secret and (unseen or history.story.redactor.causes(entry)):
        raise CampaignError(
            f"That would follow from #{entry.origin}, {what_of_it} players do not see.",
            Remedy("make it secret too", "--secret", ready=True),
            Remedy("name another roll", "--roll ID") if unseen else tell,
        )
    source = f"It follows from #{entry.origin}, {history.told([entry])[0].text}."
    return tx.log(event.but(roll=entry.origin)).advised(source)


def _named_roll(tx: Transaction, id: Id) -> Entry:
    entry = tx.history().entry(id)
    if not isinstance(entry.event, Roll) or entry.void or entry.position > tx.reach:
        raise CampaignError(f"#{entry.origin} is not a roll that has been made by then.", Remedy("find its id", "log"))
    return entry


def _mixed_roll(tx: Transaction, event: ThreadOpened, entry: Entry | None) -> Entry:
    settled = {
        each.roll: (origin, each)
        for origin, each in _consequences(tx, entry.session if entry else tx.sheets.session)
        if isinstance(each, ThreadOpened) and each.answer
    }
    is_named, entry = entry is not None, entry or _latest(tx, event.text, could_go_either_way, set(settled))
    if entry and entry.origin in settled and not is_named:
        rolls = tx.history().story.backwards(start_of(entry.session), tx.reach, "rolls")
        mixed = (each for each in rolls if isinstance(each.event, Roll) and could_go_either_way(each.event))
        if unsettled := list(islice((each for each in mixed if each.origin not in settled), 3)):
            raise _which(tx, f"#{entry.origin} is already settled, but an earlier roll is not.", unsettled)
    plain = Remedy.to_finish("give a roll a plain cost", "cost")
    if entry is None:
        raise TooSoonError(f"No roll in session {tx.sheets.session} could go either way.", plain)
    if isinstance(entry.event, Roll) and not could_go_either_way(entry.event):
        raise CampaignError(f"#{entry.origin} could not go either way: {tx.history().told([entry])[0].text}.", plain)
    if entry.origin in settled:
        origin, earlier = settled[entry.origin]
        change = Remedy("change that", f"amend {origin} --{event.answer} --text TEXT")
        raise CampaignError(f"#{entry.origin} is already settled: {earlier.but_words} {earlier.text}", change, plain)
    return entry


def _consequences(tx: Transaction, number: int) -> Iterator[tuple[int, Consequence]]:
    entries = tx.history().story.entries(start_of(number), end_of(number), "sheets")
    return ((entry.origin, entry.event) for entry in entries if isinstance(entry.event, Consequence))


def _latest(tx: Transaction, text: str, fits: Fits, done: set[int | None] | None = None) -> Entry | None:
    """The latest that fits, unless the text names someone else who has just rolled.

    `done` is given for what a roll has only one of: those that have theirs. Then two answers to one call are a doubt.
    """

    def is_fitting(entry: Entry) -> bool:
        return isinstance(entry.event, Roll) and fits(entry.event)

    history, upto = tx.history(), tx.reach
    rolls = history.story.backwards(start_of(upto[0]), upto, "rolls")
    recent = list(islice(rolls, _RECENT))
    if (last := next(filter(is_fitting, chain(recent, rolls)), None)) is None:
        return None
    fellows = [e for e in recent if e.event.answers == last.event.answers != () and is_fitting(e)]
    waiting = [] if done is None else [entry for entry in fellows if entry.origin not in done]
    last = waiting[0] if waiting else last
    latest = {moment.character or "": entry for entry in reversed([*recent, last]) for moment in history.told([entry])}
    words = re.findall(r"\w+", name_key(text))
    named = sorted((at, name) for name in latest if (at := _mention(name, words)) is not None)
    own = history.told([last])[0].character
    if len(waiting) > 1 and not (named and named[0][0] == 0 and latest[named[0][1]] in waiting):
        raise _which(tx, "That could follow from several rolls.", waiting[::-1])
    if not named or named[0][1] == own:
        return last
    at, theirs = named[0][0], latest[named[0][1]]
    if theirs in fellows and at == 0 and all(name != own for _, name in named):
        return theirs
    if not is_fitting(theirs) and (
        done is not None or theirs.event.answers != last.event.answers or not last.event.answers
    ):
        return last
    raise _which(tx, "That could follow from two rolls.", [theirs, last])


def _which(tx: Transaction, doubt: str, rolls: list[Entry]) -> DoubtError:
    """Choosing a roll is not choosing to lift its veil."""
    causes = tx.history().story.redactor.causes
    return DoubtError(doubt, *({"roll": e.origin, "secret": bool(causes(e))} for e in rolls))


def _mention(name: str, words: list[str]) -> int | None:
    """Where among the words someone is first named, by their whole name or by its first long word."""
    parts = re.findall(r"\w+", name_key(name))
    short = [part for part in parts if part != "the"][:1] if not parts[-1:] or not parts[-1].isdigit() else parts
    return next(
        (at for at in range(len(words)) if any(p and words[at : at + len(p)] == p for p in (parts, short))), None
    )
