"""Amending an event, with the rolls that follow from it; and dividing a session."""

from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from typing import Any

from wotcampaign import limits
from wotcampaign.app.base import MOST_LISTED, Id, Receipt
from wotcampaign.app.correcting import Correcting, Revision
from wotcampaign.app.rolling import Hand, Number, Rolling, read_throw
from wotcampaign.campaign import amendments
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.events import Entry, Event, before, end_of, stamp
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import BOUNDARIES, SessionStarted
from wotcampaign.errors import CampaignError
from wotcampaign.text import check_name, counted


class Amending(Correcting, Rolling):
    def amend(
        self,
        id: Id,
        *,
        dice: Hand | None = None,
        sum: Number | None = None,
        total: Number | None = None,
        roll: bool = False,
        regrade: bool = False,
        session: int | None = None,
        date: datetime | None = None,
        **edits: Any,
    ) -> Receipt:
        """Correct one event. `edits` are named like the flags of `wot amend`; `values` and `absent` take lists."""
        edits = {name: value for name, value in edits.items() if value is not None and value != ()}
        revalued = session is not None or edits.keys() & {"values", "character", "trait"}
        with self.action("amend"):
            [old] = self._each([id], lambda entry: "void: restore it first" if entry.void else None)
            is_roll = isinstance(old.event, Roll)
            if throw := read_throw(dice, sum, total) or (self._throw() if roll and is_roll else None):
                edits["throw"] = throw
            if regrade and is_roll:
                edits["regrade"] = True
            new = self._placed(old, session, date)
            if new.session != old.session and "character" not in edits:
                self._check_links([(old, new)])  # no roll can be graded before its character joins
            # A roll reads the sheet where it lands. A change is checked where it was, lest it meet itself.
            new = new._replace(event=self._edited(new if is_roll else old, edits))
            remarks = [f"Was: {moment.text}" for moment in self.view().told([old]) if new.event != old.event]
            revisions = [(old, new)]
            if isinstance(old.event, DifficultyCalled) or (regrade and not is_roll):
                revisions += self._following(old, new, roll)
                remarks.append(f"{counted(len(revisions) - 1, 'roll')} changed with it.")
            elif revalued and old.event.type in amendments.BEARS_ON_ROLLS:
                remarks.append(f"Rolls already made stand. To grade them again: amend {old.origin} --regrade")
            if revisions == [(old, old)]:
                raise CampaignError(
                    f"That changes nothing in #{old.origin}.",
                    "Say what was wrong, such as --dice 65421. See: amend --help",
                )
            return self._revised("Amended", revisions, *remarks, *self._exposed(revisions))

    def summarise(self, text: str, session: int | None = None) -> Receipt:
        """Write a session's summary, for the top of its recap."""
        with self.action("summary"):
            receipt = self.amend(self.view().opening(self._sheets(session).session).origin, summary=text)
            return receipt._replace(heading="Summarised", remarks=())

    def split_session(self, id: Id, title: str | None = None) -> Receipt:
        """Begin a new session at an event. Later sessions move up by one, as far as the first gap in their numbers."""
        with self.action("split") as action:
            [first] = self._each(
                [id],
                lambda entry: (
                    "void" if entry.void else "already a session's start" if entry.event.opens_session else None
                ),
            )
            view, last = self.view(), first.session
            while view.story.opening(last + 1):
                last += 1
            moved = 0
            # Last first, so that each lands on a free position. What is void moves too, in case it is restored.
            for entry in view.story.backwards(before(first.position), end_of(last), struck=True):
                action.revise(entry, entry._replace(session=entry.session + 1))
                moved += entry.session == first.session and not entry.void
            absent = getattr(view.opening(first.session).event, "absent", ())
            opening = SessionStarted(title=check_name(title, "title", limits.TITLE) if title else None, absent=absent)
            # Players see when a session began, so it must not be when a secret was logged.
            known = next(view.public().story.entries(before(first.position), end_of(first.session)), None)
            entry = action.record(opening, first.session + 1, time=(known or first).time)
            renumbered = (
                f", and {counted(last - first.session, 'later session')} renumbered" if last > first.session else ""
            )
            self._settle()
            return self._receipt([entry], f"{counted(moved, 'event')} moved from session {first.session}{renumbered}.")

    def _edited(self, old: Entry, edits: amendments.Edits) -> Event:
        sheets = self.view().sheets(before(old.position))
        if "character" in edits and not edits.get("npc"):
            edits["character"] = self._character(sheets, edits["character"]).name
        own_difficulty, event = "difficulty" in edits, amendments.amend(sheets, old.event, edits)
        # A roll with a difficulty of its own leaves its call, unless that would lift its veil.
        if own_difficulty and isinstance(event, Roll) and event.call and not self._entry(event.call).secret:
            return event.but(call=None)
        return event

    def _exposed(self, revisions: list[Revision]) -> Iterator[str]:
        causes = self.view().story.redactor.causes
        for old, new in revisions[:MOST_LISTED]:
            if not new.secret and causes(old) and not causes(new):
                yield f"#{new.origin} no longer rests on a secret, so players see it in full. Or: hide {new.origin}"

    def _placed(self, entry: Entry, session: int | None, date: datetime | None) -> Entry:
        if date is not None:
            at, utc_offset = stamp(date)
            entry = entry._replace(at=at, utc_offset=utc_offset)
        if session is None or session == entry.session:
            return entry
        if isinstance(entry.event, BOUNDARIES):
            raise CampaignError(
                f"#{entry.origin} marks a session, and cannot move.", "To divide a session, use: session split ID"
            )
        return entry._replace(session=self.view().opening(session).session)

    def _following(self, old: Entry, new: Entry, may_roll: bool) -> Iterator[Revision]:
        """New versions of the rolls that an amended call, rating, condition or house rule bears on."""
        view = self.view()
        start = before(min(self._log.reach(old.origin), new.position))
        sheets = view.sheets(start)
        others = (entry for entry in view.story.entries(start) if entry.origin != old.origin)
        for entry in merge(others, [new], key=lambda entry: entry.position):
            if not isinstance(roll := entry.event, Roll):
                sheets.apply(entry)
                continue
            try:
                graded = amendments.follow(sheets, roll, old, new, self._throw if may_roll else None)
            except CampaignError as error:
                hint = f"{error.hint} Put it right with: amend {entry.origin}. Or add --roll to roll any missing dice."
                raise CampaignError(f"#{entry.origin} cannot be graded again. {error.message}", hint) from error
            session = new.session if roll.call == old.origin and entry.session == old.session else entry.session
            if graded != roll or session != entry.session:
                yield entry, entry._replace(event=graded, session=session)
