"""Foundry VTT's chat messages, from version 0.7 on, as JSON."""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from wotcampaign.campaign.imports import BREAK
from wotcampaign.errors import CampaignError
from wotcampaign.importers.chat import ChatRoll, Message, Stored
from wotcampaign.importers.markup import inline_labels, label_of, parse_html, parse_json, words
from wotcampaign.importers.record import Where, digest

_GM_ONLY = ".secret, .gm-only, [data-visibility=gm], [data-visibility=owner], [data-visibility=none]"
_ESCAPED = re.compile(r"%u([0-9a-f]{4})|%([0-9a-f]{2})", re.IGNORECASE)


class _Result(BaseModel):
    result: int


class _Die(BaseModel):
    results: list[_Result]


class _Roll(BaseModel):
    formula: str
    total: float | None = None
    terms: list[Any] = []
    dice: list[Any] = []
    options: Any = None


class _Speaker(BaseModel):
    alias: str | None = None


# A roll is stored as JSON inside the JSON, though some exports unwrap it.
_StoredRoll = Annotated[
    _Roll, BeforeValidator(lambda roll: parse_json(roll, "The roll") if isinstance(roll, str) else roll)
]


class _Message(BaseModel):
    timestamp: float
    user: str | dict[str, Any] | None = Field(None, validation_alias=AliasChoices("author", "user"))
    speaker: _Speaker | None = None
    whisper: list[Any] | None = None
    blind: bool | None = None
    flavor: str | None = None
    content: str | None = None
    roll: _StoredRoll | None = None
    rolls: list[_StoredRoll] | None = None


def is_message(raw: Any) -> bool:
    return isinstance(raw, dict) and not raw.keys().isdisjoint(("speaker", "whisper", "roll", "rolls"))


def stored(where: Where, raw: Any) -> Stored:
    if not isinstance(raw, dict):
        return where, str(where), partial(_message, raw)
    id = raw.get("_id") or raw.get("id")
    id = ascii(id).strip("'") if id else digest((raw.get("timestamp"), raw.get("speaker")))
    return where, id, partial(_message, raw)


def _message(raw: Any) -> Message | None:
    if not isinstance(raw, dict):
        raise raw if isinstance(raw, CampaignError) else CampaignError("This is not a chat message.")
    if raw.get("$$deleted") or not (raw.get("roll") or raw.get("rolls") or "data-roll" in str(raw.get("content"))):
        return None
    message = _Message.model_validate({**raw, "roll": raw.get("roll") or None})
    flavor = _public_words(message.flavor or "")
    rolls = [_chat_roll(roll, flavor) for roll in message.rolls or ([message.roll] if message.roll else [])]
    if message.content and "data-roll" in message.content:
        rolls += _inline_rolls(message.content, rolls)
    # With no alias there is only the user's id, which --as can map.
    user = message.user.get("name") or message.user.get("_id") if isinstance(message.user, dict) else message.user
    speaker = (message.speaker and message.speaker.alias) or user or ""
    return Message(str(speaker), message.timestamp, bool(message.whisper or message.blind), rolls)


def _public_words(html: str) -> str:
    if "<" not in html and "&" not in html:
        return html
    page = parse_html(html, "The label")
    for hidden in reversed(page.css(f"{_GM_ONLY}, script, style")):
        hidden.replace_with(" ")
    return label_of(page)


def _inline_rolls(html: str, attached: list[ChatRoll]) -> list[ChatRoll]:
    page = parse_html(html, "The message")
    # The message's words become the label, so a part for the GM alone makes the roll secret.
    secret, links = page.css_first(_GM_ONLY) is not None, page.css(".inline-roll[data-roll]")
    packed = [_unescape(link.attributes["data-roll"] or "") for link in links]
    for link in links:  # newer versions show "Climbing: 26" in the link, and older ones "{Climbing}" after it
        if own := words(link).rpartition(":")[0]:
            link.insert_after(f"{{{own}}}")
    rolls = [
        _chat_roll(_Roll.model_validate(parse_json(text, "The inline roll")), label)
        for text, label in zip(packed, inline_labels(page, links), strict=True)
    ]
    # A game system's chat card may show an attached roll a second time.
    shown = {(roll.formula, *roll.faces) for roll in attached}
    return [roll._replace(secret=secret) for roll in rolls if (roll.formula, *roll.faces) not in shown]


def _unescape(text: str) -> str:
    """JavaScript's `escape` writes UTF-16 code units, not the UTF-8 of a web address."""
    units = _ESCAPED.sub(lambda found: chr(int(found[1] or found[2], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _chat_roll(roll: _Roll, label: str) -> ChatRoll:
    own = roll.options.get("flavor") if isinstance(roll.options, dict) else None
    # In versions 9 and 10, dice inside brackets are only under "dice".
    faces = _faces(roll.terms) or _faces(roll.dice)
    return ChatRoll(roll.formula, faces, roll.total, label.strip(f"{BREAK} ") or _public_words(str(own or "")))


def _faces(terms: list[Any]) -> list[int]:
    """Game systems rename the classes, so a die is whatever has both faces and results."""
    faces, waiting = [], terms[::-1]
    while waiting:
        term = waiting.pop()
        if isinstance(term, list):
            waiting += term[::-1]
        elif isinstance(term, dict) and "faces" in term and "results" in term:
            faces += [die.result for die in _Die.model_validate(term).results]
        elif isinstance(term, dict):
            waiting += [term.get(name) for name in ("roll", "rolls", "terms")]
    return faces
