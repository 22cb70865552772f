"""One session as a page. docs/recaps.md documents the context, which users' own templates rely on."""

from collections import defaultdict
from typing import Any, NamedTuple

from wotcampaign.campaign.recap.beats import beats
from wotcampaign.campaign.recap.chapter import Chapter, Heading
from wotcampaign.reports.luck import Luck

FORMATS = ("html", "md")


class Page(NamedTuple):
    name: str  # a file name
    text: str


def recap_context(chapter: Chapter, previously: Heading | None, gm: bool) -> dict[str, Any]:
    marks = defaultdict[str, list[str]](list)
    for honour in chapter.milestones:
        for moment in filter(None, honour.holders.values()):
            marks[moment.anchor].append(honour.title)
    return {
        "campaign": chapter.after.name,
        "ruleset": chapter.after.ruleset,
        "gm": gm,
        "site": None,
        "chapter": chapter,
        "session": chapter.heading,
        "previously": previously,
        "marks": dict(marks),
        "luck": Luck().add(chapter.moments),
        "beats": beats,
    }
