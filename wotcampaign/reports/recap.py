"""One session as a page. docs/recaps.md documents the context, which users' own templates rely on."""

from collections import defaultdict
from typing import Any, NamedTuple

from wotcampaign.campaign.recap.beats import beats
from wotcampaign.campaign.recap.chapter import Chapter, Heading
from wotcampaign.campaign.recap.highlights import farewells
from wotcampaign.reports.luck import Luck
from wotcampaign.text import counted, listed

FORMATS = ("html", "md")
COLOPHON = "Set down by wotcampaign."  # by which our files are told from the GM's own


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
        "gist": gist(chapter),
        "luck": Luck().add(chapter.moments),
        "beats": beats,
    }


def gist(chapter: Chapter) -> str:
    """What happened, for a session with no summary."""
    told = [moment for moment in chapter.moments if not moment.secret]
    scenes = [moment.text for moment in told if moment.type == "scene"]
    parts = [f"{counted(len(scenes), 'scene')}: {listed(scenes, most=6)}"] if scenes else []
    parts += [moment.text for moment in farewells(told)][:3]
    if (table := chapter.figures.table).rolls:
        known = [counted(table.told_successes, "success", "successes")] if table.line.outcomes else []
        known += [counted(table.line.veiled, "veiled result")] if table.line.veiled else []
        parts.append(counted(table.rolls, "roll") + f", with {listed(known)}" * bool(known))
    return " ".join(part if part.endswith(tuple(".!?…")) else f"{part}." for part in parts)
