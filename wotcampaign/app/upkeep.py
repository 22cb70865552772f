"""Keeping a campaign: starting one, restoring it, and getting it out."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from wotcampaign import files
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.rules import read_rules
from wotcampaign.campaign.corrections import misfits
from wotcampaign.campaign.sessions import start_campaign
from wotcampaign.errors import CampaignError
from wotcampaign.reports.csv import COLUMNS, FIRST_COLUMNS, csv_lines
from wotcampaign.store import jsonl
from wotcampaign.store.schema import new_file

Progress = Callable[[int], object]  # told how many more events are done

_FIRST_BYTES = {
    "jsonl": [b'{"id":1,"action":1,"verb":"init"'],
    "csv": [",".join(columns).encode() + b"\r\n" for columns in (COLUMNS, FIRST_COLUMNS)],  # 0.1.0 wrote fewer
}


def create(path: Path, name: str, rules: str | Path, domains: Iterable[str] | None, when: datetime | None) -> None:
    """Start a campaign in a new file, with session 0 open."""
    event = start_campaign(name, read_rules(rules), str(rules).lower() not in files.games(), domains)
    with new_file(path) as database, CampaignFile(database).transaction("init") as tx:
        tx.action.record(event, 0, time=when)


def restore(path: Path, log: Path, rechain: bool) -> None:
    """Make a new campaign file from a JSONL export, which has to prove that it still hangs together."""
    try:
        with log.open("rb") as lines, new_file(path) as database, database.transaction():
            jsonl.restore(database, lines, rechain)
            history = CampaignFile(database).history()
            story = history.story
            problems = list(islice(misfits(story.entries(), lru_cache(1024)(story.find), story.now), 1))
            for entry, why in (problems or history.projections.rebuild())[:1]:
                raise CampaignError(f"Event #{entry.id} does not fit the log: {why}.", jsonl.MEND)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8 text")
        raise CampaignError(f"Cannot read {log}: {cause}.", jsonl.EXPORTED) from error


def rebuild(file: CampaignFile, progress: Progress) -> int:
    file.migrate()
    try:
        with file.database.transaction():
            return file.remake(progress)
    finally:
        file.projections.forget()


def raw_log(file: CampaignFile, sessions: tuple[int, int] | None, last: int | None) -> Iterator[dict[str, Any]]:
    """Every stored event, as stored: even those that this version cannot read."""
    newest = file.log.last_id()
    for row in file.log.rows(max(newest - (last or newest), 0), newest):
        if sessions is None or sessions[0] <= row.session <= sessions[1]:
            try:
                yield {**row._asdict(), "data": from_json(row.data)}
            except ValueError:
                yield row._asdict()


def export(file: CampaignFile, format: str, gm: bool) -> Iterator[bytes]:
    """JSONL is the whole raw log, secrets included. CSV is a row per roll: the players' view unless `gm`."""
    if format not in _FIRST_BYTES:
        raise CampaignError(f"There is no export format {format!r}.", "Choose jsonl or csv.")
    return jsonl.export_lines(file.log) if format == "jsonl" else csv_lines(file.view(players=not gm).rolls())


def export_to(file: CampaignFile, path: Path, format: str, gm: bool, replace: bool) -> None:
    lines = export(file, format, gm)
    if not replace:
        files.refuse_strangers(path, *_FIRST_BYTES[format])
    files.write(path, lines)
