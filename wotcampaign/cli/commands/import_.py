"""Bringing in rolls from elsewhere."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli.options import PATH, with_file
from wotcampaign.cli.output import answer, paint, progress
from wotcampaign.commands import options
from wotcampaign.text import counted, listed

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.app.importing.report import ImportReport


def _choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@click.option(
    "--as", "speakers", metavar="SPEAKER=NAME", multiple=True, help="Give a speaker's rolls to a character. Remembered."
)
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help="Say which column holds a field; with no HEADER, that none does.",
)
@click.option(
    "--format", type=_choice("csv", "tsv", "xlsx", "ods", "foundry", "roll20"), help="Default: told by the content."
)
@click.option("--encoding", metavar="NAME", help="A text file's code page, such as cp1250. Default: a guess.")
@click.option("--dates", type=_choice("dmy", "mdy"), help="Whether 01/02/2024 has the day or the month first.")
@click.option("--gap", metavar="HOURS", type=float, help="The pause that ends a session. Default: 4.")
@options.one_session("Put every roll in this session.")
@click.option("--secret", is_flag=True, help="Make every roll secret.")
@click.option("--skip-bad", is_flag=True, help="Import the good rows even though some are bad.")
@click.option(
    "--source", metavar="NAME", help="The name that a spreadsheet goes by. Default: its file's, without the extension."
)
@click.option(
    "--changed", type=_choice("replace", "keep"), help="What to do with rolls whose rows have changed or gone."
)
@click.option(
    "--lookalikes", type=_choice("skip", "add"), help="What to do with rolls that seem to be in the log already."
)
@with_file
def import_(file: "CampaignFile", paths: tuple[Path, ...], dry_run: bool, as_json: bool, **choices: Any) -> None:
    """Add rolls from spreadsheets, Foundry VTT and Roll20.

    Only what is new is added, all of it or none, and one `undo` takes it back.
    """
    from wotcampaign.app.importing.run import import_files

    given = {name: choice for name, choice in choices.items() if choice is not None}
    report = import_files(file, *_expanded(paths), dry_run=dry_run, progress=partial(progress, "Importing"), **given)
    answer(as_json, report.json() | {"dry_run": dry_run}, _lines(report, dry_run))


def _expanded(paths: tuple[Path, ...]) -> list[Path]:
    """Windows' shells leave `*.csv` to the program."""
    return [
        found for path in paths for found in ([] if path.exists() else sorted(path.parent.glob(path.name))) or [path]
    ]


def _lines(report: "ImportReport", dry_run: bool) -> Iterator[str]:
    counts = f"{counted(report.imported, 'roll')}; {report.duplicates:,} already there, {report.skipped:,} skipped."
    yield paint(f"{'Would import' if dry_run else 'Imported'} {counts}", "strong")
    facts = {
        "New characters": ", ".join(report.new_characters),
        "New secret characters": ", ".join(report.new_secret_characters),
        "Skills on no sheet": listed(report.new_traits, most=50),
        "New sessions": listed(map(str, report.new_sessions), most=20),
        "Sessions renumbered": listed((f"{old} is now {new}" for old, new in report.moved_sessions), most=20),
        "Secret rolls": report.secret,
        "Earlier rolls made secret": report.made_secret,
        "Rolls with no difficulty, and so no outcome": report.ungraded,
        "Earlier rolls taken out": report.replaced,
    }
    lines = [f"{name}: {fact}" for name, fact in facts.items() if fact]
    lines += [f"Skipped {count:,}: {reason}, such as {example}" for reason, count, example in report.reasons]
    lines += [f"Skipped {row}" for row in report.bad_rows]
    yield from (paint(f"  {line}") for line in (*lines, *report.remarks))
    if dry_run:
        yield paint("Nothing was written.", "faint")
    elif report.new_characters or report.new_secret_characters:
        yield paint('If a new character is one that you have: undo, then import with --as "SPEAKER=NAME".', "faint")
