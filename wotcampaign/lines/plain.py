"""Text in the one spelling that the reader's patterns are written for."""

import unicodedata
from functools import cache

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
