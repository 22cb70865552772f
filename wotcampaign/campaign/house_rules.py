"""House rules and named difficulties. Each binds later rolls and never regrades earlier ones."""

from collections.abc import Hashable
from itertools import pairwise

from wotcampaign import limits
from wotcampaign.campaign.changes import REMOVE, amended_change
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.names import Names, near, unknown
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.text import as_word, check_name, is_number, listed, name_key, parse_number, quoted

_CHOICES = {"ties": ("succeed", "fail"), "omens": ("mark", "decide", "off")}
# These sound like settings, so naming a difficulty after one would seem to do what it does not.
_DEFAULTS = {"default", "default_difficulty", "default_target", "difficulty", "target", "dc", "tn"}
MEANINGS = {
    "bands": "the lowest margin of each outcome, best first, without success's 0",
    "ties": "whether a margin of 0 succeeds: succeed or fail",
    "omens": "five ones and five sixes: mark (the band stands), decide or off",
    "idle_hours": "idle time after which a roll needs session start or session resume; 0 for never",
}


class _RuleChanged(Event):
    amends = ("values", "note")
    can_be_secret = False

    def _retyped(self, key: str, edits: Edits, names: Names) -> Event:
        return set_rule(names.sheets, amended_change(key, edits.values)).in_place_of(self) if edits.values else self


class HouseRuleSet(_RuleChanged):
    type = "house_rule_set"
    bears_on_rolls = True

    rule: str
    value: int | str | tuple[int, ...]

    @property
    def fact(self) -> Hashable:
        return self.type, self.rule

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.house = sheets.house._replace(**{self.rule: self.value})  # type: ignore[arg-type]

    def tell(self, telling: Telling) -> str:
        return f"House rule: {self.rule}={rule_label(self.value)}"

    def amend(self, edits: Edits, names: Names) -> Event:
        return self._retyped(self.rule, edits, names)


class DifficultyNamed(_RuleChanged):
    type = "difficulty_named"

    name: str
    difficulty: int | None = None  # None forgets the name

    @property
    def fact(self) -> Hashable:
        return self.type, name_key(self.name)

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        name = next((old for old in sheets.difficulties if name_key(old) == name_key(self.name)), self.name)
        if self.difficulty is None:
            sheets.difficulties.pop(name, None)
        else:
            sheets.difficulties[name] = self.difficulty

    def tell(self, telling: Telling) -> str:
        if self.difficulty is None:
            return f"{self.name} no longer names a difficulty"
        return f"{self.name} now means difficulty {self.difficulty}"

    def amend(self, edits: Edits, names: Names) -> Event:
        return self._retyped(self.name, edits, names)


def set_rule(sheets: Sheets, setting: str) -> HouseRuleSet | DifficultyNamed:
    """Read `ties=fail`, or `Daunting=35` to name a difficulty."""
    name, equals, value = (part.strip() for part in setting.partition("="))
    rule, value, rules = name_key(name).replace("-", "_"), name_key(value), sheets.ruleset.house_rules
    if not equals:
        raise CampaignError(
            f"{quoted(setting)} sets nothing.",
            Syntax('Type KEY=VALUE, such as idle_hours=12, Daunting=35 or "Very hard=40".'),
        )
    if rule in rules:
        return HouseRuleSet(rule=rule, value=_rule_value(sheets, rule, value))
    if rule.replace(" ", "_") in _DEFAULTS and value != REMOVE:
        named = sheets.ruleset.default_difficulty
        move = Remedy("change the default", f"rules set {as_word(named)}={value}") if isinstance(named, str) else ""
        raise CampaignError(f"{quoted(name)} is no house rule.", move or "A call gives each roll its difficulty.")
    number = value.removeprefix("t").removeprefix(sheets.ruleset.difficulty_prefix.lower())
    if (
        any(known.startswith(rule) for known in MEANINGS)
        or near(rule, MEANINGS, 0.85)
        or (rule in ("crit", *sheets.ruleset.outcomes) and value != REMOVE)
        or not (is_number(number) or value == "none")
    ):
        raise unknown(name, rules, "house rule", Syntax("A named difficulty takes a number: Daunting=35."))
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


def _rule_value(sheets: Sheets, rule: str, value: str) -> int | str | tuple[int, ...]:
    if rule == "bands":
        # Success always starts at 0, so that margin may be left out.
        floors = [parse_number(floor, "margin", limits.RATING) for floor in value.replace(",", " ").split()]
        bands, usual = tuple(filter(None, floors)), sheets.ruleset.house.bands
        if [floor > 0 for floor in bands] != [floor > 0 for floor in usual] or any(a <= b for a, b in pairwise(floors)):
            example = Syntax(f"The usual is bands={rule_label(usual)}.")
            margins = sheets.ruleset.margins(sheets.ruleset.house).items()
            each = (
                f"{sheets.ruleset.outcomes[key].label} {'above' if at > 0 else 'below'} 0" for key, at in margins if at
            )
            hint = f"Give the lowest margin of each, every one lower than the last: {listed(each)}."
            raise CampaignError(f"{quoted(value)} are no bands.", hint, example)
        return bands
    if rule == "idle_hours":
        hours = parse_number(value, "number of hours", limits.SESSION)
        if hours < 0:
            raise CampaignError(f"idle_hours cannot be {hours}.", "Give a number of hours, or 0 for never.")
        return hours
    if value not in _CHOICES[rule]:
        raise CampaignError(f"{rule} cannot be {quoted(value)}.", f"Choose {listed(_CHOICES[rule], 'or')}.")
    return value
