"""Looking back, for the GM: what was struck out, and what is still hidden."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import NamedTuple

from wotcampaign.app.history import History
from wotcampaign.campaign.events import VOIDED, Entry
from wotcampaign.campaign.places import END, START, Position, end_of, start_of
from wotcampaign.campaign.telling import Moment
from wotcampaign.store.log import Tip


class Told(NamedTuple):
    moment: Moment
    struck: bool = False


def session_story(history: History, number: int) -> list[Told]:
    """In order, with what was struck out still in its place."""
    everything = history.story.backwards(start_of(history.opening(number).session), end_of(number), struck=True)
    voided = [entry for entry in everything if entry.void == VOIDED and not entry.event.backstage][::-1]
    live = ((entry.position, Told(moment)) for entry, moment in history.telling(number, number))
    struck = ((entry.position, Told(moment, True)) for entry in voided for moment in _as_it_stood(history, entry))
    return [told for _, told in merge(live, struck, key=lambda pair: pair[0])]


def secrets(history: History, skip: int, most: int) -> list[Moment]:
    """Those that `reveal` would take, latest first."""
    marked = (entry for entry in history.story.backwards(scope="secret") if not entry.event.backstage)
    return history.told(list(islice(marked, skip, skip + most))[::-1])[::-1]


def only_secrets_since(history: History, tip: Tip) -> bool:
    """Whether all that has been logged after `tip` was secret before and is secret now."""
    return history.story.log.holds(tip) and not any(_public_origins(history, tip))


def public_reach(history: History, tip: Tip) -> Position:
    """Before this position, the public story is as it was at `tip`."""
    if not (log := history.story.log).holds(tip):
        return START
    return log.reach(first) if (first := min(_public_origins(history, tip), default=None)) else END


def _public_origins(history: History, tip: Tip) -> Iterator[int]:
    story = history.story
    rows = story.log.rows(tip[0], story.now)
    versions = (story.log.version(id) for row in rows for id in (row.id, row.replaces) if id)
    return (version.origin for version in versions if not story.redactor.is_secret(version))


def _as_it_stood(history: History, entry: Entry) -> Iterator[Moment]:
    """It may need others that have gone since, so it is told as the table last saw it."""
    row = history.row(entry.id)
    while row.replaces and (earlier := history.row(row.replaces)).void:
        row = earlier
    if row.replaces and earlier.action < row.action:
        yield from history.at(row.action - 1).told([earlier.entry()])
