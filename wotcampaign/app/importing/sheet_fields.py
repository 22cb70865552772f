"""What each field of a party's spreadsheet is, and so what it says of each character."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.names import held_names
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import cells, sheet_cells
from wotcampaign.importers.sheet_cells import role_of
from wotcampaign.importers.sheets import Field, Party
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import as_word, check_name, is_number, listed, name_key, parse_number, quoted

ROLES = ("name", "player", "description", "skill", "counter", "item", "items", "npc", "secret", "skip")
_ALSO = {"trait": "skill", "domain": "skill", "tier": "skill", "pool": "counter", "gear": "items", "character": "name"}
_KINDS = {"skill": "trait", "counter": "pool", "item": "item"}
_LARGEST_SKILL = 100


@dataclass(eq=False)
class Wanted:
    """One character, as the file has them."""

    name: str
    npc: bool = False
    secret: bool = False
    facts: dict[tuple[str, str], str] = field(default_factory=dict)  # as campaign/facts.py has them; REMOVE if blank
    hidden: set[tuple[str, str]] = field(default_factory=set)  # those of them that are not for players
    lists_items: bool = False


def parse_roles(choices: Iterable[str], trait_word: str) -> dict[str, str]:
    """By header. `counter=Luck` and `Luck=counter` say the same."""
    roles, words = {}, {role: role for role in ROLES} | _ALSO | {name_key(trait_word): "skill"}
    for choice in choices:
        one, equals, other = map(name_key, choice.partition("="))
        word, header = (one, other) if one in words else (other, one)
        if not equals or word not in words:
            raise CampaignError(f"{quoted(choice)} is not FIELD=HEADER.", f"The fields are {listed(ROLES)}.")
        roles[header] = words[word]
    return roles


class Fields:
    def __init__(self, now: Sheets, public: Sheets, chosen: dict[str, str], secret: bool) -> None:
        self.wanted: dict[str, Wanted] = {}
        self.roles: dict[str, str] = {}  # by header
        self.guessed: dict[str, None] = {}  # headers of plain numbers, which could be skills or counters
        self.marked: dict[str, None] = {}  # headers that make their values secret
        self._shown = public.trait_names()  # a skill may be called Hide
        self._now, self._chosen, self._secret = now, chosen, secret

    def read(self, party: Party) -> None:
        everyone: list[Wanted] = []
        for name, npc, secret in party.everyone:
            who = self.wanted.setdefault(name_key(name), Wanted(check_name(name)))
            if who in everyone:
                raise CampaignError(f"{party.where} has {who.name} twice.", "Give each character one sheet.")
            who.npc, who.secret = who.npc or npc, who.secret or secret or self._secret
            everyone.append(who)
        seen = set[tuple[str, str]]()
        for each in party.fields:
            if (role := self._role(each)) != "skip" or any(each.cells):
                self.roles[each.header or "one with no header"] = role
            if role in _KINDS and (role, name_key(each.header)) in seen:
                raise CampaignError(f"{party.where} has {quoted(each.header)} twice.", "Give them different headers.")
            seen.add((role, name_key(each.header)))
            for who, cell in zip(everyone, each.cells, strict=True):
                try:
                    self._take(who, each, role, cell)
                except CampaignError as error:
                    skip = Remedy("leave that field out", f"--column {as_word('skip=' + each.header)}")
                    message = f"{party.where}, {who.name}'s {each.header}: {error.message}"
                    raise CampaignError(message, *error.advice, skip) from None

    def _role(self, each: Field) -> str:
        key, now, usual, group = name_key(each.header), self._now, role_of(each.header), role_of(each.group)
        values = [value for value in map(cells.plain, each.cells) if value]
        if key in self._chosen or not key:
            return self._chosen.get(key, "skip")
        if cells.speaks_of_secrecy(each.header) and _are_ticks(values):
            return "secret"
        if values and set(map(name_key, values)) <= {"pc", "npc"}:
            return "npc"
        numbers = [int(value) for value in values if is_number(value)]
        are_numbers = bool(numbers) and 2 * len(numbers) >= len(values)
        if group == "items" and values and usual in (None, "skill") and (are_numbers or _are_ticks(values)):
            return "item"
        if key in now.trait_names():
            return "skill"
        if key in map(name_key, held_names(now, "pools")) or any(map(sheet_cells.pool, values)):
            return "counter"
        if usual and usual not in _KINDS:
            return "skip" if usual == "name" else usual
        if not are_numbers:
            return "skill" if any(name_key(value) in map(name_key, now.ruleset.tiers) for value in values) else "skip"
        if key in map(name_key, held_names(now, "items")):
            return "item"
        self.guessed[each.header] = None
        is_count = "counter" in (usual, group) or now.domains or now.ruleset.tiers or max(numbers) > _LARGEST_SKILL
        return "counter" if is_count else "skill"

    def _take(self, who: Wanted, each: Field, role: str, cell: str) -> None:
        value, found = cells.plain(cell), dict[tuple[str, str], str]()
        cells.refuse_error("" if role == "skip" else value, "value")
        if role in ("secret", "npc"):
            is_so = name_key(value) == "npc" or (name_key(value) != "pc" and cells.is_secret(value))
            setattr(who, role, getattr(who, role) or is_so)
        elif role == "player" and name_key(value).removeprefix("the ") in ("gm", "dm", "npc"):
            who.npc = True
        elif role in ("player", "description"):
            found[role, role.capitalize()] = value or REMOVE
        elif role == "items":
            who.lists_items = True
            for name, count in sheet_cells.items(cell):
                held = (who.facts | found).get(("item", name), "0")
                found["item", name] = str(parse_number(count, "quantity") + int(held.replace(REMOVE, "0")))
        elif role in _KINDS:
            found[_KINDS[role], check_name(each.header)] = self._value(role, value) if value else REMOVE
        who.facts |= found
        # Naming a field is the GM's word that it is what it seems.
        if name_key(each.header) not in self._chosen:
            headers = (each.group, *[each.header] * (name_key(each.header) not in self._shown))
            if found and any(map(cells.speaks_of_secrecy, headers)):
                self.marked[each.header] = None
                who.hidden |= found.keys()
            elif role not in _KINDS:
                who.hidden |= {fact for fact, text in found.items() if any(map(cells.marks_a_secret, (fact[1], text)))}

    def _value(self, role: str, value: str) -> str:
        if role == "skill" and self._now.ruleset.tiers:
            return rating_label(self._now.ruleset.parse_rating(value))
        if is_number(value) or (role == "counter" and sheet_cells.pool(value)):
            return sheet_cells.pool(value) or value
        if role == "item" and _are_ticks([value]):
            return "1" if cells.is_secret(value) else REMOVE
        date = "If the spreadsheet has made a date of a pool, format the cell as text." * (role == "counter")
        raise CampaignError(f"{quoted(value)} is not a whole number.", "Correct that cell.", date)


def _are_ticks(values: list[str]) -> bool:
    with suppress(CampaignError):
        list(map(cells.is_secret, values))
        return True
    return False
