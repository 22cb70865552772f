"""For the commands whose words and flags are not quite their function's parameters."""

from collections.abc import Callable
from typing import Any

from wotcampaign.app import characters, corrections
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.errors import UsageError
from wotcampaign.lines.lists import read_changes, read_newcomer


def add_character(tx: Transaction, name: str, *traits: str, several: bool, as_typed: bool, **given: Any) -> Receipt:
    names, sheet = read_newcomer(name, traits, tx.sheets, several, as_typed)
    return Receipt.of(characters.add_character(tx, each, sheet, **given) for each in names)


def _setting(kind: str) -> Callable[..., Receipt]:
    def command(tx: Transaction, who: str, *words: str, as_typed: bool, lift: bool = False, **given: Any) -> Receipt:
        texts = read_changes(words, kind, tx.sheets, as_typed)
        texts = [f"{text.removesuffix('=none')}=none" if lift else text for text in texts]
        return characters.SETTERS[kind](tx, who, *texts, **given)

    return command


set_traits, set_pools, set_items, set_conditions = map(_setting, ("traits", "pools", "items", "conditions"))


def retire_character(tx: Transaction, who: str, dead: bool, back: bool, **given: Any) -> Receipt:
    if dead and back:
        raise UsageError("Choose --dead or --return.")
    return characters.retire_character(tx, who, "dead" if dead else "active" if back else "retired", **given)


def star(tx: Transaction, *ids: str, remove: bool) -> Receipt:
    return corrections.star(tx, *ids or ["last"], starred=not remove)
