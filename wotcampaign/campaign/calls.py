"""Difficulty calls, and which of them a roll answers."""

from wotcampaign import limits
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.sheets import OpenCall, Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import check_name, is_number, listed, name_key, parse_number, quoted


class DifficultyCalled(Event):
    type = "call"

    trait: str | None = None
    difficulty: int

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.close_calls(entry.secret)
        sheets.calls += (OpenCall(entry.origin, self.trait, self.difficulty, self.note, bool(entry.secret)),)
        return None


class CallClosed(Event):
    type = "call_closed"

    call: int

    @property
    def needs(self) -> tuple[int, ...]:
        return (self.call,)

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.calls = tuple(call for call in sheets.calls if call.origin != self.call)
        return None


def is_difficulty(sheets: Sheets, word: str) -> bool:
    key = name_key(word)
    return is_number(key.removeprefix("t")) or key in map(name_key, sheets.difficulties)


def parse_difficulty(sheets: Sheets, value: str | int) -> int:
    """Read `11`, `T11` or `standard`."""
    if isinstance(value, str):
        if not is_difficulty(sheets, value):
            names = f", or {listed(sheets.difficulties, 'or')}" if sheets.difficulties else ""
            raise CampaignError(f"{quoted(value)} is no difficulty.", f"Give a number{names}.")
        named = {name_key(name): number for name, number in sheets.difficulties.items()}
        value = named.get(name_key(value), name_key(value).removeprefix("t"))
    return parse_number(value, "difficulty", limits.RATING)


def check_trait_name(sheets: Sheets, name: str) -> str:
    """In `roll Mara X`, X must be readable only one way."""
    name = check_name(name, "trait's name")
    if is_difficulty(sheets, name):
        raise CampaignError(f"A trait cannot be named {quoted(name)}: that is a difficulty.", "Choose another name.")
    return name


def answered_call(sheets: Sheets, trait: str | None) -> OpenCall | None:
    """The open call that a roll of this trait answers; with no trait named, the only open call."""
    if trait is None and len(sheets.calls) > 1:
        calls = listed(call_label(sheets, call.trait, call.difficulty) for call in sheets.calls)
        raise CampaignError(f"Two calls are open: {calls}.", "Name the trait after the character.")
    for call in reversed(sheets.calls):
        if trait is None or call.trait is None or name_key(call.trait) == name_key(trait):
            return call
    return None


def call_label(sheets: Sheets, trait: str | None, difficulty: int) -> str:
    return f"{trait or 'Any ' + sheets.ruleset.trait_word} vs {sheets.difficulty_label(difficulty)}"
