"""Which column of a spreadsheet holds what."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from wotcampaign.dice import COUNT
from wotcampaign.errors import CampaignError
from wotcampaign.importers.cells import header_key, speaks_of_secrecy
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
    "secret": "secret, is secret, secret roll, gm only, dm only, gm roll, dm roll, hidden, hidden roll, "
    "private, whisper, whispered, blind, blind roll",
    "public": "public, visible",
    "visibility": "visibility",
    "ignore": "",
}
_MANY = ("secret", "public", "visibility", "ignore")  # fields that may have any number of columns
_DIE = re.compile(r"(?:d|die|dice|roll|r|face)? ?([1-5])")
_AUDIENCE = re.compile(
    r"visib|public|publish|reveal|audience|\b(?:shown?|shared?|see[ns]?|saw|know[ns]?|told|open|players)\b"
)
_EXPORTED = ("margin", "outcome", "omen", "automatic", "call", "reason", "veiled", "known as")  # our own export's
HINT = "Name the columns, such as: --column character=Hero --column dice=Throw"


class Columns(NamedTuple):
    places: dict[str, int]
    dice: list[int]  # one column, five, or none
    marks: dict[int, str]  # each column that says who may see a roll, with its field
    for_the_gm: list[int]  # like "Notes (GM only)": a roll with anything in one is secret
    header: list[str]
    unread: list[int]


class Headers:
    """The headers that stand for each field, and those that the user chose with --column FIELD=HEADER."""

    def __init__(self, choices: Iterable[str] = (), trait_word: str = "skill") -> None:
        self.names = {field: headers.split(", ") if headers else [] for field, headers in HEADERS.items()}
        if (word := header_key(trait_word)) not in self.names["trait"]:
            self.names = {field: [name for name in names if name != word] for field, names in self.names.items()}
            self.names["trait"].insert(0, word)
        self.chosen: dict[str, list[str]] = {}
        for choice in choices:
            typed, equals, header = choice.partition("=")
            field = next((field for field, names in self.names.items() if header_key(typed) in (field, *names)), None)
            if not equals or field is None:
                raise CampaignError(
                    f"{quoted(choice)} is not FIELD=HEADER.", f"The fields are {listed(HEADERS, most=20)}."
                )
            self.chosen[field] = [*(self.chosen.get(field, []) if field in _MANY else []), header.strip()]

    def left_out(self, field: str) -> bool:
        return self.chosen.get(field) == [""]

    def find(self, row: list[str]) -> Columns | None:
        """None unless this row is a header that names the character and something rolled."""
        found = self._places(row)
        if not found["character"] or not any(found[field] for field in ("dice", "sum", "total", "difficulty")):
            return None
        for header in chain(*self.chosen.values()):
            if header and not _chosen_places(row, header):
                raise CampaignError(f"No column is headed {quoted(header)}.", f"There are {listed(filter(None, row))}.")
        used = set(chain(*found.values()))
        unread = [place for place, cell in enumerate(row) if cell.strip() and place not in used]
        for header in (row[place].strip() for place in unread if not self.left_out("secret")):
            if speaks_of_secrecy(header) or _AUDIENCE.search(header_key(header)):
                raise unclear(header, "may mark secret rolls")
        marks = {place: field for field in _MANY for place in found.pop(field)}
        for field, places in found.items():
            if len(places) > 1 and (field, len(places)) != ("dice", COUNT):
                raise CampaignError(
                    f"{len(places)} columns could be the {field}: {listed(quoted(row[place]) for place in places)}.",
                    "Give them different headers.",
                )
        for_the_gm = [place for place in sorted(used - marks.keys()) if speaks_of_secrecy(row[place])]
        for_the_gm = [place for place in for_the_gm if [place] != found.get("veiled")]
        dice = found.pop("dice")
        # One header over five columns is saved as that header and four blanks.
        if len(dice) == 1 and [cell.strip() for cell in row[dice[0] + 1 : dice[0] + COUNT]] == [""] * (COUNT - 1):
            dice = list(range(dice[0], dice[0] + COUNT))
        return Columns({field: at[0] for field, at in found.items() if at}, dice, marks, for_the_gm, row, unread)

    def _places(self, row: list[str]) -> dict[str, list[int]]:
        found = {
            field: [place for header in headers for place in _chosen_places(row, header)]
            for field, headers in self.chosen.items()
        }
        taken = set(chain(*found.values()))
        free = ["" if place in taken else header_key(cell) for place, cell in enumerate(row)]
        if "dice" not in found and (five := _five_dice(free)):
            found["dice"] = five
        for field, names in self.names.items():
            named = [place for name in names for place, key in enumerate(free) if key == name]
            in_the_open = [place for place in named if not speaks_of_secrecy(row[place])]
            if field not in _MANY:
                named = in_the_open or named
                found.setdefault(field, [place for place in named if free[place] == free[named[0]]])
            elif not self.left_out(field if field != "visibility" else "secret"):
                found.setdefault(field, []).extend(in_the_open if field == "public" else named)
            found.setdefault(field, [])
        if all(name in free for name in _EXPORTED[:4]):
            found |= {name: [free.index(name)] for name in _EXPORTED if name in free}
        return found


def unclear(header: str, why: str) -> CampaignError:
    return CampaignError(
        f"The column {quoted(header)} {why}, so nothing was imported.",
        f'If yes in it means secret, add --column "secret={header}". If yes means that players may see the roll, add '
        f'--column "public={header}". To leave the column out, add --column "ignore={header}".',
    )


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
