"""What the chronicle remembers of each chapter as it passes, so that only one is ever held whole."""

from collections import defaultdict
from dataclasses import dataclass, field

from wotcampaign.campaign.facts import Change
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.recap.highlights import Highlight, one_in
from wotcampaign.campaign.recap.honours import Honour, RecordBook

RAREST = 10  # rolls in the hall of records
OWN = 3  # best and worst moments on a character's page


@dataclass
class Life:
    """One character's part in the campaign."""

    sessions: int = 0
    growth: list[tuple[int, tuple[Change, ...]]] = field(default_factory=list)  # by session; none on joining
    best: list[Highlight] = field(default_factory=list)
    worst: list[Highlight] = field(default_factory=list)
    awards: list[tuple[int, str]] = field(default_factory=list)  # a session and a title


@dataclass
class Annals:
    book: RecordBook = field(default_factory=RecordBook)
    rarest: list[Highlight] = field(default_factory=list)
    firsts: list[Honour] = field(default_factory=list)
    lives: defaultdict[str, Life] = field(default_factory=lambda: defaultdict(Life))  # by current name

    def add(self, chapter: Chapter) -> None:
        number = chapter.heading.number
        rare = [found for found in chapter.remarkable if found.moment.roll and one_in(found.moment.roll)]
        self.book.absorb(chapter.book)
        self.rarest = _rarest(self.rarest + rare, RAREST)
        self.firsts += [honour for honour in chapter.milestones if honour.key == "first"]
        for member in chapter.cast:
            self.lives[member.name].sessions += bool(number)
        for found in rare:
            if found.moment.roll and not found.moment.roll.npc:
                life = self.lives[found.moment.character or ""]
                moments = life.best if found.fortunate else life.worst
                moments[:] = _rarest([*moments, found], OWN)
        for sheet in chapter.changed:
            self.lives[sheet.name].growth.append((number, () if sheet.joined else sheet.changes))
        for award in chapter.awards:
            for name in award.holders:
                self.lives[name].awards.append((number, award.title))


def _rarest(highlights: list[Highlight], most: int) -> list[Highlight]:
    return sorted(highlights, key=lambda highlight: highlight.rarity)[:most]
