"""Telling a mark of secrecy from the same word in a sentence.

A mark is set off from the sentence, by punctuation or by the end of the text. Set off on both sides it is sure; on
one side it is a doubt, unless its neighbour shows that it belongs to the sentence; on neither side it is prose.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wotcampaign.campaign.names import near
from wotcampaign.plain import Pattern, plain

_GM = r"(?:the |my )?(?:gm|dm|game ?master)(?:'?s)?"
_PLAYERS = r"(?:the |any |my )?(?:players?|pcs)"
_GROUP = rf"(?:{_PLAYERS}|(?:the )?(?:party|table|group|others))"
_NOT = r"(?:do ?n[o']?t|must ?n[o']?t|should ?n[o']?t|can ?n?[o']?t|not|never)"
_WORD = r"(?:top[- ])?(?:secret|secretly|private|privately|hidden|confidential|spoilers?|sh{2,}|ps+t|🔒|🤫)"
_KEEP = r"(?:(?:keep |kept )?(?:this |it )?(?:secret|hidden)|(?:hide|keep)(?: this| it)?)"
_ASKING = r"(?:please )?(?:keep|make|mark) (?:this |that |it )?(?:one |as |a )*"
# These speak of the table and not of the story, so they are never prose.
_PHRASE = "|".join(
    (
        rf"(?:for |only |just )*{_GM}[-_ ]?(?:eyes?[- ])?(?:only|eyes|notes?|secret|info|roll|knowledge|alone)",
        rf"(?:(?:only |just )?for|only|/?w(?:hisper)?(?: to)?) {_GM}",
        r"(?:for )?(?:my eyes|me) only|(?:just|only) for me|(?:note )?to self|off the record|not public|blind ?roll",
        rf"(?:(?<=/)|^)(?:gr|br)|behind (?:my|the gm'?s?) screen|{_KEEP} from {_PLAYERS}",
        rf"{_NOT} (?:for|tell|show|shown to|visible to|let) (?:this |it |to )*{_PLAYERS}(?: know| see)?(?: yet)?",
        rf"{_PLAYERS} {_NOT} (?:know|see|find out)(?: this| it)?(?: yet)?",
    )
)
# These can be either: "she keeps it secret".
_EITHER = "|".join(
    (
        rf"{_KEEP} from {_GROUP}|not for {_GROUP}|behind (?:the )?screen|blind|whisper|gm|dm",
        rf"(?:{_ASKING}|(?:this is|it'?s) (?:a )?|in |as )?{_WORD}",
        r"hide(?: this| it)?(?: one)?",
        rf"{_NOT} (?:tell|show|share|reveal)(?: (?:them|anyone|this|it|{_GROUP}))?(?: yet)?",
    )
)
_ANY = rf"(?:(?P<phrase>{_PHRASE})|{_EITHER})(?:(?:\s|,)+(?:{_PHRASE}|{_WORD}))*".replace(" ", r"\s")
_CLUES = (
    "secre priv hid confid spoil shh pst psst 🔒 🤫 gm dm master only just self record screen not n't dont never keep"
)
_CLUES += " player pcs blind whisper gr br"
_MARK = Pattern(rf"(?<![\w']){_ANY}(?:\s(?:notes?|rolls?|checks?|please|pls))?(?![\w'])", _CLUES)
_LEAD = Pattern(
    rf"[^\w\"'🔒🤫]*(?:(?:for |only )*{_GM}[-_ ]?(?:eyes[- ])?only|{_WORD}|gm|dm|{_PHRASE})(?!\w)[^\w\"'/]*", _CLUES
)
# No list of marks is complete, so a clause is asked about if it speaks of the table and of keeping something back.
_CLAUSE = Pattern(
    r"[^.,;:!?()\[\]{}\n]+",
    "player pcs table recap aloud log know me self hush wrap low redact classif quiet reveal off scenes unaware idea",
)
_TABLE = Pattern(r"\b(?:players?|pcs|recap|aloud|public(?:ly)?|(?<!the )table|the log)\b")
_BACK = Pattern(r"(?:\b(?:no|not|never|off|out|from|hid\w+|un\w{4,}|invisible|omit|redact|withhold|dont|cant)|n't)\b")
_IDIOM = Pattern(
    r"\b(?:stays? with me|to myself|only me|but me|between (?:you and me|us)\W*$|under wraps|down[- ]low|on the quiet"
    r"|hush[- ]hush|redact|classified|off[- ]?(?:screen|stage|camera)|behind the scenes|(?:un|not (?:yet )?)revealed"
    rf"|un(?:be)?known(?:st)? to (?:{_GROUP}|them|all|everyone)"
    rf"|{_GROUP} (?:(?:does|do|did|must) ?n[o']?t (?:yet )?know|(?:is|are) unaware|ha(?:s|ve) no idea))\b"
)
_UNAWARE = Pattern(
    r"[(\[][^()\[\]]*(?:unaware|\b[gd]m\b|(?:n'?t|\bnot|nobody|no one) (?:to )?knows?)[^()\[\]]*[)\]]", "( ["
)
_AT_AN_END = Pattern(r"^\W*(\w{4,8})\b|\b(\w{4,8})\W*$")

_OPENS = Pattern(r"(?:^|\n|[^\w\s'\"-]|(?<!\w)-|--)[\s\"]*$")
_CLOSES = Pattern(r"[ \t\x1f\"]*(?:$|\r?\n|[^\w\s'\"-]|-(?!\w))")
_A_SENTENCE = Pattern(r"\s+(?:the|an?|he|she|they|there|it|we|this|his|her|their|someone)\b")
_A_PLACE = Pattern(
    r"\s+(?:in|inside|within|behind|under|underneath|beneath|below|above|among|amid|between|by|away|deep)\b"
)
_OWNED = r"(?:\b(?:an?|the|his|her|their|its|my|our|your|no|one|another|whose)|'s|s')"
_KIND = (
    r"(?:big|little|small|great|dark|darkest|deep|deepest|terrible|awful|dirty|guilty|old|open|own|family|last|real)"
)
_BEING = (
    r"(?:is|are|was|were|be|been|being|stay(?:s|ed|ing)?|remain(?:s|ed|ing)?|kept|keep(?:s|ing)|still|well|not|very)"
)
_KEEPING = r"\b(?:keep(?:s|ing)|kept|to keep)\s+(?:\w+|(?:the|his|her|their)\s+\w+(?:\s+\w+)?)"
# What comes before each word when it ends a sentence.
_LEADS_TO = {
    "secret": rf"{_OWNED}(?:\s+{_KIND}){{0,2}}|\b{_BEING}|{_KEEPING}",
    "hidden": rf"\b(?:{_BEING}|ha[sdv]e?|half|mostly|partly|completely|safely|something|nothing)|{_KEEPING}",
    "private": rf"\b(?:{_BEING}|somewhere|something|a)|{_KEEPING}",
    "keep": r"\b(?:to|will|must|they|we|can|'ll)",
}
_NOT_SLIPS = (
    "secret",
    "secrets",
    "secretly",
    "private",
    "privates",
    "hidden",
    "hide",
    "pirate",
    "secure",
    "sect",
    "seer",
)
BLANK = "␣"
_DASHES = "-‐‑‒–—―−"


class Mark(NamedTuple):
    sure: bool
    words: str
    rest: str  # the text without it


def find_mark(text: str, masked: str | None = None) -> Mark | None:
    """The surest mark in `text`. `masked` is its plain form, with BLANK for whatever is known not to be prose."""
    masked = plain(text) if masked is None else masked
    if masked.count("||") > 1:  # a spoiler, as a chat marks it
        return Mark(True, "||", " ".join(text.replace("||", " ").split(" ")).strip())
    marks = [mark for found in _MARK.finditer(masked) if (mark := _judge(text, masked, found))]
    return max(marks or _doubtful(text, masked), key=lambda mark: mark.sure, default=None)


def leading_mark(text: str) -> tuple[str, str]:
    """What may be a mark at the very start, and what follows it."""
    found = _LEAD.match(plain(text))
    return (text[: found.end()], text[found.end() :]) if found else ("", text)


def unknown_label(lead: str) -> str:
    """Words before a roll or a change that are set apart from it, or are just one. They may be a mark."""
    return (
        lead.strip() if re.search(r"^\W*\w+\W*$|^\s*[/!#]\w|[-,:)\]]\W*$", plain(lead)) and ":" not in lead[:4] else ""
    )


def _judge(text: str, masked: str, found: re.Match[str]) -> Mark | None:
    start, end = found.span()
    before, after, words = masked[max(start - 60, 0) : start], masked[end : end + 60], " ".join(found[0].split())
    opens = bool(_OPENS.search(before)) or text[start - 1 : start] in ("–", "—")
    closes = bool(_CLOSES.match(after)) or text[end : end + 1] in ("–", "—") or not words[-1].isalpha()
    is_word = bool(re.search(_WORD, words))
    if found["phrase"]:
        return Mark(opens or closes, text[start:end], _without(text, start, end) if opens else text)
    if opens and closes:
        # Not "a dark, hidden, narrow path", or "They run. Hide!"
        in_a_list = before.rstrip().endswith(",") and after.startswith(",")
        sure = not in_a_list and (is_word or before.endswith(("(", "[")) or not before.strip())
    elif not is_word and not (words in ("gm", "dm") and opens and _A_SENTENCE.match(after)):
        return None
    elif text[start:end].isupper() and not text.isupper():
        sure = opens
    elif opens and not (words == "hidden" and _A_PLACE.match(text, end)):
        sure = words != "hidden" and not words.endswith("ly") and bool(_A_SENTENCE.match(after))
    elif (closes and not _belongs(words, before)) or (BLANK in masked and _qualifies(words, before, masked[end:])):
        sure = False
    else:
        return None
    return Mark(sure, text[start:end], _without(text, start, end) if opens or closes else text)


def _belongs(words: str, before: str) -> bool:
    """Whether the last words of a sentence are a part of it."""
    leads_to = _LEADS_TO.get(words.split()[0])
    always = words.startswith(("in ", "as ", "it")) or words.endswith("ly")
    return always or bool(leads_to and re.search(rf"(?:{leads_to})[\s-]+$", before))


def _qualifies(words: str, before: str, rest: str) -> bool:
    """In a roll or a change, whether it may say how the line is to be logged: `rolling in secret for mara 65211`."""
    is_adverb = words.startswith("in ") or words.endswith("ly")
    return is_adverb or (BLANK in rest and not re.search(rf"(?:{_OWNED}|\b{_BEING})\s+$", before))


def _doubtful(text: str, masked: str) -> Iterator[Mark]:
    for found in _AT_AN_END.finditer(masked):
        start, end = found.span(found.lastindex or 0)
        word = masked[start:end]
        if word[0] in "sph" and word not in _NOT_SLIPS and near(word, ("secret", "private", "hidden"), 0.8):
            yield Mark(False, text[start:end], _without(text, start, end))  # `secert`
    clauses = [
        c for c in _CLAUSE.finditer(masked) if _IDIOM.search(c[0]) or (_TABLE.search(c[0]) and _BACK.search(c[0]))
    ]
    for found in (*clauses, *_UNAWARE.finditer(masked)):
        yield Mark(False, text[found.start() + found[0].rfind(BLANK) + 1 : found.end()].strip() or text, text)


def _without(text: str, start: int, end: int) -> str:
    """The mark goes with the punctuation that set it off."""
    before, after = text[:start], text[end:]
    left, right = re.search(r"[(\[{<*_!#/]*\s*$", plain(before)), re.match(r"[.!]?\s*[)\]}>*_!]+", plain(after))
    assert left
    if right or left[0][:1] in "#/" or not before[: left.start()].strip() or not after.strip():
        before, after = before[: left.start() if left[0].strip() != "!" else None], after[right.end() if right else 0 :]
    after = re.sub(rf"^[ \t]*(?:[:;,.!：]+|[{_DASHES}]+(?!\d))", "", after)
    if not after.strip():
        return re.sub(rf"[{_DASHES}\s,;:]+$", "", before)
    if not before.strip(f" !{_DASHES}"):
        return after.lstrip()
    return before.rstrip(" ") + ("" if before[-1:] in "([\n" else " ") + after.lstrip(" ")
