"""Finding people's names in what the GM wrote, with no markup."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from wotcampaign.text import any_word, name_key

# A name may begin with one of these, and so may a sentence about someone else.
_TITLES = "the old young little big great lord lady sir master mistress captain king queen widow father mother brother"
_TITLES += " sister high first black white grey gray red"


class Person(NamedTuple):
    name: str
    former: tuple[str, ...] = ()
    npc: bool = True
    has_sheet: bool = False
    status: str = "active"
    known: str | None = None  # what players know of an NPC

    @property
    def identity(self) -> tuple[object, ...]:
        """All that bears on where they are found."""
        return self.name, self.former, self.npc, self.has_sheet


class Mention(NamedTuple):
    start: int
    end: int
    person: Person
    whole: bool  # and not by one word of a longer name


class Mentions:
    def __init__(self, people: Iterable[Person]) -> None:
        claims: dict[str, dict[int, set[Person]]] = {}
        self._lower = set[str]()  # the spellings that have no capital to tell them by
        for person in people:
            for rank, spelling in _spellings(person):
                claims.setdefault(key := _folded(spelling), {}).setdefault(rank, set()).add(person)
                self._lower |= {key} if spelling[0].islower() else set()
        # A spelling goes to its best claim. If two people share that, it names nobody.
        best = ((key, rank := min(ranks), ranks[rank]) for key, ranks in claims.items())
        self._named = {key: (people.pop(), rank < _PART) for key, rank, people in best if len(people) == 1}
        self._pattern = any_word(claims)

    def spellings(self, name: str) -> list[str]:
        return [key for key, (person, _) in self._named.items() if person.name == name]

    def may_be_in(self, text: str) -> bool:
        return self._pattern.search(_folded(text)) is not None

    def find(self, text: str) -> Iterator[Mention]:
        folded = _folded(text)
        for found in self._pattern.finditer(folded):
            if found[0] not in self._named:
                continue
            (person, whole), (start, end) = self._named[found[0]], found.span()
            if not whole and re.match(r" [^\W\d_]", text[end : end + 2]) and text[end + 1].isupper():
                continue  # Factor Crake is not Factor Smith
            # In lower case, one word is only a word: unless the GM uses no capitals, or it is "the innkeeper".
            plain = text[start].islower() and " " not in found[0] and found[0] not in self._lower
            if not plain or (whole and (text.islower() or (person.npc and folded.endswith("the ", 0, start)))):
                yield Mention(start, end, person, whole)


_NOW, _FORMER, _PART = range(3)


def _spellings(person: Person) -> Iterator[tuple[int, str]]:
    for rank, name in ((_NOW, person.name), *((_FORMER, name) for name in person.former)):
        bare = re.sub(r"(?i)^the ", "", name)
        yield from ((rank, spelling) for spelling in {name, bare} if len(spelling) > 1 or not spelling.isascii())
        # Padan Fain, Rand al'Thor and Pell the miller have parts. Trolloc 2 and Company marksman have none.
        words = list(takewhile(lambda word: word not in ("the", "of"), bare.partition(",")[0].split()))
        if all(word != word.lower() for word in words):
            parts = words if bare == name else words[-1:]
            yield from ((_PART, part) for part in parts if len(part) > 2 and part.lower() not in _TITLES.split())


def _folded(text: str) -> str:
    """Like `name_key`, but each letter keeps its place."""
    return text.lower() if text.isascii() else "".join(map(_letter, text))


@cache
def _letter(letter: str) -> str:
    return key if len(key := name_key(letter)) == 1 else letter
