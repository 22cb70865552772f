"""Conditions, which bear on rolls until they are lifted."""

from collections.abc import Hashable

from wotcampaign.campaign.changes import REMOVE, parse_change
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.effects import parse_effect
from wotcampaign.campaign.events import Entry, Telling
from wotcampaign.campaign.names import Names, pick
from wotcampaign.campaign.sheet_changes import SheetChanged, ValueChanged
from wotcampaign.campaign.sheets import Character, Condition, Sheets
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.text import as_word, name_key


class ConditionAdded(ValueChanged):
    type = "condition_added"
    amends = ("character", "values", "trait", "note")
    bears_on_rolls = True

    modifier: int = 0
    steps: int = 0
    trait: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        character.conditions[key] = Condition(self.name, entry.origin, self.modifier, self.steps, self.trait)
        if not entry.secret:
            character.lifted.pop(key, None)
        return None

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)} gains the condition {telling.changes[-1] if telling.changes else self.name}"

    def amend(self, edits: Edits, names: Names) -> SheetChanged:
        changed = super().amend(edits, names)
        return changed if edits.trait is None else changed.but(trait=names.trait(edits.trait) if edits.trait else None)

    def retyped(self, names: Names, character: Character, text: str, new: bool) -> SheetChanged:
        return change_condition(names, character, text, self.trait)


class ConditionLifted(SheetChanged):
    type = "condition_lifted"
    amends = ("character", "note")

    name: str

    @property
    def fact(self) -> Hashable:
        return ConditionAdded.type, self.character, name_key(self.name)

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        if key not in character.conditions:
            return f"{character.name} is not {self.name}"
        lifted = character.conditions.pop(key)._replace(lifted_by=entry.origin)
        earlier = character.lifted.get(key, ()) if entry.secret else ()  # which players may still believe in
        character.lifted[key] = (*earlier, lifted)
        return None

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)} loses the condition {self.name}"


def change_condition(names: Names, character: Character, text: str, trait: str | None) -> SheetChanged:
    """Read `Cursed` (no effect on rolls), `Cursed=-2`, `Cursed=-1tier` or `Cursed=none`."""
    said = parse_change(text if "=" in text else f"{text}=0", "Wounded=-2")
    if said.removes:
        standing = [condition.name for condition in character.conditions.values()]
        see = Remedy("see them", f"character show {as_word(character.name)}")
        name = pick(said.name, standing, f"condition on {character.name} called", see)
        return ConditionLifted(character=character.id, name=name)
    if name_key(said.name) in character.conditions:
        raise CampaignError(
            f"{character.name} already has {said.name}.", Syntax(f"Lift it first with {said.name}={REMOVE}.")
        )
    sign = -1 if said.operator == "-=" else 1
    modifier, steps = (sign * amount for amount in parse_effect(names.sheets.ruleset, said.value))
    trait = names.trait(trait, character) if trait else None
    return ConditionAdded(character=character.id, name=said.name, modifier=modifier, steps=steps, trait=trait)
