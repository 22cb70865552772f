"""Single cells, as people type them and spreadsheets save them."""

import re
from functools import lru_cache

from wotcampaign import limits
from wotcampaign.dice import Dice, parse_dice
from wotcampaign.errors import CampaignError
from wotcampaign.text import name_key, parse_number, quoted

# Spreadsheets save TRUE and FALSE in the language of their menus.
_YES = re.compile(r"y|yes|true|t|1|x|✓|✔|☑|ja|oui|si|sim|wahr|vrai|verdadero|verdadeiro|vero|waar")
_NO = re.compile(r"n|no|false|f|0|☐|nein|nee|non|nao|falsch|faux|falso|onwaar")
_SECRET = re.compile(r"secret|hidden|private|blind|whisper(ed)?|gm([ -]only)?")
_PUBLIC = re.compile(r"public|open|visible|all|everyone|players")
_NOTHING = re.compile(r"[-–—]+|n/a|na|nan|null|none|\\n", re.IGNORECASE)
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|#{4,}|Err:\d+")
_WHOLE = re.compile(r"([-+−]?) ?(\d+)(?:[.,]0{1,2}|\.0{4,})?")  # 12.000 could be twelve thousand
_SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d+)?[eE]\+?0?\d")
_SESSION = re.compile(r"(?:c\d+ ?e|[^\W\d]*[ .#]*)(\d+)(?:[.,]0+)?(?:[^\d.,/-]\D*)?", re.IGNORECASE)
_SESSION_HEADING = re.compile(r"(?:session|sess|s|episode|ep|c\d+ ?e)[ .#_-]*(\d{1,5})\b.*", re.IGNORECASE)


def refuse_error(cell: str, what: str) -> None:
    if cell.startswith(("#", "Err:")) and _ERROR.fullmatch(cell):
        raise CampaignError(f"The {what} is the error {cell}.", "Repair the formula in that cell.")


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """A short value, with `12.0` as `12` and `n/a` as nothing."""
    text = " ".join(cell.split())
    bare = text.removeprefix("'").removeprefix('="').removesuffix('"')
    if _SCIENTIFIC.fullmatch(bare):
        bare = str(float(bare.replace(",", ".")))
    if whole := _WHOLE.fullmatch(bare):
        return ("" if whole[1] in "+" else "-") + (whole[2].lstrip("0") or "0")
    return "" if _NOTHING.fullmatch(text) else text


def number(text: str, what: str) -> int | None:
    return parse_number(text, what, limits.RATING * 3) if text else None


@lru_cache(maxsize=8192)
def dice(text: str) -> Dice:
    # A spreadsheet takes 65421 for a number, and may group its thousands.
    if grouped := re.fullmatch(r"(\d\d)[,.' ’](\d{3})(?:[.,]0+)?", text):
        return parse_dice(grouped[1] + grouped[2])
    return parse_dice(re.sub(r"(?<=\d) ?[-+/|.] ?(?=\d)", " ", text.removeprefix("'")))


def session(text: str) -> int:
    """`3`, `Session 3`, `S03` or `3: The old tower`."""
    if found := _SESSION.fullmatch(text) or _SESSION_HEADING.fullmatch(text):
        return parse_number(found[1], "session", limits.SESSION)
    raise CampaignError(
        f"The session {quoted(text)} is not a session's number.",
        "Number the sessions, or go by the dates with: --column session=",
    )


def session_heading(text: str) -> int | None:
    """The number in a tab's name, or on a row by itself, if it plainly names a session."""
    found = _SESSION_HEADING.fullmatch(text.strip())
    return int(found[1]) if found else None


@lru_cache(maxsize=64)
def is_secret(text: str, yes_is_secret: bool = True) -> bool:
    key = name_key(text)
    if _SECRET.fullmatch(key) or _PUBLIC.fullmatch(key):
        return bool(_SECRET.fullmatch(key))
    if _YES.fullmatch(key) or _NO.fullmatch(key) or not key:
        return bool(_YES.fullmatch(key)) == yes_is_secret
    raise CampaignError(f"{quoted(text)} does not say whether the roll is secret.", "Write yes or no.")
