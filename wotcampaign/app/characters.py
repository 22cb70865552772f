"""Characters and their sheets. Where a command takes `who`, that is a name, several with commas between, or "party"."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypedDict, Unpack

from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.belongings import PoolChanged, change_item, change_pool, refuse_exposing
from wotcampaign.campaign.characters import (
    CharacterAdded,
    CharacterDescribed,
    CharacterRenamed,
    PlayerChanged,
    Status,
    StatusChanged,
    check_character_name,
)
from wotcampaign.campaign.conditions import change_condition
from wotcampaign.campaign.names import PARTY, Names, matches
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.traits import change_trait, starting_traits
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, check_name, check_note, listed, name_key

Decision = Callable[[Names, Character, str], SheetChanged]


class Options(TypedDict, total=False):
    note: str | None
    secret: bool
    session: int | None


@verb("character")
def add_character(
    tx: Transaction,
    name: str,
    traits: Mapping[str, Rating] | Iterable[str] = (),
    *,
    player: str | None = None,
    npc: bool = False,
    description: str | None = None,
    new: bool = False,
    note: str | None = None,
    secret: bool = False,
    session: int | None = None,
) -> Receipt:
    texts = [f"{trait}={rating}" for trait, rating in traits.items()] if isinstance(traits, Mapping) else traits
    event = CharacterAdded(
        name=check_free_name(tx, name),
        traits=starting_traits(tx.names(session, secret), texts, new),
        player=check_name(player, "player's name") if player else None,
        npc=npc,
        description=check_note(description, "description"),
        note=check_note(note),
    )
    return tx.receipt([tx.record(event, session, secret)])


def set_traits(tx: Transaction, who: str, *texts: str, new: bool = False, **options: Unpack[Options]) -> Receipt:
    """`Climbing=14`, `Climbing+=2`, `Body=expert`, or `Climbing=none`."""
    return _change(tx, who, texts, partial(change_trait, new=new), **options)


def set_pools(tx: Transaction, who: str, *texts: str, new: bool = False, **options: Unpack[Options]) -> Receipt:
    """`Health=12/12`, `Health-=3`, `Coin=40`, or `Coin=none`."""
    return _change(tx, who, texts, partial(change_pool, new=new), new, **options)


def set_items(tx: Transaction, who: str, *texts: str, new: bool = False, **options: Unpack[Options]) -> Receipt:
    """`Rope`, `Arrows=20`, `Arrows-=1`, or `Rope=0`."""
    return _change(tx, who, texts, partial(change_item, new=new), new, **options)


def set_conditions(
    tx: Transaction, who: str, *texts: str, trait: str | None = None, **options: Unpack[Options]
) -> Receipt:
    """`Wounded=-2`, `Cursed=-4tiers`, `Wanted`, or `Cursed=none`; on one trait, or on all."""
    return _change(tx, who, texts, partial(change_condition, trait=trait), **options)


def rename_character(tx: Transaction, old: str, new: str, **options: Unpack[Options]) -> Receipt:
    def decide(names: Names, who: Character, name: str) -> SheetChanged:
        return CharacterRenamed(character=who.id, name=check_free_name(tx, name, who.id))

    return _change(tx, old, [new], decide, **options)


def describe_character(tx: Transaction, who: str, description: str, **options: Unpack[Options]) -> Receipt:
    text = check_note(description, "description")
    return _change(tx, who, [""], lambda _, c, __: CharacterDescribed(character=c.id, description=text), **options)


def set_player(tx: Transaction, who: str, player: str, **options: Unpack[Options]) -> Receipt:
    name = check_name(player, "player's name") if player else None
    return _change(tx, who, [""], lambda _, c, __: PlayerChanged(character=c.id, player=name), **options)


def retire_character(tx: Transaction, who: str, status: Status = "retired", **options: Unpack[Options]) -> Receipt:
    """The status is "retired", "dead", or "active" to bring someone back."""

    def decide(names: Names, character: Character, _: str) -> SheetChanged:
        if character.status == status:
            raise CampaignError(f"{character.name} is already {status}.", Remedy("see everyone", "character list"))
        return StatusChanged(character=character.id, status=status)

    return _change(tx, who, [""], decide, **options)


def check_free_name(tx: Transaction, name: str, owner: int | None = None) -> str:
    """Free for the GM and for the players too, who may still know someone by it."""
    everyone = (*tx.sheets().characters.values(), *tx.public().characters.values())
    return check_character_name(name, (other for other in everyone if other.id != owner))


def several(tx: Transaction, who: str, session: int | None) -> list[Character]:
    if name_key(who) == PARTY:
        if party := tx.party(session):
            return party
        raise CampaignError("Nobody is in the party.", Remedy("add a character", "character add NAME"))
    sheets = tx.sheets(session)
    whole = "," not in who or matches(who, sheets.character_names())
    names = [who] if whole else [name for name in who.split(",") if name.strip()] or [who]
    return list({found.id: found for found in (tx.character(sheets, name) for name in names)}.values())


@verb("character")
def _change(
    tx: Transaction,
    who: str,
    texts: Sequence[str],
    decide: Decision,
    new: bool = False,
    *,
    note: str | None = None,
    secret: bool = False,
    session: int | None = None,
) -> Receipt:
    """One event for each character and each change, so that any of them can be corrected alone."""
    if not texts:
        raise CampaignError("No change was given.", "Add one after the name, such as Health-=3.")
    characters, entries, advice = several(tx, who, session), [], list[Advice]()
    for character in characters:
        for text in texts:
            names = tx.names(session, secret)
            event = decide(names, names.sheets.characters[character.id], text)
            if not secret and not new:
                refuse_exposing(event, names.sheets, tx.public(session))
            advice += _unbounded(event, names.sheets)
            entries.append(tx.record(event.but(note=check_note(note)), session, secret))
    tx.settle()
    party = [f"The party: {listed(character.name for character in characters)}."] if name_key(who) == PARTY else []
    return tx.receipt(entries, *party, *advice)


def _unbounded(event: SheetChanged, sheets: Sheets) -> Iterator[Advice]:
    """A newcomer's first share of a pool that the others have."""
    who = sheets.characters[event.character]
    if isinstance(event, PoolChanged) and event.maximum is None and (key := name_key(event.name)) not in who.pools:
        pools = (other.pools[key] for other in sheets.characters.values() if key in other.pools)
        if pool := next((pool for pool in pools if pool.maximum is not None), None):
            yield f"{who.name} had no {pool.name}, so it starts as a counter with no maximum."
            change = f"{as_word(who.name)} {as_word(pool.name)}=/{pool.maximum}"
            yield Remedy("give it one like the others'", f"character pool {change}")
