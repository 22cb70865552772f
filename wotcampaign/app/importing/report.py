"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Skipped(NamedTuple):
    reason: str
    rolls: int
    example: str


@dataclass
class ImportReport:
    imported: int = 0
    duplicates: int = 0
    skipped: int = 0  # bad rows too
    replaced: int = 0
    secret: int = 0
    made_secret: int = 0  # rolls that were in the log already
    ungraded: int = 0
    new_characters: list[str] = field(default_factory=list)
    new_secret_characters: list[str] = field(default_factory=list)
    new_traits: list[str] = field(default_factory=list)  # on no sheet, so that a misspelling shows
    new_sessions: list[int] = field(default_factory=list)
    moved_sessions: list[tuple[int, int]] = field(default_factory=list)  # each one's old number, and its new
    reasons: list[Skipped] = field(default_factory=list)
    bad_rows: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def json(self) -> dict[str, Any]:
        return {**vars(self), "reasons": [reason._asdict() for reason in self.reasons]}
