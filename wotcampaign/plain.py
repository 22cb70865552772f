"""Text in the one spelling that the reader's patterns are written for."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property

_SAME = {"-": "‐‑‒–—―−⁃", '"': "“”„«»", "'": "‘’ʼ", ">": "→➜⇒", "x": "×"}


def plain(text: str) -> str:
    """Lower case, with plain digits, dashes and quotes. Each character keeps its place, so spans fit both."""
    return text.lower() if text.isascii() else "".join(map(_plain, text))


@cache
def _plain(letter: str) -> str:
    if letter.isdecimal():
        return str(int(letter))
    if "⚀" <= letter <= "⚅":
        return str(ord(letter) - ord("⚀") + 1)
    if letter in "\u200b\u2060\ufeff\ufe0f":
        return " "
    letter = unicodedata.normalize("NFKC", letter)[0]
    return next((usual for usual, others in _SAME.items() if letter in others), letter.lower()[0])


class Pattern:
    """Compiled when it is first needed, since compiling them all would show in the time of a roll.

    It is needed only for a text that has one of its `clues`.
    """

    def __init__(self, pattern: str, clues: str = "") -> None:
        self.pattern, self._clues = pattern, clues.split() or [""]

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self._compiled.match(text, at) if self._may_be_in(text) else None

    def search(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self._compiled.search(text, at) if self._may_be_in(text) else None

    def finditer(self, text: str) -> Iterable[re.Match[str]]:
        return self._compiled.finditer(text) if self._may_be_in(text) else ()

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def _may_be_in(self, text: str) -> bool:
        return "_compiled" in vars(self) or any(clue in text for clue in self._clues)
