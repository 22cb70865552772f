"""Single cells, as people type them and spreadsheets save them."""

import re
from functools import lru_cache

from wotcampaign import limits
from wotcampaign.campaign.marks import find_mark
from wotcampaign.dice import Dice, parse_dice
from wotcampaign.errors import CampaignError
from wotcampaign.text import name_key, parse_number, quoted

# Spreadsheets save TRUE and FALSE in the language of their menus.
_YES = re.compile(r"y|yes|true|t|1|x|✓|✔|☑|ja|oui|si|sim|wahr|vrai|verdadero|verdadeiro|vero|waar")
_NO = re.compile(r"n|no|false|f|0|☐|nein|nee|non|nao|falsch|faux|falso|onwaar")
_GM = r"(?:gm|dm|(?:game|dungeon) ?master)"
_HIDDEN = r"(?:secret|hidden|private|blind|whisper(?:ed)?|confidential|spoilers?)"
_NOT_FOR_PLAYERS = (
    rf"\b{_GM}(?:'?s)?[ -]?(?:eyes|only|notes?)\b|\b(?:only|for) (?:the )?{_GM}\b|behind (?:the )?screen|🔒|🤫"
    r"|(?:\b(?:not?|never|from)|n'?t)\b[\w ]{0,12}\bplayers?\b|\b(?:not|non)[ -]?(?:public|visible)"
    r"|\bplayers? (?:\w+ ?not|\w+n'?t) (?:know|see)|\bdo ?n[o']?t (?:show|share|reveal|publish)"
    r"|\b(?:keeper|referee|storyteller)[ -]only"
)
_SECRET = re.compile(rf"{_HIDDEN}|{_GM}(?:[ -]only)?")
# In a name any such word counts. In a sentence it may be only a secret door.
_IN_A_NAME = re.compile(
    rf"{_NOT_FOR_PLAYERS}|\b{_GM}s?\b|\b(?:secre(?:t(?!ar)|cy)|hid(?:e|den)\b|priva(?!teer)|whisper|blind(?!e|f|n)|confidential"
    r"|spoiler|conceal(?:ed)?\b|veiled|invisible|un(?:seen|revealed)|geheim|verdeckt|prive|ocult|segret|секрет|скрыт[оы])"
)
_PUBLIC = re.compile(r"public|open|visible|all|everyone|players")
_NOTHING = re.compile(r"[-–—]+|n/a|na|nan|null|none|\\n", re.IGNORECASE)
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|#{4,}|Err:\d+")
_WHOLE = re.compile(r"([-+−]?) ?(\d+)(?:[.,]0{1,2}|\.0{4,})?")  # 12.000 could be twelve thousand
_SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d+)?[eE]\+?0?\d")
_SESSION = re.compile(r"(?:c\d+ ?e|[^\W\d]*[ .#]*)(\d+)(?:[.,]0+)?(?:[^\d.,/-]\D*)?", re.IGNORECASE)
_SESSION_HEADING = re.compile(r"(?:session|sess|s|episode|ep|c\d+ ?e)[ .#_-]*(\d{1,5})\b.*", re.IGNORECASE)


def header_key(header: str) -> str:
    """`Dice (5d6):` and `DICE` are one header."""
    return " ".join(re.sub(r"\([^()]*\)|[\W_]", " ", name_key(header[:100])).split())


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


@lru_cache(maxsize=1024)
def number(text: str, what: str) -> int | None:
    return parse_number(text, what, limits.RATING * 3) if text else None


@lru_cache(maxsize=8192)
def dice(text: str) -> Dice:
    # A spreadsheet takes 65421 for a number, and may group its thousands.
    if grouped := re.fullmatch(r"(\d\d)[,.' ’](\d{3})(?:[.,]0+)?", text):
        return parse_dice(grouped[1] + grouped[2])
    return parse_dice(re.sub(r"(?<=\d) ?[-+/|.] ?(?=\d)", " ", text.removeprefix("'")))


@lru_cache(maxsize=64)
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


def speaks_of_secrecy(text: str) -> bool:
    """Whether a header or a tab's name may mean that what is under it is not for players."""
    spaced = re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[GD]M)(?=[A-Z])", " ", text[:200])  # GMOnly, is_secret
    return _IN_A_NAME.search(name_key(spaced.replace(".", ""))) is not None


@lru_cache(maxsize=4096)
def marks_a_secret(text: str) -> bool:
    """Whether free text, such as a note or a title, says that it is not for players."""
    mark = find_mark(text)
    # Nobody can be asked, so a doubt counts too, unless it is only over a word at the edge of the sentence.
    return bool(mark and (mark.sure or mark.rest == text)) or re.search(_NOT_FOR_PLAYERS, name_key(text)) is not None


def is_public(text: str) -> bool:
    return _PUBLIC.fullmatch(name_key(text)) is not None


def is_yes_or_no(text: str) -> bool:
    return bool(_YES.fullmatch(name_key(text)) or _NO.fullmatch(name_key(text)))


@lru_cache(maxsize=64)
def is_secret(text: str, yes_is_secret: bool = True) -> bool:
    key = name_key(text)
    if _SECRET.fullmatch(key) or is_public(key):
        return bool(_SECRET.fullmatch(key))
    if is_yes_or_no(key) or not key:
        return bool(_YES.fullmatch(key)) == yes_is_secret
    raise CampaignError(f"{quoted(text)} does not say whether the roll is secret.", "Write yes or no.")
