"""Every sheet at one moment, and which parts of them the players know."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wotcampaign.campaign.facts import sheet_json
from wotcampaign.campaign.secrets import unknown_facts
from wotcampaign.campaign.sheets import Character, Sheets


class State(NamedTuple):
    sheets: Sheets
    characters: list[Character]  # those that were asked for
    public: Sheets  # the same moment as players know it

    @property
    def players(self) -> bool:
        return self.sheets is self.public

    def secrets(self, character: Character) -> set[tuple[str, str]]:
        return unknown_facts(character, self.public)

    def is_secret(self, character: Character) -> bool:
        return character.id not in self.public.characters

    def sheet(self, character: Character) -> dict[str, Any]:
        return {
            **sheet_json(character),
            "secret": self.is_secret(character),
            "secrets": sorted(name for _, name in self.secrets(character)),
        }

    def json(self) -> dict[str, Any]:
        sheets = self.sheets
        return {
            **{name: getattr(sheets, name) for name in ("name", "rules", "session", "scene")},
            "characters": [self.sheet(character) for character in self.characters],
            "calls": [
                {"trait": call.trait, "difficulty": call.difficulty, "secret": call.secret} for call in sheets.calls
            ],
            "threads": list(self.threads_json()),
        }

    def threads_json(self) -> Iterator[dict[str, Any]]:
        for origin, session, text in self.sheets.threads.values():
            id = None if self.players else origin
            yield {"id": id, "text": text, "session": session, "secret": origin not in self.public.threads}
