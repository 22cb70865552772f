"""Everything that is derived from the log, kept in step with it inside each write."""

from collections.abc import Callable
from itertools import islice

from wotcampaign.campaign.corrections import Problem
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally, line_key
from wotcampaign.store import search, tables
from wotcampaign.store.checkpoints import Runner
from wotcampaign.store.log import PAGE, Log
from wotcampaign.store.schema import is_current, reset_projections
from wotcampaign.store.story import Story


class Projections:
    def __init__(self, log: Log) -> None:
        self.log = log
        # Each of these is indexed by whether the audience is the players.
        self.sheets = (Runner(log, Sheets, False), Runner(log, Sheets, True))
        self.tallies = (Runner(log, Tally, False), Runner(log, Tally, True))
        self._runners: list[Runner[Sheets] | Runner[Tally]] = [*self.sheets, *self.tallies]
        self._characters: set[int] = set()  # whose rows are out of date
        self._lines: set[tuple[str, str]] = set()
        self.now = -1
        self._schema = None

    def catch_up(self) -> None:
        """Keep the states in memory unless another process has written."""
        if (last := self.log.last_id()) != self.now:
            self.forget()
            self._pin(last)

    def are_current(self) -> bool:
        """Whether the tables have this release's shape. They are a cache: if not, they are ignored, then remade."""
        version = self.log.database.value("PRAGMA schema_version")
        if version != self._schema and is_current(self.log.database):
            self._schema = version
        return bool(version == self._schema)

    def forget(self) -> None:
        self.now = -1
        self._characters, self._lines = set(), set()
        for runner in self._runners:
            runner.forget()

    def follow(self, entries: list[Entry], replaced: list[Entry]) -> None:
        """Take in a batch that has just been appended, and the versions that it replaces."""
        if entries[-1].id > self.now:  # else a rebuild goes on, and what its redactor has learnt still holds
            self._pin(entries[-1].id)
        for runner in self._runners:
            runner.follow(self.stories[runner.players], entries, replaced)
        live = [entry for entry in entries if not entry.void]
        tables.write_entries(self.log.database, live, replaced)
        search.write_passages(self.log.database, live, replaced)
        for entry in entries + replaced:
            if type(entry.event) is Roll:
                self._lines.add(line_key(entry.event))
            elif (character := entry.subject) is not None:
                self._characters.add(character)

    def settle(self) -> list[Problem]:
        """Finish a write, and return the entries that no longer fit the sheets."""
        for runner in self._runners:
            runner.settle(self.stories[runner.players])
        if self._characters:
            tables.write_sheets(
                self.log.database, self.sheets[False].head(self.stories[False]), sorted(self._characters)
            )
        if self._lines:
            tables.write_tallies(self.log.database, self.tallies[False].head(self.stories[False]), sorted(self._lines))
        self._characters, self._lines = set(), set()
        problems, self.sheets[False].problems = self.sheets[False].problems, []
        return problems

    def rebuild(self, progress: Callable[[int], object] = lambda done: None) -> list[Problem]:
        """The same path as any write, from nothing. Call it inside a transaction."""
        reset_projections(self.log.database)
        self.forget()
        self._pin(self.log.last_id())
        for runner in self._runners:
            runner.restart()
        story = map(self.stories[True].redactor.meet, self.stories[False].entries())
        while batch := list(islice(story, PAGE)):
            self.follow(batch, [])
            progress(len(batch))
        return self.settle()

    def _pin(self, now: int) -> None:
        self.stories = (Story(self.log, now), Story(self.log, now, players=True))
        self.now = now
