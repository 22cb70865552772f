"""All reading: one audience's campaign at one instant. The players' View hands out no id and no NPC's sheet."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from wotcampaign.app import people
from wotcampaign.app.attempts import Chances, ContestOdds, Number, chances_of, contest_odds
from wotcampaign.app.history import History, Id
from wotcampaign.app.state import State
from wotcampaign.campaign.contests import Contest
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.facts import Change, diff
from wotcampaign.campaign.names import PARTY
from wotcampaign.campaign.places import END, LAST, end_of, start_of
from wotcampaign.campaign.recap.people import Appearance, WhosWho
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.statistics import Figures, Statistics, statistics
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import CampaignError
from wotcampaign.store import search
from wotcampaign.text import check_text, name_key

if TYPE_CHECKING:  # each is loaded when it is asked for, so that a look at a sheet pays for neither
    from wotcampaign.campaign.recap.chapter import Chapter, Heading
    from wotcampaign.reports.csv import RollRow

Sessions = int | tuple[int, int] | None


class View:
    def __init__(self, history: History) -> None:
        self._history, self.players = history, history.players

    def state(self, *, at: Id | None = None, session: int | None = None, character: str | None = None) -> State:
        """Every sheet now, as the table saw it at an event, or at the end of a session."""
        if at is not None and session is not None:
            raise CampaignError("Both an event and a session were given.", "Choose one of them.")
        history = self._history if at is None else self._history.at(at)
        sheets = history.after(session)
        shown = history.teller.sheets(sheets)
        characters = list(shown.characters.values())
        if character is not None:
            characters = history.teller.characters([self._with_sheet(self._history.character(sheets, character))])
        return State(shown, characters, shown if self.players else history.public().after(session).copy())

    def states(self, session: Sessions = None) -> Iterator[State]:
        """At the end of each session in turn."""
        history, (first, final) = self._history, self._range(session)
        audiences = [history] if self.players else [history, history.public()]
        for folds in zip(*(each.each_after(first, final) for each in audiences), strict=True):
            shown = history.teller.sheets(folds[0])
            yield State(shown, list(shown.characters.values()), shown if self.players else folds[1].copy())

    def diff(self, start: str | int, end: str | int = "last") -> list[tuple[Character, tuple[Change, ...]]]:
        """How the sheets differ between two points: event ids, or `s3` for the end of session 3."""
        history = self._history

        def sheets(point: str) -> Sheets:
            if point[:1].lower() == "s" and point[1:].isdecimal():
                return history.after(int(point[1:20]))
            return history.at(point).sheets(END)

        before, after = sheets(str(start)), sheets(str(end))
        teller = history.teller.over(before, after)
        return diff(teller.sheets(before), teller.sheets(after))

    def log(
        self, session: Sessions = None, character: str | None = None, *, last: int | None = None
    ) -> Iterator[Moment]:
        """The story with corrections applied: all of it, one session, or a (first, last) range of sessions."""
        history, (first, final) = self._history, self._range(session)
        who = None if character is None else self._roller_name(character)
        if last is not None and who is None:  # begin at the session where the last few entries begin
            latest = (e for e in history.story.backwards(start_of(first), end_of(final)) if not e.event.backstage)
            tail = deque(islice(latest, 2 * last + 20), maxlen=1)
            first = tail[0].session if tail else first
        told = history.telling(first, final)
        moments = (moment for entry, moment in told if who is None or self._concerns(entry, moment, who))
        return moments if last is None else iter(deque(moments, maxlen=last))

    def rolls(self) -> Iterator["RollRow"]:
        from wotcampaign.reports.csv import roll_row

        history, calls = self._history, dict[int, str | None]()
        now, known, story = history.now, history.public().now.characters, history.story
        for entry in story.entries(scope="rolls and calls"):
            if type(roll := entry.event) is not Roll:
                calls = {entry.origin: roll.note}  # nearly every roll answers the latest
                continue
            if roll.call and roll.call not in calls:
                calls[roll.call] = story.find(roll.call).event.note
            secret = not self.players and story.redactor.is_secret(entry)
            veiled = roll.veiled or (not self.players and story.redactor.is_veiled(roll))
            who, alias = roll.roller(now), known[roll.character].name if roll.character in known else None
            yield roll_row(entry, roll, who, secret, veiled, calls.get(roll.call or 0), None if alias == who else alias)

    def history(self, character: str) -> list[Moment]:
        """Every change to one sheet, under any of its names."""
        history = self._history
        who = history.character(history.now, character).id
        entries = (e for e in history.story.entries(scope="sheets") if e.subject == who or e.event.opens_session)
        return [moment for _, moment in history.teller.tell(entries, Sheets()) if moment.character and not moment.roll]

    def sessions(self) -> list[Moment]:
        """The moment that opens each session."""
        history = self._history
        told = history.teller.tell(history.story.entries(scope="sessions"), Sheets(characters=history.now.characters))
        return [moment for _, moment in told]

    def search(self, text: str, *, limit: int = 50) -> list[Moment]:
        """The latest `limit` moments with these words in them, in story order."""
        history, text = self._history, check_text(text, "search", 500)
        with history.searching():
            hits, found = filter(self._is_findable, search.all_of(history.story, text)), list[tuple[Entry, Moment]]()
            while len(found) < limit and (entries := list(islice(hits, limit - len(found)))):
                found += history.each_told(sorted(entries, key=lambda entry: entry.position))
        return [moment for _, moment in sorted(found, key=lambda pair: pair[0].position)]

    def seen(self, character: str) -> tuple[Appearance, Appearance] | None:
        """The first and the last scene in which someone rolled or was named."""
        history = self._history
        return people.first_and_last(history, self._with_sheet(history.character(history.now, character)))

    def whos_who(self) -> WhosWho:
        """Empty of NPCs for players, until it is told of the sessions that meet them."""
        return WhosWho(people.people(self._history), self.players)

    def stats(self, session: int | None = None, character: str | None = None) -> Statistics:
        history, only = self._history, None if character is None else self._roller_name(character)
        if session is None:
            return statistics(history.whole_tally, history.now, only)
        sheets = history.after(session)
        return statistics(history.session_tally(session), sheets, only, history.now, "evening")

    def stats_by_session(self, character: str | None = None) -> list[Figures]:
        history, only = self._history, None if character is None else self._roller_name(character)
        tallies = ((opening.session, history.session_tally(opening.session)) for opening in self.sessions())
        tables = (
            (n, statistics(tally, history.now, only, span="evening").table) for n, tally in tallies if tally.rolls
        )
        return [table._replace(name=f"Session {n}") for n, table in tables]

    def odds(
        self,
        character: str = PARTY,
        trait: str | None = None,
        difficulty: Number | None = None,
        *,
        mod: Number = 0,
        session: int | None = None,
    ) -> Chances:
        """A character's or the party's chances, conditions included. What is left out comes from the open call."""
        names = self._history.names(session)
        who = None if name_key(character) == PARTY else self._history.character(names.sheets, character)
        return chances_of(names, who and self._with_sheet(who), trait, difficulty, mod)

    def opposed_odds(self, *sides: Any, session: int | None = None, **options: Any) -> ContestOdds:
        return contest_odds(self._history, self._history.names(session), *sides, **options)

    def heading(self, session: int | None = None, *, aloud: bool = False) -> "Heading":
        """A session's title, summary and highlights: by default, the latest's. What is read `aloud` is public."""
        from wotcampaign.campaign.recap.chapter import heading

        view = View(self._history.public()) if aloud else self
        return heading(list(view.log(self._history.after(session).session)))

    def previously(self, session: int, *, aloud: bool = False) -> "Heading | None":
        previous = self._history.previous_session(session)
        return None if previous is None else self.heading(previous, aloud=aloud)

    def chapters(self, first: int = 0) -> Iterator["Chapter"]:
        """Each session from `first` on, read only when it is asked for."""
        from wotcampaign.campaign.recap.chapter import Public, read_chapter

        history, start = self._history, start_of(self._history.opening(first).session)
        sheets, tally = history.sheets(start), history.tally(start)
        for opening in history.story.entries(start, scope="sessions"):
            bounds = start_of(opening.session), end_of(opening.session)
            public = None if self.players else Public(*map(history.public().sheets, bounds))
            yield read_chapter(history.teller, history.story.entries(*bounds), sheets, tally, public)

    def _is_findable(self, entry: Entry) -> bool:
        now = self._history.now
        if entry.event.backstage:
            return entry.origin in now.prep
        if not (self.players and entry.event.in_whos_who):
            return True
        who = now.characters[entry.subject or 0]
        return vars(entry.event).get("text", who.known) == who.known and people.is_met(self._history, who)

    def _with_sheet(self, who: Character) -> Character:
        if self.players and who.npc:
            raise CampaignError(f"{who.name} is an NPC, and players do not see NPCs' sheets.", "Ask as the GM.")
        return who

    def _roller_name(self, name: str) -> str:
        """A character's current name, or that of an NPC who has rolled without a sheet."""
        try:
            return self._history.character(self._history.now, name).name
        except CampaignError:
            if roller := self._history.whole_tally.rollers.get(f"npc:{name_key(name)}"):
                return roller.npc or name
            raise

    def _range(self, session: Sessions) -> tuple[int, int]:
        if session is None:
            return 0, LAST
        first, last = (session, session) if isinstance(session, int) else session
        if first > last:
            raise CampaignError(f"Sessions {first}-{last} run backwards.", f"Type {last}-{first}.")
        return self._history.opening(first).session, self._history.opening(last).session

    def _concerns(self, entry: Entry, moment: Moment, name: str) -> bool:
        rolls = entry.event.rolls if isinstance(entry.event, Contest) else ()
        moments = self._history.told(map(self._history.story.find, rolls)) or [moment]
        return any(name_key(told.character or "") == name_key(name) for told in moments)
