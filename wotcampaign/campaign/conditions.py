"""Conditions, which bear on rolls until they are lifted."""

import re

from wotcampaign import limits
from wotcampaign.campaign.changes import REMOVE, parse_change
from wotcampaign.campaign.characters import SheetChanged
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import pick
from wotcampaign.campaign.sheets import Character, Condition, Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted, is_number, name_key, quoted


class ConditionAdded(SheetChanged):
    type = "condition_added"

    name: str
    modifier: int = 0
    steps: int = 0
    trait: str | None = None

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        character.conditions[key] = Condition(self.name, entry.origin, self.modifier, self.steps, self.trait)
        if not entry.secret:
            character.lifted.pop(key, None)
        return None


class ConditionLifted(SheetChanged):
    type = "condition_lifted"

    name: str

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        if key not in character.conditions:
            return f"{character.name} is not {self.name}"
        lifted = character.conditions.pop(key)._replace(lifted_by=entry.origin)
        earlier = character.lifted.get(key, ()) if entry.secret else ()  # which players may still believe in
        character.lifted[key] = (*earlier, lifted)
        return None


def change_condition(
    sheets: Sheets, character: Character, text: str, trait: str | None
) -> ConditionAdded | ConditionLifted:
    """Read `Cursed` (no effect on rolls), `Cursed=-2`, `Cursed=-1tier` or `Cursed=none`."""
    said = parse_change(text if "=" in text else f"{text}=0", "Wounded=-2")
    if said.removes:
        standing = [condition.name for condition in character.conditions.values()]
        name = pick(said.name, standing, f"condition on {character.name} called", "See them with: character show NAME")
        return ConditionLifted(character=character.id, name=name)
    if name_key(said.name) in character.conditions:
        raise CampaignError(f"{character.name} already has {said.name}.", f"Lift it first with {said.name}={REMOVE}.")
    number, in_tiers = re.subn(r"\s*(tiers?|steps?)$", "", said.value, flags=re.IGNORECASE)
    if in_tiers and not sheets.domains:
        raise CampaignError(f"The {sheets.rules} rules have no tiers.", f"Give a modifier, such as {said.name}=-2.")
    if not is_number(number):
        other = f", or tier steps such as {said.name}=-2tiers" if sheets.domains else ""
        raise CampaignError(
            f"{quoted(said.value)} is no effect on rolls.", f"Give a modifier such as {said.name}=-2{other}."
        )
    amount = said._replace(value=number).step(limits.RATING)
    modifier, steps = (0, amount) if in_tiers else (amount, 0)
    return ConditionAdded(character=character.id, name=said.name, modifier=modifier, steps=steps, trait=trait)


def effect_label(modifier: int, steps: int, trait: str | None = None) -> str:
    effect = (
        f"{counted(abs(steps), 'tier')} {'up' if steps > 0 else 'down'}"
        if steps
        else f"{modifier:+}"
        if modifier
        else ""
    )
    return f"{effect} on {trait}" if effect and trait else effect
