"""The ways that people spell the parts of a roll or a change. Each pattern is for `plain` text."""

import re

from wotcampaign.plain import Pattern

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBERS = {word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen twenty".split(), 1)}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "a": 1, "an": 1}
_IN_WORDS = "|".join(sorted(sorted(_NUMBERS.keys() - {"a", "an"}), key=len, reverse=True))
_END = r"(?![^\W_]|[.,:]\d|[%'])"  # of a whole number: not 2nd, 2.5, 1,000, 10:30 or 50%
_N = rf"(?:\d{{1,4}}|(?:(?:twenty|thirty|forty)[- ])?(?:{_IN_WORDS})){_END}"
_STYLE = r"[*~_`]*"  # of a chat's Markdown
_IS = rf"{_STYLE}\s*(?:[:=.]{_STYLE}\s*|(?:of|is|was|at|an?)\s+)*{_STYLE}"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any(clues: str, *patterns: str) -> Pattern:
    """Each names its number `n`, and these are numbered so that they can share one pattern."""
    return Pattern("|".join(pattern.replace("<n>", f"<n{n}>") for n, pattern in enumerate(patterns)), clues)


ROLLED = _words("rolls roles rolled rolling got gets throws threw makes made scores scored manages has have shows came")
VERSUS = _words("vs v versus against opposed")
ALSO = _words("too also same both ditto likewise well each")
EXCEPT = _words("but except not minus")
EVERYONE = _words("party everyone everybody all")
LISTING = _words(", and & / + @")
OWNING = _words("with her his their its the")
GIVING = _words("give gives gave hands handed pays paid lends lent passes")
AIMED = _words("hits stabs shoots strikes cuts slashes bites wounds attacks heals")  # a name is its object
EDGES = _words("advantage disadvantage adv disadv")
QUALIFIERS = _words("max maximum temp not no")
# Words that join the parts of a line. They are text only beside other words.
GLUE = ROLLED | VERSUS | OWNING | _words("roll get a an and for on at of to in is was it it's my using uses tries try")
GLUE |= _words("attempts does do check test skill rating dice die result request reason each whole then now ok okay so")
GLUE |= _words("just comes please me give by as while again")
# Words that a number before them is not counting, and that stand for nobody's name.
SMALL = GLUE | ALSO | _words("up down into onto over under across past through from off out but or because since due")
SMALL |= _words("after before when he she they this that not no again thanks")
LEADING_JOINTS = _words(", ; : - | / ) ] . ! * # ` > reason")
TRAILING_JOINTS = _words(", ; : - | / ( [ `")
WIELDS = ("fire", "shoot", "use")
HEALS = ("heal", "recover", "regain")
OPERATORS: dict[str | None, str] = {"+": "+=", "-": "-=", "+=": "+=", "-=": "-=", "=": "=", "plus": "+=", "minus": "-="}
_GAINS = r"gain(?:s|ed)?|gets?|got|finds?|found|earn(?:s|ed)?|receives?|picks? up|picked up|buys?|bought|loots?|awards?"
_LOSSES = (
    r"loo?ses?|lost|spends?|spent|use[sd]?(?: up)?|pays?|paid|drops?|dropped|burns?|lights?|eats?|ate|fires?|shoots?"
)
_HEALING = r"heal(?:s|ed)?|recover(?:s|ed)?|regain(?:s|ed)?"

START = Pattern(r"\S")
ADDRESS = Pattern(r"""\b(?:https?://|www\.)[^\s"()]*[^\s"()'.,;:!?]""", "http www.")
TOKEN = Pattern(r"[^\s,]+")
_LETTER = r"[^\s!-/:-@\[-`{-~]"
WORD = Pattern(rf"[^\W_]{_LETTER}*(?:(?:'|-(?=[^\W\d])|(?<=\d)[.,:](?=\d)){_LETTER}+)*")
NEXT_WORD = Pattern(rf"(?:\.?\s+)?({WORD.pattern})")
QUOTE = Pattern(r""""(?:[^"]|"")*"|(?<!\S)'[^']*'(?!\S)""", "\" '")
NUMBER = Pattern(rf"(\d{{1,4}}){_END}")
NOISE = Pattern(r"\d?d6(?:[kd][hl]?\d)?\b|/r\b|:game_die:|🎲|&", "d6 /r :game 🎲 &")
DEATH = Pattern(r"\b(?:dead|dies?|died|killed|slain)\W*$", "dead die killed slain")
A_TERM = Pattern(r"\s*[-+=(\[]?\d")
A_CHANGE = Pattern(r"[^\W\d] ?(?:[-+=]=?\d|= ?(?:max|full))")
A_THROW = Pattern(r"\d{5}|\d(?:\W{1,6}\d){4}|(?<![\w+-])=\s*\d|\b(?:sum|total)\W*\d")

_FACE = "(?:one|two|three|four|five|six)"
_BETWEEN = r"\s*[,;]\s*(?:and\s+)?|[\])]\s*[\[(]"
# With no dice in the line: `jain loses 1`.
BY_HOW_MUCH = Pattern(rf"(?P<verb>loo?ses?|lost|gains?|takes?) (?P<n>{_N})", "los loo gain take")
FIVE_DIGITS = Pattern(r"[(\[{]?(?P<n>\d{5,}|[1-9]{4}|[1-6]{2},[1-6]{3})(?!\w|[.:]\d)[)\]}]?")
FIVE_FACES = _any(
    "",
    rf"[(\[{{]?\s*{_STYLE}(?P<n>\d(?:{_STYLE}(?:{_BETWEEN}){_STYLE}\d){{2,}}){_STYLE}(?!\w)(?:\s*[)\]}}])?",
    *(
        rf"[(\[{{]?\s*(?P<n>\d(?:{between}\d){{4,}})(?!\w|[.:]\d)(?:\s*[)\]}}])?"
        for between in (r"\s+(?:and\s+)?", r"\s*\+\s*", r"\s*-\s*", r"\s*/\s*", r"\.\s?", r"\s*\|\s*")
    ),
)
FACES_IN_WORDS = _any(
    "one two three four five six all",
    rf"(?P<n>{_FACE}(?:[\s,-]+(?:and )?{_FACE}){{4}})\b",
    r"(?:all|five) (?P<n>ones|sixes|1s|6s)\b",
)
SUM = _any(
    "sum add dice kep keep",
    rf"(?:kept )?(?:dice )?(?:sum(?:s|med)?|add(?:s|ed)? up)(?: to)?{_IS}(?P<n>{_N})",
    rf"(?:(?:kept )?dice(?: (?:total(?:s|l?ed)?|c[ao]me to|adds? to|make|show))?|kept|keeps?){_IS}(?P<n>\d\d){_END}",
    rf"(?:(?:kept )?dice (?:total(?:s|l?ed)?|c[ao]me to|adds? to|make)|kept|keeps?){_IS}(?P<n>\d)(?!\W*\d){_END}",
    rf"(?P<n>{_N}) (?:on (?:the |his |her )?dice|(?:dice )?sum\b(?!\W*\d)|kept\b)",
)
TOTAL = _any(
    "tot = > all altogether",
    rf"(?:total(?:s|l?ed|l?ing)?|tot){_IS}(?P<n>-?{_N}){_STYLE}",
    rf"(?:=>?|->)\s*{_STYLE}(?P<n>-?\d{{1,4}}){_END}{_STYLE}(?:\s+(?:in )?total\b)?",
    rf"(?P<n>{_N}) (?:(?:in )?total\b(?!\W*\d)|all in\b|all told\b|altogether\b)",
)
_TARGET = r"(?:dc|tn|target(?: number)?|diff?|difficulty)"
_LOOSE_TARGET = r"(?:vs?|versus|against|need(?:s|ed|ing)?|(?:needs? |has )?to beat)"
_TARGET_CLUES = "dc tn target dif v against need beat"
AGAINST = Pattern(rf"(?:(?:{_TARGET}|{_LOOSE_TARGET})(?![a-z]){_IS})+", _TARGET_CLUES)
DIFFICULTY = _any(
    f"{_TARGET_CLUES} @ + >= t",
    rf"(?:{_LOOSE_TARGET}{_IS})?(?:{_TARGET}{_IS}|>=\s*|t (?=\d\d?\b))(?P<n>{_N})(?:\+(?!\d))?",
    rf"(?P<loose>{_LOOSE_TARGET}{_IS}|@\s*)(?P<n>{_N})(?:\+(?!\d))?",
    rf"(?P<n>\d+)(?:\+(?!\s*\d)| (?:{_TARGET}|to beat|needed)\b(?!\W*\d))",
)
RATING = _any("rating skill", rf"(?:rating|skill){_IS}(?P<n>\d{{1,3}}){_END}")
RATED = Pattern(rf"rating\b{_IS}", "rating")  # a tier follows
_SIGN = r"(?:[-+]\s*|(?:plus|minus|negative) )"
_MOD = r"(?:mod(?:ifier)?|bonus|penalty|malus)"
MODIFIER = _any(
    "+ - plus minus negative mod bonus penalty malus add subtract off away",
    rf"{_MOD}{_IS}{_SIGN}?(?P<n>{_N})",
    rf"(?:{_SIGN}(?P<n>(?=\d){_N})|(?:plus|minus) (?P<words>{_N}))(?:\s+{_MOD}\b(?!\s*[-+:]))?",
    rf"(?P<n>{_N})(?:[- ]points?)? (?:bonus|penalty)\b",
    rf"(?P<loose>add|subtract|(?:knock|take) (?:off|away)) (?P<n>{_N})",
)
_TIER = r"(?:tier|teir|tear)s?"
_WAY = "(?:up|down|higher|lower|better|worse)"
STEPS = _any(
    "tier teir tear step",
    rf"{_SIGN}(?P<n>\d|an?|{_IN_WORDS})\s*(?:{_TIER}|steps?)\b",
    rf"tiers?\s*{_SIGN}(?P<n>\d){_END}",
    rf"(?:up|down) (?:by )?(?P<n>{_N}|a) {_TIER}\b",
    rf"(?:(?P<n>{_N}|a) {_TIER}|tiers?)[- ]{_WAY}\b(?: (?:by )?(?P<after>[12]|one|two)\b(?!\W*\d))?",
)

_LEVEL = r"\d{1,10}(?:\s*/\s*\d+)?"
_DICE = r"[\s:]*(?:[1-6]{5}|\d\W\d\W\d)"
_NOW = r"(?:(?:is|are|goes|drops?|falls?|back|set|now|down|up) )*(?:to|at|now)\b"
_FULL = r"(?<![-+]=)(?<![-+])(?:max(?:imum)?|full)\b(?![\s:=]*\d)"
AFTER_HELD = Pattern(
    rf"[\s:]*(?:(?P<set>(?:from )?{_LEVEL}\s*(?:-*>|to)|-*>|{_NOW})|(?P<sign>[-+]=?|=)"
    rf"|(?P<way>(?:goes |is )?(?:down|up|minus|plus)(?: by)?)|(?!{_DICE}))\s*(?P<n>{_LEVEL}{_END}|{_N}|{_FULL})"
)
_VERB = rf"{_GAINS}|{_LOSSES}|{_HEALING}|takes?|took|suffers?"
_VERB += r"|(?:(?:is|now|back) )*(?:down to|back to|up to|now at)"
BEFORE_HELD = Pattern(
    rf"(?:(?P<verb>{_VERB})\s+(?:for |back |another )?)?(?:(?P<sign>[-+]|plus|minus)\s*)?"
    rf"{_STYLE}(?P<n>\d{{1,10}}(?!\d)|(?:{_N}|an?)(?=\s)){_STYLE}\s*"
    r"(?:(?:more|points?(?: of)?|of (?:her|his|their))\s+)?"
)
_HEALTH = _words("health hp hitpoints") | {"hit points"}
_HARM = _words("damage dmg")
_EXPERIENCE = _words("xp exp experience")


def amount(found: re.Match[str]) -> int:
    """The number in a match, in digits or in words; 1 if it has none."""
    groups = (words for name, words in found.groupdict().items() if words and name[0] in "nwa" and name != "way")
    words = next(groups, "1")
    return int(words) if words[-1].isdigit() else sum(map(_NUMBERS.__getitem__, re.split("[- ]", words)))


def signed(found: re.Match[str]) -> int:
    lowers = re.search(r"-\s*\d|^-|minus|negative|penalty|malus|down|lower|worse|subtr|off|away", found[0])
    return -amount(found) if lowers else amount(found)


def faces(found: re.Match[str]) -> str:
    said = next(words for words in found.groupdict().values() if words)
    if said.endswith("s"):
        return "66666" if said[0] in "6s" else "11111"
    return (
        said if said.isdigit() else "".join(str(_NUMBERS.get(face, face)) for face in re.findall(rf"\d|{_FACE}", said))
    )


def operation(found: re.Match[str]) -> tuple[str, str]:
    """The operator and the amount that follow a pool's name."""
    if found["n"].startswith(("max", "full")):
        return "=", "max"
    value = "".join(found["n"].split()) if "/" in found["n"] else str(amount(found))
    if found["way"]:
        return "-=" if re.search("down|minus", found["way"]) else "+=", value
    return "=" if found["set"] or (not found["sign"] and "/" in value) else OPERATORS.get(found["sign"], ""), value


def direction(verb: str) -> str:
    if verb.endswith((" to", " at")):
        return "="
    return "+=" if re.fullmatch(f"{_GAINS}|{_HEALING}", verb) else "-=" if re.fullmatch(_LOSSES, verb) else ""


def is_health(name: str) -> bool:
    return name.lower() in _HEALTH


def is_harm(name: str) -> bool:
    return name.lower() in _HARM


def is_alias(key: str) -> bool:
    return key in _HEALTH or key in _HARM


def forms(key: str) -> frozenset[str]:
    """The names that a pool or an item may go by on a sheet."""
    same = _HEALTH if is_alias(key) else _EXPERIENCE if key in _EXPERIENCE else frozenset()
    return same | {key, key + "s", key + "es", key.removesuffix("s"), key.removesuffix("es")}


def stem(key: str) -> str:
    """The same for `climbs`, `climbed` and `Climbing`, and for `persuade` and `Persuasion`."""
    for ending in ("sion", "ing", "ion", "des", "ded", "es", "ed", "de", "s", "e"):
        if key.endswith(ending) and len(key) - len(ending) > (4 if ending[0] in "sd" and ending != "s" else 2):
            key = key.removesuffix(ending)
            break
    return key[:-1] if len(key) > 3 and key[-1] == key[-2] else key
