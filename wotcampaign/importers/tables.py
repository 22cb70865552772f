"""CSV files and workbooks as tables of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from wotcampaign import limits
from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

DELIMITERS = ",;\t|"
MOST_CELLS = 5_000_000  # in the rectangle from A1 to a sheet's last value, all of which is held in memory
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELL_PARTS = re.compile(r"content\.xml|xl/sharedStrings\.xml|xl/worksheets/[^/]*\.xml", re.IGNORECASE)
# For a damaged header or an unknown method, zipfile and expat raise built-in errors as well as their own.
_BUILT_IN = (ValueError, LookupError, RuntimeError, EOFError, OSError)
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, *_BUILT_IN)

Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, each a row and a column from 0
Rows = Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet program would show them


class Covered(str):
    """A merged cell's value, in each of its cells but the first."""


class Table(NamedTuple):
    tab: str | None  # None for CSV
    rows: Callable[[], Rows]
    hidden: bool = False
    conceals: bool = False  # its workbook has a value in a hidden row or column


def csv_tables(text: str, name: str) -> list[Table]:
    """The same text split at each delimiter. The right one is that which gives a header."""
    data = text.encode()  # a StringIO would take four bytes a character
    if re.search(rf"(?<![^\r\n])[^\r\n]{{{limits.LINE + 1}}}", text):
        raise CampaignError(
            f"{name} has a line of more than {limits.LINE:,} characters.",
            "Check that it is a spreadsheet saved as CSV.",
        )
    return [Table(None, partial(_csv_rows, data, delimiter, name)) for delimiter in DELIMITERS]


def workbook_tables(data: bytes, name: str) -> Iterator[Table]:
    try:
        survey = _Survey(data, name)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not survey.merges)
                merges = survey.merges.get(about.name, []) if survey.merges else sheet.merged_cell_ranges
                rows = partial(_sheet_rows, sheet, merges, name)
                yield Table(about.name, rows, about.visible != SheetVisibleEnum.Visible, survey.conceals)
    except _DAMAGE as error:
        raise CampaignError(
            f"{name} cannot be read as a workbook: {str(error).rstrip('.')}.",
            "Save it again as XLSX or CSV, with no password.",
        ) from None


def _csv_rows(data: bytes, delimiter: str, name: str) -> Rows:
    number, lines = 0, io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    try:
        # Leniency would let one unclosed quote swallow the rows after it.
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1):
            yield number, row
    except csv.Error as error:
        raise CampaignError(
            f"{name}, row {number + 1} cannot be split into cells: {error}.",
            "Look there for a stray quotation mark, or a cell that is far too long.",
        ) from None


def _sheet_rows(sheet: CalamineSheet, merges: list[Merge], name: str) -> Rows:
    if sheet.end is None:
        return
    waiting, spread, number, filled = sorted(merges, reverse=True), list[tuple[int, range, Covered]](), 0, 0
    stored: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    try:
        for number, values in enumerate(stored, 1):
            row = [""] * (sheet.end[1] + 1 - len(values)) + list(map(_text, values))
            corners = {}
            while waiting and waiting[-1][0][0] < number:
                (_, left), (bottom, right) = waiting.pop()
                if left < len(row):
                    corners[left] = row[left]
                    spread.append((bottom, range(left, min(right + 1, len(row))), Covered(row[left])))
            spread = [merge for merge in spread if merge[0] >= number - 1]
            for _, places, value in spread:
                row[places.start : places.stop] = [corners.get(places.start, value), *[value] * (len(places) - 1)]
                if (filled := filled + len(places) * (len(value) + 20)) > limits.FILE:
                    raise _too_large(name)
            yield number, row
    except BaseException as error:
        # Calamine panics at a huge number that is formatted as a time, and its panic has no class to import.
        if type(error).__name__ not in ("PanicException", "OverflowError"):
            raise
        raise CampaignError(
            f"{name}, sheet {quoted(sheet.name)}, row {number + 1} has a date or a time that is out of range.",
            "Correct that cell, or format it as a number.",
        ) from None


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)


def _too_large(name: str) -> CampaignError:
    return CampaignError(f"{name} unpacks to more than {limits.FILE >> 20} MB.", "Save the part that you need as CSV.")


class _Survey:
    """Goes through an XLSX or ODS first: a few hundred bytes can fill the memory, and calamine would then abort."""

    def __init__(self, data: bytes, name: str) -> None:
        self.merges: dict[str, list[Merge]] = {}  # by tab, for ODS, where calamine gives none
        self.name, self.tab, self.lengths = name, "", list[int]()  # of XLSX's shared strings
        self.row = self.column = self.width = self.size = 0
        self.rows = self.copies = 1  # ODS stores like rows, and like cells, once
        self.shared = self.conceals = self.hidden_row = False
        self.hidden_columns, self.declared = set[int](), 0
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > limits.FILE:
                    raise _too_large(name)
                for part in sorted(filter(_CELL_PARTS.fullmatch, archive.namelist()), key=str.lower):  # strings first
                    parser, self.row, self.width = expat.ParserCreate(), 0, 0
                    parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._characters
                    parser.buffer_text = True
                    parser.ParseFile(archive.open(part))

    def _characters(self, text: str) -> None:
        if self.lengths and not self.row:
            self.lengths[-1] += len(text.encode())
        is_index = self.shared and text.strip("+ \t\r\n").isdecimal()
        self.size += self.lengths[int(text)] if is_index else len(text) * self.copies
        if self.size > limits.FILE:
            raise _too_large(self.name)

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        tag, get = tag.rpartition(":")[2], attributes.get
        if tag == "si":
            self.lengths.append(0)
        elif tag == "c":
            self.shared, self.column = get("t") == "s", self.column + 1
            if letters := get("r", "").rstrip("0123456789"):
                self.row = int(attributes["r"][len(letters) :])
                self.column = reduce(lambda column, letter: column * 26 + ord(letter) - 64, letters[:4].upper(), 0)
        elif tag == "table":
            self.row, self.width, self.tab = 0, 0, get("table:name", "")
            self.merges[self.tab] = []
        elif tag in ("row", "table-row"):
            self.rows = int(get("table:number-rows-repeated", 1))
            self.row, self.column, self.hidden_row = self.row + self.rows, 0, _is_hidden(attributes)
        elif tag in ("col", "table-column"):
            first = int(get("min", self.declared + 1))
            self.declared = int(get("max", first + int(get("table:number-columns-repeated", 1)) - 1))
            self.hidden_columns.update(
                range(max(first, 0), min(self.declared, 1000) + 1) if _is_hidden(attributes) else ()
            )
        elif tag in ("table-cell", "covered-table-cell"):
            down, across = (int(get(f"table:number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
            if down or across:
                self.merges[self.tab].append(((self.row - 1, self.column), (self.row - 1 + down, self.column + across)))
            repeats = int(get("table:number-columns-repeated", 1))
            self.column, self.copies = self.column + repeats, self.rows * repeats if get("office:value-type") else 1
            self._characters(get("office:string-value", ""))
        elif tag not in ("v", "f"):
            self.shared = False
        if tag in ("worksheet", "table"):
            self.hidden_columns, self.declared = set(), 0
        if tag in ("v", "is") or "office:value-type" in attributes:
            self.width = max(self.width, self.column)
            self.conceals = self.conceals or self.hidden_row or self.column in self.hidden_columns
            if self.row * self.width > MOST_CELLS:
                raise CampaignError(
                    f"A sheet of {self.name} spans more than {MOST_CELLS:,} cells.",
                    "Delete any stray cell far from the rest, or save its rolls as CSV.",
                )


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true") or attributes.get("table:visibility", "visible") != "visible"
