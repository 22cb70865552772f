"""A party's spreadsheet as characters, and fields that have a cell for each of them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import cells
from wotcampaign.importers.cells import header_key
from wotcampaign.importers.record import Findings
from wotcampaign.importers.sheet_cells import means_npcs, role_of
from wotcampaign.importers.tables import Table
from wotcampaign.text import name_key, quoted, unguarded

MOST = 500  # rows, and columns
_CORNERS = ("", "skill", "skills", "trait", "traits", "stat", "stats", "attribute", "domain", "field")
_OF_ROLLS = ("dice", "5d6", "difficulty")
_HEADINGS = (
    "skills",
    "abilities",
    "attributes",
    "gear",
    "equipment",
    "inventory",
    "vitals",
    "money",
    "pools",
    "resources",
)
_PART = re.compile(r"(?:(max)(?:imum)?|cur(?:rent)?|now)\b ?(.*)|(.+) (?:(max)(?:imum)?|cur(?:rent)?|now)")

Grid = list[list[str]]


class Someone(NamedTuple):
    name: str
    npc: bool
    secret: bool


class Field(NamedTuple):
    header: str
    group: str  # a heading over it and its neighbours
    cells: list[str]


class Party(NamedTuple):
    """One tab."""

    where: str
    everyone: list[Someone]
    fields: list[Field]
    conceals: bool  # see Table


class Known(NamedTuple):
    """What tells a row of headers from a row of names."""

    headers: Collection[str]
    characters: Collection[str]
    roles: Mapping[str, str]  # by header, as the GM gave them
    by: str | None  # "row" or "column", likewise

    def role(self, header: str) -> str | None:
        usual = role_of(header)
        return self.roles.get(name_key(header)) or (None if usual == "name" in self.roles.values() else usual)


def read_parties(name: str, tables: Iterable[Table], known: Known, findings: Findings) -> Iterator[Party]:
    found, troubles = False, list[CampaignError]()
    for table in tables:
        where = name if table.tab is None else f"{name}, sheet {quoted(table.tab)}"
        try:
            party = None if table.hidden else _party(where, [name, table.tab or ""], table, known, findings)
        except CampaignError as error:
            if table.tab is not None and not isinstance(error, _RollsError):
                raise
            troubles.append(error)  # text that is split at the wrong delimiter may seem to have anything wrong
            party = None
        if party:
            found = True
            yield party
            if table.tab is None:
                return
        elif table.tab is not None:
            findings.remarks.append(f"Left out {where}: {'it is hidden' if table.hidden else 'it has no sheets'}.")
    if not found:
        hint = Remedy("say which column has the names", "--column name=HEADER")
        raise troubles[0] if troubles else CampaignError(f"{name} has no header Name or Character with a sheet.", hint)


class _RollsError(CampaignError):
    pass


class _Layout(NamedTuple):
    evidence: int
    headed: bool  # whether a header says where the names are
    top: int  # the header's row
    place: int  # of the names in it


def _party(where: str, titles: list[str], table: Table, known: Known, findings: Findings) -> Party | None:
    rows = [[unguarded(cell).strip() for cell in row] for _, row in islice(table.rows(), 100 * MOST)]
    rows = [row for row in rows if "".join(row).strip("\x1a")]
    if any(len(row) > 1 and header_key(cell) in _OF_ROLLS for row in rows[:10] for cell in row):
        raise _RollsError(f"{where} holds rolls, not sheets.", Remedy("bring those in", "import FILE"))
    if len(rows) > MOST or any(any(row[MOST:]) for row in rows):
        raise CampaignError(f"{where} has more than {MOST} rows or columns.", "Save the party's sheets by themselves.")
    left = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    rows = [row[left:MOST] for row in rows]
    above = [row[0] for row in takewhile(lambda row: _said(row) == row[:1], rows)]
    grids = {"row": rows[len(above) :], "column": _turned(rows[len(above) :])}
    layouts = {by: found for by, grid in grids.items() if known.by in (None, by) and (found := _layout(grid, known))}
    if not layouts:
        return None
    by = max(layouts, key=lambda by: layouts[by][:2])
    evidence, headed, top, place = layouts[by]
    if len(layouts) == 2 and not evidence and not headed:
        message = f"{where} could have a character to a row, or to a column."
        raise CampaignError(message, Remedy("say which", "--by row or --by column"))
    (header, *body), over = grids[by][top:], grids[by][:top]
    groups = over.pop() if over and len(_said(over[-1])) > 1 else []
    titles += above + [" ".join(_said(row)) for row in over]
    is_secret = cells.speaks_of_secrecy(table.tab or "") or any(map(cells.marks_a_secret, titles))
    start = Someone("", any(map(means_npcs, titles)), is_secret)
    sheets = list(_sheets(where, header, body, place, start, known, findings))
    fields = list(_fields(header, groups, [row for _, row in sheets], place))
    return Party(where, [who for who, _ in sheets], list(_with_maximums(fields)), table.conceals)


def _layout(grid: Grid, known: Known) -> _Layout | None:
    """The likeliest, with a character to each row of the grid."""
    layouts = []
    for top, row in enumerate(grid[:-1][:20]):
        places = [(True, at) for at, cell in enumerate(row) if known.role(cell) == "name"]
        if not places and "name" not in known.roles.values() and header_key(row[0]) in _CORNERS and any(row[1:]):
            places = [(False, 0)]
        for headed, place in places[:1]:
            names = [cells.plain(below[place]) for below in grid[top + 1 :] if place < len(below)]
            if any(names) and len(row) > 1 and not any(map(str.isdigit, names)):
                headers = {
                    cell for cell in row if known.role(cell) not in (None, "name") or name_key(cell) in known.headers
                }
                evidence = len(headers) + sum(name_key(name) in known.characters for name in names)
                evidence -= sum(role_of(name) not in (None, "skip") for name in names)
                layouts.append(_Layout(evidence, headed, top, place))
    # A row of headings stands over the true header, which names the names again.
    headed_ones = [layout for layout in layouts if layout.headed]
    if len(headed_ones) > 1 and headed_ones[1][2:] == (headed_ones[0].top + 1, headed_ones[0].place):
        return headed_ones[1]
    return next(iter(headed_ones or layouts), None)


def _sheets(
    where: str, header: list[str], body: Grid, place: int, section: Someone, known: Known, findings: Findings
) -> Iterator[tuple[Someone, list[str]]]:
    """Each character's row. A row with one thing in it is a heading for those below, or a footnote."""
    start = section
    for row in body:
        name, said = cells.plain(row[place]) if place < len(row) else "", _said(row)
        if not said or row == header or "skip" in (known.role(name), role_of(said[0])):
            continue
        if len(said) == 1:
            npcs, secret = means_npcs(said[0]), cells.speaks_of_secrecy(said[0])
            if npcs is not None or secret:
                section = Someone("", start.npc if npcs is None else npcs, start.secret or secret)
            elif any(map(str.isalpha, said[0])):
                findings.remarks.append(f"Left out {quoted(said[0])}: it has no sheet.")
        elif any(row[len(header) :]):
            message = f"{where} has more cells for {quoted(name)} than it has headers."
            raise CampaignError(message, "Put quotation marks around a cell that holds commas.")
        elif not name:
            raise CampaignError(f"{where} has a sheet with no name, which starts {quoted(said[0])}.", "Give it a name.")
        else:
            bare, _, aside = name.partition(" (")
            npc, secret = bool(means_npcs(aside)), cells.speaks_of_secrecy(aside) or cells.marks_a_secret(name)
            yield Someone(bare if npc or secret else name, section.npc or npc, section.secret or secret), row


def _fields(header: list[str], groups: list[str], rows: Grid, place: int) -> Iterator[Field]:
    """A heading reaches to the next one. It stands over its fields, or among them with no values of its own."""
    group = ""
    for at, (over, name, *values) in enumerate(_turned([groups, header, *rows])):
        is_heading = set(values) <= {"", name} and (
            cells.speaks_of_secrecy(name) or (name.isupper() and len(name) > 3) or header_key(name) in _HEADINGS
        )
        group = name if is_heading else over or group
        if at != place and (name or any(values)):
            yield Field(name, group, [""] * len(values) if is_heading else values)


def _with_maximums(fields: list[Field]) -> Iterator[Field]:
    """Health and Max Health are one pool; so are Cur and Max under Health."""

    def part(each: Field) -> tuple[str, bool]:
        if not (found := _PART.fullmatch(header_key(each.header))):
            return header_key(each.header), False
        return found[2] or found[3] or header_key(each.group), bool(found[1] or found[4])

    values = {name for name, is_maximum in map(part, fields) if not is_maximum}
    maximums = {name: each for each in fields if (name := part(each)[0]) in values and part(each)[1]}
    for each in fields:
        name, is_maximum = part(each)
        if name not in maximums:
            yield each
        elif not is_maximum:
            both = zip(map(cells.plain, each.cells), map(cells.plain, maximums[name].cells), strict=True)
            header = re.sub(r"(?i)\b(?:cur(?:rent)?|now)\b\W*", "", each.header).strip() or each.group
            yield Field(header, each.group, [f"{value or top}/{top}" if top else value for value, top in both])


def _said(row: list[str]) -> list[str]:
    """Its different values: a merged cell has one in many places."""
    return list(dict.fromkeys(filter(None, row)))


def _turned(grid: Grid) -> Grid:
    return [list(row) for row in zip_longest(*grid, fillvalue="")]
