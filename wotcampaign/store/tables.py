"""The tables that users query: sheets, sessions, rolls and tallies, copied out of the folds."""

from collections.abc import Iterable
from typing import Any

from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import SessionStarted
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.statistics import Figures
from wotcampaign.campaign.tally import Tally
from wotcampaign.rules.outcomes import OMENS, OUTCOMES
from wotcampaign.rules.ruleset import Rating
from wotcampaign.store.database import Database


def write_entries(database: Database, live: list[Entry], replaced: list[Entry]) -> None:
    if origins := [(entry.origin,) for entry in replaced]:
        database.each("DELETE FROM rolls WHERE id = ?", origins)
        database.each("DELETE FROM sessions WHERE id = ?", origins)
    rolls, sessions = [], []
    for entry in live:
        if isinstance(event := entry.event, Roll):
            rolls.append(_roll_row(entry, event))
        elif isinstance(event, SessionStarted):
            sessions.append((entry.origin, entry.session, entry.at, event.title, event.summary))
    database.insert("rolls", rolls)
    database.insert("sessions", sessions)


def write_sheets(database: Database, sheets: Sheets, characters: Iterable[int]) -> None:
    for id in characters:
        database.query("DELETE FROM characters WHERE id = ?", (id,))
        for table in ("traits", "pools", "items", "conditions"):
            database.query(f"DELETE FROM {table} WHERE character_id = ?", (id,))
        if sheet := sheets.characters.get(id):
            database.insert("characters", [(id, sheet.name, sheet.player, sheet.npc, sheet.status, sheet.description)])
            database.insert(
                "traits", [(id, trait.name, *_rating_columns(trait.rating)) for trait in sheet.traits.values()]
            )
            database.insert("pools", [(id, *pool) for pool in sheet.pools.values()])
            database.insert("items", [(id, *item) for item in sheet.items.values()])
            database.insert(
                "conditions", [(id, c.name, c.modifier, c.steps, c.trait) for c in sheet.conditions.values()]
            )


def write_tallies(database: Database, tally: Tally, keys: Iterable[tuple[str, str]]) -> None:
    for who, trait in keys:
        database.query("DELETE FROM tallies WHERE roller = ? AND trait_key = ?", (who, trait))
        if (roller := tally.rollers.get(who)) and (line := roller.lines.get(trait)):
            figures = Figures("", line)
            counts = [*(line.outcomes.get(key, 0) for key in OUTCOMES), *(line.omens.get(key, 0) for key in OMENS)]
            luck = (figures.successes, figures.expected_successes, figures.luck_z)
            database.insert("tallies", [(who, trait, roller.character, line.trait, line.rolls, *counts, *luck)])


def _roll_row(entry: Entry, roll: Roll) -> tuple[Any, ...]:
    automatic, modifier = roll.automatic, roll.modifier
    dice = "%d%d%d%d%d" % roll.dice if roll.dice and not automatic else None  # noqa: UP031
    return (
        entry.origin, entry.session, entry.at, roll.character, roll.npc, roll.trait, *_rating_columns(roll.rating),
        modifier, roll.difficulty, roll.source, dice, roll.total, roll.margin, roll.ruling or roll.outcome, roll.omen,
        int(automatic), roll.note, int(entry.secret),
    )  # fmt: skip


def _rating_columns(rating: Rating | None) -> tuple[int | None, str | None]:
    return (None, rating) if isinstance(rating, str) else (rating, None)
