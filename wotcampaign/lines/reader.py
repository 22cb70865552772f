"""Reading the words of a roll, a change, a call or a contest: whose each term is, and what they are all saying."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, Literal

from wotcampaign.campaign.names import PARTY, Names, unknown
from wotcampaign.errors import CampaignError, DoubtError, Remedy, UsageError
from wotcampaign.lines import spellings as say
from wotcampaign.lines.choices import Choices, explore
from wotcampaign.lines.clauses import Clause, Line
from wotcampaign.lines.parts import Form, Parts
from wotcampaign.lines.secrecy import find_mark
from wotcampaign.lines.terms import FIRM, THROWS, Kind, Scanner, Term
from wotcampaign.lines.words import joined, split
from wotcampaign.text import quoted

EVENTS = (*THROWS, Kind.CHANGE)
Command = Literal["do", "roll", "group", "oppose", "call", "odds"]


def read(names: Names, words: Sequence[str], command: Command, options: dict[str, Any]) -> Line:
    """The one reading of `words`. If there are several, a DoubtError has them all."""
    if stray := next(
        (word for word in words if word.startswith("--") and word[2:3].isalpha() and not find_mark(word)), None
    ):
        raise UsageError(f"No such option: {stray}", "To keep it as text, put the text in quotes.")
    form = Form(
        command,
        thrown=any(options.get(name) is not None for name in ("dice", "sum", "total")),
        rated=options.get("rating") is not None,
        stranger=bool(options.get("npc")),
    )
    lines, doubt, complete = explore(lambda choose: _Reader(names, form, choose).read(joined(words)))
    if options.get("note") and any(clause.note for line in lines for clause in line.clauses):
        raise UsageError("The line gives its note twice.", "Put all of it after --note.")
    if doubt or lines[0].command:
        raise DoubtError(
            doubt or "The line is another command's.", *map(Line.parameters, lines), sure_if_alone=complete
        )
    return lines[0]


class _Reader:
    def __init__(self, names: Names, form: Form, choose: Choices) -> None:
        self.names, self.form, self.choose = names, form, choose

    def read(self, text: str) -> Line:
        self._scan(text)
        secret = self._take_marks()
        self.names = self.names._replace(secret=self.names.secret or secret)
        if self.form.command == "do" and not self.form.thrown and not self._has(*EVENTS):
            return self._without_dice()._replace(secret=secret)
        groups = self._grouped()
        clauses = [self._parts(terms).clause() for terms in groups]
        if len(clauses) > 1 and not any(clause.note for clause in clauses[:-1]) and not self._has(*THROWS):
            clauses = [replace(clause, note=clauses[-1].note) for clause in clauses]  # one reason for them all
        joints = (self.terms[self.terms.index(terms[0]) - 1].value for terms in groups[1:])
        opposed = (
            len(clauses) == 2
            and self.form.command != "oppose"
            and any(word in say.VERSUS for word in joints if isinstance(word, str))
        )
        if opposed and all(clause.throw for clause in clauses):
            return Line(clauses, secret, "oppose")
        return Line([each for clause in clauses for each in self._owned(clause)], secret)

    def _scan(self, text: str) -> None:
        command, first = self.form.command, split(text)[:1]
        self.text, self.scanner = text, Scanner(self.names, text, sides=command in ("group", "oppose"))
        self.scanner.has_dice |= self.form.thrown or command != "do"
        if self.form.stranger and first and not find_mark(first[0].raw):
            self.scanner.terms.append(Term(Kind.NAME, [first[0].text], 0, first[0].end))
        self.terms = self.scanner.scan(self.scanner.terms[0].end if self.scanner.terms else 0)
        if command == "oppose" and self.form.rated:  # the second side has no sheet, so its name is as typed
            after = [term for term in self.terms if term.kind in (Kind.NAME, Kind.WORD, Kind.QUOTE)][1:2]
            for term in after:
                name = term.value if term.kind is Kind.QUOTE else text[term.start : term.end].strip('"')
                self.terms[self.terms.index(term)] = term._replace(kind=Kind.NAME, value=[name])

    def _take_marks(self) -> bool:
        """Whether the line is secret. A mark that says so is taken out of it."""
        secret = False
        while not (secret and self.names.secret) and (mark := find_mark(self.text, self._masked())):
            is_prose = self.form.command == "do" and not self.form.thrown and not self._has(*EVENTS)
            if not mark.sure and (is_prose or secret or self.names.secret):
                break  # if it is a note, the note asks
            doubt = f"{quoted(mark.words)} could be part of the text, or could mean to hide the line."
            if not mark.sure and not self.choose(doubt, True, False, complete=False):
                break
            secret, unchanged = True, mark.rest == self.text
            self._scan(mark.rest)
            if unchanged:
                break
        return secret

    def _masked(self) -> str:
        """The line's plain text, with whatever is no prose blanked out."""

        def heads_the_line(term: Term) -> bool:
            return term.kind is not Kind.WORD or find_mark(term.value) is not None

        head = list(takewhile(heads_the_line, self.terms))
        blanked = [
            term for term in head if term.kind not in (Kind.WORD, Kind.GLUE, Kind.STOP) and term.value != [PARTY]
        ]
        masked = self.scanner.plain
        for term in blanked + [term for term in self.terms if term.kind in (*FIRM, Kind.QUOTE)]:
            masked = masked[: term.start] + "|" * (term.end - term.start) + masked[term.end :]
        return masked

    def _has(self, *kinds: Kind) -> bool:
        return any(term.kind in kinds for term in self.terms)

    def _parts(self, terms: list[Term], thrown: bool = False) -> Parts:
        return Parts(self.names, self.form._replace(thrown=self.form.thrown or thrown), self.choose, self.text, terms)

    def _grouped(self) -> list[list[Term]]:
        """The terms of each clause. Its own characters are its only NAME terms; any other name is a word."""
        groups: list[list[Term]] = [[]]
        for place, term in enumerate(self.terms):
            group = groups[-1]
            kinds = [each.kind for each in group if each.kind not in (Kind.GLUE, Kind.STOP)]
            named, done = Kind.NAME in kinds, any(kind in EVENTS for kind in kinds)
            if term.kind is Kind.NAME and self.form.command == "call":
                term = term._replace(kind=Kind.GLUE if term.value == [PARTY] else Kind.WORD, value=self._said(term))
            elif term.kind is Kind.NAME and named and not (kinds[-1] is Kind.NAME and self._is_listed(group, done)):
                if self._begins_a_clause(place, done) and (done or self._is_one_of_several(group)):
                    groups.append([])
                elif not done and Kind.TRAIT not in kinds and self._is_theirs(place, group):
                    groups[-1] = [each._replace(kind=Kind.WORD) if each.kind is Kind.NAME else each for each in group]
                else:
                    term = term._replace(kind=Kind.WORD, loose=True)
            elif term.kind in EVENTS and named and done and kinds.index(Kind.NAME) and kinds[0] in EVENTS:
                groups += (
                    [[]] if any(each.kind is Kind.NAME for each in self.terms[place:]) else []
                )  # `-2 hp jain -3 hp mara`
            groups[-1].append(term)
        return groups

    def _is_listed(self, group: list[Term], done: bool) -> bool:
        """`jain and mara health-2`"""
        return self.form.command in ("do", "roll") and group[-1].value not in list(say.VERSUS)

    def _is_one_of_several(self, group: list[Term]) -> bool:
        """Whether a clause with no dice is whole, as one of `group` or `oppose` may be."""
        return self.form.command in ("group", "oppose") or any(term.value == "roll" for term in group[-2:])

    def _begins_a_clause(self, place: int, done: bool) -> bool:
        rest = self.terms[place + 1 :]
        while (
            rest
            and (rest[0].kind is Kind.NAME or rest[0].value in (",", "and", "&"))
            and any(t.kind is Kind.NAME for t in rest[:3])
        ):
            rest = rest[1:]
        own = list(takewhile(lambda term: term.kind is not Kind.NAME, rest))
        near_terms = list(
            takewhile(lambda term: term.kind not in (Kind.WORD, Kind.QUOTE) and term.value not in (",", ";", "."), own)
        )
        kinds = [term.kind for term in near_terms if term.kind not in (Kind.GLUE, Kind.STOP)]
        before = self.terms[place - 1]
        if self.form.command == "oppose":
            return before.kind is not Kind.WORD and (not done or bool(kinds) or any(t.value == "roll" for t in own))
        if any(kind in EVENTS for kind in kinds) or any(term.kind is Kind.DICE for term in own):
            return True
        counts = kinds == [Kind.NUMBER] and len(near_terms) < len(own)
        return (
            bool({Kind.MODIFIER, Kind.NUMBER}.intersection(kinds[:1])) and not counts and before.kind is not Kind.WORD
        ) or (self.form.command != "do" and [term.value for term in own] == ["roll"])

    def _is_theirs(self, place: int, group: list[Term]) -> bool:
        """`trolloc hits jain health-3`: whether what follows is the second character's."""
        if not any(term.kind in EVENTS for term in self.terms[place:]):
            return False
        first = next(term for term in group if term.kind is Kind.NAME)
        return self.choose(f"This could be about {self._said(first)} or {self._said(self.terms[place])}.", True, False)

    def _owned(self, clause: Clause) -> list[Clause]:
        """Check that a clause is somebody's."""
        if clause.who or self.form.command in ("call", "odds") or (self.form.command == "group" and not clause.throw):
            return [clause]
        characters = self.names.sheets.character_names()
        word = next((self._said(term) for term in self.terms if term.kind in (Kind.WORD, Kind.QUOTE)), "").strip('"')
        if word and self.terms[0].kind in (Kind.WORD, Kind.QUOTE):
            error = unknown(word, characters, "character", Remedy("add one", "character add NAME"))
            error.advice += (Remedy("roll for someone with no sheet", "--npc --rating R"),) * (not clause.changes)
            raise error
        raise CampaignError("The line has no character.", "Put a name first, as in: mara 65211")

    def _without_dice(self) -> Line:
        """A line with no command, no dice and no change."""
        terms = [term for term in self.terms if term.kind not in (Kind.GLUE, Kind.STOP)]
        kinds, doubt = [term.kind for term in terms], f"{quoted(self.text)} has no dice, and could mean several things."
        if not terms and not self.text.strip():
            raise UsageError("The line has nothing to log.", Remedy("write a secret note", "secret note TEXT"))
        own = [term for term in terms if term.value != [PARTY]]
        if own and {Kind.TRAIT} < {term.kind for term in own} <= {Kind.TRAIT, Kind.NUMBER, Kind.DIFFICULTY, Kind.LEVEL}:
            self.form = self.form._replace(command="call")  # "T11, roll Body"
            return Line([self._parts(self._grouped()[0]).clause()], command="call")
        note = Line([], command="note", text=self.text)
        numbers = (Kind.NUMBER, Kind.MODIFIER, Kind.DIFFICULTY, Kind.STEPS)
        head = list(takewhile(lambda kind: kind not in (Kind.WORD, Kind.QUOTE), kinds))
        if kinds[:1] != [Kind.NAME] or (
            len(head) < len(kinds) and not set(head).intersection(numbers) and Kind.MODIFIER not in kinds
        ):
            # A secret cannot leak by being taken for a note, but it could be a change that was mistyped.
            sure = self.names.secret and not (Kind.NAME in kinds[:1] and set(kinds).intersection(numbers))
            return self.choose(f"{quoted(self.text)} is no command, roll or change.", note, complete=sure)
        if (
            len(head) < len(kinds)
            and not say.A_CHANGE.search(self.text)
            and self.choose(doubt, False, True, complete=False)
        ):
            return note
        clauses = [self._parts(group).without_dice(doubt) for group in self._grouped()]
        return Line(
            clauses, command="roll" if any(not clause.throw and not clause.changes for clause in clauses) else None
        )

    def _said(self, term: Term) -> str:
        return self.text[term.start : term.end]
