"""What is made for sharing: recaps and the chronicle. Both are the players' view unless `gm` is given."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wotcampaign.app.base import Base
from wotcampaign.app.view import View
from wotcampaign.campaign.events import end_of, start_of
from wotcampaign.campaign.recap.chapter import Chapter, Heading, heading, read_chapter, session_title
from wotcampaign.campaign.recap.highlights import Highlight
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.statistics import statistics
from wotcampaign.campaign.tally import Tally
from wotcampaign.errors import CampaignError
from wotcampaign.text import quoted

if TYPE_CHECKING:
    from wotcampaign.reports.recap import Page


class Publishing(Base):
    def highlights(self, session: int | None = None, *, players: bool = False) -> list[Highlight]:
        """The rarest rolls and the starred moments of a session: by default, of the latest."""
        view = self.view(players)
        return _heading(view, _number(view, session)).highlights

    def recap(
        self, session: int | None = None, *, format: str = "html", gm: bool = False, templates: Path | str | None = None
    ) -> "Page":
        """One session, by default the latest, as the text of a single file and a name for it."""
        from wotcampaign.reports.recap import FORMATS, Page, recap_context
        from wotcampaign.reports.templates import drawing

        if format not in FORMATS:
            raise CampaignError(f"There is no format {quoted(format)}.", f"Choose {' or '.join(FORMATS)}.")
        view = self.view(players=not gm)
        number = _number(view, session)
        chapter = _chapter(view, number, view.sheets(start_of(number)), view.tally(start_of(number)))
        previous = view.previous_session(number)
        context = recap_context(chapter, None if previous is None else _heading(view, previous), gm)
        with drawing(templates, markdown=format == "md") as jinja:
            text = jinja.get_template(f"recap.{format}.j2").render(context)
        return Page(f"session-{number}{'-gm' if gm else ''}.{format}", text)

    def chronicle(
        self,
        folder: Path | str,
        *,
        gm: bool = False,
        templates: Path | str | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> list[Path]:
        """Write the whole campaign as a static site, and return its files. `progress` is told of the rolls done."""
        from wotcampaign.reports.chronicle import chronicle_pages
        from wotcampaign.reports.site import write_site
        from wotcampaign.reports.templates import drawing

        view = self.view(players=not gm)
        titles = {opening.session: session_title(opening) for opening in view.openings()}

        def chapters() -> Iterator[Chapter]:
            sheets, tally = Sheets(), Tally()
            for number in titles:
                yield (chapter := _chapter(view, number, sheets, tally))
                if progress:
                    progress(chapter.figures.table.rolls)

        with drawing(templates) as jinja:
            figures = statistics(view.tally(), view.now)
            return write_site(Path(folder), chronicle_pages(jinja, chapters(), titles, view.now, figures, gm))


def _number(view: View, session: int | None) -> int:
    return view.now.session if session is None else view.opening(session).session


def _heading(view: View, session: int) -> Heading:
    return heading(list(view.moments(session, session)))


def _chapter(view: View, session: int, sheets: Sheets, tally: Tally) -> Chapter:
    return read_chapter(view.teller, view.story.entries(start_of(session), end_of(session)), sheets, tally)
