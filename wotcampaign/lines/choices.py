"""Finding every reading of a line, by reading it once for each way that its doubts could go."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from wotcampaign.errors import CampaignError

T = TypeVar("T")
MOST = 24  # passes over one line


class Choices:
    """One pass. The reader asks wherever a careful person would, and is told which way to go this time."""

    def __init__(self, path: tuple[int, ...]) -> None:
        self._path = path
        self.asked: list[tuple[str, int, bool]] = []

    def __call__(self, doubt: str, *options: T, complete: bool = True) -> T:
        """With `complete`, the options are all that the words can mean, so if only one is possible it is the answer."""
        if len(options) == 1 and complete:
            return options[0]
        self.asked.append((doubt, len(options), complete))
        return options[(*self._path, 0)[min(len(self.asked) - 1, len(self._path))]]


class Readings(NamedTuple, Generic[T]):
    found: list[T]
    doubt: str  # empty if the line has just the one
    complete: bool


def explore(read: Callable[[Choices], T]) -> Readings[T]:
    paths, found, errors, doubt, complete = [tuple[int, ...]()], list[T](), list[CampaignError](), "", True
    while paths and len(found) + len(errors) < MOST:
        choose = Choices(path := paths.pop(0))
        try:
            found.append(read(choose))
        except CampaignError as error:
            errors.append(error)
        for depth, (words, count, sure) in enumerate(choose.asked[len(path) :], len(path)):
            doubt, complete = doubt or words, complete and sure
            paths += [(*path, *[0] * (depth - len(path)), option) for option in range(1, count)]
    if not found:
        raise errors[0]
    return Readings(found, doubt, complete and not paths)
