"""A change to a sheet as the GM types it. Its event stores what was said, not the result."""

from collections.abc import Collection
from typing import NamedTuple

from wotcampaign import limits
from wotcampaign.campaign.names import unknown
from wotcampaign.campaign.sheets import Character
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.text import check_name, name_key, parse_number, quoted

REMOVE = "none"
START_AGAIN = Remedy("log it afresh, strike it out first", "void ID")


class Said(NamedTuple):
    """`Health-=3`, taken apart."""

    name: str
    operator: str
    value: str

    @property
    def removes(self) -> bool:
        return self.operator == "=" and name_key(self.value) == REMOVE

    @property
    def fills(self) -> bool:
        return self.operator == "=" and name_key(self.value) in ("max", "maximum", "full")

    def step(self, limit: int = limits.NUMBER) -> int:
        return parse_number(self.value, "amount", limit) * (-1 if self.operator == "-=" else 1)


def parse_change(text: str, example: str) -> Said:
    name, equals, value = text.partition("=")
    if not equals or not value.strip():
        raise CampaignError(
            f"{quoted(text)} gives no value.", Syntax(f"Type it like {example}. Put quotes around a name with spaces.")
        )
    sign = name[-1:] if name.endswith(("+", "-")) else ""
    return Said(check_name(name.removesuffix(sign)), sign + "=", value.strip())


def amended_change(name: str, values: tuple[str, ...]) -> str:
    """The one change among `values`, which may leave out the name that it had: `-=4`."""
    if len(values) != 1:
        raise CampaignError("That event holds one change.", START_AGAIN)
    [value] = values
    return value if value.strip("+-=").count("=") else name + (value if "=" in value else f"={value}")


def require_held(character: Character, said: Said, names: Collection[str], what: str) -> None:
    if name_key(said.name) not in map(name_key, names):
        choices = unknown(
            said.name, names, what, Syntax(f"Name it in full, or give it a value first: {said.name}=VALUE")
        )
        raise CampaignError(f"{character.name} has no {what} {quoted(said.name)}.", *choices.advice)
