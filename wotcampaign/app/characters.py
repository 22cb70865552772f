"""Characters and their sheets. A command's `who` is a name, several with commas between, a plural, or "party"."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from wotcampaign import limits
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.belongings import (
    PoolChanged,
    can_fill,
    change_item,
    change_pool,
    refuse_exposing,
    starting_pools,
)
from wotcampaign.campaign.changes import parse_change
from wotcampaign.campaign.characters import (
    CharacterAdded,
    CharacterDescribed,
    CharacterKnown,
    CharacterRenamed,
    PlayerChanged,
    Status,
    StatusChanged,
    check_character_name,
)
from wotcampaign.campaign.conditions import change_condition
from wotcampaign.campaign.names import PARTY, Names, matches, spelled_out
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.traits import change_trait, refuse_a_counter, starting_traits
from wotcampaign.errors import Advice, CampaignError, Remedy, Syntax
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, check_name, check_note, listed, name_key

Decision = Callable[[Names, Character, str], SheetChanged | None]


@adds("character")
def add_character(
    tx: Transaction,
    name: str,
    traits: Mapping[str, Rating] | Iterable[str] = (),
    *,
    pools: Iterable[str] = (),
    player: str | None = None,
    npc: bool = False,
    description: str | None = None,
    known: str | None = None,
    count: int | None = None,
    new: bool = False,
    note: str | None = None,
) -> Receipt:
    """`traits` may hold pools too: Health=10/10. With a `count`, NAME 1 and so on are added."""
    names = tx.names
    texts = [f"{trait}={rating}" for trait, rating in traits.items()] if isinstance(traits, Mapping) else traits
    everyone = [check_free_name(tx, each) for each in ([name] if count is None else _numbered(tx, name, count))]
    held, texts = starting_pools(names, texts, npc, new, stated=list(pools))
    for text in texts:
        refuse_a_counter(names.sheets, text, "--pool")
    event = CharacterAdded(
        name=name,
        traits=starting_traits(names, texts, new),
        pools=held,
        player=check_name(player, "player's name") if player else None,
        npc=npc,
        description=check_note(description, "description"),
        note=check_note(note),
    )
    receipt = tx.log(*(event.but(name=each) for each in everyone))
    tx.secret = False  # what is known of them is hidden with them, and revealed with them
    lines = [make_known(tx, each, known) for each in everyone if known]
    if count and not npc:
        ids = " ".join(str(moment.id) for moment in receipt.moments)
        receipt = receipt.advised("They are in the party.", Remedy("make them NPCs", f"amend {ids} --npc", ready=True))
    return Receipt.of([receipt, *lines])


def _numbered(tx: Transaction, name: str, count: int) -> list[str]:
    """After any from an earlier fight. A gap in the open would tell of those that are secret."""
    if not 0 < count <= limits.COUNT:
        raise CampaignError(f"A count of {count} is out of range.", f"Give 1 to {limits.COUNT}.")
    name = check_character_name(name, ())
    others = (name_key(other).rpartition(" ") for other in tx.history(players=not tx.secret).now.character_names())
    last = max((int(number) for stem, _, number in others if stem == name_key(name) and number.isdecimal()), default=0)
    return [f"{name} {number}" for number in range(last + 1, last + 1 + count)]


def set_traits(tx: Transaction, /, who: str, *texts: str, new: bool = False, **options: Any) -> Receipt:
    """`Climbing=14`, `Climbing+=2`, `Body=expert`, or `Climbing=none`."""
    return _change(tx, who, texts, partial(change_trait, new=new), **options)


@adds()
def set_pools(tx: Transaction, /, who: str, *texts: str, new: bool = False, **options: Any) -> Receipt:
    """`Health=12/12`, `Health-=3`, `Health=max`, `Coin=40`, or `Coin=none`."""
    everyone = several(tx, who)

    def decide(names: Names, character: Character, text: str) -> SheetChanged | None:
        # A rest passes over those who have no such pool.
        is_a_rest = parse_change(text, "Health=12/12 or Health-=3").fills and any(can_fill(c, text) for c in everyone)
        return None if is_a_rest and not can_fill(character, text) else change_pool(names, character, text, new)

    return _change(tx, who, texts, decide, new, **options)


def set_items(tx: Transaction, /, who: str, *texts: str, new: bool = False, **options: Any) -> Receipt:
    """`Rope`, `Arrows=20`, `Arrows-=1`, or `Rope=0`."""
    return _change(tx, who, texts, partial(change_item, new=new), new, **options)


def set_conditions(tx: Transaction, /, who: str, *texts: str, trait: str | None = None, **options: Any) -> Receipt:
    """`Wounded=-2`, `Cursed=-4tiers`, `Wanted`, or `Cursed=none`; on one trait, or on all."""
    return _change(tx, who, texts, partial(change_condition, trait=trait), **options)


SETTERS = dict[str, Callable[..., Receipt]](
    traits=set_traits, pools=set_pools, items=set_items, conditions=set_conditions
)


def rename_character(tx: Transaction, /, old: str, new: str, **options: Any) -> Receipt:
    def decide(names: Names, who: Character, name: str) -> SheetChanged:
        return CharacterRenamed(character=who.id, name=check_free_name(tx, name, who.id))

    return _change(tx, old, [new], decide, **options)


def describe_character(tx: Transaction, /, who: str, description: str, **options: Any) -> Receipt:
    text = check_note(description, "description")
    return _change(tx, who, [""], lambda _, c, __: CharacterDescribed(character=c.id, description=text), **options)


def make_known(tx: Transaction, /, who: str, text: str, **options: Any) -> Receipt:
    """Say what players know of an NPC, for the chronicle's who's who."""

    def decide(names: Names, character: Character, _: str) -> SheetChanged:
        if not character.npc:
            describe = Remedy("add to it", f"character describe {as_word(character.name)} TEXT")
            raise CampaignError(f"{character.name} is no NPC, so players see the whole sheet.", describe)
        return CharacterKnown(character=character.id, text=check_note(text, "text"))

    receipt = _change(tx, who, [""], decide, **options)
    return receipt if receipt.moment.secret else receipt.advised("Players can read it once they have met.")


def set_player(tx: Transaction, /, who: str, player: str, **options: Any) -> Receipt:
    name = check_name(player, "player's name") if player else None
    return _change(tx, who, [""], lambda _, c, __: PlayerChanged(character=c.id, player=name), **options)


def retire_character(tx: Transaction, /, who: str, status: Status = "retired", **options: Any) -> Receipt:
    """The status is "retired", "dead", or "active" to bring someone back."""

    def decide(names: Names, character: Character, _: str) -> SheetChanged:
        if character.status == status:
            raise CampaignError(f"{character.name} is already {status}.", Remedy("see everyone", "character list"))
        return StatusChanged(character=character.id, status=status)

    return _change(tx, who, [""], decide, **options)


def check_free_name(tx: Transaction, name: str, owner: int | None = None) -> str:
    """Free for the GM and for the players too, who may still know someone by it."""
    everyone = (who for players in (False, True) for who in tx.history(players).now.characters.values())
    return check_character_name(name, (other for other in everyone if other.id != owner))


def several(tx: Transaction, who: str) -> list[Character]:
    if name_key(who) == PARTY:
        if party := tx.party:
            return party
        raise CampaignError("Nobody is in the party.", Remedy("add a character", "character add NAME"))
    sheets = tx.sheets
    who = spelled_out(who, sheets.character_names())
    whole = "," not in who or matches(who, sheets.character_names())
    names = [who] if whole else [name for name in who.split(",") if name.strip()] or [who]
    names = [each for name in names for each in sheets.packs().get(name_key(name), [name])]
    for name in (name for name in names if not matches(name, sheets.character_names())):
        for walk_on in matches(name, [other.name for other in sheets.remembered(secret=True)]):
            add = Remedy("give them one", f"character add {as_word(walk_on)} {sheets.example_trait} Health=8/8 --npc")
            raise CampaignError(f"{walk_on} has rolled, but has no sheet.", add)
    return list({found.id: found for found in (tx.character(sheets, name) for name in names)}.values())


@adds("character")
def _change(
    tx: Transaction, who: str, texts: Sequence[str], decide: Decision, new: bool = False, *, note: str | None = None
) -> Receipt:
    """One event for each character and each change, so that any of them can be corrected alone."""
    if not texts:
        raise CampaignError("No change was given.", Syntax("Add one after the name, such as Health-=3."))
    characters, entries, advice = several(tx, who), [], list[Advice]()
    for character in characters:
        for text in texts:
            names = tx.names
            if (event := decide(names, names.sheets.characters[character.id], text)) is None:
                advice.append(f"{character.name} has no {text.partition('=')[0]} to fill.")
                continue
            if not tx.secret and not new:
                refuse_exposing(event, names.sheets, tx.public)
            advice += _unbounded(event, names.sheets)
            entries.append(tx.record(event.but(note=check_note(note))))
    tx.settle()
    return tx.receipt(entries).advised(*(_who_is_here(tx, characters) if name_key(who) == PARTY else ()), *advice)


def _who_is_here(tx: Transaction, party: list[Character]) -> Iterator[Advice]:
    sheets, public = tx.sheets, tx.public
    away = [sheets.characters[id].name for id in public.absent if id in public.characters]
    yield f"The party: {listed(who.name for who in party)}.{f' Away, and left out: {listed(away)}.' if away else ''}"


def _unbounded(event: SheetChanged, sheets: Sheets) -> Iterator[Advice]:
    """A newcomer's first share of a pool that the others have."""
    who = sheets.characters[event.character]
    if isinstance(event, PoolChanged) and event.maximum is None and (key := name_key(event.name)) not in who.pools:
        pools = (other.pools[key] for other in sheets.characters.values() if key in other.pools)
        if pool := next((pool for pool in pools if pool.maximum is not None), None):
            yield f"{who.name} had no {pool.name}, so it starts as a counter with no maximum."
            change = f"{as_word(who.name)} {as_word(pool.name)}=/{pool.maximum}"
            yield Remedy("give it one like the others'", f"character pool {change}")
