"""What the chronicle's search page looks through. It is a script, because a page on a USB stick may not fetch."""

import json

from wotcampaign.campaign.facts import facts
from wotcampaign.campaign.mentions import Person
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.sheets import Character
from wotcampaign.reports.markdown import note_text
from wotcampaign.reports.recap import Page
from wotcampaign.text import visible

_ROUTINE = ("roll", "call", "call_closed", "contest", "pool_changed", "session_ended", "session_resumed")


class Finder:
    def __init__(self) -> None:
        # Each is a page, its heading, and its passages: an anchor, a scene and the words.
        self._pages: list[tuple[str, str, list[tuple[str, str, str]]]] = []

    def add_session(self, chapter: Chapter) -> None:
        head, scene = chapter.heading, ""
        passages = [("", "", " — ".join(filter(None, (head.title, head.summary and note_text(head.summary)))))]
        for moment in chapter.moments[1:]:
            scene = moment.text if moment.type == "scene" else scene
            if moment.note or moment.type not in _ROUTINE:
                text = note_text(moment.text) if moment.type == "note" else moment.text
                words = " — ".join(filter(None, (text, moment.note))) + " (secret)" * moment.secret
                passages.append((moment.anchor, scene, visible(words)))
        self._pages.append((f"session-{head.number}.html", f"Session {head.number}", passages))

    def add_person(self, page: str, person: Person, sheet: Character | None) -> None:
        kit = (name for kind, name in facts(sheet) if kind in ("item", "condition"))
        words = (person.name, *person.former, person.known, *((sheet.player, sheet.description) if sheet else ()), *kit)
        self._pages.append((page, "Who’s who", [("", "", visible(" · ".join(filter(None, words))))]))

    def page(self) -> Page:
        return Page("search-index.js", f"const PAGES = {json.dumps(self._pages, separators=(',', ':'))};\n")
