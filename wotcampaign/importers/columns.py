"""Which column of a spreadsheet holds what."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wotcampaign.dice import COUNT
from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, name_key, quoted

# Each field's headers. Where a sheet has several of them, the earliest wins.
HEADERS = {
    "session": "session, session number, session no, sess, episode",
    "date": "date, date time, datetime, timestamp, session date, when, day",
    "time": "time",
    "character": "character, character name, char, pc, who, roller, speaker, name, player",
    "trait": "trait, skill, domain, skill name, ability, stat, attribute, check, type of roll",
    "rating": "rating, tier, skill rating, skill level, rank, level",
    "difficulty": "difficulty, target, dc, target number, tn, diff, vs",
    "modifier": "modifier, mod, modifiers, mods, bonus",
    "dice": "dice, faces, dice rolled, dice roll, dice rolls, roll, rolls, rolled, 5d6",
    "sum": "sum, dice sum, sum of dice, dice total, kept sum",
    "total": "total, total value, roll total",
    "note": "note, notes, comment, comments, description, remarks",
    "secret": "secret, is secret, secret roll, gm only, gm roll, hidden, hidden roll, "
    "private, whisper, blind, visibility",
    "public": "public, visible",
}
_SYNONYMS = {field: headers.split(", ") for field, headers in HEADERS.items()}
_DIE = re.compile(r"(?:d|die|dice|roll|r|face)? ?([1-5])")
_SECRECY = re.compile(r"\b(secret|hid[de]|private|whisper|blind)|^[gd]m$")
_WORKED_OUT = ("margin", "outcome", "omen", "automatic")  # the further columns of our own export
HINT = "Name the columns, such as: --column character=Hero --column dice=Throw"

Chosen = Mapping[str, str]  # --column FIELD=HEADER


class Columns(NamedTuple):
    places: dict[str, int]
    dice: tuple[int, ...]  # one column, five, or none
    header: list[str]
    unread: list[str]


def parse_choices(choices: Iterable[str]) -> dict[str, str]:
    chosen = {}
    for choice in choices:
        typed, equals, header = choice.partition("=")
        field = next((field for field, names in _SYNONYMS.items() if _key(typed) in names), None)
        if not equals or field is None:
            raise CampaignError(f"{quoted(choice)} is not FIELD=HEADER.", f"The fields are {listed(HEADERS, most=20)}.")
        chosen[field] = header.strip()
    return chosen


def find_columns(row: Sequence[str], chosen: Chosen) -> Columns | None:
    """None unless this row is a header that names the character and something rolled."""
    keys = [_key(cell) for cell in row]
    found = {field: _chosen_places(row, header) for field, header in chosen.items()}
    taken = {place for places in found.values() for place in places}
    free = ["" if place in taken else key for place, key in enumerate(keys)]
    if "dice" not in found and (five := _five_dice(free)):
        found["dice"] = five
    for field, names in _SYNONYMS.items():
        best = next((name for name in names if name in free), None)
        found.setdefault(field, [place for place, key in enumerate(free) if key == best])
    if not found["character"] or not any(found[field] for field in ("dice", "sum", "total", "difficulty")):
        return None
    for field, places in found.items():
        if chosen.get(field) and not places:
            raise CampaignError(
                f"No column is headed {quoted(chosen[field])}.", f"There are {listed(filter(None, row))}."
            )
        if len(places) > 1 and (field, len(places)) != ("dice", COUNT):
            raise CampaignError(
                f"{len(places)} columns could be the {field}: {listed(quoted(row[place]) for place in places)}.",
                "Give them different headers.",
            )
    if all(name in keys for name in (*_WORKED_OUT, "sum", "total")):
        found |= {name: [keys.index(name)] for name in _WORKED_OUT}
    dice = tuple(found.pop("dice"))
    if len(dice) == 1 and _is_merged(row, dice[0]):
        dice = tuple(range(dice[0], dice[0] + COUNT))
    used = {*dice, *(place for places in found.values() for place in places)}
    unread = [cell.strip() for place, cell in enumerate(row) if cell.strip() and place not in used]
    for header in unread if not found["secret"] and "secret" not in chosen else ():
        if _SECRECY.search(_key(header)):
            raise CampaignError(
                f"The column {quoted(header)} may mark secret rolls, and players would see them if it were not read.",
                f'Read it with --column "secret={header}", or leave it out with --column secret=',
            )
    return Columns({field: places[0] for field, places in found.items() if places}, dice, list(row), unread)


def _key(header: str) -> str:
    """`Dice (5d6):` and `DICE` are one header."""
    return " ".join(re.sub(r"\([^()]*\)|[\W_]", " ", name_key(header[:100])).split())


def _chosen_places(row: Sequence[str], header: str) -> list[int]:
    """An empty header leaves the field out, and five with commas between are five dice."""
    keys = [name_key(cell[:100]) for cell in row]
    wanted = [name_key(header)] if name_key(header) in keys else list(map(name_key, header.split(",")))
    return [place for name in wanted for place, key in enumerate(keys) if name and key == name]


def _five_dice(keys: list[str]) -> list[int]:
    numbered = {int(found[1]): place for place, key in enumerate(keys) if (found := _DIE.fullmatch(key))}
    if len(numbered) == COUNT:
        return [numbered[number] for number in sorted(numbered)]
    return [place for place, key in enumerate(keys) if key == "die"]


def _is_merged(row: Sequence[str], place: int) -> bool:
    """One header over five columns is saved as that header and four blanks."""
    return [cell.strip() for cell in row[place + 1 : place + COUNT]] == [""] * (COUNT - 1)
