"""What the chronicle remembers of each chapter as it passes, so that only one is ever held whole."""

from collections import defaultdict
from dataclasses import dataclass, field

from wotcampaign.campaign.facts import Change
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.recap.highlights import Highlight, one_in, worst_to_best
from wotcampaign.campaign.recap.honours import Honour, RecordBook
from wotcampaign.campaign.secrets import Unknown

RAREST = 10  # rolls in the hall of records
OWN = 3  # best and worst moments on a character's page


@dataclass
class Life:
    """One character's part in the campaign."""

    sessions: int = 0
    growth: list[tuple[int, tuple[Change, ...]]] = field(default_factory=list)  # by session; none on joining
    secrets: dict[int, Unknown] = field(default_factory=dict)  # by session: what of that growth players do not know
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
        self.rarest = sorted(self.rarest + rare, key=lambda found: found.rarity)[:RAREST]
        self.firsts += [honour for honour in chapter.milestones if honour.key == "first"]
        for member in chapter.cast:
            self.lives[member.name].sessions += bool(number)
        for name, ranked in chapter.ranked.items():
            life = self.lives[name]
            life.best = _foremost(worst_to_best([*ranked[-OWN:], *life.best[::-1]])[::-1], fortunate=True)
            life.worst = _foremost(worst_to_best([*life.worst, *ranked[:OWN]]), fortunate=False)
        for sheet in chapter.changed:
            self.lives[sheet.name].growth.append((number, () if sheet.joined else sheet.changes))
            self.lives[sheet.name].secrets[number] = sheet.secrets
        for award in chapter.awards:
            for name in award.holders:
                self.lives[name].awards.append((number, award.title))


def _foremost(ranked: list[Highlight], fortunate: bool) -> list[Highlight]:
    """Everyone has a first. Those after it must be worth retelling."""
    return ranked[:1] + [found for found in ranked[1:OWN] if found.fortunate == fortunate and found.is_remarkable]
