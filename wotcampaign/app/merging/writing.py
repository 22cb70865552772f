"""Writing what a merge has decided, as ordinary events and versions."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wotcampaign.app.corrections import follow_through
from wotcampaign.app.merging.pairs import NEW, Pair, Pairs
from wotcampaign.app.merging.sessions import numbered
from wotcampaign.app.merging.versions import ITSELF, Content, Copy, key_of
from wotcampaign.app.sessions import renumber
from wotcampaign.app.transaction import Transaction
from wotcampaign.campaign.corrections import stranded
from wotcampaign.campaign.events import UNDONE, Entry, local_time
from wotcampaign.campaign.rolls import Roll


class MergeReport(NamedTuple):
    added: int  # events in the story, rolls among them
    rolls: int
    corrected: int
    conflicts: int  # all settled
    new_sessions: list[int]
    renumbered: dict[int, int]
    alike: list[int]  # new events that say just what one of this copy's does, in the same session

    def json(self) -> dict[str, Any]:
        return self._asdict()


def write(tx: Transaction, pairs: Pairs) -> MergeReport:
    ours, numbers = pairs.copies["this"], numbered(pairs)
    known = [pair for pair in pairs.values() if pair.origin < NEW and (_news(pair) or _is_altered(pair))]
    arriving = _arriving(pairs, known)
    moved = _make_room(tx, ours, pairs, numbers)
    ids = {pair.origin: id for id, pair in enumerate(arriving, tx.action.last_id + 1)}

    def here(origin: int) -> int:
        return ids.get(origin, origin)

    later = [(pair, _news(pair)) for pair in known]
    for pair in arriving:
        # As it was first logged, when it could rest only on earlier events. An import's key must stay its key.
        (marks, first), *rest = pair.versions["other"]
        key, session = pairs.copies["other"].keys.get(pair.ids["other"]), numbers.get(pair.final.opening, 0)
        event, time = first.event.relinked(here), local_time(*first.time)
        place = first.relinked(here).place(here(pair.origin))
        tx.action.record(event, session, first.secret, time, key or key_of([*marks]), place)
        if rest or key or pair.final != first:
            later.append((pair, _news(pair)[0 if key else len(marks) :]))
    find = tx.history().story.find
    written = [_revise(tx, find(here(pair.origin)), pair, news, numbers, here) for pair, news in later]
    find = tx.history().story.find
    written += (find(here(pair.origin)) for pair in arriving if not isinstance(pair.final.event, Roll))
    standing = (entry for entry in written if not entry.void)
    tx.refuse(list(stranded(standing, find, set(numbers.values()).__contains__)))
    follow_through(tx, written)
    own = {_look(pair.final) for pair in pairs.values() if "other" not in pair.ids} - {None}
    live = [pair.final.event for pair in arriving if not pair.final.void]
    return MergeReport(
        added=len(live),
        rolls=sum(isinstance(event, Roll) for event in live),
        corrected=sum(bool(pair.final.differences(pair.latest("this"))) for pair in known),
        conflicts=0,
        new_sessions=[number for origin, number in numbers.items() if origin not in ours.numbers],
        renumbered=moved,
        alike=[ids[pair.origin] for pair in arriving if _look(pair.final) in own],
    )


def _make_room(tx: Transaction, ours: Copy, pairs: Pairs, numbers: dict[int, int]) -> dict[int, int]:
    """Give this copy's sessions their new numbers. Returns those that moved."""
    for origin in ours.numbers.keys() - numbers.keys():  # struck out, which frees its number
        old = ours.history.story.find(origin)
        tx.action.revise(old, old._replace(void=pairs[origin].final.void))
    moved = {old: numbers[origin] for origin, old in ours.numbers.items() if numbers.get(origin, old) != old}
    renumber(tx, moved)
    return moved


def _revise(
    tx: Transaction, old: Entry, pair: Pair, news: list[str], numbers: dict[int, int], here: Callable[[int], int]
) -> Entry:
    session, final = numbers.get(pair.final.opening, old.session), pair.final.relinked(here)
    new = Entry(
        old.id, old.origin, session, final.place(old.origin), *final.time, final.secret, final.void, final.event
    )
    is_theirs = news and not pair.final.differences(pair.latest("other"))
    return tx.action.revise(old, new, key_of(news if is_theirs else [*news, ITSELF]))


def _look(content: Content) -> object:
    """The same for one thing that two people each wrote down."""
    event = content.event
    return None if content.void else (content.opening, event.subject(0), event.relinked(lambda origin: 0))


def _news(pair: Pair) -> list[str]:
    """The marks of the other copy's versions, unless its latest is known here."""
    ours, theirs = pair.marks("this"), pair.marks("other")
    return [mark for mark in theirs if mark not in ours] if theirs and theirs[-1] not in ours else []


def _is_altered(pair: Pair) -> bool:
    """If so a version is written, so that the other copy will follow it."""
    # Each copy may already have taken the other's version, and then neither would see anything new.
    is_disputed = pair.taken and pair.marks("this")[-1] in pair.marks("other")
    return bool(
        pair.final.differences(pair.latest("this")) or (is_disputed and pair.final.differences(pair.latest("other")))
    )


def _arriving(pairs: Pairs, known: list[Pair]) -> list[Pair]:
    """The events that are new here, in their order. What was undone stays behind, unless something refers to it."""

    def stays(content: Content) -> bool:
        return content.void == UNDONE or bool(content.void and content.event.opens_session)

    found = {pair.origin: pair for pair in pairs.values() if pair.origin > NEW and not stays(pair.final)}
    waiting = [*known, *found.values()]

    def bring(origin: int) -> int:
        if origin > NEW and origin not in found:
            waiting.append(found.setdefault(origin, pairs[origin]))
        return origin

    while waiting:
        pair = waiting.pop()
        for content in (pair.final, *(version.content for version in pair.versions["other"][: pair.origin > NEW])):
            content._replace(opening=1).relinked(bring)  # an opening that was struck out stays behind
    return [found[origin] for origin in sorted(found)]
