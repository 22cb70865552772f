"""A fold's state as text, sealed so that one of another shape, or a damaged one, is never believed."""

from dataclasses import is_dataclass
from functools import cache
from hashlib import sha256
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

MEANING = 1  # raise it when a fold comes to count differently though its fields are the same
_DIGITS = 16
SIZE = len('"seal":"",') + 2 * _DIGITS  # what a seal adds


def dump(fold: type, state: object) -> str:
    return _adapter(fold).dump_json(state).decode()


def seal(fold: type, text: str, *row: object) -> str:
    """The seal is the JSON's first key. It vouches for the rest of the checkpoint's `row` too."""
    digest = sha256(f"{row}{text}".encode()).hexdigest()[:_DIGITS]
    return f'{mark(fold)}{digest}",{text[1:]}'


def holds(fold: type, sealed: object, *row: object) -> bool:
    return seal(fold, _contents(sealed), *row) == sealed


def unseal(fold: type, sealed: object, *row: object) -> Any:
    try:
        return _adapter(fold).validate_json(_contents(sealed)) if holds(fold, sealed, *row) else None
    except ValidationError:
        return None


@cache
def mark(fold: type) -> str:
    """How every checkpoint of this shape begins."""
    return '{"seal":"' + sha256(f"{MEANING}{_shape(fold)}".encode()).hexdigest()[:_DIGITS]


def _contents(sealed: object) -> str:
    return "{" + str(sealed)[SIZE + 1 :]


def _shape(kind: Any) -> object:
    """The names and types of its fields, all the way down."""
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        return [(name, _shape(field)) for name, field in kind.__annotations__.items()]
    if parts := get_args(kind):
        return [get_origin(kind) in (dict, list, tuple) and kind.__name__, *map(_shape, parts)]
    return getattr(kind, "__name__", str(kind))


@cache
def _adapter(fold: type) -> TypeAdapter[Any]:
    return TypeAdapter(fold)
