"""Figures from a Tally: one implementation for the terminal, JSON and pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from math import erfc, exp, pi, sqrt
from typing import Any, NamedTuple

from wotcampaign.campaign.fortune import Fortune, fortune
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Line, Roller, Tally, add_lines
from wotcampaign.dice import THROWS
from wotcampaign.rules.outcomes import OMENS, OUTCOMES, SUCCESSES
from wotcampaign.text import counted, listed, name_key

FEW_ROLLS = 10  # too few for awards, and for `luck_z` to be put in words
FEW_DICE = 60  # the chi-squared test wants about ten of each face
QUARTERS = ("long shots", "uphill", "favoured", "comfortable")


class Figures(NamedTuple):
    """The figures of any group of rolls: a character's, a player's, a trait's, a session's or all of them."""

    name: str
    line: Line
    span: str = "campaign"  # or "evening": what its luck is ranked among

    @property
    def rolls(self) -> int:
        return self.line.rolls

    @property
    def graded(self) -> int:
        """Rolls that were thrown against a difficulty."""
        return sum(self.line.actual)

    @property
    def successes(self) -> int:
        """As the dice fell."""
        return self.line.successes

    @property
    def told_successes(self) -> int:
        """As the story has them."""
        return sum(self.line.outcomes.get(key, 0) for key in SUCCESSES)

    @property
    def left_out(self) -> str:
        """Why "3 of 5" is not what a reader counts in the list of these rolls. Empty if it is."""
        line = self.line
        kinds = (
            (line.automatic, "automatic result", ""),
            (line.veiled, "veiled roll", ""),
            (line.rolls - self.graded - line.automatic - line.veiled, "roll", " with no difficulty"),
        )
        parts = listed(counted(count, noun) + more for count, noun, more in kinds if count)
        ruled = line.rulings and f"counts {counted(line.rulings, 'ruled roll')} as the dice fell"
        how = " and ".join(filter(None, (parts and f"leaves out {parts}", ruled or "")))
        told = f"; the story has {counted(self.told_successes, 'success', 'successes')}"
        return how and f"{how.capitalize()}{told * (self.told_successes != self.successes)}."

    @property
    def expected_successes(self) -> float:
        return sum(self.line.expected[: len(SUCCESSES)]) / THROWS

    @property
    def against_expectation(self) -> dict[str, tuple[int, float]]:
        """For each outcome that could have happened: how often the dice gave it, and its exact expectation."""
        counts = zip(OUTCOMES, self.line.actual, self.line.expected, strict=True)
        return {key: (actual, expected / THROWS) for key, actual, expected in counts if expected}

    @property
    def faces(self) -> list[int]:
        return [typed + rolled for typed, rolled in zip(self.line.typed, self.line.rolled, strict=True)]

    @property
    def luck_z(self) -> float | None:
        return self.line.surplus / sqrt(self.line.variance) if self.line.variance else None

    @property
    def fortune(self) -> Fortune | None:
        return fortune(self.line, self.span)

    @property
    def luck_sentence(self) -> str:
        if found := self.fortune:
            return found.sentence
        return "No luck to tell, with no dice in the open." if self.rolls else "No rolls, so no luck."

    @property
    def luck(self) -> str:
        """`luck_z` in the words that programs know. People are given the sentence."""
        z = self.luck_z
        if z is None or self.line.thrown < FEW_ROLLS:
            return "too few rolls to tell"
        if abs(z) < 1:
            return "about average"
        degree = "a little " if abs(z) < 1.65 else "" if abs(z) < 2.5 else "very "
        return f"{degree}{'lucky' if z > 0 else 'unlucky'}"

    def json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rolls": self.rolls,
            "outcomes": {key: self.line.outcomes[key] for key in OUTCOMES if key in self.line.outcomes},
            "omens": {key: self.line.omens[key] for key in OMENS if key in self.line.omens},
            "automatic": self.line.automatic,
            "graded": self.graded,
            "successes": self.successes,
            "expected_successes": round(self.expected_successes, 4),
            "luck_z": None if self.luck_z is None else round(self.luck_z, 4),
            "luck": self.luck,
            "luck_sentence": self.luck_sentence,
        }


class CharacterFigures(NamedTuple):
    figures: Figures
    player: str | None
    npc: bool
    has_sheet: bool
    roller: Roller  # streaks and records, with no id
    rolls_since: int  # the table's rolls since this character's last

    @property
    def traits(self) -> list[Figures]:
        return _grouped(self.figures.span, ((line.trait, line) for line in self.roller.lines.values()))

    def json(self) -> dict[str, Any]:
        roller = self.roller
        return {
            **self.figures.json(),
            "player": self.player,
            "npc": self.npc,
            "streaks": {"current": roller.streak, "successes": roller.best_streak, "failures": -roller.worst_streak},
            "last_session": roller.last_session if roller.lines else None,
            "rolls_since": self.rolls_since,
            "traits": [trait.json() for trait in self.traits],
        }


class Fairness(NamedTuple):
    """Pearson's chi-squared test of six faces against a fair die."""

    faces: list[int]

    @property
    def dice(self) -> int:
        return sum(self.faces)

    @property
    def chi_squared(self) -> float | None:
        return sum((6 * count - self.dice) ** 2 for count in self.faces) / (6 * self.dice) if self.dice else None

    @property
    def p_value(self) -> float | None:
        x = self.chi_squared
        if x is None or self.dice < FEW_DICE:
            return None
        return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)  # five degrees of freedom

    @property
    def verdict(self) -> str:
        p = self.p_value
        if p is None:
            return "too few dice to test"
        if p >= 0.05:
            return "no sign of bias"
        rarely = f"about 1 time in {1 / p:,.0f}" if p > 1e-6 else "less than once in a million"
        return f"{'a little uneven' if p >= 0.001 else 'uneven'}: fair dice do this {rarely}"

    def json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("faces", "dice", "chi_squared", "p_value", "verdict")}


class Statistics(NamedTuple):
    table: Figures
    characters: list[CharacterFigures]  # players' characters in the order they joined, then NPCs
    typed: Fairness
    rolled: Fairness
    offstage: list[CharacterFigures]  # members of the party who have been out of the spotlight

    @property
    def players(self) -> list[Figures]:
        return _grouped(self.table.span, ((who.player, who.figures.line) for who in self.characters))

    @property
    def traits(self) -> list[Figures]:
        return _grouped(self.table.span, ((trait.name, trait.line) for who in self.characters for trait in who.traits))

    @property
    def mean_chance(self) -> float | None:
        """How hard the GM's calls were: the mean chance of success among graded rolls."""
        return self.table.expected_successes / self.table.graded if self.table.graded else None

    @property
    def calls(self) -> dict[str, int]:
        """Graded rolls by their chance of success, in quarters from the lowest."""
        calls = dict.fromkeys(QUARTERS, 0)
        for chance, count in self.table.line.chances.items():
            calls[QUARTERS[chance * 4 // (THROWS + 1)]] += count
        return calls

    @property
    def spotlight(self) -> list[str]:
        return [
            f"{who.figures.name} has made {counted(who.figures.rolls, 'roll')}"
            + (f", and none of the last {who.rolls_since}" if who.figures.rolls and who.rolls_since > 5 else "")
            for who in self.offstage
        ]

    def json(self) -> dict[str, Any]:
        return {
            **self.table.json(),
            "faces": self.table.faces,
            "characters": [character.json() for character in self.characters],
            "players": [player.json() for player in self.players],
            "traits": [trait.json() for trait in self.traits],
            "fairness": {"typed": self.typed.json(), "rolled": self.rolled.json()},
            "calls": {"mean_chance": self.mean_chance, **{k.replace(" ", "_"): n for k, n in self.calls.items()}},
            "out_of_spotlight": [character.figures.name for character in self.offstage],
        }


def statistics(
    tally: Tally, sheets: Sheets, only: str | None = None, now: Sheets | None = None, span: str = "campaign"
) -> Statistics:
    """Figures for everyone on `sheets`, or `only` the one of that name. Names come from `now`, when it is later."""
    named = (now or sheets).characters
    by_id = {roller.character: roller for roller in tally.rollers.values()}

    def figures(name: str, player: str | None, npc: bool, roller: Roller) -> CharacterFigures:
        total = Figures(name, add_lines(roller.lines.values()), span)
        return CharacterFigures(
            total, player, npc, not roller.npc, replace(roller, character=None), tally.rolls - roller.last_turn
        )

    characters = [
        figures(named[sheet.id].name, sheet.player, sheet.npc, by_id.get(sheet.id) or Roller(sheet.id))
        for sheet in sorted(sheets.characters.values(), key=lambda sheet: sheet.npc)
        if sheet.id in by_id or not sheet.npc or only
    ]
    characters += [figures(roller.npc, None, True, roller) for roller in tally.rollers.values() if roller.npc]
    if only:
        characters = [character for character in characters if name_key(character.figures.name) == name_key(only)][:1]
    table = Figures(sheets.name, add_lines(character.figures.line for character in characters), span)
    present = {named[member.id].name for member in sheets.party}
    return Statistics(
        table=table,
        characters=characters,
        typed=Fairness(table.line.typed),
        rolled=Fairness(table.line.rolled),
        offstage=_offstage([who for who in characters if not who.npc and who.figures.name in present]),
    )


def _grouped(span: str, lines: Iterable[tuple[str | None, Line]]) -> list[Figures]:
    """Add up the lines that share a name; the busiest comes first."""
    groups: dict[str, list[tuple[str, Line]]] = defaultdict(list)
    for name, line in lines:
        if name:
            groups[name_key(name)].append((name, line))
    summed = [Figures(group[0][0], add_lines(line for _, line in group), span) for group in groups.values()]
    return sorted(summed, key=lambda figures: -figures.rolls)


def _offstage(party: list[CharacterFigures]) -> list[CharacterFigures]:
    """Who has under half an even share of the party's rolls, or has waited five turns of the whole table."""
    rolls = sum(member.figures.rolls for member in party)
    if len(party) < 2 or rolls < 4 * len(party):
        return []
    return [m for m in party if 2 * m.figures.rolls * len(party) < rolls or m.rolls_since >= 5 * len(party)]
