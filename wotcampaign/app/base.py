"""The one write path, and what every part of Campaign shares."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from random import Random, SystemRandom
from typing import Any, NamedTuple, Self

from wotcampaign.app.view import View
from wotcampaign.campaign.corrections import Problem
from wotcampaign.campaign.events import LAST, Entry, end_of, start_of
from wotcampaign.campaign.names import find_character, matches
from wotcampaign.campaign.sessions import check_playing
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import CampaignError
from wotcampaign.store.action import Action
from wotcampaign.store.database import Database
from wotcampaign.store.log import Log, Row
from wotcampaign.store.projections import Projections
from wotcampaign.store.story import Story
from wotcampaign.text import counted, is_number, name_key, parse_number, quoted

Id = int | str  # 12, "12", "#12" or "last"
MOST_LISTED = 20


class Receipt(NamedTuple):
    """What a command logged, and anything that the GM should know about it."""

    moments: list[Moment]
    remarks: tuple[str, ...] = ()
    heading: str = ""  # what a correction did to the moments: "Undid", "Voided"

    @property
    def moment(self) -> Moment:
        return self.moments[0]

    def json(self) -> dict[str, Any]:
        """The first moment, as `log` gives it, with all of them under "events"."""
        events = [moment.json() for moment in self.moments]
        return {**(events[0] if events else {}), "events": events, "remarks": list(self.remarks)}


class Base:
    def __init__(self, database: Database) -> None:
        self.clock: Callable[[], datetime] = lambda: datetime.now().astimezone()
        self.random: Random = SystemRandom()
        self.own_actions: set[int] = set()  # those logged through this object, not by another process
        self._database = database
        self._log = Log(database)
        self._projections = Projections(self._log)
        self._action: Action | None = None
        self._spoiled = False

    @classmethod
    def open(cls, path: Path | str) -> Self:
        return cls(Database.open(Path(path)))

    @property
    def path(self) -> Path:
        return self._database.path

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def last_id(self) -> int:
        """Grows with every write by any process. It counts secrets too, so never show it to players."""
        return self._log.last_id()

    def view(self, players: bool = False, at: Id | None = None) -> View:
        """The campaign as it stands, or as the table knew it at an event."""
        if self._action:
            self._action.flush()
        else:
            self._projections.catch_up()
        if at is None:
            return self._pinned(players)
        row = self._row(self._projections.now if at == "last" else at)
        # Half of a correction is no story that the table ever saw.
        known = min(self._log.end_of(row.action), self._projections.now) if row.replaces else row.id
        return View(self._projections, Story(self._log, self._projections.now, known, players))

    @contextmanager
    def action(self, verb: str, dry_run: bool = False) -> Iterator[Action]:
        """Everything logged inside is one transaction and one undo. Actions inside it join it."""
        if outer := self._action:
            before, outer.verb = outer.last_id, outer.verb or verb
            try:
                yield outer
            except BaseException:
                self._spoiled |= outer.last_id != before
                raise
            return
        saved = False
        try:
            with self._database.transaction(commit=not dry_run):
                self._log.require_known_types()
                self._projections.catch_up()
                self._action, self._spoiled = Action(self._projections, verb, self.clock()), False
                yield self._action
                if self._spoiled:
                    raise CampaignError("A command failed part way through this action.", "Nothing was logged.")
                self._settle()
            saved = not dry_run
            if saved and self._action.last_id >= self._action.id:
                self.own_actions.add(self._action.id)
        finally:
            self._action = None
            if not saved:
                self._projections.forget()

    def once(self, key: str, command: Callable[[], Receipt]) -> Receipt:
        """Run a command, unless one has been logged under this key: a retried request lands only once."""
        with self.action("") as action:  # the command names it
            if self._log.keyed(key):
                return Receipt([], heading="Already logged")
            action.key = key
            return command()

    def fingerprint(self, id: int) -> str | None:
        """Names one event of one campaign, where an id alone could be another's after a backup is put back."""
        row = self._log.row(id)
        return row.hash if row else None

    def _pinned(self, players: bool = False) -> View:
        return View(self._projections, self._projections.stories[players])

    def _sheets(self, session: int | None = None, players: bool = False) -> Sheets:
        """The sheets that a new event meets: at the end of `session`, or of the story. Read them only."""
        view = self._pinned(players) if self._action and not self._action.sheets_pending else self.view(players)
        if session is None or session == view.now.session:
            return view.now
        return view.sheets(end_of(view.opening(session).session))

    def _playing(self, action: Action, session: int | None) -> Sheets:
        """The sheets for a roll or a call, which need a session in progress unless they name one."""
        sheets = self._sheets(session)
        if session is None:
            waiting = (entry for entry in reversed(action.pending) if entry.session == sheets.session)
            logged = self._pinned().story.backwards(start_of(sheets.session), end_of(sheets.session))
            check_playing(sheets, action.time, (entry for part in (waiting, logged) for entry in part))
        return sheets

    def _character(self, sheets: Sheets, name: str, players: bool = False) -> Character:
        """A character on sheets that may be from the past, by the name they had then or have now."""
        now = self._sheets(players=players)
        if sheets is now or not matches(name, now.character_names()):
            return find_character(sheets, name)
        character = find_character(now, name)
        if character.id not in sheets.characters:
            raise CampaignError(
                f"{character.name} had not joined at that point in session {sheets.session}.",
                ""
                if players
                else f"Bring them in earlier with: amend {character.id} --session {max(sheets.session - 1, 0)}",
            )
        return sheets.characters[character.id]

    def _party(self, session: int | None) -> list[Character]:
        """The party as players know it: leaving out someone who died in secret would tell them."""
        characters = self._sheets(session).characters
        return [characters[member.id] for member in self._sheets(session, players=True).party]

    def _spelled(self, trait: str) -> str:
        """As the table already spells it. A secret sheet's spelling must not show through."""
        return self._sheets(players=True).trait_names().get(name_key(trait), trait)

    def _receipt(self, entries: Iterable[Entry], *remarks: str) -> Receipt:
        return Receipt(self.view().told(entries), remarks)

    def _row(self, id: Id) -> Row:
        typed = str(id).removeprefix("#")
        if not is_number(typed):
            raise CampaignError(f"{quoted(str(id))} is no event id.", 'Give a number from the log, or "last".')
        if (row := self._log.row(parse_number(typed, "id", LAST))) is None:
            raise CampaignError(f"There is no event #{typed}.", "See the ids with: log")
        return row

    def _entry(self, id: Id, void: bool = False) -> Entry:
        """The latest version of an event. "last" is the newest live one, or with `void` the last struck out."""
        view = self.view()
        if id == "last":
            origin = self._log.last_origin(void)
        elif not is_number(str(id)) and matches(str(id), view.now.character_names()):
            origin = find_character(view.now, str(id)).id  # a name stands for the event that added them
        else:
            origin = self._row(id).origin
        if origin is None:
            raise CampaignError("Nothing has been voided.", "See every event with: log --raw")
        return view.story.find(origin)

    def _settle(self) -> None:
        assert self._action
        self._action.flush()
        self._refuse(self._projections.settle())

    def _refuse(self, problems: list[Problem]) -> None:
        if not problems:
            return
        assert self._action
        # The entries are told as they stood before this action, when they still made sense.
        past = View(self._projections, Story(self._log, self._action.id - 1))
        lines, bystanders = [], []
        for entry, why in problems[:MOST_LISTED]:
            was = past.story.find(entry.origin) if entry.origin < self._action.id else None
            told = past.told([was]) if was and not was.void else []
            bystanders += [entry.origin] if entry == was else []
            lines.append(
                f"  #{entry.origin} {' '.join(told[0].text.split())[:70] if told else entry.event.type}: {why}"
            )
        more = [f"  and {len(problems) - MOST_LISTED:,} more"] if len(problems) > MOST_LISTED else []
        ids = " ".join(map(str, bystanders))
        raise CampaignError(
            "\n".join([f"That would strand {counted(len(problems), 'event')}:", *lines, *more]),
            f"Amend them first, or void them: void {ids}" if ids else "Restore or move what it needs first.",
        )
