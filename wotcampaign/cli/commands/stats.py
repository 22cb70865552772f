"""Statistics in the terminal."""

from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import with_file, with_view
from wotcampaign.cli.output import paint, print_json, print_table, say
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
    say(
        paint(
            f"{title}{'' if session is None else f', session {session}'}: {counted(figures.table.rolls, 'roll')}",
            "strong",
        )
    )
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
    from wotcampaign.cli.moments import INDENT

    found = whatif(file.history(), settings, session)
    if as_json:
        return print_json(found.json())
    under = f"With {' '.join(settings)}, {len(found.changed):,} of {counted(found.logged.table.rolls, 'roll')}"
    say(paint(f"{under} would end differently. Nothing was logged.", "strong"))
    for moment, outcome in found.changed:
        mark = paint(" [secret]" if moment.secret else " [veiled]" if moment.veiled else "", "secret")
        line = f"{paint(moment.text)} → {paint(outcome.label.lower(), outcome.tone)}{mark}"
        say(paint(f"#{moment.id} ".ljust(len(INDENT)), "faint") + line)
    outcomes, rows = file.history().now.ruleset.outcomes, []
    for both in zip(found.logged.characters, found.would_be.characters, strict=True):
        was, would_be = (
            [
                who.figures.successes,
                f"{who.figures.expected_successes:.1f}",
                *(who.figures.line.outcomes.get(key, 0) for key in outcomes),
            ]
            for who in both
        )
        rows.append(
            [both[0].figures.name, *(a if a == b else f"{a} → {b}" for a, b in zip(was, would_be, strict=True))]
        )
    if found.logged.table.rolls:
        say()
        print_table(["", "successes", "expected", *(outcome.label.lower() for outcome in outcomes.values())], rows)


def _show_rows(by: str, rows: list["Figures"]) -> None:
    def cells(row: "Figures") -> tuple[object, ...]:
        return row.name, row.rolls, f"{row.successes} of {row.graded}", f"{row.expected_successes:.1f}"

    print_table([by, "rolls", "successes", "expected"], map(cells, rows), left=(0,))
    say()
    for row in rows:
        if row.rolls:
            remark = paint(f" {row.left_out}", "faint") if row.left_out else ""
            say(f"{paint(row.name, 'strong')} — {row.luck_sentence}{remark}")
    say()


def _show_findings(ruleset: "Ruleset", figures: "Statistics") -> None:
    from wotcampaign.rules.odds import percent

    line, outcomes = figures.table.line, ruleset.outcomes
    best = max(figures.characters, key=lambda who: who.roller.best_streak).roller.best_streak
    worst = min(figures.characters, key=lambda who: who.roller.worst_streak).roller.worst_streak
    findings = {
        "Outcomes": [
            f"{outcome.label.lower()} {line.outcomes[key]}" for key, outcome in outcomes.items() if key in line.outcomes
        ],
        "Omens": [f"{omen.label} {line.omens[key]}" for key, omen in ruleset.omens.items() if key in line.omens],
        "Streaks": [
            f"{who.figures.name} {best} successes" for who in figures.characters if who.roller.best_streak == best > 1
        ]
        + [
            f"{who.figures.name} {-worst} failures"
            for who in figures.characters
            if who.roller.worst_streak == worst < -1
        ],
        "Calls": []
        if figures.mean_chance is None
        else [f"{percent(figures.mean_chance, 1)} likely on average"]
        + [f"{name} {count}" for name, count in figures.calls.items() if count],
        "Typed dice": [f"ones to sixes: {' '.join(map(str, figures.typed.faces))}", figures.typed.verdict]
        if figures.typed.dice
        else [],
        "Rolled dice": [f"ones to sixes: {' '.join(map(str, figures.rolled.faces))}", figures.rolled.verdict]
        if figures.rolled.dice
        else [],
        "Spotlight": figures.spotlight,
    }
    for heading, parts in findings.items():
        if parts:
            say(paint(f"{heading:12}", "faint") + paint("; ".join(parts)))
