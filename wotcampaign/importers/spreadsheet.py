"""A table's rows as roll records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice, repeat
from sys import intern
from typing import NamedTuple

from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import cells, columns, dates
from wotcampaign.importers.columns import Columns, Headers
from wotcampaign.importers.record import BadRow, Exported, Findings, Record, Source, Where, digest
from wotcampaign.importers.tables import Covered, Table
from wotcampaign.text import as_word, is_number, listed, name_key, quoted, unguarded

HEADER_WITHIN = 100  # rows from the top
LARGEST_MODIFIER = 5  # that most of a sheet's are likely to be
NO_ROLL = "a row that holds no roll"
_SUMMARIES = ("total", "totals", "grand total", "subtotal", "sum", "average")
_FREE_TEXT = ("character", "note", "call", "reason", "known as")
_exported = lru_cache(maxsize=256)(Exported)  # shared, as a long sheet has many alike


class Layout(NamedTuple):
    """What the user says of a file that it does not say itself."""

    headers: Headers
    dates: str | None = None  # "dmy" or "mdy"
    source: str | None = None  # the name that a spreadsheet goes by, if not its file's
    format: str | None = None
    encoding: str | None = None


def read_spreadsheet(name: str, stem: str, tables: Iterable[Table], layout: Layout, findings: Findings) -> Source:
    # With no extension in its identity, a sheet saved again in another format is the same source.
    source = Source(name, f"sheet-{digest(name_key(layout.source or stem))[:10]}")
    source.open_scope()
    found, first_row, seen = False, "", set[str]()
    for table in tables:
        top: list[list[str]] = []
        with suppress(CampaignError):  # split at the wrong delimiter, good CSV has stray quotes
            top.extend(_as_typed(row) for _, row in islice(table.rows(), HEADER_WITHIN))
        start = next((", ".join(filter(None, row)) for row in top if any(row)), "")
        first_row = first_row or start
        seen.update(name_key(cell[:100]) for row in top for cell in row)
        if header := None if table.hidden else next(filter(None, map(layout.headers.find, top)), None):
            found = True
            _Sheet(name, table, top[: top.index(header.header)], header, layout, findings).read(source)
            if table.tab is None:
                break
        elif table.tab is not None and start:
            why = "it is hidden" if table.hidden else "no row names a character and dice column"
            findings.remarks.append(f"Left out sheet {quoted(table.tab)} of {name}: {why}.")
    if not found:
        for chosen in filter(None, chain(*layout.headers.chosen.values())):
            if seen.isdisjoint(map(name_key, (chosen, *chosen.split(",")))):
                raise CampaignError(f"{name} has no column {quoted(chosen)}.", f"It starts with {quoted(first_row)}.")
        sheets = Remedy("read characters' sheets from it", f"character import {as_word(name)}")
        starts = f"It starts with {quoted(first_row)}." if first_row else "It is empty."
        raise CampaignError(
            f"{name} has no header row with a character and a dice column. {starts}", columns.HINT + "\n", sheets
        )
    return source


def _as_typed(row: list[str]) -> list[str]:
    """With each merged cell's value only in its first cell."""
    return ["" if type(cell) is Covered else cell for cell in row] if Covered in map(type, row) else row


@lru_cache(maxsize=1024)
def _free(cell: str) -> str:
    return unguarded(cell).strip()


@lru_cache(maxsize=16384)
def _value(cell: str) -> str:
    return cells.plain(unguarded(cell))


class _Sheet:
    """Reads one table from the top. A blank session or date continues the one above it."""

    def __init__(
        self, name: str, table: Table, titles: list[list[str]], header: Columns, layout: Layout, findings: Findings
    ) -> None:
        self.table, self.columns, self.findings, self.skip = table, header, findings, len(titles) + 1
        self.name = name if table.tab is None else f"{name}, sheet {quoted(table.tab)}"
        shown = map(dates.order_shown, self._values(header.places.get("date"), header.places.get("time")))
        self.order = layout.dates or next(filter(None, shown), None)
        self.headings = not layout.headers.left_out("session")
        self.undated = header.places.keys().isdisjoint(("date", "time", "session"))
        self.session: int | None = None
        self.time: datetime | None = None
        self.secret = False  # from here down
        self._readers = [(field, at, _free if field in _FREE_TEXT else _value) for field, at in header.places.items()]
        # Any other cell may say in words that its row is secret. A name may be Whisper, so there it takes brackets.
        self._names = [header.places[field] for field in ("character", "trait") if field in header.places]
        figures = {*header.places.values(), *header.dice, *header.marks} - {header.places.get("note")}
        self._prose = [at for at in range(len(header.header)) if at not in figures]
        self._marks = [(at, field != "public") for at, field in header.marks.items() if field != "ignore"]
        self._secret_below([table.tab or ""], cells.speaks_of_secrecy)
        for row in ([table.tab or ""], *titles):
            self._secret_below(row)
            self._follow_heading(" ".join(filter(None, row)))
        if "modifier" not in layout.headers.chosen and header.places.keys().isdisjoint(("rating", "total")):
            self._refuse_ratings_as_modifiers(header.places.get("modifier"))

    def read(self, source: Source) -> None:
        header, remarks = self.columns.header, self.findings.remarks
        for place in (place for place, field in self.columns.marks.items() if field == "visibility"):
            values = set(self._values(place))
            # Blanks are plainly public only beside rows that are marked secret.
            if any(map(cells.is_yes_or_no, values)) or ("" in values and any(map(cells.is_public, values))):
                raise columns.unclear(header[place], "has a yes, a no or a blank that could mean either")
        if unread := listed(header[place].strip() for place in self.columns.unread):
            remarks.append(f"Columns of {self.name} that were not read: {unread}. --column FIELD=HEADER reads one.")
        remarks += (f"A roll with anything under {quoted(header[at])} is secret." for at in self.columns.for_the_gm)
        within = f"{self.name}, row"
        for number, row in self._body():
            where = Where(within, number)
            try:
                typed, shown = _as_typed(row), self._cells(row)
                if record := self._record(where, row, typed, shown):
                    content = self._content(record, shown if typed is row else self._cells(typed))
                    flipped = int(digest((*content, not record.secret)), 16)
                    source.add(record, (*content, record.secret), time=self._carried_time(record), flipped=flipped)
            except CampaignError as error:
                self.findings.bad.append(BadRow(where, error.message, error.hint))

    def _refuse_ratings_as_modifiers(self, place: int | None) -> None:
        """They would be added to the ratings on the sheets."""
        large = [int(value) > LARGEST_MODIFIER for value in self._values(place) if is_number(value) and value.isascii()]
        if place is not None and sum(large) > max(len(large) / 2, 1):
            header = self.columns.header[place]
            raise CampaignError(
                f"The column {quoted(header)} of {self.name} has numbers as large as ratings.",
                Remedy("take them as the ratings", f"--column {as_word('rating=' + header)}"),
                Remedy("add them to the ratings on the sheets", f"--column {as_word('modifier=' + header)}"),
            )

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        place, header = self.columns.places["character"], self.columns.header
        for number, row in islice(self.table.rows(), self.skip, None):
            repeated = row[place : place + 1] == [header[place]] and (
                row[:2] == header[:2] or type(row[place]) is Covered
            )
            if not repeated and "".join(_as_typed(row)).strip(" \t\x1a\xa0-"):
                yield number, row

    def _values(self, *places: int | None) -> Iterator[str]:
        wanted = [place for place in places if place is not None]
        return (cells.plain(row[at]) for _, row in (self._body() if wanted else ()) for at in wanted if at < len(row))

    def _cells(self, row: list[str]) -> dict[str, str]:
        row = [*row, *[""] * (len(self.columns.header) - len(row))]
        return {field: read(row[place]) for field, place, read in self._readers}

    def _follow_heading(self, text: str) -> bool:
        session = cells.session_heading(text) if self.headings else None
        if session is not None:
            self._enter(session)
        # A session's heading, or the title under it, may be all that dates its rolls.
        if self.session is not None and self.undated and (day := dates.day_in(text)):
            self.time = day
        return session is not None

    def _secret_below(self, titles: Iterable[str], says_so: Callable[[str], bool] = cells.marks_a_secret) -> None:
        if not self.secret and (title := next(filter(says_so, titles), None)):
            self.findings.remarks.append(f"Every roll under {quoted(title)} in {self.name} is secret.")
            self.secret = True

    def _enter(self, session: int) -> None:
        if session != self.session:
            self.session, self.time = session, None

    def _record(self, where: Where, row: list[str], typed: list[str], shown: dict[str, str]) -> Record | None:
        cell = shown.get
        faces = [face for place in self.columns.dice if place < len(row) and (face := cells.plain(typed[place]))]
        filled = list(filter(None, map(str.strip, typed)))
        if len(filled) == 1 and self._follow_heading(filled[0]):
            self._secret_below(filled)
            return None
        # A title, a line of totals, a row of formulas that waits for its roll, or the rest of a merged roll.
        summary = name_key(filled[0][:20]).rstrip(":") in _SUMMARIES and filled[0] != cell("note")
        rolled = faces or any(cell(field, "") not in ("", "0") for field in ("sum", "total"))
        thrown = self.columns.dice or [self.columns.places.get("sum", self.columns.places.get("total", len(row)))]
        merged = thrown[0] < len(row) and row[thrown[0]] != typed[thrown[0]]
        if summary or merged or not (rolled or (cell("character") and len(filled) > 1)):
            self._leave(where, cell("session", ""), cell("date", ""))
            self._secret_below(filled)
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
        veiled, graded = cells.is_secret(cell("veiled", "")), any(map(cell, ("sum", "rating", "difficulty")))
        faces_only = bool(cell("automatic") and faces and not summed and not graded)
        return Record(
            where,
            intern(cell("character", "")),
            time=self._time(cell("date", ""), cell("time", "")),
            session=self.session,
            secret=self._is_secret(row),
            dice=cells.dice(" ".join(faces)) if faces and not summed else (),
            trait=cell("trait") or None,
            rating=cell("rating") or None,
            difficulty=cell("difficulty") or None,
            modifier=cells.number(cell("modifier", ""), "modifier"),
            sum=cells.number(faces[0] if summed else cell("sum", ""), "sum"),
            total=cells.number(cell("total", ""), "total"),
            note=cell("note", "").replace("\r\n", "\n") or None,
            exported=_exported(
                *map(cell, ("outcome", "reason", "call", "known as"), repeat("")), veiled and not faces_only, faces_only
            ),
        )

    def _is_secret(self, row: list[str]) -> bool:
        row = [*row, *[""] * (len(self.columns.header) - len(row))]
        marks = [cells.is_secret(cells.plain(row[at]), yes) for at, yes in self._marks]  # each is checked
        words = [row[at] for at in self._prose] + row[len(self.columns.header) :]
        words += [row[at] for at in self._names if row[at].rstrip().endswith((")", "]"))]
        return (
            any(marks)
            or self.secret
            or any(cells.plain(row[at]) for at in self.columns.for_the_gm)
            or any(map(cells.marks_a_secret, words))
        )

    def _leave(self, where: Where, session: str, date: str) -> None:
        """A row with no roll may still say when the rolls below it were made."""
        self.findings.skip(NO_ROLL, where)
        with suppress(CampaignError):
            if is_number(session):
                self._enter(cells.session(session))
            self.time = self._time(date, "") or self.time

    def _time(self, date: str, time: str, zones: bool = True) -> datetime | None:
        """A time column holds whole timestamps, or the time of day on the date beside or above it."""
        if dates.is_clock(date, zones):
            date, time = "", date
        if not dates.is_clock(time, zones):
            text = date or (time if len(time) >= len("2024-1-2") and "date" not in self.columns.places else "")
            return dates.parse_date(text, self.order, zones) if text else None
        day = dates.parse_date(date, self.order, zones) if date else self.time
        if day and not (date or zones) and day.tzname() in dates.ZONES:
            day = day.replace(tzinfo=None)
        at = day and dates.parse_date(f"{day.date()} {time}", None, zones)
        return day and at and at.replace(tzinfo=at.tzinfo or day.tzinfo)

    def _carried_time(self, record: Record) -> datetime | None:
        time = record.time or self.time
        if time and record.secret:  # it hands on its day and no more: the hour is part of the secret
            if self.time is None or self.time.date() != time.date():
                self.time = time.replace(hour=0, minute=0, second=0)
        else:
            self.time = time
        return time and dates.zoned(time)

    def _content(self, record: Record, typed: dict[str, str]) -> tuple[object, ...]:
        """What the cells mean, so that saving the sheet another way changes no key. Logs hold it, so it is fixed.

        A merged cell counts once, as it does in a CSV.
        """
        cell, time = typed.get, record.time
        with suppress(CampaignError):
            time = self._time(cell("date", ""), cell("time", ""), zones=False)
        names = map(name_key, (record.speaker, *(cell(field, "") for field in ("trait", "rating", "difficulty"))))
        modifier, note = record.modifier if cell("modifier") else 0, " ".join(cell("note", "").split())
        return *names, record.session, time and time.isoformat(), modifier, record.throw, note
