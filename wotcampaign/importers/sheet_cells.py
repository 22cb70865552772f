"""The headers and cells of a party's spreadsheet, as GMs write them."""

import re
from collections.abc import Iterator

from wotcampaign.importers import cells
from wotcampaign.text import name_key

# What a header, or a heading over several, says by itself.
_HEADERS = {
    "name": "name, character, character name, char, pc, hero, who, npc name, pc name",
    "player": "player, player name, played by",
    "description": "description, concept, appearance, background, bio",
    "items": "gear, item, items, inventory, equipment, possessions, belongings, kit, weapon, weapons, carrying",
    "npc": "npc, is npc",
    "skip": "note, notes, comment, comments, remarks, total, totals, average, party total, sum",
    "counter": "health, hp, hit points, wounds, damage, damage taken, stamina, stress, fatigue, xp, exp, experience, "
    "coin, coins, money, gold, silver, copper, gp, crowns, marks, age, level, vitals, pools, resources",
    "skill": "skills, abilities, attributes, acrobatics, archery, athletics, bow, channeling, climbing, deception, "
    "healing, insight, intimidation, lore, medicine, notice, perception, persuasion, riding, stealth, survival, "
    "swimming, sword, tracking, strength, dexterity, constitution, intelligence, wisdom, charisma",
}
_ROLES = {header: role for role, headers in _HEADERS.items() for header in headers.split(", ")}
_NPCS = {"npc", "npcs", "villains", "enemies", "foes", "monsters"}
_PCS = {"pc", "pcs", "party", "players", "heroes"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNITS = r"ft|foot|feet|m|met(?:er|re)s?|yards?|paces?|spans?|inch(?:es)?|lbs?|kg"
_COUNTED = (
    re.compile(rf"(?P<count>\d+)\s*(?:[x×]\s+|×|\s(?!(?:{_UNITS})\b))(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)(?:\s+[x×]\s*|×|\s*[=:]\s*)(?P<count>\d+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)\s*[(\[][x×]?\s*(?P<count>\d+)[)\]]", re.IGNORECASE),
)


def role_of(header: str) -> str | None:
    return _ROLES.get(cells.header_key(header).rstrip("0123456789 "))


def means_npcs(heading: str) -> bool | None:
    """None if it says nothing of who plays them, or says both."""
    words = set(re.findall(r"[^\W_]+", name_key(heading[:200])))
    return None if bool(words & _NPCS) == bool(words & _PCS) else bool(words & _NPCS)


def pool(cell: str) -> str | None:
    """`8/10`, even if the spreadsheet has taken it for a date: the smaller number can only be the value."""
    if found := re.fullmatch(r"'?(\d{1,10}) ?(?:/|of) ?(\d{1,10})", cell):
        return f"{int(found[1])}/{int(found[2])}"
    # On the 1st of a month, the year may be what was typed.
    if found := re.fullmatch(r"20\d\d-(\d\d)-(?!01)(\d\d)(?: 00:00:00)?", cell):
        return "{}/{}".format(*sorted(map(int, found.groups())))
    found = re.fullmatch(r"(\d\d?)[-. ]+([a-z]{3})|([a-z]{3})[- ](\d\d)", cell.lower())
    if found and (month := found[2] or found[3]) in _MONTHS:
        return "{}/{}".format(*sorted((int(found[1] or found[4]), _MONTHS.index(month) + 1)))
    return None


def items(cell: str) -> Iterator[tuple[str, str]]:
    """`Bow, 20 Arrows, Torch x3`, as names and numbers."""
    for entry in re.findall(r"(?:\([^()]*\)|(?<=\d),(?=\d{3})|[^,;\n•])+", cell):
        if entry := cells.plain(re.sub(r"(?<=\d),(?=\d{3})|^\s*(?:[-*]|and)\s", "", entry)):
            found = next(filter(None, (pattern.fullmatch(entry[:200]) for pattern in _COUNTED)), None)
            yield (found["name"], found["count"]) if found else (entry, "1")
