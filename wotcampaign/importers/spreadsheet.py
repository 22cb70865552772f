"""A table's rows as roll records."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from sys import intern
from typing import NamedTuple

from wotcampaign.errors import CampaignError
from wotcampaign.importers import cells, columns, dates
from wotcampaign.importers.columns import Chosen, Columns
from wotcampaign.importers.record import BadRow, Findings, Record, Source, Where, digest
from wotcampaign.importers.tables import Table
from wotcampaign.text import is_number, listed, name_key, quoted, unguarded

HEADER_WITHIN = 100  # rows from the top
NO_ROLL = "a row that holds no roll"
_SUMMARIES = ("total", "totals", "grand total", "subtotal", "sum", "average")
_FREE_TEXT = ("character", "note")


class Layout(NamedTuple):
    """What the user says of a spreadsheet that it does not say itself."""

    columns: Chosen
    dates: str | None = None  # one of dates.ORDERS
    source: str | None = None  # the name that it goes by, if not its file's


def read_spreadsheet(name: str, stem: str, tables: Iterable[Table], layout: Layout, findings: Findings) -> Source:
    # With no extension in its identity, a sheet saved again in another format is the same source.
    source = Source(name, f"sheet-{digest(name_key(layout.source or stem))[:10]}")
    source.open_scope()
    found, first_row = False, ""
    for table in tables:
        first_row = first_row or _first_row(table)
        header = _find_header(table, layout.columns)
        if header and not table.hidden:
            found = True
            _Sheet(name, table, header, layout, findings).read(source)
            if table.tab is None:
                break
        elif table.tab is not None and (header or _first_row(table)):
            why = "it is hidden" if header else "no row names a character and dice column"
            findings.remarks.append(f"Left out sheet {quoted(table.tab)} of {name}: {why}.")
    if not found:
        starts = f"It starts with {quoted(first_row)}." if first_row else "It is empty."
        raise CampaignError(f"{name} has no header row with a character and a dice column. {starts}", columns.HINT)
    source.finish()
    return source


def _top(table: Table) -> list[tuple[int, list[str]]]:
    top: list[tuple[int, list[str]]] = []
    with suppress(CampaignError):  # split at the wrong delimiter, good CSV has stray quotes
        top.extend(islice(table.rows(), HEADER_WITHIN))
    return top


def _first_row(table: Table) -> str:
    return next((", ".join(filter(None, row)) for _, row in _top(table) if any(row)), "")


def _find_header(table: Table, chosen: Chosen) -> tuple[int, Columns] | None:
    for number, row in _top(table):
        if found := columns.find_columns(row, chosen):
            return number, found
    return None


class _Sheet:
    """Reads one table from the top. A blank session or date continues the one above it."""

    def __init__(
        self, name: str, table: Table, header: tuple[int, Columns], layout: Layout, findings: Findings
    ) -> None:
        self.table, self.findings = table, findings
        self.header_row, self.columns = header
        self.name = name if table.tab is None else f"{name}, sheet {quoted(table.tab)}"
        self.order = layout.dates or self._date_order()
        self.headings = layout.columns.get("session") != ""
        self.session: int | None = None
        self.time: datetime | None = None
        for heading in (table.tab or "", *("".join(row) for _, row in _top(table)[: self.header_row - 1])):
            self._follow_heading(heading)

    def read(self, source: Source) -> None:
        if self.columns.unread:
            self.findings.remarks.append(
                f"Columns of {self.name} that were not read: {listed(self.columns.unread)}. "
                "--column FIELD=HEADER reads one."
            )
        within = f"{self.name}, row"
        for number, row in self._body():
            where = Where(within, number)
            try:
                if record := self._record(where, row):
                    source.add(record._replace(time=self._carried_time(record)), _content(record))
            except CampaignError as error:
                self.findings.bad.append(BadRow(where, error.message, error.hint))

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        place, header = self.columns.places["character"], self.columns.header
        for number, row in islice(self.table.rows(), self.header_row, None):
            repeated = row[place : place + 1] == [header[place]] and row[:2] == header[:2]
            if not repeated and "".join(row).strip(" \t\x1a\xa0-"):
                yield number, row

    def _cells(self, row: list[str]) -> dict[str, str]:
        return {
            field: unguarded(row[place]).strip() if field in _FREE_TEXT else cells.plain(unguarded(row[place]))
            for field, place in self.columns.places.items()
            if place < len(row)
        }

    def _date_order(self) -> str | None:
        places = [place for field, place in self.columns.places.items() if field in ("date", "time")]
        texts = (row[place] for _, row in self._body() for place in places if place < len(row))
        return next(filter(None, map(dates.order_shown, texts)), None) if places else None

    def _follow_heading(self, text: str) -> bool:
        session = cells.session_heading(text) if self.headings else None
        if session is not None:
            self._enter(session)
        return session is not None

    def _enter(self, session: int) -> None:
        if session != self.session:
            self.session, self.time = session, None

    def _record(self, where: Where, row: list[str]) -> Record | None:
        cell = self._cells(row).get
        faces = [face for place in self.columns.dice if place < len(row) and (face := cells.plain(row[place]))]
        filled = [text.strip() for text in row if text.strip()]
        if len(filled) == 1 and self._follow_heading(filled[0]):
            return None
        # A title, a line of totals, or a row of formulas that waits for its roll.
        summary = name_key(filled[0][:20]).rstrip(":") in _SUMMARIES and filled[0] != cell("note")
        rolled = faces or any(cell(field, "") not in ("", "0") for field in ("sum", "total"))
        if summary or not (rolled or (cell("character") and len(filled) > 1)):
            self._leave(where, cell("session", ""), cell("date", ""))
            return None
        if self.table.tab is None and "".join(row[len(self.columns.header) :]).strip():
            raise CampaignError(
                f"{quoted(','.join(row))} has more cells than the header.",
                "Put quotation marks around a cell that holds commas.",
            )
        for field in ("character", "trait"):  # any other field refuses an error as it is read
            cells.refuse_error(cell(field, ""), field)
        if session := cell("session"):
            self._enter(cells.session(session))
        # One number where the dice would be is their sum.
        summed = len(faces) == 1 and len(faces[0]) <= 2 and is_number(faces[0])
        return Record(
            where,
            intern(cell("character", "")),
            time=self._time(cell("date", ""), cell("time", "")),
            session=self.session,
            secret=cells.is_secret(cell("secret", ""))
            or ("public" in self.columns.places and cells.is_secret(cell("public", ""), False)),
            dice=cells.dice(" ".join(faces)) if faces and not summed else (),
            trait=cell("trait") or None,
            rating=cell("rating") or None,
            difficulty=cell("difficulty") or None,
            modifier=cells.number(cell("modifier", ""), "modifier"),
            sum=cells.number(faces[0] if summed else cell("sum", ""), "sum"),
            total=cells.number(cell("total", ""), "total"),
            outcome=cell("outcome") or None,
            veiled=bool(cell("automatic") and not summed and faces)
            and not any(map(cell, ("sum", "rating", "difficulty"))),
            note=cell("note", "").replace("\r\n", "\n") or None,
        )

    def _leave(self, where: Where, session: str, date: str) -> None:
        """A row with no roll may still say when the rolls below it were made."""
        self.findings.skip(NO_ROLL, where)
        with suppress(CampaignError):
            if is_number(session):
                self._enter(cells.session(session))
            self.time = self._time(date, "") or self.time

    def _time(self, date: str, time: str) -> datetime | None:
        """A time column holds whole timestamps, or the time of day on the date beside or above it."""
        if dates.is_clock(date):
            date, time = "", date
        if not dates.is_clock(time):
            text = date or (time if len(time) >= len("2024-1-2") and "date" not in self.columns.places else "")
            return dates.parse_date(text, self.order) if text else None
        day = dates.parse_date(date, self.order) if date else self.time
        return day and dates.parse_date(f"{day.date()} {time}", None).replace(tzinfo=day.tzinfo)

    def _carried_time(self, record: Record) -> datetime | None:
        time = record.time or self.time
        if time and record.secret:  # it hands on its day and no more: the hour is part of the secret
            if self.time is None or self.time.date() != time.date():
                self.time = time.replace(hour=0, minute=0, second=0)
        else:
            self.time = time
        return time and dates.zoned(time)


def _content(record: Record) -> tuple[object, ...]:
    """What the cells mean, so that saving the sheet another way changes no key."""
    names = (name_key(text or "") for text in (record.speaker, record.trait, record.rating, record.difficulty))
    throw = record.dice or (record.total if record.sum is None else record.sum)
    time = record.time and record.time.isoformat()
    return (
        *names,
        record.session,
        time,
        record.modifier or 0,
        throw,
        " ".join((record.note or "").split()),
        record.secret,
    )
