"""Reading the lists that `character` takes: `Rope Arrows=20`, `Wounded=-2`, `Mara Climbing=12`."""

import re
from collections.abc import Collection, Sequence

from wotcampaign.campaign.names import matches
from wotcampaign.errors import DoubtError
from wotcampaign.lines.plain import plain
from wotcampaign.text import name_key, quoted

_SHORT = re.compile(r"(.*[^\W\d])([-+])(\d+(?:\s*tiers?)?)")
_VALUE = re.compile(r"[-+]?=.*|[-+]\d.*")


def read_changes(words: Sequence[str], kind: str, known: Collection[str], as_typed: bool) -> list[str]:
    """One change to a word. Words that could be one name, or a remark, are asked about."""
    changes = [_spelled_out(word, kind) for word in _mended(words, kind)]
    if as_typed:
        return changes
    for place, change in enumerate(changes[1:], 1):
        before, name = changes[place - 1], _name(change)
        together = f"{before} {change}"
        one_name = name_key(_name(together)) in map(name_key, known)
        if "=" in before and "=" not in change and (kind in ("pools", "traits") or change[0].islower()):
            if not matches(name, known) and not any("=" in rest for rest in changes[place:]):
                remark = {"changes": tuple(changes[:place]), "note": " ".join(changes[place:])}
                raise DoubtError(f"{quoted(name)} could be a change, or the reason.", remark, _kept(changes))
        elif "=" not in before and (one_name or before.isdigit() or kind in ("pools", "traits") or change[0].islower()):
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


def read_newcomer(name: str, traits: Sequence[str], several: bool, as_typed: bool) -> tuple[list[str], list[str]]:
    """The names to add, and their traits."""
    traits = _mended(traits, "traits")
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


def _mended(words: Sequence[str], kind: str) -> list[str]:
    """Without the commas between changes, and with the spaces in `Health -= 3` closed up."""
    mended: list[str] = []
    # A form sends them all in one field.
    pieces = (re.findall(r"[^,=]+=\s*[^,\s]*|[^,]+", word) if word.count("=") > 1 else [word] for word in words)
    for word in filter(None, (word.strip().removesuffix(",") for piece in pieces for word in piece)):
        last = mended[-1] if mended else ""
        if last.endswith("=") or (last and "=" not in last and _VALUE.fullmatch(plain(word))):
            mended[-1] += word
        elif last and "=" not in last and word.isdigit() and kind in ("pools", "traits") and last[-1] in "+-":
            mended[-1] += f"={word}"
        else:
            mended.append(word)
    return mended


def _spelled_out(word: str, kind: str) -> str:
    """`Arrows-1` is `Arrows-=1`, and `Wounded-2` is `Wounded=-2`."""
    if "=" in word or not (found := _SHORT.fullmatch(plain(word))):
        return word
    name = word[: found.end(1)]
    return f"{name}={found[2]}{found[3]}" if kind == "conditions" else f"{name}{found[2]}={found[3]}"


def _name(change: str) -> str:
    return change.partition("=")[0].rstrip("+-")


def _kept(changes: list[str]) -> dict[str, object]:
    return {"changes": tuple(changes), "as_typed": True}
