"""Names in Arabic or Hebrew inside our own sentences, which would otherwise turn `12 → 14` round."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from wotcampaign.text import visible

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
# A phrase runs on over spaces, digits and its own punctuation, but not over what we put between two names.
_PHRASE = re.compile(f"([{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\\d .!?'’\u200c\u200d-]*[{_RIGHT_TO_LEFT}])?)")


def isolated(text: str) -> str:
    """For plain text and Markdown."""
    return _PHRASE.sub("\u2068\\1\u2069", text)


@lru_cache(maxsize=8192)
def isolated_html(text: str) -> Markup:
    safe = escape(visible(text))
    return safe if safe.isascii() else Markup(_PHRASE.sub(r"<bdi>\1</bdi>", str(safe)))  # Markup would escape them
