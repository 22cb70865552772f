"""From paths to sources: what each file is, told by its content."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from wotcampaign import files
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers import foundry, roll20, roll20_page, tables
from wotcampaign.importers.chat import Message, add_messages
from wotcampaign.importers.markup import parse_json
from wotcampaign.importers.record import BadRow, Findings, Source, Where
from wotcampaign.importers.spreadsheet import Layout, read_spreadsheet
from wotcampaign.text import listed, quoted

FORMATS = ("csv", "tsv", "xlsx", "ods", "foundry", "roll20")
GET_JSON = (
    "As the GM, run a script macro in Foundry and import the file that it saves: "
    "(foundry.utils.saveDataToFile ?? saveDataToFile)"
    '(JSON.stringify(game.messages.contents), "application/json", "chat.json")'
)

_TEXT_EXPORT = re.compile(r"\s*\[\d+/\d+/\d{4}, \d+:\d\d:\d\d")
_JSON = re.compile(r'\s*(?:(?:```|//).*\s)?(?:\{\s*["}]|\[\s*[\[\]{])')  # even if pasted with a line above it
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_LEVELDB_FILE = re.compile(r"CURRENT|MANIFEST-\d+|\d{6}\.(?:ldb|log)")


def read_sources(paths: Sequence[Path], format: str | None, layout: Layout, findings: Findings) -> list[Source]:
    if format not in (None, *FORMATS):
        raise CampaignError(f"There is no format {quoted(str(format))}.", f"Choose {listed(FORMATS, 'or')}.")
    sources: dict[str, Source] = {}
    for path in paths:
        try:
            found = _read_folder(path, findings) if path.is_dir() else _read_file(path, format, layout, findings)
        except OSError as error:
            raise CampaignError(f"Cannot read {path}: {error.strerror}.", "Check the file's name.") from None
        if isinstance(found, Source):
            if (other := sources.setdefault(found.prefix, found)) is not found:
                raise CampaignError(
                    f"{other.name} and {found.name} go by one name, so they count as one spreadsheet.",
                    "Import them one at a time. If their rolls differ, give each its own --source NAME.",
                )
        else:
            tabletop, messages = found
            source = Source(tabletop, tabletop.lower())
            add_messages(sources.setdefault(source.prefix, source), messages, findings)
    return list(sources.values())


def read_tables(path: Path, encoding: str | None, findings: Findings) -> Iterable[tables.Table]:
    """A workbook's tabs, or a text file split at each delimiter."""
    try:
        data = _bytes(path)
    except OSError as error:
        raise CampaignError(f"Cannot read {path}: {error.strerror}.", "Check the file's name.") from None
    if data.startswith(tables.WORKBOOK_STARTS):
        return tables.workbook_tables(data, path.name)
    return tables.csv_tables(data.decode(encoding) if encoding else files.decode(data, path.name), path.name)


Chat = tuple[str, Iterable[Message]]  # the tabletop's name, and its messages


def _read_file(path: Path, format: str | None, layout: Layout, findings: Findings) -> Source | Chat:
    name = path.name
    if _LEVELDB_FILE.fullmatch(name) and _is_leveldb(path.parent):
        raise _leveldb(path.parent)
    data = _bytes(path)
    if format in ("xlsx", "ods") or (format is None and data.startswith(tables.WORKBOOK_STARTS)):
        return read_spreadsheet(name, path.stem, tables.workbook_tables(data, name), layout, findings)
    if data.startswith(files.SQLITE_HEADER):
        raise CampaignError(
            f"{name} is a database.", Remedy("get another campaign's rolls", "export --format csv --gm")
        )
    text = files.decode(data, name)
    del data
    if not text or text.isspace():
        raise CampaignError(f"{name} is empty.", "Save or export it again.")
    if _TEXT_EXPORT.match(text) and format in (None, "foundry"):
        raise CampaignError(f"{name} is Foundry's text export, which shows no dice and marks no secrets.", GET_JSON)
    if format in (None, "roll20") and re.match(r"\s*<[!?a-zA-Z]", text):
        return "Roll20", roll20_page.read_page(text, name, findings)
    if format in ("foundry", "roll20") or (format is None and _JSON.match(text)):
        if _is_leveldb(newer := path.with_suffix("")):
            findings.remarks.append(f"{name} stops where Foundry 11 began: later rolls are in {newer}. {GET_JSON}")
        return _read_json(text, name, format, findings)
    splits = tables.csv_tables(text, name)
    del text
    return read_spreadsheet(name, path.stem, splits, layout, findings)


def _read_json(text: str, name: str, format: str | None, findings: Findings) -> Chat:
    if _JSON_LINES.match(text):
        if any(foundry.messages_in([raw]) for _, raw in _json_lines(text, name, Findings())):
            return "Foundry", foundry.read_messages(_json_lines(text, name, findings), findings)
    else:
        document = parse_json(text, name)
        if format != "foundry" and roll20.is_archive(document):
            return "Roll20", roll20.read_archive(document, name, findings)
        if format != "roll20" and (messages := foundry.messages_in(document)) is not None:
            return "Foundry", foundry.read_messages(_numbered(messages, name), findings)
    raise CampaignError(
        f"{name} is JSON, but holds no {format.title() if format else 'Foundry or Roll20'} chat messages.",
        Remedy("restore a campaign's own JSONL export", "init FILE --from LOG.jsonl"),
    )


def _json_lines(text: str, name: str, findings: Findings) -> Iterator[tuple[Where, Any]]:
    for number, line in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", text), 1):
        where = Where(f"{name}, line", number)
        try:
            if line[0].strip():
                yield where, parse_json(line[0], "The line")
        except CampaignError as error:
            findings.bad.append(BadRow(where, error.message))


def _numbered(messages: list[Any], name: str) -> Iterator[tuple[Where, Any]]:
    return ((Where(f"{name}, message", number), raw) for number, raw in enumerate(messages, 1))


def _read_folder(folder: Path, findings: Findings) -> Chat:
    """A JSON file for each message, as Foundry's command line unpacks them."""
    stored: list[tuple[Where, Any]] = []
    for path in sorted(folder.glob("*.json")):
        document = parse_json(files.decode(_bytes(path), path.name), path.name)
        stored += _numbered(foundry.messages_in(document) or [], path.name)
    if stored:
        return "Foundry", foundry.read_messages(stored, findings)
    for place in (folder, folder / "messages", folder / "data" / "messages"):
        if _is_leveldb(place):
            raise _leveldb(place)
    raise CampaignError(f"The folder {folder} holds no Foundry messages as JSON files.", "Name the files to import.")


def _bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return files.read_limited(stream, path.name)


def _is_leveldb(folder: Path) -> bool:
    return (folder / "CURRENT").is_file()


def _leveldb(folder: Path) -> CampaignError:
    return CampaignError(f"{folder} is Foundry's LevelDB database. Its messages are needed as JSON.", GET_JSON)
