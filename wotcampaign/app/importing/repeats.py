"""Rolls that are in the log already: known by their keys, or suspected by their looks."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

from wotcampaign.app.importing.cast import verbs_behind
from wotcampaign.app.importing.rolls import Arrival
from wotcampaign.campaign.rolls import Roll
from wotcampaign.importers.record import Record, Source
from wotcampaign.store.story import Story
from wotcampaign.text import name_key

SHORTEST_RUN, LONGEST_RUN = 3, 8  # rolls in a row that are too alike for chance
SAMPLE = 9  # rolls that show where a session went, even if the GM has moved one or two
_OUTLINES = 2**30 - 1


class Sifted(NamedTuple):
    fresh: list[Record]
    logged: set[int]  # every roll that came from this source before
    gone: list[int]  # those still in the story whose row or message no longer reads as it did
    to_hide: list[int]  # those that are public here, and secret there
    unmarked: set[int]  # those gone only because their row is no longer marked secret
    sessions: dict[int, list[int]]  # a few of those from each of a sheet's own sessions


def sift(source: Source, story: Story, all_secret: bool) -> Sifted:
    # Of two exports that hold one message, the one that conceals it is believed.
    fresh = {record.key: record for record in sorted(source.records, key=lambda record: record.secret)}
    sifted, left = Sifted([], set(), [], [], set(), defaultdict(list)), defaultdict[str, list[int]](list)

    def meet(record: Record, origin: int) -> None:
        if record.session is not None and not record.secret and len(sifted.sessions[record.session]) < SAMPLE:
            sifted.sessions[record.session].append(origin)
        marked = record.secret or record.unseen
        if (all_secret or marked or record.unseen_words) and not (entry := story.find(origin)).secret:
            marked = marked or record.unseen_words in (entry.event.note or "")
            if all_secret or (marked and "reveal" not in verbs_behind(story, entry.id)):  # which outranks the file
                sifted.to_hide.append(origin)

    for key, origin in story.log.keys(source.prefix):
        sifted.logged.add(origin)
        scope, mark, _ = key.rsplit(":", 2)
        if record := fresh.pop(key, None):
            meet(record, origin)
        elif scope in source.scopes:
            left[mark].append(origin)
    for record in source.records:
        if fresh.get(record.key) is record:
            same_but_for_secrecy = left.get(f"{record.flipped or 0:016x}", [])
            if record.secret and same_but_for_secrecy:
                meet(record, same_but_for_secrecy.pop())
            else:
                sifted.fresh.append(record)
                sifted.unmarked.update(same_but_for_secrecy)
    sifted.gone.extend(sorted(origin for origin in chain(*left.values()) if not story.find(origin).void))
    return sifted


@dataclass(slots=True)
class Logged:
    origin: int
    session: int
    look: int


def look_of(roll: Roll, character: object) -> int:
    """As much of a roll as two sources would agree on, as one number so that a long log stays small.

    Its remainder by _OUTLINES stands for the trait and the sum. Its quotient stands for the faces, or is 0 with none.
    """
    faces = hash((character, roll.dice)) % _OUTLINES + 1 if roll.dice and not roll.automatic else 0
    outline = hash((character, name_key(roll.trait or ""), roll.sum or -(roll.difficulty or 0))) % _OUTLINES
    return faces * _OUTLINES + outline


def logged_rolls(story: Story, moved: Mapping[int, int]) -> list[Logged]:
    sessions = dict(moved)  # and one object for each number
    return [
        Logged(e.origin, sessions.setdefault(e.session, e.session), look_of(r, r.character or name_key(r.npc or "")))
        for e in story.entries(scope="rolls")
        if isinstance(r := e.event, Roll)
    ]


def find_twins(new: Sequence[Arrival], old: Sequence[Logged | Arrival]) -> list[Logged | Arrival | None]:
    """For each of `new`, in order of session, the roll among `old` that it seems to repeat.

    A long log holds every hand somewhere, so one match means nothing. It takes half of a session, in any
    order; or, as dates may disagree, a run of rolls anywhere.
    """
    sessions = defaultdict(list)
    for roll in old:
        sessions[roll.session].append(roll)
    twins: list[Logged | Arrival | None] = []
    for session, group in groupby(new, lambda arrival: arrival.session):
        found = list(_pairs(group, sessions[session]))
        enough = 2 * sum(twin is not None for twin in found) >= min(len(found), len(sessions[session]))
        twins += found if enough else [None] * len(found)
    size = min(LONGEST_RUN, len(new), len(old))
    loose = (a.record.session != a.session and not twin for a, twin in zip(new, twins, strict=True))
    if size >= SHORTEST_RUN and any(loose):
        runs = {run: start for start, run in _runs(new, size)}
        for start, run in _runs(old, size):
            for step in range(size if run in runs else 0):
                twins[runs[run] + step] = twins[runs[run] + step] or old[start + step]
    return twins


def _pairs(new: Iterable[Arrival], old: list[Logged | Arrival]) -> Iterator[Logged | Arrival | None]:
    """One to one: by the faces where both rolls have them, and else by the outline."""
    by_best, faced_by_outline = defaultdict(list), defaultdict(list)
    for place in reversed(range(len(old))):
        by_best[_best(old[place].look)].append(place)
        if old[place].look >= _OUTLINES:
            faced_by_outline[old[place].look % _OUTLINES].append(place)
    taken = [False] * len(old)
    for arrival in new:
        other = by_best if arrival.look >= _OUTLINES else faced_by_outline
        for waiting in (by_best.get(_best(arrival.look), []), other.get(arrival.look % _OUTLINES, [])):
            while waiting and taken[waiting[-1]]:
                waiting.pop()
            if waiting:
                taken[waiting[-1]] = True
                yield old[waiting[-1]]
                break
        else:
            yield None


def _best(look: int) -> int:
    """Only the faces, if there are any."""
    return look - look % _OUTLINES or look


def _runs(rolls: Sequence[Logged | Arrival], size: int) -> Iterator[tuple[int, int]]:
    window = deque[int](maxlen=size)
    for end, roll in enumerate(rolls, 1):
        window.append(_best(roll.look))
        if end >= size:
            yield end - size, hash(tuple(window))
