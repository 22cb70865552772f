"""What each field of a party's spreadsheet is, and so what it says of each character."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.names import held_names
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import cells, sheets
from wotcampaign.importers.sheets import Field, Party, header_key
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import as_word, check_name, is_number, listed, name_key, quoted

ROLES = ("name", "player", "description", "skill", "counter", "item", "items", "npc", "secret", "skip")
_ALSO = {"trait": "skill", "domain": "skill", "tier": "skill", "pool": "counter", "gear": "items", "character": "name"}
_KINDS = {"skill": "trait", "counter": "pool", "item": "item"}
_LARGEST_SKILL = 100
_MAXIMUM = re.compile(r"max(?:imum)? (.+)|(.+) max(?:imum)?")


@dataclass
class Wanted:
    """One character, as the file has them."""

    name: str
    npc: bool = False
    secret: bool = False
    facts: dict[tuple[str, str], str] = field(default_factory=dict)  # as campaign/facts.py has them; REMOVE if blank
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
    def __init__(self, now: Sheets, chosen: dict[str, str], secret: bool) -> None:
        self.wanted: dict[str, Wanted] = {}
        self.roles: dict[str, str] = {}  # by header
        self.guessed: dict[str, None] = {}  # headers of plain numbers, which could be skills or counters
        self._now, self._chosen, self._secret = now, chosen, secret

    def read(self, party: Party) -> None:
        everyone = [self.wanted.setdefault(name_key(name), Wanted(check_name(name))) for name in party.names]
        for who in (who for place, who in enumerate(everyone) if who in everyone[:place]):
            raise CampaignError(f"{party.where} has {who.name} twice.", "Give each character one sheet.")
        for who in everyone:
            who.secret |= self._secret or party.secret
            who.npc |= party.npcs
        fields = [(each, self._role(each)) for each in _with_maximums(party.fields)]
        for place, (each, role) in enumerate(fields):
            if role in _KINDS and name_key(each.header) in (name_key(other.header) for other, _ in fields[:place]):
                raise CampaignError(f"{party.where} has {quoted(each.header)} twice.", "Give them different headers.")
        self.roles |= {each.header or "one with no header": role for each, role in fields}
        for each, role in sorted(fields, key=lambda found: found[1] not in ("secret", "npc")):
            for who, cell in zip(everyone, each.cells, strict=True):
                try:
                    self._take(who, each.header, role, cell)
                except CampaignError as error:
                    where = f"{party.where}, {who.name}'s {each.header}"
                    skip = Remedy("leave that field out", f"--column {as_word('skip=' + each.header)}")
                    raise CampaignError(f"{where}: {error.message}", *error.advice, skip) from None
        for who in (who for who in everyone if not who.secret and cells.marks_a_secret(who.name)):
            raise CampaignError(f"{quoted(who.name)} may mark a secret character.", "Say so in a column headed Secret.")

    def _role(self, each: Field) -> str:
        key, now = name_key(each.header), self._now
        values = [value for value in map(cells.plain, each.cells) if value]
        if key in self._chosen or not key:
            return self._chosen.get(key, "skip")
        if cells.speaks_of_secrecy(each.header) and not any(map(str.isdigit, set(values) - {"0", "1"})):
            with suppress(CampaignError):
                list(map(cells.is_secret, values))
                return "secret"
        if key in now.trait_names():
            return "skill"
        if key in map(name_key, held_names(now, "pools")) or any(map(sheets.pool, values)):
            return "counter"
        if values and set(map(name_key, values)) <= {"pc", "npc"}:
            return "npc"
        if each.role and each.role not in _KINDS:
            return "skip" if each.role == "name" else each.role
        numbers = [int(value) for value in values if is_number(value)]
        if not numbers or 2 * len(numbers) < len(values):
            return "skill" if any(name_key(value) in map(name_key, now.ruleset.tiers) for value in values) else "skip"
        if key in map(name_key, held_names(now, "items")):
            return "item"
        self.guessed[each.header] = None
        is_count = each.role == "counter" or now.domains or now.ruleset.tiers or max(numbers) > _LARGEST_SKILL
        return "counter" if is_count else "skill"

    def _take(self, who: Wanted, header: str, role: str, cell: str) -> None:
        value = cells.plain(cell)
        cells.refuse_error(value, "value")
        if role in ("secret", "npc"):
            is_so = name_key(value) == "npc" or (name_key(value) != "pc" and cells.is_secret(value))
            return setattr(who, role, getattr(who, role) or is_so)
        # Players see a player's character's whole sheet.
        is_shown = value and role != "skip" and not (who.secret or who.npc or name_key(header) in self._chosen)
        if is_shown and (cells.speaks_of_secrecy(header) or cells.marks_a_secret(value)):
            public = Remedy("show it to them as it is", f"--column {as_word(f'{role}={header}')}")
            raise CampaignError(f"{quoted(value)} may be meant for you alone, and players would see it.", public)
        if role in ("player", "description"):
            who.facts[role, role.capitalize()] = value or REMOVE
        elif role == "items":
            who.lists_items = True
            for name, count in sheets.items(cell):
                who.facts["item", name] = str(count + int(who.facts.get(("item", name), 0)))
        elif role in _KINDS:
            who.facts[_KINDS[role], check_name(header)] = self._value(role, value) if value else REMOVE

    def _value(self, role: str, value: str) -> str:
        if role == "skill":
            return rating_label(self._now.ruleset.parse_rating(value))
        if is_number(value) or (role == "counter" and sheets.pool(value)):
            return sheets.pool(value) or value
        hint = "If the spreadsheet has made a date of it, format the cell as text and type it again."
        raise CampaignError(f"{quoted(value)} is no number, nor a pool such as 8/10.", hint)


def _with_maximums(fields: list[Field]) -> Iterator[Field]:
    """`Health` and `Max Health` are one pool."""

    def plain(each: Field) -> str:
        return header_key(each.header).removeprefix("current ")

    maximums = {found[1] or found[2]: each for each in fields if (found := _MAXIMUM.fullmatch(plain(each)))}
    used = [maximums[plain(each)] for each in fields if plain(each) in maximums]
    for each in (each for each in fields if each not in used):
        if most := maximums.get(plain(each)):
            both = zip(map(cells.plain, each.cells), map(cells.plain, most.cells), strict=True)
            header = re.sub(r"(?i)^current\s+", "", each.header)
            yield Field(header, [f"{value or top}/{top}" if top else value for value, top in both])
        else:
            yield each
