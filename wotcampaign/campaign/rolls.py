"""Rolls. Each stores its result and its exact odds, so replay never calls the rules or the dice."""

from functools import cache, lru_cache

from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.difficulties import parse_difficulty
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.effects import parse_effect
from wotcampaign.campaign.events import Entry, Event, Telling, ids_in
from wotcampaign.campaign.names import Names, find_character, matches, pick
from wotcampaign.campaign.roll_view import RollView
from wotcampaign.campaign.sheets import Character, Sheets, WalkOn
from wotcampaign.campaign.stance import Modifier, Stance, missing_rating, take_stance
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.odds import omen_of
from wotcampaign.rules.outcomes import FAILURES, OUTCOMES, SUCCESSES
from wotcampaign.rules.resolution import Source, Throw, resolve
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_name, check_note, check_text, name_key

_STANCE = {"character", "trait", "rating", "regrade"}  # the edits that have the sheet read again


class Roll(Event):
    type = "roll"
    amends = (*_STANCE, "mod", "difficulty", "dice", "outcome", "reason", "npc", "note")
    ids = ("character", "call", "uses", "escapes")
    needs, answers = ids_in("character"), ids_in("call")

    # Who rolled, and what they brought: see Stance.
    character: int | None = None
    npc: str | None = None
    trait: str | None = None
    rating: Rating | None = None
    stated: Rating | None = None
    modifiers: tuple[Modifier, ...] = ()
    uses: tuple[int, ...] = ()
    escapes: tuple[tuple[int, int], ...] = ()
    # The throw. An automatic result keeps it, unused, in case the difficulty is corrected.
    source: Source | None = None
    dice: tuple[int, ...] = ()
    said: int | None = None
    # The grade: see rules.resolution.
    call: int | None = None
    difficulty: int | None = None
    dropped: tuple[int, ...] = ()
    sum: int | None = None
    total: int | None = None
    margin: int | None = None
    outcome: str | None = None
    omen: str | None = None
    automatic: bool = False
    odds: tuple[int, ...] = ()
    mean: int = 0
    variance: int = 0
    # The GM's ruling stands beside the dice's own outcome, which luck is measured by.
    ruling: str | None = None
    reason: str | None = None
    arrives: bool = False  # its character was away, and this brings them in
    veiled: bool = False  # never stored: set by redaction

    @property
    def bears_on_sheets(self) -> bool:
        return self.arrives or self.npc is not None

    @property
    def modifier(self) -> int:
        return sum([each.value for each in self.modifiers]) if self.modifiers else 0

    @property
    def throw(self) -> Throw | None:
        return Throw(self.source, self.dice, self.said) if self.source else None

    @property
    def stance(self) -> Stance:
        return Stance(
            self.character, self.npc, self.trait, self.rating, self.stated, self.modifiers, self.uses, self.escapes
        )

    def subject(self, origin: int) -> int | None:
        return self.character

    def roller(self, sheets: Sheets) -> str:
        return self.npc or sheets.characters[self.character or 0].name

    def is_an_npcs(self, sheets: Sheets) -> bool:
        return self.character is None or sheets.characters[self.character].npc

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        if self.arrives and self.character and not entry.secret:
            sheets.mark(self.character, present=True)
        if self.npc and self.stated is not None:
            sheets.remember(WalkOn(self.npc, self.trait, self.stated, bool(entry.secret)))

    def words(self) -> tuple[list[str], list[str]]:
        words = list(filter(None, (self.npc, self.note, self.trait))) if self.npc or self.note else []
        return words, [self.reason] if self.reason else []

    def tell(self, telling: Telling) -> str:
        return self.view(telling.sheets).told(self.roller(telling.now))

    def view(self, sheets: Sheets) -> RollView:
        ruleset, automatic, difficulty, modifier = sheets.ruleset, self.automatic, self.difficulty, self.modifier
        dice, fell = () if automatic else self.dice, ruleset.outcomes.get(self.outcome or "")
        # From the faces, since the stored omen would tell whether a veiled roll was automatic.
        omen = omen_of(dice, sheets.house) if self.veiled else self.omen
        # By place and not by name, which would take twice as long: a long log makes a great many.
        return tuple.__new__(RollView, (
            self.trait, self.rating, modifier,
            tuple([each.label for each in self.modifiers]) if self.modifiers else (),
            None if automatic else self.source,
            _faces(dice, self.dropped), self.sum, self.total, difficulty,
            None if difficulty is None else sheets.difficulty_label(difficulty),
            self.margin,
            ruleset.outcomes.get(self.ruling) if self.ruling else fell, fell, self.reason if self.ruling else None,
            ruleset.omens[omen] if omen else None,
            automatic, self.veiled,
            self.is_an_npcs(sheets),
            _working(self.outcome if automatic else None, self.sum, self.total, modifier),
            1 if omen else _rarity(self.outcome, self.odds),
        ))  # fmt: skip

    def amend(self, edits: Edits, names: Names) -> "Roll":
        roll, stance = self, self._amended_stance(edits, names)
        if edits.dice or edits.difficulty is not None or stance != self.stance:
            typed = self.difficulty if edits.difficulty is None else edits.difficulty
            difficulty = None if typed is None or typed == REMOVE else parse_difficulty(names.sheets, typed)
            roll = self.regraded(names.sheets, stance, edits.dice or self.throw, difficulty)
        # A roll with a difficulty of its own leaves its call, unless that would lift its veil.
        if edits.difficulty is not None and self.call and not names.is_hidden(self.call):
            roll = roll.but(call=None)
        return roll._ruled(edits, names.sheets)

    def regraded(self, sheets: Sheets, stance: Stance, throw: Throw | None, difficulty: int | None) -> "Roll":
        graded = make_roll(sheets, stance, throw, difficulty, self.call, self.note)
        return graded.but(starred=self.starred, ruling=self.ruling, reason=self.reason)

    def retaken(self, sheets: Sheets, trait: str | None = None) -> Stance:
        """The stance, read from the sheet again."""
        who = self.npc or sheets.characters[self.character or 0]
        return take_stance(sheets, who, trait or self.trait, self.stated, self.stance.own)

    def _amended_stance(self, edits: Edits, names: Names) -> Stance:
        sheets, own = names.sheets, self.stance.own
        if edits.mod is not None:
            own = Modifier(*parse_effect(sheets.ruleset, edits.mod))
        if edits.npc is not None and edits.character is None:
            raise CampaignError("Whose roll was it?", Remedy("say so", "--character NAME"))
        if own.steps == self.stance.own.steps and _STANCE.isdisjoint(edits.given()):
            return self.stance.with_own(own)
        who: Character | str
        if edits.character is None:
            who = self.npc or sheets.characters[self.character or 0]
        else:
            who = check_name(edits.character) if edits.npc else find_character(sheets, edits.character)
        sheet = None if isinstance(who, str) else who
        stated = self.stated if edits.rating is None else sheets.ruleset.parse_rating(edits.rating)
        trait = self.trait if edits.trait is None else names.trait(edits.trait, sheet, new=stated is not None)
        # A rating given for one character's trait says nothing of another's.
        moved = sheet and (trait, sheet.id) != (self.trait, self.character) and name_key(trait or "") in sheet.traits
        return take_stance(sheets, who, trait, None if moved and self.trait and edits.rating is None else stated, own)

    def _ruled(self, edits: Edits, sheets: Sheets) -> "Roll":
        if edits.outcome is None:
            if edits.reason is not None and not self.ruling:
                raise CampaignError("The roll has no ruling to give a reason for.", Remedy("rule", "--outcome KEY"))
            return self if edits.reason is None else self.but(reason=check_text(edits.reason, "reason"))
        typed = name_key(edits.outcome).replace(" ", "_").replace("-", "_")
        if typed == REMOVE:
            return self.but(ruling=None, reason=None)
        if (reason := check_note(edits.reason, "reason")) is None:
            raise CampaignError("A ruling needs its reason.", Remedy("give one", "--reason WHY"))
        labels = {outcome.label: key for key, outcome in sheets.ruleset.outcomes.items()}
        keys, words = matches(typed, labels.values()), typed.replace("_", " ")
        by_key = len(keys) == 1 and words not in map(name_key, labels)
        ruling = keys[0] if by_key else labels[pick(words, labels, "outcome")]
        return self.but(ruling=ruling, reason=reason)


@cache
def _faces(dice: tuple[int, ...], dropped: tuple[int, ...]) -> tuple[tuple[int, bool], ...]:
    return tuple([(face, place not in dropped) for place, face in enumerate(dice)])


@lru_cache(maxsize=4096)
def _rarity(outcome: str | None, odds: tuple[int, ...]) -> int | None:
    """How many of the 7,776 throws give this outcome, or one further from the middle."""
    if not odds or outcome not in SUCCESSES | FAILURES:
        return None
    place = OUTCOMES.index(outcome)
    return sum(odds[: place + 1] if outcome in SUCCESSES else odds[place:])


@lru_cache(maxsize=4096)
def _working(automatic: str | None, kept: int | None, total: int | None, modifier: int) -> str:
    if automatic:
        return "even five ones would do" if automatic in SUCCESSES else "even five sixes would fall short"
    if kept is None or total is None:
        return "" if total is None else str(total)
    terms = (total - kept - modifier, modifier)
    added = "".join(f" {'+' if term > 0 else '−'} {abs(term)}" for term in terms if term)
    return f"{kept}{added} = {total}" if added else str(total)


def make_roll(
    sheets: Sheets,
    stance: Stance,
    throw: Throw | None,
    difficulty: int | None,
    call: int | None = None,
    note: str | None = None,
) -> Roll:
    """Grade a throw under the house rules in `sheets`. With no difficulty the roll has no outcome."""
    # A tier says which dice count, so even an ungraded roll needs one.
    if stance.rating is None and (difficulty is not None or sheets.ruleset.tiers):
        raise missing_rating(sheets, stance)
    grade = resolve(sheets.ruleset, sheets.house, stance.rating, stance.modifier, difficulty, throw)
    source, dice, said = throw or (None, (), None)
    return Roll(
        character=stance.character, npc=stance.npc, trait=stance.trait, rating=stance.rating, stated=stance.stated,
        modifiers=stance.modifiers, uses=stance.uses, escapes=stance.escapes, source=source, dice=dice, said=said,
        call=call, difficulty=difficulty, dropped=grade.dropped, sum=grade.sum, total=grade.total, margin=grade.margin,
        outcome=grade.outcome, omen=grade.omen, automatic=grade.automatic, odds=grade.odds, mean=grade.mean,
        variance=grade.variance, note=note, arrives=stance.character in sheets.absent,
    )  # fmt: skip
