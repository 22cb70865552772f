"""The GM's pages besides the table, and the editors that open in place. Each gives its template's values."""

from collections.abc import Callable, Mapping
from typing import Any

from wotcampaign.app import pages, review, sharing
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.history import History
from wotcampaign.app.view import View
from wotcampaign.campaign.consequences import could_go_either_way
from wotcampaign.campaign.names import held_names
from wotcampaign.campaign.places import END, START, end_of, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import CampaignError
from wotcampaign.reports.luck import Luck
from wotcampaign.reports.message import message
from wotcampaign.text import parse_number
from wotcampaign.web.screens import members

Query = Mapping[str, str]
Values = dict[str, Any]
Leaf = Callable[[History, Query], Values]
PAGE = 200  # moments


def values(leaf: Leaf, file: CampaignFile, query: Query) -> Values:
    """Its own, and those that all of them use."""
    history = file.history()
    known = history.public().now
    traits = list(known.trait_names().values())
    shared = {"sheets": history.now, "known": known, "known_traits": traits, "tip": history.story.now}
    own = leaf(history, query)
    return shared | own | (_in_discord(file, own["number"]) if leaf is session else {})


def party(history: History, query: Query) -> Values:
    known = history.public().now
    bounded = {pool.name for who in known.characters.values() for pool in who.pools.values() if pool.maximum}
    return {"members": list(members(history.now, known)), "pools": held_names(known, "pools"), "bounded": bounded}


def story(history: History, query: Query) -> Values:
    view, number, skip = View(history), _session(history, query), _skip(query)
    if find := query.get("find", "").strip():
        told = [review.Told(moment) for moment in view.search(find, limit=PAGE) if not moment.event.backstage][::-1]
    else:
        told = review.session_story(history, number)
    return {"find": find, "number": number, "sessions": view.sessions(), **_paged(told[skip:], skip)}


def secrets(history: History, query: Query) -> Values:
    skip = _skip(query)
    return _paged([review.Told(moment) for moment in review.secrets(history, skip, PAGE + 1)], skip)


def threads(history: History, query: Query) -> Values:
    known = history.public().now.threads
    return {"threads": [(thread, thread.origin not in known) for thread in history.now.threads.values()]}


def session(history: History, query: Query) -> Values:
    view, number = View(history), _session(history, query)
    secrets = sum(moment.marked for moment in view.log(number))
    words = message(pages.session_context(View(history.public()), number))
    about = {"number": number, "opening": history.opening(number), "sessions": view.sessions()}
    return about | {"secrets": secrets, "message": words}


def records(history: History, query: Query) -> Values:
    """With secret rolls too, as in the terminal."""
    view = View(history)
    number = _session(history, query) if query.get("number") else None
    luck, now, span = Luck(), history.now, (START, END) if number is None else (start_of(number), end_of(number))
    for entry in history.story.entries(*span, scope="rolls"):
        if type(roll := entry.event) is Roll:
            luck.count(roll, roll.roller(now), roll.is_an_npcs(now))
    return {"number": number, "sessions": view.sessions(), "figures": view.stats(number), "luck": luck}


def plain(history: History, query: Query) -> Values:
    return {}


def moment(history: History, query: Query) -> Values:
    entry = history.entry(query.get("id", ""))
    if entry.void or entry.event.backstage or not (told := history.told([entry])):
        raise CampaignError("That moment is not in the story now.")
    roll = entry.event if isinstance(entry.event, Roll) else None
    return {"m": told[0], "mixed": roll and could_go_either_way(roll)}


def sheet(history: History, query: Query) -> Values:
    id, known = history.entry(query.get("id", "")).origin, history.public().now
    if not (found := [each for each in members(history.now, known) if each.who.id == id]):
        raise CampaignError("That character is not in the story now.")
    return {"member": found[0]}


LEAVES: dict[str, Leaf] = {each.__name__: each for each in (party, story, secrets, threads, session, records)}
LEAVES |= dict.fromkeys(("rules", "seats", "help"), plain)
EDITORS: dict[str, Leaf] = {"moment": moment, "sheet": sheet}


def _in_discord(file: CampaignFile, number: int) -> Values:
    """Trouble with the webhook's file must not keep the GM from the recap."""
    try:
        return {"webhook": sharing.has_webhook(file), "posted": sharing.is_posted(file, number)}
    except CampaignError:
        return {"webhook": False, "posted": False}


def _session(history: History, query: Query) -> int:
    return history.opening(parse_number(query.get("number") or history.now.session, "session number")).session


def _skip(query: Query) -> int:
    return max(parse_number(query.get("skip") or 0, "place in the list"), 0)


def _paged(told: list[review.Told], skip: int) -> Values:
    earlier, later = max(skip - PAGE, 0) if skip else None, skip + PAGE if len(told) > PAGE else None
    return {"told": told[:PAGE], "earlier": earlier, "later": later}
