"""One audience's story and folds at one instant. It holds ids, so it stays inside app/: others are handed a View."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from itertools import groupby

from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import Names, find_character, matches
from wotcampaign.campaign.places import END, LAST, Position, before, end_of, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.tally import Tally, tally_of
from wotcampaign.campaign.telling import Moment, Teller
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.store.log import Row
from wotcampaign.store.projections import Projections
from wotcampaign.store.search import makeshift_index
from wotcampaign.store.story import Story
from wotcampaign.text import is_number, parse_number, quoted

Id = int | str  # 12, "12", "#12" or "last"


class History:
    def __init__(self, projections: Projections, story: Story) -> None:
        self.projections, self.story, self.players = projections, story, story.players

    @cached_property
    def now(self) -> Sheets:
        """The latest sheets, shared: read them, never change them."""
        runner = self.projections.sheets[self.players]
        return runner.head(self.story) if self.story.known == self.projections.now else runner.at(self.story)

    @cached_property
    def teller(self) -> Teller:
        return Teller(self.now, self.story.find, self.story.redactor, self.players)

    def public(self) -> "History":
        """The same instant, as players know it."""
        return History(self.projections, Story(self.story.log, self.story.now, self.story.known, players=True))

    def at(self, id: Id) -> "History":
        """As the table knew it at an event."""
        log, now = self.story.log, self.story.now
        row = self.row(now if id == "last" else id)
        # Half of a correction is no story that the table ever saw.
        known = min(log.end_of(row.action), now) if row.replaces else row.id
        return History(self.projections, Story(log, now, known, self.players))

    def sheets(self, upto: Position = END) -> Sheets:
        return self.projections.sheets[self.players].at(self.story, upto)

    def after(self, session: int | Position | None) -> Sheets:
        """The sheets at a position, at the end of a session, or at the end of the story. Read them only."""
        if isinstance(session, tuple):
            return self.sheets(session)
        if session is None or session == self.now.session:
            return self.now
        return self.sheets(end_of(self.opening(session).session))

    def each_after(self, first: int, last: int) -> Iterator[Sheets]:
        """One set of sheets, brought to the end of each session in turn."""
        sheets, story = self.sheets(start_of(first)), self.story.entries(start_of(first), end_of(last), "sheets")
        for _, entries in groupby(story, lambda entry: entry.session):
            for entry in entries:
                entry.apply(sheets)
            yield sheets

    def names(self, session: int | Position | None = None, secret: bool = True) -> Names:
        sheets = self.after(session)
        public = sheets if self.players else self.public().now
        return Names(sheets, public, self.story.redactor.is_hidden, secret)

    def cast(self) -> list[str]:
        """Everyone who can be named now."""
        return [
            *self.now.character_names(),
            *self.now.former_names(),
            *(who.name for who in self.now.remembered(secret=True)),
        ]

    def searching(self) -> AbstractContextManager[None]:
        return nullcontext() if self.projections.are_current() else makeshift_index(self.story)

    @cached_property
    def whole_tally(self) -> Tally:
        """Shared, like `now`."""
        return self.tally(END)

    def tally(self, upto: Position = END) -> Tally:
        return self.projections.tallies[self.players].at(self.story, upto)

    def session_tally(self, session: int) -> Tally:
        return tally_of(self.story.entries(start_of(session), end_of(session), "rolls"))

    def opening(self, session: int) -> Entry:
        """The entry that starts a session, with its date, title and summary."""
        if not 0 <= session < LAST or (entry := self.story.opening(session)) is None:
            latest = f"The latest is {self.now.session}."
            raise CampaignError(f"There is no session {session}.", latest, Remedy("see them all", "session list"))
        return entry

    def previous_session(self, session: int) -> int | None:
        return next((entry.session for entry in self.story.backwards(upto=start_of(session), scope="sessions")), None)

    def row(self, id: Id) -> Row:
        typed = str(id).removeprefix("#")
        if not is_number(typed):
            spaces = Syntax("Put spaces between several, and no comma inside one." * typed[:1].isdigit())
            raise CampaignError(f"{quoted(str(id))} is no event id.", 'Give a number from the log, or "last".', spaces)
        if (row := self.story.log.row(parse_number(typed, "id", LAST))) is None:
            raise CampaignError(f"There is no event #{typed}.", Remedy("see the ids", "log"))
        return row

    def entry(self, id: Id, void: bool = False) -> Entry:
        """The latest version of an event. "last" is the newest live one, or with `void` the last struck out."""
        if id == "last":
            origin = self.story.log.last_origin(void)
        elif not is_number(str(id)) and matches(str(id), self.now.character_names()):
            origin = find_character(self.now, str(id)).id  # a name stands for the event that added them
        else:
            origin = self.row(id).origin
        if origin is None:
            raise CampaignError("Nothing has been voided.", Remedy("see every event", "log --raw"))
        return self.story.find(origin)

    def character(self, sheets: Sheets, name: str) -> Character:
        """A character on sheets that may be from the past, by the name they had then or have now."""
        if self.players and not any(len(matches(name, each.character_names())) == 1 for each in (sheets, self.now)):
            # A refusal lists the choices, and players may not have met every NPC.
            return find_character(Sheets(characters={i: c for i, c in sheets.characters.items() if not c.npc}), name)
        if sheets is self.now or not matches(name, self.now.character_names()):
            return find_character(sheets, name)
        who = find_character(self.now, name)
        if who.id not in sheets.characters:
            move = Remedy("bring them in earlier", f"amend {who.id} --session {max(sheets.session - 1, 0)}", ready=True)
            message = f"{who.name} had not joined at that point in session {sheets.session}."
            raise CampaignError(message, "" if self.players else move)
        return sheets.characters[who.id]

    def telling(self, first: int = 0, last: int = LAST) -> Iterator[tuple[Entry, Moment]]:
        """Sessions `first` to `last`, told in order."""
        return self.teller.tell(self.story.entries(start_of(first), end_of(last)), self.sheets(start_of(first)))

    def told(self, entries: Iterable[Entry]) -> list[Moment]:
        """Entries picked from anywhere in this story, each told as it would be in its place."""
        return [moment for _, moment in self.each_told(entries)]

    def each_told(self, entries: Iterable[Entry]) -> list[tuple[Entry, Moment]]:
        moments, sheets, reached = [], Sheets(), END
        for entry in entries:
            if isinstance(entry.event, Roll) or not entry.event.bears_on_sheets:
                moments.append((entry, self.teller.describe(entry, self.now)))
                continue
            if start_of(entry.session) < reached < entry.position:  # neighbours share one fold
                for earlier in self.story.entries(reached, before(entry.position), "sheets"):
                    earlier.apply(sheets)
            else:
                sheets = self.sheets(before(entry.position))
            moments.append((entry, self.teller.describe(entry, sheets)))
            reached = entry.position
        return [(entry, moment) for entry, moment in moments if moment]
