"""One clause, from its terms. Each is applied, asked about, or plainly part of the note: none slides into it unseen."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from wotcampaign.campaign.calls import answered_call
from wotcampaign.campaign.difficulties import parse_difficulty
from wotcampaign.campaign.names import PARTY, Names, matches, near, unknown
from wotcampaign.campaign.sheets import Character
from wotcampaign.campaign.stance import Modifier, chances, take_stance
from wotcampaign.dice import parse_dice
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.lines import spellings as say
from wotcampaign.lines.choices import Choices
from wotcampaign.lines.clauses import Clause, SheetChange
from wotcampaign.lines.terms import FIRM, THROWS, Change, Kind, Term
from wotcampaign.lines.words import literal_text
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import as_word, name_key, quoted

SMALL = 5  # a number below this is a modifier or a count sooner than a difficulty


class Form(NamedTuple):
    """What the command and its options say of the words."""

    command: str
    thrown: bool = False  # an option gives the dice
    rated: bool = False  # an option gives the rating, so the trait may be on no sheet
    stranger: bool = False  # the roller has no sheet


class Parts:
    def __init__(self, names: Names, form: Form, choose: Choices, text: str, terms: list[Term]) -> None:
        self.names, self.sheets, self.form, self.choose = names, names.sheets, form, choose
        self.text, self.terms = text, list(terms)
        self.said = Clause()
        self._used: set[int] = set()  # the places of the terms that are no part of the note
        self._modifiers: list[int] = []
        self._sheets: list[Character] = []

    def clause(self) -> Clause:
        self._take_names()
        if self.form.command != "do" or self.form.thrown or self._places(*THROWS):
            self._take_roll()
        elif self._places(Kind.CHANGE):
            self._take_stray_numbers()
        self._take_changes()
        self.said.note = self._note()
        return self.said

    def without_dice(self, doubt: str) -> Clause:
        """`mara 18`, `mara climb 30`, `jain -3` or `mara climbing+1`."""
        self._take_names()
        numbers, signed, traits = (self._places(kind) for kind in (Kind.NUMBER, Kind.MODIFIER, Kind.TRAIT))
        if signed and not numbers and not self._places(Kind.DIFFICULTY, Kind.LEVEL, Kind.STEPS):
            term = self.terms[signed[0]]
            if traits != [signed[0] - 1] or self.choose(doubt, True, False, complete=False):
                self._take_bare_change(signed[0], "+=" if term.value > 0 else "-=", abs(term.value))
                return self.clause()
        told = any(term.value in say.ROLLS - {"roll"} for term in self.terms if term.kind is Kind.GLUE)
        settled = told or len(numbers) > 1 or bool(self._places(Kind.DIFFICULTY, Kind.LEVEL))
        kind = None
        if numbers:
            first_of_two = (
                len(numbers) > 1 and self._places(Kind.DIFFICULTY, Kind.LEVEL) and self._next_word(numbers[-1])
            )
            place = numbers[0 if first_of_two else -1]
            doubt = f"{self.terms[place].value} could be the sum of the dice, the total or the difficulty."
            if kind := self.choose(doubt, Kind.SUM, Kind.TOTAL, None, complete=settled):
                self.terms[place] = self.terms[place]._replace(kind=kind)
        else:
            self.choose(doubt, None, complete=False)  # the program rolls only when it is told to
        self.form = self.form._replace(command="roll")
        clause = self.clause()
        if numbers and not kind and settled and not self._needs_no_roll():
            raise CampaignError(f"{quoted(self.text)} has no dice.", "Add five dice.")
        return clause

    def _take_names(self) -> None:
        for place in self._places(Kind.NAME):
            term = self.terms[place]
            self.said.who.append(self.choose(f"{self._quote(place)} could be several characters.", *term.value))
            self._used.add(place)
        everyone = [] if self.form.stranger else self.sheets.characters.values()
        self._sheets = self.sheets.party if PARTY in self.said.who else [c for c in everyone if c.name in self.said.who]
        if self._sheets and all(self.names.is_hidden(who.id) for who in self._sheets):
            self.names = self.names._replace(secret=True)

    def _take_roll(self) -> None:
        self._take_throw()
        events = [place for place in self._used if self.terms[place].kind in THROWS]
        # With no dice to end it, the roll ends at its difficulty.
        ends = events or self._places(Kind.NUMBER, Kind.DIFFICULTY, Kind.LEVEL)[:1] or [len(self.terms)]
        self._head = min(ends)
        self._take_traits(plainly=True)
        self._take_unknown_words()
        self._take_difficulties()
        self._take_traits(plainly=False)
        self._take_modifiers()
        for place in self._places(Kind.RATING, Kind.TIER):
            self._take_rating(place)
        self.said.asks_for_dice = self.form.command in ("group", "oppose") and any(
            t.value == "roll" for t in self.terms
        )

    def _take_throw(self) -> None:
        dice, numbers = self._places(Kind.DICE), self._places(Kind.SUM, Kind.TOTAL)
        if len(dice) > 1:
            first, second = (self.terms[place].value for place in dice[:2])
            hint = "Put a character's name before each. For a note, put it in quotes."
            raise CampaignError(f"One roll has {first} and also {second}.", hint)
        if self.form.command in ("call", "odds") and dice:
            raise CampaignError(f"{self._quote(dice[0])} are dice, which belong to a roll.", "Leave them out.")
        for place in dice + numbers:
            term = self.terms[place]
            if term.kind is Kind.DICE:
                self.said.throw = Throw("typed", parse_dice(term.value))
            elif term.loose and self._next_word(place):
                continue  # "a sum of 40 crowns"
            elif self.said.throw:
                self.said.claimed = term.value
            else:
                self.said.throw = Throw("sum" if term.kind is Kind.SUM else "total", said=term.value)
            self._used.add(place)
        if self.said.throw and self.said.throw.dice:  # `65211 15` and `15 (6,5,2,1,1)` may only repeat the sum
            for place in set(self._places(Kind.NUMBER)) & {dice[0] + 1}:
                if self.terms[place].value == sum(self.said.throw.dice) and not self._next_word(place):
                    self._used.add(place)

    def _take_traits(self, plainly: bool) -> None:
        """First those that stand by themselves; then those in a sentence."""
        for place in self._places(Kind.TRAIT):
            term, before = self.terms[place], [each.value for each in self.terms[max(place - 2, 0) : place]]
            alone = not self._is_prose(place) and (
                place < self._head or not {"with", "her", "his", "their"} & set(map(str, before))
            )
            leads = place < self._head and all(each.kind is not Kind.WORD for each in self.terms[:place])
            if plainly and not self.said.trait and (alone or leads):
                self.said.trait = self._trait(term.value)
                self._used |= set() if term.loose and not alone else {place}  # "climbs the wall" is worth keeping
            elif not plainly and (not self.said.trait or not self._is_prose(place)):
                self._doubt_trait(place)

    def _doubt_trait(self, place: int) -> None:
        own = [t.name for who in self._sheets for t in who.traits.values()] if self._sheets else self.names.traits()
        found = matches(self.terms[place].value, [name for name in own if name in self.names.traits(self._sheet)])
        call = next(reversed(self.sheets.calls), None)
        if len(found) != 1 or found[0] == (self.said.trait or (call and call.trait)) or self.form.command == "odds":
            self._used |= {place} if found and not self._is_prose(place) else set()
        elif self.choose(f"{self._quote(place)} could be what is rolled, or part of the note.", True, False):
            self.said.trait = found[0]
            if not self.said.difficulty and call and self.form.command not in ("call", "oppose"):
                self.said.difficulty = str(call.difficulty)

    def _take_unknown_words(self) -> None:
        """Before the dice, a word that is not understood may be a trait or a difficulty, misspelt or new."""
        named = min(self._places(Kind.NAME, used=True), default=-1)
        places = [place for place in self._places(Kind.WORD, Kind.QUOTE) if named < place < self._head]
        may_be_new = (self.form.rated or self.form.command == "call") and not self.sheets.domains
        if self.form.command == "call" and not places and not self.said.trait:
            places = self._places(Kind.WORD) if len(self.terms) == 2 else []  # `call 30 swimming`
        if not places or (self.terms[places[0]].kind is Kind.QUOTE and (self.said.trait or not may_be_new)):
            return
        beside = [
            p for p in self._places(Kind.TRAIT, used=None) if p < self._head and (p + 1 in places or p - 1 in places)
        ]
        span = range(min(places + beside), max(places + beside) + 1)
        words = self.text[self.terms[span[0]].start : self.terms[span[-1]].end].strip('"')
        doubt = f"{quoted(words)} is no {self.sheets.ruleset.trait_word} or difficulty."
        if may_be_new and (beside or not self.said.trait):
            plain = (
                not beside and span[0] < self._head and len(span) <= 3 and not any(self.terms[p].loose for p in span)
            )
            if plain or self.choose(doubt, True, False, complete=False):
                self.said.trait = words
                self._used.update(span)
        elif self.said.trait and (
            len(places) > 1 or self.terms[places[0] - 1].kind is Kind.GLUE or self._places(Kind.TRAIT)
        ):
            return
        elif self.said.trait and len(places) == 1 and not self.said.throw and not self.form.thrown:
            parse_difficulty(self.sheets, self.terms[places[0]].value if not self._places(Kind.NUMBER) else 0)
        elif (
            len(span) == 1
            and not self.said.trait
            and (not self.said.throw or near(words, self.names.traits(self._sheet)))
        ):
            self.names.trait(words, self._sheet)  # says what it might have been
        elif not self._places(Kind.TRAIT):
            self.choose(doubt, None, complete=False)

    def _take_difficulties(self) -> None:
        for place in self._places(Kind.DIFFICULTY) + self._places(Kind.LEVEL) + self._places(Kind.NUMBER):
            term = self.terms[place]
            value, counts = str(term.value), self._next_word(place)
            number, doubt = (
                parse_difficulty(self.sheets, value) if len(value) < 4 or not value.isdigit() else 0,
                f"{self._quote(place)} could be the difficulty, or part of the note.",
            )
            leads = place <= self._head and not any(
                each.kind is Kind.WORD and p not in self._used for p, each in enumerate(self.terms[:place])
            )
            if self.said.difficulty and parse_difficulty(self.sheets, self.said.difficulty) == number and not counts:
                self._used.add(place)  # "Hard T14"
                continue
            if term.kind is Kind.DIFFICULTY:
                plural = counts.endswith(("s", "men")) and [
                    each.kind for each in self.terms[place + 2 : place + 3]
                ] != [Kind.GLUE]
                meant = not (term.loose and counts and (number < SMALL or plural)) or self.choose(doubt, True, False)
            elif (
                term.kind is Kind.NUMBER
                and (leads or not self._is_prose(place))
                and not (counts and place > self._head)
            ):
                self._take_number(place, leads)
                continue
            elif leads or not self._is_prose(place):
                meant = not (counts and place > self._head)
            else:
                could_be = not self.said.difficulty and (term.kind is Kind.LEVEL or (not counts and number >= SMALL))
                if could_be and number != self._called_difficulty() and self.choose(doubt, True, False):
                    self.said.difficulty = value
                continue
            if meant:
                self._set_difficulty(place, value)

    def _take_number(self, place: int, leads: bool) -> None:
        """A number by itself is the difficulty, unless it could as well be something else."""
        number, doubt = self.terms[place].value, f"{self._quote(place)} could mean several things."
        echo = number == self._rating() and self.form.command not in ("call", "odds") and bool(self.said.throw)
        self._used.add(place)
        if echo and (self.said.difficulty or len(self._places(Kind.NUMBER)) or self.choose(doubt, True, False)):
            return  # `mara climbing 12 65211` only repeats her rating
        roles = ["difficulty"] * (not self.said.difficulty and self.form.command != "oppose")
        if self.form.command not in ("call", "odds") and (
            not roles or number < SMALL or (not leads and not self._follows(place, Kind.TRAIT))
        ):
            roles += ["modifier"] * (number <= 2 * SMALL) + ["claim"] * bool(self.said.throw and self.said.throw.dice)
            roles += ["text"] * (not leads or not roles)
        match self.choose(doubt, *roles or ["text"], complete=roles == ["difficulty"]):
            case "difficulty":
                self.said.difficulty = str(number)
            case "modifier":
                self._modifiers.append(number)
            case "claim":
                self.said.claimed = number
            case _:
                self._used.discard(place)

    def _set_difficulty(self, place: int, value: str) -> None:
        if self.form.command == "oppose":
            raise CampaignError(f"{self._quote(place)} is a difficulty, and a contest has none.", "Leave it out.")
        if not self.said.difficulty or self.choose("The line has two difficulties.", False, True):
            self.said.difficulty = value
            self._used.add(place)

    def _take_modifiers(self) -> None:
        for place in self._places(Kind.MODIFIER, Kind.STEPS):
            term, before = self.terms[place], self.terms[place - 1]
            doubt = f"{self._quote(place)} could be a modifier, or part of the note."
            if self.form.command == "call":
                self.choose(
                    f"A call has no modifier, so {self._quote(place)} can only be its note.", None, complete=False
                )
                continue
            self._used.add(place)
            if term.kind is Kind.STEPS:
                self.said.steps += term.value
            elif term.value == self._rating() and term.value > SMALL and self.text[term.start] == "+":
                formula = any(str(each.value).endswith("d6") for each in self.terms)
                if not formula and self.choose(
                    f"{self._quote(place)} could be the rating, or a modifier on top.", False, True
                ):
                    self._modifiers.append(term.value)
            elif term.loose and -term.value > SMALL and not self.said.difficulty and self.choose(doubt, True, False):
                self.said.difficulty = str(-term.value)  # `mara - climb - 30 - 65211`
            elif (term.loose and self._next_word(place)) or self._may_be_a_pool(place) or self._is_an_adjective(place):
                if self.choose(doubt, True, False, complete=False):
                    self._modifiers.append(term.value)
                else:
                    self._used.discard(place)
            elif before.kind is not Kind.WORD or abs(term.value) <= 2 * SMALL or self.choose(doubt, True, False):
                self._modifiers.append(term.value)
            else:
                self._used.discard(place)
        if len(self._modifiers) > 1:
            self._modifiers = [self.choose("The roll has several modifiers.", sum(self._modifiers), *self._modifiers)]
        self.said.modifier = sum(self._modifiers)

    def _take_rating(self, place: int) -> None:
        term = self.terms[place]
        if term.kind is Kind.TIER and self._is_prose(place):
            return
        self._used.add(place)
        rating = self.sheets.ruleset.parse_rating(term.value)
        if rating != self._rating():
            sure = term.kind is Kind.RATING or self.terms[place - 1].value == "rating"
            self.said.rating = self.choose(f"{self._quote(place)} is not what the sheet says.", rating, complete=sure)

    def _take_stray_numbers(self) -> None:
        """Beside a change, a signed number with no name is another change or is text: `jain health-2 helth-3`."""
        for place in self._places(Kind.MODIFIER):
            term = self.terms[place]
            if not (term.loose and self._next_word(place)):
                self._may_be_a_pool(place)
                self.choose(f"{self._quote(place)} changes nothing that is on the sheet.", None, complete=False)
        named = [place for place in self._places(Kind.WORD) if self.terms[place].loose]
        words = [self.terms[place].value for place in self._places(Kind.WORD) if place not in named]
        if (named and not words) or (named and any(term.value in list(say.ALSO) for term in self.terms[named[-1] :])):
            if self.choose(f"{self._quote(named[0])} could have the same change, or be the note.", True, False):
                self.said.who += [self.terms[place].value[0] for place in named]
                self._used.update(range(named[0], len(self.terms)) if len(words) < 2 else named)
        if (
            PARTY in self.said.who
            and named
            and any(term.value in ("but", "except", "not", "minus") for term in self.terms)
        ):
            left_out = [self.terms[place].value[0] for place in named]
            rest = [who.name for who in self._sheets if who.name not in left_out]
            self.said.who = self.choose(f"The party may or may not include {left_out[0]}.", rest, [PARTY])

    def _take_bare_change(self, place: int, operator: str, amount: int) -> None:
        """A signed number, with a trait or a word that is no pool before it, or with nothing."""
        before = self.terms[place - 1]
        if before.kind is Kind.TRAIT:
            self.said.changes.append(SheetChange("traits", f"{self._trait(before.value)}{operator}{amount}"))
            self._used |= {place - 1, place}
            return
        self._may_be_a_pool(place)
        pools = [
            pool
            for pool in self.names.held(self._sheet, "pools")
            if any(name_key(pool) in who.pools for who in self._sheets)
        ]
        if not pools:
            raise CampaignError(f"{quoted(self.text)} names no pool, and has no dice.", "Add five dice.")
        pool = self.choose(f"{self._quote(place)} does not say what it changes.", *pools, complete=False)
        self.terms[place] = self.terms[place]._replace(
            kind=Kind.CHANGE, value=Change(pool, operator, str(amount)), loose=False
        )

    def _take_changes(self) -> None:
        rolls = bool(self.said.throw) or self.form.thrown or self.form.command != "do"
        for place in self._places(Kind.CHANGE):
            term, before = self.terms[place], self.terms[place - 1] if place else None
            name, operator, amount = term.value
            doubt = f"{self._quote(place)} could be a change to the sheet, or part of the note."
            beside = any(self.terms[p].kind in (*THROWS, Kind.CHANGE) for p in self._used)
            owned = self._held(name, surely=not (term.loose or not operator) or not beside)
            if owned is None or self.form.command in ("call", "oppose", "odds"):
                self.choose(doubt, None, complete=owned is None or term.loose)
                continue
            kind, name = owned
            words = [p for p in self._places(Kind.WORD) if p < place and (self.terms[p].loose or p == place - 1)]
            alone = before and before.kind is Kind.WORD and self.terms[max(place - 2, 0)].kind is not Kind.WORD
            if rolls and kind == "items" and self.text[term.start] in "+-" and self.choose(doubt, False, True):
                self.said.modifier += int(operator[0] + amount)  # "+2 rope"
                self._used.add(place)
                continue
            unsure = not operator or (term.loose and beside and (kind == "items" or self._is_prose(place - 1)))
            if unsure and beside and not self.choose(doubt, True, False, complete=False):
                continue
            if any(self.terms[p].loose for p in words) and beside:
                whose = self.terms[max(p for p in words if self.terms[p].loose)].value[0]
                raise CampaignError(
                    f"{self._quote(place)} could be {whose}'s change.", "Put the name straight before it."
                )
            if before and alone and (beside or before.value in ("max", "maximum", "temp", "not", "no")):
                self.choose(
                    f"{self._quote(place - 1)} is no character, so it can only be the note.", None, complete=False
                )
            operator = operator or self.choose(
                f"{self._quote(place)} could set it, take from it or add to it.", "=", "-=", "+="
            )
            self.said.changes.append(SheetChange(kind, f"{name}{operator}{amount}"))
            self._used.add(place)

    def _held(self, typed: str, surely: bool) -> tuple[str, str] | None:
        """Whether it is a pool or an item, and its name. Unless it is `surely` a change, only the owner's count."""
        key, sheets = name_key(typed), self._sheets
        every = [
            (kind, name) for kind in ("pools", "items") for name in self.names._replace(secret=True).held(None, kind)
        ]
        known = [(kind, name) for kind in ("pools", "items") for name in self.names.held(self._sheet, kind)]
        found = [held for held in every if name_key(held[1]) == key] or [
            h for h in known if name_key(h[1]) in say.forms(key)
        ]
        found = found or [held for held in known if matches(typed, [held[1]])]
        own = [(kind, name) for kind, name in found if any(name_key(name) in getattr(who, kind) for who in sheets)]
        if not own and not surely:
            return None
        if not found and say.is_alias(key):
            bounded = [
                held for held in known if any(who.pools.get(name_key(held[1]), (0, 0, None))[2] for who in sheets)
            ]
            found = [self.choose(f"There is no pool {quoted(typed)}.", *bounded, complete=False)] if bounded else []
        if not found:
            raise self._no_pool(typed, [name for _, name in every])
        traits = [
            ("traits", name) for name in matches(typed, self.names.traits(self._sheet)) if name_key(found[0][1]) != key
        ]
        return self.choose(f"{quoted(typed)} could mean several things.", *(own or found), *traits)

    def _no_pool(self, typed: str, held: list[str]) -> CampaignError:
        start = Remedy("start one", f"character pool {as_word(','.join(self.said.who))} NAME=VALUE")
        if unsaid := matches(typed, held):
            message = f"{quoted(typed)} could mean {unsaid[0]}, which players do not know of."
            return CampaignError(message, "Type it in full.", Remedy("keep it from them", "--secret", ready=True))
        return unknown(typed, held, "pool or item", start)

    def _may_be_a_pool(self, place: int) -> bool:
        """Whether the word before a signed number may name what it changes. `helth-3` surely does, and is refused."""
        term, before = self.terms[place], self.terms[place - 1]
        if before.kind is not Kind.WORD or before.loose or place - 1 in self._used:
            return False
        held = [name for kind in ("pools", "items") for name in self.names._replace(secret=True).held(None, kind)]
        if (before.end == term.start and not self.said.throw) or near(before.value, held, 0.8):
            raise self._no_pool(before.value, held)
        return before.end == term.start or self.terms[max(place - 2, 0)].kind not in (Kind.WORD, Kind.GLUE)

    def _is_an_adjective(self, place: int) -> bool:
        """ "her +1 sword" """
        following = [term.kind for term in self.terms[place + 1 : place + 2]]
        return self.terms[place - 1].value in ("her", "his", "their", "the") and following in (
            [Kind.WORD],
            [Kind.TRAIT],
        )

    def _note(self) -> str | None:
        return " ".join(self._texts()) or None

    def _texts(self) -> Iterator[str]:
        runs = [list(run) for used, run in groupby(range(len(self.terms)), self._used.__contains__) if not used]
        for run in runs:
            terms, last = [self.terms[place] for place in run], run[-1] == len(self.terms) - 1
            after_all = last and len(runs) == 1 and len(terms) > 1 and self.terms[run[0] - 1].kind is Kind.DICE
            if not any(
                term.kind not in (Kind.GLUE, Kind.STOP) or ord(self.text[term.start]) > 0x2600 for term in terms
            ):
                if not after_all or not any(term.kind is Kind.GLUE for term in terms):
                    continue
            while terms[0].kind is Kind.STOP and (
                terms[0].value in ",;:-|/)]" or (terms[0].value in ".!*" and self._is_apart(terms))
            ):
                terms.pop(0)
            while (terms[-1].kind is Kind.STOP and terms[-1].value in ",;:-|/([") or (
                not last and terms[-1].kind is Kind.GLUE
            ):
                terms.pop()
            if run[0] < getattr(self, "_head", 0) and len(terms) > 1 and terms[0].value in list(say.ROLLS):
                terms.pop(0)
            text = self.text[terms[0].start : terms[-1].end]
            if len(terms) == 1 and terms[0].kind is Kind.QUOTE:
                yield literal_text(text)
            else:
                yield text[:-1] if text.endswith(")") and "(" not in text else text

    def _is_apart(self, terms: list[Term]) -> bool:
        return len(terms) > 1 and terms[0].end < terms[1].start

    def _places(self, *kinds: Kind, used: bool | None = False) -> list[int]:
        return [p for p, term in enumerate(self.terms) if term.kind in kinds and used in (None, p in self._used)]

    def _is_prose(self, place: int) -> bool:
        """Whether a term shares its phrase with a word that means nothing here."""
        for way in (range(place, -1, -1), range(place, len(self.terms))):
            for other in way:
                kind = self.terms[other].kind
                if other != place and kind in (*FIRM, Kind.STOP, Kind.QUOTE):
                    break
                if kind is Kind.WORD and other not in self._used:
                    return True
        return False

    def _next_word(self, place: int) -> str:
        """The word that a number may be counting."""
        following = self.terms[place + 1 : place + 2]
        return next(
            (self._said(t).lower() for t in following if t.kind is Kind.WORD and t.value not in list(say.SMALL)), ""
        )

    def _follows(self, place: int, kind: Kind) -> bool:
        return [term.kind for term in self.terms[:place] if term.kind not in (Kind.GLUE, Kind.STOP)][-1:] == [kind]

    @property
    def _sheet(self) -> Character | None:
        return self._sheets[0] if len(self._sheets) == 1 else None

    def _trait(self, typed: str) -> str:
        """In full if that can be done; otherwise as typed, for the command to refuse or to take as new."""
        own = [
            name for name in self.names.traits(self._sheet) if not self._sheet or name_key(name) in self._sheet.traits
        ]
        every = self.names._replace(secret=True).traits()
        found = [name for name in every if name_key(name) == name_key(typed)] or matches(typed, own)
        return self.choose(f"{quoted(typed)} could be several things.", *found or [typed])

    def _rating(self) -> Rating | None:
        call = next(reversed(self.sheets.calls), None)
        trait = self.said.trait or (call and call.trait)
        written = self._sheet and self._sheet.traits.get(name_key(trait or ""))
        return written.rating if written else None

    def _called_difficulty(self) -> int | None:
        call = answered_call(self.sheets, self.said.trait) if self.said.trait or len(self.sheets.calls) < 2 else None
        return call.difficulty if call else None

    def _needs_no_roll(self) -> bool:
        call, said = next(reversed(self.sheets.calls), None), self.said
        if not self._sheet or not said.difficulty:
            return False
        stance = take_stance(
            self.sheets, self._sheet, said.trait or (call.trait if call else None), own=Modifier(said.modifier)
        )
        return chances(self.sheets, stance, parse_difficulty(self.sheets, said.difficulty)).automatic

    def _said(self, term: Term) -> str:
        return self.text[term.start : term.end]

    def _quote(self, place: int) -> str:
        return quoted(self._said(self.terms[place]))
