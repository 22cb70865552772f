"""From a typed line to the arguments that a shell would give."""

import re
from contextlib import suppress

import click

from wotcampaign import limits
from wotcampaign.campaign.marks import find_mark, leading_mark
from wotcampaign.campaign.names import PARTY, did_you_mean, matches, near
from wotcampaign.commands import LOGGING
from wotcampaign.commands.options import LINE, WORDS
from wotcampaign.commands.orders import Cast, Logs, Order, find_command
from wotcampaign.errors import CampaignError, Remedy, UsageError
from wotcampaign.lines.spellings import A_THROW
from wotcampaign.lines.words import Prose, Word, is_quoted, literal_text, split, stretch, take_options, unquoted
from wotcampaign.text import name_key, quoted

_TABLE_WORDS = re.compile(r"\s*(yes|no)\W*(but|and)\b[\s.…:,]*", re.IGNORECASE)
_MEANINGS = {"yes but": ["cost", "--yes"], "no but": ["cost", "--no"], "yes and": ["boon"], "no and": ["cost"]}
_COMMAND = re.compile(r"\s*/?([a-zA-Z]+)(?:[:.,]+(?!\S)|:(?=[^\W\d])|(?=[\s(\[]|$))\s*")
_ONLY_IDS = re.compile(r"\W*(?:make |mark )?(#?(?:\d+|last)(?:[ ,]+#?\d+)*)\W*", re.IGNORECASE)
_OTHER_WORDS = {
    "fix|edit|correct": "amend",
    "delete|del|remove": "void",
    "unhide": "reveal",
    "(?:add |new )?(?:foe|enemy|monster|npc)(?: add| new)?": "character add --npc",
    "(?:add|new) (?:character|pc)": "character add",
    "(?:start|begin|new) session": "session start",
    "end session": "session end",
}


def arguments(root: click.Group, line: str, cast: Cast) -> list[str]:
    """Empty for a blank line or a comment. A line that starts with no command is for `do`."""
    if len(line) > limits.LINE:
        raise CampaignError(f"The line has {len(line):,} characters.", f"Keep it within {limits.LINE:,}.")
    if re.match(r"\s*#(?!secret|private|hidden|gm\b)", line, re.IGNORECASE) and not _ids_to_hide(line):
        return []
    when, _, words = take_options(split(line), [param for param in root.params if param.name == "when"])
    if not words:
        return when
    names, command, secret, text = split_command(root, " ".join(word.raw for word in words) if when else line)
    words = split(text)
    if [word.raw for word in words] in (["--help"], ["-h"]):
        return [*names, "--help"]
    if any(param.type is LINE for param in command.params):
        return [*when, *names, *_a_whole_line(root, command, text, secret)]
    if isinstance(command, click.Group) and names:
        return [*names, *(word.text for word in words)]  # click says what is missing
    if not names and _is_for_a_sheet(words, cast):
        (names, command), words = find_command(root, ["character", words[0].raw.lower()]), words[1:]
    elif not names:
        _refuse_a_misspelt_command(root, words, cast)
        names, command = find_command(root, ["do"])
    elif isinstance(command, Logs) and command.name != "roll":
        _refuse_a_namesake(names[0], words, cast)
    if secret and not any(param.name == "secret" for param in command.params):
        raise CampaignError(f"{' '.join(names)} cannot be secret.", "Leave out the word that hides it.")
    options, prose, words = take_options(words, command.params)
    positional, text = _positional(command, words, cast)
    prose += [text] if text else []
    as_typed = isinstance(command, Logs) and prose and all(map(is_quoted, prose))  # quotes always make text
    return [*when, *names, *options, *["--secret"] * secret, *["--as-typed"] * bool(as_typed), "--", *positional]


def split_command(root: click.Group, line: str) -> tuple[list[str], click.Command, bool, str]:
    """The names that lead to a line's command, that command, whether a mark among them hides it, and the rest."""
    names: list[str] = []
    command: click.Command = root
    secret = False
    while isinstance(command, click.Group):
        for text in dict.fromkeys((line, leading_mark(line)[1])):
            found = _COMMAND.match(text)
            word = found[1].lower() if found else ""
            if found and (word == "wot" or find_command(root, [*names, word])[0][len(names) :]):
                names += [word] * (word != "wot")
                command, secret, line = find_command(root, names)[1], secret or text != line, text[found.end() :]
                break
            if not names and (said := table_words(text)):
                (name, *flags), rest = said
                return [name], find_command(root, [name])[1], text != line, " ".join([*flags, rest])
        else:
            break
    if names == ["prep"] and line.strip() not in ("", "--json", "--help", "-h"):
        names, command = find_command(root, ["prep", "add"])
    return names, command, secret, line


def table_words(line: str) -> tuple[list[str], str] | None:
    """The command that "yes but" and its like stand for, and the rest of the line."""
    found = _TABLE_WORDS.match(line)
    return (_MEANINGS[f"{found[1]} {found[2]}".lower()], line[found.end() :]) if found else None


def as_a_command(line: str, cast: Cast) -> tuple[str, str, Order] | None:
    """First words that may stand for a command that logs: those words, its own, and what the line would then be."""
    if ids := _ids_to_hide(line):
        order = Order.of(LOGGING, ["hide", *ids])
        return order and (line, order.line(), order)
    mark, line = leading_mark(line.strip())
    first, _, rest = line.partition(" ")
    if not first.isalpha() or A_THROW.match(rest) or matches(first, cast()):
        return None
    others = ((re.match(rf"(?:{words})(?!\S)", line, re.IGNORECASE), name) for words, name in _OTHER_WORDS.items())
    guesses = [(found[0], name) for found, name in others if found]
    for typed, name in guesses or [(first, name) for name in _like(first)]:
        with suppress(CampaignError):
            if order := Order.of(LOGGING, arguments(LOGGING, mark + name + line[len(typed) :], cast)):
                return typed, order.name if order.name.startswith(name) else name, order
    return None


def _ids_to_hide(line: str) -> list[str]:
    """`secret 7`, `#7 (GM only)`, `mark 7 as secret`."""
    marked = find_mark(re.sub(" (?:is|as) ", " ", line))
    return ids[1].replace(",", " ").split() if marked and (ids := _ONLY_IDS.fullmatch(marked.rest)) else []


def _like(word: str) -> list[str]:
    """Commands with nearly the same letters, or the same ones out of order."""
    names = [name for name in (*LOGGING.list_commands(None), "secret") if name not in ("do", word.lower())]
    return near(word, names, 0.8) or [name for name in near(word, names, 0.7) if sorted(name) == sorted(word.lower())]


def _a_whole_line(root: click.Group, command: click.Command, text: str, secret: bool) -> list[str]:
    """The arguments of a command that ends with a line to be read later."""
    line = text.strip().removesuffix(" --json")
    before = sum(isinstance(param, click.Argument) for param in command.params) - 1
    *fixed, rest = line.split(None, before) or [""]
    rest = unquoted(rest) if is_quoted(rest) else rest
    if re.fullmatch(r"(?:rm|del|delete|remove|clear)(?: all| [\d ]+)?", rest, re.IGNORECASE):
        raise CampaignError(
            f"prep has no {quoted(rest.split()[0])}.", Remedy("take lines out", "prep drop N, or prep drop all")
        )
    names, inner, *_ = split_command(root, rest)
    if names and not isinstance(inner, Logs | click.Group) and len(split(rest)) < 4:
        raise CampaignError(f"{' '.join(names)} logs nothing, so it cannot be prepared.", "Type it when you want it.")
    return [*["--secret"] * secret, *["--json"] * (line != text.strip()), "--", *fixed, rest]


def _positional(command: click.Command, words: list[Word], cast: Cast) -> tuple[list[str], str]:
    """The arguments, and any prose among them as it was typed."""
    params = [param for param in command.params if isinstance(param, click.Argument)]
    if params and params[-1].type is WORDS:
        return [word.raw for word in words], ""
    texts = [word.text for word in words]
    count = (
        command.name_length(cast, texts)
        if isinstance(command, Logs) and len(words) > 1 and not is_quoted(words[0].raw)
        else 1
    )
    texts[:count], words = [" ".join(texts[:count])][: len(texts)], words[count - 1 :]
    fixed = len(params) - 1
    if params and isinstance(params[-1].type, Prose) and len(words) > fixed:
        return [*texts[:fixed], literal_text(text := stretch(words[fixed:]))], text
    for word in words:
        if word.raw.startswith("--") and not leading_mark(word.raw)[0]:
            raise UsageError(f"No such option: {word.raw}")
    return texts, ""


def _is_for_a_sheet(words: list[Word], cast: Cast) -> bool:
    """`condition tam Wounded=-2` can only have lost its first word."""
    if len(words) < 3 or words[0].raw.lower() not in ("condition", "item", "pool"):
        return False
    everyone = [PARTY, *cast()]
    return not matches(words[0].text, everyone) and bool(matches(words[1].text.split(",")[0], everyone))


def _refuse_a_misspelt_command(root: click.Group, words: list[Word], cast: Cast) -> None:
    """Only in a short line with no number, and if no command that logs would take it. Any other is asked about."""
    line = words[0].line if words else ""
    if not 0 < len(words) < 4 or any(map(str.isdigit, line)) or leading_mark(line)[0]:
        return
    if matches(first := words[0].text.lower(), cast()) or as_a_command(line, cast):
        return
    if first == "rest":
        raise CampaignError("Say which pool a rest fills.", Remedy("fill Health", "party health=max"))
    commands = {name: root.get_command(click.Context(root), name) for name in root.list_commands(click.Context(root))}
    nested = [f"{name} {first}" for name, group in commands.items() if first in getattr(group, "commands", ())]
    nested += [f"{first[:-1]} list"] * (first in ("characters", "sessions", "threads"))
    begun = [name for name in commands if name.startswith(first)]
    if guesses := nested or begun or near(first, [*commands, "secret"], 0.72):
        hint = did_you_mean(guesses).strip()
        raise CampaignError(
            f"{quoted(words[0].text)} is no command or character.", hint, Remedy("write a note", "note TEXT")
        )


def _refuse_a_namesake(name: str, words: list[Word], cast: Cast) -> None:
    """A character called Star or Cost must not have their rolls taken for that command."""
    if any(A_THROW.search(word.line) and not is_quoted(word.raw) for word in words[:1]):
        for character in cast():
            if name in name_key(character).split():
                raise CampaignError(
                    f"{quoted(name)} is a command, and also means {character}.",
                    "For the command, put its text in quotes.",
                    Remedy("log a roll", f"roll {character} {words[0].line}"),
                )
