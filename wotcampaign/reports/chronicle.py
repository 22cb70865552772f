"""The whole campaign as the pages of a static site, made one chapter at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from jinja2 import Environment

from wotcampaign.campaign.recap.annals import Annals
from wotcampaign.campaign.recap.chapter import Chapter, Heading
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
from wotcampaign.reports.sources import digest, program
from wotcampaign.text import name_key

Has = Callable[[str, bytes], bool]  # whether a page of this name, drawn from these sources, is already written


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
    jinja: Environment,
    chapters: Iterable[tuple[Chapter, Heading]],
    titles: dict[int, str],
    now: Sheets,
    public: Sheets | None,
    figures: Statistics,
    book: WhosWho,
    has: Has | None = None,
) -> Iterator[Page]:
    """Each chapter comes with its heading as players know it. Only the GM's copy has `public` sheets beside `now`."""
    cast, site, gm = list(now.characters.values()), Site(titles, {}), public is not None
    secrets = {who.name: secret_marks(who, public) for who in cast}
    links = partial(_links, book, site)
    jinja = _with_links(jinja, links)
    annals, luck, replay, finder, listings, reels = Annals(), Luck(), Replay(jinja, now), Finder(), [], []

    def page(name: str, template: str, **context: Any) -> Page:
        shared = {"campaign": now.name, "ruleset": now.ruleset, "gm": gm, "figures": figures, "luck": luck}
        shared["secrets"] = secrets
        return Page(name, jinja.get_template(template).render({**shared, **context, "site": site, "page": name}))

    numbers, previously = list(titles), None
    for (chapter, head), following in zip(chapters, [*numbers[1:], None], strict=True):
        book.add(chapter.moments)
        _name_files(site, [*(character.name for character in cast), *(person.name for person in book.met)])
        finder.add_session(chapter)
        context, sources = recap_context(chapter, previously, gm), b""
        if has:
            names = [(name := now.characters[key].name, site.characters[name]) for key in chapter.after.characters]
            linked = [links(text) for text in _prose(chapter, previously)]
            sources = digest(chapter, previously, program(), following, following and titles[following], names, linked)
        if not (has and has(f"session-{head.number}.html", sources)):
            yield page(f"session-{head.number}.html", "recap.html.j2", **context, following=following)
        if not (has and has(f"replay-{head.number}.js", sources)):
            yield Page(f"replay-{head.number}.js", replay.reel(chapter))
        reels.append({"session": head.number, "title": chapter.heading.title, "steps": len(chapter.moments)})
        annals.add(chapter)
        luck.add(chapter.moments)
        best = next((found.text for found in (*head.highlights, *head.extremes) if found.moment.roll), None)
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
    sheets = {who.name: who for who in cast}  # namesakes, which an old log may hold, share a page
    people = sorted(
        book.met.items(), key=lambda pair: (pair[0].npc and name_key(pair[0].name.removeprefix("The "))) or ""
    )
    for person, appearances in people:
        name, about = site.characters[person.name], {"person": person, "appearances": appearances}
        finder.add_person(name, person, character := sheets.get(person.name))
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
    yield finder.page()
    yield page("records.html", "chronicle/records.html.j2", annals=annals, awards=won, records=records)
    yield page("replay.html", "chronicle/replay.html.j2", reels=reels, cast=cast)
    yield page("index.html", "chronicle/index.html.j2", sessions=listings, cast=cast, threads=chapter.threads)


def _links(book: WhosWho, site: Site, text: str) -> Links:
    first = {mention.person.name: text[mention.start : mention.end] for mention in [*book.mentions(text)][::-1]}
    return {words: site.characters[name] for name, words in first.items()}


def _prose(chapter: Chapter, previously: Heading | None) -> Iterator[str]:
    """Every text on a session's pages in which names can be links."""
    recalled = (previously.summary, previously.last_words) if previously else ()
    told = (text for moment in chapter.moments for text in (moment.note, vars(moment.event).get("text")))
    return filter(None, (chapter.heading.summary, *recalled, *told))


def _with_links(jinja: Environment, links: Callable[[str], Links]) -> Environment:
    """One in which names lead to their pages."""
    linking = jinja.overlay()
    linking.filters = jinja.filters | {
        "markdown": lambda text: note_html(text, links(text)),
        "linked": lambda text: linked_html(text, links(text)),
    }
    return linking


def _name_files(site: Site, names: Iterable[str]) -> None:
    """Plain ASCII, which every host, file system and link can carry."""
    files = site.characters
    for name in (name for name in names if name not in files):
        slug = "-".join(re.findall("[a-z0-9]+", name_key(name).replace("'", "")))[:40]
        is_free = slug and f"character-{slug}.html" not in files.values()
        files[name] = f"character-{slug if is_free else f'{slug}_{len(files) + 1}'}.html"
