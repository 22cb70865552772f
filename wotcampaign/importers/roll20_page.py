"""Roll20's chat archive as a saved page, or a part copied from one."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wotcampaign.errors import CampaignError
from wotcampaign.importers import roll20
from wotcampaign.importers.chat import ChatRoll, Message
from wotcampaign.importers.markup import inline_labels, lift_rolls, parse_html, words
from wotcampaign.importers.record import Findings, Where
from wotcampaign.text import is_number

_WHISPER = re.compile(r"\((To|From) (.*)\)")


def read_page(html: str, name: str, findings: Findings) -> Iterator[Message]:
    page = parse_html(html, name)
    # A whole page holds every message twice, and the data says more than its rendering.
    for script in page.css("script"):
        if roll20.is_archive(archive := roll20.unpack(script.text(), name)):
            return roll20.read_archive(archive, name, findings)
    if page.css_first("div.message, #textchat") is None:
        raise CampaignError(
            f"{name} is a web page with no Roll20 chat in it.",
            'Open the game\'s chat archive, choose "Show on One Page", and save that page.',
        )
    return _rendered(page, name)


def _rendered(page: LexborHTMLParser, name: str) -> Iterator[Message]:
    # A message that follows another from the same speaker does not name them again.
    speaker, whisperer, speakers = "", "", set[str]()
    last_id, since, milliseconds = "", 0, None
    for node in page.css("div.message"):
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
        yield Message(Where(f"{name}, message", id), id, who, time, secret, _rolls(node))


def _rolls(node: LexborNode) -> list[ChatRoll]:
    if formula := words(node.css_first("div.formula")):
        private, _, typed = formula.rpartition("rolling ") if formula.startswith("(") else ("", "", formula)
        faces, total = _faces(node.css(".diceroll .didroll")), _number(words(node.css_first(".rolled")))
        return [roll20.chat_roll(typed.removeprefix("rolling "), faces, total)._replace(secret=bool(private))]
    for heading in reversed(node.css(".by, .tstamp")):
        heading.replace_with(" ")
    rolls = lift_rolls([span for span in node.css(".inlinerollresult") if "basicdiceroll" in _tip(span)], _inline)
    labels = inline_labels(words(node), len(rolls))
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
