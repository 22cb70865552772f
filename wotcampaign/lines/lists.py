"""Reading the lists that `character` takes: `Rope Arrows=20`, `Wounded=-2`, `Mara Climbing=12`."""

import re
from collections.abc import Sequence

from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.names import held_names, matches
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import DoubtError
from wotcampaign.plain import plain
from wotcampaign.text import name_key, quoted

_SHORT = re.compile(r"(.*[^\W\d])\s*([-+])(\d+(?:\s*tiers?)?)")
_SPACED = re.compile(r"(.*[^\W\d]):?\s+(\d+(?:/\d+)?)")
_VALUE = re.compile(r"[-+]?=.*|[-+]\d.*")
_TAKEN_AWAY = re.compile(
    r"(?:-\s*|(?:remove|lift|clear|drop|lose|no longer|not?) )(.+)|(.+)[ =](?:off|gone|lifted|removed|ends|ended|cured)"
)
_RATED = ("pools", "traits")  # these always take a value


def read_changes(words: Sequence[str], kind: str, sheets: Sheets, as_typed: bool) -> list[str]:
    """One change to a word. Words that could be one name, or a remark, are asked about."""
    changes, known = _mended(words, kind, sheets), held_names(sheets, kind)
    if as_typed:
        return changes
    found = _TAKEN_AWAY.fullmatch(plain(" ".join(words)))
    if found and (held := matches(found[1] or found[2], known) or [found[1]] * (found[0][0] == "-")):
        if kind == "conditions" and len(held) == 1:
            return [f"{held[0]}={REMOVE}"]
        taken = ({"changes": (f"{name}{how}",)} for name in held for how in ("-=1", f"={REMOVE}"))
        raise DoubtError(f"{quoted(' '.join(words))} does not say how much is taken away.", *taken)
    for place, change in enumerate(changes[1:], 1):
        before, name = changes[place - 1], _name(change)
        together = f"{before} {change}"
        one_name = name_key(_name(together)) in map(name_key, known)
        if "=" in before and "=" not in change and (kind in _RATED or change[0].islower()):
            if not matches(name, known) and not any("=" in rest for rest in changes[place:]):
                remark = {"changes": tuple(changes[:place]), "note": " ".join(changes[place:])}
                raise DoubtError(f"{quoted(name)} could be a change, or the reason.", remark, _kept(changes))
        elif "=" not in before and (one_name or before.isdigit() or kind in _RATED or change[0].islower()):
            if not one_name and all(name_key(_name(word)) in map(name_key, known) for word in (before, change)):
                continue
            end = next(
                (at for at in range(place, len(changes)) if not changes[at][0].islower() and at > place), len(changes)
            )
            end = next((at + 1 for at in range(place, end) if "=" in changes[at]), end)
            whole = " ".join(changes[place - 1 : end])
            whole = f"{whole.partition(' ')[2]}+={before}" if before.isdigit() and "=" not in whole else whole
            readings: list[dict[str, object]] = [
                {"changes": (*changes[: place - 1], whole, *changes[end:])},
                _kept(changes),
            ]
            raise DoubtError(f"{quoted(together)} could be one name, or two.", *readings[: 2 - before.isdigit()])
    return changes


def read_newcomer(
    name: str, traits: Sequence[str], sheets: Sheets, several: bool, as_typed: bool
) -> tuple[list[str], list[str]]:
    """The names to add, and their traits."""
    if traits and traits[0].isdigit():  # Trolloc 2
        name, traits = f"{name} {traits[0]}", traits[1:]
    traits = _mended(traits, "traits", sheets)
    more = next((at for at, word in enumerate(traits) if "=" in word), len(traits))
    if more and not as_typed:
        longer = {"name": " ".join([name, *traits[:more]]), "traits": tuple(traits[more:])}
        trait = {"traits": (" ".join(traits[: more + 1]), *traits[more + 1 :])}
        readings = [longer, trait] if more < len(traits) else [longer]
        raise DoubtError(f"{quoted(traits[0])} gives no value, and could be part of the name.", *readings)
    names = [part for part in map(str.strip, name.split(",")) if part]
    # "Jain, son of Lan" is one.
    if len(names) > 1 and not several and not as_typed and not re.search(r", [a-z]", name):
        raise DoubtError(f"{quoted(name)} could be one character, or several.", {"several": True}, {"as_typed": True})
    return names if several else [name], traits


def _mended(words: Sequence[str], kind: str, sheets: Sheets) -> list[str]:
    """Without the commas between changes, and with the spaces in `Health -= 3` closed up."""
    mended: list[str] = []
    for word in filter(None, (piece.strip().removesuffix(",") for each in words for piece in _pieces(each, kind))):
        last = mended[-1] if mended else ""
        is_name, value = bool(last) and "=" not in last, last.partition("=")[2]
        if last.endswith("=") or (is_name and _VALUE.fullmatch(plain(word))):
            mended[-1] += word
        elif is_name and kind in _RATED and re.fullmatch(r"[\d/]+|max|full", word) and not last[-1].isdigit():
            mended[-1] = f"{last.removesuffix(':')}={word}"
        elif (name_key(f"{value} {word}") in map(name_key, sheets.ruleset.tiers) and value) or (
            kind == "traits" and is_name and name_key(f"{last} {_name(word)}") in sheets.trait_names()
        ):
            mended[-1] += f" {word}"
        else:
            mended.append(word)
    return [_spelled_out(word, kind) for word in mended]


def _pieces(word: str, kind: str) -> list[str]:
    """A form sends them all in one field."""
    if word.count("=") > 1:
        return re.findall(r"[^,=]+=\s*[^,\s]*|[^,]+", word)
    return word.split(",") if kind in _RATED and "=" not in word else [word]


def _spelled_out(word: str, kind: str) -> str:
    """`Arrows-1` is `Arrows-=1`, `Wounded-2` is `Wounded=-2`, and `Sword 20` is `Sword=20`."""
    if "=" not in word and (found := _SHORT.fullmatch(plain(word))):
        name = word[: found.end(1)]
        return f"{name}={found[2]}{found[3]}" if kind == "conditions" else f"{name}{found[2]}={found[3]}"
    if "=" not in word and kind in _RATED and (found := _SPACED.fullmatch(word)):
        return f"{found[1]}={found[2]}"
    return word


def _name(change: str) -> str:
    return change.partition("=")[0].rstrip("+-")


def _kept(changes: list[str]) -> dict[str, object]:
    return {"changes": tuple(changes), "as_typed": True}
