"""What someone brings to a roll before the dice fall, and their chances with it."""

from itertools import chain
from typing import NamedTuple

from wotcampaign.campaign.effects import effect_label
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.odds import Odds, contest_odds, odds
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, name_key


class Modifier(NamedTuple):
    value: int
    steps: int = 0
    source: str | None = None  # a condition's name; None when the GM gave it

    @property
    def label(self) -> str:
        effect = effect_label(self.value, self.steps)
        return f"{self.source}: {effect}" if self.source else effect


NO_MODIFIER = Modifier(0)


class Stance(NamedTuple):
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

    @property
    def own(self) -> Modifier:
        """The GM's modifier for this one roll."""
        return next((modifier for modifier in self.modifiers if not modifier.source), NO_MODIFIER)

    def with_own(self, own: Modifier) -> "Stance":
        """The rating is left as it is, so this must not change the tier steps."""
        conditions = tuple(modifier for modifier in self.modifiers if modifier.source)
        return self._replace(modifiers=conditions if own == NO_MODIFIER else (*conditions, own))


def take_stance(
    sheets: Sheets, who: Character | str, trait: str | None, stated: Rating | None = None, own: Modifier = NO_MODIFIER
) -> Stance:
    """Read the sheet and its conditions. The rating is None if neither the sheet nor the GM gives one."""
    sheet = Character(0, who, None, True, None) if isinstance(who, str) else who
    rating, sources = sheets.ruleset.default_rating if stated is None else stated, tuple[int, ...]()
    written = sheet.traits.get(name_key(trait or "")) or sheet.traits.get("")  # a walk-on may have one for anything
    if stated is None and written:
        _, rating, sources = written
        stated = None if sheet.has_sheet else rating
    bearing = [condition for condition in sheet.conditions.values() if condition.bears_on(trait)]
    if rating is not None and (steps := own.steps + sum(condition.steps for condition in bearing)):
        rating = sheets.ruleset.shift(rating, steps)
    lifted = (old for old in chain(*sheet.lifted.values()) if old.bears_on(trait))
    return Stance(
        character=sheet.id if sheet.has_sheet else None,
        npc=None if sheet.has_sheet else sheet.name,
        trait=trait,
        rating=rating,
        stated=stated,
        modifiers=tuple(Modifier(condition.modifier, condition.steps, condition.name) for condition in bearing),
        uses=(*sources, *(condition.origin for condition in bearing)),
        escapes=tuple((old.origin, old.lifted_by) for old in lifted if old.lifted_by),
    ).with_own(own)


def missing_rating(sheets: Sheets, stance: Stance) -> CampaignError:
    give = Remedy("give a rating for this roll", "--rating R")
    if stance.character is None or stance.trait is None:
        return CampaignError("The roll has no rating.", "Name a trait on a character's sheet.", give)
    name = sheets.characters[stance.character].name
    write = Remedy("put it on the sheet", f"character set {as_word(name)} {as_word(stance.trait)}=RATING")
    return CampaignError(f"{name} has no {stance.trait}.", give, write)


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
