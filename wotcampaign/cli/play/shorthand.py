"""The table's short forms: `mara climb 30 65211 up the wall`, and `jain health-3`. What has two readings is refused."""

import re

import click

from wotcampaign.campaign.calls import is_difficulty
from wotcampaign.campaign.names import PARTY, matches, near, pick, starting_with
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.cli.play.words import Word, literal
from wotcampaign.cli.root import MODULES, wot
from wotcampaign.dice import COUNT, looks_like_dice
from wotcampaign.errors import CampaignError
from wotcampaign.text import is_modifier, is_number, listed, quoted

_TOTAL = re.compile(r"=-?\d+")
_POOL_CHANGE = re.compile(r"(?P<pool>\D.*?) ?(?:(?P<sign>[+-])=?|=)(?P<amount>\d+(/\d+)?)")


def find_throw(words: list[Word]) -> tuple[int, int] | None:
    """Where the first dice or total start and stop among the words. Dice may be typed with spaces."""
    for start, word in enumerate(words):
        if looks_like_dice(word.raw) or _TOTAL.fullmatch(word.raw):
            return start, start + 1
        if word.raw == "=" and any(is_number(after.raw) for after in words[start + 1 : start + 2]):
            return start, start + 2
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
    else:
        options, attempt = noted_attempt(sheets, attempt)
    if note := words[stop:]:
        _refuse_misplaced(sheets, name, throw, note)
        options += ["--note", literal(note)]
    return options, [name, *(word.text for word in attempt)]


def noted_attempt(sheets: Sheets, words: list[Word]) -> tuple[list[str], list[Word]]:
    """With no dice to end it, a call or a roll ends after its trait and difficulty, and the rest is the note."""
    for end in range(min(len(words), 8), 0, -1):
        attempt = words[:end]
        has_difficulty = any(is_difficulty(sheets, word.text) and not is_modifier(word.raw) for word in attempt)
        if has_difficulty and _is_attempt(sheets, attempt):
            return (["--note", literal(words[end:])] if words[end:] else []), attempt
    return [], words


def expand(sheets: Sheets, words: list[Word]) -> tuple[list[str], list[str], list[str]]:
    """The command, options and arguments for a line that starts with no command."""
    first = words[0].text
    known = first.lower() == PARTY or all(matches(name, sheets.character_names()) for name in first.split(",") if name)
    if not known and not find_throw(words):
        guesses = starting_with(first, _commands()) or near(first, [*MODULES, "secret", *sheets.character_names()])
        raise CampaignError(
            f"{quoted(first)} is no command or character.",
            f"Did you mean {listed(guesses, 'or')}?"
            if guesses
            else "For a note, type: note TEXT. To see the commands, type help.",
        )
    name, rest = _take_name(sheets, words)
    if (
        len(rest) > 1
        and is_modifier(rest[1].raw)
        and _changed_pool(sheets, joined := rest[0]._replace(end=rest[1].end))
    ):
        rest = [joined, *rest[2:]]  # health -3
    if rest and _POOL_CHANGE.fullmatch(rest[0].text) and not find_throw(words):
        return _pool_change(sheets, name, rest)
    if find_throw(words):
        return ["roll"], *roll_arguments(sheets, words)
    line = literal(words)
    if not rest:
        readings = [f"Add five dice. For the program to roll: roll {line}", f"For the sheet: character show {line}"]
    elif _is_attempt(sheets, rest):
        total = [f"For a total: {line.removesuffix(rest[-1].raw)}={rest[-1].raw}"] if rest[-1].raw.isdecimal() else []
        readings = ["Add five dice", *total, f"For the program to roll, or if no roll is needed: roll {line}"]
    else:
        readings = [f"For a note: note {line[:60]}", "For a roll, put five dice before the words"]
    raise CampaignError(f"{quoted(line)} has no dice, and could mean several things.", ". ".join(readings) + ".")


def _commands() -> list[str]:
    context = click.Context(wot)
    groups = {name: wot.get_command(context, name) for name in ("character", "session", "thread")}
    return [
        *MODULES,
        *(
            f"{name} {sub}"
            for name, group in groups.items()
            if isinstance(group, click.Group)
            for sub in group.commands
        ),
    ]


def _take_name(sheets: Sheets, words: list[Word]) -> tuple[str, list[Word]]:
    """A name may run to several words: `rand al'thor sword 30`."""
    if not words:
        raise CampaignError("Those dice have no character.", "Put a name first, as in: mara 65211")
    name, rest = words[0].text, words[1:]
    while rest and matches(longer := f"{name} {rest[0].text}", sheets.character_names()):
        if len(matches(name, sheets.character_names())) == 1 and _is_attempt(sheets, rest[:1]):
            raise CampaignError(
                f"{quoted(rest[0].text)} could be part of the name, or what is rolled.",
                "Type more of the word, or put the name in quotes.",
            )
        name, rest = longer, rest[1:]
    return name, rest


def _is_attempt(sheets: Sheets, words: list[Word]) -> bool:
    """Whether these words could be a roll's trait, difficulty and modifier."""
    words = [word for word in words if word.raw.lower() != "vs"]
    trait = [word.text for word in words if not is_difficulty(sheets, word.text) and not is_modifier(word.raw)]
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
    if _is_attempt(sheets, note) or is_modifier(note[0].raw) or _changed_pool(sheets, note[0]):
        raise CampaignError(
            f"{quoted(text)} after the dice could be the note, or belong to the roll.",
            f'A trait, difficulty or modifier goes before the dice. For a note, put it in quotes: "{text[:40]}"',
        )


def _pools(sheets: Sheets) -> list[str]:
    return list({key: pool.name for who in sheets.characters.values() for key, pool in who.pools.items()}.values())


def _changed_pool(sheets: Sheets, word: Word) -> list[str]:
    found = _POOL_CHANGE.fullmatch(word.text)
    return matches(found["pool"], _pools(sheets)) if found else []


def _pool_change(sheets: Sheets, name: str, words: list[Word]) -> tuple[list[str], list[str], list[str]]:
    changes = []
    while words and (found := _POOL_CHANGE.fullmatch(words[0].text)):
        change = f"{found['sign'] or ''}={found['amount']}"
        pools = _changed_pool(sheets, words[0])
        traits = matches(found["pool"], sheets.trait_names().values())
        if traits and (not pools or matches(found["pool"], [*pools, *traits]) != pools[:1]):
            readings = [f"For the pool: character pool {name} {pool}{change}." for pool in pools[:1]]
            raise CampaignError(
                f"{quoted(found['pool'])} could mean the trait {traits[0]}, and this short form changes only pools.",
                " ".join([*readings, f"For the trait: character set {name} {traits[0]}{change}"]),
            )
        changes.append(
            pick(found["pool"], _pools(sheets), "pool", f"Start one with: character pool {name} NAME=VALUE") + change
        )
        words = words[1:]
    return ["character", "pool"], ["--note", literal(words)] if words else [], [name, *changes]
