"""Users' words and numbers: checking them, comparing them and showing them safely."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from wotcampaign import limits
from wotcampaign.errors import CampaignError, Syntax

# Only the accents of alphabets go: in other scripts a mark makes a different letter.
_PLAIN = {
    **dict.fromkeys(range(0x300, 0x370)),
    **dict.fromkeys(map(ord, "’‘ʼʻ`´′"), "'"),
    **dict(zip(map(ord, "øłđı"), "oldi", strict=True)),
}
# Terminal controls, line separators, and the marks that reverse the text after them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Where a cell starts, for a spreadsheet that splits on commas and for one that splits on semicolons.
_CELL_START = r"(?:^|(?<=[;\n]))"
_FORMULA = r"(?=[-=+@\t\r'])"  # the apostrophe too, so that the guard can be taken off again
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese put no spaces between words
_NUMBER = re.compile(r"[+-]?\d{1,20}")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for names that differ only in case, accents, spacing or the kind of apostrophe."""
    letters = unicodedata.normalize("NFKD", name.translate(_PLAIN)).casefold()
    return " ".join(letters.translate(_PLAIN).split())


def any_word(words: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of these that stands by itself, and is no part of another word."""
    letter = f"(?![{UNSPACED}])[^\\W_]"
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    return re.compile(f"(?:(?<!{letter})|(?=[{UNSPACED}]))(?:{choices})(?:(?!{letter})|(?<=[{UNSPACED}]))")


def check_text(text: str, what: str, limit: int = limits.TEXT) -> str:
    if len(text) > limit:
        raise CampaignError(f"The {what} has {len(text):,} characters.", f"Keep it within {limit:,}.")
    if not text.strip():
        raise CampaignError(f"The {what} is empty.", "Type some text for it.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise CampaignError(f"The {what} is not valid text.", Syntax("Set your terminal to UTF-8.")) from None
    return text.strip()


def check_note(text: str | None, what: str = "note") -> str | None:
    return check_text(text, what) if text and text.strip() else None


def check_name(name: str, what: str = "name", limit: int = limits.NAME) -> str:
    return one_line(check_text(name, what, limit))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text.strip().replace("−", "-")) is not None


def parse_number(value: str | int, what: str, limit: int = limits.NUMBER) -> int:
    if isinstance(value, str) and not is_number(value):
        raise CampaignError(f"The {what} {quoted(value)} is not a whole number.", "Type digits, such as 12.")
    number = int(value.replace("−", "-")) if isinstance(value, str) else value
    if abs(number) > limit:
        raise CampaignError(f"The {what} {number} is out of range.", f"Keep it within {limit:,} of zero.")
    return number


def visible(text: str) -> str:
    """Text that a terminal shows and does not obey."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def guarded(cell: str) -> str:
    """With the apostrophe that stops a spreadsheet from taking text for a formula."""
    return _UNGUARDED.sub("'", cell)


def unguarded(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell) if "'" in cell else cell


def one_line(text: object, most: int | None = None) -> str:
    line = " ".join(str(text).split())
    return line if most is None or len(line) <= most else line[: most - 1] + "…"


def quoted(text: str) -> str:
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def as_word(text: str, always: bool = False) -> str:
    """As one word of a typed line: in quotes if it needs them."""
    return text if re.fullmatch(r'[^\s"]+', text) and not always else '"{}"'.format(text.replace('"', '""'))


def listed(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(lines: Iterable[str], count: int, most: int) -> list[str]:
    """Of `count` lines, which are made only as far as they are shown."""
    return [*islice(lines, most), *[f"and {count - most:,} more"] * (count > most)]


def pack_of(name: str) -> str:
    """The key of "wolf" for Wolf 2, and nothing for a name with no number."""
    one, _, number = name_key(name).rpartition(" ") if name[-1:].isdigit() else ("", "", "")
    return one if number.isdecimal() else ""


def plurals(noun: str) -> set[str]:
    """What it might be, for reading."""
    irregular = {"f": "ves", "fe": "ves", "y": "ies", "man": "men"}
    return {noun + "s", noun + "es", *(noun.removesuffix(a) + b for a, b in irregular.items() if noun.endswith(a))}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if abs(count) == 1 else plural or noun + 's'}"
