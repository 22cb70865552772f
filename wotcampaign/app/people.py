"""Everyone in one audience's story, and where they have been seen."""

from collections.abc import Iterator
from itertools import islice

from wotcampaign.app.history import History
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.mentions import Mentions, Person
from wotcampaign.campaign.recap.people import Appearance, WhosWho, prose
from wotcampaign.campaign.sheets import Character
from wotcampaign.store import search
from wotcampaign.text import name_key


def people(history: History) -> list[Person]:
    """Those with a sheet, then those who have only rolled."""
    everyone = {name_key(who.name): _person(who) for who in history.now.characters.values()}
    for name in filter(None, (roller.npc for roller in history.whole_tally.rollers.values())):
        everyone.setdefault(name_key(name), Person(name))
    return list(everyone.values())


def first_and_last(history: History, who: Character) -> tuple[Appearance, Appearance] | None:
    """Only the two sessions are read, however long the campaign."""
    everyone, roller = people(history), history.whole_tally.rollers.get(str(who.id))
    sessions = [roller.first_session, roller.last_session] if roller else []
    with history.searching():
        for order in ("ASC", "DESC"):
            sessions += (entry.session for entry in islice(_named_in(history, who, everyone, order), 1))
    book = WhosWho(everyone, history.players)
    for session in sorted({min(sessions), max(sessions)} if sessions else ()):
        book.add([moment for _, moment in history.telling(session, session)])
    seen = book.met.get(_person(who))
    return (seen[0], seen[-1]) if seen else None


def is_met(history: History, who: Character) -> bool:
    """As WhosWho would say after reading the whole story. Call it while searching."""
    if who.status != "active" or who.former or str(who.id) in history.whole_tally.rollers:
        return True
    return next(_named_in(history, who, people(history), "ASC", whole=True), None) is not None


def naming(history: History, who: Character) -> list[Entry]:
    with history.searching():
        return list(_named_in(history, who, people(history), "ASC"))


def _named_in(
    history: History, who: Character, everyone: list[Person], order: str, whole: bool = False
) -> Iterator[Entry]:
    mentions = Mentions(everyone)
    for entry in search.any_of(history.story, mentions.spellings(who.name), order):
        found = (mention for text in prose(entry.event) for mention in mentions.find(text))
        if any(m.person.name == who.name and (m.whole or not whole) for m in found) and history.told([entry]):
            yield entry


def _person(who: Character) -> Person:
    return Person(who.name, who.former, who.npc, True, who.status, who.known)
