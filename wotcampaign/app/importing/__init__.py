"""Rolls from spreadsheets and virtual tabletops."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wotcampaign import limits
from wotcampaign.app.correcting import Correcting
from wotcampaign.errors import CampaignError

GAP_HOURS = 4.0  # without a public roll, which end a session

# Given how many steps there are, opens a bar and yields the function that advances it.
Progress = Callable[[int], AbstractContextManager[Callable[[int], object]]]


class ImportOptions(NamedTuple):
    speakers: tuple[str, ...]
    session: int | None
    secret: bool
    gap: float
    skip_bad: bool
    changed: Literal["replace", "keep"] | None
    lookalikes: Literal["skip", "add"] | None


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


class Importing(Correcting):
    def import_files(
        self,
        *paths: Path | str,
        format: str | None = None,
        columns: Iterable[str] = (),
        dates: Literal["dmy", "mdy"] | None = None,
        source: str | None = None,
        speakers: Iterable[str] = (),
        session: int | None = None,
        secret: bool = False,
        gap: float = GAP_HOURS,
        skip_bad: bool = False,
        changed: Literal["replace", "keep"] | None = None,
        lookalikes: Literal["skip", "add"] | None = None,
        dry_run: bool = False,
        progress: Progress = lambda steps: nullcontext(lambda done: None),
    ) -> ImportReport:
        """Add the rolls that are new, as one action. `columns` are like "dice=Throw", `speakers` like "Sam=Jain"."""
        from wotcampaign.app.importing.run import ImportRun
        from wotcampaign.importers.columns import parse_choices
        from wotcampaign.importers.reading import read_sources
        from wotcampaign.importers.record import Findings
        from wotcampaign.importers.spreadsheet import Layout

        if session is not None and not 0 <= session <= limits.SESSION:
            raise CampaignError(f"There can be no session {session}.", f"Give a number from 0 to {limits.SESSION:,}.")
        if not gap > 0:
            raise CampaignError(f"A gap of {gap} hours ends no session.", "Give a number of hours, such as 4.")
        options = ImportOptions(tuple(speakers), session, secret, gap, skip_bad, changed, lookalikes)
        # The files are read before the action, so that the table is locked out for no longer than it must be.
        findings = Findings()
        sources = read_sources(list(map(Path, paths)), format, Layout(parse_choices(columns), dates, source), findings)
        with self.action("import", dry_run) as action:
            run = ImportRun(action, self.view(), self.view(players=True), options, findings)
            run.gather(sources)
            with progress(2 * len(run.arrivals)) as advance:
                run.check(advance)
                if withdrawals := run.withdrawals():
                    self._revise(withdrawals)
                return run.write(advance)
