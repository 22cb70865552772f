"""Logging what the reader of lines finds in a command's words, together with what its options give."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from wotcampaign.app import calls, characters, rolls
from wotcampaign.app.attempts import Chances, NoDifficultyError, NoRatingError, contest_odds, rating_chances
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.names import PARTY, Names, matches, unknown
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, DoubtError, Remedy, UsageError
from wotcampaign.lines.clauses import Clause
from wotcampaign.lines.reader import Command, read
from wotcampaign.lines.words import is_quoted, split, unquoted
from wotcampaign.text import is_number

if TYPE_CHECKING:
    from wotcampaign.app.view import View

Options = dict[str, Any]


@adds()
def _log(tx: Transaction, *words: str, command: Command, **given: Any) -> Receipt:
    """Rolls and changes, as one action."""
    if command == "do" and len(words) == 1 and not is_quoted(words[0]) and not given.get("npc"):
        words = tuple(word.raw for word in split(words[0]))  # the whole line, in a shell's quotes
    clauses = _read(tx, words, command, given)
    if command == "group" and any(c.who and not (c.throw or c.asks_for_dice) for c in clauses):
        raise UsageError("Give each name its dice, as in: group Jain 65421 Mara =27 Bran roll")
    try:
        receipt = Receipt.of(receipt for clause in clauses for receipt in _logged(tx, clause, command, given))
    except NoRatingError as error:
        readings = [{"rating": str(rating)} for rating in error.ratings if len(clauses) == 1 and command != "group"]
        raise DoubtError(error.message, *readings, hint=error.advice[0]) if readings else error from None
    return rolls.as_a_group(tx, receipt) if command == "group" and clauses[0].who else receipt


roll, do, group = (partial(_log, command=command) for command in ("roll", "do", "group"))


@adds()
def call(tx: Transaction, *words: str, close: bool, **given: Any) -> Receipt:
    if close == bool(words or given["difficulty"]):
        raise UsageError("Give a difficulty, or --close by itself.")
    if close:
        return calls.close_call(tx)
    [clause, *_] = _read(tx, words, "call", given)
    given = _merged(given, trait=clause.trait, difficulty=clause.difficulty, note=clause.note)
    if given["difficulty"] is None and (default := tx.sheets.default_difficulty) is not None:
        given["difficulty"] = default
    if given["difficulty"] is None:
        raise UsageError(
            "The call has no difficulty.", Remedy("give one", f"call {given['trait'] or 'TRAIT'} DIFFICULTY")
        )
    return calls.call(tx, **given)


@adds()
def oppose(tx: Transaction, *words: str, odds: bool, **given: Any) -> Receipt:
    stranger = Remedy("oppose someone who has no sheet", "--rating R") if given["rating"] is None else ""
    try:
        clauses = _read(tx, words, "oppose", given)
    except CampaignError as error:
        if stranger and not isinstance(error, DoubtError):
            error.advice += (stranger,)
        raise
    thrown = {bool(clause.throw or clause.asks_for_dice) for clause in clauses}
    if [len(clause.who) for clause in clauses] != [1, 1] or not clauses[0].trait or len(thrown) > 1:
        example = "oppose Mara Stealth 65421 Jain Notice 33216"
        raise UsageError(f'Type it like: {example}. For one side, "roll" stands for dice.', stranger)
    one, other = clauses
    sides, mods = (one.who[0], clauses[0].trait, other.who[0], other.trait), (one.effect, other.effect)
    given = _merged(given, note=" ".join(dict.fromkeys(c.note for c in clauses if c.note)) or None, rating=other.rating)
    if odds:
        return Receipt([], odds=contest_odds(tx.history(), tx.names, *sides, mods=mods, rating=given["rating"]))
    return rolls.opposed_roll(tx, *sides, hands=(one.throw, other.throw), mods=mods, **given)


def chances(view: "View", words: Sequence[str], mod: str | None) -> Chances:
    """`[CHARACTER] [TRAIT] [DIFFICULTY]`, or `RATING DIFFICULTY` under this campaign's house rules."""
    sheets, words = view.state().sheets, [unquoted(word) for word in words]
    known = [*sheets.character_names(), *sheets.trait_names().values(), PARTY]
    if (
        len(words) == 2
        and not matches(words[0], known)
        and not matches(words[1], known)
        and _is_rating(sheets, words[0])
    ):
        return rating_chances(sheets, words[0], words[1], mod or 0)
    [clause, *others] = read(Names(sheets, sheets, lambda origin: False, True), words, "odds", {}).clauses
    if clause.note or others or len(clause.who) > 1:
        raise unknown(clause.note or " ".join(words), known, "character or trait")
    effect = _merged({"mod": mod}, mod=clause.effect if clause.modifier or clause.steps else None)["mod"]
    return view.odds((*clause.who, PARTY)[0], clause.trait, clause.difficulty, mod=effect or 0)


def _is_rating(sheets: Sheets, word: str) -> bool:
    return bool(matches(word, sheets.ruleset.tiers)) if sheets.ruleset.tiers else is_number(word)


def _read(tx: Transaction, words: Sequence[str], command: Command, given: Options) -> list[Clause]:
    names = tx.names
    try:
        line = read(names.with_walk_ons(), words, command, given)
    except DoubtError:
        raise
    except CampaignError:
        if words and names.sheets is not (now := tx.history().now) and matches(words[0], now.character_names()):
            tx.character(names.sheets, words[0])  # it says if they had not joined by then
        raise
    tx.secret |= line.secret
    return line.clauses


def _logged(tx: Transaction, clause: Clause, command: Command, given: Options) -> Iterator[Receipt]:
    effect = clause.effect if clause.modifier or clause.steps else None
    said = {"trait": clause.trait, "difficulty": clause.difficulty, "rating": clause.rating, "dice": clause.throw}
    given = _merged(given, **said, mod=effect, note=clause.note)
    note = given.pop("note")
    thrown = any(given.get(name) is not None for name in ("dice", "sum", "total"))
    if thrown or (command != "do" and not clause.changes):
        yield from _rolled(tx, clause, thrown, given | {"mod": given["mod"] or 0, "note": note})
        note = None  # it is the roll's
    elif unused := [name for name, value in given.items() if value]:
        raise UsageError(f"The line has no dice, so it takes no {unused[0]}.", "Add five dice.")
    for who in clause.who:
        for kind, text in clause.changes:
            yield characters.SETTERS[kind](tx, who, text, note=note)


def _rolled(tx: Transaction, clause: Clause, thrown: bool, given: Options) -> Iterator[Receipt]:
    everyone = clause.who in ([], [PARTY]) and not given.get("npc")
    if (everyone or len(clause.who) > 1) and (thrown or given.get("rating") or given.get("npc")):
        raise UsageError("Each character needs their own dice, as in: group Jain 65421 Mara 33216")
    if everyone:
        yield rolls.group_roll(tx, None, given["trait"], given["difficulty"], mod=given["mod"], note=given["note"])
    for who in [] if everyone else clause.who:
        try:
            receipt = rolls.roll(tx, who, **given)
        except NoDifficultyError as error:
            readings = [{"difficulty": str(call.difficulty)} for call in tx.sheets.calls]
            raise DoubtError(error.message, *readings, hint=error.advice[0]) if readings else error from None
        if (roll := receipt.moment.roll) and clause.claimed is not None and not roll.automatic:
            faces = sum(face for face, _ in roll.faces)
            made = roll.sum, roll.total, faces, faces + roll.modifier, (roll.sum or 0) + roll.modifier
            if clause.claimed not in made:
                message = f"The line says {clause.claimed}, but the roll makes {roll.working}."
                raise CampaignError(message, "Check the dice and the modifier, or leave that number out.")
        yield receipt


def _merged(given: Options, **said: object) -> Options:
    """The options, with what the words say."""
    if twice := [name for name, value in said.items() if value is not None and given.get(name) is not None]:
        raise UsageError(f"The line gives {'a modifier' if twice[0] == 'mod' else twice[0]} twice.", "Give it once.")
    return given | {name: given.get(name) if value is None else value for name, value in said.items()}
