"""Roll20's chat archive as data: the `msgdata` that a saved page carries in a script."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from wotcampaign import files
from wotcampaign.errors import CampaignError
from wotcampaign.importers.chat import ChatRoll, Message
from wotcampaign.importers.markup import ROLL_MARK, cause, inline_labels, parse_json
from wotcampaign.importers.record import BadRow, Findings, Where

# Any other kind is secret, one that Roll20 adds later included.
PUBLIC_KINDS = frozenset(("rollresult", "general", "emote", "desc"))

_MSGDATA = re.compile(r"""\bmsgdata\s*=\s*["']([^"']*)""")
_ID_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_INLINE = re.compile(r"\$\[\[(\d{1,4})\]\]")
_FIELD = re.compile(r"\{\{([^={}]*)=([^{}]*)\}\}")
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
    secret: bool | None = None
    target: Any = None
    whisper: Any = None


def unpack(script: str, name: str) -> Any:
    """The archive in a script's text; None if it holds none."""
    found = _MSGDATA.search(script)
    if found is None or not found[1]:
        return None
    try:
        packed = b64decode(found[1])
    except ValueError:
        raise CampaignError(f"The chat archive in {name} is damaged.", "Save the page again.") from None
    return parse_json(files.decode(packed, name), f"The chat archive in {name}")


def is_archive(document: Any) -> bool:
    return any(isinstance(raw, dict) and "who" in raw for _, raw in _stored(document))


def read_archive(document: Any, name: str, findings: Findings) -> Iterator[Message]:
    for id, raw in dict(_stored(document)).items():
        where = Where(f"{name}, message", id)
        try:
            if isinstance(raw, dict) and any(map(raw.get, ("origRoll", "inlinerolls", "rolls"))):
                yield _message(where, id, _Message.model_validate(raw))
            elif isinstance(raw, dict) and str(raw.get("type")).endswith("rollresult"):
                findings.skip("a roll with no formula", where)
        except (ValidationError, CampaignError) as error:
            findings.bad.append(BadRow(where, cause(error)))


def time_of(id: str) -> int | None:
    """An id starts with the time in milliseconds, in base 64."""
    if not re.fullmatch(r"-[-\w]{19}", id, re.ASCII):
        return None
    return sum(_ID_DIGITS.index(digit) << 6 * place for place, digit in enumerate(id[7::-1]))


def chat_roll(formula: str, faces: list[int], total: float | None, label: str = "") -> ChatRoll:
    return ChatRoll(_COSMETIC.sub("", formula), faces, total, label)


def _stored(document: Any) -> Iterator[tuple[str, Any]]:
    for page in document if isinstance(document, list) else [document]:
        if isinstance(page, dict):
            yield from page.items()


def _message(where: Where, id: str, message: _Message) -> Message:
    speaker = message.who
    if message.formula:  # any inline rolls in it only feed the formula
        result = _Result.model_validate(parse_json(message.content, "The roll"))
        inline = [f"{roll.results.total or 0:g}" if roll else "" for roll in message.inlinerolls or ()]
        formula = _INLINE.sub(lambda found: "".join(inline[int(found[1]) :][:1]), message.formula)
        rolls = [chat_roll(formula, result.faces(), result.total)]
    else:
        fields = {key.strip().lower(): value.strip() for key, value in _FIELD.findall(message.content)}
        speaker = next((fields[key] for key in _NAME_FIELDS if fields.get(key)), speaker)
        rolls = _inline_rolls(message)
    secret = message.type not in PUBLIC_KINDS or any((message.secret, message.target, message.whisper))
    return Message(where, ascii(id).strip("'"), speaker, message.priority or time_of(id), secret, rolls)


def _inline_rolls(message: _Message) -> list[ChatRoll]:
    inline = dict(enumerate(message.inlinerolls or ()))
    thrown = {index: roll for index, roll in inline.items() if roll and roll.results.faces()}
    order: list[int] = []

    def shown(found: re.Match[str]) -> str:
        """A sum with no dice is only a number in the text, such as the difficulty."""
        if (index := int(found[1])) in thrown:
            order.append(index)
            return ROLL_MARK
        return f"{roll.results.total or 0:g}" if (roll := inline.get(index)) else ""

    text = _INLINE.sub(shown, _FIELD.sub(_field_words, message.content))
    labels = dict(zip(order, inline_labels(text, len(order)), strict=True))
    labelled = [(roll, labels.get(index, "")) for index, roll in thrown.items()]
    labelled += [(roll, name) for name, roll in (message.rolls or {}).items() if roll.results.faces()]
    return [chat_roll(roll.expression, roll.results.faces(), roll.results.total, label) for roll, label in labelled]


def _field_words(field: re.Match[str]) -> str:
    """A template's field as the default template shows it: a heading, or a name beside a value."""
    key = field[1].strip().lower()
    return " " if key in _NAME_FIELDS else f" {field[2]} " if key in ("name", "rname") else f" {field[1]} {field[2]} "
