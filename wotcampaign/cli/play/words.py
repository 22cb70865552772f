"""Splitting a line into words, options and literal text."""

import re
from itertools import zip_longest
from typing import NamedTuple

import click

from wotcampaign.cli.options import Prose
from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

# Double quotes group anywhere. Single quotes group only a whole word, because names have apostrophes.
_WORD = re.compile(r"""'[^']*'(?!\S)|(?:"[^"]*"|“[^”]*”|\S)+""")
_QUOTED = re.compile(r""""([^"]*)"|“([^”]*)”|^'([^']*)'$""")
# After these words, "secret" can only be part of the sentence.
_A_SECRET = re.compile(r"(\b(a|the|his|her|their|its|my|our|your|no|in)|['’]s) secret$", re.IGNORECASE)


class Word(NamedTuple):
    line: str
    start: int
    end: int

    @property
    def raw(self) -> str:
        return self.line[self.start : self.end]

    @property
    def text(self) -> str:
        return _QUOTED.sub(lambda found: found[found.lastindex or 0], self.raw)


def split(line: str) -> list[Word]:
    return [Word(line, *found.span()) for found in _WORD.finditer(line)]


def literal(words: list[Word]) -> str:
    """The words exactly as typed, less any quotes that only hold them together."""
    first, last = words[0], words[-1]
    text = first.line[first.start : last.end]
    if _is_grouped(text):
        return text[1:-1]
    if len(split(text)) != len(words):
        raise CampaignError(
            f"There is an option in the middle of {quoted(text)}.", "Move it to the end, or put the text in quotes."
        )
    if re.fullmatch(r"--[a-z][\w=-]*", last.raw):
        raise click.UsageError(f"No such option: {last.raw}. To keep it as text, put the text in quotes.")
    return text


def _is_grouped(text: str) -> bool:
    """`"The old tower"` is one argument, but `"Don't knock."` is someone speaking, and keeps its marks."""
    return bool(_QUOTED.fullmatch(text)) and text[0] != "“" and text[-2] not in ".,!?…"


def refuse_trailing_secret(words: list[Word], params: list[click.Parameter]) -> None:
    """A stretch of text ends at the end of the line, or at an option."""
    known = _options(params)
    if any(word.raw == "--secret" for word in words[-1:]):
        return
    for word, following in zip_longest(words[1:], words[2:]):
        last = following is None or following.raw.partition("=")[0] in known
        if last and word.raw.lower() == "secret" and not _A_SECRET.search(word.line[: word.end]):
            raise CampaignError(
                'The last word, "secret", could be text or could mean to hide the line.',
                'To hide it, put "secret" first. To keep the word, end with a full stop.',
            )


def _options(params: list[click.Parameter]) -> dict[str, click.Option]:
    options = (param for param in params if isinstance(param, click.Option))
    return {name: option for option in options for name in (*option.opts, *option.secondary_opts)}


def take_options(words: list[Word], params: list[click.Parameter]) -> tuple[list[str], list[Word]]:
    """Arguments for the options among `words`, and the words that are left."""
    known = _options(params)

    def option(word: Word) -> click.Option | None:
        return known.get(word.raw.partition("=")[0])

    arguments, rest, queue = [], [], words[::-1]
    while queue:
        word = queue.pop()
        if (param := option(word)) is None:
            rest.append(word)
        elif param.is_flag or "=" in word.raw:
            arguments.append(word.text)
        elif not queue:
            raise click.UsageError(f"Option {word.raw} needs a value.")
        else:
            value = [queue.pop()]
            runs_on = isinstance(param.type, Prose) and not _is_grouped(value[0].raw)
            while queue and not option(queue[-1]) and (runs_on or _continues(param, queue[-1])):
                value.append(queue.pop())
            arguments += [word.raw, literal(value) if len(value) > 1 else value[0].text]
    return arguments, rest


def _continues(param: click.Option, word: Word) -> bool:
    """A time of day may follow a date without quotes."""
    return param.type.name == "time" and re.fullmatch(r"\d\d?:\d\d\S*", word.raw) is not None
