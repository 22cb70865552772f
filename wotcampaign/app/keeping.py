"""Keeping a campaign: starting one, checking it, copying it and getting it out."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

from wotcampaign import files
from wotcampaign.app.base import Base
from wotcampaign.campaign.corrections import misfits
from wotcampaign.campaign.sessions import start_campaign
from wotcampaign.errors import CampaignError

Progress = Callable[[int], object]  # told how many more events are done


def _quietly(done: int) -> None:
    pass


class Keeping(Base):
    """These import what they need as they go: none of it belongs in the start-up of a roll."""

    @classmethod
    def create(
        cls, path: Path | str, name: str, rules: str, domains: Iterable[str] | None = None, when: datetime | None = None
    ) -> Self:
        """Start a campaign in a new file, with session 0 open."""
        from wotcampaign.store.schema import new_file

        event = start_campaign(name, rules, domains)
        with new_file(Path(path)) as database:
            draft = cls(database)
            with draft.action("init") as action:
                action.record(event, 0, time=when)
        return cls.open(path)

    @classmethod
    def from_log(cls, path: Path | str, log: Path | str, *, rechain: bool = False) -> Self:
        """Make a new campaign file from a JSONL export."""
        from wotcampaign.store.jsonl import restore
        from wotcampaign.store.schema import new_file

        try:
            with Path(log).open("rb") as file, new_file(Path(path)) as database, database.transaction():
                restore(database, file, rechain)
                cls(database)._project_restored()
        except (OSError, UnicodeError) as error:
            raise CampaignError(
                f"Cannot read {log}: {getattr(error, 'strerror', 'it is not UTF-8 text')}.",
                "Give a file written by: wot export",
            ) from error
        return cls.open(path)

    def verify(self, progress: Progress = _quietly) -> int:
        """Check the file, the hash chain and the projections. Returns the number of events, or raises."""
        from wotcampaign.store.integrity import verify

        return verify(self._database, progress)

    def rebuild(self, progress: Progress = _quietly) -> int:
        """Remake every projection from the log alone. Returns the number of events."""
        from wotcampaign.store.integrity import check_chain

        try:
            with self._database.transaction():
                events = check_chain(self._database)  # projections of a damaged log would hide the damage
                self._projections.rebuild(progress)
        finally:
            self._projections.forget()
        return events

    def backup(self, path: Path | str) -> int:
        """Write a checked copy, safe while others are writing. Returns the number of events in it."""
        from wotcampaign.store.integrity import back_up

        return back_up(self._database, Path(path))

    def export(self, format: str = "jsonl", *, gm: bool = False) -> Iterator[bytes]:
        """JSONL is the whole raw log, secrets included. CSV is a row per roll: the players' view unless `gm`."""
        if format == "jsonl":
            from wotcampaign.store.jsonl import export_lines

            return export_lines(self._log)
        if format != "csv":
            raise CampaignError(f"There is no export format {format!r}.", "Choose jsonl or csv.")
        from wotcampaign.reports.csv import csv_lines

        view = self.view(players=not gm)
        return csv_lines(moment for entry in view.story.entries(scope="rolls") for moment in view.told([entry]))

    def export_to(self, path: Path | str, format: str = "jsonl", *, gm: bool = False) -> None:
        with files.whole(Path(path)) as draft, draft.open("wb") as file:
            file.writelines(self.export(format, gm=gm))

    def _project_restored(self) -> None:
        """A log may have been mended by hand, so it has to prove that it still hangs together."""
        from wotcampaign.store.jsonl import MEND

        story = self.view().story
        problems = list(islice(misfits(story.entries(), lru_cache(1024)(story.find), story.now), 1))
        for entry, why in (problems or self._projections.rebuild())[:1]:
            raise CampaignError(f"Event #{entry.id} does not fit the log: {why}.", MEND)
