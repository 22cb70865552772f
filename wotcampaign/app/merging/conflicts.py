"""Deciding how each event will stand. Where both copies changed one thing, that takes the GM's word."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from wotcampaign.app.merging.pairs import NEW, SIDES, Pair, Pairs, Side
from wotcampaign.app.merging.sessions import numbered
from wotcampaign.app.merging.versions import Content
from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.events import LIVE, VOIDED, Entry
from wotcampaign.campaign.facts import facts
from wotcampaign.campaign.places import LAST, Position
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets

ADDED_TWICE = "was added in both copies"


class Conflict(NamedTuple):
    id: int  # of an event in this copy
    cause: str
    pairs: list[Pair]  # to be shown as each copy has them


Ask = Callable[[Conflict], Side]


def decide(pairs: Pairs, ask: Ask) -> None:
    touched = list(pairs.values())
    for pair in touched:
        if len(pair.ids) == 2:
            _decide_versions(pairs, pair, ask)
    _decide_needs(pairs, ask)
    _decide_facts(pairs, touched, ask)
    _decide_needs(pairs, ask)


def _decide_versions(pairs: Pairs, pair: Pair, ask: Ask) -> None:
    ours, theirs = (pair.versions[side][-1].content for side in SIDES)
    our_marks, their_marks = (pair.marks(side) for side in SIDES)
    seen_here, seen_there = their_marks[-1] in our_marks, our_marks[-1] in their_marks
    if seen_here != seen_there or not ours.differences(theirs):
        pair.final = ours if seen_here else theirs
        return
    base = next((old.content for old in reversed(pair.versions["other"]) if old.marks[-1] in our_marks), None)
    if base is None:  # each copy made its own, so it began when the first of them did
        opening = min(ours.opening, theirs.opening, key=lambda origin: (origin > 1, pairs[origin].final.time))
        ours, theirs = (own._replace(time=min(ours.time, theirs.time), opening=opening) for own in (ours, theirs))
    differing = ours.differences(theirs)
    here, there = (differing & own.differences(base) for own in (ours, theirs))
    # Whoever struck an event out, or showed it to the players, had not seen what the other did to it.
    blind = "void" in differing or ("secret" in differing and base is not None and base.secret)
    if not (seen_here or here & there or (blind and here and there)):
        pair.final = ours.with_facets(there, theirs)
        return
    cause = "was changed in both copies" if base else ADDED_TWICE
    pair.taken = "this" if ours.void and theirs.void else ask(Conflict(pair.origin, cause, [pair]))
    chosen, other, apart = (ours, theirs, there - here) if pair.taken == "this" else (theirs, ours, here - there)
    pair.final = final = chosen if blind or seen_here else chosen.with_facets(apart, other)
    # What either copy has newly put out of the players' sight stays there, whichever is taken.
    if not (base and base.secret):
        pair.final = final = final._replace(secret=ours.secret or theirs.secret)
    if isinstance(final.event, CharacterAdded) and not _is_npc(base):
        pair.final = final._replace(event=final.event.but(npc=_is_npc(ours) or _is_npc(theirs)))


def _is_npc(content: Content | None) -> bool:
    return content is not None and isinstance(content.event, CharacterAdded) and content.event.npc


def _decide_needs(pairs: Pairs, ask: Ask) -> None:
    """One copy struck out, or moved, a character, a call, a roll or a session that the other went on to use."""
    while stranded := _stranded(pairs):
        needed, users = next(iter(stranded.items()))
        if needed.taken is None:
            cause = "was struck out or moved in one copy, and used in the other"
            needed.take(ask(Conflict(needed.origin, cause, [needed, *users])))
            continue
        for user in users:
            if user.taken:
                user.final = user.final._replace(void=VOIDED)
            else:
                user.take(needed.taken)


def _stranded(pairs: Pairs) -> dict[Pair, list[Pair]]:
    """By what they lack."""
    stranded, numbers = defaultdict[Pair, list[Pair]](list), numbered(pairs)
    for pair in [pair for pair in pairs.values() if not pair.final.void]:
        opening, event = pair.final.opening, pair.final.event
        for origin in (opening, *event.needs, *([event.call] if isinstance(event, Roll) and event.call else [])):
            needed = pairs[origin].final
            if needed.void or (origin in event.needs and numbers.get(needed.opening, 0) > numbers.get(opening, LAST)):
                stranded[pairs[origin]].append(pair)
    return stranded


def _decide_facts(pairs: Pairs, touched: list[Pair], ask: Ask) -> None:
    """Changes from both copies to one rating, pool, item, condition, name, thread or house rule."""
    changes = defaultdict[Hashable, dict[Pair, None]](dict)
    for pair in touched:
        for content in filter(None, (pair.final, *map(pair.latest, SIDES))):
            if fact := content.event.fact:
                changes[fact][pair] = None
    if not changes:
        return
    for entry in pairs.copies["this"].history.story.entries(scope="sheets"):
        if entry.event.fact in changes:
            changes[entry.event.fact][pairs[entry.origin]] = None
    numbers = numbered(pairs)
    for fact, every in changes.items():
        if side := _Fact(pairs, numbers, fact, list(every)).settled(ask):
            for pair in every:
                if pair.final.differences(pair.latest(side)) and (pair.live(side) or not pair.final.void):
                    pair.take(side)


class _Fact:
    def __init__(self, pairs: Pairs, numbers: dict[int, int], fact: Hashable, changes: list[Pair]) -> None:
        self._pairs, self._numbers = pairs, numbers

        def bearing(content: Callable[[Pair], Content | None]) -> dict[Pair, Content]:
            return {p: c for p in changes if (c := content(p)) and not c.void and c.event.fact == fact}

        self._final = bearing(lambda pair: pair.final)
        self._own = {"this": bearing(lambda p: p.latest("this")), "other": bearing(lambda p: p.latest("other"))}
        self._apart = [
            pair for pair in changes if _effect(self._own["this"], pair) != _effect(self._own["other"], pair)
        ]

    def settled(self, ask: Ask) -> Side | None:
        """None if the changes of both can stand."""
        if any(all(_effect(own, p) == _effect(self._final, p) for p in self._apart) for own in self._own.values()):
            return None
        ours, theirs = (self._result(self._own[side], side) for side in SIDES)
        # Within one session each copy has its own events first, so the order must not matter.
        here, there = (self._result(self._final, side) for side in SIDES)
        adding = all(vars(self._final[pair].event).get("by") for pair in self._apart if pair in self._final)
        if here is not None and here == there and (adding or ours == theirs == here):
            return None
        if here is None and ours == theirs == self._result({}, "this"):  # both took the same thing away
            latest = max(self._apart, key=lambda pair: (pair.final.time, pair.marks("this") or pair.marks("other")))
            return "other" if latest.live("this") else "this"
        id = min(pair.origin for pair in self._apart)
        return ask(Conflict(id, "changes something that the other copy changed too", self._apart))

    def _result(self, changes: dict[Pair, Content], side: Side) -> object:
        """What the GM and the players would see, in one copy's order. None if some change would not fit."""

        def position(pair: Pair) -> Position:
            content = changes[pair]
            anchor, further = content.after or (pair.origin, 0)
            return self._numbers.get(content.opening, 0), (self._pairs[anchor].ids.get(side) or NEW + anchor) + further

        ordered = [_entry(pair.origin, changes[pair]) for pair in sorted(changes, key=position)]
        true, problems = self._folded(ordered)
        # Without the secret changes, a public one may not fit. Players' sheets pass over those.
        public, _ = self._folded([entry for entry in ordered if not entry.secret])
        return None if any(problems) else (true, public)

    def _folded(self, changes: list[Entry]) -> tuple[object, list[str | None]]:
        """These changes alone, on a table that has just what they need."""
        sheets = Sheets()
        for origin in (1, *self._apart[0].final.event.needs):
            _entry(origin, self._pairs[origin].final).apply(sheets)
        problems = [entry.apply(sheets) for entry in changes]
        characters = [facts(who) for who in sheets.characters.values()]
        return (characters, sheets.house, sheets.difficulties, bool(sheets.threads)), problems


def _effect(changes: dict[Pair, Content], pair: Pair) -> object:
    content = changes.get(pair)
    return content and (content.opening, content.after, content.secret, content.event.but(note=None, starred=False))


def _entry(origin: int, content: Content) -> Entry:
    return Entry(origin, origin, 0, origin, *content.time, content.secret, LIVE, content.event)
