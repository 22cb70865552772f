"""Drawing the chronicle: all of it, or only what follows a bookmark that the last drawing left."""

import pickle
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment

from wotcampaign.app.history import History
from wotcampaign.app.review import public_reach
from wotcampaign.app.view import View
from wotcampaign.campaign.places import start_of
from wotcampaign.campaign.recap.chapter import session_title
from wotcampaign.reports.chronicle import Chronicle, Site, SoFar, session_files
from wotcampaign.reports.recap import Page
from wotcampaign.reports.site import SiteFolder
from wotcampaign.reports.templates import drawing
from wotcampaign.store.log import Tip

Progress = Callable[[int], object]  # told how many more rolls are done


class Bookmark(NamedTuple):
    """It lies before the latest session, whose page will change when there is a next one to lead to."""

    tip: Tip
    session: int
    so_far: bytes


class Edition:
    def __init__(self, history: History, jinja: Environment, bookmark: Bookmark | None = None) -> None:
        """A bookmark is only for the players' chronicle, drawn with the templates that ship."""
        self._history, self._view = history, (view := View(history))
        titles, state = {opening.session: session_title(opening) for opening in view.sessions()}, view.state()
        public, so_far = None if view.players else state.public, SoFar(Site(titles, {}), view.whos_who())
        self._chronicle = Chronicle(jinja, state.sheets, public, view.stats(), so_far)
        if bookmark and public_reach(history, bookmark.tip) >= start_of(bookmark.session):
            self._chronicle.resume(pickle.loads(bookmark.so_far))
        self.kept = self._drawn()  # the pages that stand as they were
        self.bookmark, self.covered = bookmark, self.kept  # once the pages are drawn: the next, and the pages before it

    def pages(self, progress: Progress = lambda rolls: None) -> Iterator[Page]:
        view, story, so_far = self._view, self._history.story, self._chronicle.so_far
        progress(sum(listing.rolls for listing in so_far.listings))
        numbers = list(so_far.site.sessions)[len(so_far.listings) :]
        for chapter, (number, following) in zip(view.chapters(numbers[0]), pairwise([*numbers, None]), strict=True):
            if following is None and view.players:
                tip = story.now, self._history.row(story.now).hash
                self.bookmark, self.covered = Bookmark(tip, numbers[-1], pickle.dumps(so_far)), self._drawn()
            head = chapter.heading if view.players else view.heading(number, aloud=True)
            yield from self._chronicle.session_pages(chapter, head, following)
            progress(chapter.figures.table.rolls)
        yield from self._chronicle.other_pages()

    def _drawn(self) -> list[str]:
        return [name for listing in self._chronicle.so_far.listings for name in session_files(listing.number)]


def write_chronicle(
    history: History, folder: Path | str, templates: Path | str | None = None, progress: Progress | None = None
) -> list[Path]:
    """Write the whole campaign as a static site, and return its files."""
    # A user's own templates can read anything, and the GM's pages must leave no secret in a cache.
    site, keeps = SiteFolder(Path(folder)), history.players and not templates
    with drawing(templates) as jinja:
        edition = Edition(history, jinja, site.recall() if keeps else None)
        written = site.write(edition.pages(progress or (lambda rolls: None)), edition.kept)
    if keeps:
        site.remember(edition.bookmark, edition.covered)
    return written
