"""One session's recap, from one audience's View."""

from pathlib import Path
from typing import Any

from wotcampaign import files
from wotcampaign.app.view import View
from wotcampaign.errors import CampaignError
from wotcampaign.reports.recap import COLOPHON, FORMATS, Page, recap_context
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
    files.write(path, [signed(text)])


def signed(text: str) -> bytes:
    """A recap with no colophon is given one unseen."""
    return (text if COLOPHON in text[-1000:] else f"{text}\n<!-- {COLOPHON} -->\n").encode()
