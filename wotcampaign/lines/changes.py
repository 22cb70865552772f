"""The changes to a sheet in a line: `jain health-3`, `mara spends 2 coins`, `mara gives jain 4 coin`."""

from wotcampaign.campaign.changes import REMOVE
from wotcampaign.campaign.names import PARTY, did_you_mean, held_names, matches, near, unknown
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.lines import spellings as say
from wotcampaign.lines.clauses import Clause, SheetChange
from wotcampaign.lines.phrase import Phrase
from wotcampaign.lines.terms import THROWS, Change, Kind
from wotcampaign.text import as_word, name_key, quoted

Held = tuple[str, str]  # "pools", "items" or "traits", and a name
_KINDS = ("pools", "items")


def read_changes(phrase: Phrase) -> list[Clause]:
    """Returns the clauses of anyone who is given something."""
    rolls = bool(phrase.said.throw) or phrase.form.thrown or phrase.form.command != "do"
    for place in [] if rolls else phrase.find(Kind.MODIFIER):
        _take_signed_number(phrase, place)
    for place in phrase.find(Kind.CHANGE):
        _take_change(phrase, place, rolls)
    for place in [] if rolls else phrase.find(Kind.NUMBER):
        if phrase[place + 1].kind is not Kind.WORD and phrase[place - 1].kind is not Kind.WORD:
            phrase.choose(f"{phrase.quote(place)} does not say what it changes.", None, complete=False)
    return [] if rolls or not phrase.said.changes else _take_others(phrase)


def liftings(phrase: Phrase) -> list[Clause]:
    """`tam is no longer wounded`: a line with no number that names a condition of theirs may lift it."""
    words = f" {name_key(phrase.text)} "
    names = (name for name in phrase.names.held(phrase.owner, "conditions") if f" {name_key(name)} " in words)
    return [Clause(phrase.said.who, changes=[SheetChange("conditions", f"{name}={REMOVE}")]) for name in names]


def may_name_a_pool(phrase: Phrase, place: int) -> bool:
    """Whether the word before a signed number may say what it changes. `helth-3` surely does, and is asked about."""
    before = phrase[place - 1]
    if before.kind is not Kind.WORD or before.loose or place - 1 in phrase.taken:
        return False
    alone = phrase[place - 2].kind not in (Kind.WORD, Kind.GLUE)
    return alone or before.end == phrase[place].start or bool(near(before.value, _names(_known(phrase)), 0.8))


def _take_signed_number(phrase: Phrase, place: int) -> None:
    """With no dice it is no modifier, so it is a change that does not say of what, or it is text."""
    term, before = phrase[place], phrase[place - 1]
    operator, amount = "+=" if term.value > 0 else "-=", str(abs(term.value))
    known = [held for held in _known(phrase) if _is_owned(phrase, held)]
    doubt, options = f"{phrase.quote(place)} does not say what it changes.", [n for kind, n in known if kind == "pools"]
    if before.kind is Kind.TRAIT:
        phrase.said.changes.append(
            SheetChange("traits", f"{phrase.names.trait(before.value, phrase.owner)}{operator}{amount}")
        )
        phrase.taken |= {place - 1, place}
        return phrase.choose(f"{phrase.quote(place - 1)} is a trait, which seldom changes.", None, complete=False)
    if before.kind is Kind.WORD and phrase.word(place - 2) == "is" and phrase.choose(doubt, True, False):
        phrase.said.changes.append(SheetChange("conditions", f"{before.value.capitalize()}={term.value:+}"))
        return phrase.taken.update((place - 1, place))
    if may_name_a_pool(phrase, place):
        doubt, like = f"There is no pool or item {phrase.quote(place - 1)}.", near(before.value, _names(known), 0.7)
        doubt += did_you_mean(like)
        if not like and before.end == term.start:
            raise _unknown(phrase, phrase.typed(place - 1))
        options, phrase.taken = like or options, phrase.taken | {place - 1} if like else phrase.taken
    elif phrase.find(Kind.CHANGE, taken=True):
        return None if term.loose and phrase.counted(place) else phrase.choose(doubt, None, complete=False)
    if not options:
        raise CampaignError(f"{quoted(phrase.text)} names no pool, and has no dice.", "Add five dice.")
    change = Change(phrase.choose(doubt, *options, complete=False), operator, amount)
    phrase.terms[place] = term._replace(kind=Kind.CHANGE, value=change, loose=False)


def _take_change(phrase: Phrase, place: int, rolls: bool) -> None:
    term, choose = phrase[place], phrase.choose
    typed, operator, amount = term.value
    doubt = f"{phrase.quote(place)} could be a change to the sheet, or part of the note."
    beside = any(phrase[at].kind in (*THROWS, Kind.CHANGE) for at in phrase.taken)  # it is not the line's whole point
    operator = operator or ("" if beside else _verb(phrase, place))
    held = _held(phrase, typed, surely=not beside or bool(operator and not term.loose))
    if held is None or phrase.form.command in ("call", "oppose", "odds"):
        return choose(doubt, None, complete=held is None or term.loose)
    kind, name = held
    if rolls and kind == "items" and phrase.word(place)[0] in "+-" and choose(doubt, False, True):
        phrase.said.modifier += int(operator[0] + amount)  # "+2 rope"
        return phrase.taken.add(place)
    unsure = not operator or (term.loose and (kind == "items" or phrase[place - 1].kind is Kind.WORD))
    if beside and unsure and not choose(doubt, True, False, complete=False):
        return
    if beside and (named := [at for at in phrase.find(Kind.WORD) if at < place and phrase[at].loose]):
        hint = "Put the name of whoever it changes straight before it."
        raise CampaignError(f"{phrase.quote(place)} could be {phrase[named[-1]].value[0]}'s change.", hint)
    if may_name_a_pool(phrase, place) and (beside or phrase.word(place - 1) in say.QUALIFIERS):
        choose(f"{phrase.quote(place - 1)} is no character, so it can only be the note.", None, complete=False)
    operator = operator or choose(f"{phrase.quote(place)} could set it, take from it or add to it.", "=", "-=", "+=")
    phrase.said.changes.append(SheetChange(kind, f"{name}{operator}{amount}"))
    phrase.taken.add(place)


def _verb(phrase: Phrase, place: int) -> str:
    """The operator that an earlier word gives: `mara pays the ferryman 4 coin`, `set jain health 4`."""
    for at in reversed(range(place)):
        if phrase.word(at) in say.GIVING:
            return "+=" if at < phrase.named else "-="  # `give mara 4 coin`
        if operator := "=" if phrase.word(at) == "set" else say.direction(phrase.word(at)):
            phrase.taken |= {at} if operator == "=" else set()
            return operator
    return ""


def _take_others(phrase: Phrase) -> list[Clause]:
    """Characters who are named in the note, but may be meant to share the change."""
    said, words = phrase.said, set(map(phrase.word, range(len(phrase.terms))))
    places = [at for at in phrase.find(Kind.WORD) if phrase[at].loose]
    others = [name for at in places for name in phrase[at].value[:1] if name not in said.who]
    if not others:
        return []
    is_alone = len(places) == len(phrase.find(Kind.WORD)) or bool(words & say.ALSO)  # `jain health-2 mara too`
    gifts = [change._replace(text=change.text.replace("-=", "+=")) for change in said.changes if "-=" in change.text]
    verbs = (phrase.word(at).split()[0] for at in range(phrase.named, len(phrase.terms)))
    if gifts and len(others) == 1 and say.GIVING.intersection(verbs):
        direct = phrase.word(places[0] - 1) in ("to", *say.GIVING)
        if direct or phrase.choose(f"{others[0]} may or may not be given it.", True, False):
            if all(at in places or phrase.word(at) in say.GIVING for at in phrase.find(Kind.WORD)):
                phrase.taken.update(phrase.find(Kind.WORD))  # the two changes say it all
            return [Clause(others, changes=gifts)]
    elif PARTY in said.who and words & say.EXCEPT:
        rest = [who.name for who in phrase.owners if who.name not in others]
        said.who = phrase.choose(f"The party may or may not include {others[0]}.", rest, [PARTY])
    elif is_alone and phrase.choose(f"{others[0]} could have the same change, or be part of the note.", True, False):
        said.who += others
        phrase.taken.update(places, (at for at in range(len(phrase.terms)) if phrase.word(at) in say.ALSO))
    return []


def _held(phrase: Phrase, typed: str, surely: bool) -> Held | None:
    """What a word names. Unless it is `surely` a change, only what is on the owner's sheet counts."""
    key, known = name_key(typed), _known(phrase)
    found = [(kind, name) for kind in _KINDS for name in held_names(phrase.sheets, kind) if name_key(name) == key]
    found = found or [held for held in known if name_key(held[1]) in say.forms(key)]
    traits = [] if found else [("traits", name) for name in matches(typed, phrase.names.traits(phrase.owner))]
    found = found or [held for held in known if matches(typed, held[1:])]
    own = [held for held in found if _is_owned(phrase, held)]
    if not own and not surely:
        return None
    pools = [pool for who in phrase.owners for pool in who.pools.values() if ("pools", pool.name) in known]
    if not found and say.is_alias(key) and (bounded := {pool.name: None for pool in pools if pool.maximum}):
        return "pools", phrase.choose(f"There is no pool {quoted(typed)}.", *bounded, complete=False)
    if not found:
        raise _unknown(phrase, typed)
    return phrase.choose(f"{quoted(typed)} could mean several things.", *(own or found), *traits)


def _unknown(phrase: Phrase, typed: str) -> CampaignError:
    every = [name for kind in _KINDS for name in held_names(phrase.sheets, kind)]
    if unsaid := matches(typed, every):
        message = f"{quoted(typed)} could mean {unsaid[0]}, which players do not know of."
        return CampaignError(message, "Type it in full.", Remedy("keep it from them", "--secret", ready=True))
    who = as_word(",".join(phrase.said.who) or "WHO")
    start = Remedy("start one", f"character pool {who} {as_word(typed[:1].upper() + typed[1:] + '=VALUE')}")
    return unknown(typed, every, "pool or item", start)


def _known(phrase: Phrase) -> list[Held]:
    return [(kind, name) for kind in _KINDS for name in phrase.names.held(phrase.owner, kind)]


def _names(held: list[Held]) -> list[str]:
    return [name for _, name in held]


def _is_owned(phrase: Phrase, held: Held) -> bool:
    return any(name_key(held[1]) in getattr(who, held[0]) for who in phrase.owners)
