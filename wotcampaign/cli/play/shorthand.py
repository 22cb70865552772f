"""The table's short forms: `mara climb 30 65211 up the wall`, and `jain health-3`. What has two readings is refused."""

import re

from wotcampaign.campaign.calls import is_difficulty
from wotcampaign.campaign.names import PARTY, matches, near, pick, starting_with
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.cli.play.words import Word, literal
from wotcampaign.cli.root import MODULES
from wotcampaign.dice import COUNT, looks_like_dice
from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, quoted

_TOTAL = re.compile(r"=-?\d+")
_MODIFIER = re.compile(r"[+−-]\d+")
_POOL_CHANGE = re.compile(r"(?P<pool>\D.*?)(?:(?P<sign>[+-])=?|=)(?P<amount>\d+(/\d+)?)")


def find_throw(words: list[Word]) -> tuple[int, int] | None:
    """Where the first dice or total start and stop among the words. Dice may be typed with spaces."""
    for start, word in enumerate(words):
        if looks_like_dice(word.raw) or _TOTAL.fullmatch(word.raw):
            return start, start + 1
        digits = [re.fullmatch(r"\d,?", each.raw) is not None for each in words[start : start + COUNT + 1]]
        if digits[:COUNT] == [True] * COUNT:
            return start, start + sum(digits)
    return None


def roll_arguments(sheets: Sheets, words: list[Word]) -> tuple[list[str], list[str]]:
    """The options and arguments of `roll`. With no dice among the words, the program is left to roll."""
    start, stop = find_throw(words) or (len(words), len(words))
    name, attempt = _take_name(sheets, words[:start])
    options = []
    if throw := " ".join(word.raw for word in words[start:stop]):
        options = ["--total", throw[1:]] if throw.startswith("=") else ["--dice", throw]
    if note := words[stop:]:
        _refuse_misplaced(sheets, name, throw, note)
        options += ["--note", literal(note)]
    return options, [name, *(word.text for word in attempt)]


def expand(sheets: Sheets, words: list[Word]) -> tuple[list[str], list[str], list[str]]:
    """The command, options and arguments for a line that starts with no command."""
    first = words[0].text
    known = first.lower() == PARTY or all(matches(name, _names(sheets)) for name in first.split(",") if name)
    if not known and not find_throw(words):
        guesses = starting_with(first, MODULES) or near(first, [*MODULES, "secret", *_names(sheets)])
        raise CampaignError(
            f"{quoted(first)} is no command or character.",
            f"Did you mean {listed(guesses, 'or')}?"
            if guesses
            else "For a note, type: note TEXT. To see the commands, type help.",
        )
    name, rest = _take_name(sheets, words)
    if rest and _POOL_CHANGE.fullmatch(rest[0].text) and not find_throw(words):
        return _pool_change(sheets, name, rest)
    if find_throw(words):
        return ["roll"], *roll_arguments(sheets, words)
    line = literal(words)
    roll = line[:40] if _is_attempt(sheets, rest) else first
    raise CampaignError(
        f"{quoted(line)} has no dice, so it could be a note or a roll.",
        f"Add five dice or =TOTAL. For the program to roll: roll {roll}. For a note: note {line[:40]}",
    )


def _names(sheets: Sheets) -> list[str]:
    return [character.name for character in sheets.characters.values()]


def _take_name(sheets: Sheets, words: list[Word]) -> tuple[str, list[Word]]:
    """A name may run to several words: `rand al'thor sword 30`."""
    if not words:
        raise CampaignError("Those dice have no character.", "Put a name first, as in: mara 65211")
    name, rest = words[0].text, words[1:]
    while rest and matches(longer := f"{name} {rest[0].text}", _names(sheets)):
        if len(matches(name, _names(sheets))) == 1 and _is_attempt(sheets, rest[:1]):
            raise CampaignError(
                f"{quoted(rest[0].text)} could be part of the name, or what is rolled.",
                "Type more of the word, or put the name in quotes.",
            )
        name, rest = longer, rest[1:]
    return name, rest


def _is_attempt(sheets: Sheets, words: list[Word]) -> bool:
    """Whether these words could be a roll's trait, difficulty and modifier."""
    trait = [word.text for word in words if not is_difficulty(sheets, word.text) and not _MODIFIER.fullmatch(word.raw)]
    return not trait or bool(matches(" ".join(trait), sheets.trait_names().values()))


def _refuse_misplaced(sheets: Sheets, name: str, throw: str, note: list[Word]) -> None:
    text = literal(note)
    if note[0].raw != note[0].text:  # in quotes, so plainly the note
        return
    if find_throw(note):
        raise CampaignError(
            "The line has more than one set of dice.",
            f"For several rolls: group {name} {throw} {text[:40]}. For a note, put it in quotes.",
        )
    if _is_attempt(sheets, note) or _MODIFIER.fullmatch(note[0].raw) or _changed_pool(sheets, note[0]):
        raise CampaignError(
            f"{quoted(text)} after the dice could be the note, or belong to the roll.",
            f'A trait, difficulty or modifier goes before the dice. For a note, put it in quotes: "{text[:40]}"',
        )


def _changed_pool(sheets: Sheets, word: Word) -> list[str]:
    found = _POOL_CHANGE.fullmatch(word.text)
    return (
        matches(found["pool"], {pool.name for who in sheets.characters.values() for pool in who.pools.values()})
        if found
        else []
    )


def _pool_change(sheets: Sheets, name: str, words: list[Word]) -> tuple[list[str], list[str], list[str]]:
    changes = []
    while words and (found := _POOL_CHANGE.fullmatch(words[0].text)):
        change = f"{found['sign'] or ''}={found['amount']}"
        pools = _changed_pool(sheets, words[0])
        traits = matches(found["pool"], sheets.trait_names().values())
        if not pools or (traits and matches(found["pool"], [*pools, *traits]) != pools[:1]):
            readings = [f"For the trait: character set {name} {trait}{change}." for trait in traits[:1]]
            readings.append(
                f"For {'the' if pools else 'a new'} pool: character pool {name} {(*pools, found['pool'])[0]}{change}"
            )
            raise CampaignError(
                f"{quoted(found['pool'])} is {'not only a pool' if pools else 'no pool on any sheet'}.",
                " ".join(readings),
            )
        changes.append(pick(found["pool"], pools, "pool") + change)
        words = words[1:]
    return ["character", "pool"], ["--note", literal(words)] if words else [], [name, *changes]
