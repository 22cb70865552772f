"""From paths to sources: what each file is, told by its content."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, starmap, tee
from pathlib import Path
from typing import Any, TextIO

from wotcampaign import files, limits
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import foundry, roll20, roll20_page, tables
from wotcampaign.importers.chat import Stored, add_messages
from wotcampaign.importers.markup import BLOCK, json_items, parse_json
from wotcampaign.importers.record import Findings, Source, Where
from wotcampaign.importers.spreadsheet import Layout, read_spreadsheet
from wotcampaign.text import listed, quoted

FORMATS = ("csv", "tsv", "xlsx", "ods", "foundry", "roll20")
GET_JSON = (
    "As the GM, run a script macro in Foundry 0.8 or later and import the file that it saves: "
    "(foundry.utils.saveDataToFile ?? saveDataToFile)"
    '(JSON.stringify(game.messages.contents), "application/json", "chat.json")'
)

_TEXT_EXPORT = re.compile(r"\s*\[\d+/\d+/\d{4}, \d+:\d\d:\d\d")
_HTML = re.compile(r"\s*<[!?a-zA-Z]")
_PASTED_WITH = re.compile(r"^(?:```|//).*", re.MULTILINE)  # a fence or a comment, around JSON that was copied
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{])')
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_LEVELDB_FILE = re.compile(r"CURRENT|MANIFEST-\d+|\d{6}\.(?:ldb|log)")

Chat = tuple[str, Iterable[Stored]]  # the tabletop's name, and its messages


def read_sources(paths: Sequence[Path], layout: Layout, findings: Findings) -> list[Source]:
    if layout.format not in (None, *FORMATS):
        raise CampaignError(f"There is no format {quoted(str(layout.format))}.", f"Choose {listed(FORMATS, 'or')}.")
    sources: dict[str, Source] = {}
    for path in paths:
        with _reading(path, layout.encoding), ExitStack() as stack:
            if chat := _folder(path, layout) if path.is_dir() else _chat(path, layout, findings, stack):
                source = Source(chat[0], chat[0].lower())
                add_messages(sources.setdefault(source.prefix, source), chat[1], findings)
                continue
        found = read_spreadsheet(path.name, path.stem, read_tables(path, layout.encoding, findings), layout, findings)
        if (other := sources.setdefault(found.prefix, found)) is not found:
            raise CampaignError(
                f"{other.name} and {found.name} go by one name, so they count as one spreadsheet.",
                "Import them one at a time. If their rolls differ, give each its own --source NAME.",
            )
    return list(sources.values())


def read_tables(path: Path, encoding: str | None, findings: Findings) -> Iterable[tables.Table]:
    """A workbook's tabs, or a text file split at each delimiter."""
    with _reading(path, encoding), path.open("rb") as stream:
        data = files.read_limited(stream, path.name)
    if data.startswith(tables.WORKBOOK_STARTS):
        return tables.workbook_tables(data, path.name)
    return tables.csv_tables(_text(data, path.name, encoding, findings), path.name)


@contextmanager
def _reading(path: Path, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CampaignError(f"Cannot read {path}: {error.strerror}.", "Check the file's name.") from None
    except UnicodeError:
        raise files.not_text(path.name, encoding) from None


def _text(data: bytes, name: str, encoding: str | None, findings: Findings) -> str:
    def guessed(page: str, text: str) -> None:
        words = {found[0]: None for found in re.finditer(r"[^\s,;|\"<>]+", text) if not found[0].isascii()}
        names = listed(sorted((word[:40] for word in words), key=lambda word: not word[0].isupper()))
        findings.remarks.append(
            f"{name} does not say how it is encoded. It was read as {page}, which gives: {names}. "
            "If that is wrong, undo, and add --encoding NAME, such as cp1252 (Western), cp1250 (Central European) "
            "or cp1251 (Cyrillic)."
        )

    if data.startswith(files.SQLITE_HEADER):
        raise CampaignError(
            f"{name} is a database.", Remedy("get another campaign's rolls", "export --format csv --gm")
        )
    if not (text := files.decode(data, name, encoding, guessed)).strip():
        raise CampaignError(f"{name} is empty.", "Save or export it again.")
    if "\0" in text[:4]:
        raise CampaignError(f"{name} is not text in a known encoding.", Remedy("name it", "--encoding utf-16-le"))
    return text


def _chat(path: Path, layout: Layout, findings: Findings, stack: ExitStack) -> Chat | None:
    """None for a spreadsheet."""
    name, format, encoding = path.name, layout.format, layout.encoding
    if _LEVELDB_FILE.fullmatch(name) and _is_leveldb(path.parent):
        raise _leveldb(path.parent)
    head = (file := stack.enter_context(path.open("rb"))).read(BLOCK)
    # Enough to tell its kind by, whatever its code page.
    start = _PASTED_WITH.sub("", head.decode(unicode := json.detect_encoding(head), "replace"))
    if _TEXT_EXPORT.match(start) and format in (None, "foundry"):
        raise CampaignError(f"{name} is Foundry's text export, which shows no dice and marks no secrets.", GET_JSON)
    is_page = format in (None, "roll20") and _HTML.match(start)
    if not (is_page or format in ("foundry", "roll20") or (format is None and _JSON.match(start))):
        return None
    file.seek(0)
    text: TextIO
    if 4 * BLOCK < path.stat().st_size <= limits.FILE:  # too long to hold; only a program writes one, and in Unicode
        files.decode(bytes(4), name, encoding)  # which refuses an unknown name
        text = io.TextIOWrapper(file, encoding or unicode)
    else:
        whole = _text(files.read_limited(file, name), name, encoding, findings)
        text = io.StringIO(whole if is_page else _PASTED_WITH.sub("", whole), None)
    if is_page:
        return "Roll20", roll20_page.read_page(text, name)
    if _is_leveldb(newer := path.with_suffix("")):
        findings.remarks.append(f"{name} stops where Foundry 11 began: later rolls are in {newer}. {GET_JSON}")
    items, ahead = tee(_lines(text, name) if _JSON_LINES.match(start) else _items(text, name))
    for _, raw in ahead:
        if format != "foundry" and roll20.is_page(raw):
            return "Roll20", (message for where, page in items for message in roll20.stored(where.within, page))
        if format != "roll20" and foundry.is_message(raw):
            return "Foundry", starmap(foundry.stored, items)
    if next(items, None):
        raise CampaignError(
            f"{name} is JSON, but holds no {format.title() if format else 'Foundry or Roll20'} chat messages.",
            Remedy("restore a campaign's own JSONL export", "init FILE --from LOG.jsonl"),
        )
    return "Foundry", ()


def _lines(text: TextIO, name: str) -> Iterator[tuple[Where, Any]]:
    within = f"{name}, line"
    for number, line in enumerate(text, 1):
        try:
            if line.strip():
                yield Where(within, number), parse_json(line, "The line")
        except CampaignError as error:
            yield Where(within, number), error


def _items(text: TextIO, name: str) -> Iterator[tuple[Where, Any]]:
    within = f"{name}, message"
    return ((Where(within, number), raw) for number, raw in enumerate(json_items(text, name), 1))


def _folder(folder: Path, layout: Layout) -> Chat:
    """A JSON file for each message, as Foundry's command line unpacks them."""

    def stored() -> Iterator[Stored]:
        for name in sorted(path.name for path in folder.glob("*.json")):
            with (folder / name).open("rb") as file:
                text = io.StringIO(files.decode(files.read_limited(file, name), name, layout.encoding))
            yield from (foundry.stored(where, raw) for where, raw in _items(text, name) if foundry.is_message(raw))

    if first := next(messages := stored(), None):
        return "Foundry", chain([first], messages)
    for place in (folder, folder / "messages", folder / "data" / "messages"):
        if _is_leveldb(place):
            raise _leveldb(place)
    raise CampaignError(f"The folder {folder} holds no Foundry messages as JSON files.", "Name the files to import.")


def _is_leveldb(folder: Path) -> bool:
    return (folder / "CURRENT").is_file()


def _leveldb(folder: Path) -> CampaignError:
    return CampaignError(f"{folder} is Foundry's LevelDB database. Its messages are needed as JSON.", GET_JSON)
