"""One game's rules. Code asks this value what the game can do, never which game it is."""

import re
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints, model_validator

from wotcampaign import limits
from wotcampaign.dice import COUNT
from wotcampaign.errors import CampaignError
from wotcampaign.rules.outcomes import FIVE_ONES, FIVE_SIXES, OUTCOMES, SUCCESSES, TONES, Omen, Outcome
from wotcampaign.text import is_number, listed, name_key, parse_number, quoted

Rating = int | str  # a skill's number, or a tier's name
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME)]
Words = Annotated[str, StringConstraints(max_length=limits.TITLE)]
Number = Annotated[StrictInt, Field(ge=-limits.RATING, le=limits.RATING)]
HouseRule = Literal["bands", "ties", "omens", "idle_hours"]

_KEEP = re.compile(r"(?:lowest|(highest)) ([1-5])|all(?: 5)?")


class HouseRules(NamedTuple):
    """What a campaign may change from one evening to the next."""

    bands: tuple[int, ...] = ()  # the lowest margin of each band, best first, without the 0 of plain success
    ties: str = "succeed"
    omens: str = "mark"
    idle_hours: int = 8


class _Table(BaseModel):
    # Campaigns store their own rules with the defaults left out, so a default can never change.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True)


class _Label(_Table):
    label: Name
    words: Words = ""


class _Band(_Label):
    margin: Number | None = None


class _Omens(_Table):
    force: Literal["mark", "decide", "off"] = "mark"
    five_ones: _Label = Field(default_factory=lambda: _Label(label="Five ones"))
    five_sixes: _Label = Field(default_factory=lambda: _Label(label="Five sixes"))


class Ruleset(_Table):
    """The fields are the keys of a rules file; docs/own-rules.md explains each."""

    name: Name = "own"
    title: Name
    trait_word: Name = "skill"
    domains: tuple[Name, ...] = ()
    default_rating: Number | Name | None = None
    default_difficulty: Number | Name | None = None
    difficulty_prefix: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{0,3}$")] = ""
    automatic: bool = False
    ties: Literal["succeed", "fail"] = "succeed"
    idle_hours: Annotated[StrictInt, Field(ge=0, le=limits.SESSION)] = 8
    house_rules: tuple[HouseRule, ...] = ("bands", "ties", "omens", "idle_hours")
    tiers: dict[Name, str] = {}  # worst first; with none, a rating is a number added to all five dice
    difficulties: dict[Name, Number] = {}
    outcome_table: dict[str, _Band] = Field(alias="outcomes")
    omen_table: _Omens = Field(default_factory=_Omens, alias="omens")

    def __hash__(self) -> int:
        return hash(self.title)

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Best first."""
        bands = ((key, self.outcome_table.get(key)) for key in OUTCOMES)
        return {key: Outcome(key, band.label, TONES[key], band.words) for key, band in bands if band}

    @cached_property
    def omens(self) -> dict[str, Omen]:
        named = {FIVE_ONES: self.omen_table.five_ones, FIVE_SIXES: self.omen_table.five_sixes}
        return {key: Omen(key, omen.label, omen.words) for key, omen in named.items()}

    @cached_property
    def house(self) -> HouseRules:
        """As a campaign starts."""
        bands = tuple(margin for margin in self._margins.values() if margin)
        return HouseRules(bands, self.ties, self.omen_table.force, self.idle_hours)

    @cached_property
    def kept(self) -> dict[str, range]:
        """Which dice each tier counts, as places in the hand sorted from low to high."""
        kept = {}
        for tier, keep in self.tiers.items():
            if not (found := _KEEP.fullmatch(name_key(keep))):
                raise ValueError(f'tiers.{tier}: {quoted(keep)} should be like "lowest 2", "highest 3" or "all 5"')
            count = int(found[2] or COUNT)
            kept[tier] = range(COUNT - count, COUNT) if found[1] else range(count)
        return kept

    @cached_property
    def _margins(self) -> dict[str, int]:
        return {key: margin for key in self.outcomes if (margin := self.outcome_table[key].margin) is not None}

    @property
    def example_rating(self) -> str:
        return list(self.tiers)[len(self.tiers) // 2] if self.tiers else "12"

    def parse_rating(self, value: Rating) -> Rating:
        if self.tiers:
            key = name_key(str(value))
            starting = [tier for tier in self.tiers if key and name_key(tier).startswith(key)]
            if len(found := [tier for tier in starting if name_key(tier) == key] or starting) != 1:
                cause = "could be several tiers" if found else "is no tier"
                raise CampaignError(f"{quoted(str(value))} {cause}.", f"Give {listed(found or self.tiers, 'or')}.")
            return found[0]
        if isinstance(value, str) and not is_number(value):
            raise CampaignError(
                f"{quoted(value)} is no rating: here a {self.trait_word} has a whole number, not a tier.",
                "Give a number, such as 12.",
            )
        return parse_number(value, "rating", limits.RATING)

    def shift(self, rating: Rating, steps: int) -> Rating:
        """The rating after growing or shrinking."""
        if isinstance(rating, int):
            return rating + steps
        ladder = list(self.tiers)
        return ladder[max(0, min(len(ladder) - 1, ladder.index(rating) + steps))]

    def keeps(self, rating: Rating | None) -> range:
        return self.kept[rating] if isinstance(rating, str) else range(COUNT)

    def bonus(self, rating: Rating | None) -> int:
        return rating if isinstance(rating, int) else 0

    def margins(self, house: HouseRules) -> dict[str, int]:
        """The lowest margin of each band, best first."""
        bands = iter(house.bands)
        return {key: margin and next(bands) for key, margin in self._margins.items()}

    def outcome(self, margin: int, omen: str | None, house: HouseRules) -> str:
        best, *_, worst = self.outcomes
        if omen and house.omens == "decide":
            return best if omen == FIVE_SIXES else worst
        if margin == 0 and house.ties == "fail":
            margin = -1
        return next((key for key, lowest in self.margins(house).items() if margin >= lowest), worst)

    def automatic_outcome(self, keeps: range, need: int) -> str | None:
        """The outcome when no roll is made, given the sum that the dice would need."""
        if not self.automatic or len(keeps) <= need <= 6 * len(keeps):
            return None
        if need < len(keeps):
            return [key for key in self.outcomes if key in SUCCESSES][-1]
        return "failure" if "failure" in self.outcomes else list(self.outcomes)[-1]

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        """Each message starts with the key that is wrong."""
        for key in self.outcome_table.keys() - OUTCOMES:
            raise ValueError(f"outcomes.{key}: the keys are {listed(OUTCOMES)}; your own name goes in its label")
        keys = list(self.outcomes)
        if not 0 < len(SUCCESSES.intersection(keys)) < len(keys):
            raise ValueError("outcomes: give at least one that succeeds and one that does not")
        if keys[-1] in self._margins:
            raise ValueError(f"outcomes.{keys[-1]}.margin: the worst outcome takes all that is left, so leave it out")
        by_omen = self.omen_table.force == "decide" and keys[1] in SUCCESSES  # the best may be for five sixes alone
        for key in set(keys[by_omen:-1]) - self._margins.keys():
            raise ValueError(f"outcomes.{key}.margin: give the lowest margin that earns it")
        for (better, high), (key, low) in pairwise(self._margins.items()):
            if low >= high:
                raise ValueError(f"outcomes.{key}.margin: it must be below that of {better}, which is {high}")
        if self._margins[plain := [key for key in keys if key in SUCCESSES][-1]]:
            raise ValueError(f'outcomes.{plain}.margin: success starts at 0; if a tie loses, set ties = "fail"')
        for table, names in (("tiers", self.kept), ("domains", self.domains), ("difficulties", self.difficulties)):
            taken = {"none", *(map(name_key, self.domains) if table == "difficulties" else ())}
            for name in names:
                if name_key(name) in taken or re.fullmatch(r"t?[-+]?\d+|.*=.*", name_key(name)):
                    raise ValueError(f"{table}: {quoted(name)} is there twice, or already means something else")
                taken.add(name_key(name))
        for name in (*self.domains, *self.tiers):
            if "," in name:
                raise ValueError(f"{'tiers' if name in self.tiers else 'domains'}: {quoted(name)} has a comma")
        for name in set(map(name_key, self.difficulties)).intersection(HouseRules._fields):
            raise ValueError(f"difficulties: {quoted(name)} is the name of a house rule")
        for (_, one), (key, other) in combinations(self.outcomes.items(), 2):
            if name_key(one.label) == name_key(other.label):
                raise ValueError(f"outcomes.{key}.label: {quoted(other.label)} is there twice")
        # The higher a die's place in the hand, the more it shows on average.
        worth = [sum(place + 1 for place in keeps) for keeps in self.kept.values()]
        if worth and worth[0] > worth[-1]:
            raise ValueError("tiers: list them from the worst to the best")
        rating = self.default_rating
        if rating not in self.tiers if self.tiers else isinstance(rating, str) or (self.domains and rating is None):
            raise ValueError(f"default_rating: give {listed(self.tiers, 'or') or 'a number'}")
        if isinstance(self.default_difficulty, str) and self.default_difficulty not in self.difficulties:
            raise ValueError(f"default_difficulty: give {listed(['a number', *self.difficulties], 'or')}")
        return self


@cache
def built_in(name: str) -> Ruleset:
    """A game that ships with the program. Stored campaigns go by its name."""
    import pkgutil
    import tomllib

    try:
        text = pkgutil.get_data(__package__, f"{name}.toml") if name.isalpha() else None
    except OSError:
        text = None
    if text is None:
        raise CampaignError(f"There is no ruleset {quoted(name)}.", "If a newer version wrote this campaign, upgrade.")
    return Ruleset.model_validate(tomllib.loads(text.decode()))


def rating_label(rating: Rating) -> str:
    return str(rating)[:1].upper() + str(rating)[1:]
