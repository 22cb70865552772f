"""CSV files and workbooks as tables of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import IO, NamedTuple
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from wotcampaign import limits
from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

DELIMITERS = ",;\t|"
MOST_CELLS = 5_000_000  # in the rectangle from A1 to a sheet's last value, all of which is held in memory
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# For a damaged header or an unknown method, zipfile and expat raise built-in errors as well as their own.
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    ValueError,
    LookupError,
    RuntimeError,
    EOFError,
    OSError,
)

Rows = Iterator[tuple[int, list[str]]]  # numbered as a spreadsheet program would show them


class Table(NamedTuple):
    tab: str | None  # None for CSV
    rows: Callable[[], Rows]
    hidden: bool = False


def csv_tables(text: str, name: str) -> list[Table]:
    """The same text split at each delimiter. The right one is that which gives a header."""
    data = text.encode()  # a StringIO would take four bytes a character
    if any(len(line) > limits.LINE for line in _lines(data)):
        raise CampaignError(
            f"{name} has a line of more than {limits.LINE:,} characters.",
            "Check that it is a spreadsheet saved as CSV.",
        )
    return [Table(None, partial(_csv_rows, data, delimiter, name)) for delimiter in DELIMITERS]


def workbook_tables(data: bytes, name: str) -> Iterator[Table]:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_size(data, name)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                yield Table(about.name, partial(_sheet_rows, sheet, name), about.visible != SheetVisibleEnum.Visible)
    except _DAMAGE as error:
        raise CampaignError(
            f"{name} cannot be read as a workbook: {str(error).rstrip('.')}.",
            "Save it again as XLSX or CSV, with no password.",
        ) from None


def _lines(data: bytes) -> Iterable[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _csv_rows(data: bytes, delimiter: str, name: str) -> Rows:
    number = 0
    try:
        # Leniency would let one unclosed quote swallow the rows after it.
        for number, row in enumerate(
            csv.reader(_lines(data), delimiter=delimiter, skipinitialspace=True, strict=True), 1
        ):
            yield number, row
    except csv.Error as error:
        raise CampaignError(
            f"{name}, row {number + 1} cannot be split into cells: {error}.",
            "Look there for a stray quotation mark, or a cell that is far too long.",
        ) from None


def _sheet_rows(sheet: CalamineSheet, name: str) -> Rows:
    if sheet.start is None:
        return
    rows: Iterator[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    for number in count(1):
        try:
            row = next(rows, None)
        except BaseException as error:
            # Calamine panics at a huge number that is formatted as a time, and its panic has no class to import.
            if type(error).__name__ not in ("PanicException", "OverflowError"):
                raise
            raise CampaignError(
                f"{name}, sheet {quoted(sheet.name)}, row {number} has a date or a time that is out of range.",
                "Correct that cell, or format it as a number.",
            ) from None
        if row is None:
            return
        yield number, [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_size(data: bytes, name: str) -> None:
    """A few hundred bytes can describe a sheet that fills the memory, and calamine would abort the program."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.FILE:
            raise CampaignError(f"{name} unpacks to more than {limits.FILE >> 20} MB.", "Save its rolls as CSV.")
        for part in archive.namelist():
            if re.fullmatch(r"content\.xml|xl/worksheets/[^/]*\.xml", part):
                with archive.open(part) as xml:
                    _Extent(name).measure(xml)


class _Extent:
    """Follows the cells of an XLSX or ODS sheet, and stops at the first value beyond MOST_CELLS."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.row = self.column = self.width = 0

    def measure(self, xml: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.ParseFile(xml)

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c" and (cell := attributes.get("r")):
            letters = cell.rstrip("0123456789")
            self.row, self.column = int(cell[len(letters) :]), 0
            for letter in letters[:4].upper():
                self.column = self.column * 26 + ord(letter) - 64
        elif tag == "table":
            self.row = self.width = 0
        elif tag == "table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
        if tag in ("v", "is") or "office:value-type" in attributes:
            self.width = max(self.width, self.column)
            if self.row * self.width > MOST_CELLS:
                raise CampaignError(
                    f"A sheet of {self.name} spans more than {MOST_CELLS:,} cells.",
                    "Delete any stray cell far from the rest, or save its rolls as CSV.",
                )
