"""Places in the story. An event's place is its id, until it is put after another: then it lies between two ids."""

from math import floor, inf, nextafter
from zlib import crc32

from wotcampaign.errors import CampaignError

Position = tuple[int, float]  # a session, and a place in it
LAST = 2**40
START: Position = (-1, 0)
END: Position = (LAST, LAST)
FIRST = 1  # the place after a session's opening. No event has it: #1 is an opening too.
_GRAIN = 2**28  # a fraction this fine is exact beside any id, so it is the same in every copy of a campaign


def before(position: Position) -> Position:
    return (position[0], nextafter(position[1], -inf))


def start_of(session: int) -> Position:
    return (session, -1)


def end_of(session: int) -> Position:
    return (session, LAST)


def next_id(position: Position) -> Position:
    return (position[0], floor(position[1]) + 1)


def between(low: float, high: float, seed: str, share: int) -> float:
    """About one `share`th of the way. The seed varies it, so that two copies do not choose the same place."""
    place = low + floor((high - low) / share * (0.5 + crc32(seed.encode()) / 2**32) * _GRAIN) / _GRAIN
    if place == low:
        raise CampaignError("Too much has been put in at that very spot.", "Put it after a neighbouring event.")
    return place
