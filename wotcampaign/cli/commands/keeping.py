"""Copying, checking and repairing a campaign file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import paint, print_json, progress, say
from wotcampaign.text import counted, visible

if TYPE_CHECKING:
    from wotcampaign.app import Campaign


def _report(as_json: bool, words: str, **facts: object) -> None:
    if as_json:
        print_json({"ok": True, **facts})
    else:
        say(paint(words))


@click.command()
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    help="Default: csv for a .csv file, else jsonl.",
)
@click.option("-o", "--output", metavar="FILE", type=click.Path(path_type=Path), help="Default: standard output.")
@click.option("--gm", is_flag=True, help="Include secrets in the CSV.")
@options.as_json
@options.with_campaign
def export(campaign: "Campaign", format: str | None, output: Path | None, gm: bool, as_json: bool) -> None:
    """Write the whole raw log as JSONL, or a row per roll as CSV.

    JSONL is lossless and holds every secret; `init --from` restores it. CSV is the players' view.
    """
    if not format and output and output.suffix.lower() in (".tsv", ".xlsx", ".xls", ".ods"):
        raise click.UsageError(f"There is no {output.suffix} export. Name a .csv or a .jsonl file.")
    format = format or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
    secrets = gm or format == "jsonl"
    audience = "It includes every secret: keep it from the players." if secrets else "It is the players' view."
    if output and str(output) != "-":
        campaign.export_to(output, format, gm=gm)
        _report(
            as_json, f"Wrote {output} as {format.upper()}. {audience}", file=str(output), format=format, secrets=secrets
        )
    elif as_json:
        raise click.UsageError("--json reports on a file: add -o FILE.")
    else:
        for line in campaign.export(format, gm=gm):
            sys.stdout.buffer.write(visible(line.decode().rstrip()).encode() + b"\n" if sys.stdout.isatty() else line)
        sys.stdout.buffer.flush()
        if secrets:
            say(audience, err=True)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@options.as_json
@options.with_campaign
def backup(campaign: "Campaign", file: Path, as_json: bool) -> None:
    """Write a checked copy of the campaign to a new file."""
    events = campaign.backup(file)
    _report(as_json, f"Copied {counted(events, 'event')} to {file}, and checked them.", file=str(file), events=events)


@click.command()
@options.as_json
@options.with_campaign
def verify(campaign: "Campaign", as_json: bool) -> None:
    """Check the file, its hash chain and its projections."""
    with progress("Replaying", campaign.last_id()) as advance:
        events = campaign.verify(advance)
    _report(
        as_json, f"{campaign.path} is sound: {counted(events, 'event')}, and projections that match.", events=events
    )


@click.command()
@options.as_json
@options.with_campaign
def rebuild(campaign: "Campaign", as_json: bool) -> None:
    """Remake every projection from the log."""
    with progress("Rebuilding", campaign.last_id()) as advance:
        events = campaign.rebuild(advance)
    _report(as_json, f"Rebuilt the projections from {counted(events, 'event')}.", events=events)
