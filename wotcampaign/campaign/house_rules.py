"""House rules and named difficulties. Each binds later rolls and never regrades earlier ones."""

from wotcampaign import limits
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.names import near, unknown
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import check_name, is_number, listed, name_key, parse_number, quoted

_CHOICES = {"ties": ("succeed", "fail"), "omens": ("mark", "decide", "off")}
MEANINGS = {
    "bands": "the lowest margin of the top band, the band just below zero, and plain failure",
    "ties": "whether a margin of 0 succeeds: succeed or fail",
    "omens": "five ones and five sixes: mark (the band stands), decide or off",
    "idle_hours": "idle time after which a roll needs session start or session resume; 0 for never",
}


class HouseRuleSet(Event):
    type = "house_rule_set"

    rule: str
    value: int | str | tuple[int, int, int]

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.house = sheets.house._replace(**{self.rule: self.value})  # type: ignore[arg-type]
        return None


class DifficultyNamed(Event):
    type = "difficulty_named"

    name: str
    difficulty: int | None = None  # None forgets the name

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        name = next((old for old in sheets.difficulties if name_key(old) == name_key(self.name)), self.name)
        if self.difficulty is None:
            sheets.difficulties.pop(name, None)
        else:
            sheets.difficulties[name] = self.difficulty
        return None


def set_rule(sheets: Sheets, setting: str) -> HouseRuleSet | DifficultyNamed:
    """Read `ties=fail`, or `Daunting=35` to name a difficulty."""
    name, equals, value = (part.strip() for part in setting.partition("="))
    rule, value, rules = name_key(name).replace("-", "_"), name_key(value), sheets.ruleset.house_rules
    if not equals:
        raise CampaignError(f"{quoted(setting)} sets nothing.", "Type KEY=VALUE, such as idle_hours=12 or Daunting=35.")
    if rule in rules:
        return HouseRuleSet(rule=rule, value=_rule_value(rule, value))
    number = value.removeprefix("t")
    if (
        any(known.startswith(rule) for known in MEANINGS)
        or near(rule, MEANINGS, 0.85)
        or not (is_number(number) or value == "none")
    ):
        raise unknown(name, rules, f"{sheets.rules} house rule", "A named difficulty takes a number: Daunting=35.")
    name = check_name(name, "difficulty's name")
    if is_number(rule.removeprefix("t")) or name_key(name) in sheets.trait_names():
        raise CampaignError(f"{quoted(name)} already means a number or a trait.", "Choose another name.")
    if value != "none":
        return DifficultyNamed(name=name, difficulty=parse_number(number, "difficulty", limits.RATING))
    if name_key(name) not in map(name_key, sheets.difficulties):
        raise unknown(name, sheets.difficulties, "named difficulty")
    return DifficultyNamed(name=name)


def rule_label(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def _rule_value(rule: str, value: str) -> int | str | tuple[int, int, int]:
    if rule == "bands":
        floors = [parse_number(floor, "margin", limits.RATING) for floor in value.replace(",", " ").split()]
        if len(floors) == 4 and floors[1] == 0:  # success always starts at 0, so it may be left out
            del floors[1]
        if len(floors) != 3 or not floors[0] > 0 > floors[1] > floors[2]:
            raise CampaignError(f"{quoted(value)} are no bands.", f"Give {MEANINGS[rule]}: bands=7,-4,-9.")
        return floors[0], floors[1], floors[2]
    if rule == "idle_hours":
        hours = parse_number(value, "number of hours", limits.SESSION)
        if hours < 0:
            raise CampaignError(f"idle_hours cannot be {hours}.", "Give a number of hours, or 0 for never.")
        return hours
    if value not in _CHOICES[rule]:
        raise CampaignError(f"{rule} cannot be {quoted(value)}.", f"Choose {listed(_CHOICES[rule], 'or')}.")
    return value
