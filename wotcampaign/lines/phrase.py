"""One clause's terms, as they are taken one by one. Those that nothing takes are its note."""

from itertools import groupby
from typing import NamedTuple

from wotcampaign.campaign.names import PARTY, Names, did_you_mean
from wotcampaign.lines import spellings as say
from wotcampaign.lines.choices import Choices
from wotcampaign.lines.clauses import Clause
from wotcampaign.lines.terms import FIRM, MEANINGLESS, Kind, Term
from wotcampaign.lines.words import literal_text
from wotcampaign.text import quoted

_NOTHING = Term(Kind.STOP, "", 0, 0)


class Form(NamedTuple):
    """What the command and its options say of the words."""

    command: str
    thrown: bool = False  # an option gives the dice
    rated: bool = False  # an option gives the rating, so the trait may be on no sheet
    stranger: bool = False  # the roller has no sheet


class Phrase:
    def __init__(self, names: Names, form: Form, choose: Choices, text: str, terms: list[Term]) -> None:
        self.form, self.choose, self.text, self.terms = form, choose, text, list(terms)
        self.said, self.taken = Clause(), set(self.find(Kind.NAME, taken=True))
        self.named = min(self.taken, default=-1)  # where the first name stands
        for place in sorted(self.taken):
            term = self[place]
            why = f"is no character.{did_you_mean(term.value)}" if term.loose else "could be several characters."
            doubt = f"{self.quote(place)} {why}"
            name = choose(doubt, *term.value, complete=not term.loose)
            self.said.who += (each for each in names.sheets.packs().get(name, [name]) if each not in self.said.who)
        everyone = [] if form.stranger else names.sheets.characters.values()
        self.owners = names.sheets.party if PARTY in self.said.who else [c for c in everyone if c.name in self.said.who]
        self.owner = self.owners[0] if len(self.owners) == 1 else None
        unseen = bool(self.owners) and all(names.is_hidden(who.id) for who in self.owners)
        self.names, self.sheets = names._replace(secret=names.secret or unseen), names.sheets

    def __getitem__(self, place: int) -> Term:
        return self.terms[place] if 0 <= place < len(self.terms) else _NOTHING

    def find(self, *kinds: Kind, taken: bool = False) -> list[int]:
        """The places of the terms of these kinds that are still free; with `taken`, of them all."""
        return [at for at, term in enumerate(self.terms) if term.kind in kinds and (taken or at not in self.taken)]

    def typed(self, place: int) -> str:
        return self.stretch(place, place)

    def stretch(self, first: int, last: int) -> str:
        return self.text[self[first].start : self[last].end]

    def quote(self, place: int) -> str:
        return quoted(self.typed(place))

    def word(self, place: int) -> str:
        return self.typed(place).lower()

    def before(self, place: int) -> Kind | None:
        """The kind of the last term before it that means anything."""
        return next((term.kind for term in reversed(self.terms[:place]) if term.kind not in MEANINGLESS), None)

    def in_a_sentence(self, place: int) -> bool:
        """Whether it shares its stretch of the line with a word that is only text."""
        for step in (-1, 1):
            at = place + step
            while self[at].kind not in (*FIRM, Kind.STOP, Kind.QUOTE, Kind.NAME):
                if self[at].kind is Kind.WORD and at not in self.taken:
                    return True
                at += step
        return False

    def counted(self, place: int) -> str:
        """The word that a number may be counting: `30 feet`."""
        return (
            "" if self[place + 1].kind is not Kind.WORD or self.word(place + 1) in say.SMALL else self.word(place + 1)
        )

    def note(self) -> str | None:
        is_text = any(self[at].kind is Kind.WORD and at not in self.taken for at in range(self.named))
        # A name in the middle of a sentence stays in it.
        taken = self.taken - {self.named} if is_text and self[self.named - 1].kind is Kind.WORD else self.taken
        runs = (list(run) for is_taken, run in groupby(range(len(self.terms)), taken.__contains__) if not is_taken)
        return " … ".join(filter(None, map(self._text, runs))) or None

    def _text(self, run: list[int]) -> str:
        """A run of terms, less the joints that held it to what was taken."""
        is_last = run[-1] == len(self.terms) - 1
        is_whole = is_last and self[run[0] - 1].kind is Kind.DICE
        if not any(self[at].kind not in MEANINGLESS or (is_whole and self._is_expressive(at, run)) for at in run):
            return ""
        while len(run) > 1 and self._is_joint(run[0], say.LEADING_JOINTS) and not self._clings(run[0]):
            run = run[1:]
        while len(run) > 1 and (
            self._is_joint(run[-1], say.TRAILING_JOINTS) or (self[run[-1]].kind is Kind.GLUE and not is_last)
        ):
            run = run[:-1]
        text = self.stretch(run[0], run[-1])
        if text.count("(") != text.count(")") and (text[0] == "(" or text[-1] == ")") and len(run) > 1:
            return text.removeprefix("(").removesuffix(")") if text[-2:] != ":)" else text
        return literal_text(text) if len(run) == 1 else text

    def _is_expressive(self, place: int, run: list[int]) -> bool:
        """After the dice, a picture or a few small words are a note too: `mara 65211 just so`."""
        return ord(self.typed(place)[0]) > 0x25FF or sum(self[at].kind is Kind.GLUE for at in run) > 1

    def _is_joint(self, place: int, joints: frozenset[str]) -> bool:
        return self[place].kind in MEANINGLESS and self[place].value in joints

    def _clings(self, place: int) -> bool:
        """`*gasp*`, `#3` and `...slowly` begin with their punctuation."""
        return (
            self.word(place) in ".*#!"
            and self[place].end == self[place + 1].start
            and self[place - 1].end != self[place].start
        )
