"""Corrections: each appends a whole new version of an event, and every view follows."""

from collections.abc import Callable, Sequence
from functools import cache

from wotcampaign.app.base import MOST_LISTED, Base, Id, Receipt
from wotcampaign.campaign.amendments import follow
from wotcampaign.campaign.characters import check_character_name
from wotcampaign.campaign.conditions import ConditionAdded
from wotcampaign.campaign.corrections import stranded
from wotcampaign.campaign.events import LIVE, UNDONE, VOIDED, Entry, before
from wotcampaign.campaign.house_rules import DifficultyNamed, HouseRuleSet
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import BOUNDARIES, CampaignStarted
from wotcampaign.campaign.telling import subject
from wotcampaign.campaign.traits import TraitChanged
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted

Revision = tuple[Entry, Entry]  # an origin's latest version, and the next


class Correcting(Base):
    def void(self, *ids: Id) -> Receipt:
        """Strike events out of the story. They stay in the raw log."""

        def objection(entry: Entry) -> str | None:
            if isinstance(entry.event, CampaignStarted):
                return "the campaign's start, which stays"
            return "already void" if entry.void else None

        with self.action("void"):
            entries = self._each(ids, objection)
            moments = self.view().told(entries)
            self._revise([(entry, entry._replace(void=VOIDED)) for entry in entries])
            used = any(isinstance(entry.event, TraitChanged | ConditionAdded | HouseRuleSet) for entry in entries)
            remarks = ("Rolls already made stand. To grade one again: amend ROLL --regrade",) if used else ()
            return Receipt(moments, remarks, "Voided")

    def restore(self, *ids: Id) -> Receipt:
        def objection(entry: Entry) -> str | None:
            key = self._row(entry.origin).key
            if entry.void == UNDONE and key and any(key == taken for taken, _ in self._log.keys(key)):
                return "in the log again, from a later import"
            if entry.void and entry.event.opens_session and self.view().story.opening(entry.session):
                return f"the start of a session {entry.session}, and there is another now"
            if entry.void and entry.event.opens_session and opened.setdefault(entry.session, entry) != entry:
                return f"one start too many: session {entry.session} would start twice"
            return None if entry.void else "not void"

        opened: dict[int, Entry] = {}
        with self.action("restore"):
            revisions = [(entry, entry._replace(void=LIVE)) for entry in self._each(ids, objection, void=True)]
            return self._revised("Restored", [(old, self._caught_up(new)) for old, new in revisions])

    def hide(self, *ids: Id) -> Receipt:
        def objection(entry: Entry) -> str | None:
            if isinstance(entry.event, (*BOUNDARIES, HouseRuleSet, DifficultyNamed)):
                return "a session or a house rule, and those cannot be secret"
            return "already secret" if entry.secret else None

        with self.action("hide"):
            return self._revised("Hid", [(entry, entry._replace(secret=True)) for entry in self._each(ids, objection)])

    def reveal(self, *ids: Id) -> Receipt:
        def objection(entry: Entry) -> str | None:
            if entry.secret:
                return None
            causes = self.view().story.redactor.causes(entry)
            return f"not secret itself, but rests on #{causes[0]}, which is" if causes else "not secret"

        with self.action("reveal"):
            return self._revised(
                "Revealed", [(entry, entry._replace(secret=False)) for entry in self._each(ids, objection)]
            )

    def star(self, *ids: Id, starred: bool = True) -> Receipt:
        """Put moments among their recap's highlights, or take them out."""

        def objection(entry: Entry) -> str | None:
            if entry.void:
                return "void"
            return f"{'already' if starred else 'not'} starred" if entry.event.starred == starred else None

        with self.action("star"):
            revisions = [
                (entry, entry._replace(event=entry.event.but(starred=starred))) for entry in self._each(ids, objection)
            ]
            return self._revised("Starred" if starred else "Unstarred", revisions)

    def _caught_up(self, entry: Entry) -> Entry:
        """A void roll is not graded again when its call is amended, so that happens as it comes back."""
        if not isinstance(roll := entry.event, Roll) or roll.call is None:
            return entry
        sheets = self.view().sheets(before(entry.position))
        if roll.character and roll.character not in sheets.characters:
            return entry
        try:
            then, now = self._log.latest(roll.call, entry.id), self._entry(roll.call)
            return entry._replace(event=follow(sheets, roll, then, now, None))
        except CampaignError as error:
            message = f"#{entry.origin} no longer fits its call. {error.message}"
            raise CampaignError(message, "Log the roll again.") from error

    def _each(self, ids: Sequence[Id], objection: Callable[[Entry], str | None], void: bool = False) -> list[Entry]:
        """The latest versions of these events, in story order, if there is no objection to any."""
        entries = {entry.origin: entry for entry in (self._entry(id, void) for id in ids)}
        for entry in entries.values():
            if why := objection(entry):
                raise CampaignError(f"#{entry.origin} is {why}.", "Check its id with: log --raw")
        return sorted(entries.values(), key=lambda entry: entry.position)

    def _revised(self, heading: str, revisions: list[Revision], *remarks: str) -> Receipt:
        live = [entry for entry in self._revise(revisions) if not entry.void]
        more = [f"And {counted(len(live) - MOST_LISTED, 'more event')}."] if len(live) > MOST_LISTED else []
        return Receipt(self.view().told(live[:MOST_LISTED]), (*more, *remarks), heading)

    def _revise(self, revisions: list[Revision]) -> list[Entry]:
        assert self._action
        self._check_links(revisions)
        entries = [self._action.revise(old, new) for old, new in revisions]
        self._settle()
        characters = self._sheets().characters
        for id in characters.keys() & {subject(entry) for entry in entries}:
            check_character_name(characters[id].name, (other for other in characters.values() if other.id != id))
        return entries

    def _check_links(self, revisions: list[Revision]) -> None:
        """Refuse versions that would lack what they need, or take it from later events."""
        story = self.view().story
        changed = {new.origin: new for _, new in revisions}
        openings = {new.session: not new.void for new in changed.values() if new.event.opens_session}
        has_session = cache(lambda session: openings[session] if session in openings else bool(story.opening(session)))
        live = (new for new in changed.values() if not new.void)
        problems = list(stranded(live, lambda origin: changed.get(origin) or story.find(origin), has_session))
        if gone := [old.origin for old, new in revisions if new.void > old.void or new.position > old.position]:
            start = before(self._log.reach(min(gone)))
            later = (entry for entry in story.entries(start) if entry.origin not in changed)
            problems += stranded(later, changed.get, lambda session: openings.get(session, True))
        self._refuse(problems)
