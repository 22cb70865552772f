"""What a ruleset must say for itself, and the words that both games share."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

Rating = int | str  # a skill's number, or a tier's name
Tone = Literal["critical", "success", "partial", "failure", "catastrophe"]

# A stored roll lists its odds in this order.
OUTCOMES = ("critical", "strong_success", "success", "mixed", "near_miss", "failure", "catastrophe")
SUCCESSES = frozenset(OUTCOMES[:3])
FAILURES = frozenset(OUTCOMES[4:])  # a mixed result is neither


class Outcome(NamedTuple):
    key: str
    label: str
    tone: Tone
    words: str = ""  # what the GM says at the table


class Omen(NamedTuple):
    key: str
    label: str


EYES = Omen("dark_ones_eyes", "The Dark One’s eyes")
PATTERN = Omen("pattern", "Guided by the Pattern")
OMENS = {omen.key: omen for omen in (EYES, PATTERN)}


class HouseRules(NamedTuple):
    bands: tuple[int, int, int] = (7, -4, -9)  # the lowest margin of the top, near and failing bands
    ties: str = "succeed"
    omens: str = "mark"
    idle_hours: int = 8

    def band(self, margin: int) -> int:
        """From 0 for the best of the five bands to 4 for the worst."""
        top, near, failing = self.bands
        return sum(margin < floor for floor in (top, int(self.ties == "fail"), near, failing))


class Ruleset(Protocol):
    key: str
    title: str
    trait_word: str  # "skill" or "domain"
    example_rating: str
    domains: tuple[str, ...]  # on every sheet, unless the campaign names its own
    default_rating: Rating | None
    default_difficulty: int | None
    difficulties: Mapping[str, int]
    outcomes: Mapping[str, Outcome]  # best first
    house_rules: tuple[str, ...]

    def __hash__(self) -> int:
        return hash(self.key)

    def parse_rating(self, value: Rating) -> Rating: ...

    def shift(self, rating: Rating, steps: int) -> Rating:
        """The rating after growing or shrinking."""

    def keeps(self, rating: Rating | None) -> range:
        """Which dice count, as places in the hand sorted from low to high."""

    def bonus(self, rating: Rating | None) -> int: ...

    def automatic(self, need: int) -> str | None:
        """The outcome when no roll is made, given the sum that the dice would need."""

    def outcome(self, margin: int, omen: Omen | None, house: HouseRules) -> str: ...

    def difficulty_label(self, difficulty: int) -> str: ...


def rating_label(rating: Rating) -> str:
    return str(rating).capitalize()


def by_key(*outcomes: Outcome) -> dict[str, Outcome]:
    return {outcome.key: outcome for outcome in outcomes}


def foretold(omen: Omen) -> str:
    """The outcome of a roll that an omen decides."""
    return "catastrophe" if omen is EYES else "critical"
