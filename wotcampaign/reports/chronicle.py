"""The whole campaign as the pages of a static site, made one chapter at a time."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from jinja2 import Environment

from wotcampaign.campaign.recap.annals import Annals
from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.recap.honours import ESTABLISHED, awards
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.statistics import Statistics
from wotcampaign.reports.luck import Luck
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


def chronicle_pages(
    jinja: Environment, chapters: Iterable[Chapter], titles: dict[int, str], now: Sheets, figures: Statistics, gm: bool
) -> Iterator[Page]:
    cast = list(now.characters.values())
    site = Site(titles, _file_names(character.name for character in cast))
    annals, luck, replay, listings = Annals(), Luck(), Replay(jinja), []

    def page(name: str, template: str, **context: Any) -> Page:
        shared = {"campaign": now.name, "ruleset": now.ruleset, "gm": gm, "figures": figures, "luck": luck}
        return Page(name, jinja.get_template(template).render({**shared, **context, "site": site, "page": name}))

    numbers, previously = list(titles), None
    for chapter, following in zip(chapters, [*numbers[1:], None], strict=True):
        head, context = chapter.heading, recap_context(chapter, previously, gm)
        yield page(f"session-{head.number}.html", "recap.html.j2", **context, following=following)
        yield replay.add(chapter)
        annals.add(chapter)
        luck.add(chapter.moments)
        best = next((found.text for found in head.highlights if found.moment.roll), None)
        rolls = chapter.figures.table.rolls
        listings.append(
            Listing(
                head.number,
                head.title,
                head.date,
                head.summary or (None if best else head.last_words),
                best,
                rolls,
                context["luck"].seal(),
            )
        )
        previously = head

    records = annals.book.records() if figures.table.rolls >= ESTABLISHED else []
    won = [award for award in awards(figures, annals.book) if award.key not in {record.key for record in records}]
    own_figures = {own.figures.name: own for own in figures.characters if own.has_sheet}
    for character in {who.name: who for who in cast}.values():  # namesakes, which an old log may hold, share a page
        life, own = annals.lives[character.name], own_figures.get(character.name)
        honours = [honour for honour in (*won, *records) if character.name in honour.holders]
        yield page(
            site.characters[character.name],
            "chronicle/character.html.j2",
            character=character,
            life=life,
            own=own,
            honours=honours,
        )
    yield page("records.html", "chronicle/records.html.j2", annals=annals, awards=won, records=records)
    yield page("replay.html", "chronicle/replay.html.j2", reels=replay.reels, cast=cast)
    yield page("index.html", "chronicle/index.html.j2", sessions=listings, cast=cast, threads=chapter.threads)


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """Plain ASCII, which every host, file system and link can carry."""
    taken: dict[str, str] = {}
    for place, name in enumerate(dict.fromkeys(names), 1):
        slug = "-".join(re.findall("[a-z0-9]+", name_key(name).replace("'", "")))[:40]
        taken[slug if slug and slug not in taken else f"{slug}_{place}"] = name
    return {name: f"character-{slug}.html" for slug, name in taken.items()}
