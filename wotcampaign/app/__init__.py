"""The one way in. Commands are plain functions on a Transaction, in files named for nouns; reading lives on View."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wotcampaign.app import (
        amendments,
        calls,
        characters,
        consequences,
        corrections,
        prep,
        rolls,
        sessions,
        story,
        undo,
    )

__all__ = [
    "amendments",
    "calls",
    "characters",
    "consequences",
    "corrections",
    "prep",
    "rolls",
    "sessions",
    "story",
    "undo",
]


def __getattr__(name: str) -> Any:
    # A command loads its own file when it runs, so that `wot --help` pays for none of them.
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
