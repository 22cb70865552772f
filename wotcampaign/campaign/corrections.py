"""What a correction must not break."""

from collections.abc import Callable, Iterable, Iterator

from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import subject

Problem = tuple[Entry, str]


def misfits(story: Iterable[Entry], find: Callable[[int], Entry], last_id: int) -> Iterator[Problem]:
    """What is wrong in a whole story that no decision has vouched for."""
    sessions, characters = set[int](), set[int | None]([None])
    for entry in story:
        event = entry.event
        if event.opens_session:
            if entry.session in sessions:
                yield entry, f"session {entry.session} starts twice"
            sessions.add(entry.session)
        elif isinstance(event, CharacterAdded):
            characters.add(entry.origin)
        if (who := subject(entry)) not in characters:
            yield entry, f"#{who} is no character by then"
        elif all(0 < origin <= last_id for origin in event.needs):
            yield from stranded([entry], find, sessions.__contains__)
        else:
            yield entry, "it needs an event that is not there"


def stranded(
    entries: Iterable[Entry], find: Callable[[int], Entry | None], has_session: Callable[[int], bool]
) -> Iterator[Problem]:
    """The entries left without something that they need. `find` may answer None for what has not changed."""
    for entry in entries:
        event = entry.event
        if not has_session(entry.session):
            yield entry, f"there would be no session {entry.session}"
        for origin in event.needs:
            if (needed := find(origin)) and (needed.void or needed.position > entry.position):
                yield entry, f"it needs #{origin}" + ("" if needed.void else " to come first")
                break
        # A roll keeps its own copy of the difficulty, so its call may be anywhere in the story.
        if isinstance(event, Roll) and event.call is not None and (call := find(event.call)) and call.void:
            yield entry, f"it answers #{event.call}"
