"""Difficulty calls, and the exact chances that help the GM choose one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wotcampaign import limits
from wotcampaign.app.base import Receipt
from wotcampaign.app.rolling import Number, Rolling
from wotcampaign.campaign.calls import CallClosed, DifficultyCalled, call_label, is_difficulty, parse_difficulty
from wotcampaign.campaign.names import (
    PARTY,
    find_character,
    find_trait,
    matches,
    pick,
    refuse_lookalike,
    trait_and_difficulty,
    unknown,
)
from wotcampaign.campaign.roll_view import modifier_label
from wotcampaign.campaign.rolls import Stance, chances, contest_chances, take_stance
from wotcampaign.campaign.secrets import check_shown
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.rules import find_ruleset
from wotcampaign.rules.odds import Odds
from wotcampaign.rules.ruleset import Rating, Ruleset
from wotcampaign.text import check_note, name_key, parse_number


class Chance(NamedTuple):
    name: str
    rating: Rating | None
    applied: tuple[str, ...]
    odds: Odds | None  # None for someone who lacks the skill

    def json(self) -> dict[str, Any]:
        odds = (
            {"automatic": self.odds.automatic, "outcomes": self.odds.outcomes}
            if self.odds
            else {"automatic": None, "outcomes": None}
        )
        return {"name": self.name, "rating": self.rating, "applied": list(self.applied), **odds}


class Chances(NamedTuple):
    label: str
    ruleset: Ruleset
    rows: list[Chance]
    party: bool = False

    def json(self) -> dict[str, Any]:
        return {"characters": [row.json() for row in self.rows]} if self.party else self.rows[0].json()


def rating_odds(rating: Rating, difficulty: Number, rules: str, mod: Number = 0) -> Chances:
    """Chances under the default house rules, with no campaign."""
    return _rating_odds(
        Sheets(rules=rules, difficulties=dict(find_ruleset(rules).difficulties)), rating, difficulty, mod
    )


class Calling(Rolling):
    def call(
        self,
        trait: str | None,
        difficulty: Number,
        *,
        new: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """Stays open until the next call, scene or session."""
        with self.action("call") as action:
            sheets = self._playing(action, session)
            if trait is not None:
                if not new and not matches(trait, known := sheets.trait_names().values()):
                    refuse_lookalike(trait, known, sheets.ruleset.trait_word)
                trait = self._spelled(find_trait(sheets, trait, new=new or not sheets.domains))
            event = DifficultyCalled(
                trait=trait, difficulty=parse_difficulty(sheets, difficulty), note=check_note(note)
            )
            return self._receipt([action.record(event, sheets.session, secret)])

    def close_call(self, *, secret: bool = False, session: int | None = None) -> Receipt:
        """Close every open call; or with `secret`, only the secret one."""
        with self.action("call") as action:
            sheets = self._sheets(session)
            calls = [call for call in sheets.calls if call.secret or not secret]
            if not calls:
                raise CampaignError(
                    f"There is no open {'secret ' if secret else ''}call.", "Make one with: call TRAIT DIFFICULTY"
                )
            return self._receipt([action.record(CallClosed(call=call.origin), sheets.session) for call in calls])

    def odds(
        self,
        character: str = PARTY,
        trait: str | None = None,
        difficulty: Number | None = None,
        *,
        mod: Number = 0,
        players: bool = False,
        session: int | None = None,
    ) -> Chances:
        """A character's or the party's chances, conditions included. What is left out comes from the open call."""
        sheets = self._sheets(session, players)
        everyone = name_key(character) == PARTY
        rows, label = [], ""
        for who in sheets.party if everyone else [check_shown(find_character(sheets, character), players)]:
            stance, number, _ = self._attempt(sheets, who, trait, difficulty, None, mod)
            rows.append(chance_of(sheets, who.name, stance, number, required=not everyone))
            label = call_label(sheets, stance.trait, number)
        return Chances(label, sheets.ruleset, rows, everyone)

    def odds_for(self, words: Sequence[str], *, mod: Number = 0, players: bool = False) -> Chances:
        """Read `[CHARACTER | party] [TRAIT] [DIFFICULTY]`, or `RATING DIFFICULTY` under this campaign's house rules."""
        sheets = self._sheets(players=players)
        names = [PARTY, *sheets.character_names()]
        traits = list(sheets.trait_names().values())
        if (
            words
            and matches(words[0], names)
            and (len(words) > 2 or pick(words[0], dict.fromkeys([*names, *traits]), "name") in names)
        ):
            return self.odds(
                pick(words[0], names, "character"), *trait_and_difficulty(sheets, words[1:]), mod=mod, players=players
            )
        if (
            len(words) == 2
            and not matches(words[0], traits)
            and _is_rating(sheets, words[0])
            and (is_difficulty(sheets, words[1]) or not matches(words[1], traits))
        ):
            return _rating_odds(sheets, words[0], words[1], mod)
        if words and not is_difficulty(sheets, words[0]) and not matches(words[0], traits):
            raise unknown(words[0], [*names, *traits], "character or trait")
        return self.odds(PARTY, *trait_and_difficulty(sheets, words), mod=mod, players=players)

    def opposed_odds(
        self,
        first: str,
        first_trait: str,
        second: str,
        second_trait: str | None = None,
        *,
        mods: Sequence[Number] = (0, 0),
        rating: Rating | None = None,
        session: int | None = None,
    ) -> dict[str, Any]:
        """Wins, ties and losses for the first side, out of 7,776 squared."""
        sheets = self._sheets(session)
        stances = self._opponents(sheets, (first, first_trait, second, second_trait), mods, rating)
        one, other = (stance.npc or sheets.characters[stance.character or 0].name for stance in stances)
        wins, ties, losses = contest_chances(sheets, *stances)
        return {
            "first": one,
            "second": other,
            "wins": wins,
            "ties": ties,
            "losses": losses,
            "out_of": wins + ties + losses,
        }


def _is_rating(sheets: Sheets, word: str) -> bool:
    try:
        sheets.ruleset.parse_rating(word)
    except CampaignError:
        return False
    return True


def _rating_odds(sheets: Sheets, rating: Rating, difficulty: Number, mod: Number) -> Chances:
    stance = take_stance(
        sheets, "", None, sheets.ruleset.parse_rating(rating), parse_number(mod, "modifier", limits.RATING)
    )
    number = parse_difficulty(sheets, difficulty)
    return Chances(
        f"Against {sheets.difficulty_label(number)}",
        sheets.ruleset,
        [chance_of(sheets, "", stance, number, required=True)],
    )


def chance_of(sheets: Sheets, name: str, stance: Stance, difficulty: int, required: bool) -> Chance:
    odds = chances(sheets, stance, difficulty) if required or stance.rating is not None else None
    return Chance(name, stance.rating, tuple(map(modifier_label, stance.modifiers)), odds)
