"""Each entry as a Moment. The log, replay, undo, recaps and the live table only style what is said here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from wotcampaign.campaign.belongings import PoolChanged
from wotcampaign.campaign.events import Entry, Event, Telling, local_time
from wotcampaign.campaign.facts import Change, changes, facts
from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.secrets import Redactor
from wotcampaign.campaign.sheets import Character, Sheets


class Moment(NamedTuple):
    id: int | None  # None for players: a gap in the ids would give a secret away
    anchor: str  # its place in this audience's telling of the session; empty when told out of context
    answers: tuple[str, ...]  # the anchors of a roll's call, or of a contest's rolls
    type: str
    session: int
    stamp: tuple[str, int]
    marked: bool  # secret by its own mark, and not only because it needs something that is
    secret: bool
    veiled: bool  # a roll of which players get only the dice
    starred: bool
    character: str | None
    label: str  # what goes before the text: "The call"
    text: str
    note: str | None
    changes: tuple[Change, ...]
    roll: RollView | None
    event: Event  # for players, with its ids left out
    sequels: tuple["Moment", ...] = ()  # in a recap: a roll's boon, or which way it went

    @property
    def time(self) -> datetime:
        return local_time(*self.stamp)

    def json(self) -> dict[str, Any]:
        plain = ("id", "type", "session", "character", "text", "note", "secret", "starred")
        document = {**{name: getattr(self, name) for name in plain}, "time": self.time.isoformat()}
        if self.roll:
            return {**document, **self.roll.json(), "veiled": self.veiled}
        details = {**vars(self.event), "changes": [change._asdict() for change in self.changes]}
        return document | {name: details[name] for name in self.event.details}


class Teller:
    """Tells one audience's story, and shows them its sheets. Whatever players are handed comes through here.

    Characters go by their current names throughout.
    """

    def __init__(self, now: Sheets, find: Callable[[int], Entry], redactor: Redactor, players: bool) -> None:
        self.now, self.find, self.redactor, self.players = now, find, redactor, players
        party = (id for id, who in now.characters.items() if not who.npc) if players else ()
        self._places = {id: place for place, id in enumerate(party, 1)}

    def tell(self, story: Iterable[Entry], sheets: Sheets) -> Iterator[tuple[Entry, Moment]]:
        """Describe each entry while folding it into `sheets`, the state just before the first."""
        session, anchors, describe = -1, dict[int, str](), self.describe
        for entry in story:
            event = entry.event
            if entry.session != session:
                session, anchors = entry.session, {}
            if type(event) is Roll and event.bears_on_sheets:  # told alone, a roll leaves the sheets as they are
                entry.apply(sheets)
            answers = tuple([anchors[origin] for origin in event.answers if origin in anchors])
            moment = describe(entry, sheets, f"s{session}-{len(anchors)}", answers)
            if moment and (moment.roll or not (event.backstage or (self.players and event.in_whos_who))):
                anchors[entry.origin] = moment.anchor
                yield entry, moment

    def describe(self, entry: Entry, sheets: Sheets, anchor: str = "", answers: tuple[str, ...] = ()) -> Moment | None:
        """None for what this audience cannot make sense of, such as the lifting of a secret curse."""
        event, players = entry.event, self.players
        changed: tuple[Change, ...] = ()
        who: str | None
        if type(event) is Roll:
            roll, who, label = event.view(sheets), event.roller(self.now), ""
            text, veiled = roll.told(who), event.veiled or (not players and self.redactor.is_veiled(event))
        else:
            subject = entry.subject
            before = facts(sheets.characters.get(subject)) if subject else {}
            if sheets.apply(entry):
                return None
            if subject:
                changed = changes(before, facts(sheets.characters.get(subject)))
            if players and not changed and isinstance(event, PoolChanged) and event.is_only_a_step:
                return None  # healing someone who seems unhurt would tell of a secret wound
            telling, roll, veiled = Telling(entry, sheets, self.now, self.find, changed), None, False
            text, who, label = event.tell(telling), event.concerns(telling), event.label(telling)
        # By place and not by name, which would take twice as long.
        return tuple.__new__(Moment, (
            None if players else entry.origin, anchor, answers, event.type, entry.session, (entry.at, entry.utc_offset),
            bool(entry.secret), not players and self.redactor.is_secret(entry), veiled, event.starred,
            who, label, text, event.note, changed, roll, event.without_ids() if players else event, (),
        ))  # fmt: skip

    def over(self, *sheets: Sheets) -> "Teller":
        """For sheets of other times, which may have characters who have since been struck out."""
        cast = {id: who for each in sheets for id, who in each.characters.items()}
        return Teller(replace(self.now, characters=cast), self.find, self.redactor, self.players)

    def characters(self, characters: Iterable[Character]) -> list[Character]:
        """Copies to hand out. Players get no NPC's, and a place in the party stands for each id."""
        if not self.players:
            return [who.copy() for who in characters]
        return [who.renumbered(self._places[who.id]) for who in characters if who.id in self._places]

    def sheets(self, sheets: Sheets) -> Sheets:
        """A copy to hand out, likewise."""
        if not self.players:
            return sheets.copy()
        return replace(
            sheets,
            difficulties=dict(sheets.difficulties),
            characters={who.id: who for who in self.characters(sheets.characters.values())},
            absent=tuple(self._places[id] for id in sheets.absent if id in self._places),
            calls=tuple(call._replace(origin=0) for call in sheets.calls),
            threads={place: thread._replace(origin=place) for place, thread in enumerate(sheets.threads.values())},
        )
