"""The one plain record that every reader makes, and what a reader says of everything else."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from wotcampaign.campaign.imports import Formula
from wotcampaign.dice import Dice

KEY_PREFIX = "import:"
UNKNOWN_SPEAKER = "Unknown speaker"


@dataclass(slots=True)
class Where:
    """Kept in two parts so that a sheet's rows share one string."""

    within: str  # 'rolls.xlsx, sheet "Spring", row'
    place: int | str

    def __str__(self) -> str:
        return f"{self.within} {self.place}"


class Exported(NamedTuple):
    """What only our own export says of a roll."""

    outcome: str = ""  # which may be the GM's ruling
    reason: str = ""
    call: str = ""  # its call's note
    known_as: str = ""  # the name that players know, after a secret rename
    veiled: bool = False  # players see only its faces
    faces_only: bool = False  # it is the players' view of a veiled roll


class Record(NamedTuple):
    where: Where
    speaker: str
    key: str = ""  # given by Source.add
    time: datetime | None = None  # local midnight when only the day is known
    session: int | None = None
    secret: bool = False
    dice: Dice = ()
    # A spreadsheet says each of these in a cell of its own.
    trait: str | None = None
    rating: str | None = None
    difficulty: str | None = None
    modifier: int | None = None
    sum: int | None = None
    total: int | None = None
    note: str | None = None
    exported: Exported = Exported()
    flipped: int | None = None  # the CONTENT of its key, had its row been marked the other way for secrecy
    # A chat message has a formula instead, and its label stands in `note`.
    formula: Formula | None = None
    unseen: bool = False  # the chat never showed this roll
    unseen_words: str = ""  # nor these words of its message

    @property
    def throw(self) -> Dice | int | None:
        return self.dice or (self.total if self.sum is None else self.sum)


class BadRow(NamedTuple):
    where: Where
    cause: str
    hint: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


@dataclass
class Findings:
    """All that was read and is not a roll to import."""

    bad: list[BadRow] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    examples: dict[str, str] = field(default_factory=dict)  # the first for each reason
    remarks: list[str] = field(default_factory=list)

    def skip(self, reason: str, example: object) -> None:
        self.skipped[reason] += 1
        self.examples.setdefault(reason, str(example))


class Source:
    """One spreadsheet, or every chat log from one tabletop.

    A record's key is `import:SOURCE:MESSAGE:CONTENT:OCCURRENCE`. Its first three parts are its *scope*: a whole
    spreadsheet, or one message. A logged key whose scope is read again without it has changed or gone, whereas a
    message that is missing altogether has only been cleared from the chat.
    """

    def __init__(self, name: str, identity: str) -> None:
        self.name = name
        self.prefix = f"{KEY_PREFIX}{identity}:"
        self.records: list[Record] = []
        self.scopes: set[str] = set()
        self._occurrences: Counter[str] = Counter()

    def open_scope(self, message: str = "") -> None:
        """The records that follow belong to this message, or with none to the whole spreadsheet."""
        self._scope = self.prefix + message
        self.scopes.add(self._scope)
        self._occurrences.clear()

    def add(self, record: Record, content: object, **changes: Any) -> None:
        """`content` is what makes the record itself. Records that are alike in it are told apart by counting."""
        mark = digest(content)
        # Counted under the first one's key, which is in memory anyway.
        first = f"{self._scope}:{mark}:1"
        count = self._occurrences[first] = self._occurrences[first] + 1
        self.records.append(record._replace(key=first if count == 1 else f"{self._scope}:{mark}:{count}", **changes))


def digest(content: object) -> str:
    """Of plain values only: their `ascii` form is stored in keys, so it must never change."""
    return blake2b(ascii(content).encode(), digest_size=8).hexdigest()
