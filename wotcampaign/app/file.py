"""An open campaign file: where transactions and views come from."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Self

from wotcampaign.app.history import History
from wotcampaign.app.transaction import Transaction
from wotcampaign.errors import Advice, CampaignError
from wotcampaign.store.action import Action
from wotcampaign.store.database import FORMAT, Database
from wotcampaign.store.log import Log
from wotcampaign.store.projections import Projections
from wotcampaign.store.watch import Watch

if TYPE_CHECKING:
    from wotcampaign.app.view import View


class CampaignFile:
    def __init__(self, database: Database) -> None:
        self.clock: Callable[[], datetime] = lambda: datetime.now().astimezone()
        self.random: Random = SystemRandom()
        self.own_actions: set[int] = set()  # those logged through this object, not by another process
        self.path, self._log = database.path, Log(database)
        self.projections = Projections(self._log)
        self.replacements: list[tuple[Advice, ...]] = []  # what to say of each time that the file was replaced
        self.on_migration: Callable[[str], object] = lambda news: None
        self._watch = Watch(self._log)
        self._open: Transaction | None = None

    @classmethod
    def open(cls, path: Path | str) -> Self:
        return cls(Database.open(Path(path)))

    def close(self) -> None:
        self._log.database.close()

    def follow(self) -> None:
        """Turn to the file that has this name now, if it is another."""
        if not self._open and (news := self._watch.look()):
            self.replacements.append(news)
            self.own_actions, self.projections = set(), Projections(self._log)

    @property
    def log(self) -> Log:
        """That of whichever file has this name now."""
        self.follow()
        return self._log

    @property
    def database(self) -> Database:
        return self.log.database

    def history(self, players: bool = False) -> History:
        if self._open:
            return self._open.history(players)
        self.follow()
        self.projections.catch_up()
        return History(self.projections, self.projections.stories[players])

    def view(self, players: bool = False) -> "View":
        from wotcampaign.app.view import View  # no part of logging a roll

        return View(self.history(players))

    @contextmanager
    def transaction(self, verb: str = "", dry_run: bool = False) -> Iterator[Transaction]:
        """Everything logged inside is one action, and one undo. Transactions inside it join it."""
        if outer := self._open:
            before, outer.action.verb = outer.action.last_id, outer.action.verb or verb
            try:
                yield outer
            except BaseException:
                outer.spoiled |= outer.action.last_id != before
                raise
            return
        self.follow()
        if not dry_run:
            self.migrate()
        saved, random = False, Random(0) if dry_run else self.random  # a rehearsal spends none of the real dice
        try:
            with self._log.database.transaction(commit=not dry_run):
                self._log.require_known_types()
                if not self.projections.are_current():
                    self.remake()
                self.projections.catch_up()
                self._open = tx = Transaction(Action(self.projections, verb, self.clock()), random)
                yield tx
                if tx.spoiled:
                    raise CampaignError("A command failed part way through this action.", "Nothing was logged.")
                tx.settle()
            saved = not dry_run
            if saved and tx.action.last_id >= tx.action.id:
                self._watch.tip = tx.action.tip
                self.own_actions.add(tx.action.id)
        finally:
            self._open = None
            if not saved:
                self.projections.forget()

    def rehearsal(self) -> AbstractContextManager[Transaction]:
        return self.transaction(dry_run=True)

    def migrate(self) -> None:
        """Before the first write to a file of an older format."""
        if self._log.database.format < FORMAT:
            from wotcampaign.store.migration import migrate

            self._log.require_known_types()
            try:
                if copy := migrate(self._log.database, self.remake):
                    self.on_migration(f"{self.path} now has format {FORMAT}. The file as it was is kept as {copy}.")
            finally:
                self.projections.forget()

    def remake(self, progress: Callable[[int], object] = lambda done: None) -> int:
        """Every projection, from the log alone, inside a transaction. Returns the number of events."""
        from wotcampaign.store.integrity import check_chain

        events = check_chain(self._log.database)  # projections of a damaged log would hide the damage
        self.projections.rebuild(progress)
        return events
