"""The whole campaign as the pages of a static site, made one chapter at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from jinja2 import Environment

from wotcampaign.campaign.recap.annals import Annals
from wotcampaign.campaign.recap.chapter import Chapter, Heading, Thread
from wotcampaign.campaign.recap.honours import ESTABLISHED, awards
from wotcampaign.campaign.recap.people import WhosWho
from wotcampaign.campaign.secrets import secret_marks
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.statistics import Statistics
from wotcampaign.reports.finder import Finder
from wotcampaign.reports.luck import Luck
from wotcampaign.reports.markdown import Links, linked_html, note_html
from wotcampaign.reports.recap import Page, recap_context
from wotcampaign.reports.replay import Replay
from wotcampaign.text import name_key


class Site(NamedTuple):
    """What every page of the chronicle can link to."""

    sessions: dict[int, str]  # titles by number
    characters: dict[str, str]  # file names by character's name


class Listing(NamedTuple):
    """A session on the front page."""

    number: int
    title: str
    date: datetime
    summary: str | None
    highlight: str | None
    rolls: int
    seal: dict[str, str]
    is_empty: bool


@dataclass
class SoFar:
    """All that later pages need of the sessions that are drawn."""

    site: Site
    book: WhosWho
    annals: Annals = field(default_factory=Annals)
    luck: Luck = field(default_factory=Luck)
    finder: Finder = field(default_factory=Finder)
    listings: list[Listing] = field(default_factory=list)
    reels: list[dict[str, Any]] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    previously: Heading | None = None


class Chronicle:
    def __init__(
        self, jinja: Environment, now: Sheets, public: Sheets | None, figures: Statistics, so_far: SoFar
    ) -> None:
        """Only the GM's copy has `public` sheets beside `now`."""
        self.so_far, self._now, self._figures = so_far, now, figures
        self._cast, self._gm = list(now.characters.values()), public is not None
        self._secrets = {who.name: secret_marks(who, public) for who in self._cast}
        self._jinja = _with_links(jinja, self._links)
        self._replay = Replay(self._jinja, now)

    def resume(self, old: SoFar) -> bool:
        """Go on from an earlier drawing, unless its pages would now name or link something differently.

        The caller vouches for the sessions themselves. Whatever else their pages show is checked here.
        """
        site, book = self.so_far.site, self.so_far.book.after(old.book)
        linked = len(old.listings) + 1  # the last page leads on to the next
        if not book or list(old.site.sessions.items())[:linked] != list(site.sessions.items())[:linked]:
            return False
        if not old.site.characters.items() <= (files := self._with_files({}, book)).items():
            return False
        self.so_far, old.site, old.book = old, Site(site.sessions, files), book
        return True

    def session_pages(self, chapter: Chapter, head: Heading, following: int | None) -> Iterator[Page]:
        """`head` is the chapter's heading as players know it."""
        so_far, (page, reel) = self.so_far, session_files(head.number)
        so_far.book.add(chapter.moments)
        self._with_files(so_far.site.characters, so_far.book)
        context = recap_context(chapter, so_far.previously, self._gm)
        yield self._page(page, "recap.html.j2", **context, following=following)
        yield Page(reel, self._replay.reel(chapter))
        so_far.finder.add_session(chapter)
        so_far.annals.add(chapter)
        so_far.luck.add(chapter.moments)
        so_far.reels.append({"session": head.number, "title": chapter.heading.title, "steps": len(chapter.moments)})
        best = next((found.text for found in (*head.highlights, *head.extremes) if found.moment.roll), None)
        summary, rolls = head.summary or (None if best else head.last_words), chapter.figures.table.rolls
        seal, is_empty = context["luck"].seal(), not (summary or chapter.scenes)
        so_far.listings.append(Listing(head.number, head.title, head.date, summary, best, rolls, seal, is_empty))
        so_far.previously, so_far.threads = head, chapter.threads

    def other_pages(self) -> Iterator[Page]:
        """Once every session is drawn."""
        so_far, annals, figures, cast, page = self.so_far, self.so_far.annals, self._figures, self._cast, self._page
        records = annals.book.records() if figures.table.rolls >= ESTABLISHED else []
        won = [award for award in awards(figures, annals.book) if award.key not in {record.key for record in records}]
        own_figures = {own.figures.name: own for own in figures.characters if own.has_sheet}
        sheets = {who.name: who for who in cast}  # namesakes, which an old log may hold, share a page
        people = sorted(
            so_far.book.met.items(),
            key=lambda pair: (pair[0].npc and name_key(pair[0].name.removeprefix("The "))) or "",
        )
        for person, appearances in people:
            name, about = so_far.site.characters[person.name], {"person": person, "appearances": appearances}
            so_far.finder.add_person(name, person, character := sheets.get(person.name))
            if character is None:
                yield page(name, "chronicle/npc.html.j2", **about)
                continue
            life, own = annals.lives[character.name], own_figures.get(character.name)
            honours = [honour for honour in (*won, *records) if character.name in honour.holders]
            yield page(
                name, "chronicle/character.html.j2", character=character, life=life, own=own, honours=honours, **about
            )
        yield page("people.html", "chronicle/people.html.j2", people=people)
        yield page("search.html", "chronicle/search.html.j2")
        yield so_far.finder.page()
        yield page("records.html", "chronicle/records.html.j2", annals=annals, awards=won, records=records)
        yield page("replay.html", "chronicle/replay.html.j2", reels=so_far.reels, cast=cast)
        yield page("index.html", "chronicle/index.html.j2", sessions=so_far.listings, cast=cast, threads=so_far.threads)

    def _page(self, name: str, template: str, **context: Any) -> Page:
        shared = {"campaign": self._now.name, "ruleset": self._now.ruleset, "gm": self._gm, "figures": self._figures}
        shared |= {"luck": self.so_far.luck, "secrets": self._secrets}
        values = {**shared, **context, "site": self.so_far.site, "page": name}
        return Page(name, self._jinja.get_template(template).render(values))

    def _links(self, text: str) -> Links:
        mentions = [*self.so_far.book.mentions(text)][::-1]
        first = {mention.person.name: text[mention.start : mention.end] for mention in mentions}
        return {words: self.so_far.site.characters[name] for name, words in first.items()}

    def _with_files(self, files: dict[str, str], book: WhosWho) -> dict[str, str]:
        _name_files(files, [*(who.name for who in self._cast), *(person.name for person in book.met)])
        return files


def session_files(number: int) -> tuple[str, str]:
    return f"session-{number}.html", f"replay-{number}.js"


def _with_links(jinja: Environment, links: Callable[[str], Links]) -> Environment:
    """One in which names lead to their pages."""
    linking = jinja.overlay()
    linking.filters = jinja.filters | {
        "markdown": lambda text: note_html(text, links(text)),
        "linked": lambda text: linked_html(text, links(text)),
    }
    return linking


def _name_files(files: dict[str, str], names: Iterable[str]) -> None:
    """Plain ASCII, which every host, file system and link can carry."""
    for name in (name for name in names if name not in files):
        slug = "-".join(re.findall("[a-z0-9]+", name_key(name).replace("'", "")))[:40]
        is_free = slug and f"character-{slug}.html" not in files.values()
        files[name] = f"character-{slug if is_free else f'{slug}_{len(files) + 1}'}.html"
