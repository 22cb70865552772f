"""Writing to the terminal. Users' text goes through `paint`, so it is shown and never obeyed."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any

import click

from wotcampaign.text import one_line, visible

SECRET, INDENT = " [secret]", " " * 6
STYLES: dict[str, dict[str, Any]] = {
    "critical": {"fg": "yellow", "bold": True},
    "success": {"fg": "green", "bold": True},
    "partial": {"fg": "cyan", "bold": True},
    "failure": {"fg": "red"},
    "catastrophe": {"fg": "red", "bold": True},
    "dark_ones_eyes": {"fg": "bright_white", "bg": "red", "bold": True},
    "pattern": {"fg": "black", "bg": "bright_yellow"},
    "secret": {"fg": "magenta"},
    "strong": {"bold": True},
    "faint": {"dim": True},
}
_COLOUR = bool(sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
_STYLED = {name: click.style("%s", **style) if _COLOUR else "%s" for name, style in STYLES.items()}


@lru_cache(maxsize=4096, typed=True)  # a long log says the same few things over and over
def paint(text: object, style: str = "") -> str:
    plain = visible(str(text))
    return _STYLED[style] % plain if style and plain else plain


def say(line: str = "", err: bool = False) -> None:
    """Print a line made of painted parts."""
    if (sys.stderr if err else sys.stdout).isatty():
        line = _wrapped(line)
    click.echo(line, err=err)


def say_all(lines: Iterable[str], empty: str = "") -> None:
    """Many at a time, which is far quicker. `empty` is said if there are none."""
    lines = iter(lines)
    while batch := list(islice(lines, 200)):
        say("\n".join(batch))
        empty = ""
    if empty:
        say(empty)


def answer(as_json: bool, document: Iterable[object], lines: Iterable[str], empty: str = "") -> None:
    """One or the other. Whichever would take long to make is given as a generator."""
    if as_json:
        print_json(document)
    else:
        say_all(lines, empty)


def secret_mark(secret: object, veiled: bool = False) -> str:
    return paint(SECRET if secret else " [veiled]" if veiled else "", "secret")


def _wrapped(text: str) -> str:
    """Broken between words, where the terminal would break inside one."""
    if len(text) <= 40:
        return text
    from shutil import get_terminal_size

    width = get_terminal_size().columns
    return "\n".join(
        line
        if len(line) <= width or len(click.unstyle(line)) <= width
        else click.wrap_text(line, max(width, 20), subsequent_indent=INDENT)
        for line in text.split("\n")
    )


def print_json(document: Iterable[object]) -> None:
    """A dict, or else an array with an item to a line. An error part way leaves no half of it."""
    from json import dumps

    click.echo(dumps(document) if isinstance(document, dict) else "[" + ",\n ".join(map(dumps, document)) + "]")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)) -> Iterator[str]:
    """Columns are right-aligned, apart from those in `left`. With no rows, there is no header."""
    cells = [[paint(one_line(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells if cells[1:] else ()):
        padded = [
            cell + " " * (width - _width(cell)) if column in left else " " * (width - _width(cell)) + cell
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        yield paint("  ".join(padded).rstrip(), "" if number else "faint")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


@contextmanager
def progress(label: str, length: int) -> Iterator[Callable[[int], object]]:
    """A bar on stderr, for work that is long enough to need one. Tell it how much more is done."""
    bar: Any
    with click.progressbar(
        length=length, label=label, file=sys.stderr, hidden=length < 5000 or not sys.stderr.isatty()
    ) as bar:
        yield bar.update


def program() -> str:
    """What goes before a command to type it here: nothing, inside `play`."""
    context = click.get_current_context(silent=True)
    return "wot" if context and not context.obj.in_play else ""
