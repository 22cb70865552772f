"""A party's spreadsheet as fields, each with a cell for every character."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import cells
from wotcampaign.importers.record import Findings
from wotcampaign.importers.tables import Table
from wotcampaign.text import name_key, quoted, unguarded

MOST = 500  # rows, and columns
# What a header says by itself.
ROLES = {
    "name": "name, character, character name, char, pc, hero, who, npc name, pc name",
    "player": "player, player name, played by",
    "description": "description, concept, appearance, background, bio",
    "items": "gear, items, inventory, equipment, possessions, belongings, kit, weapons, carrying",
    "npc": "npc, is npc",
    "counter": "health, hp, hit points, wounds, stamina, stress, fatigue, xp, exp, experience, coin, coins, money, "
    "gold, silver, copper, gp, crowns, marks, age, level",
    "skill": "acrobatics, archery, athletics, bow, channeling, climbing, deception, healing, insight, intimidation, "
    "lore, medicine, notice, perception, persuasion, riding, stealth, survival, swimming, sword, tracking, "
    "strength, dexterity, constitution, intelligence, wisdom, charisma",
}
_ROLE = {header: role for role, headers in ROLES.items() for header in headers.split(", ")}
_CORNERS = ("", "skill", "skills", "trait", "traits", "stat", "stats", "attribute", "domain", "field")
_OF_ROLLS = ("dice", "5d6", "difficulty")
_NPCS = {"npc", "npcs", "villains", "enemies", "foes", "monsters"}
_SUMMARIES = ("total", "totals", "average", "party total", "sum")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNITS = r"ft|foot|feet|m|met(?:er|re)s?|yards?|paces?|spans?|inch(?:es)?|lbs?|kg"
_COUNTED = (
    re.compile(rf"(?P<count>\d+)\s*(?:[x×]\s+|×|\s(?!(?:{_UNITS})\b))(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)(?:\s+[x×]\s*|×|\s*[=:]\s*)(?P<count>\d+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)\s*[(\[][x×]?\s*(?P<count>\d+)[)\]]", re.IGNORECASE),
)

Grid = list[list[str]]


class Field(NamedTuple):
    header: str
    cells: list[str]  # one for each character

    @property
    def role(self) -> str | None:
        return _ROLE.get(header_key(self.header))


class Party(NamedTuple):
    """One tab."""

    where: str
    secret: bool  # by its tab's name or a title
    npcs: bool
    names: list[str]
    fields: list[Field]


class Known(NamedTuple):
    """What tells a row of headers from a row of names."""

    headers: Collection[str]
    characters: Collection[str]
    name_header: str | None = None  # as the GM gave it
    by: str | None = None  # "row" or "column", likewise


def read_parties(name: str, tables: Iterable[Table], known: Known, findings: Findings) -> Iterator[Party]:
    found, troubles = False, list[CampaignError]()
    for table in tables:
        where = name if table.tab is None else f"{name}, sheet {quoted(table.tab)}"
        try:
            party = None if table.hidden else _party(where, table, known, findings)
        except CampaignError as error:
            troubles.append(error)
            party = None
            if table.tab is not None and not isinstance(error, _RollsError):
                raise
        if party:
            found = True
            yield party
            if table.tab is None:  # the other tables are the same text, split at other delimiters
                return
        elif table.tab is not None:
            findings.remarks.append(f"Left out {where}: {'it is hidden' if table.hidden else 'it has no sheets'}.")
    if not found:
        hint = Remedy("say which column has the names", "--column name=HEADER")
        raise troubles[0] if troubles else CampaignError(f"{name} has no header Name or Character with a sheet.", hint)


def header_key(header: str) -> str:
    return " ".join(re.sub(r"\([^()]*\)|[\W_]", " ", name_key(header)).split())


def pool(cell: str) -> str | None:
    """`8/10`, even if the spreadsheet has taken it for a date: the smaller number can only be the value."""
    if found := re.fullmatch(r"'?(\d+) ?(?:/|of) ?(\d+)", cell):
        return f"{int(found[1])}/{int(found[2])}"
    if found := re.fullmatch(
        r"20\d\d-(\d\d)-(?!01)(\d\d)(?: 00:00:00)?", cell
    ):  # on the 1st, the year may be the number
        return "{}/{}".format(*sorted(map(int, found.groups())))
    found = re.fullmatch(r"(\d\d?)[-. ]+([a-z]{3})|([a-z]{3})[- ](\d\d)", cell.lower())
    if found and (month := found[2] or found[3]) in _MONTHS:
        return "{}/{}".format(*sorted((int(found[1] or found[4]), _MONTHS.index(month) + 1)))
    return None


def items(cell: str) -> Iterator[tuple[str, int]]:
    """`Bow, 20 Arrows, Torch x3`"""
    for entry in re.findall(r"(?:\([^()]*\)|(?<=\d),(?=\d{3})|[^,;\n•])+", cell):
        if entry := cells.plain(re.sub(r"(?<=\d),(?=\d{3})|^\s*(?:[-*]|and)\s", "", entry)):
            found = next(filter(None, (pattern.fullmatch(entry) for pattern in _COUNTED)), None)
            yield (found["name"], int(found["count"])) if found else (entry, 1)


class _RollsError(CampaignError):
    pass


def _party(where: str, table: Table, known: Known, findings: Findings) -> Party | None:
    rows = [[unguarded(cell).strip() for cell in row] for _, row in islice(table.rows(), 100 * MOST)]
    rows = [row for row in rows if "".join(row).strip("\x1a")]
    if any(sum(header_key(cell) in _OF_ROLLS for cell in row) and len(row) > 1 for row in rows[:10]):
        raise _RollsError(f"{where} holds rolls, not sheets.", Remedy("bring those in", "import FILE"))
    if len(rows) > MOST or any(any(row[MOST:]) for row in rows):
        raise CampaignError(f"{where} has more than {MOST} rows or columns.", "Save the party's sheets by themselves.")
    grids = {"row": rows, "column": _turned(rows)}
    layouts = {by: found for by, grid in grids.items() if known.by in (None, by) and (found := _layout(grid, known))}
    if not layouts:
        return None
    best = max(layouts, key=lambda by: layouts[by].evidence)
    if len(layouts) == 2 and not layouts[best].evidence and not layouts[best].headed:
        message = f"{where} could have a character to a row, or to a column."
        raise CampaignError(message, Remedy("say which", "--by row or --by column"))
    top, place = layouts[best][:2]
    header, *body = grids[best][top:]
    body = [row for row in body if _is_a_character(row, header, place, where, findings)]
    fields = [Field(header, list(cells)) for header, *cells in _turned([header, *body])]
    names = fields.pop(place).cells
    titles = [where.partition(",")[0], *(" ".join(row) for row in rows[: top if best == "row" else place])]
    secret = cells.speaks_of_secrecy(table.tab or "") or any(map(cells.marks_a_secret, titles))
    npcs = any(map(_means_npcs, (table.tab or "", *titles)))
    return Party(where, secret, npcs, names, [field for field in fields if any((field.header, *field.cells))])


class _Layout(NamedTuple):
    top: int  # the header's row
    place: int  # of the names in it
    headed: bool  # whether a header says that they are names
    evidence: int


def _layout(grid: Grid, known: Known) -> _Layout | None:
    """With a character to each row of the grid."""

    def names_it(cell: str) -> bool:
        given = known.name_header
        return name_key(cell) == name_key(given) if given else _ROLE.get(header_key(cell)) == "name"

    def found_by(is_it: Callable[[int, str], bool]) -> tuple[int, int] | None:
        wide = ((top, row) for top, row in enumerate(grid[:-1]) if len(set(filter(None, row))) > 1 or not row[0])
        return next(((top, at) for top, row in wide for at, cell in enumerate(row) if is_it(at, cell)), None)

    left = min((next((at for at, cell in enumerate(row) if cell), MOST) for row in grid), default=0)
    headed = found_by(lambda at, cell: names_it(cell))
    corner = not known.name_header and found_by(lambda at, cell: at == left and header_key(cell) in _CORNERS)
    if not (start := headed or corner):
        return None
    header, names = grid[start[0]], [row[start[1]] for row in grid[start[0] + 1 :] if start[1] < len(row)]
    if not any(names) or not any(header) or any(cells.plain(name).isdigit() for name in names):
        return None
    evidence = sum(
        header_key(cell) in _ROLE or name_key(cell) in known.headers for cell in header if not names_it(cell)
    )
    return _Layout(*start, bool(headed), evidence + sum(name_key(name) in known.characters for name in names))


def _is_a_character(row: list[str], header: list[str], place: int, where: str, findings: Findings) -> bool:
    """Not a repeated header, a line of totals, a heading or a footnote."""
    name, filled = cells.plain(row[place]) if place < len(row) else "", list(dict.fromkeys(filter(None, row)))
    if not filled or row == header or header_key(filled[0]) in _SUMMARIES:
        return False
    if len(filled) == 1:
        if cells.speaks_of_secrecy(filled[0]) or _means_npcs(filled[0]):
            hint = "Give those sheets a tab of that name, or say so in a column headed NPC or Secret."
            raise CampaignError(f"In {where}, {quoted(filled[0])} may head sheets that are not for players.", hint)
        findings.remarks += [f"Left out {quoted(filled[0])}: it has no sheet."] * any(map(str.isalpha, filled[0]))
        return False
    if any(row[len(header) :]):
        message = f"{where} has more cells for {quoted(name)} than it has headers."
        raise CampaignError(message, "Put quotation marks around a cell that holds commas.")
    if not name:
        raise CampaignError(f"{where} has a sheet with no name, which starts {quoted(filled[0])}.", "Give it a name.")
    return True


def _means_npcs(heading: str) -> bool:
    words = set(header_key(heading).split())
    return bool(words & _NPCS) and words.isdisjoint(("pc", "pcs", "party"))


def _turned(grid: Grid) -> Grid:
    return [list(row) for row in zip_longest(*grid, fillvalue="")]
