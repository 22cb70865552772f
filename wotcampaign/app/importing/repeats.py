"""Rolls that are in the log already: known by their keys, or suspected by their looks."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from wotcampaign.app.importing.rolls import Arrival
from wotcampaign.campaign.rolls import Roll
from wotcampaign.importers.record import Record, Source, scope_of
from wotcampaign.store.story import Story
from wotcampaign.text import name_key

SHORTEST_RUN, LONGEST_RUN = 3, 8  # rolls in a row that are too alike for chance
_OUTLINES = 2**30 - 1


class Sifted(NamedTuple):
    fresh: list[Record]
    logged: set[int]  # every roll that came from this source before
    gone: list[int]  # those still in the story whose row or message no longer reads as it did


def sift(source: Source, story: Story) -> Sifted:
    fresh = {record.key: record for record in source.records}
    logged, gone = set(), []
    for key, origin in story.log.keys(source.prefix):
        logged.add(origin)
        if fresh.pop(key, None) is None and scope_of(key) in source.scopes and not story.find(origin).void:
            gone.append(origin)
    return Sifted(list(fresh.values()), logged, sorted(gone))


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


def logged_rolls(story: Story) -> list[Logged]:
    sessions: dict[int, int] = {}  # one object for each number
    return [
        Logged(
            entry.origin,
            sessions.setdefault(entry.session, entry.session),
            look_of(roll, roll.character or name_key(roll.npc or "")),
        )
        for entry in story.entries(scope="rolls")
        if isinstance(roll := entry.event, Roll)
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
    if size >= SHORTEST_RUN and any(a.record.session is None and not twin for a, twin in zip(new, twins, strict=True)):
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
