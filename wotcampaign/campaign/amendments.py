"""New versions of events, from what the GM says was wrong."""

from collections.abc import Callable
from typing import Any

from wotcampaign import limits
from wotcampaign.campaign.belongings import ItemChanged, PoolChanged, change_item, change_pool
from wotcampaign.campaign.calls import DifficultyCalled, parse_difficulty
from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.characters import CharacterAdded, CharacterRenamed, SheetChanged
from wotcampaign.campaign.conditions import ConditionAdded, change_condition
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.house_rules import DifficultyNamed, HouseRuleSet, set_rule
from wotcampaign.campaign.names import find_character, find_trait, pick
from wotcampaign.campaign.rolls import Roll, Stance, chances, make_roll, take_stance
from wotcampaign.campaign.sessions import CampaignStarted, SessionStarted
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.telling import subject
from wotcampaign.campaign.traits import TraitChanged, change_trait, starting_traits
from wotcampaign.errors import CampaignError
from wotcampaign.rules.resolution import Throw
from wotcampaign.text import check_name, check_note, check_text, listed, name_key, parse_number

Edits = dict[str, Any]  # each function takes out the edits that it uses
BEARS_ON_ROLLS = (CharacterAdded.type, TraitChanged.type, ConditionAdded.type, HouseRuleSet.type)

_DECISIONS: dict[str, Callable[[Sheets, Character, str, bool], SheetChanged]] = {
    TraitChanged.type: change_trait,
    PoolChanged.type: change_pool,
    ItemChanged.type: change_item,
}
_WORDING: dict[str, Callable[[str], str | None]] = {
    "note": check_note,
    "summary": lambda text: check_note(text, "summary"),
    "description": lambda text: check_note(text, "description"),
    "text": lambda text: check_text(text, "text"),
    "title": lambda text: check_name(text, "title", limits.TITLE),
    "name": check_name,
    "player": lambda text: check_name(text) if text.strip() else None,
}


def amend(sheets: Sheets, event: Event, edits: Edits) -> Event:
    """`sheets` are as they stood just before the event."""
    fields = set(type(event).model_fields)
    if not isinstance(event, CharacterAdded | CharacterRenamed | CampaignStarted):
        fields.discard("name")  # the name of a trait, a pool or the like has checks, which --value makes
    if "text" in edits and "text" not in fields:  # whatever words the event has
        edits[next(name for name in ("title", "description", "note") if name in fields)] = edits.pop("text")
    if "note" in edits and "text" in fields:
        edits["text"] = edits.pop("note")
    if isinstance(event, Roll):
        event = _amend_roll(sheets, event, edits)
    elif isinstance(event, DifficultyCalled):
        if "trait" in edits:
            event = event.but(trait=find_trait(sheets, edits.pop("trait"), new=not sheets.domains))
        if "difficulty" in edits:
            event = event.but(difficulty=parse_difficulty(sheets, edits.pop("difficulty")))
    elif isinstance(event, CharacterAdded):
        event = event.but(
            traits=starting_traits(sheets, edits.pop("values", ()), edits.get("new", False), event.traits)
        )
        event = event.but(npc=edits.pop("npc", event.npc))
    elif isinstance(event, SheetChanged | HouseRuleSet | DifficultyNamed):
        event = _amend_change(sheets, event, edits)
    elif isinstance(event, SessionStarted) and "absent" in edits:
        event = event.but(absent=tuple(find_character(sheets, name).id for name in edits.pop("absent") if name))
    event = event.but(
        **{name: check(edits.pop(name)) for name, check in _WORDING.items() if name in edits and name in fields}
    )
    if unused := [name for name in edits if name != "new"]:
        kind = event.type.replace("_", " ")
        wrong = listed({"throw": "dice", "values": "value"}.get(name, name) for name in unused)
        raise CampaignError(f'That is a "{kind}" event, which has no {wrong} to amend.', "Check its id with: log")
    return event


def regrade(sheets: Sheets, roll: Roll, stance: Stance, **changed: Any) -> Roll:
    """Grade a roll again, keeping whatever is not `changed`."""
    given: Edits = {"throw": roll.throw, "difficulty": roll.difficulty, "call": roll.call, "note": roll.note}
    return make_roll(sheets, stance, **given | changed).but(
        starred=roll.starred, ruling=roll.ruling, reason=roll.reason
    )


def retake(sheets: Sheets, roll: Roll, who: Character | str | None = None, trait: str | None = None) -> Stance:
    """The roll's stance, read from the sheet again."""
    mod = sum(modifier.value for modifier in roll.modifiers if not modifier.source)
    return take_stance(
        sheets, who or roll.npc or sheets.characters[roll.character or 0], trait or roll.trait, roll.stated, mod
    )


def follow(sheets: Sheets, roll: Roll, old: Entry, new: Entry, throw: Callable[[], Throw] | None) -> Roll:
    """A later roll, in the light of an amended entry. `throw` gives dice to a result no longer automatic."""
    stance, difficulty = roll.stance, roll.difficulty
    if isinstance(new.event, DifficultyCalled):
        if roll.call != new.origin:
            return roll
        if isinstance(old.event, DifficultyCalled) and difficulty == old.event.difficulty:  # else it has its own
            difficulty = new.event.difficulty
        if (
            new.event.trait not in (None, roll.trait)
            and isinstance(old.event, DifficultyCalled)
            and old.event.trait != new.event.trait
        ):
            stance = retake(sheets, roll, trait=new.event.trait)
        if (stance, difficulty) == (roll.stance, roll.difficulty):
            return roll
    elif not isinstance(new.event, HouseRuleSet):
        if new.origin not in roll.uses and (roll.character or 0) not in (subject(old), subject(new)):
            return roll
        # A stated rating was the GM's word, or an import's record, of the whole roll.
        if roll.stated is None or new.origin in roll.uses:
            stance = retake(sheets, roll)
        if stance == roll.stance:
            return roll
    needs_dice = roll.throw is None and difficulty is not None and not chances(sheets, stance, difficulty).automatic
    return regrade(sheets, roll, stance, difficulty=difficulty, throw=throw() if needs_dice and throw else roll.throw)


def _amend_roll(sheets: Sheets, roll: Roll, edits: Edits) -> Roll:
    stance = _amended_stance(sheets, roll, edits)
    changed: dict[str, Throw | int | None] = {}
    if "throw" in edits:
        changed["throw"] = edits.pop("throw")
    if "difficulty" in edits:
        typed = edits.pop("difficulty")
        changed["difficulty"] = None if typed == REMOVE else parse_difficulty(sheets, typed)
    if changed or stance != roll.stance:
        roll = regrade(sheets, roll, stance, **changed)
    return _rule_on(sheets, roll, edits)


def _amended_stance(sheets: Sheets, roll: Roll, edits: Edits) -> Stance:
    stance = roll.stance
    if edits.keys() & {"character", "trait", "rating", "regrade"}:
        who: Character | str
        if "character" not in edits:
            who = roll.npc or sheets.characters[roll.character or 0]
        else:
            typed = edits.pop("character")
            who = check_name(typed) if edits.pop("npc", False) else find_character(sheets, typed)
        sheet = None if isinstance(who, str) else who
        stated = sheets.ruleset.parse_rating(edits["rating"]) if "rating" in edits else roll.stated
        trait = find_trait(sheets, edits.pop("trait"), sheet, stated is not None) if "trait" in edits else roll.trait
        # A rating given for one character's trait says nothing of another's.
        moved = trait != roll.trait or (sheet and sheet.id != roll.character)
        if (
            edits.pop("rating", None) is None
            and moved
            and roll.trait
            and sheet
            and name_key(trait or "") in sheet.traits
        ):
            stated = None
        edits.pop("regrade", None)
        stance = retake(sheets, roll.but(stated=stated), who, trait)
    if "mod" in edits:
        stance = stance.with_mod(parse_number(edits.pop("mod"), "modifier", limits.RATING))
    return stance


def _rule_on(sheets: Sheets, roll: Roll, edits: Edits) -> Roll:
    if "outcome" not in edits:
        return roll.but(reason=check_text(edits.pop("reason"), "reason")) if roll.ruling and "reason" in edits else roll
    typed = name_key(edits.pop("outcome")).replace(" ", "_").replace("-", "_")
    if typed == REMOVE:
        return roll.but(ruling=None, reason=None)
    ruling = pick(typed, sheets.ruleset.outcomes, "outcome")
    reason = check_note(edits.pop("reason", None) or edits.pop("note", None), "reason")
    if reason is None:
        raise CampaignError("A ruling needs its reason.", 'Add --reason "why".')
    return roll.but(ruling=ruling, reason=reason)


def _amend_change(sheets: Sheets, event: SheetChanged | HouseRuleSet | DifficultyNamed, edits: Edits) -> Event:
    if isinstance(event, SheetChanged) and "character" in edits:
        event = event.but(character=find_character(sheets, edits.pop("character")).id)
    if isinstance(event, ConditionAdded) and "trait" in edits:
        typed = edits.pop("trait")
        event = event.but(trait=find_trait(sheets, typed) if typed else None)
    name = getattr(event, "rule", None) or getattr(event, "name", None)
    if "values" not in edits or name is None:
        return event
    value, *more = edits.pop("values")
    text = value if value.strip("+-=").count("=") else name + (value if "=" in value else f"={value}")
    new: Event | None = None
    if not isinstance(event, SheetChanged):
        new = set_rule(sheets, text)
    elif isinstance(event, ConditionAdded):
        new = change_condition(sheets, sheets.characters[event.character], text, event.trait)
    elif decide := _DECISIONS.get(event.type):
        new = decide(sheets, sheets.characters[event.character], text, edits.get("new", False))
    if more or new is None or new.type != event.type:
        raise CampaignError(
            "That event holds one change, and cannot become another kind.", "Void it, and log the right one."
        )
    return new.but(note=event.note, starred=event.starred)
