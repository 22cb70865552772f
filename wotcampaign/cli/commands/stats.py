"""Statistics in the terminal."""

from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import with_file, with_view
from wotcampaign.cli.output import paint, print_json, say, say_all, secret_mark, table
from wotcampaign.commands import options
from wotcampaign.text import counted

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.app.view import View
    from wotcampaign.campaign.statistics import Figures, Statistics
    from wotcampaign.rules.ruleset import Ruleset


@click.command()
@options.one_session("Only this session.")
@click.option("--character", type=options.CHARACTER, help="Only this character, trait by trait.")
@click.option("--by", type=click.Choice(["character", "player", "trait", "session"]), help="What each row is.")
@with_view
def stats(view: "View", session: int | None, character: str | None, by: str | None, as_json: bool) -> None:
    """Show who has been lucky, and whether the dice are fair."""
    if by == "session" and session is not None:
        raise click.UsageError("Choose --by session or --session N.")
    figures = view.stats(session, character)
    sessions = view.stats_by_session(character) if by == "session" else []
    if as_json:
        return print_json(figures.json() | ({"sessions": [row.json() for row in sessions]} if by == "session" else {}))
    title = next((who.figures.name for who in figures.characters), character) if character else figures.table.name
    span = "" if session is None else f", session {session}"
    say(paint(f"{title}{span}: {counted(figures.table.rolls, 'roll')}", "strong"))
    if figures.table.rolls:
        if character:
            say(figures.table.luck_sentence + "\n")
        by = by or ("trait" if character else "character")
        rows = {"character": [who.figures for who in figures.characters], "session": sessions}.get(by)
        _show_rows(by, getattr(figures, f"{by}s") if rows is None else rows)
        _show_findings(view.state().sheets.ruleset, figures)


@click.command()
@options.settings
@options.one_session("Only this session.")
@with_file
def whatif(file: "CampaignFile", settings: tuple[str, ...], session: int | None, as_json: bool) -> None:
    """Grade the logged dice under other house rules, and log nothing."""
    from wotcampaign.app.whatif import whatif

    found = whatif(file.history(), settings, session)
    if as_json:
        return print_json(found.json())
    under = f"With {' '.join(settings)}, {len(found.changed):,} of {counted(found.logged.table.rolls, 'roll')}"
    say(paint(f"{under} would end differently. Nothing was logged.", "strong"))
    for moment, outcome in found.changed:
        line = f"{paint(moment.text)} → {paint(outcome.label.lower(), outcome.tone)}"
        say(paint(f"#{moment.id:<4} ", "faint") + line + secret_mark(moment.secret, moment.veiled))
    outcomes = file.history().now.ruleset.outcomes

    def cells(row: "Figures") -> list[object]:
        counts = (row.line.outcomes.get(key, 0) for key in outcomes)
        return [row.name, row.successes, f"{row.expected_successes:.1f}", *counts]

    sides = ([cells(who.figures) for who in side.characters] for side in (found.logged, found.would_be))
    rows = ([a if a == b else f"{a} → {b}" for a, b in zip(*both, strict=True)] for both in zip(*sides, strict=True))
    if found.logged.table.rolls:
        say_all(["", *table(["", "successes", "expected", *(each.label.lower() for each in outcomes.values())], rows)])


def _show_rows(by: str, rows: list["Figures"]) -> None:
    cells = ((row.name, row.rolls, f"{row.successes} of {row.graded}", f"{row.expected_successes:.1f}") for row in rows)
    say_all([*table([by, "rolls", "successes", "expected"], cells), ""])
    for row in (row for row in rows if row.rolls):
        say(f"{paint(row.name, 'strong')} — {row.luck_sentence}{paint(row.left_out and ' ' + row.left_out, 'faint')}")
    say()


def _show_findings(ruleset: "Ruleset", figures: "Statistics") -> None:
    from wotcampaign.rules.odds import percent

    def finding(title: str, *parts: str) -> None:
        if parts:
            say(paint(f"{title:12}", "faint") + paint("; ".join(parts)))

    fell, omens = figures.table.line.outcomes, figures.table.line.omens
    finding("Outcomes", *(f"{each.label.lower()} {fell[key]}" for key, each in ruleset.outcomes.items() if key in fell))
    finding("Omens", *(f"{omen.label} {omens[key]}" for key, omen in ruleset.omens.items() if key in omens))
    best = [(who.roller.best_streak, who.figures.name) for who in figures.characters]
    worst = [(-who.roller.worst_streak, who.figures.name) for who in figures.characters]
    runs = ((best, max(best)[0], "successes"), (worst, max(worst)[0], "failures"))
    finding("Streaks", *(f"{name} {run} {of}" for each, most, of in runs for run, name in each if run == most > 1))
    if figures.mean_chance is not None:
        quarters = (f"{name} {count}" for name, count in figures.calls.items() if count)
        finding("Calls", f"{percent(figures.mean_chance, 1)} likely on average", *quarters)
    for title, test in (("Typed dice", figures.typed), ("Rolled dice", figures.rolled)):
        if test.dice:
            finding(title, f"ones to sixes: {' '.join(map(str, test.faces))}", test.verdict)
    finding("Spotlight", *figures.spotlight)
