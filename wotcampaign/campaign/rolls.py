"""Rolls. Each stores its result and its exact odds, so replay never calls the rules or the dice."""

from itertools import chain
from typing import NamedTuple

from wotcampaign.campaign.events import Event
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.rules.odds import Odds, contest_odds, odds
from wotcampaign.rules.resolution import Source, Throw, resolve
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import name_key


class Modifier(NamedTuple):
    value: int
    steps: int = 0
    source: str | None = None  # a condition's name; None when the GM gave it


class Roll(Event):
    type = "roll"

    # Who rolled, and what they brought: see Stance.
    character: int | None = None
    npc: str | None = None
    trait: str | None = None
    rating: Rating | None = None
    stated: Rating | None = None
    modifiers: tuple[Modifier, ...] = ()
    uses: tuple[int, ...] = ()
    escapes: tuple[tuple[int, int], ...] = ()
    # The throw. An automatic result keeps it, unused, in case the difficulty is corrected.
    source: Source | None = None
    dice: tuple[int, ...] = ()
    said: int | None = None
    # The grade: see rules.resolution.
    call: int | None = None
    difficulty: int | None = None
    dropped: tuple[int, ...] = ()
    sum: int | None = None
    total: int | None = None
    margin: int | None = None
    outcome: str | None = None
    omen: str | None = None
    automatic: bool = False
    odds: tuple[int, ...] = ()
    mean: int = 0
    variance: int = 0
    # The GM's ruling stands beside the dice's own outcome, which luck is measured by.
    ruling: str | None = None
    reason: str | None = None
    veiled: bool = False  # never stored: set by redaction

    @property
    def needs(self) -> tuple[int, ...]:
        return () if self.character is None else (self.character,)

    @property
    def throw(self) -> Throw | None:
        return Throw(self.source, self.dice, self.said) if self.source else None

    @property
    def stance(self) -> "Stance":
        return Stance(*(getattr(self, name) for name in Stance._fields))


class Contest(Event):
    """Two rolls set against each other: the higher total wins, and a tie changes nothing."""

    type = "contest"

    rolls: tuple[int, int]

    @property
    def needs(self) -> tuple[int, ...]:
        return self.rolls


class Stance(NamedTuple):
    """What someone brings to a roll before the dice fall."""

    character: int | None = None
    npc: str | None = None  # the name of someone with no sheet
    trait: str | None = None
    rating: Rating | None = None  # after any tier steps
    stated: Rating | None = None  # given for this roll, in place of the sheet's
    modifiers: tuple[Modifier, ...] = ()
    uses: tuple[int, ...] = ()  # the changes and conditions behind the rating and the modifiers
    escapes: tuple[tuple[int, int], ...] = ()  # each lifted condition that would have applied, and its lifting

    @property
    def modifier(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)

    def with_mod(self, mod: int) -> "Stance":
        """The same stance with the GM's own modifier replaced."""
        conditions = tuple(modifier for modifier in self.modifiers if modifier.source)
        return self._replace(modifiers=(*conditions, Modifier(mod)) if mod else conditions)


def take_stance(
    sheets: Sheets, who: Character | str, trait: str | None, stated: Rating | None = None, mod: int = 0
) -> Stance:
    """Read the sheet and its conditions. The rating is None if neither the sheet nor the GM gives one."""
    rating = sheets.ruleset.default_rating if stated is None else stated
    if isinstance(who, str):
        return Stance(None, who, trait, rating, stated).with_mod(mod)
    sources: tuple[int, ...] = ()
    if stated is None and trait and (written := who.traits.get(name_key(trait))):
        _, rating, sources = written
    bearing = [condition for condition in who.conditions.values() if condition.bears_on(trait)]
    if rating is not None and (steps := sum(condition.steps for condition in bearing)):
        rating = sheets.ruleset.shift(rating, steps)
    return Stance(
        character=who.id,
        trait=trait,
        rating=rating,
        stated=stated,
        modifiers=tuple(Modifier(condition.modifier, condition.steps, condition.name) for condition in bearing),
        uses=(*sources, *(condition.origin for condition in bearing)),
        escapes=tuple(
            (old.origin, old.lifted_by) for old in chain(*who.lifted.values()) if old.lifted_by and old.bears_on(trait)
        ),
    ).with_mod(mod)


def make_roll(
    sheets: Sheets,
    stance: Stance,
    throw: Throw | None,
    difficulty: int | None,
    call: int | None = None,
    note: str | None = None,
) -> Roll:
    """Grade a throw under the house rules in `sheets`. With no difficulty the roll has no outcome."""
    # Where there is a default rating, the rating says which dice count, so even an ungraded roll needs one.
    if stance.rating is None and (difficulty is not None or sheets.ruleset.default_rating):
        raise missing_rating(sheets, stance)
    result = resolve(sheets.ruleset, sheets.house, stance.rating, stance.modifier, difficulty, throw)
    thrown = throw._asdict() if throw else {}
    return Roll(**stance._asdict(), **thrown, **result._asdict(), difficulty=difficulty, call=call, note=note)


def missing_rating(sheets: Sheets, stance: Stance) -> CampaignError:
    if stance.character is None or stance.trait is None:
        return CampaignError(
            "The roll has no rating.", "Give one with --rating, or name a trait on a character's sheet."
        )
    name = sheets.characters[stance.character].name
    return CampaignError(
        f"{name} has no {stance.trait}.",
        f"Give --rating for this roll, or put it on the sheet with: character set NAME {stance.trait}=RATING",
    )


def chances(sheets: Sheets, stance: Stance, difficulty: int) -> Odds:
    if stance.rating is None:
        raise missing_rating(sheets, stance)
    need = difficulty - _bonus(sheets, stance)
    return odds(sheets.ruleset, sheets.house, sheets.ruleset.keeps(stance.rating), need)


def contest_chances(sheets: Sheets, first: Stance, second: Stance) -> tuple[int, int, int]:
    keeps = sheets.ruleset.keeps
    return contest_odds(keeps(first.rating), keeps(second.rating), _bonus(sheets, first) - _bonus(sheets, second))


def _bonus(sheets: Sheets, stance: Stance) -> int:
    return sheets.ruleset.bonus(stance.rating) + stance.modifier
