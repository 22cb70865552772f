"""Rules files, in and out."""

import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from wotcampaign import files
from wotcampaign.campaign.names import did_you_mean, near
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.ruleset import Ruleset, built_in
from wotcampaign.text import listed, quoted

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_COMMENTS = {
    "name": "Five six-sided dice are fixed. The rest is yours: edit it, then: wot init NEW.wot --rules THIS.toml",
    "domains": "The traits on every sheet. With none, each sheet names its own.",
    "default_rating": "For a trait that a sheet does not give.",
    "default_difficulty": "For a roll with no call: a number, or the name of a difficulty.",
    "automatic": "Whether a roll that cannot fail, or cannot succeed, is settled with no dice.",
    "ties": 'Whether a margin of 0 succeeds: "succeed" or "fail".',
    "house_rules": "What a campaign may change as it goes, with: wot rules set",
    "tiers": "Worst first, each with the dice that it keeps. With no tiers, a rating is added to all five dice.",
    "outcomes": "Each with the lowest margin that earns it; the worst has none. Choose the keys from: "
    "critical, strong_success, success, mixed, near_miss, failure, catastrophe.",
    "omens": 'The force is "mark" (the band stands), "decide" (the worst or the best outcome) or "off".',
}


def read_rules(rules: str | Path) -> Ruleset:
    """A game that ships, by name; or a group's own, from a TOML file."""
    if str(rules).lower() in files.games():
        return built_in(str(rules).lower())
    if not (path := Path(rules)).is_file():
        choices = listed([*files.games(), "the name of a TOML file"], "or")
        raise CampaignError(f"There is no ruleset or file {quoted(str(rules))}.", f"Give {choices}.")
    example = Remedy("see a whole file", f"rules export --rules {files.games()[0]}")
    text = files.read_text(path)
    try:
        return Ruleset.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = f"\n  {text.split(chr(10))[int(number[1]) - 1].strip()[:120]}" if number else ""
        hint = 'Each line is KEY = VALUE, once for each key. Text, and a key with a space, go in "straight quotes".'
        raise CampaignError(f"{path} is not TOML: {error}.{line}", hint, example) from None
    except ValidationError as error:
        faults = {".".join(map(str, _key(fault["loc"]))): fault for fault in reversed(error.errors())}
        causes = [f"{key}: {_cause(f)}" if key else str(f["ctx"]["error"]) for key, f in reversed(faults.items())]
        raise CampaignError("\n  ".join([f"The rules in {path} cannot be used:", *causes[:20]]), example) from None


def blank_sheets(rules: str) -> Sheets:
    """For asking about rules with no campaign."""
    return Sheets().adopt(read_rules(rules))


_CAUSES = {
    "missing": "it is missing",
    "model_type": 'write it like { label = "Its name" }',
    "dict_type": "write it as a table, under its name in square brackets",
    "tuple_type": 'write it as a list, like ["One", "Two"]',
    "string_type": "put it in double quotes",
    "string_pattern_mismatch": "give up to three letters",
    "int_type": "give a whole number, with no quotes",
}
_KEYS = (*(field.alias or key for key, field in Ruleset.model_fields.items()), "label", "words", "margin", "force")


def _cause(fault: "ErrorDetails") -> str:
    if fault["type"] != "extra_forbidden":
        return _CAUSES.get(fault["type"], fault["msg"])
    key = str(fault["loc"][-1])
    if key in _KEYS:
        return "there is no such key here; one that stands by itself goes above the first [table]"
    return f"there is no such key.{did_you_mean(near(key, (*_KEYS, 'five_ones', 'five_sixes')))}".removesuffix(".")


def _key(location: tuple[int | str, ...]) -> list[int | str]:
    """Without the steps that pydantic adds for each type that it tried."""
    return [step for step in location if not str(step).startswith(("constrained-", "[key]"))]


def write_rules(sheets: Sheets) -> str:
    """The game as it is played now: with the campaign's own domains, house rules and named difficulties."""
    import tomlkit

    house, rules = sheets.house, sheets.ruleset.model_dump(mode="json", exclude_none=True)
    rules |= {"domains": sheets.domains, "difficulties": sheets.difficulties}
    rules |= {"ties": house.ties, "idle_hours": house.idle_hours}
    if rules.get("default_difficulty") not in (None, *sheets.difficulties):
        rules["default_difficulty"] = sheets.default_difficulty
    rules["omens"]["force"] = house.omens
    for key, margin in sheets.ruleset.margins(house).items():
        rules["outcomes"][key]["margin"] = margin
    if house.omens != "decide" and "margin" not in rules["outcomes"][best := next(iter(sheets.ruleset.outcomes))]:
        del rules["outcomes"][best]  # only five sixes could earn it
    parts = ((_COMMENTS.get(key), tomlkit.dumps({key: value})) for key, value in rules.items())
    return "".join(
        f"\n# {comment}\n{part}" if comment else "\n" * part.startswith("[") + part for comment, part in parts
    )[1:]
