"""What a roll would be, before it is made: who, with what, against what, and their exact chances."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeGuard

from wotcampaign.app.history import History
from wotcampaign.campaign.calls import answered_call
from wotcampaign.campaign.difficulties import call_label, parse_difficulty
from wotcampaign.campaign.effects import parse_effect
from wotcampaign.campaign.names import Names
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.campaign.stance import Modifier, Stance, chances, contest_chances, missing_rating, take_stance
from wotcampaign.errors import CampaignError, Remedy, TooSoonError
from wotcampaign.rules.odds import Odds, percent
from wotcampaign.rules.ruleset import Rating, Ruleset, rating_label
from wotcampaign.text import check_name, listed, name_key

Number = int | str
_CALL = Remedy("make a call", "call TRAIT DIFFICULTY")


class NoDifficultyError(TooSoonError):
    pass


class NoRatingError(CampaignError):
    """A walk-on tries something new."""

    def __init__(self, who: Character, trait: str) -> None:
        had = listed(f"{name} {rating_label(rating)}" for name, rating, _ in who.traits.values())
        super().__init__(f"{who.name} has rolled {had}, but no {trait}.", Remedy("give a rating", "--rating R"))
        self.ratings = dict.fromkeys(trait.rating for trait in who.traits.values())


class Attempt(NamedTuple):
    stance: Stance
    difficulty: int
    call: OpenCall | None  # the one that filled in what was left out


class Chance(NamedTuple):
    name: str
    rating: Rating | None
    applied: tuple[str, ...]
    odds: Odds | None  # None for someone who lacks the skill

    def json(self) -> dict[str, Any]:
        odds = {name: getattr(self.odds, name, None) for name in ("automatic", "outcomes")}
        return {"name": self.name, "rating": self.rating, "applied": list(self.applied), **odds}


class Chances(NamedTuple):
    label: str
    ruleset: Ruleset
    rows: list[Chance]
    party: bool = False

    def brief(self) -> list[dict[str, Any]]:
        return [row.json() for row in self.rows]

    def json(self) -> dict[str, Any]:
        return {"characters": self.brief()} if self.party else self.rows[0].json()


class ContestOdds(NamedTuple):
    """For the first side, out of 7,776 squared."""

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    out_of: int

    @property
    def sentence(self) -> str:
        wins, ties, losses = (percent(count, self.out_of) for count in (self.wins, self.ties, self.losses))
        return f"Chances: {self.first} {wins}, a tie {ties}, {self.second} {losses}."

    def brief(self) -> dict[str, Any]:
        return self._asdict()


def stance_of(names: Names, who: Character | str, trait: str | None, rating: Rating | None, mod: Number) -> Stance:
    ruleset = names.sheets.ruleset
    stated = None if rating is None else ruleset.parse_rating(rating)
    if trait is not None:
        trait = names.trait(trait, None if isinstance(who, str) else who, new=stated is not None)
        if stated is None and _is_a_walk_on(who) and who.traits.keys().isdisjoint((name_key(trait), "")):
            raise NoRatingError(who, trait)
    return take_stance(names.sheets, who, trait, stated, Modifier(*parse_effect(ruleset, mod)))


def attempt(
    names: Names, who: Character | str, trait: str | None, difficulty: Number | None, rating: Rating | None, mod: Number
) -> Attempt:
    sheets, call = names.sheets, None
    if trait is None and (call := answered_call(sheets, None)):
        trait = call.trait
    if trait is None and _is_a_walk_on(who) and len(who.traits) == 1:
        [(name, had, _)] = who.traits.values()
        trait, rating = name or None, had if rating is None else rating
    if trait is None and rating is None:
        word = sheets.ruleset.trait_word
        cause = f"The open call names no {word}" if call else f"There is no open call to take the {word} from"
        raise TooSoonError(f"{cause}.", f"Name the {word}.", _CALL)
    stance = stance_of(names, who, trait, rating, mod)
    if difficulty is not None:
        return Attempt(stance, parse_difficulty(sheets, difficulty), call)
    call = call or answered_call(sheets, stance.trait)
    if (number := call.difficulty if call else sheets.default_difficulty) is None:
        message = f"There is no open call for {stance.trait or 'this roll'}, so it has no difficulty."
        raise NoDifficultyError(message, f"Give one, such as {stance.trait or ''} 30.", _CALL)
    return Attempt(stance, number, call)


def _is_a_walk_on(who: Character | str) -> TypeGuard[Character]:
    return isinstance(who, Character) and not who.has_sheet


def chance_of(sheets: Sheets, name: str, stance: Stance, difficulty: int, required: bool = False) -> Chance:
    odds = chances(sheets, stance, difficulty) if required or stance.rating is not None else None
    return Chance(name, stance.rating, tuple(modifier.label for modifier in stance.modifiers), odds)


def chances_of(
    names: Names, who: Character | None, trait: str | None, difficulty: Number | None, mod: Number = 0
) -> Chances:
    """One character's, or else the party's."""
    sheets, rows, label = names.sheets, [], ""
    for member in [who] if who else sheets.party:
        stance, number, _ = attempt(names, member, trait, difficulty, None, mod)
        rows.append(chance_of(sheets, member.name, stance, number, required=who is not None))
        label = call_label(sheets, stance.trait, number)
    return Chances(label, sheets.ruleset, rows, who is None)


def rating_chances(sheets: Sheets, rating: Rating, difficulty: Number, mod: Number = 0) -> Chances:
    """For anyone at all with this rating."""
    stance = stance_of(Names(sheets, sheets, bool, True), "", None, rating, mod)
    number = parse_difficulty(sheets, difficulty)
    return Chances(
        f"Against {sheets.difficulty_label(number)}", sheets.ruleset, [chance_of(sheets, "", stance, number)]
    )


def opponents(
    names: Names,
    sides: Sequence[Character | str],
    traits: Sequence[str | None],
    mods: Sequence[Number],
    rating: Rating | None,
) -> tuple[tuple[Stance, Stance], ContestOdds]:
    """The second side may have no sheet but a `rating`, and uses the first's trait unless it names its own."""
    one = stance_of(names, sides[0], traits[0], None, mods[0])
    other = stance_of(names, sides[1], traits[1] or one.trait, rating, mods[1])
    first, second = (side if isinstance(side, str) else side.name for side in sides)
    if (one.character, one.npc) == (other.character, other.npc):
        raise CampaignError(f"{first} is on both sides.", "Name two different characters.")
    for stance in (one, other):
        if stance.rating is None:
            raise missing_rating(names.sheets, stance)
    counts = contest_chances(names.sheets, one, other)
    return (one, other), ContestOdds(first, second, *counts, sum(counts))


def contest_odds(
    history: History,
    names: Names,
    first: str,
    first_trait: str,
    second: str,
    second_trait: str | None = None,
    *,
    mods: Sequence[Number] = (0, 0),
    rating: Rating | None = None,
) -> ContestOdds:
    sheets = names.with_walk_ons().sheets
    one = history.character(sheets, first)
    other = history.character(sheets, second) if rating is None else check_name(second)
    return opponents(names, (one, other), (first_trait, second_trait), mods, rating)[1]
