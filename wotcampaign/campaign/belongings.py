"""Pools, counters and items."""

from collections.abc import Collection, Iterable

from wotcampaign.campaign.changes import parse_change, require_held
from wotcampaign.campaign.events import Entry, Telling
from wotcampaign.campaign.facts import fact_label
from wotcampaign.campaign.names import Names, held_names, refuse_lookalike
from wotcampaign.campaign.sheet_changes import SheetChanged, ValueChanged
from wotcampaign.campaign.sheets import Character, Item, Pool, Sheets
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.text import as_word, is_number, name_key, parse_number

_USUAL = {"health": True, "hp": True, "xp": False, "coin": False}  # never skills; and whether each has a maximum


class PoolChanged(ValueChanged):
    type = "pool_changed"

    to: int | None = None
    by: int | None = None
    maximum: int | None = None
    full: bool = False  # with none of the four, the pool leaves the sheet

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        if self.full:
            if (pool := character.pools.get(key)) is None or pool.maximum is None:
                return f"{character.name} has no {self.name} with a maximum"
            character.pools[key] = pool._replace(value=pool.maximum)
            return None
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

    def retyped(self, names: Names, character: Character, text: str, new: bool) -> ValueChanged:
        return change_pool(names, character, text, new)

    @property
    def is_only_a_step(self) -> bool:
        return self.by is not None and not (self.note or self.starred)

    def tell(self, telling: Telling) -> str:
        if not self.full:
            return super().tell(telling)
        who = self.concerns(telling)
        return f"{who} is restored: {telling.changes[0]}" if telling.changes else f"{who} rests, at full {self.name}"


def change_pool(names: Names, character: Character, text: str, new: bool) -> PoolChanged:
    said = parse_change(text, "Health=12/12 or Health-=3")
    if said.fills:
        require_held(character, said, [pool.name for pool in character.pools.values()], "pool")
        if not can_fill(character, text):
            give = Remedy("give it one", f"character pool {as_word(character.name)} {as_word(said.name)}=/MAXIMUM")
            raise CampaignError(f"{character.name}'s {said.name} has no maximum.", give)
        return PoolChanged(character=character.id, name=character.pools[name_key(said.name)].name, full=True)
    if said.removes or (said.operator != "=" and said.step() < 0):
        require_held(character, said, [pool.name for pool in character.pools.values()], "pool")
    elif not new:
        refuse_lookalike(said.name, held_names(names.sheets, "pools"), "pool")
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
            "A pool runs from 0 to its maximum.",
            Syntax(f"Set both with {said.name}=VALUE/MAXIMUM."),
        )
    return PoolChanged(character=character.id, name=said.name, to=to, maximum=maximum)


def can_fill(character: Character, text: str) -> bool:
    pool = character.pools.get(name_key(text.partition("=")[0]))
    return pool is not None and pool.maximum is not None


def starting_pools(
    names: Names, texts: Iterable[str], npc: bool, new: bool, had: tuple[Pool, ...] = (), stated: Collection[str] = ()
) -> tuple[tuple[Pool, ...], list[str]]:
    """The pools among a new sheet's `NAME=VALUE`s, and the texts that are left, which are traits.

    Those `stated` are pools whatever they are called.
    """
    known = names.sheets if npc or names.secret else names.public
    usual = _USUAL | {
        key: pool.maximum is not None for who in known.characters.values() for key, pool in who.pools.items()
    }
    sheet, traits = Character(0, "", None, npc, None, pools={name_key(pool.name): pool for pool in had}), []
    for text in (*texts, *stated):
        said = parse_change(text, names.sheets.example_trait)
        key = name_key(said.name)
        is_usual = key in usual and key not in known.trait_names()
        if said.operator != "=" or not ("/" in said.value or is_usual or text in stated or key in sheet.pools):
            traits.append(text)
            continue
        # Health=8, like the others', is 8/8. But 0/0 could never rise.
        full = f"/{said.value}" if usual.get(key) and is_number(said.value) and said.value != "0" else ""
        event = change_pool(names, sheet, text + full, new)
        spelled = next((name for name in held_names(known, "pools") if name_key(name) == key), event.name)
        sheet.pools[key] = Pool(spelled, event.to or 0, event.maximum)
        if said.removes:
            del sheet.pools[key]
    return tuple(sheet.pools.values()), traits


class ItemChanged(ValueChanged):
    type = "item_changed"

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

    def retyped(self, names: Names, character: Character, text: str, new: bool) -> ValueChanged:
        return change_item(names, character, text, new)

    def tell(self, telling: Telling) -> str:
        if not telling.changes:
            return super().tell(telling)
        _, item, before, after = telling.changes[0]
        gain = int(after or 0) - int(before or 0)
        what = f"{item} ×{abs(gain)} (now {after})" if before and after else fact_label("item", item, str(abs(gain)))
        return f"{self.concerns(telling)} {'gains' if gain > 0 else 'loses'} {what}"


def change_item(names: Names, character: Character, text: str, new: bool) -> ItemChanged:
    said = parse_change(text if "=" in text else f"{text}+=1", "Rope, Arrows=20 or Arrows-=1")
    amount, held = 0 if said.removes else said.step(), [item.name for item in character.items.values()]
    if amount <= 0:
        require_held(character, said, held, "item")
        name, quantity = character.items[name_key(said.name)]
        if amount + (0 if said.operator == "=" else quantity) < 0:
            raise CampaignError(
                f"{character.name} has only {quantity} {name}.", Syntax(f"Take them all with {name}=0.")
            )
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
                Remedy("make this change secret too", "--secret", ready=True),
                Remedy("show them just this much", "--new", ready=True),
            )
