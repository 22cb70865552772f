"""The Python API. Its members are exactly those of docs/python-api.md, and each only passes on to the app."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import wraps
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Concatenate, Self

from wotcampaign.app import (
    amendments,
    calls,
    characters,
    consequences,
    corrections,
    prep,
    rolls,
    sessions,
    story,
    undo,
    upkeep,
)
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.rules import write_rules
from wotcampaign.app.transaction import Command, P, R, Receipt, Transaction
from wotcampaign.app.view import View
from wotcampaign.app.whatif import WhatIf, whatif
from wotcampaign.campaign.recap.highlights import Highlight
from wotcampaign.campaign.sheets import Prepared
from wotcampaign.commands import preparing
from wotcampaign.store import integrity

if TYPE_CHECKING:
    from wotcampaign.app.importing.report import ImportReport
    from wotcampaign.app.merging.writing import MergeReport
    from wotcampaign.reports.recap import Page


def _logs(command: Command[P, R]) -> Callable[Concatenate["Campaign", P], R]:
    @wraps(command)
    def method(campaign: "Campaign", /, *arguments: P.args, **options: P.kwargs) -> R:
        with campaign._file.transaction() as tx:
            return command(tx, *arguments, **options)

    return method


def _reads(question: Callable[..., R]) -> Callable[..., R]:
    """It takes `players` as well."""

    @wraps(question)
    def method(campaign: "Campaign", /, *arguments: Any, players: bool = False, **options: Any) -> R:
        return question(campaign._file.view(players), *arguments, **options)

    return method


def _of_the_file(name: str) -> Any:
    return property(lambda self: getattr(self._file, name), lambda self, value: setattr(self._file, name, value))


class Campaign:
    """An open campaign. Get one from `create` or `open`, and use it from one thread at a time."""

    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    @classmethod
    def open(cls, path: Path | str) -> Self:
        return cls(CampaignFile.open(path))

    @classmethod
    def create(
        cls,
        path: Path | str,
        name: str,
        rules: str | Path,
        domains: Iterable[str] | None = None,
        when: datetime | None = None,
    ) -> Self:
        upkeep.create(Path(path), name, rules, domains, when)
        return cls.open(path)

    @classmethod
    def from_log(cls, path: Path | str, log: Path | str, *, rechain: bool = False) -> Self:
        upkeep.restore(Path(path), Path(log), rechain)
        return cls.open(path)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._file.path

    clock: Callable[[], datetime] = _of_the_file("clock")
    random: Random = _of_the_file("random")

    def last_id(self) -> int:
        """Grows with every write by any process. It counts secrets too, so never show it to players."""
        return self._file.log.last_id()

    def action(self, verb: str, dry_run: bool = False) -> AbstractContextManager[Transaction]:
        """Everything logged inside is one transaction and one undo."""
        return self._file.transaction(verb, dry_run)

    set_rules = _logs(sessions.set_rules)
    add_character = _logs(characters.add_character)
    set_traits = _logs(characters.set_traits)
    set_pools = _logs(characters.set_pools)
    set_items = _logs(characters.set_items)
    set_conditions = _logs(characters.set_conditions)
    rename_character = _logs(characters.rename_character)
    describe_character = _logs(characters.describe_character)
    make_known = _logs(characters.make_known)
    set_player = _logs(characters.set_player)
    retire_character = _logs(characters.retire_character)
    start_session = _logs(sessions.start_session)
    end_session = _logs(sessions.end_session)
    resume_session = _logs(sessions.resume_session)
    join_session = _logs(sessions.join_session)
    leave_session = _logs(sessions.leave_session)
    summarise = _logs(sessions.summarise)
    split_session = _logs(sessions.split_session)
    call = _logs(calls.call)
    close_call = _logs(calls.close_call)
    roll = _logs(rolls.roll)
    group_roll = _logs(rolls.group_roll)
    opposed_roll = _logs(rolls.opposed_roll)
    note = _logs(story.note)
    scene = _logs(story.scene)
    cost = _logs(consequences.cost)
    boon = _logs(consequences.boon)
    open_thread = _logs(story.open_thread)
    resolve_thread = _logs(story.resolve_thread)
    star = _logs(corrections.star)
    redo = _logs(undo.redo)
    undo = _logs(undo.undo)
    amend = _logs(amendments.amend)
    void = _logs(corrections.void)
    restore = _logs(corrections.restore)
    hide = _logs(corrections.hide)
    reveal = _logs(corrections.reveal)

    add_prep = _logs(preparing.add)
    edit_prep = _logs(preparing.edit)
    play_prep = _logs(preparing.play)
    load_prep = _logs(preparing.load)
    move_prep = _logs(prep.move)
    drop_prep = _logs(prep.drop)

    state = _reads(View.state)
    diff = _reads(View.diff)
    log = _reads(View.log)
    history = _reads(View.history)
    sessions = _reads(View.sessions)
    search = _reads(View.search)
    stats = _reads(View.stats)
    stats_by_session = _reads(View.stats_by_session)
    odds = _reads(View.odds)

    def highlights(self, session: int | None = None, *, players: bool = False) -> list[Highlight]:
        return self._file.view(players).heading(session).highlights

    def list_prep(self) -> list[Prepared]:
        return list(self._file.history().now.prep.values())

    def opposed_odds(self, *sides: Any, **options: Any) -> dict[str, Any]:
        return self._file.view().opposed_odds(*sides, **options).brief()

    def whatif(self, *settings: str, session: int | None = None) -> WhatIf:
        return whatif(self._file.history(), settings, session)

    def export_rules(self) -> str:
        return write_rules(self._file.history().now)

    def raw_log(self, sessions: tuple[int, int] | None = None, last: int | None = None) -> Iterator[dict[str, Any]]:
        return upkeep.raw_log(self._file, sessions, last)

    def recap(
        self, session: int | None = None, *, format: str = "html", gm: bool = False, templates: Path | str | None = None
    ) -> "Page":
        from wotcampaign.app.pages import recap

        return recap(self._file.view(not gm), session, format, templates)

    def chronicle(self, folder: Path | str, *, gm: bool = False, **options: Any) -> list[Path]:
        from wotcampaign.app.chronicle import write_chronicle

        return write_chronicle(self._file.history(not gm), folder, **options)

    def share(self, folder: Path | str, session: int | None = None, *, discord: str | None = None) -> list[Path]:
        from wotcampaign.app import sharing

        written = sharing.save(shared := sharing.prepare(self._file.view(players=True), session), Path(folder))
        if discord is not None:
            sharing.post(self._file, shared, discord)
        return written

    def import_files(self, *paths: Path | str, **options: Any) -> "ImportReport":
        from wotcampaign.app.importing.run import import_files

        return import_files(self._file, *paths, **options)

    def import_characters(self, path: Path | str, *, dry_run: bool = False, **options: Any) -> Receipt:
        from wotcampaign.app.importing.sheets import import_characters

        with self._file.transaction(dry_run=dry_run) as tx:
            return import_characters(tx, path, **options)

    def merge(self, path: Path | str, **options: Any) -> "MergeReport":
        from wotcampaign.app.merging.run import merge

        return merge(self._file, path, **options)

    def export(self, format: str = "jsonl", *, gm: bool = False) -> Iterator[bytes]:
        return upkeep.export(self._file, format, gm)

    def export_to(self, path: Path | str, format: str = "jsonl", *, gm: bool = False, replace: bool = False) -> None:
        upkeep.export_to(self._file, Path(path), format, gm, replace)

    def backup(self, path: Path | str) -> int:
        return integrity.back_up(self._file.database, Path(path))

    def verify(self, progress: upkeep.Progress = lambda done: None) -> int:
        return integrity.verify(self._file.database, progress)

    def rebuild(self, progress: upkeep.Progress = lambda done: None) -> int:
        return upkeep.rebuild(self._file, progress)
