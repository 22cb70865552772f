"""Whose each term is. A clause's own characters are its only NAME terms; any other name becomes a loose WORD."""

from itertools import dropwhile, takewhile

from wotcampaign.campaign.names import PARTY
from wotcampaign.lines import spellings as say
from wotcampaign.lines.choices import Choices
from wotcampaign.lines.terms import EVENTS, MEANINGLESS, Kind, Term


def grouped(terms: list[Term], command: str, choose: Choices) -> list[list[Term]]:
    groups: list[list[Term]] = [[]]
    for place, term in enumerate(terms):
        group, rest = groups[-1], terms[place + 1 :]
        kinds = _kinds(group)
        named, done = Kind.NAME in kinds, any(kind in EVENTS for kind in kinds)
        if (
            term.kind is Kind.NAME
            and term.value == [PARTY]
            and (command == "call" or term.value in (t.value for t in group))
        ):
            term = term._replace(kind=Kind.GLUE, value=PARTY)
        elif term.kind is Kind.NAME and command == "call":
            term = _mention(term)
        elif term.kind is Kind.NAME and named and not _is_listed(group, command):
            if _begins_a_clause(group[-1], rest, command, done) and (done or command in ("group", "oppose")):
                groups.append([])
            elif not done and _takes_over(group, term, rest, choose):
                groups[-1] = list(map(_mention, group))
            else:
                term = _mention(term)
        elif term.kind is Kind.CHANGE and named and _is_for_the_next_name(group, term, rest):
            groups[-1:] = [group, []] if done else [list(map(_mention, group))]
        groups[-1].append(term)
    return groups


def _kinds(terms: list[Term]) -> list[Kind]:
    return [term.kind for term in terms if term.kind not in MEANINGLESS]


def _words(terms: list[Term]) -> set[str]:
    return {term.value for term in terms if isinstance(term.value, str)}


def _mention(term: Term) -> Term:
    return term._replace(kind=Kind.WORD, loose=True) if term.kind is Kind.NAME else term


def _is_listed(group: list[Term], command: str) -> bool:
    """`jain and mara health-2`"""
    joints = _words(list(takewhile(lambda term: term.kind in MEANINGLESS, reversed(group))))
    return command in ("do", "roll") and _kinds(group)[-1] is Kind.NAME and joints <= say.LISTING


def _begins_a_clause(before: Term, rest: list[Term], command: str, done: bool) -> bool:
    """Whether a name is followed by something of its own."""
    listed = list(takewhile(lambda term: term.kind is Kind.NAME or _words([term]) & say.LISTING, rest))
    rest = rest[len(listed) :] if Kind.NAME in _kinds(listed) else rest
    own = list(takewhile(lambda term: term.kind is not Kind.NAME, rest))
    close = list(
        takewhile(lambda term: term.kind not in (Kind.WORD, Kind.QUOTE) and not _words([term]) & set(",;."), own)
    )
    kinds = _kinds(close)
    if command == "oppose":
        return before.kind is not Kind.WORD and (not done or bool(kinds) or "roll" in _words(own))
    if (
        any(kind in EVENTS for kind in kinds)
        or Kind.DICE in _kinds(own)
        or (command != "do" and _words(own) == {"roll"})
    ):
        return True
    counts = kinds == [Kind.NUMBER] and len(close) < len(own)
    return before.kind is not Kind.WORD and kinds[:1] in ([Kind.MODIFIER], [Kind.NUMBER]) and not counts


def _takes_over(group: list[Term], name: Term, rest: list[Term], choose: Choices) -> bool:
    """`trolloc hits jain health-3`: whether what follows is the second character's."""
    events = [kind for kind in _kinds(rest) if kind in EVENTS]
    if (
        not events
        or _words(group) & (say.GIVING | say.EXCEPT)
        or (Kind.TRAIT in _kinds(group + rest) and Kind.CHANGE not in events)
    ):
        return False
    first = next(term for term in group if term.kind is Kind.NAME)
    likelier = Kind.CHANGE in events  # who acts rolls, and who is acted on is hurt
    return choose(f"This could be about {first.value[0]} or {name.value[0]}.", likelier, not likelier)


def _is_for_the_next_name(group: list[Term], change: Term, rest: list[Term]) -> bool:
    """`3 damage to jain`; or `-2 hp jain -3 hp mara`, where the names come last."""
    following = list(dropwhile(lambda term: term.kind in MEANINGLESS, rest))
    if _kinds(following)[:1] != [Kind.NAME]:
        return False
    return _kinds(group)[0] is Kind.CHANGE or (say.is_harm(change.value.name) and rest[0].value in ("to", "on"))
