"""Skills and domains on a sheet."""

from collections.abc import Iterable

from wotcampaign import limits
from wotcampaign.campaign.calls import check_trait_name
from wotcampaign.campaign.changes import Said, parse_change, require_held
from wotcampaign.campaign.characters import SheetChanged
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import refuse_lookalike, unknown
from wotcampaign.campaign.sheets import Character, Sheets, Trait
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import name_key, quoted


class TraitChanged(SheetChanged):
    type = "trait_changed"

    name: str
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


def new_trait_name(sheets: Sheets, name: str, new: bool) -> str:
    """A trait named in full: one that the campaign knows, or plainly another."""
    name, known, word = check_trait_name(sheets, name), sheets.trait_names(), sheets.ruleset.trait_word
    if name_key(name) not in known and not new:
        if sheets.domains:
            raise unknown(name, known.values(), word, "Add --new to make it one.")
        refuse_lookalike(name, known.values(), word)
    return name


def _parse_trait(sheets: Sheets, text: str) -> Said:
    return parse_change(text, f"{(*sheets.domains, 'Climbing')[0]}={sheets.ruleset.example_rating}")


def starting_traits(
    sheets: Sheets, texts: Iterable[str], new: bool, had: tuple[tuple[str, Rating], ...] = ()
) -> tuple[tuple[str, Rating], ...]:
    """A new sheet's traits, each given as `NAME=RATING`; `had` is what an amended sheet started with."""
    traits, given = {name_key(name): (name, rating) for name, rating in had}, set()
    for text in texts:
        said = _parse_trait(sheets, text)
        key = name_key(said.name)
        if said.operator != "=" or key in given:
            raise CampaignError(
                f"{quoted(text)} cannot start a sheet.", f"Give {said.name} once, as {said.name}=RATING."
            )
        given.add(key)
        if said.removes:
            traits.pop(key, None)
        else:
            name = traits[key][0] if key in traits else new_trait_name(sheets, said.name, new)
            traits[key] = (name, sheets.ruleset.parse_rating(said.value))
    return tuple(traits.values())


def change_trait(sheets: Sheets, character: Character, text: str, new: bool) -> TraitChanged:
    said = _parse_trait(sheets, text)
    if said.operator == "=" and not said.removes:
        name = new_trait_name(sheets, said.name, new)
        return TraitChanged(character=character.id, name=name, to=sheets.ruleset.parse_rating(said.value))
    require_held(character, said, [trait.name for trait in character.traits.values()], sheets.ruleset.trait_word)
    if said.removes and sheets.domains:  # a domain cannot leave the sheet
        return TraitChanged(character=character.id, name=said.name, to=sheets.ruleset.default_rating)
    return TraitChanged(character=character.id, name=said.name, by=None if said.removes else said.step(limits.RATING))
