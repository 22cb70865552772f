"""What an import did, or would do."""

from typing import Any, NamedTuple


class Skipped(NamedTuple):
    reason: str
    rolls: int
    example: str


class ImportReport(NamedTuple):
    imported: int
    duplicates: int
    skipped: int  # bad rows too
    replaced: int
    secret: int
    ungraded: int
    new_characters: list[str]
    new_secret_characters: list[str]
    new_traits: list[str]  # on no sheet, so that a misspelling shows
    new_sessions: list[int]
    reasons: list[Skipped]
    bad_rows: list[str]
    remarks: list[str]

    def json(self) -> dict[str, Any]:
        return {**self._asdict(), "reasons": [reason._asdict() for reason in self.reasons]}
