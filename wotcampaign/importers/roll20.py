"""Roll20's chat archive as data: the `msgdata` that a saved page carries in a script."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from wotcampaign.campaign.imports import BREAK
from wotcampaign.importers.chat import ChatRoll, Message, Stored
from wotcampaign.importers.markup import ROLL_MARK, labels_in, parse_json
from wotcampaign.importers.record import Where

# Any other kind is secret, one that Roll20 adds later included.
PUBLIC_KINDS = frozenset(("rollresult", "general", "emote", "desc"))

_ID_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_INLINE = re.compile(r"\$\[\[(\d{1,4})\]\]")
_FIELD = re.compile(r"\{\{((?:(?!\{\{|\}\}).)*)\}\}", re.DOTALL)
_TRANSLATED = re.compile(r"\^\{([^{}]*)\}")  # a sheet's word, by its key
_NAME_FIELDS = ("charname", "character_name")
# Sorting the dice, and colouring high or low ones, change no result.
_COSMETIC = re.compile(r"(?<=\d)(?:c[sf][<>=]?\d+|s[ad]?(?![a-z]))")


class _Face(BaseModel):
    v: int


class _Part(BaseModel):
    type: str
    results: Any = None
    rolls: list[list["_Part"]] = []

    def faces(self) -> list[int]:
        if self.type == "R" and isinstance(self.results, list):
            return [_Face.model_validate(result).v for result in self.results]
        return [face for group in self.rolls for part in group for face in part.faces()]


class _Result(BaseModel):
    rolls: list[_Part] = []
    total: float | None = None

    def faces(self) -> list[int]:
        return [face for part in self.rolls for face in part.faces()]


class _Inline(BaseModel):
    expression: str
    results: _Result


class _Message(BaseModel):
    priority: float | None = Field(None, alias=".priority")
    who: str = ""
    type: str
    content: str = ""
    formula: str = Field("", alias="origRoll")
    inlinerolls: list[_Inline | None] | None = None
    rolls: dict[str, _Inline] | None = None  # from the newer character sheets
    rolltemplate: str | None = None
    secret: bool | None = None
    target: Any = None
    whisper: Any = None


def is_page(page: Any) -> bool:
    """An archive is a list of pages, each holding messages by id."""
    return isinstance(page, dict) and any(isinstance(raw, dict) and "who" in raw for raw in page.values())


def stored(within: str, page: Any) -> Iterator[Stored]:
    for id, raw in page.items() if isinstance(page, dict) else ():
        if isinstance(raw, dict):
            yield Where(within, id), ascii(id).strip("'"), partial(_message, id, raw)


def time_of(id: str) -> int | None:
    """An id starts with the time in milliseconds, in base 64."""
    if not re.fullmatch(r"-[-\w]{19}", id, re.ASCII):
        return None
    return sum(_ID_DIGITS.index(digit) << 6 * place for place, digit in enumerate(id[7::-1]))


def chat_roll(formula: str, faces: list[int], total: float | None, label: str = "") -> ChatRoll:
    return ChatRoll(_COSMETIC.sub("", formula), faces, total, label)


def _message(id: str, raw: dict[str, Any]) -> Message | None:
    if not any(map(raw.get, ("origRoll", "inlinerolls", "rolls"))):
        return (
            Message("", None, False, [ChatRoll("", (), None)]) if str(raw.get("type")).endswith("rollresult") else None
        )
    message = _Message.model_validate(raw)
    secret = message.type not in PUBLIC_KINDS or any((message.secret, message.target, message.whisper))
    speaker, time = message.who, message.priority or time_of(id)
    if message.formula:  # any inline rolls in it only feed the formula
        result = _Result.model_validate(parse_json(message.content, "The roll"))
        inline = [f"{roll.results.total or 0:g}" if roll else "" for roll in message.inlinerolls or ()]
        formula = _INLINE.sub(lambda found: "".join(inline[int(found[1]) :][:1]), message.formula)
        return Message(speaker, time, secret, [chat_roll(formula, result.faces(), result.total)])
    # Fields stand at the odd places. A template shows nothing that is outside them.
    parts, outside = _FIELD.split(_TRANSLATED.sub(r"\1", message.content)), [""]
    if message.rolltemplate:
        outside, parts[::2] = _INLINE.split(" ".join(parts[::2]))[::2], [""] * len(parts[::2])
    for place in range(1, len(parts), 2):
        key, _, value = map(str.strip, parts[place].partition("="))
        if key.lower() in _NAME_FIELDS:
            speaker, parts[place] = value or speaker, ""
        else:  # as the default template shows it: a heading, or a name beside a value
            parts[place] = value if key.lower() in ("name", "rname") else f"{key}{BREAK}{value}"
    unseen = " ".join(max(outside, key=len).split())
    return Message(speaker, time, secret, _inline_rolls(message, BREAK.join(parts)), unseen)


def _inline_rolls(message: _Message, text: str) -> list[ChatRoll]:
    inline = {index: roll for index, roll in enumerate(message.inlinerolls or ()) if roll}
    seen, order = set(map(int, _INLINE.findall(text))), list[int]()
    for index in reversed(inline):  # a roll inside another comes before it
        seen.update(map(int, _INLINE.findall(inline[index].expression)) if index in seen else ())

    def shown(found: re.Match[str]) -> str:
        """A sum with no dice is only a number in the text, such as the difficulty."""
        if (roll := inline.get(int(found[1]))) and not roll.results.faces():
            return f"{roll.results.total or 0:g}"
        if not roll or int(found[1]) in order:
            return BREAK
        order.append(int(found[1]))
        return ROLL_MARK

    text = _INLINE.sub(shown, text)
    labels = dict(zip(order, labels_in(text, len(order)), strict=True))
    rolls = [(roll, labels.get(at, ""), bool(message.rolltemplate) and at not in seen) for at, roll in inline.items()]
    rolls += [(roll, name, False) for name, roll in (message.rolls or {}).items()]
    return [
        chat_roll(roll.expression, faces, roll.results.total, label)._replace(unseen=unseen)
        for roll, label, unseen in rolls
        if (faces := roll.results.faces())
    ]
