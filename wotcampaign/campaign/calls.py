"""Difficulty calls, and which of them a roll answers."""

from wotcampaign.campaign.difficulties import call_label, parse_difficulty
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling, ids_in
from wotcampaign.campaign.names import Names
from wotcampaign.campaign.sheets import OpenCall, Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, name_key


class DifficultyCalled(Event):
    type = "call"
    caption = "The call"
    amends = ("trait", "difficulty", "note")
    details = ("trait", "difficulty")

    trait: str | None = None
    difficulty: int

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.close_calls(entry.secret)
        sheets.calls += (OpenCall(entry.origin, self.trait, self.difficulty, self.note, bool(entry.secret)),)

    def words(self) -> tuple[list[str], list[str]]:
        return list(filter(None, (self.note, self.note and self.trait))), []

    def tell(self, telling: Telling) -> str:
        return call_label(telling.sheets, self.trait, self.difficulty)

    def amend(self, edits: Edits, names: Names) -> Event:
        trait = self.trait if edits.trait is None else names.called(edits.trait, edits.new)
        typed = self.difficulty if edits.difficulty is None else edits.difficulty
        return self.but(trait=trait, difficulty=parse_difficulty(names.sheets, typed))


class CallClosed(Event):
    type = "call_closed"
    amends = ("note",)
    ids = ("call",)
    needs = ids_in("call")

    call: int

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.calls = tuple(call for call in sheets.calls if call.origin != self.call)

    def tell(self, telling: Telling) -> str:
        return "The call is closed"


def answered_call(sheets: Sheets, trait: str | None) -> OpenCall | None:
    """The open call that a roll of this trait answers; with no trait named, the only open call."""
    if trait is None and len(sheets.calls) > 1:
        calls = listed(call_label(sheets, call.trait, call.difficulty) for call in sheets.calls)
        raise CampaignError(f"Two calls are open: {calls}.", f"Say which {sheets.ruleset.trait_word} is rolled.")
    for call in reversed(sheets.calls):
        if trait is None or call.trait is None or name_key(call.trait) == name_key(trait):
            return call
    return None
