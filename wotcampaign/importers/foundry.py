"""Foundry VTT's chat messages, from version 0.7 on, as JSON."""

from collections.abc import Iterable
from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from wotcampaign.errors import CampaignError
from wotcampaign.importers.chat import ChatRoll, Message
from wotcampaign.importers.markup import cause, inline_labels, lift_rolls, parse_html, parse_json, words
from wotcampaign.importers.record import BadRow, Findings, Where, digest

_GM_ONLY = ".secret, [data-visibility=gm], [data-visibility=owner]"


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


def messages_in(document: Any) -> list[Any] | None:
    """The messages of an array, an archive module's file or a lone message; None for any other JSON."""
    found = document.get("messages", [document]) if isinstance(document, dict) else document
    if isinstance(found, list) and (not found or any(map(_is_message, found))):
        return found
    return None


def read_messages(stored: Iterable[tuple[Where, Any]], findings: Findings) -> list[Message]:
    """A database file is a journal: the last line for an id wins, and may delete it."""
    latest: dict[str, Message | BadRow | None] = {}
    for where, raw in stored:
        if not isinstance(raw, dict):
            findings.bad.append(BadRow(where, "This is not a chat message."))
            continue
        latest[id := _id(raw)] = None
        try:
            if not raw.get("$$deleted") and (
                raw.get("roll") or raw.get("rolls") or "data-roll" in str(raw.get("content"))
            ):
                latest[id] = _message(where, id, _Message.model_validate({**raw, "roll": raw.get("roll") or None}))
        except (ValidationError, CampaignError) as error:
            latest[id] = BadRow(where, cause(error))
    findings.bad += (row for row in latest.values() if isinstance(row, BadRow))
    return [message for message in latest.values() if isinstance(message, Message)]


def _is_message(raw: Any) -> bool:
    return isinstance(raw, dict) and not raw.keys().isdisjoint(("speaker", "whisper", "roll", "rolls"))


def _id(raw: dict[str, Any]) -> str:
    id = raw.get("_id") or raw.get("id")
    return ascii(id).strip("'") if id else digest((raw.get("timestamp"), raw.get("speaker")))


def _message(where: Where, id: str, message: _Message) -> Message:
    flavor = _public_words(message.flavor or "")
    rolls = [_chat_roll(roll, flavor) for roll in message.rolls or ([message.roll] if message.roll else [])]
    if message.content and "data-roll" in message.content:
        rolls += _inline_rolls(message.content, rolls)
    # With no alias there is only the user's id, which --as can map.
    user = message.user.get("name") or message.user.get("_id") if isinstance(message.user, dict) else message.user
    speaker = (message.speaker and message.speaker.alias) or user or ""
    return Message(where, id, str(speaker), message.timestamp, bool(message.whisper or message.blind), rolls)


def _public_words(html: str) -> str:
    if "<" not in html and "&" not in html:
        return html
    page = parse_html(html, "The label")
    for hidden in reversed(page.css(f"{_GM_ONLY}, script, style")):
        hidden.replace_with(" ")
    return words(page)


def _inline_rolls(html: str, attached: list[ChatRoll]) -> list[ChatRoll]:
    page = parse_html(html, "The message")
    # The message's words become the label, so a part for the GM alone makes the roll secret.
    secret = page.css_first(_GM_ONLY) is not None
    stored = lift_rolls(page.css(".inline-roll[data-roll]"), lambda link: link.attributes["data-roll"] or "")
    rolls = [
        _chat_roll(_Roll.model_validate(parse_json(unquote(text), "The inline roll")), label)
        for text, label in zip(stored, inline_labels(words(page), len(stored)), strict=True)
    ]
    # A game system's chat card may show an attached roll a second time.
    shown = {(roll.formula, *roll.faces) for roll in attached}
    return [roll._replace(secret=secret) for roll in rolls if (roll.formula, *roll.faces) not in shown]


def _chat_roll(roll: _Roll, label: str) -> ChatRoll:
    own = roll.options.get("flavor") if isinstance(roll.options, dict) else None
    # In versions 9 and 10, dice inside brackets are only under "dice".
    faces = _faces(roll.terms) or _faces(roll.dice)
    return ChatRoll(roll.formula, faces, roll.total, label or _public_words(str(own or "")))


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
