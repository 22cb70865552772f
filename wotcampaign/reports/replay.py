"""The replay page's data. Every sheet is folded and drawn here; the page's script only swaps them in."""

import json
from typing import Any

from jinja2 import Environment

from wotcampaign.campaign.facts import Change
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.sheets import Character
from wotcampaign.reports.recap import Page


class Replay:
    """A reel for each session, loaded when it is reached, so the page opens fast however long the campaign.

    A reel is a script, because a page on a USB stick may load scripts but may not fetch.
    """

    def __init__(self, jinja: Environment) -> None:
        self.reels: list[dict[str, Any]] = []
        self._openings: dict[int, tuple[Character, str]] = {}
        self._moment = vars(jinja.get_template("partials/moment.html.j2").module)["moment"]
        self._sheet = vars(jinja.get_template("partials/sheet.html.j2").module)["sheet"]

    def add(self, chapter: Chapter) -> Page:
        head, steps = chapter.heading, []
        places = {key: place for place, key in enumerate(chapter.after.characters)}
        opening = list(map(self._opening, chapter.before.characters.values()))
        for moment in chapter.moments:
            step: dict[str, Any] = {"moment": self._moment(moment, anchored=False)}
            if moment.type == "scene":
                step["scene"] = moment.text
            if sheet := chapter.sheets.get(moment.anchor):
                step["place"] = places[sheet.id]
                if moment.changes:
                    joins = moment.type == "character_added"
                    step["sheet"] = self._card(sheet, () if joins else moment.changes)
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
