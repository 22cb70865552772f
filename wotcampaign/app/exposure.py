"""Hiding and revealing take only what is named. This tells the GM what else they may have meant."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from wotcampaign.app import people
from wotcampaign.app.history import History
from wotcampaign.app.transaction import Revision, Transaction
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.contests import Contest
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.narration import SceneSet
from wotcampaign.campaign.places import LAST, end_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import Advice, Remedy
from wotcampaign.text import first_few, one_line

_MOST_IDS = 100  # in a line to copy


def sides_hidden(tx: Transaction, revisions: list[Revision]) -> Iterator[Revision]:
    """A contest is hidden with its rolls, which tell all that it does."""
    named = {new.origin for _, new in revisions}
    for _, entry in _hidden(revisions):
        if isinstance(entry.event, Contest):
            sides = (tx.history().story.find(id) for id in entry.event.rolls if id not in named)
            yield from ((side, side._replace(secret=True)) for side in sides if not side.secret)


def after_hiding(tx: Transaction, revisions: list[Revision]) -> Iterator[Advice]:
    history, hidden = tx.history(), _hidden(revisions)
    near = {each.origin: each for _, entry in hidden for each in _bound_up_with(history, entry)}
    public, in_order = tx.history(players=True), sorted(near.values(), key=lambda each: each.position)
    if seen := public.each_told(public.story.seen(each for each in in_order if each.event.can_be_secret)):
        yield f"Players still see {_told(seen)}."
        if len(seen) <= _MOST_IDS:
            yield Remedy("hide that too", f"hide {_ids(entry for entry, _ in seen)}", ready=True)
    # Of a session that has ended, there may be files. The next one's recap opens by recalling it.
    now, first = history.now, min((old.session for old, _ in hidden), default=LAST)
    if first < now.session + (not now.session_open):
        which = f"session {first}" + " and later ones" * (first < now.session)
        yield f"Files that were made before now may still show it. Make the recaps of {which} again, and any chronicle."
        yield Remedy("begin", f"share {first}")


def after_revealing(tx: Transaction, revealed: list[Entry]) -> Iterator[Advice]:
    """All that a character has done in the open was hidden only with them."""
    public, ids = tx.history(players=True), {e.origin for e in revealed if isinstance(e.event, CharacterAdded)}
    later = public.story.entries(revealed[0].position) if ids else ()
    if found := [entry for entry in later if ids.intersection(entry.event.needs)]:
        told = (one_line(moment.text, 100) for moment in public.told(found[:5]))
        yield f"Players now see this too: {'; '.join(first_few(told, len(found), 5))}."
    history = tx.history()
    for entry in revealed:
        if not entry.void and (secrets := _marked_beneath(history, entry)):
            beneath, remedy = resting_on(history, secrets)
            yield from (f"Players still do not see #{entry.origin}: it rests on {beneath}.", remedy)
            return


def hidden_by(history: History, entry: Entry) -> list[Entry]:
    """The secrets that hide an entry with no mark of its own, or else the first that veils it."""
    return _marked_beneath(history, entry) or [
        history.story.find(id) for id in history.story.redactor.causes(entry)[:1]
    ]


def resting_on(history: History, secrets: list[Entry]) -> tuple[str, Remedy]:
    """They are spelt out, since one tap reveals them."""
    # One that is struck out goes on veiling a roll, but may no longer fit the sheets that would word it.
    told = history.each_told(each for each in secrets if not each.void)
    words = _told(told) or f"#{secrets[0].origin}, which is struck out"
    return f"the secret {words}", Remedy("show that too", f"reveal {_ids(secrets)}", ready=True)


def _marked_beneath(history: History, entry: Entry) -> list[Entry]:
    needed = map(history.story.find, entry.event.needs)
    found = (each for one in needed for each in (*_marked_beneath(history, one), one) if each.secret)
    return sorted({each.origin: each for each in found}.values(), key=lambda each: each.position)


def _hidden(revisions: list[Revision]) -> list[Revision]:
    return [(old, new) for old, new in revisions if new.secret and not old.secret and not new.void]


def _bound_up_with(history: History, entry: Entry) -> Iterator[Entry]:
    story, event = history.story, entry.event
    later = story.entries(entry.position, end_of(entry.session))
    if isinstance(event, Roll) and (row := history.row(entry.origin)).verb in ("roll", "oppose"):
        # A group's other rolls, or a contest's other side.
        fellows = (story.find(each.origin) for each in story.log.action(row.action) if each.type == "roll")
        yield from (each for each in fellows if not each.void)
    elif isinstance(event, SceneSet):
        yield from takewhile(lambda each: not isinstance(each.event, SceneSet), later)
    elif isinstance(event, DifficultyCalled):
        yield from _answers(entry.origin, event, later)
    elif isinstance(event, CharacterAdded):
        yield from people.naming(history, history.now.characters[entry.origin])
        for contest in story.entries(entry.position, scope="contests"):
            sides = [story.find(id) for id in contest.event.needs]
            yield from sides if entry.origin in (side.subject for side in sides) else ()


def _answers(origin: int, call: DifficultyCalled, later: Iterator[Entry]) -> Iterator[Entry]:
    """The rolls that answered it are veiled; but not what followed from them, nor a roll that spelt the call out."""
    veiled, is_open = set[int](), True
    for entry in later:
        if not isinstance(event := entry.event, Roll):
            is_open &= not isinstance(event, DifficultyCalled | SceneSet)
            yield from [entry] * bool(veiled.intersection(event.needs))
        elif event.call == origin:
            veiled.add(entry.origin)
        elif is_open and event.difficulty == call.difficulty and call.trait in (None, event.trait):
            yield entry


def _told(told: list[tuple[Entry, Moment]]) -> str:
    return ", ".join(
        first_few((f"#{entry.origin} ({one_line(moment.text, 60)})" for entry, moment in told), len(told), 5)
    )


def _ids(entries: Iterable[Entry]) -> str:
    return " ".join(str(entry.origin) for entry in entries)
