"""The parts of a roll or a call. Each is applied, asked about, or plainly text: none slides into the note unseen."""

from wotcampaign.campaign.difficulties import parse_difficulty
from wotcampaign.campaign.names import did_you_mean, matches, near
from wotcampaign.campaign.sheets import OpenCall
from wotcampaign.campaign.stance import Modifier, chances, take_stance
from wotcampaign.dice import parse_dice
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.lines import spellings as say
from wotcampaign.lines.changes import may_name_a_pool
from wotcampaign.lines.phrase import Phrase
from wotcampaign.lines.terms import THROWS, Kind
from wotcampaign.rules.resolution import Throw
from wotcampaign.rules.ruleset import Rating
from wotcampaign.text import name_key, quoted

SMALL = 5  # a number below this is a modifier or a count sooner than a difficulty
_DIFFICULTIES = (Kind.DIFFICULTY, Kind.LEVEL, Kind.NUMBER)


def read_roll(phrase: Phrase) -> None:
    _Roll(phrase).read()


def read_bare_number(phrase: Phrase) -> None:
    """`mara 18`, or `mara climb 30`: a roll with no dice among its words."""
    numbers, told = phrase.find(Kind.NUMBER), any(phrase.word(at) in say.ROLLED for at in phrase.find(Kind.GLUE))
    settled = told or len(numbers) > 1 or bool(phrase.find(Kind.DIFFICULTY, Kind.LEVEL))
    place = next((at for at in reversed(numbers) if not phrase.counted(at)), numbers[0]) if numbers else None
    if place is None:  # the program rolls only when it is told to
        kind = phrase.choose(f"{quoted(phrase.text)} has no dice.", None, complete=False)
    else:
        doubt = f"{phrase.typed(place)} could be the sum of the dice, the total or the difficulty."
        if kind := phrase.choose(doubt, Kind.SUM, Kind.TOTAL, None, complete=settled):
            phrase.terms[place] = phrase[place]._replace(kind=kind)
    (roll := _Roll(phrase)).read()
    if numbers and settled and not kind and not roll.is_automatic():
        raise CampaignError(f"{quoted(phrase.text)} has no dice.", "Add five dice.")


class _Roll:
    def __init__(self, phrase: Phrase) -> None:
        self.phrase, self.said, self.choose, self.sheets = phrase, phrase.said, phrase.choose, phrase.sheets
        self.command, self.modifiers = phrase.form.command, list[int]()
        # The head of the line, which ends at the dice or else at the difficulty, is where its parts are expected.
        self.head = [*phrase.find(*THROWS), *phrase.find(*_DIFFICULTIES), len(phrase.terms)][0]
        self.call: OpenCall | None = next(reversed(self.sheets.calls), None)

    def read(self) -> None:
        phrase = self.phrase
        self._doubt_a_rated_word()
        self._take_throw()
        for place in phrase.find(Kind.TRAIT):
            self._take_trait(place)
        self._take_unknown_words()
        for kind in _DIFFICULTIES:
            for place in phrase.find(kind):
                self._take_difficulty(place)
        for place in phrase.find(Kind.TRAIT):
            self._doubt_trait(place)
        for place in phrase.find(Kind.MODIFIER, Kind.STEPS):
            self._take_modifier(place)
        for place in phrase.find(Kind.RATING, Kind.TIER):
            self._take_rating(place)
        for place in (at for at in phrase.find(Kind.WORD) if phrase.word(at) in say.EDGES and not self._has_effect):
            doubt = f"These rules have no {phrase.quote(place)}, so it can only be the note. Is a modifier missing?"
            if phrase.word(place - 1) in ("with", "at") or not phrase.in_a_sentence(place):
                self.choose(doubt, None, complete=False)
        modifiers = list(dict.fromkeys([sum(self.modifiers), *self.modifiers]))
        self.said.modifier = self.choose("The roll has several modifiers.", *modifiers)
        self.said.asks_for_dice = self.command in ("group", "oppose") and "roll" in map(
            phrase.word, phrase.find(Kind.GLUE)
        )

    def is_automatic(self) -> bool:
        if not self.phrase.owner or not self.said.difficulty:
            return False
        stance = take_stance(self.sheets, self.phrase.owner, self._trait, own=Modifier(self.said.modifier))
        return chances(self.sheets, stance, parse_difficulty(self.sheets, self.said.difficulty)).automatic

    def _doubt_a_rated_word(self) -> None:
        """`stealth=10 65211` is written like a sheet's trait, and its number comes too soon to be the total."""
        phrase, dice = self.phrase, self.phrase.find(Kind.DICE)
        for at in phrase.find(Kind.TOTAL) if dice and not self.sheets.domains else ():
            if at < dice[0] and phrase[at - 1].kind is Kind.WORD and phrase[at - 1].end == phrase[at].start:
                doubt = (
                    f"{quoted(phrase.stretch(at - 1, at))} could be a {self.sheets.ruleset.trait_word} and its rating."
                )
                if self.choose(doubt, True, False, complete=False):
                    phrase.terms[at], self.head = phrase[at]._replace(kind=Kind.RATING), dice[0]

    def _take_throw(self) -> None:
        phrase, dice = self.phrase, self.phrase.find(Kind.DICE)
        if len(dice) > 1:
            hint = "Put a character's name before each. For a note, put it in quotes."
            strangers = [phrase.quote(at) for at in phrase.find(Kind.WORD) if dice[0] < at < dice[1]]
            who = f"There is no character {strangers[0]}." if strangers else ""
            add = Remedy("add one", "character add NAME --npc") if strangers else ""
            raise CampaignError(
                f"One roll has {phrase[dice[0]].value} and also {phrase[dice[1]].value}.", hint, who, add
            )
        if dice and self.command in ("call", "odds"):
            raise CampaignError(f"{phrase.quote(dice[0])} are dice, which belong to a roll.", "Leave them out.")
        for place in dice + phrase.find(Kind.SUM, Kind.TOTAL):
            term = phrase[place]
            if self.command == "call" or (term.loose and phrase.counted(place)):
                continue  # "a sum of 40 crowns"
            if term.kind is Kind.DICE:
                self.said.throw = Throw("typed", parse_dice(term.value))
            elif self.said.throw:
                self.said.claimed = term.value
            else:  # `5d6 = 18` is the dice alone
                is_sum = term.kind is Kind.SUM or "d6" in phrase.word(place - 1)
                self.said.throw = Throw("sum" if is_sum else "total", said=term.value)
            phrase.taken.add(place)

    def _take_trait(self, place: int) -> None:
        """One that stands by itself, or that leads the line."""
        phrase = self.phrase
        owned = place > self.head and say.OWNING.intersection(map(phrase.word, (place - 1, place - 2)))
        alone = not phrase.in_a_sentence(place) and not owned
        # With a difficulty of its own, the roll is no answer to the open call.
        leads = self._leads(place) or (
            place < self.head and len(phrase.find(Kind.TRAIT)) == 1 and phrase.find(Kind.DIFFICULTY)
        )
        if not self.said.trait and (alone or leads):
            typed, every = phrase[place].value, phrase.names._replace(secret=True).traits()
            found = [name for name in every if name_key(name) == name_key(typed)] or matches(typed, self._own_traits())
            self.said.trait = self.choose(f"{quoted(typed)} could be several things.", *found or [typed])
            if alone or not (phrase[place].loose or phrase.word(place - 1) in say.OWNING):
                phrase.taken.add(place)  # but "climbs the wall" is worth keeping

    def _doubt_trait(self, place: int) -> None:
        """One in a sentence, or a second one."""
        phrase = self.phrase
        found = matches(phrase[place].value, self._own_traits())
        if len(found) != 1 or self.command == "odds" or (self.said.trait and phrase.in_a_sentence(place)):
            return
        if found[0] != self._trait and self.choose(
            f"{phrase.quote(place)} could be what is rolled, or part of the note.", True, False
        ):
            self._roll_instead(found[0])

    def _take_unknown_words(self) -> None:
        """In the head, a word that is not understood may be a trait or a difficulty, misspelt or new."""
        phrase, said = self.phrase, self.said
        places = [at for at in phrase.find(Kind.WORD, Kind.QUOTE) if phrase.named < at < self.head]
        places = [at for at in places if not self._is_a_reason(at)]
        if self.command == "call" and len(phrase.terms) == 2:
            places = phrase.find(Kind.WORD)  # `call 30 swimming`
        rated = len(places) == 1 and phrase[places[0] + 1].kind is Kind.RATING  # `swimming rating 8`
        rated = rated and not near(phrase.typed(places[0]), self._own_traits(), 0.7)
        may_be_new = (phrase.form.rated or rated or self.command == "call") and not self.sheets.domains
        if not places or (may_be_new and self._take_a_new_trait(places)):
            return
        if phrase[places[0]].kind is Kind.QUOTE or phrase.find(Kind.TRAIT):
            return
        if len(places) == 1:
            self._doubt_a_word(places[0])
        elif not said.trait and not any(phrase.word(at) in say.ROLLED for at in range(places[-1], self.head)):
            self._ask_for_the_trait(phrase.stretch(places[0], places[-1]))  # `mara sneaks past 65211`

    def _take_a_new_trait(self, places: list[int]) -> bool:
        """`call swimming 30`; and `call animal lore 30`, though Lore is known."""
        phrase, traits = self.phrase, self.phrase.find(Kind.TRAIT, taken=True)
        beside = [at for at in traits if at < self.head and {at - 1, at + 1}.intersection(places)]
        if self.said.trait and not beside:
            return False
        span = range(min(places + beside), max(places + beside) + 1)
        words = phrase.stretch(span[0], span[-1]).strip('"')
        is_plain = not beside and span[0] < self.head and len(span) <= 3 and not any(phrase[at].loose for at in span)
        if is_plain or self.choose(f"{quoted(words)} could be a new trait, or the note.", True, False, complete=False):
            self.said.trait = words
            phrase.taken.update(span)
        return True

    def _doubt_a_word(self, place: int) -> None:
        phrase, said, word = self.phrase, self.said, self.phrase.typed(place)
        follows_the_trait = phrase[place - 1].kind is Kind.TRAIT
        if like := near(word, [*([] if said.trait else self._own_traits()), *self.sheets.difficulties], 0.7):
            phrase.taken.add(place)
            meant = self.choose(self._not_understood(word) + did_you_mean(like), *like, complete=False)
            said.trait, said.difficulty = (said.trait, meant) if meant in self.sheets.difficulties else (meant, None)
        elif follows_the_trait and self.head == len(phrase.terms):
            parse_difficulty(self.sheets, word)  # which refuses it
        elif follows_the_trait:
            self.choose(self._not_understood(word), None, complete=False)
        elif not said.trait and not said.throw:
            phrase.names.trait(word, phrase.owner)  # likewise
        elif not said.trait:
            self._ask_for_the_trait(word)

    def _ask_for_the_trait(self, words: str) -> None:
        others = [name for name in self._own_traits() if name != self._trait]
        doubt = self._not_understood(words)
        if words.isalpha() and not self.sheets.domains:
            doubt += (
                f' To roll one that is on no sheet, type it like "{words} rating {self.sheets.ruleset.example_rating}".'
            )
        if other := self.choose(doubt, None, *others[:7], complete=False):
            self._roll_instead(other)

    def _not_understood(self, words: str) -> str:
        return f"{quoted(words)} is no {self.sheets.ruleset.trait_word} or difficulty."

    def _take_difficulty(self, place: int) -> None:
        phrase, term = self.phrase, self.phrase[place]
        value, counts = str(term.value), phrase.counted(place)
        number = term.value if term.kind is Kind.NUMBER else parse_difficulty(self.sheets, value)
        doubt = f"{phrase.quote(place)} could be the difficulty, or part of the note."
        if self.said.difficulty and parse_difficulty(self.sheets, self.said.difficulty) == number and not counts:
            phrase.taken.add(place)  # "Hard T14"
        elif term.kind is Kind.DIFFICULTY:
            plural = counts.endswith(("s", "men")) and phrase[place + 2].kind is not Kind.GLUE  # "against 20 trollocs"
            if not (term.loose and counts and (number < SMALL or plural)) or self.choose(doubt, True, False):
                self._set_difficulty(place, value)
        elif (self._leads(place) and not (counts and phrase[place - 1].loose)) or not phrase.in_a_sentence(place):
            self._take_number(place) if term.kind is Kind.NUMBER else self._set_difficulty(place, value)
        elif not self.said.difficulty and (term.kind is Kind.LEVEL or (number >= SMALL and not counts)):
            called = self.call.difficulty if self.call and self.call.trait in (None, self._trait) else None
            self.said.difficulty = value if number != called and self.choose(doubt, True, False) else None
            if self.said.difficulty and (phrase[place - 1].kind in THROWS or place == len(phrase.terms) - 1):
                phrase.taken.add(place)  # from the middle of a sentence, it would leave a hole
        elif term.kind is Kind.NUMBER and 0 < number < SMALL and not counts and self.command not in ("call", "odds"):
            doubt = f"{phrase.quote(place)} could be a modifier, or part of the note."
            self.modifiers += filter(None, [self.choose(doubt, 0, number, -number)])

    def _take_number(self, place: int) -> None:
        """A number by itself is the difficulty, unless it could as well be something else."""
        phrase, said, number = self.phrase, self.said, self.phrase[place].value
        doubt, rolls = f"{phrase.quote(place)} could mean several things.", self.command not in ("call", "odds")
        expected = self._leads(place) or phrase.before(place) is Kind.TRAIT
        phrase.taken.add(place)
        if said.throw and number == self._rating:  # `mara climbing 12 65211` may only repeat her rating
            if said.difficulty or phrase.find(Kind.NUMBER) or self.choose(doubt, True, False):
                return
        elif said.throw and (said.difficulty or not expected) and number in self._results(said.throw):
            return
        roles = ["difficulty"] * (not said.difficulty and self.command != "oppose")
        if rolls and (not roles or number < SMALL or not expected):
            roles += ["modifier"] * (number <= 2 * SMALL) + ["result"] * bool(said.throw and said.throw.dice)
            roles += ["text"] * (place > self.head)
        match self.choose(doubt, *roles or ["text"], complete=roles == ["difficulty"]):
            case "difficulty":
                said.difficulty = str(number)
            case "modifier":
                self.modifiers.append(number)
            case "result":
                said.claimed = number
            case _:
                phrase.taken.remove(place)

    def _set_difficulty(self, place: int, value: str) -> None:
        if self.command == "oppose":
            raise CampaignError(f"{self.phrase.quote(place)} is a difficulty, and a contest has none.", "Leave it out.")
        if not self.said.difficulty or self.choose("The line has two difficulties.", False, True):
            self.said.difficulty = value
            self.phrase.taken.add(place)

    def _take_modifier(self, place: int) -> None:
        phrase, term = self.phrase, self.phrase[place]
        doubt = f"{phrase.quote(place)} could be a modifier, or part of the note."
        if self.command == "call":
            return self.choose(
                f"A call has no modifier, so {phrase.quote(place)} can only be its note.", None, complete=False
            )
        phrase.taken.add(place)
        if term.kind is Kind.STEPS:
            self.said.steps += term.value
        elif term.value == self._rating and term.value > SMALL and phrase.word(place)[0] == "+":
            from_a_bot = self.said.claimed is not None or any("d6" in phrase.word(at) for at in phrase.find(Kind.GLUE))
            if not from_a_bot and self.choose(
                f"{phrase.quote(place)} could be the rating, or a modifier.", False, True
            ):
                self.modifiers.append(term.value)
        elif term.loose and -term.value > SMALL and not self.said.difficulty and self.choose(doubt, True, False):
            self.said.difficulty = str(-term.value)  # `mara - climb - 30 - 65211`
        elif not self._may_be_text(place) or self.choose(doubt, True, False, complete=False):
            self.modifiers.append(term.value)
        else:
            phrase.taken.remove(place)

    def _may_be_text(self, place: int) -> bool:
        """`- 2 guards watch`, `her +1 sword`, `stress +1`, `it is -20 outside`"""
        phrase = self.phrase
        describes = phrase.word(place - 1) in say.OWNING - {"with"} and phrase[place + 1].kind in (
            Kind.WORD,
            Kind.TRAIT,
        )
        large = abs(phrase[place].value) > 2 * SMALL and phrase.in_a_sentence(place)
        return (
            bool(phrase[place].loose and phrase.counted(place)) or describes or large or may_name_a_pool(phrase, place)
        )

    def _take_rating(self, place: int) -> None:
        phrase = self.phrase
        if phrase[place].kind is Kind.RATING or not phrase.in_a_sentence(place):
            phrase.taken.add(place)
            if (rating := self.sheets.ruleset.parse_rating(phrase[place].value)) != self._rating:
                stated = phrase[place].kind is Kind.RATING
                self.said.rating = self.choose(
                    f"{phrase.quote(place)} is not what the sheet says.", rating, complete=stated
                )

    def _roll_instead(self, trait: str) -> None:
        """In place of the open call's trait, and against its difficulty."""
        self.said.trait = trait
        if self.call and self.command not in ("call", "oppose") and not self.phrase.find(*_DIFFICULTIES[:2]):
            self.said.difficulty = self.said.difficulty or str(self.call.difficulty)

    def _leads(self, place: int) -> bool:
        """Whether it is in the head, with no text between it and the name."""
        return place <= self.head and not any(self.phrase.named < at < place for at in self.phrase.find(Kind.WORD))

    def _is_a_reason(self, place: int) -> bool:
        """`-2 for the dark`"""
        terms = (term.kind for term in reversed(self.phrase.terms[:place]) if term.kind not in (Kind.WORD, Kind.GLUE))
        return next(terms, None) in (Kind.MODIFIER, Kind.STEPS) and not near(
            self.phrase.typed(place), self._own_traits(), 0.7
        )

    def _own_traits(self) -> list[str]:
        phrase = self.phrase
        known = phrase.names.traits(phrase.owner)
        return [
            name for name in known if not phrase.owners or any(name_key(name) in who.traits for who in phrase.owners)
        ]

    def _results(self, throw: Throw) -> tuple[int, ...]:
        """What someone might say that these dice make."""
        keeps, bonus = self.sheets.ruleset.keeps(self._rating), self.sheets.ruleset.bonus(self._rating)
        return (sum(throw.dice), sum(sorted(throw.dice)[keeps.start : keeps.stop]) + bonus) if throw.dice else ()

    @property
    def _has_effect(self) -> bool:
        return bool(self.modifiers or self.said.steps)

    @property
    def _trait(self) -> str | None:
        return self.said.trait or (self.call.trait if self.call else None)

    @property
    def _rating(self) -> Rating | None:
        written = self.phrase.owner and self.phrase.owner.traits.get(name_key(self._trait or ""))
        return written.rating if written else None
