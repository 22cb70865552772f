"""Changes to a sheet's traits, pools, items and conditions. Each stores what was said, not the result."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from wotcampaign import limits
from wotcampaign.campaign.calls import check_trait_name
from wotcampaign.campaign.characters import SheetChanged
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import pick, refuse_lookalike, unknown
from wotcampaign.campaign.sheets import Character, Condition, Item, Pool, Sheets, Trait
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, counted, is_number, name_key, parse_number, quoted

REMOVE = "none"


class Said(NamedTuple):
    """`Health-=3`, taken apart."""

    name: str
    operator: str
    value: str

    @property
    def removes(self) -> bool:
        return self.operator == "=" and name_key(self.value) == REMOVE

    def step(self, limit: int = limits.NUMBER) -> int:
        return parse_number(self.value, "amount", limit) * (-1 if self.operator == "-=" else 1)


def parse_change(text: str, example: str) -> Said:
    name, equals, value = text.partition("=")
    if not equals or not value.strip():
        raise CampaignError(
            f"{quoted(text)} gives no value.", f"Type it like {example}. Put quotes around a name with spaces."
        )
    sign = name[-1:] if name.endswith(("+", "-")) else ""
    return Said(check_name(name.removesuffix(sign)), sign + "=", value.strip())


class TraitChanged(SheetChanged):
    type = "trait_changed"

    name: str
    to: Rating | None = None
    by: int | None = None  # with neither, the trait leaves the sheet

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        old = character.traits.get(key)
        if self.to is not None:
            character.traits[key] = Trait(old.name if old else self.name, self.to, (entry.origin,))
        elif old is None:
            return f"{character.name} has no {self.name}"
        elif self.by is None:
            del character.traits[key]
        else:
            rating = sheets.ruleset.shift(old.rating, self.by)
            character.traits[key] = Trait(old.name, rating, (*old.sources, entry.origin))
        return None


def new_trait_name(sheets: Sheets, name: str, new: bool) -> str:
    """A trait named in full: one that the campaign knows, or plainly another."""
    name, known, word = check_trait_name(sheets, name), sheets.trait_names(), sheets.ruleset.trait_word
    if name_key(name) not in known and not new:
        if sheets.domains:
            raise unknown(name, known.values(), word, "Add --new to make it one.")
        refuse_lookalike(name, known.values(), word)
    return name


def _parse_trait(sheets: Sheets, text: str) -> Said:
    return parse_change(text, f"{(*sheets.domains, 'Climbing')[0]}={sheets.ruleset.example_rating}")


def starting_traits(
    sheets: Sheets, texts: Iterable[str], new: bool, had: tuple[tuple[str, Rating], ...] = ()
) -> tuple[tuple[str, Rating], ...]:
    """A new sheet's traits, each given as `NAME=RATING`; `had` is what an amended sheet started with."""
    traits, given = {name_key(name): (name, rating) for name, rating in had}, set()
    for text in texts:
        said = _parse_trait(sheets, text)
        key = name_key(said.name)
        if said.operator != "=" or key in given:
            raise CampaignError(
                f"{quoted(text)} cannot start a sheet.", f"Give {said.name} once, as {said.name}=RATING."
            )
        given.add(key)
        if said.removes:
            traits.pop(key, None)
        else:
            name = traits[key][0] if key in traits else new_trait_name(sheets, said.name, new)
            traits[key] = (name, sheets.ruleset.parse_rating(said.value))
    return tuple(traits.values())


def change_trait(sheets: Sheets, character: Character, text: str, new: bool) -> TraitChanged:
    said = _parse_trait(sheets, text)
    if said.operator == "=" and not said.removes:
        name = new_trait_name(sheets, said.name, new)
        return TraitChanged(character=character.id, name=name, to=sheets.ruleset.parse_rating(said.value))
    _require(character, said, [trait.name for trait in character.traits.values()], sheets.ruleset.trait_word)
    if said.removes and sheets.domains:  # a domain cannot leave the sheet
        return TraitChanged(character=character.id, name=said.name, to=sheets.ruleset.default_rating)
    return TraitChanged(character=character.id, name=said.name, by=None if said.removes else said.step(limits.RATING))


class PoolChanged(SheetChanged):
    type = "pool_changed"

    name: str
    to: int | None = None
    by: int | None = None
    maximum: int | None = None  # with none of the three, the pool leaves the sheet

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        if self.to is None and self.by is None and self.maximum is None:
            return None if character.pools.pop(key, None) else f"{character.name} has no {self.name}"
        if key not in character.pools and (self.by or 0) < 0:
            return f"{character.name} has no {self.name}"
        name, value, maximum = character.pools.get(key, Pool(self.name, 0, None))
        value = value + (self.by or 0) if self.to is None else self.to
        maximum = maximum if self.maximum is None else self.maximum
        # A pool stays between empty and full. A counter has no maximum, and can run into debt.
        character.pools[key] = Pool(name, value if maximum is None else max(0, min(value, maximum)), maximum)
        return None


def change_pool(sheets: Sheets, character: Character, text: str, new: bool) -> PoolChanged:
    said = parse_change(text, "Health=12/12 or Health-=3")
    if said.removes or (said.operator != "=" and said.step() < 0):
        _require(character, said, [pool.name for pool in character.pools.values()], "pool")
    elif not new:
        refuse_lookalike(
            said.name, {pool.name for c in sheets.characters.values() for pool in c.pools.values()}, "pool"
        )
    if said.removes:
        return PoolChanged(character=character.id, name=said.name)
    if said.operator != "=":
        return PoolChanged(character=character.id, name=said.name, by=said.step())
    value, slash, most = said.value.partition("/")
    to = parse_number(value, "value") if value else None
    maximum = parse_number(most, "maximum") if slash else None
    old = character.pools.get(name_key(said.name))
    ceiling = maximum if slash or old is None else old.maximum
    if ceiling is not None and not 0 <= (to or 0) <= ceiling:
        raise CampaignError(
            f"{said.name} cannot be {to or 0} out of {ceiling}.",
            f"A pool runs from 0 to its maximum. Set both with {said.name}=VALUE/MAXIMUM.",
        )
    return PoolChanged(character=character.id, name=said.name, to=to, maximum=maximum)


class ItemChanged(SheetChanged):
    type = "item_changed"

    name: str
    to: int | None = None
    by: int = 0

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        name, held = character.items.get(key, Item(self.name, 0))
        quantity = held + self.by if self.to is None else self.to
        if quantity < 0 or quantity == held == 0:
            return f"{character.name} has {held or 'no'} {name}"
        character.items[key] = Item(name, quantity)
        if quantity == 0:
            del character.items[key]
        return None


def change_item(sheets: Sheets, character: Character, text: str, new: bool) -> ItemChanged:
    said = parse_change(text if "=" in text else f"{text}+=1", "Rope, Arrows=20 or Arrows-=1")
    amount, held = 0 if said.removes else said.step(), [item.name for item in character.items.values()]
    if amount <= 0:
        _require(character, said, held, "item")
        name, quantity = character.items[name_key(said.name)]
        if amount + (0 if said.operator == "=" else quantity) < 0:
            raise CampaignError(f"{character.name} has only {quantity} {name}.", f"Take them all with {name}=0.")
    elif not new:
        refuse_lookalike(said.name, held, "item")
    if said.operator == "=":
        return ItemChanged(character=character.id, name=said.name, to=amount)
    return ItemChanged(character=character.id, name=said.name, by=amount)


def refuse_exposing(event: SheetChanged, sheets: Sheets, public: Sheets) -> None:
    """Adding in the open to what only the GM knows of would start it on the players' sheet, name and all."""
    known = public.characters.get(event.character)
    if isinstance(event, PoolChanged | ItemChanged) and (event.by or 0) > 0 and known and not known.npc:
        true, key = sheets.characters[event.character], name_key(event.name)
        held = (true.pools, known.pools) if isinstance(event, PoolChanged) else (true.items, known.items)
        if key in held[0] and key not in held[1]:
            raise CampaignError(
                f"Players do not know of {true.name}'s {event.name}, and this would show it to them.",
                "Make this change secret too. Or add --new to show them just this much.",
            )


DECISIONS: dict[str, Callable[[Sheets, Character, str, bool], SheetChanged]] = {
    TraitChanged.type: change_trait,
    PoolChanged.type: change_pool,
    ItemChanged.type: change_item,
}


class ConditionAdded(SheetChanged):
    type = "condition_added"

    name: str
    modifier: int = 0
    steps: int = 0
    trait: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        character.conditions[key] = Condition(self.name, entry.origin, self.modifier, self.steps, self.trait)
        if not entry.secret:
            character.lifted.pop(key, None)
        return None


class ConditionLifted(SheetChanged):
    type = "condition_lifted"

    name: str

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        if key not in character.conditions:
            return f"{character.name} is not {self.name}"
        lifted = character.conditions.pop(key)._replace(lifted_by=entry.origin)
        earlier = character.lifted.get(key, ()) if entry.secret else ()  # which players may still believe in
        character.lifted[key] = (*earlier, lifted)
        return None


def change_condition(
    sheets: Sheets, character: Character, text: str, trait: str | None
) -> ConditionAdded | ConditionLifted:
    """Read `Cursed` (no effect on rolls), `Cursed=-2`, `Cursed=-1tier` or `Cursed=none`."""
    said = parse_change(text if "=" in text else f"{text}=0", "Wounded=-2")
    if said.removes:
        standing = [condition.name for condition in character.conditions.values()]
        name = pick(said.name, standing, f"condition on {character.name} called", "See them with: character show NAME")
        return ConditionLifted(character=character.id, name=name)
    if name_key(said.name) in character.conditions:
        raise CampaignError(f"{character.name} already has {said.name}.", f"Lift it first with {said.name}={REMOVE}.")
    number, in_tiers = re.subn(r"\s*(tiers?|steps?)$", "", said.value, flags=re.IGNORECASE)
    if in_tiers and not sheets.domains:
        raise CampaignError(f"The {sheets.rules} rules have no tiers.", f"Give a modifier, such as {said.name}=-2.")
    if not is_number(number):
        other = f", or tier steps such as {said.name}=-2tiers" if sheets.domains else ""
        raise CampaignError(
            f"{quoted(said.value)} is no effect on rolls.", f"Give a modifier such as {said.name}=-2{other}."
        )
    amount = said._replace(value=number).step(limits.RATING)
    modifier, steps = (0, amount) if in_tiers else (amount, 0)
    return ConditionAdded(character=character.id, name=said.name, modifier=modifier, steps=steps, trait=trait)


def effect_label(modifier: int, steps: int, trait: str | None = None) -> str:
    effect = (
        f"{counted(abs(steps), 'tier')} {'up' if steps > 0 else 'down'}"
        if steps
        else f"{modifier:+}"
        if modifier
        else ""
    )
    return f"{effect} on {trait}" if effect and trait else effect


def _require(character: Character, said: Said, names: Collection[str], what: str) -> None:
    if name_key(said.name) not in map(name_key, names):
        choices = unknown(said.name, names, what, f"Name it in full, or give it a value first: {said.name}=VALUE")
        raise CampaignError(f"{character.name} has no {what} {quoted(said.name)}.", choices.hint)
