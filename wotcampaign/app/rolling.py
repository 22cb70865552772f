"""Rolls: one character's, the whole party's, and two against each other."""

from collections.abc import Iterable, Sequence

from wotcampaign import limits
from wotcampaign.app.base import Base, Receipt
from wotcampaign.campaign.calls import answered_call, call_label, parse_difficulty
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.names import find_trait
from wotcampaign.campaign.rolls import Contest, Roll, Stance, chances, make_roll, missing_rating, take_stance
from wotcampaign.campaign.sheets import Character, OpenCall, Sheets
from wotcampaign.dice import COUNT, parse_dice
from wotcampaign.errors import CampaignError
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, check_note, listed, name_key, parse_number

Number = int | str
Hand = str | Sequence[int]  # "65421" or (6, 5, 4, 2, 1)


class Rolling(Base):
    def roll(
        self,
        character: str,
        trait: str | None = None,
        difficulty: Number | None = None,
        *,
        dice: Hand | None = None,
        sum: Number | None = None,
        total: Number | None = None,
        mod: Number = 0,
        rating: Rating | None = None,
        npc: bool = False,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
        key: str | None = None,
    ) -> Receipt:
        """What is left out comes from the open call. With no dice, sum or total, the program rolls.

        A second call with the same `key` returns the first one's roll and logs nothing.
        """
        throw = read_throw(dice, sum, total)
        with self.action("roll") as action:
            if key and (earlier := self._earlier(key)):
                return earlier
            sheets = self._playing(action, session)
            who = check_name(character) if npc else self._roller(sheets, character)
            stance, number, call = self._attempt(sheets, who, trait, difficulty, rating, mod)
            roll = self._decide(sheets, stance, throw, number, call if difficulty is None else None, check_note(note))
            entry = action.record(roll, sheets.session, secret, key=key)
            return self._roll_receipt(sheets, [entry], call)

    def group_roll(
        self,
        throws: Iterable[tuple[str, Hand | None]] | None = None,
        trait: str | None = None,
        difficulty: Number | None = None,
        *,
        mod: Number = 0,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """Several rolls as one action: each name with its dice, `=TOTAL` or None. By default, the party's."""
        with self.action("roll") as action:
            sheets = self._playing(action, session)
            party = self._party(session)
            hands = [(self._roller(sheets, name), hand) for name, hand in throws or ()]
            rolls, rolled, call = [], [], None
            for who, hand in hands or [(member, None) for member in party]:
                if who.id in rolled:
                    raise CampaignError(f"{who.name} is named twice.", "Give each character one roll.")
                stance, number, call = self._attempt(sheets, who, trait, difficulty, None, mod)
                if hands or stance.rating is not None:
                    rolls.append(
                        self._decide(
                            sheets,
                            stance,
                            read_hand(hand),
                            number,
                            call if difficulty is None else None,
                            check_note(note),
                        )
                    )
                    rolled.append(who.id)
            if not rolls:
                raise CampaignError(
                    "Nobody in the party can make that roll.", "See who is here, and their traits, with: state"
                )
            entries = [action.record(roll, sheets.session, secret) for roll in rolls]
            left_out = listed(member.name for member in party if member.id not in rolled)
            why = "" if hands else f" (no {rolls[0].trait})"
            return self._roll_receipt(sheets, entries, call, *([f"Did not roll{why}: {left_out}."] if left_out else []))

    def opposed_roll(
        self,
        first: str,
        first_trait: str,
        second: str,
        second_trait: str | None = None,
        *,
        hands: Sequence[Hand | None] = (None, None),
        mods: Sequence[Number] = (0, 0),
        rating: Rating | None = None,
        note: str | None = None,
        secret: bool = False,
        session: int | None = None,
    ) -> Receipt:
        """The higher total wins. With `rating`, the second name is an NPC with no sheet."""
        with self.action("oppose") as action:
            sheets = self._playing(action, session)
            stances = self._opponents(sheets, (first, first_trait, second, second_trait), mods, rating)
            rolls = [
                self._decide(sheets, stance, read_hand(hand), None, None, None)
                for stance, hand in zip(stances, hands, strict=True)
            ]
            contest = check_note(note)
            one, other = (action.record(roll, sheets.session, secret) for roll in rolls)
            result = action.record(Contest(rolls=(one.origin, other.origin), note=contest), sheets.session, secret)
            action.flush()
            return self._roll_receipt(sheets, [one, other, result], None)

    def _opponents(
        self, sheets: Sheets, sides: tuple[str, str, str, str | None], mods: Sequence[Number], rating: Rating | None
    ) -> tuple[Stance, Stance]:
        first, first_trait, second, second_trait = sides
        one = self._stance(sheets, self._roller(sheets, first), first_trait, None, mods[0])
        rival = self._roller(sheets, second) if rating is None else check_name(second)
        other = self._stance(sheets, rival, second_trait or one.trait, rating, mods[1])
        if one.character == other.character:
            raise CampaignError(f"{first} and {second} are the same character.", "Name two different characters.")
        for stance in (one, other):
            if stance.rating is None:
                raise missing_rating(sheets, stance)
        return one, other

    def _roller(self, sheets: Sheets, name: str) -> Character:
        character = self._character(sheets, name)
        if character.status != "active":
            raise CampaignError(
                f"{character.name} is {character.status}.", "Bring them back with: character retire NAME --return"
            )
        return character

    def _stance(
        self, sheets: Sheets, who: Character | str, trait: str | None, rating: Rating | None, mod: Number
    ) -> Stance:
        stated = None if rating is None else sheets.ruleset.parse_rating(rating)
        if trait is not None:
            trait = find_trait(
                sheets, trait, None if isinstance(who, str) else who, new=stated is not None and not sheets.domains
            )
            if isinstance(who, str) or name_key(trait) not in who.traits:
                trait = self._spelled(trait)
        return take_stance(sheets, who, trait, stated, parse_number(mod, "modifier", limits.RATING))

    def _attempt(
        self,
        sheets: Sheets,
        who: Character | str,
        trait: str | None,
        difficulty: Number | None,
        rating: Rating | None,
        mod: Number,
    ) -> tuple[Stance, int, OpenCall | None]:
        """The stance and difficulty of a roll, and the open call that filled in what was left out."""
        call = None
        if trait is None and (call := answered_call(sheets, None)):
            trait = call.trait
        if trait is None and rating is None:
            word = sheets.ruleset.trait_word
            cause = f"The open call names no {word}" if call else f"There is no open call to take the {word} from"
            raise CampaignError(
                f"{cause}.", f"Name the {word} after the character, or make a call: call TRAIT DIFFICULTY"
            )
        stance = self._stance(sheets, who, trait, rating, mod)
        if difficulty is not None:
            return stance, parse_difficulty(sheets, difficulty), call
        call = call or answered_call(sheets, stance.trait)
        number = call.difficulty if call else sheets.ruleset.default_difficulty
        if number is None:
            raise CampaignError(
                f"There is no open call for {stance.trait or 'this roll'}, so it has no difficulty.",
                f"Give one after the trait, such as {stance.trait or ''} 30, or make a call first.",
            )
        return stance, number, call

    def _decide(
        self,
        sheets: Sheets,
        stance: Stance,
        throw: Throw | None,
        difficulty: int | None,
        call: OpenCall | None,
        note: str | None,
    ) -> Roll:
        origin = call.origin if call else None
        if throw is None and difficulty is not None and chances(sheets, stance, difficulty).automatic:
            roll = make_roll(sheets, stance, None, difficulty, origin, note)
            # A veiled roll always shows players some dice, or their absence would say that it was automatic.
            if not self._pinned().story.redactor.is_veiled(roll):
                return roll
        return make_roll(sheets, stance, throw or self._throw(), difficulty, origin, note)

    def _throw(self) -> Throw:
        return Throw("rolled", tuple(self.random.randint(1, 6) for _ in range(COUNT)))

    def _earlier(self, key: str) -> Receipt | None:
        self.view()
        origins = self._log.keyed(key)
        return Receipt(self.view(at=origins[0]).told([self._log.version(origins[0])])) if origins else None

    def _roll_receipt(self, sheets: Sheets, entries: list[Entry], call: OpenCall | None, *more: str) -> Receipt:
        moments = self._pinned().told(entries)  # a roll needs no flush to be told, so many can share a batch
        remarks = (
            [f"From the open call #{call.origin}: {call_label(sheets, call.trait, call.difficulty)}."] if call else []
        )
        for moment in moments:
            if isinstance(roll := moment.entry.event, Roll):
                if roll.automatic and roll.source not in (None, "rolled"):
                    remarks.append(f"{moment.character} needed no roll, so the dice are kept but not used.")
                if moment.veiled and not moment.secret:
                    shown = "only its dice" if roll.dice else "nothing of it, as it has no faces to show"
                    remarks.append(f"#{moment.id} is veiled: it rests on a secret, so players see {shown}.")
        return Receipt(moments, (*remarks, *more))


def read_throw(dice: Hand | None, sum: Number | None, total: Number | None) -> Throw | None:
    given = [name for name, value in (("dice", dice), ("sum", sum), ("total", total)) if value is not None]
    if len(given) > 1:
        raise CampaignError(f"The roll has its {listed(given)}.", "Give just one of the dice, their sum or the total.")
    if dice is not None:
        return Throw("typed", parse_dice(dice if isinstance(dice, str) else ",".join(map(str, dice))))
    if sum is not None:
        return Throw("sum", said=parse_number(sum, "sum"))
    return None if total is None else Throw("total", said=parse_number(total, "total"))


def read_hand(hand: Hand | None) -> Throw | None:
    if isinstance(hand, str) and hand.startswith("="):
        return read_throw(None, None, hand[1:])
    return read_throw(hand, None, None)
