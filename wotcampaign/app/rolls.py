"""Rolls: one character's, the whole party's, and two against each other."""

from collections.abc import Iterable, Sequence

from wotcampaign.app.attempts import Number, attempt, opponents
from wotcampaign.app.consequences import invitation
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.contests import Contest
from wotcampaign.campaign.difficulties import call_label
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import Names, matches, pick
from wotcampaign.campaign.rolls import Roll, make_roll
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.campaign.stance import Stance, chances
from wotcampaign.dice import parse_dice
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, check_name, check_note, listed, name_key, parse_number

Hand = str | Sequence[int] | Throw  # "65421", "=34" for a total, or (6, 5, 4, 2, 1)


@adds("roll")
def roll(
    tx: Transaction,
    character: str,
    trait: str | None = None,
    difficulty: Number | None = None,
    *,
    dice: Hand | None = None,
    sum: Number | None = None,
    total: Number | None = None,
    mod: Number = 0,
    rating: Rating | None = None,
    npc: bool = False,
    note: str | None = None,
    key: str | None = None,
) -> Receipt:
    """What is left out comes from the open call. With no dice, sum or total, the program rolls.

    A second call with the same `key` returns the first one's roll and logs nothing.
    """

    def log() -> Receipt:
        tx.require_play()
        names = tx.names
        sheets = names.sheets
        who = _stranger(names, character) if npc else _roller(tx, names, character)
        stance, number, call = attempt(names, who, trait, difficulty, rating, mod)
        event = decide(tx, sheets, stance, throw, number, call if difficulty is None else None, check_note(note))
        source = []
        if call:
            taken = call_label(sheets, call.trait, call.difficulty) if difficulty is None else call.trait
            source.append(f"From the open call #{call.origin}: {taken}.")
        return _receipt(tx, [tx.record(event)], *source)

    throw = read_throw(dice, sum, total)
    return tx.once(key, log)


@adds("roll")
def group_roll(
    tx: Transaction,
    throws: Iterable[tuple[str, Hand | None]] | None = None,
    trait: str | None = None,
    difficulty: Number | None = None,
    *,
    mod: Number = 0,
    note: str | None = None,
) -> Receipt:
    """Several rolls as one action: each name with its dice, `=TOTAL` or None. By default, the party's."""
    tx.require_play()
    names, given = tx.names, list(throws or ())
    able = (who for who in tx.party if attempt(names, who, trait, difficulty, None, mod).stance.rating is not None)
    if not (hands := given or [(who.name, None) for who in able]):
        raise CampaignError("Nobody in the party can make that roll.", Remedy("see who is here", "state"))
    receipts = (roll(tx, name, trait, difficulty, dice=hand, mod=mod, note=note) for name, hand in hands)
    return as_a_group(tx, Receipt.of(receipts), unable=not given)


def as_a_group(tx: Transaction, receipt: Receipt, unable: bool = False) -> Receipt:
    """Check that each rolled once, and say who did not."""
    rolled = [moment.character for moment in receipt.moments if moment.roll]
    if twice := next((name for name in rolled if rolled.count(name) > 1), None):
        raise CampaignError(f"{twice} is named twice.", "Give each character one roll.")
    left_out = listed(who.name for who in tx.party if tx.history().now.characters[who.id].name not in rolled)
    if not unable and all(moment.roll.npc for moment in receipt.moments if moment.roll):
        return receipt
    why = f" (no {receipt.moment.roll.trait})" if unable and receipt.moment.roll else ""
    return receipt.advised(f"Did not roll{why}: {left_out}.") if left_out else receipt


@adds("oppose")
def opposed_roll(
    tx: Transaction,
    first: str,
    first_trait: str,
    second: str,
    second_trait: str | None = None,
    *,
    hands: Sequence[Hand | None] = (None, None),
    mods: Sequence[Number] = (0, 0),
    rating: Rating | None = None,
    note: str | None = None,
) -> Receipt:
    """The higher total wins. With `rating`, the second name is an NPC with no sheet."""
    tx.require_play()
    names, note = tx.names, check_note(note)
    sheets = names.sheets
    sides = _roller(tx, names, first), _roller(tx, names, second) if rating is None else _stranger(names, second)
    stances, odds = opponents(names, sides, (first_trait, second_trait), mods, rating)
    rolls = [decide(tx, sheets, stance, read_throw(hand)) for stance, hand in zip(stances, hands, strict=True)]
    # Half a contest would tell players that someone else was there.
    unknown = [who.name for who in sides if isinstance(who, Character) and _is_secret(names, who)]
    remarks = [f"{name} is secret, so the whole contest is." for name in unknown[:1] if not tx.secret]
    tx.secret |= bool(unknown)
    one, other = map(tx.record, rolls)
    result = tx.record(Contest(rolls=(one.origin, other.origin), note=note))
    return _receipt(tx, [one, other, result], *remarks)._replace(odds=odds)


def decide(
    tx: Transaction,
    sheets: Sheets,
    stance: Stance,
    throw: Throw | None,
    difficulty: int | None = None,
    call: OpenCall | None = None,
    note: str | None = None,
) -> Roll:
    origin = call.origin if call else None
    if throw is None and difficulty is not None and chances(sheets, stance, difficulty).automatic:
        event = make_roll(sheets, stance, None, difficulty, origin, note)
        # A veiled roll always shows players some dice, or their absence would say that it was automatic.
        if not tx.is_veiled(event):
            return event
    return make_roll(sheets, stance, throw or tx.throw(), difficulty, origin, note)


def read_throw(dice: Hand | None, sum: Number | None = None, total: Number | None = None) -> Throw | None:
    given = [name for name, value in (("dice", dice), ("sum", sum), ("total", total)) if value is not None]
    if len(given) > 1:
        raise CampaignError(f"The roll has its {listed(given)}.", "Give just one of the dice, their sum or the total.")
    if isinstance(dice, Throw):
        return dice
    if isinstance(dice, str) and dice.startswith("="):
        return Throw("total", said=parse_number(dice[1:], "total"))
    if dice is not None:
        return Throw("typed", parse_dice(dice if isinstance(dice, str) else ",".join(map(str, dice))))
    if sum is not None:
        return Throw("sum", said=parse_number(sum, "sum"))
    return None if total is None else Throw("total", said=parse_number(total, "total"))


def _is_secret(names: Names, who: Character) -> bool:
    return who.has_sheet and who.id not in names.public.characters


def _stranger(names: Names, name: str) -> Character | str:
    remembered = (who for who in names.sheets.remembered(names.secret) if name_key(who.name) == name_key(name))
    return next(remembered, None) or check_name(name)


def _roller(tx: Transaction, names: Names, name: str) -> Character:
    """Someone with a sheet, or a walk-on who has rolled in this session."""
    sheets = names.sheets
    if walk_ons := [who.name for who in sheets.remembered(secret=True)]:
        found = matches(name, [*sheets.character_names(), *walk_ons])
        if found and set(found) <= set(walk_ons):
            if isinstance(walk_on := _stranger(names, pick(name, found, "character")), Character):
                return walk_on
            raise CampaignError(
                f"{walk_on} has rolled only in secret.",
                Remedy("keep this roll secret too", "--secret", ready=True),
                Remedy("roll in the open", "--npc --rating R"),
            )
    who = tx.character(sheets, name)
    if who.status != "active":
        back = Remedy("bring them back", f"character retire {as_word(who.name)} --return", ready=True)
        raise CampaignError(f"{who.name} is {who.status}.", back)
    return who


def _receipt(tx: Transaction, entries: list[Entry], *remarks: str) -> Receipt:
    moments, more = tx.receipt(entries).moments, list[Advice]()
    for moment in moments:
        if isinstance(event := moment.event, Roll):
            if event.automatic and event.source not in (None, "rolled"):
                more.append(f"{moment.character} needed no roll, so the dice are kept but not used.")
            if moment.veiled and not moment.secret:
                shown = "only its dice" if event.dice else "nothing of it, as it has no faces to show"
                more.append(f"#{moment.id} is veiled: it rests on a secret, so players see {shown}.")
            if moment.secret and not moment.marked:
                show = Remedy("bring them into the open", f"reveal {as_word(moment.character or '')}", ready=True)
                more += f"{moment.character} is secret, so players see nothing of this.", show
            if event.arrives and not moment.secret:
                more.append(f"{moment.character} was away, and is now in the party.")
            more += () if moment.veiled else invitation(tx, event, moment)
    return Receipt(moments, (*remarks, *more))
