"""The Sheets fold: every character, and the state of the table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from wotcampaign.rules.ruleset import HouseRules, Rating, Ruleset, built_in
from wotcampaign.text import as_word, name_key, pack_of, plurals

State = TypeVar("State", "Character", "Sheets")


class Happening(Protocol):
    def apply(self, sheets: "Sheets") -> str | None: ...


class Trait(NamedTuple):
    name: str
    rating: Rating
    sources: tuple[int, ...] = ()  # the changes that this rating rests on


class Pool(NamedTuple):
    name: str
    value: int
    maximum: int | None

    @property
    def level(self) -> str:
        return f"{self.value}" if self.maximum is None else f"{self.value}/{self.maximum}"


class Item(NamedTuple):
    name: str
    quantity: int


class Condition(NamedTuple):
    name: str
    origin: int
    modifier: int
    steps: int
    trait: str | None  # None bears on every roll
    lifted_by: int | None = None

    def bears_on(self, trait: str | None) -> bool:
        applies = self.trait is None or name_key(self.trait) == name_key(trait or "")
        return applies and bool(self.modifier or self.steps)


class OpenCall(NamedTuple):
    origin: int
    trait: str | None
    difficulty: int
    note: str | None
    secret: bool


class OpenThread(NamedTuple):
    origin: int
    session: int
    text: str


class WalkOn(NamedTuple):
    """What someone with no sheet has rolled with."""

    name: str
    trait: str | None
    rating: Rating
    secret: bool


class Prepared(NamedTuple):
    origin: int
    number: int  # which it keeps while others are played, so that a list on the screen stays true
    text: str
    hidden: bool


@dataclass(slots=True)
class Character:
    """One sheet. Its dicts are keyed by `name_key`."""

    id: int
    name: str
    player: str | None
    npc: bool
    description: str | None
    status: str = "active"
    traits: dict[str, Trait] = field(default_factory=dict)
    pools: dict[str, Pool] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    # Remembered because a roll that escapes a condition gives away that it was lifted.
    lifted: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    former: tuple[str, ...] = ()  # names
    known: str | None = None  # what players know of an NPC

    @property
    def has_sheet(self) -> bool:
        return self.id > 0

    def copy(self) -> "Character":
        return _with_own_dicts(self)

    def renumbered(self, id: int) -> "Character":
        """A copy that holds no event's id."""
        copy = self.copy()
        copy.id, copy.lifted = id, {}
        copy.traits = {key: _sourceless(trait) for key, trait in self.traits.items()}
        copy.conditions = {key: condition._replace(origin=0) for key, condition in self.conditions.items()}
        return copy


@dataclass(slots=True)
class Sheets:
    scope: ClassVar[str] = "sheets"

    name: str = ""
    rules: str = ""
    own_rules: Ruleset | None = None
    domains: tuple[str, ...] = ()
    house: HouseRules = field(default_factory=HouseRules)
    difficulties: dict[str, int] = field(default_factory=dict)
    characters: dict[int, Character] = field(default_factory=dict)
    session: int = -1
    session_title: str | None = None
    session_open: bool = False
    absent: tuple[int, ...] = ()
    scene: str | None = None
    calls: tuple[OpenCall, ...] = ()  # at most a public one and a secret one, oldest first
    threads: dict[int, OpenThread] = field(default_factory=dict)
    walk_ons: dict[str, WalkOn] = field(default_factory=dict)  # this session's, oldest first
    prep: dict[int, Prepared] = field(default_factory=dict)

    def apply(self, entry: Happening) -> str | None:
        return entry.apply(self)

    def adopt(self, ruleset: Ruleset, own: bool = True) -> "Sheets":
        """Begin to play under these rules. A game that ships is known by its name alone."""
        self.rules, self.own_rules, self.domains = ruleset.name, ruleset if own else None, ruleset.domains
        self.house, self.difficulties = ruleset.house, dict(ruleset.difficulties)
        return self

    def copy(self) -> "Sheets":
        """Sheets that later events leave alone. Only the dicts are ever changed in place."""
        return replace(_with_own_dicts(self), characters={id: who.copy() for id, who in self.characters.items()})

    @property
    def ruleset(self) -> Ruleset:
        return self.own_rules or built_in(self.rules)

    @property
    def default_difficulty(self) -> int | None:
        """For a roll with no call. Where the rules give it by name, it follows that name."""
        default = self.ruleset.default_difficulty
        if isinstance(default, str):
            return self.difficulties.get(default, self.ruleset.difficulties[default])
        return default

    @property
    def example_trait(self) -> str:
        return as_word(f"{(*self.domains, 'Climbing')[0]}={self.ruleset.example_rating}")

    @property
    def party(self) -> list[Character]:
        """The players' characters who are at the table."""
        return [
            character
            for character in self.characters.values()
            if not character.npc and character.status == "active" and character.id not in self.absent
        ]

    def character_names(self) -> list[str]:
        return [character.name for character in self.characters.values()]

    def former_names(self) -> dict[str, str]:
        """Each with its bearer's name now. After a secret rename, the old one is still the one at the table."""
        return {old: who.name for who in self.characters.values() for old in who.former}

    def packs(self) -> dict[str, list[str]]:
        """Those who are numbered and still in play, by their plural's key: Wolf 1 and Wolf 2 are "wolves"."""
        packs: dict[str, list[str]] = {}
        for who in self.characters.values():
            if who.status == "active" and (one := pack_of(who.name)):
                for plural in plurals(one):
                    packs.setdefault(plural, []).append(who.name)
        names = set(map(name_key, self.character_names())) if packs else ()
        return {plural: pack for plural, pack in packs.items() if plural not in names}

    def trait_names(self) -> dict[str, str]:
        """Every trait that the campaign knows, by key, as first spelled."""
        names = {name_key(domain): domain for domain in self.domains}
        for character in self.characters.values():
            for key, trait in character.traits.items():
                names.setdefault(key, trait.name)
        names.pop("", None)  # a walk-on's rating for anything
        return names

    def difficulty_label(self, difficulty: int) -> str:
        label = f"{self.ruleset.difficulty_prefix}{difficulty}"
        for name, value in self.difficulties.items():
            if value == difficulty:
                return f"{name} {label}"
        return label

    def mark(self, character: int, present: bool) -> None:
        self.absent = (*(id for id in self.absent if id != character), *([] if present else [character]))

    def remember(self, walk_on: WalkOn) -> None:
        key = f"{walk_on.secret} {name_key(walk_on.name)}\n{name_key(walk_on.trait or '')}"
        self.walk_ons.pop(key, None)
        self.walk_ons[key] = walk_on

    def remembered(self, secret: bool) -> list[Character]:
        """This session's walk-ons, as if they had sheets. With `secret`, from the secret rolls too."""
        found, taken = dict[str, Character](), set(map(name_key, self.character_names())) if self.walk_ons else ()
        for name, trait, rating, is_secret in self.walk_ons.values():
            if (secret or not is_secret) and (key := name_key(name)) not in taken:
                who = found.setdefault(key, Character(-len(found), name, None, True, None))
                who.traits[name_key(trait or "")] = Trait(trait or "", rating)
        return list(found.values())

    def number_prep(self, lines: Iterable[Prepared]) -> None:
        self.prep = {line.origin: line._replace(number=number) for number, line in enumerate(lines, 1)}

    def close_calls(self, secret: bool) -> None:
        """Players would notice if something secret closed the public call."""
        self.calls = tuple(call for call in self.calls if secret and not call.secret)


@lru_cache(maxsize=4096)
def _sourceless(trait: Trait) -> Trait:
    return Trait(trait.name, trait.rating)


def _with_own_dicts(state: State) -> State:
    values: list[Any] = [dict(value) if type(value) is dict else value for value in attrgetter(*state.__slots__)(state)]
    return type(state)(*values)
