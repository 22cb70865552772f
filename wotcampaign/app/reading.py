"""Asking the campaign: its story, its sheets at any time, and its figures."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import from_json

from wotcampaign.app.base import Base, Id
from wotcampaign.app.view import View
from wotcampaign.campaign.events import END, LAST, end_of, start_of
from wotcampaign.campaign.facts import Change, diff, facts, sheet_json
from wotcampaign.campaign.names import find_character
from wotcampaign.campaign.rolls import Contest
from wotcampaign.campaign.secrets import check_shown
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.statistics import Figures, Statistics, statistics
from wotcampaign.campaign.telling import Moment, subject
from wotcampaign.errors import CampaignError
from wotcampaign.store.search import search
from wotcampaign.text import check_text, name_key

Sessions = int | tuple[int, int] | None


class State(NamedTuple):
    sheets: Sheets
    characters: list[Character]  # those that this audience may see
    public: Sheets  # the same moment as players know it

    @property
    def players(self) -> bool:
        return self.sheets is self.public

    def secrets(self, character: Character) -> set[tuple[str, str]]:
        """The facts on a sheet that players know differently, or not at all."""
        known = facts(self.public.characters.get(character.id))
        return {key for key, value in facts(character).items() if known.get(key) != value and not character.npc}

    def is_secret(self, character: Character) -> bool:
        return character.id not in self.public.characters

    def sheet(self, character: Character) -> dict[str, Any]:
        return {
            **sheet_json(character),
            "secret": self.is_secret(character),
            "secrets": sorted(name for _, name in self.secrets(character)),
        }

    def json(self) -> dict[str, Any]:
        sheets = self.sheets
        return {
            **{name: getattr(sheets, name) for name in ("name", "rules", "session", "scene")},
            "characters": [self.sheet(character) for character in self.characters],
            "calls": [
                {"trait": call.trait, "difficulty": call.difficulty, "secret": call.secret} for call in sheets.calls
            ],
            "threads": [
                {
                    "id": None if self.players else origin,
                    "text": text,
                    "session": session,
                    "secret": origin not in self.public.threads,
                }
                for origin, session, text in sheets.threads.values()
            ],
        }


class Reading(Base):
    """Each of these gives the GM's view, or with `players` the public one."""

    def state(
        self, *, at: Id | None = None, session: int | None = None, character: str | None = None, players: bool = False
    ) -> State:
        """Every sheet now, as the table saw it at an event, or at the end of a session."""
        if at is not None and session is not None:
            raise CampaignError("Both an event and a session were given.", "Choose --at ID or --session N.")
        view = self.view(players, at)
        upto = END if session is None else end_of(view.opening(session).session)
        sheets = view.sheets(upto)
        characters = [who for who in sheets.characters.values() if not (players and who.npc)]
        if character is not None:
            characters = [check_shown(self._character(sheets, character, players), players)]
        return State(sheets, characters, sheets if players else view.public().sheets(upto))

    def diff(
        self, start: str | int, end: str | int = "last", *, players: bool = False
    ) -> list[tuple[Character, tuple[Change, ...]]]:
        """How the sheets differ between two points: event ids, or `s3` for the end of session 3."""

        def sheets(point: str) -> Sheets:
            if point[:1].lower() == "s" and point[1:].isdecimal():
                view = self.view(players)
                return view.sheets(end_of(view.opening(int(point[1:20])).session))
            return self.view(players, point).sheets()

        return [
            (who, changes) for who, changes in diff(sheets(str(start)), sheets(str(end))) if not (players and who.npc)
        ]

    def log(
        self, session: Sessions = None, character: str | None = None, *, last: int | None = None, players: bool = False
    ) -> Iterator[Moment]:
        """The story with corrections applied: all of it, one session, or a (first, last) range of sessions."""
        view = self.view(players)
        first, final = _session_range(view, session)
        who = None if character is None else self._roller_name(view, character)
        if last is not None and who is None:  # begin at the session where the last few entries begin
            tail = deque(islice(view.story.backwards(start_of(first), end_of(final)), 2 * last + 20), maxlen=1)
            first = tail[0].session if tail else first
        moments = (moment for moment in view.moments(first, final) if who is None or _concerns(view, moment, who))
        return moments if last is None else iter(deque(moments, maxlen=last))

    def history(self, character: str, *, players: bool = False) -> list[Moment]:
        """Every change to one sheet, under any of its names."""
        view = self.view(players)
        who = find_character(view.now, character).id
        entries = (
            entry for entry in view.story.entries(scope="sheets") if subject(entry) == who or entry.event.opens_session
        )
        return [moment for moment in view.teller.tell(entries, Sheets()) if moment.character]

    def raw_log(self, sessions: tuple[int, int] | None = None, last: int | None = None) -> Iterator[dict[str, Any]]:
        """Every stored event, as stored: even those that this version cannot read."""
        newest = self.last_id()
        for row in self._log.rows(max(newest - (last or newest), 0), newest):
            if sessions is None or sessions[0] <= row.session <= sessions[1]:
                try:
                    yield {**row._asdict(), "data": from_json(row.data)}
                except ValueError:
                    yield row._asdict()

    def sessions(self, *, players: bool = False) -> list[Moment]:
        """The moment that opens each session."""
        view = self.view(players)
        cast = Sheets(characters=view.now.characters)
        return list(view.teller.tell(view.openings(), cast))

    def stats(self, session: int | None = None, character: str | None = None, *, players: bool = False) -> Statistics:
        view = self.view(players)
        only = None if character is None else self._roller_name(view, character)
        if session is None:
            return statistics(view.tally(), view.now, only)
        sheets = view.sheets(end_of(view.opening(session).session))
        return statistics(view.session_tally(session), sheets, only, view.now)

    def stats_by_session(self, character: str | None = None, *, players: bool = False) -> list[Figures]:
        view = self.view(players)
        only = None if character is None else self._roller_name(view, character)
        tallies = ((opening.session, view.session_tally(opening.session)) for opening in view.openings())
        return [
            statistics(tally, view.now, only).table._replace(name=f"Session {number}")
            for number, tally in tallies
            if tally.rolls
        ]

    def search(self, text: str, *, limit: int = 50, players: bool = False) -> list[Moment]:
        """The latest `limit` moments with these words in them, in story order."""
        view = self.view(players)
        found = (
            moment for entry in search(view.story, check_text(text, "search", 500)) for moment in view.told([entry])
        )
        return list(islice(found, limit))[::-1]

    def _roller_name(self, view: View, name: str) -> str:
        """A character's current name, or that of an NPC who has rolled without a sheet."""
        try:
            return find_character(view.now, name).name
        except CampaignError:
            if roller := view.tally().rollers.get(f"npc:{name_key(name)}"):
                return roller.npc or name
            raise


def _session_range(view: View, session: Sessions) -> tuple[int, int]:
    if session is None:
        return 0, LAST
    first, last = (session, session) if isinstance(session, int) else session
    if first > last:
        raise CampaignError(f"Sessions {first}-{last} run backwards.", f"Type {last}-{first}.")
    return view.opening(first).session, view.opening(last).session


def _concerns(view: View, moment: Moment, name: str) -> bool:
    if isinstance(contest := moment.entry.event, Contest):
        return any(_concerns(view, roll, name) for roll in view.told(map(view.story.find, contest.rolls)))
    return name_key(moment.character or "") == name_key(name)
