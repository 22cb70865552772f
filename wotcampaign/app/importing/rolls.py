"""From a plain record to a roll, by the decisions that `wot roll` makes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from math import log10

from wotcampaign import limits
from wotcampaign.app.history import History
from wotcampaign.app.importing.cast import Part
from wotcampaign.campaign.difficulties import check_trait_name, parse_difficulty
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.imports import BREAK, rate_formula, read_label
from wotcampaign.campaign.names import unknown
from wotcampaign.campaign.rolls import Roll, make_roll
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.stance import Modifier, Stance, take_stance
from wotcampaign.dice import THROWS
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.importers.record import Record, Source
from wotcampaign.rules.odds import sums
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import check_note, listed, name_key, parse_number, quoted


@dataclass(slots=True)
class Arrival:
    """A record on its way into the log."""

    record: Record
    source: Source
    part: Part
    secret: bool
    session: int = 0
    look: int = 0  # see repeats.look_of


class Decider:
    def __init__(self, history: History, now: Sheets, public: Sheets) -> None:
        self._history, self._now = history, now
        # Only what players know: a secret sheet's traits and spelling must not show through.
        self._traits = public.trait_names()
        self._label = lru_cache(maxsize=1024)(partial(read_label, self._now, self._traits))
        # A long sheet says the same few things over and over.
        self._trait = lru_cache(maxsize=1024)(self._read_trait)
        self._rating = lru_cache(maxsize=1024)(now.ruleset.parse_rating)
        self._difficulty = lru_cache(maxsize=1024)(partial(parse_difficulty, now))
        self._people = public.character_names()

    def with_sheets(
        self, arrivals: Iterable[Arrival], moved: Mapping[int, int], early: Mapping[int, Entry]
    ) -> Iterator[tuple[Arrival, Sheets]]:
        """Each arrival, in order of session, with the sheets as they will stand at that session's end."""
        sheets, story = Sheets(), self._history.story.entries(scope="sheets")
        story = chain([next(story)], early.values(), (entry for entry in story if entry.origin not in early))
        entry = next(story, None)
        for arrival in arrivals:
            while entry and moved.get(entry.session, entry.session) <= arrival.session:
                sheets.apply(entry)
                entry = next(story, None)
            yield arrival, sheets

    def decide(self, arrival: Arrival, sheets: Sheets) -> Roll:
        character = self._character(arrival, sheets)
        return (self._from_chat if arrival.record.formula else self._from_cells)(arrival.record, character, sheets)

    def _character(self, arrival: Arrival, sheets: Sheets) -> Character:
        part = arrival.part
        if part.id in sheets.characters:
            return sheets.characters[part.id]
        if part.id in self._now.characters:
            raise CampaignError(
                f"{part.name} had not joined by session {arrival.session}.",
                Remedy(f"bring {part.name} in earlier", f"amend {part.id} --session 0", ready=True),
            )
        return Character(part.id or 0, part.name, None, False, None)

    def _from_chat(self, record: Record, character: Character, sheets: Sheets) -> Roll:
        rated = record.formula and rate_formula(sheets.ruleset, record.formula)
        assert rated
        label = self._label(record.note or "", (record.speaker, *self._people))
        stance = _stance(sheets, character, label.trait, *rated)
        # A chat log cannot be put right, so a difficulty that has no rating to grade stays in the note.
        difficulty = None if stance.rating is None else label.difficulty
        note = (record.note or "") if label.says_more or difficulty != label.difficulty else ""
        note = note[: limits.TEXT].replace(BREAK, " ")
        return make_roll(sheets, stance, Throw("typed", record.dice), difficulty, note=check_note(note))

    def _from_cells(self, record: Record, character: Character, sheets: Sheets) -> Roll:
        trait, note = record.trait and self._trait(record.trait), check_note(record.note)
        if record.exported.faces_only:  # which dice counted is not known, so it is no part of luck
            return Roll(character=character.id, trait=trait, source="typed", dice=record.dice, note=note)
        rating = None if record.rating is None else self._rating(record.rating)
        difficulty = None if record.difficulty is None else self._difficulty(record.difficulty)
        modifier = parse_number(record.modifier or 0, "modifier", limits.RATING)
        stance = _stance(sheets, character, trait, rating, modifier)
        if stance.rating is None and record.total is not None:
            stance = _with_implied_rating(sheets, stance, record, record.total)
        if stance.rating is None and difficulty is not None:
            raise CampaignError(
                f"{character.name} has no rating in {stance.trait or 'the row'} to set against {difficulty}.",
                "Add a rating column.",
                Remedy("put the skill on the sheet first", "character add NAME SKILL=RATING"),
            )
        roll = make_roll(sheets, stance, _throw(record), difficulty, note=note)
        _check_arithmetic(record, roll)
        outcome, reason = record.exported.outcome, check_note(record.exported.reason, "reason")
        if outcome in sheets.ruleset.outcomes and (reason or outcome != roll.outcome):
            return roll.but(ruling=outcome, reason=reason or "as exported")
        return roll

    def _read_trait(self, name: str) -> str:
        if known := self._traits.get(name_key(name)) or self._traits.get(name_key(name).rstrip(".:")):
            return known
        if self._now.domains:
            raise unknown(name, self._now.domains, self._now.ruleset.trait_word)
        return check_trait_name(self._now, name)


def refuse_other_dice(thrown: Mapping[tuple[Source, range, int], int]) -> None:
    """`thrown` counts each sum of each choice of dice. A true log is refused less than once in 10,000 times."""
    evidence: dict[Source, float] = defaultdict(float)  # for a die on which every sum is as likely
    for (source, keeps, kept), count in thrown.items():
        evidence[source] += count * log10(THROWS / len(sums(keeps)) / max(sums(keeps)[kept], 1))
    if others := listed(source.name for source in evidence if evidence[source] > 4):
        raise CampaignError(
            f"Five six-sided dice would almost never give the sums in {others}. Are they from other dice?",
            "If they are from 5d6, name their column: --column sum=HEADER, or --column total=HEADER if the rating is "
            "counted in.",
        )


def _stance(sheets: Sheets, character: Character, trait: str | None, rating: Rating | None, modifier: int) -> Stance:
    """A source that states the rating has counted any conditions already. Otherwise the sheet speaks."""
    if rating is None:
        return take_stance(sheets, character, trait, None, Modifier(modifier))
    return Stance(character.id, None, trait, rating, rating, (Modifier(modifier),) if modifier else ())


def _with_implied_rating(sheets: Sheets, stance: Stance, record: Record, total: int) -> Stance:
    """What a total holds beyond the dice and the modifier is the rating."""
    thrown = sum(record.dice) or record.sum
    if thrown is None or total in (thrown, thrown + stance.modifier):
        return stance
    rating = sheets.ruleset.parse_rating(total - thrown - stance.modifier)
    return stance._replace(rating=rating, stated=rating)


def _throw(record: Record) -> Throw | None:
    if record.dice:
        return Throw("typed", record.dice)
    if record.sum:  # a formula over empty cells gives 0
        return Throw("sum", said=record.sum)
    return None if record.total is None else Throw("total", said=record.total)


def _check_arithmetic(record: Record, roll: Roll) -> None:
    """People call the dice alone a total and the total a sum, so either may stand in either column."""
    if not roll.automatic:
        for what, stated in (("sum", record.sum), ("total", record.total)):
            if stated and stated not in (roll.sum, roll.total, sum(record.dice)):
                raise CampaignError(
                    f"The {what} is {quoted(str(stated))}, but the rest of the row makes {getattr(roll, what)}.",
                    f"Correct the row, or leave that column out with: --column {what}=",
                )
