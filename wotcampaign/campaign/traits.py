"""Skills and domains on a sheet."""

from collections.abc import Iterable

from wotcampaign import limits
from wotcampaign.campaign.changes import parse_change, require_held
from wotcampaign.campaign.difficulties import check_trait_name
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import Names, matches, near, refuse_lookalike, unknown
from wotcampaign.campaign.sheet_changes import ValueChanged
from wotcampaign.campaign.sheets import Character, Sheets, Trait
from wotcampaign.errors import CampaignError, Remedy, Syntax
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, is_number, name_key, quoted


class TraitChanged(ValueChanged):
    type = "trait_changed"
    bears_on_rolls = True

    to: Rating | None = None
    by: int | None = None  # with neither, the trait leaves the sheet

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> str | None:
        key = name_key(self.name)
        old = character.traits.get(key)
        if self.to is not None:
            character.traits[key] = Trait(old.name if old else self.name, self.to, (entry.origin,))
        elif old is None:
            return f"{character.name} has no {self.name}"
        elif self.by is None:
            del character.traits[key]
        else:
            rating = sheets.ruleset.shift(old.rating, self.by)
            character.traits[key] = Trait(old.name, rating, (*old.sources, entry.origin))
        return None

    def retyped(self, names: Names, character: Character, text: str, new: bool) -> ValueChanged:
        return change_trait(names, character, text, new)


def new_trait_name(names: Names, name: str, new: bool) -> str:
    """A trait named in full: one that the campaign knows, or plainly another."""
    sheets = names.sheets
    name, known, word = check_trait_name(sheets, name), sheets.trait_names(), sheets.ruleset.trait_word
    if name_key(name) not in known and not new:
        if sheets.domains:
            raise unknown(name, known.values(), word, Remedy("make it one", "--new", ready=True))
        refuse_lookalike(name, known.values(), word)
    return names.spelled(name)


def refuse_a_counter(sheets: Sheets, text: str, command: str) -> None:
    """Where ratings are tiers, `Luck=3` can be no trait. `command` makes a counter of what follows it."""
    name, _, value = text.partition("=")
    if (
        not (tiers := sheets.ruleset.tiers)
        or not is_number(value)
        or matches(value, tiers)
        or name.endswith(("+", "-"))
    ):
        return
    if not matches(name, traits := sheets.trait_names().values()) and not near(name, traits, 0.8):
        message = f"{quoted(name)} is no {sheets.ruleset.trait_word}, and {value} is no tier."
        raise CampaignError(message, Remedy("make it a counter", f"{command} {as_word(text)}"))


def starting_traits(
    names: Names, texts: Iterable[str], new: bool, had: tuple[tuple[str, Rating], ...] = ()
) -> tuple[tuple[str, Rating], ...]:
    """A new sheet's traits, each given as `NAME=RATING`; `had` is what an amended sheet started with."""
    traits, given = {name_key(name): (name, rating) for name, rating in had}, set()
    for text in texts:
        said = parse_change(text, names.sheets.example_trait)
        key = name_key(said.name)
        if said.operator != "=" or key in given:
            raise CampaignError(
                f"{quoted(text)} cannot start a sheet.", Syntax(f"Give {said.name} once, as {said.name}=RATING.")
            )
        given.add(key)
        if said.removes:
            traits.pop(key, None)
        else:
            name = traits[key][0] if key in traits else new_trait_name(names, said.name, new)
            traits[key] = (name, names.sheets.ruleset.parse_rating(said.value))
    return tuple(traits.values())


def change_trait(names: Names, character: Character, text: str, new: bool) -> TraitChanged:
    sheets = names.sheets
    said = parse_change(text, sheets.example_trait)
    refuse_a_counter(sheets, text, f"character pool {as_word(character.name)}")
    if said.operator == "=" and not said.removes:
        name = new_trait_name(names, said.name, new)
        return TraitChanged(character=character.id, name=name, to=sheets.ruleset.parse_rating(said.value))
    require_held(character, said, [trait.name for trait in character.traits.values()], sheets.ruleset.trait_word)
    name = names.spelled(said.name)
    if said.removes and sheets.domains:  # a domain cannot leave the sheet
        return TraitChanged(character=character.id, name=name, to=sheets.ruleset.default_rating)
    return TraitChanged(character=character.id, name=name, by=None if said.removes else said.step(limits.RATING))
