"""One session of one audience's story, with all that a recap says about it."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from wotcampaign.campaign.calls import CallClosed
from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.facts import Change, diff
from wotcampaign.campaign.recap.beats import Scene, scenes
from wotcampaign.campaign.recap.highlights import Highlight, remarkable, shortlist
from wotcampaign.campaign.recap.honours import Honour, RecordBook, awards, firsts, standing_records
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import BOUNDARIES, SessionStarted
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
        return [moment for moment in self.moments if moment.roll]

    @property
    def honours(self) -> list[Honour]:
        """A streak that broke the record is not listed a second time as tonight's longest."""
        records = {honour.key for honour in self.milestones}
        return [award for award in self.awards if award.key not in records] + self.milestones


def session_title(opening: Entry) -> str:
    assert isinstance(opening.event, SessionStarted)
    return opening.event.title or (f"Session {opening.session}" if opening.session else "Prologue")


def heading(moments: list[Moment]) -> Heading:
    opening = moments[0].entry
    assert isinstance(opening.event, SessionStarted)
    last_words = next((moment.text for moment in reversed(moments) if moment.type == "note"), None)
    return Heading(
        opening.session,
        session_title(opening),
        opening.time,
        opening.event.summary,
        last_words,
        shortlist(remarkable(moments)),
    )


def read_chapter(teller: Teller, story: Iterable[Entry], sheets: Sheets, tally: Tally) -> Chapter:
    """Tell one session, moving `sheets` and the campaign's `tally` from its start to its end."""
    before, own, book, milestones = sheets.copy(), Tally(), RecordBook(), list[Honour]()
    party = {key for key, character in teller.now.characters.items() if not character.npc}
    standing = standing_records([roller for roller in tally.rollers.values() if roller.character in party])
    moments = list(teller.tell(story, sheets))
    for moment in moments:
        if isinstance(roll := moment.entry.event, Roll):
            milestones += firsts(moment, roll, tally)
            tally.apply(moment.entry)
            own.apply(moment.entry)
            if roll.character in party:
                book.enter(moment, roll, tally)
    milestones += book.broken(standing)
    after, head = sheets.copy(), heading(moments)
    figures = statistics(own, after, now=teller.now)
    won = list(awards(figures, book))
    featured = {moment.anchor for honour in (*milestones, *won) for moment in honour.holders.values() if moment}
    featured |= {highlight.moment.anchor for highlight in head.highlights}
    # Those who die or retire tonight were at the table too.
    present = {roller.character for roller in own.rollers.values()} | {member.id for member in after.party}
    present |= {key for key, c in before.characters.items() if c.status == "active" and key not in after.absent}
    players = [teller.now.characters[key] for key in after.characters if key in party]
    return Chapter(
        heading=head,
        moments=moments,
        scenes=scenes([moment for moment in moments if _is_story(moment)], featured),
        remarkable=remarkable(moments),
        cast=[character for character in players if character.id in present],
        absent=[character for character in players if character.id in after.absent and character.id not in present],
        before=before,
        after=after,
        changed=[
            SheetChanges(
                character, teller.now.characters[character.id].name, character.id not in before.characters, changes
            )
            for character, changes in diff(before, after)
            if not (character.npc and teller.players)
        ],
        threads=[Thread(t.text, t.session, teller.redactor.is_hidden(t.origin)) for t in after.threads.values()],
        figures=figures,
        book=book,
        milestones=milestones,
        awards=won,
    )


def _is_story(moment: Moment) -> bool:
    return bool(moment.note or moment.starred) or not isinstance(moment.entry.event, (*BOUNDARIES, CallClosed))
