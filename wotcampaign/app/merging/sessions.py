"""The sessions of two copies, in one order."""

from collections import deque

from wotcampaign.app.merging.pairs import Pairs


def numbered(pairs: Pairs) -> dict[int, int]:
    """Each session's number, by the origin that starts it.

    Each copy's own order stands, and dates decide the rest. No number goes down, so both copies reach the same ones.
    """
    our_numbers = pairs.copies["this"].numbers
    their_numbers = {pairs.local(origin): number for origin, number in pairs.copies["other"].numbers.items()}
    ours, theirs = (
        deque(origin for origin in numbers if not pairs[origin].final.void) for numbers in (our_numbers, their_numbers)
    )

    def turn(queue: deque[int]) -> tuple[object, ...]:
        """One that both copies have waits for whatever either has before it."""
        is_shared, start = queue[0] in our_numbers and queue[0] in their_numbers, pairs[queue[0]].final
        return (True,) if is_shared else (False, start.time[0], repr(start.event))

    numbers, last = {}, -1
    while ours or theirs:
        if (origin := min(filter(None, (ours, theirs)), key=turn).popleft()) not in numbers:
            numbers[origin] = last = max(last + 1, our_numbers.get(origin, 0), their_numbers.get(origin, 0))
        while theirs and theirs[0] in numbers:
            theirs.popleft()
    return numbers
