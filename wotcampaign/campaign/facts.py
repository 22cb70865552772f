"""A sheet as a flat list of facts, and what changed between two such lists."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from wotcampaign.campaign.effects import effect_label
from wotcampaign.campaign.sheets import Character, Sheets, Trait
from wotcampaign.rules.ruleset import rating_label

Facts = dict[tuple[str, str], str]  # (kind, name) to the value as it is shown
_ABOUT = [(kind, kind.capitalize()) for kind in ("name", "player", "status", "description", "known")]
_GONE = {"item": "parted with {}", "condition": "{} lifted"}


class Change(NamedTuple):
    kind: str  # "name", "player", "status", "description", "known", "trait", "pool", "item" or "condition"
    name: str
    before: str | None  # None when it was not on the sheet
    after: str | None

    def __str__(self) -> str:
        if self.before is None or self.after is None:
            fact = fact_label(self.kind, self.name, self.before or self.after or "")
            return fact if self.before is None else _GONE.get(self.kind, "{} removed").format(fact)
        return f"{self.name} {self.before} → {self.after}"


def facts(character: Character | None) -> Facts:
    if character is None:
        return {}
    about = character.name, character.player, character.status, character.description, character.known
    found = {key: value for key, value in zip(_ABOUT, about, strict=True) if value}
    found.update(map(_trait_fact, character.traits.values()))
    for pool in character.pools.values():
        found["pool", pool.name] = pool.level
    for name, quantity in character.items.values():
        found["item", name] = str(quantity)
    for each in character.conditions.values():
        found["condition", each.name] = effect_label(each.modifier, each.steps, each.trait)
    return found


@lru_cache(maxsize=4096)
def _trait_fact(trait: Trait) -> tuple[tuple[str, str], str]:
    return ("trait", trait.name), rating_label(trait.rating)


def fact_label(kind: str, name: str, value: str) -> str:
    if kind == "item":
        return name if value == "1" else f"{name} ×{value}"
    if kind == "condition":
        return f"{name} ({value})" if value else name
    return f"{name} {value}"


def changes(before: Facts, after: Facts) -> tuple[Change, ...]:
    return tuple(
        Change(*key, before.get(key), after.get(key))
        for key in {**before, **after}
        if before.get(key) != after.get(key)
    )


def facts_of(changed: Iterable[Change]) -> set[tuple[str, str]]:
    return {(change.kind, change.name) for change in changed}


def diff(before: Sheets, after: Sheets) -> list[tuple[Character, tuple[Change, ...]]]:
    """Each character whose sheet differs, with how."""
    return [
        (character, changed)
        for key, character in {**before.characters, **after.characters}.items()
        if (old := before.characters.get(key)) != (new := after.characters.get(key))
        and (changed := changes(facts(old), facts(new)))
    ]


def sheet_json(character: Character) -> dict[str, Any]:
    return {
        **{name: getattr(character, name) for name in ("name", "player", "npc", "status", "description", "known")},
        "traits": {name: rating for name, rating, _ in character.traits.values()},
        "pools": {name: {"value": value, "maximum": maximum} for name, value, maximum in character.pools.values()},
        "items": dict(character.items.values()),
        "conditions": {
            c.name: {"modifier": c.modifier, "steps": c.steps, "trait": c.trait} for c in character.conditions.values()
        },
    }
