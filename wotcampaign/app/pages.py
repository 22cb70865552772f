"""What is made for sharing: recaps and the chronicle, from one audience's View."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment

from wotcampaign import files
from wotcampaign.app.view import View
from wotcampaign.campaign.recap.chapter import Chapter, Heading, session_title
from wotcampaign.errors import CampaignError
from wotcampaign.reports.chronicle import Has, chronicle_pages
from wotcampaign.reports.recap import COLOPHON, FORMATS, Page, recap_context
from wotcampaign.reports.site import SiteFolder
from wotcampaign.reports.templates import drawing
from wotcampaign.text import quoted


def recap(view: View, session: int | None = None, format: str = "html", templates: Path | str | None = None) -> Page:
    """One session, by default the latest, as the text of a single file and a name for it."""
    if format not in FORMATS:
        raise CampaignError(f"There is no format {quoted(format)}.", f"Choose {' or '.join(FORMATS)}.")
    context = session_context(view, session)
    with drawing(templates, markdown=format == "md") as jinja:
        text = jinja.get_template(f"recap.{format}.j2").render(context)
    return Page(f"session-{context['session'].number}{'' if view.players else '-gm'}.{format}", text)


def session_context(view: View, session: int | None) -> dict[str, Any]:
    number = view.state().sheets.session if session is None else session
    return recap_context(next(view.chapters(number)), view.previously(number, aloud=True), not view.players)


def save_recap(path: Path, text: str, replace: bool = False) -> None:
    if not replace:
        files.refuse_strangers(path, COLOPHON.encode())
    with files.whole(path) as draft:
        draft.write_bytes(signed(text))


def signed(text: str) -> bytes:
    """A recap with no colophon is given one unseen."""
    return (text if COLOPHON in text[-1000:] else f"{text}\n<!-- {COLOPHON} -->\n").encode()


def chronicle(
    view: View, folder: Path | str, templates: Path | str | None = None, progress: Callable[[int], object] | None = None
) -> list[Path]:
    """Write the whole campaign as a static site, and return its files. `progress` is told of the rolls done."""
    site = SiteFolder(Path(folder))
    with drawing(templates) as jinja:
        # A user's own templates can read anything, so none of their pages is known to be the same as before.
        return site.write(site_pages(view, jinja, progress, None if templates else site.has))


def site_pages(
    view: View, jinja: Environment, progress: Callable[[int], object] | None = None, has: Has | None = None
) -> Iterator[Page]:
    titles = {opening.session: session_title(opening) for opening in view.sessions()}

    def chapters() -> Iterator[tuple[Chapter, Heading]]:
        for chapter in view.chapters():
            yield chapter, chapter.heading if view.players else view.heading(chapter.heading.number, aloud=True)
            if progress:
                progress(chapter.figures.table.rolls)

    state = view.state()
    public = None if view.players else state.public
    return chronicle_pages(jinja, chapters(), titles, state.sheets, public, view.stats(), view.whos_who(), has)
