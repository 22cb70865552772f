"""Finding what a user meant by a name, and never guessing."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from wotcampaign.campaign.difficulties import check_trait_name
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.text import listed, name_key, quoted

PARTY = "party"


class LookalikeError(CampaignError):
    def __init__(self, typed: str, names: list[str], what: str) -> None:
        message = f"{quoted(typed)} would be a new {what}, and looks like {listed(names, 'or')}."
        super().__init__(message, f"Type {names[0]} in full.", Remedy("keep it as typed", "--new", ready=True))
        self.typed, self.names = typed, names


def starting_with(typed: str, names: Iterable[str]) -> list[str]:
    key = name_key(typed)
    return [name for name in names if key in name_key(name) and re.search(rf"(?<!\w){re.escape(key)}", name_key(name))]


def matches(typed: str, names: Collection[str]) -> list[str]:
    """The name that is exactly `typed`, else every name with a word that starts with it."""
    key = name_key(typed)
    return [name for name in names if name_key(name) == key] or (starting_with(typed, names) if key else [])


def name_length(words: list[str], names: Collection[str], prose_follows: bool) -> int:
    """How many of the first words make one name. After the first, each must be a whole word of it."""
    count = 1
    while count < len(words):
        word = name_key(words[count].partition(",")[0])  # trolloc 2,3
        longer = matches(" ".join([*words[:count], word]), names)
        complete = name_key(" ".join(words[:count])) in map(name_key, names)
        if not any(word in name_key(name).split() for name in longer) or (
            complete and prose_follows and not word.isdigit()
        ):
            break
        count += 1
    return count


def spelled_out(text: str, names: Collection[str]) -> str:
    """At the start of a line, `trolloc 2 and 3` is Trolloc 2 and Trolloc 3. Five numbers would be dice."""
    found = re.match(r"\s*([^\d,]+?)s? (\d+(?:(?:\s*[,&]\s*| and )\d+){1,3})(?![\s,]*\d|\w)", text)
    each = [matches(f"{found[1]} {number}", names) for number in re.findall(r"\d+", found[2])] if found else []
    if not found or any(len(one) != 1 for one in each):
        return text
    return ", ".join(name for [name] in each) + text[found.end() :]


def near(typed: str, names: Iterable[str], cutoff: float = 0.6) -> list[str]:
    from difflib import get_close_matches

    by_key = {name_key(name): name for name in names}
    return [by_key[key] for key in get_close_matches(name_key(typed[:200]), by_key, cutoff=cutoff)]


def nearly_named(typed: str, names: Collection[str]) -> list[str]:
    """By the whole name, or else very nearly by one word of it: `meave` for Old Maeve."""
    return near(typed, names) or [name for name in names if near(typed, name.split(), 0.8)]


def pick(typed: str, names: Collection[str], what: str, hint: Advice = "") -> str:
    found = matches(typed, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise CampaignError(f"{quoted(typed)} could be {listed(found, 'or')}.", f"Type more of the {what}'s name.")
    raise unknown(typed, names, what, hint)


def did_you_mean(names: Collection[str]) -> str:
    return f" Did you mean {listed(names, 'or')}?" if names else ""


def unknown(typed: str, names: Collection[str], what: str, hint: Advice = "") -> CampaignError:
    close = matches(typed, names) or near(typed, names)
    choices = did_you_mean(close).strip() or (f"Choose {listed(names, 'or')}." if names else "")
    return CampaignError(f"There is no {what} {quoted(typed)}.", choices, hint)


def refuse_lookalike(new: str, names: Collection[str], what: str) -> None:
    """Stop a typo or an abbreviation from becoming a second trait, pool or item."""
    key = name_key(new)
    if any(name_key(name) == key for name in names):
        return
    # Riding is no typo of Hiding: with another first letter, the rest must be closer still.
    alike = near(new, [name for name in names if name_key(name)[:1] == key[:1]], 0.8) or near(new, names, 0.85)
    if close := [name for name in names if name_key(name).startswith(key)] or alike:
        raise LookalikeError(new, close, what)


def formerly(sheets: Sheets, typed: str) -> list[str]:
    """Whose former name it is, or is a whole word of."""
    key, former = name_key(typed), sheets.former_names()
    return list(dict.fromkeys(now for old, now in former.items() if f" {key} " in f" {name_key(old)} "))


def find_character(sheets: Sheets, typed: str) -> Character:
    by_name = {character.name: character for character in sheets.characters.values()}
    if not matches(typed, by_name) and (found := formerly(sheets, typed)):
        if len(found) > 1:
            raise CampaignError(f"{quoted(typed)} was once the name of {listed(found)}.", "Type their name of today.")
        return by_name[found[0]]
    return by_name[pick(typed, by_name, "character", Remedy("add one", "character add NAME"))]


class Names(NamedTuple):
    """Completes the names in one command. What is logged in the open is completed only from what players know."""

    sheets: Sheets
    public: Sheets
    is_hidden: Callable[[int], bool]
    secret: bool

    def with_walk_ons(self) -> "Names":
        """For reading a roll, in which they can be named like anyone else."""
        if not (walk_ons := {who.id: who for who in self.sheets.remembered(secret=True)}):
            return self
        sheets = replace(self.sheets, characters=self.sheets.characters | walk_ons)
        return self._replace(sheets=sheets, is_hidden=lambda id: id > 0 and self.is_hidden(id))

    def traits(self, who: Character | None = None) -> list[str]:
        """The traits that the start of a word may stand for."""
        known = self.sheets if self._unseen(who) else self.public
        names = {name_key(call.trait): call.trait for call in known.calls if call.trait} | known.trait_names()
        # An NPC's sheet is not shown, but they roll in the open with whatever on it is no secret.
        own = {key: t.name for key, t in who.traits.items() if not any(map(self.is_hidden, t.sources))} if who else {}
        return list(filter(None, (own | names).values()))

    def held(self, who: Character | None, kind: str) -> list[str]:
        """Likewise for "pools", "items" or "conditions", on anyone's sheet."""
        known = self.sheets if self._unseen(who) or (who and who.npc) else self.public
        return held_names(known, kind)

    def trait(self, typed: str, who: Character | None = None, new: bool = False) -> str:
        """An exact name wins; then the character's own traits; then anyone's. With `new`, any other name stands."""
        key, own, sheets = name_key(typed), who.traits if who else {}, self.sheets
        if key in own:
            return own[key].name
        every = {name_key(call.trait): call.trait for call in sheets.calls if call.trait} | sheets.trait_names()
        if key in every:
            return self.spelled(every[key])
        names = self.traits(who)
        mine = [name for name in names if name_key(name) in own]
        if found := matches(typed, mine) or matches(typed, names):
            return pick(typed, found, sheets.ruleset.trait_word)
        if new and not sheets.domains:
            return check_trait_name(sheets, typed)
        if unsaid := matches(typed, every.values()):
            raise CampaignError(
                f"{quoted(typed)} could mean {listed(unsaid, 'or')}, which players do not know of.",
                "Type it in full to name it in the open.",
                Remedy("keep it from them", "--secret", ready=True),
            )
        hint: Advice = "" if sheets.domains else Remedy("roll one that is on no sheet", "--rating R")
        raise unknown(typed, every.values(), sheets.ruleset.trait_word, hint)

    def called(self, typed: str, new: bool) -> str:
        """The trait of a call, which may be on no sheet, unless it looks like a slip for one that is."""
        if not new and not self.sheets.domains and not matches(typed, self.traits()):
            refuse_lookalike(typed, self.sheets.trait_names().values(), self.sheets.ruleset.trait_word)
        if new and not matches(typed, self.traits()):
            return check_trait_name(self.sheets, typed)
        return self.trait(typed, new=True)

    def spelled(self, trait: str) -> str:
        """As the table already spells it. A secret sheet's spelling must not show through."""
        return self.public.trait_names().get(name_key(trait), trait)

    def _unseen(self, who: Character | None) -> bool:
        return self.secret or (who is not None and who.has_sheet and self.is_hidden(who.id))


def held_names(sheets: Sheets, kind: str) -> list[str]:
    held = {key: each.name for who in sheets.characters.values() for key, each in getattr(who, kind).items()}
    return list(held.values())
