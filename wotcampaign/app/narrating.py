"""Sessions, house rules, notes, scenes and threads."""

from collections.abc import Iterable

from wotcampaign import limits
from wotcampaign.app.base import Base, Id, Receipt
from wotcampaign.campaign.events import Entry, Event, end_of, start_of
from wotcampaign.campaign.house_rules import set_rule
from wotcampaign.campaign.names import find_character, pick
from wotcampaign.campaign.narration import NoteWritten, SceneSet, ThreadOpened, ThreadResolved
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import SessionResumed, SessionStarted, end_session, next_session
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import SUCCESSES
from wotcampaign.text import check_name, check_note, check_text, is_number


class Narrating(Base):
    def start_session(
        self, title: str | None = None, *, number: int | None = None, absent: Iterable[str] = ()
    ) -> Receipt:
        with self.action("session") as action:
            sheets = self._sheets()
            event = SessionStarted(
                title=check_name(title, "title", limits.TITLE) if title else None,
                absent=tuple(dict.fromkeys(find_character(sheets, name).id for name in absent)),
            )
            return self._receipt([action.record(event, next_session(sheets, number))])

    def end_session(self) -> Receipt:
        with self.action("session"):
            return self._tell("session", end_session(self._sheets()))

    def resume_session(self) -> Receipt:
        return self._tell("session", SessionResumed())

    def set_rules(self, *settings: str) -> Receipt:
        """House rules such as `ties=fail`, and named difficulties such as `Daunting=35`."""
        with self.action("rules") as action:
            return self._receipt(
                [action.record(set_rule(self._sheets(), setting), self._sheets().session) for setting in settings]
            )

    def note(self, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
        return self._tell("note", NoteWritten(text=check_text(text, "note")), secret, session)

    def scene(self, title: str, *, secret: bool = False, session: int | None = None) -> Receipt:
        return self._tell("scene", SceneSet(title=check_name(title, "title", limits.TITLE)), secret, session)

    def open_thread(self, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
        return self._tell("thread", ThreadOpened(text=check_text(text, "thread")), secret, session)

    def cost(self, text: str, *, roll: Id | None = None, secret: bool = False, session: int | None = None) -> Receipt:
        """Open a thread from a roll: by default the session's latest omen, or roll that fell short."""
        with self.action("thread"):
            entry = self._costly_roll(self._sheets(session), secret) if roll is None else self._entry(roll)
            if not isinstance(entry.event, Roll) or entry.void or entry.session > self._sheets(session).session:
                raise CampaignError(
                    f"#{entry.origin} is not a roll that has been made by then.", "Find the roll's id with: log"
                )
            receipt = self._tell(
                "thread", ThreadOpened(text=check_text(text, "cost"), roll=entry.origin), secret, session
            )
            return receipt._replace(remarks=(f"It follows from #{entry.origin}, {self.view().told([entry])[0].text}.",))

    def resolve_thread(
        self, thread: Id, *, note: str | None = None, secret: bool = False, session: int | None = None
    ) -> Receipt:
        """Name the thread by its id, or by words in it."""
        with self.action("thread"):
            threads = self._sheets(session).threads
            if thread == "last" and threads:
                origin = list(threads)[-1]
            elif is_number(str(thread).removeprefix("#")):
                origin = self._entry(thread).origin
            else:
                by_text = {f"#{open.origin} {open.text}": open.origin for open in threads.values()}
                origin = by_text[pick(str(thread), by_text, "open thread", "See them with: thread list")]
            if origin not in threads:
                raise CampaignError(f"#{origin} is not an open thread.", "See the open ones with: thread list")
            return self._tell("thread", ThreadResolved(thread=origin, note=check_note(note)), secret, session)

    def _tell(self, verb: str, event: Event, secret: bool = False, session: int | None = None) -> Receipt:
        with self.action(verb) as action:
            return self._receipt([action.record(event, self._sheets(session).session, secret)])

    def _costly_roll(self, sheets: Sheets, secret: bool) -> Entry:
        story = self.view().story
        for entry in story.backwards(start_of(sheets.session), end_of(sheets.session), "rolls"):
            roll = entry.event
            assert isinstance(roll, Roll)
            # A veiled roll is taken whatever its outcome, or the choice would give that away.
            outcome = roll.ruling or roll.outcome
            if roll.omen or (outcome and (outcome not in SUCCESSES or story.redactor.is_veiled(roll))):
                if not secret and story.redactor.is_hidden(entry.origin):
                    raise CampaignError(
                        f"The cost would follow from #{entry.origin}, which players do not see.",
                        "Make the cost secret too, or name another roll with --roll ID.",
                    )
                return entry
        raise CampaignError(
            f"No roll in session {sheets.session} calls for a cost.", "Name one with --roll ID, or use: thread add TEXT"
        )
