"""HTML and JSON from other programs, refused when nested deeper than any chat log is."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import ValidationError
from selectolax.lexbor import LexborHTMLParser, LexborNode

from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

DEEPEST = 1_000
ROLL_MARK = "\ue000"  # a private-use character: where an inline roll stood in a message's text

_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)", re.IGNORECASE)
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


def lift_rolls(nodes: Sequence[LexborNode], read: Callable[[LexborNode], Any]) -> list[Any]:
    """Read each inline roll, and leave a ROLL_MARK in its place."""
    rolls = [read(node) for node in nodes]
    for node in reversed(nodes):
        node.replace_with(ROLL_MARK)
    return rolls


def inline_labels(text: str, count: int) -> list[str]:
    """A lone inline roll is labelled by its whole message; each of several, by the words before it."""
    parts = text.split(ROLL_MARK)
    return [" ".join(parts)] if count == 1 else [*parts[:-1], *[""] * count][:count]
