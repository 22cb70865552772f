"""A digest of all that a session's pages are drawn from, which tells whether a page or a post is out of date.

It is written into the pages, so it is made of nothing but what their audience is handed.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2
import markdown_it
from pydantic_core import to_json

from wotcampaign import files
from wotcampaign.campaign.recap.chapter import Chapter


def digest(chapter: Chapter, *surroundings: object) -> bytes:
    """The rest of a chapter is worked out from these parts of it."""
    drawn = [chapter.sheets.get(moment.anchor) for moment in chapter.moments if moment.changes]
    people = chapter.before, chapter.after, chapter.public, drawn, chapter.cast, chapter.absent
    parts = chapter.moments, people, chapter.threads, chapter.milestones, chapter.awards
    return sha256(to_json((parts, surroundings))).digest()


@cache
def program() -> str:
    code = Path(files.__file__).parent.rglob("*.py")
    templates = (path for path in files.bundled("templates").rglob("*") if path.is_file())
    libraries = f"{jinja2.__version__} {markdown_it.__version__}".encode()
    return sha256(libraries + b"".join(path.read_bytes() for path in (*sorted(code), *sorted(templates)))).hexdigest()
