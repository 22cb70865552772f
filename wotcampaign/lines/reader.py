"""Reading the words of a roll, a change, a call or a contest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any, Literal

from wotcampaign.campaign.marks import BLANK, find_mark, leading_mark, unknown_label
from wotcampaign.campaign.names import PARTY, Names, nearly_named, spelled_out, unknown
from wotcampaign.errors import CampaignError, DoubtError, Remedy, UsageError
from wotcampaign.lines import spellings as say
from wotcampaign.lines.changes import liftings, read_changes
from wotcampaign.lines.choices import Choices, explore
from wotcampaign.lines.clauses import Clause, Line
from wotcampaign.lines.grouping import grouped
from wotcampaign.lines.phrase import Form, Phrase
from wotcampaign.lines.rolls import read_bare_number, read_roll
from wotcampaign.lines.terms import EVENTS, FIRM, MEANINGLESS, THROWS, Kind, Scanner, Term
from wotcampaign.lines.words import joined, split
from wotcampaign.text import listed, quoted

Command = Literal["do", "roll", "group", "oppose", "call", "odds"]
_NUMBERS = {Kind.NUMBER, Kind.MODIFIER, Kind.DIFFICULTY, Kind.STEPS}
_TEXT = (Kind.WORD, Kind.QUOTE)


def read(names: Names, words: Sequence[str], command: Command, options: dict[str, Any]) -> Line:
    """The one reading of `words`. If there are several, a DoubtError has them all."""
    for word in words:
        if word.startswith("--") and word[2:3].isalpha() and not find_mark(word):
            raise UsageError(f"No such option: {word}", "To keep it as text, put the text in quotes.")
    thrown = any(options.get(name) is not None for name in ("dice", "sum", "total"))
    form = Form(command, thrown, rated=options.get("rating") is not None, stranger=bool(options.get("npc")))
    lines, doubt, complete = explore(lambda choose: _Reader(names, form, choose).read(joined(words)))
    if options.get("note") and any(clause.note for line in lines for clause in line.clauses):
        raise UsageError("The line gives its note twice.", "Put all of it after --note.")
    if doubt or lines[0].command:
        raise DoubtError(doubt or "That is another command.", *map(Line.parameters, lines), sure_if_alone=complete)
    return lines[0]


class _Reader:
    def __init__(self, names: Names, form: Form, choose: Choices) -> None:
        self.names, self.form, self.choose = names, form, choose

    def read(self, text: str) -> Line:
        text = spelled_out(text, self.names.sheets.character_names())
        lead, rest = leading_mark(text) if self.form.stranger else ("", text)
        marked = bool(lead) and not rest[:1].isdigit() and not self.names.secret  # what follows it is the name
        self._scan(rest if marked else text)
        secret = self._take_marks() or marked
        self.names = self.names._replace(secret=self.names.secret or secret)
        if self._is_bare():
            line = self._without_dice()
            return line._replace(secret=secret or line.secret)
        self._mend_a_name()
        phrases, clauses = self._phrases(), list[Clause]()
        for phrase in phrases:
            if self.form.command != "do" or self.form.thrown or phrase.find(*THROWS):
                read_roll(phrase)
            clauses += self._finished(phrase)
        opposed = len(phrases) == 2 and phrases[0].word(len(phrases[0].terms) - 1).strip(".") in say.VERSUS
        if opposed and self.form.command != "oppose" and all(clause.throw for clause in clauses):
            return Line(clauses, secret, "oppose")
        if self.form.command != "oppose":
            self._share(phrases, clauses)
        return Line(clauses, secret)

    def _scan(self, text: str) -> None:
        command, first = self.form.command, split(text)[:1]
        self.text, self.scanner = text, Scanner(self.names, text, sides=command in ("group", "oppose"))
        self.scanner.has_dice |= self.form.thrown or command != "do"
        if self.form.stranger and first and not find_mark(first[0].raw):
            self.scanner.terms.append(Term(Kind.NAME, [first[0].text], 0, first[0].end))
        self.terms = self.scanner.scan(self.scanner.terms[0].end if self.scanner.terms else 0)
        if command == "oppose" and self.form.rated:  # the second side has no sheet, so its name is as typed
            for term in [term for term in self.terms if term.kind in (Kind.NAME, *_TEXT)][1:2]:
                self._name(term, [self._typed(term)])

    def _take_marks(self) -> bool:
        """Whether the line is secret. A mark that says so is taken out of it."""
        secret = False
        while mark := find_mark(self.text, self._masked()):
            if not mark.sure and (self._is_bare() or secret or self.names.secret):
                return secret  # if it is a note, the note asks
            doubt = f"{quoted(mark.words)} could be part of the text, or could mean to hide the line."
            if not mark.sure and not self.choose(doubt, True, False, complete=False):
                return False
            if mark.rest == self.text:
                return True
            secret = True
            self._scan(mark.rest)
        lead = list(takewhile(lambda term: term.kind in (Kind.WORD, *MEANINGLESS), self.terms))
        rest = self.terms[len(lead) :]
        words = [term for term in lead if term.kind is Kind.WORD]
        if words and any(term.kind is Kind.NAME for term in rest) and self.form.command != "call":
            closing = "".join(term.value for term in lead[lead.index(words[-1]) :] if term.kind is Kind.STOP)
            label = unknown_label(self.text[: words[-1].end] + closing)
            if label and not (secret or self.names.secret or self._is_bare()):
                return self.choose(f"{quoted(label)} may mean to hide the line.", True, False, complete=False)
        return secret

    def _masked(self) -> str:
        """The line's plain text, with whatever is no prose blanked out."""
        head = takewhile(lambda term: term.kind is not Kind.WORD or find_mark(term.value), self.terms)
        blanked = [term for term in head if term.kind not in (Kind.WORD, *MEANINGLESS) and term.value != [PARTY]]
        masked = self.scanner.plain
        for term in blanked + [term for term in self.terms if term.kind in (*FIRM, Kind.QUOTE)]:
            masked = masked[: term.start] + BLANK * (term.end - term.start) + masked[term.end :]
        return masked

    def _is_bare(self) -> bool:
        """No command, no dice and no change."""
        return self.form.command == "do" and not self.form.thrown and not any(t.kind in EVENTS for t in self.terms)

    def _mend_a_name(self) -> None:
        """Where a name should be, a word that is nearly one is asked about."""
        if self.form.command in ("call", "odds"):
            return
        for place, term in enumerate(self.terms):
            before = [each.kind for each in self.terms[:place] if each.kind not in MEANINGLESS]
            follows = not before or (
                before[-1] in EVENTS and [t.kind in EVENTS for t in self.terms[place + 1 : place + 2]] == [True]
            )
            if (
                term.kind is Kind.WORD
                and follows
                and (before or all(each.kind is not Kind.NAME for each in self.terms[place : place + 3]))
            ) and (like := nearly_named(term.value, self.names.sheets.character_names())):
                self._name(term, like, loose=True)

    def _phrases(self) -> list[Phrase]:
        groups = grouped(self.terms, self.form.command, self.choose)
        return [Phrase(self.names, self.form, self.choose, self.text, terms) for terms in groups]

    def _finished(self, phrase: Phrase) -> list[Clause]:
        clause, command = phrase.said, self.form.command
        if not clause.who and command not in ("call", "odds") and (command != "group" or clause.throw):
            raise self._nobody(clause)
        others = read_changes(phrase)
        clause.note = phrase.note()
        return [clause, *others]

    def _share(self, phrases: list[Phrase], clauses: list[Clause]) -> None:
        """What is said once may be meant for all: `notice vs 25: mara 53242, jain 61455`."""
        notes, rolls = (
            [clause.note for clause in clauses if clause.note],
            [clause for clause in clauses if clause.throw],
        )
        for clause in clauses if len(notes) == 1 and not rolls and (clauses[-1].note or len(phrases) == 1) else ():
            clause.note = notes[0]
        for clause, target in pairwise(clauses):
            if clause.throw and not target.throw and (clause.note or "").lower().rpartition(" ")[2] in say.AIMED:
                clause.note = f"{clause.note} {listed(target.who)}"
        said = {term.value for term in self.terms if isinstance(term.value, str)}
        for parts in (("trait", "difficulty"), ("modifier", "steps")):
            giving = [clause for clause in rolls if any(getattr(clause, part) for part in parts)]
            if len(giving) != 1 or len(rolls) < 2:
                continue
            leads = giving[0] is clauses[0] and min(phrases[0].taken) < phrases[0].named
            unclear = parts[0] == "trait" or said & say.ALSO or "all" in said
            if leads or (
                unclear and self.choose(f"What is said of {giving[0].who[0]} could be for everyone.", True, False)
            ):
                for clause in rolls:
                    vars(clause).update({part: getattr(giving[0], part) for part in parts})
            elif unclear and parts[0] == "trait":  # say so, or this reading would be asked about again
                for clause in (clause for clause in rolls if clause is not giving[0]):
                    clause.trait = next((call.trait for call in self.names.sheets.calls), None)

    def _without_dice(self) -> Line:
        kinds = [term.kind for term in self.terms if term.kind not in MEANINGLESS]
        if not self.text.strip():
            raise UsageError("The line has nothing to log.", Remedy("write a secret note", "secret note TEXT"))
        called = {term.kind for term in self.terms if term.kind not in MEANINGLESS and term.value != [PARTY]}
        if {Kind.TRAIT} < called <= {Kind.TRAIT, Kind.NUMBER, Kind.DIFFICULTY, Kind.LEVEL}:
            self.form = self.form._replace(command="call")  # "T11, roll Body"
            read_roll(phrase := self._phrases()[0])
            return Line([replace(phrase.said, note=phrase.note())], command="call")
        head, note = list(takewhile(lambda kind: kind not in _TEXT, kinds)), Line([], command="note", text=self.text)
        numbered = kinds[:1] == [Kind.NAME] and bool(_NUMBERS.intersection(kinds))
        dies = kinds[:1] == [Kind.NAME] and say.DEATH.search(self.scanner.plain)
        prose = (head != kinds or dies) and not _NUMBERS.intersection(head) and Kind.MODIFIER not in kinds
        if kinds[:1] != [Kind.NAME] or prose:
            # A secret cannot leak by being taken for a note, but it could be a change that was mistyped.
            doubt = f"{quoted(self.text)} is no command, roll or change."
            mark = find_mark(self.text)
            notes = [note] if self.names.secret or mark else [note, note._replace(secret=True)]
            lifts = [Line([lift]) for lift in liftings(self._phrases()[0])] if kinds[:1] == [Kind.NAME] else []
            if dies:
                lifts.append(Line([self._phrases()[0].said], command="character retire"))
            is_a_note = self.names.secret and not numbered and not say.A_CHANGE.search(self.text)
            return self.choose(doubt, *lifts, *notes, complete=is_a_note)
        doubt = f"{quoted(self.text)} has no dice, and could mean several things."
        if head != kinds and not say.A_CHANGE.search(self.text) and self.choose(doubt, False, True, complete=False):
            return note
        clauses = list[Clause]()
        for phrase in self._phrases():
            changes = phrase.find(Kind.MODIFIER) and not phrase.find(
                Kind.NUMBER, Kind.DIFFICULTY, Kind.LEVEL, Kind.STEPS
            )
            if not changes or (Kind.TRAIT in kinds and self.choose(doubt, False, True)):
                phrase.form = self.form._replace(command="roll")
                read_bare_number(phrase)
            clauses += self._finished(phrase)
        return Line(clauses, command=None if all(clause.throw or clause.changes for clause in clauses) else "roll")

    def _nobody(self, clause: Clause) -> CampaignError:
        if not self.terms or self.terms[0].kind not in _TEXT:
            return CampaignError("The line has no character.", "Put a name first, as in: mara 65211")
        add = Remedy("add one", "character add NAME")
        error = unknown(self._typed(self.terms[0]), self.names.sheets.character_names(), "character", add)
        error.advice += (Remedy("roll for someone with no sheet", "--npc --rating R"),) * bool(clause.throw)
        return error

    def _name(self, term: Term, names: list[str], loose: bool = False) -> None:
        self.terms[self.terms.index(term)] = term._replace(kind=Kind.NAME, value=names, loose=loose)

    def _typed(self, term: Term) -> str:
        return self.text[term.start : term.end].strip('"')
