"""Splitting a line into words, options and literal text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import click

from wotcampaign.errors import CampaignError, UsageError
from wotcampaign.text import as_word, quoted

# Double quotes group anywhere. Single quotes group only a whole word, because names have apostrophes.
_WORD = re.compile(r"""'[^']*'(?!\S)|(?:"[^"]*"|“[^”]*”|\S)+""")
_QUOTED = re.compile(r""""((?:[^"]|"")*)"|“([^”]*)”|^'([^']*)'$""")


class Prose(click.types.StringParamType):
    """Free text. In a typed line it runs on, literally, to the next option."""

    name = "text"


class Word(NamedTuple):
    line: str
    start: int
    end: int

    @property
    def raw(self) -> str:
        return self.line[self.start : self.end]

    @property
    def text(self) -> str:
        return unquoted(self.raw)

    @property
    def option(self) -> str:
        """Its name if it is one. A tablet turns two hyphens into a dash."""
        return re.sub("^[–—]-?(?=[a-zA-Z])", "--", self.raw).partition("=")[0].lower()


def split(line: str) -> list[Word]:
    return [Word(line, *found.span()) for found in _WORD.finditer(line)]


def joined(words: Iterable[str]) -> str:
    """A shell has taken the quotes from its words, so one with a space gets them back."""
    return " ".join(
        word if [each.raw for each in split(word)] == [word] else as_word(word) for word in words if word.strip()
    )


def unquoted(word: str) -> str:
    return _QUOTED.sub(lambda found: found[found.lastindex or 0].replace('""', '"'), word)


def is_quoted(text: str) -> bool:
    return bool(_QUOTED.fullmatch(text))


def literal_text(text: str) -> str:
    """`"The old tower"` is one argument, but `"Don't knock."` is someone speaking, and keeps its marks."""
    return unquoted(text) if is_quoted(text) and text[0] != "“" and text[-2] not in ".,!?…" else text


def stretch(words: list[Word]) -> str:
    """The words exactly as typed."""
    first, last = words[0], words[-1]
    text = first.line[first.start : last.end]
    if len(split(text)) != len(words):
        hint = "Move it to the end, or put the text in quotes."
        raise CampaignError(f"There is an option in the middle of {quoted(text)}.", hint)
    if re.fullmatch(r"--(?!private|hidden|gm)[a-z][\w=-]*", last.raw):
        raise UsageError(f"No such option: {last.raw}", "To keep it as text, put the text in quotes.")
    return text


def options_of(params: Iterable[click.Parameter]) -> dict[str, click.Option]:
    options = (param for param in params if isinstance(param, click.Option))
    return {name: option for option in options for name in (*option.opts, *option.secondary_opts)}


def take_options(words: list[Word], params: list[click.Parameter]) -> tuple[list[str], list[str], list[Word]]:
    """Arguments for the options among `words`, their prose as it was typed, and the words that are left."""
    known = options_of(params)

    def option(word: Word) -> click.Option | None:
        # In a sentence, a dash before a word is only a dash.
        param = known.get(word.option)
        return param if word.raw[0] == "-" or (param and param.name not in ("new", "note", "roll", "public")) else None

    arguments, prose, rest, queue = [], [], [], words[::-1]
    while queue:
        word = queue.pop()
        if (param := option(word)) is None or (word.raw[0] != "-" and param.name == "secret"):
            rest.append(word)
        elif param.is_flag or "=" in word.raw:
            arguments.append(word.option + "".join(word.text.partition("=")[1:]))
            prose += [word.raw.partition("=")[2]] * isinstance(param.type, Prose)
        elif not queue:
            raise UsageError(f"Option {word.raw} needs a value.")
        else:
            value = [queue.pop()]
            runs_on = isinstance(param.type, Prose) and literal_text(value[0].raw) == value[0].raw
            while queue and not option(queue[-1]) and (runs_on or _continues(param, queue[-1])):
                value.append(queue.pop())
            arguments += [word.option, literal_text(stretch(value)) if len(value) > 1 else value[0].text]
            prose += [stretch(value)] if isinstance(param.type, Prose) else []
    return arguments, prose, rest


def _continues(param: click.Option, word: Word) -> bool:
    """A time of day may follow a date without quotes."""
    return param.type.name == "time" and re.fullmatch(r"\d\d?:\d\d\S*", word.raw) is not None
