"""Telling a mark of secrecy from the same word in a sentence.

A mark is set off from the sentence, by punctuation or by the end of the text. Set off on both sides it is sure; on
one side it is a doubt, unless its neighbour shows that it belongs to the sentence; on neither side it is prose.
"""

import re
from typing import NamedTuple

from wotcampaign.lines.plain import plain

_GM = r"(?:the |my )?(?:gm|dm|game ?master)(?:'?s)?"
_PLAYERS = r"(?:the |any |my )?(?:players?|pcs|party|table|group)"
_NOT = r"(?:do ?n[o']?t|must ?n[o']?t|should ?n[o']?t|can ?n?[o']?t|not|never)"
_WORD = r"(?:top[- ])?(?:secret|secretly|private|privately|hidden|confidential|spoilers?|sh{2,}|ps+t|🔒|🤫)"
# These speak of the table and not of the story, so they are never prose.
_PHRASE = "|".join(
    (
        rf"(?:for |only |just )*{_GM}[-_ ]?(?:eyes?[- ])?(?:only|eyes|notes?|secret|info)",
        rf"(?:(?:only |just )?for|only) {_GM}",
        r"(?:for )?my eyes only|(?:just|only) for me|note to self|off the record|behind the screen|not public",
        rf"(?:(?:keep (?:this |it )?)?(?:secret|hidden|hide(?: this| it)?)|keep(?: this| it)?) from {_PLAYERS}(?! ?\w)",
        r"(?:(?:keep (?:this |it )?)?(?:secret|hidden|hide(?: this| it)?)|keep(?: this| it)?) from (?:the )?players",
        rf"{_NOT} (?:for|tell|show|shown to|visible to|let) (?:this |it |to )*(?:the )?players(?: know| see)?(?: yet)?",
        rf"(?:the )?players {_NOT} (?:know|see|find out)(?: this| it)?(?: yet)?",
    )
)
# These can be either: "she keeps it secret".
_EITHER = "|".join(
    (
        rf"(?:(?:please )?(?:keep|make|mark) (?:this |that |it )?(?:one |as |a )*|(?:this is|it'?s) (?:a )?|in |as )?{_WORD}",
        rf"hide(?: this| it)?(?: one)?|{_NOT} (?:tell|show|share|reveal)(?: (?:them|anyone|this|it|{_PLAYERS}))?(?: yet)?",
        rf"not for {_PLAYERS}|gm|dm",
    )
)
_ONE = rf"(?:(?P<phrase>{_PHRASE})|{_EITHER})"
_MARK = re.compile(
    rf"(?<![\w']){_ONE}(?:[\s,]+(?:{_PHRASE}|{_WORD}))*(?: (?:note|roll|one|please|pls))?(?![\w'])".replace(" ", r"\s")
)
_CLUE = re.compile(
    r"secre|priv|hid|confid|spoil|sh{2}|ps+t|🔒|🤫|[gd]m|master|only|just|self|record|screen|not|n'?t|never|keep"
)

_OPENS = re.compile(r"(?:^|\n|[^\w\s'\"-]|(?<!\w)-|--)[\s\"]*$")
_CLOSES = re.compile(r"[ \t\x1f\"]*(?:$|\r?\n|[^\w\s'\"-]|-(?!\w))")
_STARTS_A_SENTENCE = re.compile(r"\s+(?:the|an?|he|she|they|there|it|we|this|his|her|their|someone|one)\b")
_A_PLACE = re.compile(
    r"\s+(?:in|inside|within|behind|under|underneath|beneath|below|above|among|amid|between|by|beyond|away|deep|near)\b"
)
_OWNED = r"(?:\b(?:an?|the|his|her|their|its|my|our|your|no|one|another|whose)|'s|s')"
_KIND = (
    r"(?:big|little|small|great|dark|darkest|deep|deepest|terrible|awful|dirty|guilty|old|open|own|family|last|real)"
)
_BEING = (
    r"(?:is|are|was|were|be|been|being|stay(?:s|ed|ing)?|remain(?:s|ed|ing)?|kept|keep(?:s|ing)|still|well|not|very)"
)
_KEEPING = r"\b(?:keep(?:s|ing)|kept|to keep)\s+(?:\w+|(?:the|his|her|their)\s+\w+(?:\s+\w+)?)"
_LEADS_TO = {
    "secret": rf"{_OWNED}(?:\s+{_KIND}){{0,2}}|\b{_BEING}|{_KEEPING}",
    "hidden": rf"\b(?:{_BEING}|ha[sdv]e?|half|mostly|partly|completely|safely|something|nothing)|{_KEEPING}",
    "private": rf"\b(?:{_BEING}|somewhere|something|a)|{_KEEPING}",
}


class Mark(NamedTuple):
    sure: bool
    words: str
    rest: str  # the text without it


def find_mark(text: str, masked: str | None = None) -> Mark | None:
    """The surest mark in `text`. `masked` is its plain form, with `|` for whatever is known not to be prose."""
    masked = plain(text) if masked is None else masked
    if not _CLUE.search(masked):
        return None
    marks = [mark for found in _MARK.finditer(masked) if (mark := _judge(text, masked, found))]
    return max(marks, key=lambda mark: mark.sure, default=None)


def leading_mark(text: str) -> tuple[str, str]:
    """What may be a mark at the very start, and what follows it."""
    found = re.match(
        rf"[^\w\"'🔒🤫]*(?:(?:for |only )*{_GM}[-_ ]?(?:eyes[- ])?only|{_WORD}|{_ONE})(?!\w)[^\w\"'/]*", plain(text)
    )
    return (text[: found.end()], text[found.end() :]) if found else ("", text)


def _judge(text: str, masked: str, found: re.Match[str]) -> Mark | None:
    start, end = found.span()
    before, after, words = masked[max(start - 60, 0) : start], masked[end : end + 60], " ".join(found[0].split())
    opens = bool(_OPENS.search(before)) or text[start - 1 : start] in ("–", "—")
    closes = bool(_CLOSES.match(after)) or text[end : end + 1] in ("–", "—") or not words[-1].isalpha()
    if found["phrase"]:
        sure = opens or closes
    elif opens and closes:
        # "a dark, hidden, narrow path", and "They run. Hide!"
        sure = not (before.rstrip().endswith(",") and after.startswith(",")) and (
            start < 3 or not re.match("hide|do|no|nev", words) or "(" in before[-2:]
        )
    elif not re.search(_WORD, words) and not (words in ("gm", "dm") and opens and _STARTS_A_SENTENCE.match(after)):
        return None
    elif text[start:end].isupper() and not text.isupper():
        sure = opens
    elif opens:
        if words == "hidden" and _A_PLACE.match(text, end):
            return None
        sure = words != "hidden" and not words.endswith("ly") and bool(_STARTS_A_SENTENCE.match(after))
    elif closes and not _belongs(words, before):
        sure = False
    else:
        return None
    return Mark(sure, text[start:end], _without(text, start, end) if opens or closes else text)


def _belongs(words: str, before: str) -> bool:
    """Whether the last words of a sentence are a part of it."""
    if words.startswith(("in ", "as ", "it")) or words.endswith("ly"):
        return True
    if words.startswith("keep"):
        return bool(re.search(r"\b(?:to|will|must|they|we|can|'ll)\s+$", before))
    leads_to = _LEADS_TO.get(words.split()[0])
    return bool(leads_to and re.search(rf"(?:{leads_to})[\s-]+$", before))


def _without(text: str, start: int, end: int) -> str:
    """The mark goes with the punctuation that set it off."""
    before, after = text[:start], text[end:]
    around = (r"[(\[{<*_!#/|]*\s*$", r"^[.!]?\s*[)\]}>*_!|]+")
    left, right = re.search(around[0], plain(before)), re.search(around[1], plain(after))
    if left and (right or left[0][:1] in "#/" or not before[: left.start()].strip() or not after.strip()):
        before, after = before[: left.start()], after[right.end() if right else 0 :]
    elif right and not before.strip():
        after = after[right.end() :]
    if before.count("(") + before.count("[") > before.count(")") + before.count("]") and before.strip() in "([":
        before = ""
    after = re.sub(r"^[ \t]*(?:[:;,.!：]+|[-‐‑‒–—―−]+(?!\d))", "", after)
    if not after.strip():
        return re.sub(r"[\s,;:‐‑‒–—―−-]+$", "", before)
    if not before.strip(" -‐‑‒–—―−"):
        return after.lstrip()
    return before.rstrip(" ") + ("" if before[-1:] in "([\n" else " ") + after.lstrip(" ")
