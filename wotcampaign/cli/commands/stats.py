"""Statistics in the terminal."""

from typing import TYPE_CHECKING

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import paint, print_json, print_table, say
from wotcampaign.text import counted

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.campaign.statistics import Figures, Statistics


@click.command()
@options.one_session("Only this session.")
@click.option("--character", type=options.CHARACTER, help="Only this character, trait by trait.")
@click.option("--by", type=click.Choice(["character", "player", "trait", "session"]), help="What each row is.")
@options.players
@options.as_json
@options.with_campaign
def stats(
    campaign: "Campaign", session: int | None, character: str | None, by: str | None, players: bool, as_json: bool
) -> None:
    """Show who has been lucky, and whether the dice are fair."""
    if by == "session" and session is not None:
        raise click.UsageError("Choose --by session or --session N.")
    figures = campaign.stats(session, character, players=players)
    sessions = campaign.stats_by_session(character, players=players) if by == "session" else []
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
        by = by or ("trait" if character else "character")
        characters = [who.figures for who in figures.characters]
        _show_rows(
            by, {"character": characters, "player": figures.players, "trait": figures.traits, "session": sessions}[by]
        )
        _show_findings(campaign, figures)


def _show_rows(by: str, rows: list["Figures"]) -> None:
    def cells(row: "Figures") -> tuple[object, ...]:
        luck = "-" if row.luck_z is None else f"{row.luck_z:+z.1f}"
        return row.name, row.rolls, f"{row.successes} of {row.graded}", f"{row.expected_successes:.1f}", luck, row.luck

    print_table([by, "rolls", "successes", "expected", "luck", ""], map(cells, rows), left=(0, 5))
    say(paint("Luck is in standard deviations: fair dice stay within ±2 about 19 times in 20.\n", "faint"))


def _show_findings(campaign: "Campaign", figures: "Statistics") -> None:
    from wotcampaign.rules.odds import percent
    from wotcampaign.rules.ruleset import OMENS

    line, outcomes = figures.table.line, campaign.view().now.ruleset.outcomes
    best = max(figures.characters, key=lambda who: who.roller.best_streak).roller.best_streak
    worst = min(figures.characters, key=lambda who: who.roller.worst_streak).roller.worst_streak
    findings = {
        "Outcomes": [
            f"{outcome.label.lower()} {line.outcomes[key]}" for key, outcome in outcomes.items() if key in line.outcomes
        ],
        "Omens": [f"{omen.label} {line.omens[key]}" for key, omen in OMENS.items() if key in line.omens],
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
        "Typed dice": [f"{' '.join(map(str, figures.typed.faces))} of each face", figures.typed.verdict]
        if figures.typed.dice
        else [],
        "Rolled dice": [f"{' '.join(map(str, figures.rolled.faces))} of each face", figures.rolled.verdict]
        if figures.rolled.dice
        else [],
        "Spotlight": figures.spotlight,
    }
    for heading, parts in findings.items():
        if parts:
            say(paint(f"{heading:12}", "faint") + paint("; ".join(parts)))
