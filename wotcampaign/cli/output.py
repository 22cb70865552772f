"""Writing to the terminal. Users' text goes through `paint`, so it is shown and never obeyed."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from wotcampaign.errors import CampaignError
from wotcampaign.text import visible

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


def paint(text: object, style: str = "") -> str:
    plain = visible(str(text))
    return click.style(plain, **STYLES[style]) if style and plain else plain


def say(line: str = "", err: bool = False) -> None:
    """Print a line made of painted parts."""
    if len(line) > 40 and (sys.stderr if err else sys.stdout).isatty():
        line = "\n".join(map(_wrapped, line.split("\n")))
    click.echo(line, err=err, color=False if os.environ.get("NO_COLOR") else None)


def _wrapped(line: str) -> str:
    """Broken between words, where the terminal would break inside one."""
    from shutil import get_terminal_size

    width = get_terminal_size().columns
    return (
        line if len(click.unstyle(line)) <= width else click.wrap_text(line, max(width, 20), subsequent_indent=" " * 6)
    )


def print_json(document: object) -> None:
    import json

    click.echo(json.dumps(document))


def print_json_array(items: Iterable[object]) -> None:
    import json

    # Joined before printing, so that an error part way leaves no half of a document.
    click.echo("[" + ",\n ".join(map(json.dumps, items)) + "]")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)) -> None:
    """Columns are right-aligned, apart from those in `left`."""
    cells = [[paint(" ".join(str(cell).split())) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = [
            cell + " " * (width - _width(cell)) if column in left else " " * (width - _width(cell)) + cell
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        say(paint("  ".join(padded).rstrip(), "" if number else "faint"))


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


def _misplaced(option: str) -> str | None:
    if option in ("--when", "-c", "--campaign"):
        return f"{option} goes straight after wot, before the command."
    if option == "--secret":
        return "This command logs nothing that can be secret."
    return None if option.lstrip("-")[:1].isalpha() else "Put -- before text or a number that starts with a dash."


def report_error(error: Exception, place: str = "", in_play: bool = False) -> int:
    """Print `Error:` and `Hint:`, and return the exit status."""
    from wotcampaign.cli.root import MODULES

    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        say(error.format_message(), err=True)
        return 2
    if isinstance(error, CampaignError):
        message, hint = error.message, error.hint
    elif isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        message, hint = error.format_message(), f"See: {context.command_path if context else 'wot'} --help"
        if isinstance(error, click.NoSuchOption) and (advice := _misplaced(error.option_name)):
            message, hint = f"No such option here: {error.option_name}", f"{advice} {hint}"
    elif isinstance(error, OSError):
        message, hint = (
            f"{error.strerror or error}: {error.filename or 'the output'}.",
            "Check the path, and that the disk has room.",
        )
    else:
        message, hint = (
            f"Something unexpected went wrong ({error!r}).",
            "Set WOT_TRACEBACK=1 to see where. Check the file with: verify",
        )
    # A hint gives a command after a colon; show it as it would be typed here.
    hint = re.sub(rf": (wot )?(?=({'|'.join(MODULES)}|--help)( |\.|$))", ": " if in_play else ": wot ", hint)
    say(f"{paint('Error:', 'catastrophe')} {paint(place + message)}", err=True)
    if hint:
        say(f"{paint('Hint:', 'strong')} {paint(hint)}", err=True)
    return error.exit_code if isinstance(error, click.ClickException) else 1
