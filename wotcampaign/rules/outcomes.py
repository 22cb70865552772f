"""What every game shares: seven outcomes to choose from, and two omens. Their keys are stored, and fixed for good."""

from typing import Literal, NamedTuple

Tone = Literal["critical", "success", "partial", "failure", "catastrophe"]

TONES: dict[str, Tone] = {
    "critical": "critical",
    "strong_success": "success",
    "success": "success",
    "mixed": "partial",
    "near_miss": "partial",
    "failure": "failure",
    "catastrophe": "catastrophe",
}
OUTCOMES = tuple(TONES)  # a stored roll lists its odds in this order
SUCCESSES = frozenset(OUTCOMES[:3])
FAILURES = frozenset(OUTCOMES[4:])  # a mixed result is neither
OMENS = FIVE_ONES, FIVE_SIXES = "dark_ones_eyes", "pattern"


class Outcome(NamedTuple):
    key: str
    label: str
    tone: Tone
    words: str  # what the GM says at the table


class Omen(NamedTuple):
    key: str
    label: str
    words: str
