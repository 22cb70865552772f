"""Characters and their sheets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from wotcampaign.app.base import Base, Receipt
from wotcampaign.campaign.belongings import change_item, change_pool, refuse_exposing
from wotcampaign.campaign.characters import (
    CharacterAdded,
    CharacterDescribed,
    CharacterRenamed,
    PlayerChanged,
    SheetChanged,
    Status,
    StatusChanged,
    check_character_name,
)
from wotcampaign.campaign.conditions import change_condition
from wotcampaign.campaign.names import PARTY, find_trait, matches
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.traits import change_trait, starting_traits
from wotcampaign.errors import CampaignError
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, check_note, listed, name_key

Decision = Callable[[Sheets, Character, str], SheetChanged]


class Characters(Base):
    """Where a method takes `who`, that is a name, several with commas between, or "party"."""

    def add_character(
        self,
        name: str,
        traits: Mapping[str, Rating] | Iterable[str] = (),
        *,
        player: str | None = None,
        npc: bool = False,
        description: str | None = None,
        new: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        texts = [f"{trait}={rating}" for trait, rating in traits.items()] if isinstance(traits, Mapping) else traits
        with self.action("character") as action:
            sheets = self._sheets(session)
            event = CharacterAdded(
                name=check_character_name(name, self._sheets().characters.values()),
                traits=tuple((self._spelled(trait), rating) for trait, rating in starting_traits(sheets, texts, new)),
                player=check_name(player, "player's name") if player else None,
                npc=npc,
                description=check_note(description, "description"),
                note=check_note(note),
            )
            return self._receipt([action.record(event, sheets.session, secret)])

    def set_traits(
        self,
        who: str,
        *texts: str,
        new: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """`Climbing=14`, `Climbing+=2`, `Body=expert`, or `Climbing=none`."""

        def decide(sheets: Sheets, character: Character, text: str) -> SheetChanged:
            event = change_trait(sheets, character, text, new)
            return event.but(name=self._spelled(event.name))

        return self._change(who, texts, decide, note, secret, session)

    def set_pools(
        self,
        who: str,
        *texts: str,
        new: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """`Health=12/12`, `Health-=3`, `Coin=40`, or `Coin=none`."""
        return self._change(who, texts, partial(change_pool, new=new), note, secret, session, new)

    def set_items(
        self,
        who: str,
        *texts: str,
        new: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """`Rope`, `Arrows=20`, `Arrows-=1`, or `Rope=0`."""
        return self._change(who, texts, partial(change_item, new=new), note, secret, session, new)

    def set_conditions(
        self,
        who: str,
        *texts: str,
        trait: str | None = None,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """`Wounded=-2`, `Cursed=-4tiers`, `Wanted`, or `Cursed=none`; on one trait, or on all."""

        def decide(sheets: Sheets, character: Character, text: str) -> SheetChanged:
            return change_condition(
                sheets, character, text, trait and self._spelled(find_trait(sheets, trait, character))
            )

        return self._change(who, texts, decide, note, secret, session)

    def rename_character(
        self, old: str, new: str, *, note: str | None = None, secret: bool = False, session: int | None = None
    ) -> Receipt:
        def decide(sheets: Sheets, character: Character, name: str) -> SheetChanged:
            others = [other for other in self._sheets().characters.values() if other.id != character.id]
            return CharacterRenamed(character=character.id, name=check_character_name(name, others))

        return self._change(old, [new], decide, note, secret, session)

    def describe_character(
        self, who: str, description: str, *, note: str | None = None, secret: bool = False, session: int | None = None
    ) -> Receipt:
        def decide(sheets: Sheets, character: Character, text: str) -> SheetChanged:
            return CharacterDescribed(character=character.id, description=check_note(text, "description"))

        return self._change(who, [description], decide, note, secret, session)

    def set_player(
        self, who: str, player: str, *, note: str | None = None, secret: bool = False, session: int | None = None
    ) -> Receipt:
        def decide(sheets: Sheets, character: Character, name: str) -> SheetChanged:
            return PlayerChanged(character=character.id, player=check_name(name, "player's name") if name else None)

        return self._change(who, [player], decide, note, secret, session)

    def retire_character(
        self,
        who: str,
        status: Status = "retired",
        *,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """The status is "retired", "dead", or "active" to bring someone back."""

        def decide(sheets: Sheets, character: Character, _: str) -> SheetChanged:
            if character.status == status:
                raise CampaignError(f"{character.name} is already {status}.", "See everyone with: character list")
            return StatusChanged(character=character.id, status=status)

        return self._change(who, [status], decide, note, secret, session)

    def _change(
        self,
        who: str,
        texts: Sequence[str],
        decide: Decision,
        note: str | None,
        secret: bool,
        session: int | None,
        new: bool = False,
    ) -> Receipt:
        """One event for each character and each change, so that any of them can be corrected alone."""
        if not texts:
            raise CampaignError("No change was given.", "Add one after the name, such as Health-=3.")
        with self.action("character") as action:
            characters, entries = self._several(who, session), []
            for character in characters:
                for text in texts:
                    sheets = self._sheets(session)
                    event = decide(sheets, sheets.characters[character.id], text)
                    if not secret and not new:
                        refuse_exposing(event, sheets, self._sheets(session, players=True))
                    entries.append(action.record(event.but(note=check_note(note)), sheets.session, secret))
            self._settle()
            included = (
                [f"The party: {listed(character.name for character in characters)}."] if name_key(who) == PARTY else []
            )
            return self._receipt(entries, *included)

    def _several(self, who: str, session: int | None) -> list[Character]:
        if name_key(who) == PARTY:
            if party := self._party(session):
                return party
            raise CampaignError("Nobody is in the party.", "Add a character with: character add NAME")
        sheets = self._sheets(session)
        whole = matches(who, sheets.character_names())
        names = [who] if whole or "," not in who else [name for name in who.split(",") if name.strip()] or [who]
        return list(
            {character.id: character for character in (self._character(sheets, name) for name in names)}.values()
        )
