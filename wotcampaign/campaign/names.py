"""Finding what a user meant by a name, and never guessing."""

import re
from collections.abc import Collection, Iterable, Sequence

from wotcampaign.campaign.calls import check_trait_name, is_difficulty
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, name_key, quoted

PARTY = "party"


def starting_with(typed: str, names: Iterable[str]) -> list[str]:
    start = re.compile(r"(?<!\w)" + re.escape(name_key(typed)))
    return [name for name in names if start.search(name_key(name))]


def matches(typed: str, names: Collection[str]) -> list[str]:
    """The name that is exactly `typed`, else every name with a word that starts with it."""
    key = name_key(typed)
    return [name for name in names if name_key(name) == key] or (starting_with(typed, names) if key else [])


def near(typed: str, names: Iterable[str], cutoff: float = 0.6) -> list[str]:
    from difflib import get_close_matches

    by_key = {name_key(name): name for name in names}
    return [by_key[key] for key in get_close_matches(name_key(typed[:200]), by_key, cutoff=cutoff)]


def pick(typed: str, names: Collection[str], what: str, hint: str = "") -> str:
    found = matches(typed, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise CampaignError(f"{quoted(typed)} could be {listed(found, 'or')}.", f"Type more of the {what}'s name.")
    raise unknown(typed, names, what, hint)


def unknown(typed: str, names: Collection[str], what: str, hint: str = "") -> CampaignError:
    close = matches(typed, names) or near(typed, names)
    choices = f"Did you mean {listed(close, 'or')}?" if close else f"Choose {listed(names, 'or')}." if names else ""
    return CampaignError(f"There is no {what} {quoted(typed)}.", f"{choices} {hint}".strip())


def refuse_lookalike(new: str, names: Collection[str], what: str) -> None:
    """Stop a typo or an abbreviation from becoming a second trait, pool or item."""
    key = name_key(new)
    if any(name_key(name) == key for name in names):
        return
    # Riding is no typo of Hiding: with another first letter, the rest must be closer still.
    alike = near(new, [name for name in names if name_key(name)[:1] == key[:1]], 0.8) or near(new, names, 0.85)
    if close := [name for name in names if name_key(name).startswith(key)] or alike:
        raise CampaignError(
            f"{quoted(new)} would be a new {what}, and looks like {listed(close, 'or')}.",
            f"Type {close[0]} in full, or add --new to keep {quoted(new)} as well.",
        )


def find_character(sheets: Sheets, typed: str) -> Character:
    by_name = {character.name: character for character in sheets.characters.values()}
    return by_name[pick(typed, by_name, "character", "To add one: character add NAME")]


def find_trait(sheets: Sheets, typed: str, character: Character | None = None, new: bool = False) -> str:
    """An exact name wins; then the character's own traits; then anyone's. With `new`, any other name stands."""
    key, own = name_key(typed), character.traits if character else {}
    if key in own:
        return own[key].name
    known = {name_key(call.trait): call.trait for call in sheets.calls if call.trait} | sheets.trait_names()
    mine = [trait.name for trait in own.values()]
    names = mine if key not in known and matches(typed, mine) else list(known.values())
    if new and not matches(typed, names):
        return check_trait_name(sheets, typed)
    hint = "" if sheets.domains else "For a skill on no sheet, give --rating."
    return pick(typed, names, sheets.ruleset.trait_word, hint)


def trait_and_difficulty(sheets: Sheets, words: Sequence[str]) -> tuple[str | None, str | None]:
    """Read `[TRAIT] [DIFFICULTY]` in either order: no trait is named like a difficulty."""
    words = [word for word in words if word.lower() != "vs"]
    if words and is_difficulty(sheets, words[-1]):
        return " ".join(words[:-1]) or None, words[-1]
    if len(words) < 2 or matches(" ".join(words), sheets.trait_names().values()):
        return " ".join(words) or None, None
    if is_difficulty(sheets, words[0]):
        return " ".join(words[1:]), words[0]
    return " ".join(words[:-1]), words[-1]
