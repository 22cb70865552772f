"""Rolls that are in the log already: known by their keys, or suspected by their looks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wotcampaign.app.import_rolls import Arrival
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.rolls import Roll
from wotcampaign.importers.record import Record, Source, scope_of
from wotcampaign.store.story import Story
from wotcampaign.text import name_key

SHORTEST_RUN, LONGEST_RUN = 3, 8  # rolls in a row that are too alike for chance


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


class Look(NamedTuple):
    """As much of a roll as two sources would agree on."""

    session: int
    faces: int | None  # hashes, to keep a long log small
    outline: int
    roll: int | Arrival  # an origin in the log, or a roll that is arriving

    @property
    def best(self) -> int:
        return self.outline if self.faces is None else self.faces


def look_of(roll: Roll, character: object, session: int, which: int | Arrival) -> Look:
    faces = hash((character, roll.dice)) if roll.dice and not roll.automatic else None
    return Look(
        session, faces, hash((character, name_key(roll.trait or ""), roll.sum or -(roll.difficulty or 0))), which
    )


def logged_looks(entries: Iterator[Entry]) -> list[Look]:
    return [
        look_of(roll, roll.character or name_key(roll.npc or ""), entry.session, entry.origin)
        for entry in entries
        if isinstance(roll := entry.event, Roll)
    ]


def lookalikes(new: Sequence[Look], old: Sequence[Look]) -> dict[int, Look]:
    """For each place in `new` that seems to repeat one of `old`, the roll that it repeats.

    A long log holds every hand somewhere, so one match means nothing. It takes half of a session, in any
    order; or, as dates may disagree, a run of rolls anywhere.
    """
    sessions = defaultdict(list)
    for look in old:
        sessions[look.session].append(look)
    twins: dict[int, Look] = {}
    for session, group in groupby(range(len(new)), lambda place: new[place].session):
        places, others = list(group), sessions.get(session, [])
        found = dict(_pairs(new, places, others)) if others else {}
        if 2 * len(found) >= min(len(places), len(others)):
            twins |= found
    if any(isinstance(look.roll, Arrival) and look.roll.record.session is None for look in new):
        twins = dict(_runs(new, old)) | twins
    return dict(sorted(twins.items()))


def _pairs(new: Sequence[Look], places: list[int], old: list[Look]) -> Iterator[tuple[int, Look]]:
    """One to one: by the faces where both rolls have them, and else by the trait and the sum."""
    waiting = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[old[index].best].append(index)
        if old[index].faces is not None:
            waiting[~old[index].outline].append(index)
    taken = set()
    for place in places:
        look = new[place]
        for mark in (look.best, ~look.outline if look.faces is None else look.outline):
            stack = waiting.get(mark, [])
            while stack and stack[-1] in taken:
                stack.pop()
            if stack:
                taken.add(stack[-1])
                yield place, old[stack[-1]]
                break


def _runs(new: Sequence[Look], old: Sequence[Look]) -> Iterator[tuple[int, Look]]:
    size = min(LONGEST_RUN, len(new), len(old))
    if size >= SHORTEST_RUN:
        starts = {run: start for start, run in _windows(old, size)}
        for start, run in _windows(new, size):
            if run in starts:
                yield from ((start + step, old[starts[run] + step]) for step in range(size))


def _windows(looks: Sequence[Look], size: int) -> Iterator[tuple[int, int]]:
    marks = [look.best for look in looks]
    return ((start, hash(tuple(marks[start : start + size]))) for start in range(len(marks) - size + 1))
