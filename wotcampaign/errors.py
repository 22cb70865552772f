"""The one error that users see: what failed, and what to do about it."""

from typing import Any, NamedTuple


class Remedy(NamedTuple):
    """A way forward, which each front end words for itself: a line to type, or a button."""

    purpose: str  # follows "To": "carry on"
    words: str  # a whole command, or an option to add to the one that failed; CAPITALS are for the GM to fill in
    ready: bool = False  # it logs something and lacks nothing, so one tap can do it
    openings: tuple[str, ...] = ()  # the starts of lines that lack only the GM's words

    @classmethod
    def to_finish(cls, purpose: str, *openings: str, rest: str = "") -> "Remedy":
        return cls(purpose, ", or ".join(f"{opening} TEXT{rest}" for opening in openings), openings=openings)

    @property
    def is_option(self) -> bool:
        return self.words.startswith("-")

    def typed(self, program: str = "") -> str:
        if self.is_option:
            return f"To {self.purpose}, add {self.words}."
        return f"To {self.purpose}: {program} {self.words}" if program else f"To {self.purpose}: {self.words}"


class Syntax(str):
    """A sentence on how to type something, which a form has no use for."""


Advice = str | Remedy  # a plain sentence is true in every front end


class CampaignError(Exception):
    """Nothing was written. Front ends show `message`, then the advice, and no traceback."""

    def __init__(self, message: str, hint: Advice = "", *more: Advice) -> None:
        super().__init__(message)
        self.message = message
        self.advice = tuple(filter(None, (hint, *more)))

    @property
    def hint(self) -> str:
        return worded(self.advice)


class UsageError(CampaignError):
    """The words do not fit the command, whatever the campaign holds."""


class TooSoonError(CampaignError):
    """The words are fine, but wait on a call or a roll that has not been made."""


class DoubtError(CampaignError):
    """The input has several readings. Each is the same command with some parameters changed, or another `command`."""

    def __init__(self, message: str, *readings: dict[str, Any], hint: Advice = "", sure_if_alone: bool = False) -> None:
        super().__init__(message, hint)
        self.readings = readings
        self.sure_if_alone = sure_if_alone  # these are all its readings, so if only one is possible it is the answer


def worded(advice: tuple[Advice, ...], program: str = "") -> str:
    """For a terminal. A command ends its line, so that it can be copied."""
    text = ""
    for part in advice:
        words = part if isinstance(part, str) else part.typed(program)
        runs_on = isinstance(part, str) or part.is_option
        text += words if words.endswith("\n") else words + (" " if runs_on else "\n")
    return text.strip()
