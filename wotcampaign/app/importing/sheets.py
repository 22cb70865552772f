"""Sheets from the spreadsheet that a GM already keeps."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from wotcampaign.app import characters
from wotcampaign.app.amendments import amend
from wotcampaign.app.corrections import hide
from wotcampaign.app.importing.sheet_fields import Fields, Wanted, parse_roles
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.facts import Facts, facts
from wotcampaign.campaign.names import held_names, unknown
from wotcampaign.campaign.sheets import Character
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.importers.reading import read_tables
from wotcampaign.importers.record import Findings
from wotcampaign.importers.sheets import Known, read_parties
from wotcampaign.text import as_word, listed, name_key

# Begins the key of a character's first event in each import. The rest is what the file said of them.
_KEY = "sheet:"
_SWAPPED = {"trait": "pool", "pool": "trait"}  # a column that was one, and is now said to be the other


@adds("character")
def import_characters(
    tx: Transaction,
    path: Path | str,
    *,
    columns: Iterable[str] = (),
    by: Literal["row", "column"] | None = None,
    encoding: str | None = None,
    npc: bool = False,
    new: bool = False,
) -> Receipt:
    """Add the characters who are new, and log what has changed in the file. `columns` are like "counter=Luck"."""
    path, now, findings = Path(path), tx.sheets, Findings()
    chosen = parse_roles(columns, now.ruleset.trait_word)
    headers = {*now.trait_names(), *map(name_key, held_names(now, "pools")), *chosen}
    known = Known(headers, set(map(name_key, now.character_names())), chosen, by)
    fields = Fields(now, tx.public, chosen, tx.secret)
    for party in read_parties(path.name, read_tables(path, encoding, findings), known, findings):
        if party.conceals and not (tx.secret or npc):
            message = f"{path.name} has hidden rows or columns, which may not be for players."
            raise CampaignError(message, "Delete them; or show them, and head what is yours alone GM only.")
        fields.read(party)
    for header in chosen.keys() - map(name_key, fields.roles):
        if chosen[header] not in ("name", "skip"):  # which may have kept a character out, not a field
            raise unknown(header, fields.roles, "header")
    tx.secret = False  # their sheets are hidden with them, and revealed with them
    earlier, receipts = dict(_earlier(tx)), list[Receipt]()
    by_name = {name_key(who.name): who for who in now.characters.values()}
    found = {key: now.characters.get(earlier.get(key, (0,))[0]) or by_name.get(key) for key in fields.wanted}
    others = [who for who in by_name.values() if who not in found.values()]
    for key, wanted in fields.wanted.items():
        if not (who := found[key]) and not new:
            _refuse_a_namesake(wanted.name, others)
        wanted.npc |= npc
        receipts += _Sheet(tx, wanted, earlier[key][1] if who and key in earlier else {}, new).log(who)
    receipt = Receipt.of(receipts)
    nothing = [] if receipt.moments else ["Nothing has changed in the file."]
    return receipt._replace(
        advice=(*nothing, *receipt.advice, *_remarks(fields, now.ruleset.trait_word), *findings.remarks)
    )


def _refuse_a_namesake(name: str, others: list[Character]) -> None:
    """Jain and Jain Farrow are probably one person."""
    for who in others:
        shorter, longer = sorted((name_key(each).split() for each in (name, who.name)), key=len)
        if set(shorter) <= set(longer):
            raise CampaignError(
                f"{name} may be {who.name}, who is not in the file.",
                Remedy("add a second character", "--new"),
                Remedy("make them one first", f"character rename {as_word(who.name)} {name}"),
            )


def _earlier(tx: Transaction) -> Iterator[tuple[str, tuple[int, Facts]]]:
    """Who each name in an earlier file became, and what it said of them. The latest comes last."""
    story = tx.history().story
    for key, origin in sorted(story.log.keys(_KEY), key=lambda found: found[1]):
        name, said = json.loads(key.removeprefix(_KEY))
        yield name, (story.find(origin).subject or 0, {(kind, fact): value for kind, fact, value in said})


class _Sheet:
    """One character's changes. A cell that reads as it did last time is left alone, so play is never undone."""

    def __init__(self, tx: Transaction, wanted: Wanted, earlier: Facts, new: bool) -> None:
        self._tx, self._wanted, self._earlier, self._new = tx, wanted, _keyed(earlier), new
        given = _keyed(wanted.facts)
        gone = (
            (kind, name)
            for kind, name in earlier
            if (wanted.lists_items if kind == "item" else _key((_SWAPPED.get(kind, ""), name)) in given)
        )
        self._cells = {fact: REMOVE for fact in gone if _key(fact) not in given} | wanted.facts
        remembered = [(*fact, value) for fact, value in (earlier | self._cells).items() if value != REMOVE]
        self._key = _KEY + json.dumps([name_key(wanted.name), remembered])

    def log(self, who: Character | None) -> Iterator[Receipt]:
        tx, wanted = self._tx, self._wanted
        if who and wanted.secret and not tx.history().story.redactor.is_hidden(who.id):
            yield hide(tx, who.id)
        if who and wanted.npc and not who.npc:
            yield amend(tx, who.id, npc=True)
        tx.action.key = self._key
        try:
            if who is None:
                yield self._added()
                who = tx.character(tx.sheets, wanted.name)
            yield from self._changed(who)
        except CampaignError as error:
            raise CampaignError(f"{wanted.name}: {error.message}", *error.advice) from None
        finally:
            tx.action.key = None

    def _added(self) -> Receipt:
        wanted = self._wanted
        given = {fact: value for fact, value in wanted.facts.items() if value != REMOVE and fact not in wanted.hidden}
        return characters.add_character(
            self._tx,
            wanted.name,
            {name: rating for (kind, name), rating in given.items() if kind == "trait"},
            player=given.get(("player", "Player")),
            description=given.get(("description", "Description")),
            npc=wanted.npc,
            new=self._new,
            secret=wanted.secret,
        )

    def _changed(self, who: Character) -> Iterator[Receipt]:
        tx, played = self._tx, []
        true, shown = (_keyed(facts(sheets.characters.get(who.id))) for sheets in (tx.sheets, tx.public))
        for (kind, name), value in self._cells.items():
            key = _key((kind, name))
            standing = true.get(key, REMOVE if value != "0" or kind != "item" else "0")
            is_shown, is_hidden = key in shown and not who.npc, (kind, name) in self._wanted.hidden
            if is_hidden and is_shown and value != REMOVE:
                raise CampaignError(
                    f"The file marks {name} as not for players, but they already see it.",
                    Remedy("find the events to hide", f"character history {as_word(who.name)}"),
                    Remedy("leave it as it is", f"--column {as_word('skip=' + name)}"),
                )
            was = self._earlier.get(key, REMOVE)
            if value in (standing, standing.partition("/")[0] if kind == "pool" else None):
                continue
            if value == was:
                played += [name] * (value != REMOVE)
                continue
            if kind == "pool" and "/" in value and standing != REMOVE and was.startswith(value.partition("/")[0] + "/"):
                value = value[value.index("/") :]  # only the maximum has changed
            # What players do not know of a sheet, a file does not tell them.
            secret = is_hidden or (bool(shown) and not who.npc and shown.get(key) != true.get(key))
            if setter := characters.SETTERS.get(f"{kind}s"):
                new = self._new or kind != "trait"
                receipt = setter(tx, who.name, f"{name}={value}", new=new, secret=secret)
            else:
                write = characters.set_player if kind == "player" else characters.describe_character
                receipt = write(tx, who.name, "" if value == REMOVE else value, secret=secret)
            yield Receipt(receipt.moments)
        if played:
            yield Receipt([], (f"{who.name} keeps what play has made of {listed(played)}.",))


def _key(fact: tuple[str, str]) -> tuple[str, str]:
    return fact[0], name_key(fact[1])


def _keyed(found: Facts) -> Facts:
    return {_key(fact): value for fact, value in found.items()}


def _remarks(fields: Fields, trait_word: str) -> Iterator[Advice]:
    for role, word, other in (("skill", trait_word, "counter"), ("counter", "counter", "skill")):
        if headers := [header for header in fields.guessed if fields.roles[header] == role]:
            yield f"Read as {word}s: {listed(headers, most=50)}."
            purpose = f"read one as a {trait_word if other == 'skill' else other} instead"
            yield Remedy(purpose, f"--column {as_word(f'{other}={headers[-1]}')}")
    if fields.marked:
        yield f"Kept from the players, as their headers speak of secrecy: {listed(fields.marked, most=50)}."
        header = list(fields.marked)[-1]
        yield Remedy("show one after an undo", f"--column {as_word(f'{fields.roles[header]}={header}')}")
    if unread := [header for header, role in fields.roles.items() if role == "skip"]:
        yield f"Not read: {listed(unread, most=50)}."
        yield Remedy("read one", "--column FIELD=HEADER")
