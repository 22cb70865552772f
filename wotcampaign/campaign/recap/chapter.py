"""One session of one audience's story, with all that a recap says about it."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from wotcampaign.campaign.attendance import PresenceChanged
from wotcampaign.campaign.calls import CallClosed
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.facts import Change, diff
from wotcampaign.campaign.recap.beats import Scene, scenes, with_sequels
from wotcampaign.campaign.recap.highlights import Highlight, remarkable, shortlist
from wotcampaign.campaign.recap.honours import Honour, RecordBook, awards, firsts, standing_records
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import Boundary, SessionStarted
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.statistics import Statistics, statistics
from wotcampaign.campaign.tally import Tally
from wotcampaign.campaign.telling import Moment, Teller


class Heading(NamedTuple):
    """What other pages say of a session."""

    number: int
    title: str
    date: datetime
    summary: str | None  # the GM's, in Markdown
    last_words: str | None  # the session's last note
    highlights: list[Highlight]


class SheetChanges(NamedTuple):
    character: Character  # as the session left them
    name: str  # as they are known now
    joined: bool
    changes: tuple[Change, ...]


class Thread(NamedTuple):
    text: str
    session: int
    secret: bool


class Chapter(NamedTuple):
    heading: Heading
    moments: list[Moment]
    scenes: list[Scene]
    remarkable: list[Highlight]
    cast: list[Character]
    absent: list[Character]
    sheets: dict[str, Character]  # by anchor: the sheet that a moment is about, as it left it
    before: Sheets
    after: Sheets
    changed: list[SheetChanges]
    threads: list[Thread]  # still open at the end
    figures: Statistics
    book: RecordBook
    milestones: list[Honour]  # firsts and broken records
    awards: list[Honour]

    @property
    def rolls(self) -> list[Moment]:
        return [moment for moment in with_sequels(self.moments) if moment.roll]

    @property
    def honours(self) -> list[Honour]:
        """A streak that broke the record is not listed a second time as tonight's longest."""
        records = {honour.key for honour in self.milestones}
        return [award for award in self.awards if award.key not in records] + self.milestones


def session_title(opening: Moment) -> str:
    assert isinstance(opening.event, SessionStarted)
    return opening.event.title or (f"Session {opening.session}" if opening.session else "Prologue")


def heading(moments: list[Moment]) -> Heading:
    opening = moments[0]
    assert isinstance(opening.event, SessionStarted)
    last_words = next((moment.text for moment in reversed(moments) if moment.type == "note"), None)
    return Heading(
        opening.session,
        session_title(opening),
        opening.time,
        opening.event.summary,
        last_words,
        shortlist(remarkable(with_sequels(moments))),
    )


def read_chapter(teller: Teller, entries: Iterable[Entry], sheets: Sheets, tally: Tally) -> Chapter:
    """Tell one session, moving `sheets` and the campaign's `tally` from its start to its end."""
    before, own, book, milestones = teller.sheets(sheets), Tally(), RecordBook(), list[Honour]()
    party = {key for key, character in teller.now.characters.items() if not character.npc}
    standing = standing_records([roller for roller in tally.rollers.values() if roller.character in party])
    active = {key for key, character in sheets.characters.items() if character.status == "active"}
    came_or_went = set[int | None]()
    moments, about, latest = [], dict[str, Character](), dict[int, list[Character]]()
    for entry, moment in teller.tell(entries, sheets):
        moments.append(moment)
        came_or_went |= {entry.subject} if isinstance(entry.event, PresenceChanged) else set()
        if (who := entry.subject) and (moment.changes or who not in latest):
            latest[who] = teller.characters([sheets.characters[who]])
        for sheet in latest.get(who or 0, ()):  # none, for players, if it is an NPC's
            about[moment.anchor] = sheet
        if isinstance(roll := entry.event, Roll):
            milestones += firsts(moment, roll, tally)
            tally.apply(entry)
            own.apply(entry)
            if roll.character in party:
                book.enter(moment, roll, tally)
    milestones += book.broken(standing)
    after, head, story = teller.sheets(sheets), heading(moments), with_sequels(moments)
    figures = statistics(own, sheets, now=teller.now)
    won = list(awards(figures, book))
    featured = {moment.anchor for honour in (*milestones, *won) for moment in honour.holders.values() if moment}
    featured |= {highlight.moment.anchor for highlight in head.highlights}
    # Those who die or retire tonight were at the table too.
    present = {roller.character for roller in own.rollers.values()} | {member.id for member in sheets.party}
    present |= active.difference(sheets.absent) | came_or_went
    players = [teller.now.characters[key] for key in sheets.characters if key in party]
    names = {who.id: who.name for who in teller.characters(teller.now.characters[key] for key in sheets.characters)}
    return Chapter(
        heading=head,
        moments=moments,
        scenes=scenes([moment for moment in story if _is_story(moment)], featured),
        remarkable=remarkable(story),
        cast=teller.characters(who for who in players if who.id in present),
        absent=teller.characters(who for who in players if who.id in sheets.absent and who.id not in present),
        sheets=about,
        before=before,
        after=after,
        changed=[
            SheetChanges(who, names[who.id], who.id not in before.characters, how) for who, how in diff(before, after)
        ],
        threads=[Thread(t.text, t.session, teller.redactor.is_hidden(t.origin)) for t in sheets.threads.values()],
        figures=figures,
        book=book,
        milestones=milestones,
        awards=won,
    )


def _is_story(moment: Moment) -> bool:
    return bool(moment.note or moment.starred) or not isinstance(moment.event, Boundary | CallClosed)
