"""The replay page's data. Every sheet is folded and drawn here; the page's script only swaps them in."""

import json
from typing import Any

from jinja2 import Environment

from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.facts import Change, facts_of
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.secrets import WHOLE, Unknown, secret_marks
from wotcampaign.campaign.sheets import Character, Sheets


class Replay:
    """A reel for each session, loaded when it is reached, so the page opens fast however long the campaign.

    A reel is a script, because a page on a USB stick may load scripts but may not fetch.
    """

    def __init__(self, jinja: Environment, now: Sheets) -> None:
        self._names = {key: who.name for key, who in now.characters.items()}  # as the moments have them
        self._openings: dict[int, tuple[Character, Unknown, str]] = {}
        self._moment = vars(jinja.get_template("partials/moment.html.j2").module)["moment"]
        self._sheet = vars(jinja.get_template("partials/sheet.html.j2").module)["sheet"]

    def reel(self, chapter: Chapter) -> str:
        head, steps = chapter.heading, []
        places = {key: place for place, key in enumerate(chapter.after.characters)}
        secrets = {
            key: secret_marks(who, chapter.public and chapter.public.before)
            for key, who in chapter.before.characters.items()
        }
        opening = [self._opening(who, secrets[key]) for key, who in chapter.before.characters.items()]
        for moment in chapter.moments:
            joins = moment.type == "character_added"
            if isinstance(moment.event, CharacterAdded):
                moment = moment._replace(text=moment.text.replace(moment.event.name, moment.character or "", 1))
            step: dict[str, Any] = {"moment": self._moment(moment, anchored=False)}
            if moment.type == "scene":
                step["scene"] = moment.text + " (secret)" * moment.secret
            if sheet := chapter.sheets.get(moment.anchor):
                step["place"] = places[sheet.id]
                if moment.changes:
                    if moment.secret:
                        hidden = {WHOLE} if joins else facts_of(moment.changes)
                        secrets[sheet.id] = secrets.get(sheet.id, set()) | hidden
                    step["sheet"] = self._card(sheet, secrets.get(sheet.id, set()), () if joins else moment.changes)
            steps.append(step)
        reel = json.dumps({"session": head.number, "sheets": opening, "steps": steps}, separators=(",", ":"))
        return f"replayReel({reel});\n"

    def _opening(self, character: Character, secrets: Unknown) -> str:
        """In a large cast, most sheets start a session as they started the last."""
        if self._openings.get(character.id, ())[:2] != (character, secrets):
            self._openings[character.id] = character, secrets, self._card(character, secrets)
        return self._openings[character.id][2]

    def _card(self, character: Character, secrets: Unknown, changes: tuple[Change, ...] = ()) -> str:
        return str(self._sheet(character, changes, name=self._names[character.id], secrets=secrets))
