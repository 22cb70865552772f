"""Which character each speaker is. Names match exactly: a prefix could hand one person's luck to another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wotcampaign.app.history import History
from wotcampaign.campaign.characters import CharacterAdded, CharacterRenamed, check_character_name
from wotcampaign.campaign.events import UNDONE, Entry
from wotcampaign.campaign.imports import SpeakerMapped
from wotcampaign.campaign.names import unknown
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.errors import CampaignError
from wotcampaign.store.action import Action
from wotcampaign.store.story import Story
from wotcampaign.text import check_name, name_key, quoted


@dataclass(slots=True, eq=False)
class Part:
    """A character who has rolls in this import."""

    name: str
    id: int | None = None  # None until a newcomer joins
    hidden: bool = False  # the GM keeps them secret, and so all that they do
    # A stand-in is secret only because an earlier import saw none of their public rolls.
    stand_in: bool = False
    known_as: str = ""  # the name that players know a newcomer by, if their true one is secret


class Cast:
    def __init__(self, history: History, mappings: Iterable[str], speakers: set[str]) -> None:
        self._history = history
        self._mapped: dict[str, SpeakerMapped] = {}
        self._parts: dict[int, Part] = {}
        self._named: dict[str, Part] = {}
        for entry in history.story.entries(scope="sheets"):
            self._learn(entry)
        for character in history.now.characters.values():  # a name of today outranks someone's former one
            self._parts[character.id].name = character.name
            self._named[name_key(character.name)] = self._parts[character.id]
        self._new_mappings = [mapping for text in mappings if (mapping := self._map(text, speakers))]

    def part(self, speaker: str, known_as: str = "") -> Part:
        mapping = self._mapped.get(name_key(speaker))
        if mapping and mapping.character in self._parts:
            return self._parts[mapping.character]
        name = mapping.name if mapping else speaker
        if name_key(name) not in self._named:
            known, bare = self._named.get(name_key(known_as)), name_key(name).rstrip(".:") or name_key(name)
            # A stray full stop makes no second person.
            same = known if known and known.id else self._named.get(bare)
            self._named[name_key(name)] = same or self._named.setdefault(bare, Part(self._checked(name)))
        part = self._named[name_key(name)]
        part.known_as = part.known_as or (known_as and self._checked(known_as))
        return part

    def join(self, action: Action, public: Iterable[str], secret: Iterable[str]) -> list[tuple[str, bool]]:
        """Add the newcomers among these speakers, and return each name with whether it is secret.

        They join in session 0, ahead of every roll. Players can see the order and the spelling of the
        public ones, so both come from public rolls alone.
        """
        joined, unveiled = [], {}
        for speakers, is_secret in ((public, False), (secret, True)):
            for speaker in dict.fromkeys(speakers):
                part = self.part(speaker)
                if part.id is None or (part.stand_in and not is_secret):
                    mapping = self._mapped.get(name_key(speaker))
                    part.name = self._checked(mapping.name if mapping else speaker)
                    id = action.record(CharacterAdded(name=part.known_as or part.name), 0, is_secret).origin
                    if part.known_as:
                        action.record(CharacterRenamed(character=id, name=part.name), 0, secret=True)
                    if part.id:
                        unveiled[part.id] = id
                    part.id, part.stand_in = id, False
                    joined.append((part.name, is_secret))
        if unveiled:
            self._replace_stand_ins(action, unveiled)
        for mapping in self._new_mappings:
            action.record(mapping.but(character=self.part(mapping.speaker).id), 0, secret=True)
        return joined

    def withdraw(self, action: Action, public: History, characters: set[int | None]) -> None:
        """Any of these who is known only from rolls that have now become secret is a secret again."""
        seen = {entry.subject for entry in public.story.entries() if entry.origin != entry.subject}
        for entry in map(self._history.story.find, sorted(filter(None, characters - seen))):
            if not entry.secret and self._as_imported(entry):
                action.revise(entry, entry._replace(secret=True))

    def _as_imported(self, joining: Entry) -> bool:
        """An import added them with a blank sheet, and the GM has neither amended nor hidden it."""
        blank = joining.event.model_dump(exclude_defaults=True).keys() == {"name"}
        return blank and set(verbs_behind(self._history.story, joining.id)) <= {"import", "undo", "redo"}

    def _learn(self, entry: Entry) -> None:
        event = entry.event
        if isinstance(event, CharacterAdded):
            stand_in = bool(entry.secret) and self._as_imported(entry)
            part = Part(event.name, entry.origin, bool(entry.secret) and not stand_in, stand_in)
            self._parts[entry.origin] = self._named[name_key(event.name)] = part
        elif isinstance(event, SheetChanged):
            part = self._parts[event.character]
            if part.stand_in:  # the GM has written on the sheet, and must be the one to show it
                part.hidden, part.stand_in = True, False
            if isinstance(event, CharacterRenamed):
                self._named[name_key(event.name)] = part
        elif isinstance(event, SpeakerMapped):
            self._mapped[name_key(event.speaker)] = event

    def _map(self, text: str, speakers: set[str]) -> SpeakerMapped | None:
        """Follow `Sam (GM)=Jain` from here on. None if it is remembered already."""
        speaker, equals, name = text.rpartition("=")
        if not equals:
            raise CampaignError(f"{quoted(text)} is not SPEAKER=CHARACTER.", 'Type it like: --as "Sam (GM)=Jain"')
        key, name = name_key(speaker), check_character_name(name, ())
        known, earlier = self._named.get(name_key(name)), self._mapped.get(key)
        if not earlier and key not in map(name_key, speakers):
            raise unknown(speaker, sorted(speakers), "speaker")
        mapping = SpeakerMapped(
            speaker=check_name(speaker, "speaker"), name=name, character=known.id if known else None
        )
        self._mapped[key] = mapping
        return None if mapping == earlier else mapping

    def _checked(self, name: str) -> str:
        try:
            return check_character_name(name, ())
        except CampaignError as error:
            raise CampaignError(
                error.message, name and 'Give a speaker another name with --as "SPEAKER=NAME".'
            ) from None

    def _replace_stand_ins(self, action: Action, new_ids: dict[int, int]) -> None:
        """Revealing a stand-in would show players that they had joined earlier, so their rolls move instead."""
        action.flush()
        story = Story(self._history.story.log, action.last_id)  # without the rolls that this import has taken out
        for entry in story.entries(scope="rolls"):
            if isinstance(entry.event, Roll) and entry.event.character in new_ids:
                roll = entry.event.but(character=new_ids[entry.event.character])
                if entry.session:
                    action.revise(entry, entry._replace(event=roll, secret=True))
                else:  # in session 0 it would come before its character, so it is logged afresh
                    row = story.log.row(entry.origin)
                    action.revise(entry, entry._replace(void=UNDONE))
                    action.record(roll, 0, True, entry.time, row and row.key)
        for entry in map(story.find, new_ids):
            action.revise(entry, entry._replace(void=UNDONE))


def verbs_behind(story: Story, version: int | None) -> Iterator[str]:
    """The command that made each version of an event, latest first."""
    while version and (row := story.log.row(version)):
        yield row.verb
        version = row.replaces
