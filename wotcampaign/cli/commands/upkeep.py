"""Copying, checking and repairing a campaign file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import PATH, replace, with_file
from wotcampaign.cli.output import answer, paint, print_json, program, progress, say
from wotcampaign.errors import Remedy
from wotcampaign.text import counted, listed, visible

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile


def _report(as_json: bool, words: str, **facts: object) -> None:
    answer(as_json, {"ok": True, **facts}, [paint(words)])


@click.command()
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    help="Default: csv for a .csv file, else jsonl.",
)
@click.option("-o", "--output", metavar="FILE", type=PATH, help="Default: standard output.")
@click.option("--gm", is_flag=True, help="Include secrets in the CSV.")
@replace
@with_file
def export(
    file: "CampaignFile", format: str | None, output: Path | None, gm: bool, replace: bool, as_json: bool
) -> None:
    """Write the whole raw log as JSONL, or a row per roll as CSV.

    JSONL is lossless and holds every secret; `init --from` restores it. CSV is the players' view.
    """
    from wotcampaign.app import upkeep

    if not format and output and output.suffix.lower() in (".tsv", ".xlsx", ".xls", ".ods"):
        raise click.UsageError(f"There is no {output.suffix} export. Name a .csv or a .jsonl file.")
    format = format or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
    secrets = gm or format == "jsonl"
    audience = "It includes every secret: keep it from the players." if secrets else "It is the players' view."
    if output and str(output) != "-":
        upkeep.export_to(file, output, format, gm, replace)
        wrote = f"Wrote {output} as {format.upper()}. {audience}"
        _report(as_json, wrote, file=str(output), format=format, secrets=secrets)
    elif as_json:
        raise click.UsageError("--json reports on a file: add -o FILE.")
    else:
        for line in upkeep.export(file, format, gm):
            sys.stdout.buffer.write(visible(line.decode().rstrip()).encode() + b"\n" if sys.stdout.isatty() else line)
        sys.stdout.buffer.flush()
        if secrets:
            say(audience, err=True)


@click.command()
@click.argument("copy", metavar="FILE", type=PATH)
@with_file
def backup(file: "CampaignFile", copy: Path, as_json: bool) -> None:
    """Write a checked copy of the campaign to a new file."""
    from wotcampaign.store.integrity import back_up

    events = back_up(file.database, copy)
    _report(as_json, f"Copied {counted(events, 'event')} to {copy}, and checked them.", file=str(copy), events=events)


@click.command()
@click.argument("other", type=PATH)
@click.option("--take", metavar="[ID=]COPY", multiple=True, help="Settle conflicts, or one of them: this or other.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@with_file
def merge(file: "CampaignFile", other: Path, take: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Take in what another copy of this campaign has logged.

    OTHER is not changed. It is one action, so one `undo` takes it back.
    """
    from wotcampaign.app.merging.run import merge

    report = merge(file, other, take=take, dry_run=dry_run)
    if as_json:
        return print_json(report.json() | {"dry_run": dry_run})
    counts = {"roll": report.rolls, "other event": report.added - report.rolls, "correction": report.corrected}
    if not (taken := listed(counted(count, what) for what, count in counts.items() if count)):
        say(paint(f"Nothing in the story changes: {other} has nothing that {file.path} lacks."))
    else:
        say(paint(f"{'Would take' if dry_run else 'Took'} in {taken} from {other}.", "strong"))
    lines = [f"What was session {old} here is now session {new}." for old, new in report.renumbered.items()]
    lines += [f"Session {number} comes from the other copy." for number in report.new_sessions]
    lines[12:] = [f"And {len(lines) - 12:,} more such."] * (len(lines) > 12)
    for line in lines + [f"{counted(report.conflicts, 'conflict')} settled."] * bool(report.conflicts):
        say(f"  {line}")
    if report.alike:
        say(f"  Both copies have {counted(len(report.alike), 'event')} just alike in one session, and each now counts.")
        void = Remedy("count them once", f"void {' '.join(map(str, report.alike))}")
        say(f"  {'' if dry_run else void.typed(program())}".rstrip())
    say(paint("Nothing was written." if dry_run else f"The other copy is unchanged. Play on in {file.path}.", "faint"))


@click.command()
@with_file
def verify(file: "CampaignFile", as_json: bool) -> None:
    """Check the file, its hash chain and its projections."""
    from wotcampaign.store import integrity

    with progress("Replaying", file.log.last_id()) as advance:
        events = integrity.verify(file.database, advance)
    _report(as_json, f"{file.path} is sound: {counted(events, 'event')}, and projections that match.", events=events)


@click.command()
@with_file
def rebuild(file: "CampaignFile", as_json: bool) -> None:
    """Remake every projection from the log."""
    from wotcampaign.app import upkeep

    with progress("Rebuilding", file.log.last_id()) as advance:
        events = upkeep.rebuild(file, advance)
    _report(as_json, f"Rebuilt the projections from {counted(events, 'event')}.", events=events)
