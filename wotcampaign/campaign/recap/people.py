"""Who's who: the people that a story has met so far, and the scenes that they were in."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from wotcampaign.campaign.events import Event
from wotcampaign.campaign.mentions import Mention, Mentions, Person
from wotcampaign.campaign.telling import Moment
from wotcampaign.text import name_key


class Appearance(NamedTuple):
    """Someone's part in one scene."""

    session: int
    scene: str | None
    anchor: str  # of their first moment in it
    rolls: int
    words: str | None  # the first that name them, in Markdown
    secret: bool  # all of it is

    @property
    def where(self) -> str:
        return f"session {self.session}{', ' + self.scene if self.scene else ''}"


class WhosWho:
    """An NPC is met by a roll, a turn of the story, or their whole name: a part of it must not give away the rest."""

    def __init__(self, people: Iterable[Person], players: bool) -> None:
        self._people = {name_key(person.name): person for person in people}
        self._mentions = Mentions(self._people.values())
        self._read = set[str]()  # every text that names were looked for in
        self.met: dict[Person, list[Appearance]] = {
            person: [] for person in self._people.values() if person.has_sheet and not (players and person.npc)
        }

    def add(self, moments: list[Moment]) -> None:
        """One session's."""
        named = [[found for text in prose(moment.event) for found in self._find(text)] for moment in moments]
        acting = list(map(self._acting, moments))
        for actors, mentions in zip(acting, named, strict=True):
            whole = [mention.person for mention, _ in mentions if mention.whole and mention.person.has_sheet]
            for person in actors + whole:
                self.met.setdefault(person, [])
        scene, present = None, set[Person]()
        for moment, actors, mentions in zip(moments, acting, named, strict=True):
            if moment.type == "scene":
                scene, present = moment.text, set()
            words = {mention.person: text for mention, text in reversed(mentions) if mention.person in self.met}
            for person in dict.fromkeys((*actors, *words)):
                seen = self.met[person]
                fresh = moment.session, scene, moment.anchor, 0, None, True
                session, _, anchor, rolls, first, secret = seen.pop() if person in present else fresh
                rolls += moment.roll is not None and person.name == moment.character
                seen.append(
                    Appearance(session, scene, anchor, rolls, first or words.get(person), secret and moment.secret)
                )
                present.add(person)

    def after(self, old: "WhosWho") -> "WhosWho | None":
        """This book, with all that an older one has read: unless that would read differently with these people."""
        people, known = ({person.identity: person for person in book._people.values()} for book in (self, old))
        newcomers = [person for key, person in people.items() if key not in known]
        if known.keys() - people.keys() or (newcomers and Mentions(newcomers).may_be_in("\n".join(old._read))):
            return None
        book = copy(self)
        book.met = self.met | {people[person.identity]: seen for person, seen in old.met.items()}
        book._read = old._read
        return book

    def mentions(self, text: str) -> Iterator[Mention]:
        return (mention for mention, _ in self._find(text) if mention.person in self.met)

    def _find(self, text: str) -> Iterator[tuple[Mention, str]]:
        self._read.add(text)
        return ((mention, text) for mention in self._mentions.find(text))

    def _acting(self, moment: Moment) -> list[Person]:
        acts = moment.roll or moment.type in ("status_changed", "character_renamed")
        return [person] if acts and (person := self._people.get(name_key(moment.character or ""))) else []


def prose(event: Event) -> list[str]:
    """The words of the story itself. A summary is of the whole session, so it puts nobody in a scene."""
    if event.backstage or event.in_whos_who or event.opens_session:
        return []
    return list(filter(None, map(vars(event).get, ("title", "text", "note"))))
