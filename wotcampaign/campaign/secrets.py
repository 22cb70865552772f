"""The public story. Every players' output is the ordinary code, run on what `redact` lets through."""

from collections.abc import Callable

from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.facts import facts
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.sheets import Character, Sheets

Unknown = set[tuple[str, str]]  # facts of a sheet, each by kind and name
WHOLE = ("character", "")  # stands among them when players do not know of the character at all


def unknown_facts(character: Character, public: Sheets) -> Unknown:
    """What players know differently, or not at all. An NPC's sheet is never theirs to know."""
    known = facts(public.characters.get(character.id))
    return {key for key, value in facts(character).items() if known.get(key) != value and not character.npc}


def secret_marks(character: Character, public: Sheets | None) -> Unknown:
    """What a GM's page marks on a sheet. Players' pages have no `public` to compare with."""
    if public is None:
        return set()
    return unknown_facts(character, public) if character.id in public.characters else {WHOLE}


class Redactor:
    def __init__(self, latest: Callable[[int], Entry]) -> None:
        """`latest` gives an origin's newest version, because secrecy is as of now even in a view of the past."""
        self._latest = latest
        self._hidden: dict[int, bool] = {}
        self._npcs: dict[int, bool] = {}

    def redact(self, entry: Entry) -> Entry | None:
        event = entry.event
        if self.is_secret(entry):
            return None
        if type(event) is Roll:
            if not self.is_veiled(event):
                if event.modifiers and event.character and self._is_npc(event.character):
                    unnamed = tuple(modifier._replace(source=None) for modifier in event.modifiers)
                    return entry._replace(event=event.but(modifiers=unnamed))  # conditions are part of the sheet
                return entry
            if not event.dice:
                return None
            shown = event.model_dump(
                include={"character", "npc", "trait", "source", "dice", "note", "starred", "arrives"}
            )
            return entry._replace(event=Roll(**shown, veiled=True))
        if isinstance(event, CharacterAdded) and (event.npc or self._is_npc(entry.origin)):
            return entry._replace(event=CharacterAdded(name=event.name, npc=True, veiled=True))
        if isinstance(event, SheetChanged) and not event.in_the_story and self._is_npc(event.character):
            return None
        return entry

    def is_secret(self, entry: Entry) -> bool:
        """Marked secret, or about something that is, as is all that a secret character does."""
        return bool(entry.secret) or self._any_hidden(entry.event.needs) or entry.event.backstage

    def is_veiled(self, roll: Roll) -> bool:
        """Whether the roll's result would give away a secret call, change or condition."""
        return self._any_hidden(self._rests_on(roll))

    def meet(self, entry: Entry) -> Entry:
        """A latest version, as it passes: that saves looking a call up for the rolls that answer it."""
        if type(entry.event) is DifficultyCalled:
            self._hidden[entry.origin] = bool(entry.secret)
        return entry

    def causes(self, entry: Entry) -> list[int]:
        """The secrets that hide or veil an entry."""
        rests_on = self._rests_on(entry.event) if isinstance(entry.event, Roll) else ()
        return list(filter(self.is_hidden, (*entry.event.needs, *rests_on)))

    def _rests_on(self, roll: Roll) -> tuple[int, ...]:
        origins = roll.uses if roll.call is None else (roll.call, *roll.uses)
        if not roll.escapes:
            return origins
        # Escaping a condition tells nothing to players who never knew of it.
        return (*origins, *(lifting for condition, lifting in roll.escapes if not self.is_hidden(condition)))

    def is_hidden(self, origin: int) -> bool:
        if origin not in self._hidden:
            entry = self._latest(origin)
            # An NPC's sheet is not shown, but unless it is secret the NPC still rolls in the open.
            self._hidden[origin] = (
                self.redact(entry) is None if isinstance(entry.event, Roll) else self.is_secret(entry)
            )
        return self._hidden[origin]

    def _any_hidden(self, origins: tuple[int, ...]) -> bool:
        for origin in origins:  # noqa: SIM110 (this runs several times for every roll)
            if self._hidden[origin] if origin in self._hidden else self.is_hidden(origin):
                return True
        return False

    def _is_npc(self, character: int) -> bool:
        if character not in self._npcs:
            added = self._latest(character).event
            self._npcs[character] = isinstance(added, CharacterAdded) and added.npc
        return self._npcs[character]
