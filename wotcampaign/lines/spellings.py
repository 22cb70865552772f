"""The ways that people spell the parts of a roll or a change. Each pattern is for `plain` text."""

import re

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBERS = {word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen twenty".split(), 1)}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "a": 1, "an": 1}
_IN_WORDS = "|".join(sorted(_NUMBERS.keys() - {"a", "an"}, key=len, reverse=True))
_END = r"(?![^\W_]|[.,:]\d|[%'])"  # of a whole number: not 2nd, 2.5, 1,000, 10:30 or 50%
_N = rf"(?:\d{{1,4}}|(?:(?:twenty|thirty|forty)[- ])?(?:{_IN_WORDS})){_END}"
_IS = r"\s*(?:[:=.]\s*|(?:of|is|was|at|an?)\s+)*"
_ROLL = r"roll(?:s|ed|ing)?"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any(*patterns: str) -> re.Pattern[str]:
    """Each names its number `n`, and these are numbered so that they can share one pattern."""
    return re.compile("|".join(pattern.replace("<n>", f"<n{n}>") for n, pattern in enumerate(patterns)))


ROLLS = _words("roll rolls rolled rolling got gets get throws threw makes made scores scored has have shows came")
VERSUS = _words("vs v versus against opposed")
ALSO = _words("too also same both ditto likewise well")
EVERYONE = _words("party everyone everybody all")
# Words that join the parts of a line. They are text only in a phrase that has other words too.
GLUE = (
    ROLLS
    | VERSUS
    | _words(
        "a an the and with for on at of to is was it it's its her his their my using uses tries try attempts does do check "
        "test skill dice die result each whole then now ok okay so just comes please me give everyone's gives by as"
    )
)
# Words that a number before them is not counting, and that stand for nobody's name.
SMALL = (
    GLUE
    | ALSO
    | _words(
        "up down in into onto over under across past through from off out but or while because since due after before when "
        "he she they this that not no again thanks"
    )
)
HEALS = ("heal", "recover", "regain")
OPERATORS: dict[str | None, str] = {"+": "+=", "-": "-=", "+=": "+=", "-=": "-=", "=": "=", "plus": "+=", "minus": "-="}
_GAINS = r"gain(?:s|ed)?|gets?|got|finds?|found|earn(?:s|ed)?|receives?|picks? up|picked up|buys?|bought|loots?|awards?|adds?"
_LOSSES = r"loses?|lost|spends?|spent|uses?(?: up)?|used(?: up)?|pays?|paid|drops?|dropped|burns?|lights?|eats?|ate|fires?|shoots?|suffers?"
_HEALING = r"heal(?:s|ed)?|recover(?:s|ed)?|regain(?:s|ed)?"

TOKEN = re.compile(r"[^\s,]+")
START = re.compile(r"\S")
WORD = re.compile(r"[^\W_][^\s!-/:-@\[-`{-~]*(?:(?:'|-(?=[^\W\d])|(?<=\d)[.,:](?=\d))[^\s!-/:-@\[-`{-~]+)*")
NEXT_WORD = re.compile(rf"(?:\.?\s+)?({WORD.pattern})")
QUOTE = re.compile(r""""(?:[^"]|"")*"|(?<!\S)'[^']*'(?!\S)""")
NUMBER = re.compile(rf"(\d{{1,4}}){_END}")
NOISE = re.compile(r"\d?d6(?:[kd][hl]?\d)?\b|/r\b|:game_die:|🎲|&")
A_TERM = re.compile(r"\s*[-+=(\[]?\d")
A_CHANGE = re.compile(r"[^\W\d] ?[-+=]=?\d")
A_THROW = re.compile(r"\d{5}|\d(?:\W{1,6}\d){4}|(?<![\w+-])=\s*\d|\b(?:sum|total)\W*\d")

_FACE = "(?:one|two|three|four|five|six)"
_STYLE = r"[*~_`]*"
DICE = _any(
    rf"[(\[{{]?\s*{_STYLE}(?P<n>\d(?:{_STYLE}(?:\s*[,;]\s*(?:and\s+)?|\]\s*\[|\)\s*\(|\]\s*\(|\)\s*\[){_STYLE}\d){{2,}}){_STYLE}(?!\w)(?:\s*[)\]}}])?",
    *(
        rf"[(\[{{]?\s*(?P<n>\d(?:{between}\d){{4,}})(?![\w]|[.:]\d)(?:\s*[)\]}}])?"
        for between in (r"\s+(?:and\s+)?", r"\s*\+\s*", r"\s*-\s*", r"\s*/\s*", r"\.\s?", r"\s*\|\s*")
    ),
    r"[(\[{]?(?P<n>\d{5,}|[1-9]{4})(?![\w]|[.:]\d)[)\]}]?",
    rf"(?P<n>{_FACE}(?:[\s,-]+(?:and )?{_FACE}){{4}})\b",
    r"(?:all|five) (?P<n>ones|sixes|1s|6s)\b",
)
SUM = _any(
    rf"(?:(?:dice|kept) )?(?:sum(?:s|med)?|adds? up|added up)(?: to)?{_IS}(?P<n>{_N})",
    rf"(?:dice (?:total(?:s|l?ed)?|came to|come to|make|show)|kept(?: dice)?|keeps?){_IS}(?P<n>\d+){_END}",
    rf"(?P<n>{_N}) (?:on (?:the |his |her )?dice|(?:dice )?sum\b(?!\W*\d)|kept\b)",
)
TOTAL = _any(
    rf"(?:total(?:s|l?ed|l?ing)?|tot){_STYLE}{_IS}{_STYLE}\s*(?P<n>-?{_N}){_STYLE}",
    rf"(?:=>?|->)\s*{_STYLE}(?P<n>-?\d{{1,4}}){_END}{_STYLE}(?:\s+(?:in )?total\b)?",
    rf"(?P<n>{_N}) (?:(?:in )?total\b(?!\W*\d)|all in\b|all told\b|altogether\b)",
)
_TARGET = r"(?:dc|tn|target(?: number)?|diff?|difficulty)"
_LOOSE_TARGET = r"(?:vs?|versus|against|need(?:s|ed|ing)?|(?:needs? |has )?to beat)"
AGAINST = re.compile(rf"(?:(?:{_TARGET}|{_LOOSE_TARGET})(?![a-z]){_IS})+")
DIFFICULTY = _any(
    rf"(?:{_LOOSE_TARGET}{_IS})?{_TARGET}{_IS}(?P<n>{_N})(?:\+(?!\d))?",
    rf"(?P<loose>{_LOOSE_TARGET}{_IS}|@\s*)(?P<n>{_N})(?:\+(?!\d))?",
    rf"(?P<n>\d+)(?:\+(?!\s*\d)| (?:{_TARGET}|to beat|needed)\b(?!\W*\d))",
)
RATING = _any(rf"(?:rating|skill){_IS}(?P<n>\d{{1,3}}){_END}")
_SIGN = r"(?:[-+]\s*|(?:plus|minus|negative) )"
_MOD = r"(?:mod(?:ifier)?|bonus|penalty|malus)"
MODIFIER = _any(
    rf"{_MOD}{_IS}{_SIGN}?(?P<n>{_N})",
    rf"(?:{_SIGN}(?P<n>(?=\d){_N})|(?:plus|minus) (?P<words>{_N}))(?:\s+{_MOD}\b(?!\s*[-+:]))?",
    rf"(?P<n>{_N})(?:[- ]points?)? (?:bonus|penalty)\b",
)
STEPS = _any(
    rf"{_SIGN}(?P<n>\d|an?|{_IN_WORDS})\s*(?:tiers?|steps?)\b",
    rf"tiers?\s*{_SIGN}(?P<n>\d){_END}",
    rf"(?:up|down) (?:by )?(?P<n>{_N}|a) tiers?\b",
    rf"(?:(?P<n>{_N}|a) )?tiers?[- ](?:up|down|higher|lower|better|worse)\b(?: (?:by )?(?P<after>[12]|one|two)\b(?!\W*\d))?",
)

_AMOUNT = rf"(?P<n>\d{{1,10}}(?:\s*/\s*\d+)?{_END}|{_N})"
AFTER_HELD = re.compile(
    rf"[\s:]*(?:(?P<set>(?:from )?\d+\s*(?:-*>|to)|-*>|(?:is |are |goes |drops? |falls? |back |set |now |down |up )*(?:to|at|now)\b)"
    rf"|(?P<sign>[-+]=?|=)|(?P<way>(?:goes |is )?(?:down|up|minus|plus)(?: by)?))?\s*{_AMOUNT}(?!\W?\d)"
)
BEFORE_HELD = re.compile(
    rf"(?:(?P<verb>{_GAINS}|{_LOSSES}|{_HEALING}|takes?|took|(?:is |now )*(?:down to|back to|up to|now at|at(?= \d+ h)))\s+(?:for |back |another )?)?"
    rf"(?:(?P<sign>[-+]|plus|minus)\s*)?(?P<n>\d{{1,10}}(?!\d)|(?:{_N}|an?)(?=\s))\s*(?:(?:more|points?(?: of)?|of (?:her|his|their))\s+)?"
)
_HEALTH = _words("health hp hitpoints") | {"hit points"}
_HARM = _words("damage dmg")
_EXPERIENCE = _words("xp exp experience")


def amount(found: re.Match[str]) -> int:
    """The number in a match, in digits or in words; 1 if it has none."""
    groups = (words for name, words in found.groupdict().items() if words and re.fullmatch(r"n\d*|words|after", name))
    words = next(groups, "1")
    return int(words) if words[-1].isdigit() else sum(map(_NUMBERS.__getitem__, re.split("[- ]", words)))


def signed(found: re.Match[str]) -> int:
    return (
        -amount(found)
        if re.search(r"(?<![a-z])-(?![a-z])|minus|negative|penalty|malus|down|lower|worse", found[0])
        else amount(found)
    )


def faces(found: re.Match[str]) -> str:
    said = next(words for words in found.groupdict().values() if words)
    if said.endswith("s"):
        return "66666" if said[0] in "6s" else "11111"
    return "".join(str(_NUMBERS.get(face, face)) for face in re.findall(rf"\d|{_FACE}", said))


def operation(found: re.Match[str]) -> tuple[str, str]:
    """The operator and the amount that follow a pool's name."""
    value = "".join(found["n"].split()) if "/" in found["n"] else str(amount(found))
    if found["way"]:
        return "-=" if re.search("down|minus", found["way"]) else "+=", value
    return "=" if found["set"] or (not found["sign"] and "/" in value) else OPERATORS.get(found["sign"], ""), value


def direction(verb: str) -> str:
    if verb.endswith(("to", "at")) and verb != "eat":
        return "="
    return "+=" if re.fullmatch(f"{_GAINS}|{_HEALING}", verb) else "-=" if re.fullmatch(_LOSSES, verb) else ""


def is_health(name: str) -> bool:
    return name.lower() in _HEALTH


def is_harm(name: str) -> bool:
    return name.lower() in _HARM


def is_alias(key: str) -> bool:
    return key in _HEALTH | _HARM


def forms(key: str) -> frozenset[str]:
    """The names that a pool or an item may go by on a sheet."""
    same = _HEALTH if is_alias(key) else _EXPERIENCE if key in _EXPERIENCE else frozenset()
    return same | {key, key + "s", key + "es", key.removesuffix("s"), key.removesuffix("es")}


def stems(key: str) -> list[str]:
    """`climbs`, `climbed` and `climb` are all Climbing."""
    return [stem for stem in dict.fromkeys(map(key.removesuffix, ("", "s", "es", "ed", "ing"))) if len(stem) > 2]
