"""A session's story arranged for reading: scenes, and within them beats."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from wotcampaign.campaign.attendance import PresenceChanged
from wotcampaign.campaign.belongings import PoolChanged
from wotcampaign.campaign.characters import CharacterAdded, CharacterKnown, StatusChanged
from wotcampaign.campaign.house_rules import DifficultyNamed, HouseRuleSet
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.telling import Moment
from wotcampaign.campaign.traits import TraitChanged
from wotcampaign.dice import THROWS
from wotcampaign.text import listed

LONG_SESSION = 120  # rolls; past this, stretches of routine dice are folded away
FLURRY = 6  # the fewest rolls worth folding


class Beat(NamedTuple):
    """What reads as one: a call and its answers, a contest and its two rolls, changes with one reason."""

    kind: Literal["call", "contest", "changes", "single", "flurry"]
    moments: list[Moment]  # a call or a contest comes first


@dataclass
class Scene:
    opening: Moment | None  # None for what comes before the first scene
    beats: list[Beat] = field(default_factory=list)


def with_sequels(moments: list[Moment]) -> list[Moment]:
    """A boon, or which way a mixed result went, is told on its roll, if that is in this session."""
    told = {moment.anchor: moment for moment in moments}
    for moment in moments:
        if moment.answers and (moment.type == "boon" or vars(moment.event).get("answer")):
            roll = told[moment.answers[0]]
            told[roll.anchor] = roll._replace(sequels=(*roll.sequels, told.pop(moment.anchor)))
    return list(told.values())


def scenes(moments: list[Moment], featured: Container[str]) -> list[Scene]:
    """`featured` holds the anchors that other parts of the page point to, which are never folded."""
    long = sum(moment.roll is not None for moment in moments) > LONG_SESSION

    def routine(moment: Moment) -> bool:
        return (
            long
            and not moment.sequels
            and moment.type in ("roll", "call", "contest", "pool_changed")
            and moment.anchor not in featured
            and not _is_striking(moment)
        )

    told, unfolded = list[Beat](), list[Moment]()
    for foldable, group in groupby(moments, routine):
        run = list(group)
        if foldable and sum(moment.roll is not None for moment in run) >= FLURRY:
            told += [*beats(unfolded), Beat("flurry", run)]
            unfolded = []
        else:
            unfolded += run
    found = [Scene(None)]
    for beat in (*told, *beats(unfolded)):
        if beat.moments[0].type == "scene":
            found.append(Scene(beat.moments[0]))
        else:
            found[-1].beats.append(beat)
    return [scene for scene in found if scene.opening or scene.beats]


def beats(moments: list[Moment]) -> Iterator[Beat]:
    """The order of the story is kept, except that a contest is announced before its rolls."""
    start = 0
    while start < len(moments):
        first, end = moments[start], start + 1
        if first.type == "call":
            end = _last_answer(moments, start) + 1
            yield Beat("call", moments[start:end])
        elif _is_contest(moments[start : start + 3]):
            end = start + 3
            yield Beat("contest", [moments[start + 2], first, moments[start + 1]])
        elif _is_change(first):
            while end < len(moments) and _is_change(moments[end]) and moments[end].note == first.note:
                end += 1
            yield Beat("changes", list(_together(_at_one_go(moments[start:end]))))
        else:
            yield Beat("single", [first])
        start = end


def _is_striking(moment: Moment) -> bool:
    """A crit is routine only for someone who makes one at least every other time."""
    if (roll := moment.roll) and roll.tone == "critical":
        return roll.ruled or 2 * (roll.rarity or 0) < THROWS
    return bool(roll and (roll.omen or roll.tone == "catastrophe"))


def _last_answer(moments: list[Moment], call: int) -> int:
    """Notes and wounds may come between the answers. Any other roll, call or scene ends the beat."""
    last = call
    for place in range(call + 1, len(moments)):
        if moments[call].anchor in moments[place].answers:
            last = place
        elif moments[place].type in ("roll", "call", "scene"):
            break
    return last


def _at_one_go(changes: list[Moment]) -> Iterator[Moment]:
    """Three taps of minus are one wound."""

    def tap(moment: Moment) -> object:
        event = moment.event
        if isinstance(event, PoolChanged) and event.is_only_a_step and moment.changes and not moment.starred:
            return moment.character, event.name, (event.by or 0) > 0, moment.secret
        return moment.anchor

    for _, group in groupby(changes, tap):
        first, *more = group
        if more:
            change = first.changes[0]._replace(after=more[-1].changes[0].after)
            event = first.event.but(by=sum(vars(moment.event)["by"] for moment in (first, *more)))
            first = first._replace(text=f"{first.character}: {change}", changes=(change,), event=event)
        yield first


def _together(changes: Iterable[Moment]) -> Iterator[Moment]:
    """The same change to one pool or trait on several sheets is told once."""
    for (event, _), group in groupby(changes, lambda moment: (moment.event.but(character=0), moment.secret)):
        same = list(group)
        names = dict.fromkeys(moment.character or "" for moment in same)
        if not isinstance(event, PoolChanged | TraitChanged) or event.starred or not 1 < len(names) == len(same):
            yield from same
        elif isinstance(event, PoolChanged) and event.full:
            yield same[0]._replace(text=f"{listed(names)} rest: {event.name} is full again")
        elif same[0].changes and len({moment.changes for moment in same}) == 1:
            yield same[0]._replace(text=f"{listed(names)}: {same[0].changes[0]}")
        elif event.by:
            yield same[0]._replace(text=f"{listed(names)}: {event.name} {event.by:+}")
        else:
            yield from same


def _is_contest(three: list[Moment]) -> bool:
    return three[-1].type == "contest" and three[-1].answers == tuple(moment.anchor for moment in three[:-1]) != ()


def _is_change(moment: Moment) -> bool:
    """A death or an arrival is more than bookkeeping, and stands alone."""
    event = moment.event
    bookkeeping = isinstance(event, SheetChanged | CharacterAdded | HouseRuleSet | DifficultyNamed)
    return bookkeeping and not isinstance(event, StatusChanged | PresenceChanged | CharacterKnown)
