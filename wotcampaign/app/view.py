"""One audience's view of the campaign at one instant. Every report is made from a View."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from wotcampaign.campaign.catalog import OFF_THE_SHEETS
from wotcampaign.campaign.events import END, LAST, Entry, Position, before, end_of, start_of
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally, tally_of
from wotcampaign.campaign.telling import Moment, Teller
from wotcampaign.errors import CampaignError
from wotcampaign.store.projections import Projections
from wotcampaign.store.story import Story


class View:
    def __init__(self, projections: Projections, story: Story) -> None:
        self.story, self.players = story, story.players
        self._projections = projections

    @cached_property
    def now(self) -> Sheets:
        """The latest sheets, shared: read them, never change them."""
        runner = self._projections.sheets[self.players]
        return runner.head(self.story) if self.story.known == self._projections.now else runner.at(self.story)

    def public(self) -> "View":
        """The same instant, as players know it."""
        return View(self._projections, Story(self.story.log, self.story.now, self.story.known, players=True))

    def sheets(self, upto: Position = END) -> Sheets:
        return self._projections.sheets[self.players].at(self.story, upto)

    def tally(self, upto: Position = END) -> Tally:
        return self._projections.tallies[self.players].at(self.story, upto)

    def session_tally(self, session: int) -> Tally:
        return tally_of(self.story.entries(start_of(session), end_of(session), "rolls"))

    def opening(self, session: int) -> Entry:
        """The entry that starts a session, with its date, title and summary."""
        if not 0 <= session < LAST or (entry := self.story.opening(session)) is None:
            raise CampaignError(
                f"There is no session {session}.", f"The latest is {self.now.session}. See them all with: session list"
            )
        return entry

    def openings(self) -> Iterator[Entry]:
        return self.story.entries(scope="sessions")

    def previous_session(self, session: int) -> int | None:
        return next((entry.session for entry in self.story.backwards(upto=start_of(session), scope="sessions")), None)

    @cached_property
    def teller(self) -> Teller:
        return Teller(self.now, self.story.find, self.story.redactor, self.players)

    def moments(self, first: int = 0, last: int = LAST) -> Iterator[Moment]:
        """Sessions `first` to `last`, told in order."""
        return self.teller.tell(self.story.entries(start_of(first), end_of(last)), self.sheets(start_of(first)))

    def told(self, entries: Iterable[Entry]) -> list[Moment]:
        """Entries picked from anywhere in this story, each told as it would be in its place."""
        moments, sheets, reached = [], None, (-1, -1)
        for entry in entries:
            position = entry.position
            if entry.event.type in OFF_THE_SHEETS:
                moments.append(self.teller.describe(entry, self.now))
                continue
            if sheets is None or reached != before(position):  # neighbours share one fold
                sheets = self.sheets(before(position))
            moments.append(self.teller.describe(entry, sheets))
            reached = position
        return [moment for moment in moments if moment]
