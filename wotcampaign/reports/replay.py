"""The replay page's data. Every sheet is folded and drawn here; the page's script only swaps them in."""

import json
from typing import Any

from jinja2 import Environment

from wotcampaign.campaign.facts import Change
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.sheets import Character
from wotcampaign.campaign.telling import subject
from wotcampaign.reports.recap import Page


class Replay:
    """A reel for each session, loaded when it is reached, so the page opens fast however long the campaign.

    A reel is a script, because a page on a USB stick may load scripts but may not fetch.
    """

    def __init__(self, jinja: Environment, gm: bool) -> None:
        self.reels: list[dict[str, Any]] = []
        self._gm = gm
        self._openings: dict[int, tuple[Character, str]] = {}
        self._moment = vars(jinja.get_template("partials/moment.html.j2").module)["moment"]
        self._sheet = vars(jinja.get_template("partials/sheet.html.j2").module)["sheet"]

    def add(self, chapter: Chapter) -> Page:
        sheets, head, steps = chapter.before.copy(), chapter.heading, []
        # Sheets go by their place on the page: a character's id would count the secret events before it.
        shown = [key for key, character in chapter.after.characters.items() if self._gm or not character.npc]
        places = {key: place for place, key in enumerate(shown)}
        opening = [self._opening(chapter.before.characters[key]) for key in shown if key in sheets.characters]
        for moment in chapter.moments:
            sheets.apply(moment.entry)
            step: dict[str, Any] = {"moment": self._moment(moment, anchored=False)}
            if moment.type == "scene":
                step["scene"] = moment.text
            if (who := subject(moment.entry)) in places:
                step["place"] = places[who]
                if moment.changes:
                    joins = moment.type == "character_added"
                    step["sheet"] = self._card(sheets.characters[who], () if joins else moment.changes)
            steps.append(step)
        self.reels.append({"session": head.number, "title": head.title, "steps": len(steps)})
        reel = json.dumps({"session": head.number, "sheets": opening, "steps": steps}, separators=(",", ":"))
        return Page(f"replay-{head.number}.js", f"replayReel({reel});\n")

    def _opening(self, character: Character) -> str:
        """In a large cast, most sheets start a session as they started the last."""
        if character.id not in self._openings or self._openings[character.id][0] != character:
            self._openings[character.id] = character, self._card(character)
        return self._openings[character.id][1]

    def _card(self, character: Character, changes: tuple[Change, ...] = ()) -> str:
        return str(self._sheet(character, changes))
