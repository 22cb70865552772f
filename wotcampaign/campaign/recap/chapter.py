"""One session of one audience's story, with all that a recap says about it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from wotcampaign.campaign.attendance import PresenceChanged
from wotcampaign.campaign.calls import CallClosed
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.facts import Change, diff, facts_of
from wotcampaign.campaign.recap.beats import Scene, scenes, with_sequels
from wotcampaign.campaign.recap.highlights import (
    OMEN,
    Highlight,
    best_and_worst,
    by_standing,
    candidates,
    contenders,
    remarkable,
    shortlist,
    worst_to_best,
)
from wotcampaign.campaign.recap.honours import Honour, RecordBook, awards, firsts, standing_records
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.secrets import WHOLE, Unknown, secret_marks
from wotcampaign.campaign.sessions import Boundary, SessionStarted
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.statistics import Figures, Statistics, statistics
from wotcampaign.campaign.tally import Tally
from wotcampaign.campaign.telling import Moment, Teller
from wotcampaign.rules.outcomes import Outcome


class Heading(NamedTuple):
    """What other pages say of a session."""

    number: int
    title: str
    date: datetime
    summary: str | None  # the GM's, in Markdown
    last_words: str | None  # the session's last note
    highlights: list[Highlight]
    extremes: list[Highlight]  # the best moment and the worst

    @property
    def featured(self) -> list[Highlight]:
        """The best and the worst, then the other highlights, which begin with the omens."""
        first = {found.moment.anchor for found in self.extremes}
        return self.extremes + [found for found in self.highlights if found.moment.anchor not in first]


class SheetChanges(NamedTuple):
    character: Character  # as the session left them
    name: str  # as they are known now
    joined: bool
    changes: tuple[Change, ...]
    secrets: Unknown  # of the changes, or of a new sheet

    @property
    def secret(self) -> bool:
        return WHOLE in self.secrets


class Card(NamedTuple):
    """One character's evening."""

    sheet: SheetChanges
    present: bool
    extremes: list[Highlight]  # their best and worst; the less likely is first, and is their moment of the night
    figures: Figures | None


class Public(NamedTuple):
    """For the GM's copy: the sheets as players know them, before and after the session."""

    before: Sheets
    after: Sheets


class Thread(NamedTuple):
    text: str
    session: int
    secret: bool


class Chapter(NamedTuple):
    heading: Heading
    moments: list[Moment]
    scenes: list[Scene]
    rolls: list[Moment]
    remarkable: list[Highlight]
    ranked: dict[str, list[Highlight]]  # each roller's rolls, from the worst to the best
    cast: list[Character]  # as the session left them, but under the names that they have now
    absent: list[Character]
    sheets: dict[str, Character]  # by anchor: the sheet that a moment is about, as it left it
    before: Sheets
    after: Sheets
    public: Public | None
    changed: list[SheetChanges]
    cards: list[Card]
    threads: list[Thread]  # still open at the end
    figures: Statistics
    book: RecordBook
    milestones: list[Honour]  # firsts and broken records
    awards: list[Honour]

    @property
    def striking(self) -> dict[Outcome, dict[str, list[Moment]]]:
        """Every crit and every catastrophe, by who rolled it."""
        found: dict[Outcome, dict[str, list[Moment]]] = {}
        for moment in self.rolls:
            if (outcome := moment.roll and moment.roll.outcome) and outcome.tone in ("critical", "catastrophe"):
                found.setdefault(outcome, {}).setdefault(moment.character or "", []).append(moment)
        return dict(sorted(found.items(), reverse=True))

    @property
    def honours(self) -> list[Honour]:
        """A streak that broke the record is not listed a second time as tonight's longest."""
        records = {honour.key for honour in self.milestones}
        return [award for award in self.awards if award.key not in records] + self.milestones


def session_title(opening: Moment) -> str:
    assert isinstance(opening.event, SessionStarted)
    return opening.event.title or (f"Session {opening.session}" if opening.session else "Prologue")


def heading(moments: list[Moment]) -> Heading:
    found = candidates(with_sequels(moments))
    return _heading(moments, remarkable(found), worst_to_best(found))


def _heading(moments: list[Moment], rare: list[Highlight], ranked: list[Highlight]) -> Heading:
    opening = moments[0]
    assert isinstance(opening.event, SessionStarted)
    last_words = next((moment.text for moment in reversed(moments) if moment.type == "note"), None)
    return Heading(
        opening.session,
        session_title(opening),
        opening.time,
        opening.event.summary,
        last_words,
        shortlist(rare),
        best_and_worst(ranked),
    )


def read_chapter(
    teller: Teller, entries: Iterable[Entry], sheets: Sheets, tally: Tally, public: Public | None
) -> Chapter:
    """Tell one session, moving `sheets` and the campaign's `tally` from its start to its end."""
    before, own, book, milestones = teller.sheets(sheets), Tally(), RecordBook(), list[Honour]()
    party = {key for key, character in teller.now.characters.items() if not character.npc}
    standing = standing_records([roller for roller in tally.rollers.values() if roller.character in party])
    active = {key for key, character in sheets.characters.items() if character.status == "active"}
    came_or_went = set[int | None]()
    moments, about, latest = [], dict[str, Character](), dict[int, list[Character]]()
    for entry, moment in teller.tell(entries, sheets):
        moments.append(moment)
        who = entry.subject
        if type(entry.event) is PresenceChanged:
            came_or_went.add(who)
        if who and (moment.changes or who not in latest):
            latest[who] = teller.characters([sheets.characters[who]])
        for sheet in latest.get(who or 0, ()):  # none, for players, if it is an NPC's
            about[moment.anchor] = sheet
        if type(roll := entry.event) is Roll:
            milestones += firsts(moment, roll, tally, party)
            tally.apply(entry)
            own.apply(entry)
            if roll.character in party:
                book.enter(moment, roll, tally)
    milestones += book.broken(standing)
    after, story = teller.sheets(sheets), with_sequels(moments)
    rare, in_order = remarkable(found := candidates(story)), by_standing(found)
    head, ranked = _heading(moments, rare, contenders(in_order)), _by_roller(in_order)
    figures = statistics(own, sheets, now=teller.now, span="evening")
    won = list(awards(figures, book))
    featured = {moment.anchor for honour in (*milestones, *won) for moment in honour.holders.values() if moment}
    featured |= {highlight.moment.anchor for highlight in head.featured}
    # Those who die or retire tonight were at the table too.
    present = {roller.character for roller in own.rollers.values()} | {member.id for member in sheets.party}
    present |= active.difference(sheets.absent) | came_or_went
    players = [
        replace(who, name=teller.now.characters[key].name) for key, who in sheets.characters.items() if key in party
    ]
    names = {who.id: who.name for who in teller.characters(teller.now.characters[key] for key in sheets.characters)}
    cast = teller.characters(who for who in players if who.id in present)
    changed = _changed(before, after, names, public)
    return Chapter(
        heading=head,
        moments=moments,
        scenes=scenes([moment for moment in story if _is_story(moment)], featured),
        rolls=[moment for moment in story if moment.roll],
        remarkable=rare,
        ranked=ranked,
        cast=cast,
        absent=teller.characters(who for who in players if who.id in sheets.absent and who.id not in present),
        sheets=about,
        before=before,
        after=after,
        public=public,
        changed=changed,
        cards=_cards(cast, changed, ranked, figures, public),
        threads=[Thread(t.text, t.session, teller.redactor.is_hidden(t.origin)) for t in sheets.threads.values()],
        figures=figures,
        book=book,
        milestones=milestones,
        awards=won,
    )


def _by_roller(ranked: list[Highlight]) -> dict[str, list[Highlight]]:
    rolls = defaultdict[str, list[Highlight]](list)
    for highlight in ranked:
        rolls[highlight.moment.character or ""].append(highlight)
    return {name: contenders(own) for name, own in rolls.items()}


def _changed(before: Sheets, after: Sheets, names: dict[int, str], public: Public | None) -> list[SheetChanges]:
    known, changed = {who.id: how for who, how in diff(*public)} if public else {}, []
    for who, how in diff(before, after):
        joined, secrets = who.id not in before.characters, secret_marks(who, public and public.after)
        if public and not (joined or who.npc or WHOLE in secrets):
            secrets = facts_of(change for change in how if change not in known.get(who.id, ()))
        changed.append(SheetChanges(who, names[who.id], joined, how, secrets))
    return changed


def _cards(
    cast: list[Character],
    changed: list[SheetChanges],
    ranked: dict[str, list[Highlight]],
    figures: Statistics,
    public: Public | None,
) -> list[Card]:
    """The cast, and then anyone else whose sheet changed."""
    sheets = {
        who.id: SheetChanges(who, who.name, False, (), secret_marks(who, public and public.after) & {WHOLE})
        for who in cast
    }
    own = {who.figures.name: who.figures for who in figures.characters if who.has_sheet and who.figures.rolls}
    return [
        Card(
            sheet,
            key in sheets,
            sorted(best_and_worst(ranked.get(sheet.name, [])), key=_surprise, reverse=True),
            own.get(sheet.name),
        )
        for key, sheet in (sheets | {sheet.character.id: sheet for sheet in changed}).items()
    ]


def _surprise(found: Highlight) -> tuple[bool, int]:
    side, _, _, surprise, _ = found.standing
    return abs(side) == OMEN, abs(surprise)


def _is_story(moment: Moment) -> bool:
    return bool(moment.note or moment.starred) or not isinstance(moment.event, Boundary | CallClosed)
