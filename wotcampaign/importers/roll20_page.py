"""Roll20's chat archive as a saved page, or a part copied from one."""

import re
from base64 import b64decode
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from tempfile import SpooledTemporaryFile
from typing import TextIO

from selectolax.lexbor import LexborNode

from wotcampaign.errors import CampaignError
from wotcampaign.importers import roll20
from wotcampaign.importers.chat import ChatRoll, Message, Stored
from wotcampaign.importers.markup import BLOCK, inline_labels, json_items, parse_html, words
from wotcampaign.importers.record import Where
from wotcampaign.text import is_number

_MSGDATA = re.compile(r"""<script\b(?:(?!</?script).)*?\bmsgdata\s*=\s*["'](?=[\w+/])""", re.S | re.I)
_MESSAGE = re.compile(r"""<script\b.*?(?:</script|\Z)|(<div\b[^<>]*\bclass=["']?message\b)""", re.S | re.I)
_WHISPER = re.compile(r"\((To|From) (.*)\)")


def read_page(page: TextIO, name: str) -> Iterator[Stored]:
    """A whole page holds every message twice, and the data says more than its rendering."""
    within, empty = f"{name}, message", True
    for item in _archive(page, name):
        empty = empty and not roll20.is_page(item)
        yield from roll20.stored(within, item)
    if empty:
        page.seek(0)
        yield from _rendered(_messages(page, name), within)


def _archive(page: TextIO, name: str) -> Iterator[object]:
    text = ""
    while not (found := _MSGDATA.search(text)):
        if not (more := page.read(BLOCK)):
            return
        text = text[max(text.rfind("</script"), len(text) - BLOCK, 0) :] + more
    text = text[found.end() :]
    with SpooledTemporaryFile(8 * BLOCK) as unpacked:
        try:
            while not (end := re.search("[\"']", text)) and (more := page.read(BLOCK)):
                text = "".join(text.split())
                unpacked.write(b64decode(text[: len(text) // 4 * 4]))
                text = text[len(text) // 4 * 4 :] + more
            unpacked.write(b64decode(text[: end and end.start()]))
            unpacked.seek(0)
            yield from json_items(TextIOWrapper(unpacked, "utf-8"), f"The chat archive in {name}")
        except ValueError:
            raise CampaignError(f"The chat archive in {name} is damaged.", "Save the page again.") from None


def _messages(page: TextIO, name: str) -> Iterator[LexborNode]:
    """Parsed a part at a time, each ending where a message starts."""
    text, more, is_chat = "", " ", False
    while more:
        text += (more := page.read(max(BLOCK, len(text))))
        end = max((found.start() for found in _MESSAGE.finditer(text) if found[1]), default=0) if more else len(text)
        part, text = parse_html(text[:end], name), text[end:]
        is_chat = is_chat or part.css_first("div.message, #textchat") is not None
        yield from part.css("div.message")
    if not is_chat:
        raise CampaignError(
            f"{name} is a web page with no Roll20 chat in it.",
            'Open the game\'s chat archive, choose "Show on One Page", and save that page.',
        )


def _rendered(nodes: Iterator[LexborNode], within: str) -> Iterator[Stored]:
    # A message that follows another from the same speaker does not name them again.
    speaker, whisperer, speakers = "", "", set[str]()
    last_id, since, milliseconds = "", 0, None
    for node in nodes:
        kinds = set((node.attributes.get("class") or "").split())
        secret = not kinds & roll20.PUBLIC_KINDS or bool(kinds & {"private", "whisper"})
        by = words(node.css_first(".by")).removesuffix(":")
        if whisper := _WHISPER.fullmatch(by):
            # "(To Name)" names the listener: the page does not say who spoke.
            who = whisperer = whisper[2] if whisper[1] == "From" else ""
            secret = True
        elif by:
            who = speaker = by
            speakers |= set() if secret else {by}
        elif kinds & {"emote", "desc"}:
            text = words(node)
            who = max((known for known in speakers if text.startswith(f"{known} ")), key=len, default="")
        else:
            who = whisperer if "whisper" in kinds else speaker
        id = node.attributes.get("data-messageid")
        last_id, since = (id, 0) if id else (last_id, since + 1)
        time = roll20.time_of(id or "") or milliseconds
        milliseconds = milliseconds if secret else time
        id = id or f"{last_id}+{since}"
        yield Where(within, id), id, partial(_message, Message(who, time, secret, ()), node)


def _message(message: Message, node: LexborNode) -> Message | None:
    return message._replace(rolls=rolls) if (rolls := _rolls(node)) else None


def _rolls(node: LexborNode) -> list[ChatRoll]:
    if formula := words(node.css_first("div.formula")):
        private, _, typed = formula.rpartition("rolling ") if formula.startswith("(") else ("", "", formula)
        faces, total = _faces(node.css(".diceroll .didroll")), _number(words(node.css_first(".rolled")))
        return [roll20.chat_roll(typed.removeprefix("rolling "), faces, total)._replace(secret=bool(private))]
    for heading in reversed(node.css(".by, .tstamp")):
        heading.replace_with(" ")
    spans: dict[str, LexborNode] = {}
    for span in node.css(".inlinerollresult"):
        if "basicdiceroll" in _tip(span) and spans.setdefault(_tip(span), span) is not span:
            span.replace_with(" ")  # $[[0]] shows one roll again
    rolls = list(map(_inline, spans.values()))
    labels = inline_labels(node, list(spans.values()))
    return [roll._replace(label=label) for roll, label in zip(rolls, labels, strict=True)]


def _tip(span: LexborNode) -> str:
    return span.attributes.get("title") or span.attributes.get("original-title") or ""


def _inline(span: LexborNode) -> ChatRoll:
    """Its tooltip is HTML too: `Rolling 5d6+12 = (<span>6</span>+…)+12`."""
    tip = parse_html(_tip(span), "An inline roll")
    formula = words(tip).removeprefix("Rolling ").rpartition(" = ")[0]
    return roll20.chat_roll(formula, _faces(tip.css(".basicdiceroll")), _number(words(span)))


def _faces(dice: list[LexborNode]) -> list[int]:
    return [_number(words(die)) or 0 for die in dice]


def _number(text: str) -> int | None:
    return int(text.replace("−", "-")) if is_number(text) else None
