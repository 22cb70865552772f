"""Words for every entry. The log, replay, undo, recaps and the live table only style what is said here."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from wotcampaign.campaign.belongings import ItemChanged, PoolChanged
from wotcampaign.campaign.calls import CallClosed, DifficultyCalled, call_label
from wotcampaign.campaign.characters import (
    CharacterAdded,
    CharacterDescribed,
    CharacterRenamed,
    PlayerChanged,
    SheetChanged,
    StatusChanged,
)
from wotcampaign.campaign.conditions import ConditionAdded, ConditionLifted
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.facts import Change, changes, fact_label, facts
from wotcampaign.campaign.house_rules import DifficultyNamed, HouseRuleSet, rule_label
from wotcampaign.campaign.imports import SpeakerMapped
from wotcampaign.campaign.narration import NoteWritten, SceneSet, ThreadOpened, ThreadResolved
from wotcampaign.campaign.roll_view import RollView, view_roll
from wotcampaign.campaign.rolls import Contest, Roll
from wotcampaign.campaign.secrets import Redactor
from wotcampaign.campaign.sessions import CampaignStarted, SessionEnded, SessionResumed, SessionStarted
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.traits import TraitChanged
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import listed


class Moment(NamedTuple):
    id: int | None  # None for players: a gap in the ids would give a secret away
    anchor: str  # its place in this audience's telling of the session; empty when told out of context
    type: str
    session: int
    secret: bool
    veiled: bool  # a roll of which players get only the dice
    starred: bool
    character: str | None
    text: str
    note: str | None
    changes: tuple[Change, ...]
    roll: RollView | None
    entry: Entry  # for code, never for output: it holds ids

    @property
    def time(self) -> datetime:
        return self.entry.time

    def json(self) -> dict[str, Any]:
        plain = ("id", "type", "session", "character", "text", "note", "secret", "starred")
        document = {**{name: getattr(self, name) for name in plain}, "time": self.time.isoformat()}
        if self.roll:
            return {**document, **self.roll.json(), "veiled": self.veiled}
        if isinstance(event := self.entry.event, DifficultyCalled):
            return {**document, "trait": event.trait, "difficulty": event.difficulty}
        if isinstance(event, SessionStarted):
            return {**document, "title": event.title, "summary": event.summary}
        return {**document, "changes": [change._asdict() for change in self.changes]}


def subject(entry: Entry) -> int | None:
    """The character that an entry is about."""
    if isinstance(entry.event, CharacterAdded):
        return entry.origin
    return entry.event.character if isinstance(entry.event, SheetChanged | Roll) else None


class Teller(NamedTuple):
    """Tells one audience's story. Characters go by their current names throughout."""

    now: Sheets
    find: Callable[[int], Entry]  # an entry of the same story, by origin
    redactor: Redactor  # to mark the GM's secrets
    players: bool

    def tell(self, story: Iterable[Entry], sheets: Sheets) -> Iterator[Moment]:
        """Describe each entry while folding it into `sheets`, the state just before the first."""
        session, number = -1, 0
        for entry in story:
            if entry.session != session:
                session, number = entry.session, 0
            if moment := self.describe(entry, sheets, f"s{session}-{number}"):
                number += 1
                yield moment

    def describe(self, entry: Entry, sheets: Sheets, anchor: str = "") -> Moment | None:
        """None for what this audience cannot make sense of, such as the lifting of a secret curse."""
        event, who = entry.event, subject(entry)
        roll, changed, name = None, tuple[Change, ...](), None
        if isinstance(event, Roll):
            roll, name = view_roll(event, sheets), self._roller(event)
            text = _roll_words(name, roll)
        else:
            before = facts(sheets.characters.get(who or 0))
            if sheets.apply(entry):
                return None
            if who is not None:
                changed, name = changes(before, facts(sheets.characters[who])), self.now.characters[who].name
            elif isinstance(event, ThreadOpened) and event.roll is not None:
                name = self._roller(self._roll(event.roll))
            text = _sheet_words(event, name or "", changed) if who else self._table_words(entry, sheets)
        if not text:
            return None
        return Moment(
            id=None if self.players else entry.origin,
            anchor=anchor,
            type=event.type,
            session=entry.session,
            secret=self.redactor.is_secret(entry),
            veiled=isinstance(event, Roll) and (event.veiled or self.redactor.is_veiled(event)),
            starred=event.starred,
            character=name,
            text=text,
            note=event.note,
            changes=changed,
            roll=roll,
            entry=entry,
        )

    def _table_words(self, entry: Entry, sheets: Sheets) -> str:
        match event := entry.event:
            case NoteWritten(text=text) | ThreadOpened(text=text) | SceneSet(title=text):
                return text
            case DifficultyCalled():
                return call_label(sheets, event.trait, event.difficulty)
            case CallClosed():
                return "The call is closed"
            case Contest():
                return self._contest_words(*map(self._roll, event.rolls))
            case ThreadResolved():
                opened = self.find(event.thread).event
                return opened.text if isinstance(opened, ThreadOpened) else ""
            case CampaignStarted():
                return f"{event.name} begins, under the {sheets.ruleset.title} rules"
            case SessionStarted():
                absent = listed(self.now.characters[who].name for who in event.absent if who in sheets.characters)
                title = f"Session {entry.session}: {event.title}" if event.title else f"Session {entry.session}"
                return f"{title} (without {absent})" if absent else title
            case SessionEnded():
                return f"Session {entry.session} ends"
            case SessionResumed():
                return f"Session {entry.session} resumes"
            case SpeakerMapped():
                return f"Imported rolls by {event.speaker} go to {event.name}"
            case HouseRuleSet():
                return f"House rule: {event.rule}={rule_label(event.value)}"
            case DifficultyNamed(difficulty=None):
                return f"{event.name} no longer names a difficulty"
            case DifficultyNamed():
                return f"{event.name} now means difficulty {event.difficulty}"
        return ""

    def _contest_words(self, first: Roll, second: Roll) -> str:
        if first.total is None or second.total is None:
            return f"{self._roller(first)} against {self._roller(second)}"
        if first.total == second.total:
            return f"{self._roller(first)} and {self._roller(second)} tie at {first.total}: nothing changes"
        winner, loser = (first, second) if first.total > second.total else (second, first)
        return f"{self._roller(winner)} beats {self._roller(loser)}, {winner.total} to {loser.total}"

    def _roll(self, origin: int) -> Roll:
        roll = self.find(origin).event
        assert isinstance(roll, Roll)
        return roll

    def _roller(self, roll: Roll) -> str:
        return roll.npc or self.now.characters[roll.character or 0].name


def _roll_words(name: str, roll: RollView) -> str:
    result = [] if roll.total is None else [str(roll.total)]
    result += [roll.verdict.lower()] if roll.verdict else []
    result += [roll.omen.label] if roll.omen else []
    attempt = f"{name} rolls {roll.attempt}".strip()
    return f"{attempt}: {', '.join(result)}" if result else attempt


def _sheet_words(event: Event, name: str, changed: tuple[Change, ...]) -> str:
    match event:
        case CharacterAdded(veiled=False):
            traits = ", ".join(f"{trait} {rating_label(rating)}" for trait, rating in event.traits)
            role = " as an NPC" if event.npc else f", played by {event.player}" if event.player else ""
            return f"{event.name} joins{role}{': ' + traits if traits else ''}"
        case CharacterRenamed():
            return f"{changed[0].before if changed else name} is now known as {event.name}"
        case CharacterDescribed():
            return f"{name}: {event.description or 'no description'}"
        case PlayerChanged():
            return f"{name} is now played by {event.player or 'nobody'}"
        case StatusChanged():
            return f"{name} { {'active': 'returns', 'retired': 'retires', 'dead': 'dies'}[event.status] }"
        case ConditionAdded():
            return f"{name} gains the condition {changed[-1] if changed else event.name}"
        case ConditionLifted():
            return f"{name} loses the condition {event.name}"
        case ItemChanged() if changed:
            _, item, before, after = changed[0]
            gain = int(after or 0) - int(before or 0)
            what = (
                f"{item} ×{abs(gain)} (now {after})" if before and after else fact_label("item", item, str(abs(gain)))
            )
            return f"{name} {'gains' if gain > 0 else 'loses'} {what}"
        case TraitChanged() | PoolChanged() | ItemChanged():
            return f"{name}: {changed[0] if changed else event.name + ' is unchanged'}"
    return ""
