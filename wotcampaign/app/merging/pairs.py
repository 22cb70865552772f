"""Which of the other copy's events are which of ours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import product
from typing import Literal

from wotcampaign.app.merging.versions import Content, Copy, Version
from wotcampaign.campaign.events import UNDONE, VOIDED
from wotcampaign.campaign.sessions import SessionStarted
from wotcampaign.text import name_key

Side = Literal["this", "other"]
SIDES: tuple[Side, Side] = ("this", "other")
NEW = 2**40  # added to the other copy's id, for an event that has none here yet
ONE_EVENING = timedelta(hours=4)  # between two starts


@dataclass(slots=True, eq=False)
class Pair:
    """One event as each copy has it, and as it will be. All ids inside it are this copy's."""

    ids: dict[Side, int]  # in the copies that have it
    versions: dict[Side, list[Version]]
    final: Content = field(init=False)
    taken: Side | None = None  # the side that the GM's word went to

    def __post_init__(self) -> None:
        self.final = (self.versions["this"] or self.versions["other"])[-1].content

    @property
    def origin(self) -> int:
        return self.ids.get("this") or NEW + self.ids["other"]

    def latest(self, side: Side) -> Content | None:
        return self.versions[side][-1].content if self.versions[side] else None

    def live(self, side: Side) -> Content | None:
        return content if (content := self.latest(side)) and not content.void else None

    def marks(self, side: Side) -> list[str]:
        return [mark for version in self.versions[side] for mark in version.marks]

    def take(self, side: Side) -> None:
        """As that copy has it, or struck out if it has not. Whatever is chosen, nothing hidden is shown."""
        chosen = self.latest(side) or self.final._replace(void=self.final.void or VOIDED)
        self.final, self.taken = chosen._replace(secret=chosen.secret or self.final.secret), side


class Pairs(dict[int, Pair]):
    """By origin: every event that either copy has touched, and any other that is asked for."""

    def __init__(self, ours: Copy, theirs: Copy) -> None:
        self.copies: dict[Side, Copy] = {"this": ours, "other": theirs}
        self._ours: dict[int, int] = {}  # by their origin
        for find in (self._by_marks, self._by_import, self._same_characters, self._same_evenings):
            matched = set(self._ours.values())
            for our, their in find(ours, theirs):
                if their > ours.parted and our > ours.parted and their not in self._ours and our not in matched:
                    self._ours[their] = our
                    matched.add(our)
        for their in theirs.changed:
            self._pair(None if (our := self.local(their)) > NEW else our, their)
        for our in ours.changed.keys() - self.keys():
            self._pair(our, our if our <= ours.parted else None)

    def __missing__(self, origin: int) -> Pair:
        return self._pair(origin, origin)

    def local(self, their: int) -> int:
        return their if their <= self.copies["this"].parted else self._ours.get(their, NEW + their)

    def _pair(self, our: int | None, their: int | None) -> Pair:
        ours = self.copies["this"].versions(our) if our else []
        theirs = self.copies["other"].versions(their) if their else []
        theirs = [Version(marks, content.relinked(self.local)) for marks, content in theirs]
        ids = {side: id for side, id in zip(SIDES, (our, their), strict=True) if id}
        pair = Pair(ids, {"this": ours, "other": theirs})
        self[pair.origin] = pair
        return pair

    @staticmethod
    def _by_marks(ours: Copy, theirs: Copy) -> Iterator[tuple[int, int]]:
        one, other = (
            {mark: origin for origin, versions in copy.changed.items() for each in versions for mark in each.marks}
            for copy in (ours, theirs)
        )
        return _common(one, other)

    @staticmethod
    def _by_import(ours: Copy, theirs: Copy) -> Iterator[tuple[int, int]]:
        """One file, imported into both."""
        one, other = (
            {key: origin for origin, key in copy.keys.items() if copy.changed[origin][-1].content.void != UNDONE}
            for copy in (ours, theirs)
        )
        return _common(one, other)

    @staticmethod
    def _same_characters(ours: Copy, theirs: Copy) -> Iterator[tuple[int, int]]:
        one, other = (
            {name_key(who.name): who.id for who in copy.history.now.characters.values()} for copy in (ours, theirs)
        )
        return _common(one, other)

    def _same_evenings(self, ours: Copy, theirs: Copy) -> Iterator[tuple[int, int]]:
        """Started in both at about the same time, and not under two titles. The closest come first."""
        one, other = (
            [
                (
                    origin,
                    datetime.fromisoformat(content.time[0]),
                    re.sub(r"\W", "", name_key(content.event.title or "")),
                )
                for origin in copy.numbers.keys() & copy.changed.keys()
                if isinstance((content := copy.changed[origin][-1].content).event, SessionStarted)
            ]
            for copy in (ours, theirs)
        )
        alike = sorted(
            (abs(start - their_start), our, their)
            for (our, start, title), (their, their_start, their_title) in product(one, other)
            if abs(start - their_start) < ONE_EVENING and (title == their_title or not (title and their_title))
        )
        for _, our, their in alike:
            shared = ((ours.numbers.get(self.local(id)), number) for id, number in theirs.numbers.items())
            if all(
                here is None or (here < ours.numbers[our]) == (there < theirs.numbers[their]) for here, there in shared
            ):
                yield our, their  # it has the same sessions before it in both


def _common(ours: dict[str, int], theirs: dict[str, int]) -> Iterator[tuple[int, int]]:
    return ((ours[name], their) for name, their in theirs.items() if name in ours)
