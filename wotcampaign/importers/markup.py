"""HTML and JSON from other programs, refused when nested deeper than any chat log is."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from pydantic import ValidationError
from selectolax.lexbor import LexborHTMLParser, LexborNode

from wotcampaign.campaign.imports import BREAK
from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

DEEPEST = 1_000
BLOCK = 2**20  # characters that are read at a time
ROLL_MARK = "\ue000"  # a private-use character: where an inline roll stood in a message's text

_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)", re.IGNORECASE)
_BLOCKS = "p, div, br, li, caption, th, td, h1, h2, h3, h4, h5, h6"
_NOT_SPACE = re.compile(r"\S")
_KEYED_BY_ID = re.compile(r'\{\s*"-')
_NEVER_CLOSED = frozenset(("br", "hr", "img", "input", "link", "meta", "p", "li", "td", "th", "tr", "option"))


def parse_html(text: str, what: str) -> LexborHTMLParser:
    # Parsing takes time in the square of the depth, so the depth is estimated first.
    unclosed, depth = Counter[str](), 0
    for tag in _TAG.finditer(text):
        name, step = tag[2].lower(), -1 if tag[1] else 1
        if name not in _NEVER_CLOSED and unclosed[name] + step >= 0:
            unclosed[name] += step
            depth += step
            if depth > DEEPEST:
                raise too_deep(what)
    return LexborHTMLParser(text)


def parse_json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise too_deep(what) from None
    except ValueError as error:
        raise CampaignError(f"{what} is not valid JSON: {error}.", "Export it again.") from None


def json_items(stream: TextIO, what: str) -> Iterator[Any]:
    """The messages of an array, of an archive module's "messages" or of Roll20's pages, one in memory at a time."""
    reader = _JsonReader(stream)
    try:
        yield from reader.items(outermost=True)
        if reader.peek():
            raise json.JSONDecodeError("Extra data", reader.text, reader.at)
    except RecursionError:
        raise too_deep(what) from None
    except UnicodeError:
        raise
    except ValueError as error:
        near = " ".join(reader.text[getattr(error, "pos", reader.at) :][:40].split())
        raise CampaignError(
            f"{what} is not valid JSON at {quoted(near) if near else 'its end'}.", "Export it again."
        ) from None


class _JsonReader:
    def __init__(self, stream: TextIO) -> None:
        self.stream, self.text, self.at, self.parse = stream, "", 0, json.JSONDecoder().raw_decode

    def items(self, outermost: bool = False) -> Iterator[Any]:
        if self.peek() == "[":
            for _ in self._members("]"):
                yield from self.items()
        elif self.peek() == "{" and (outermost or _KEYED_BY_ID.match(self.text, self.at)):
            rest: dict[str, Any] | None = {}
            for key in self._members("}"):
                if key == "messages" and self.peek() == "[":
                    rest = None  # which is about the archive
                    yield from self.items()
                elif isinstance(value := self._value(), dict) and "who" in value:
                    yield {key: value}
                elif rest is not None:
                    rest[key] = value
            yield from [rest] if rest else []
        else:
            yield self._value()

    def peek(self) -> str:
        while True:
            found = _NOT_SPACE.search(self.text, self.at)
            self.at = found.start() if found else len(self.text)
            if len(self.text) - self.at > 1000 or not self._read():
                return found[0] if found else ""

    def _read(self) -> bool:
        if more := self.stream.read(max(BLOCK, len(self.text) - self.at)):
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)

    def _value(self) -> Any:
        while True:
            self.peek()
            try:
                value, self.at = self.parse(self.text, self.at)
                return value
            except json.JSONDecodeError:
                if not self._read():
                    raise

    def _take(self, marks: str) -> str:
        if not (mark := self.peek()) or mark not in marks:
            raise ValueError(mark)
        self.at += 1
        return mark

    def _members(self, end: str) -> Iterator[str]:
        """Stops before each value, giving its key if it has one."""
        mark = self._take("[{")
        while mark != end:
            if self.peek() != end:
                yield (str(self._value()), self._take(":"))[0] if end == "}" else ""
            mark = self._take(f",{end}")


def too_deep(what: str) -> CampaignError:
    return CampaignError(f"{what} is nested too deeply.", "No chat log is; export it again.")


def cause(error: ValidationError | CampaignError) -> str:
    if isinstance(error, CampaignError):
        return error.message
    first = error.errors()[0]
    value = "" if first["type"] == "missing" else f" {quoted(str(first['input']))}"
    return f"The {'.'.join(map(str, first['loc'][-3:])) or 'value'}{value}: {first['msg'].lower()}."


def words(node: LexborNode | LexborHTMLParser | None) -> str:
    return " ".join(node.text(separator=" ").split()) if node else ""


def label_of(node: LexborNode | LexborHTMLParser) -> str:
    """Its words, with a BREAK wherever the page sets them apart."""
    for block in node.css(_BLOCKS):
        block.insert_before(BREAK)
        block.insert_after(BREAK)
    return words(node)


def inline_labels(page: LexborNode | LexborHTMLParser, rolls: Sequence[LexborNode]) -> list[str]:
    for node in reversed(rolls):
        node.replace_with(ROLL_MARK)
    return labels_in(label_of(page), len(rolls))


def labels_in(text: str, count: int) -> list[str]:
    """A lone inline roll is labelled by its whole message; each of several, by the words before it.

    Foundry's `[[5d6]]{Climbing}` is labelled by what is in the braces.
    """
    parts = re.sub(rf"{ROLL_MARK} ?\{{([^{{}}]*)\}}", rf"{BREAK}\1{ROLL_MARK}", text).split(ROLL_MARK)
    return [BREAK.join(parts)] if count == 1 else [*parts[:-1], *[""] * count][:count]
