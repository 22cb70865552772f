"""A session as one chat message. Discord and WhatsApp share no escape, so it has no markup but a starred title."""

from collections.abc import Iterator
from typing import Any

from wotcampaign.campaign.recap.chapter import Chapter
from wotcampaign.campaign.recap.highlights import Highlight, one_in
from wotcampaign.campaign.statistics import Figures
from wotcampaign.reports.direction import isolated
from wotcampaign.reports.markdown import ADDRESS, no_mentions, note_text, quiet_address
from wotcampaign.reports.recap import COLOPHON
from wotcampaign.reports.templates import long_date
from wotcampaign.text import counted, listed, visible

LIMIT = 2000  # Discord's
_SIGNS = {"dark_ones_eyes": "👁️", "pattern": "✨", "Best moment": "⭐", "Worst moment": "💥"}
# What either app would act on becomes its look-alike, or is parted from what follows it.
_INERT = str.maketrans({"*": "∗", "_": "ˍ", "~": "∼", "`": "ˋ", "|": "∣", "\\": "∖", "<": "‹", "]": "]\u200b"})


def message(context: dict[str, Any]) -> str:
    """The paragraphs come in order of worth, so whatever there is no room for is left off the end."""
    chapter, ending = context["chapter"], f"\n\nThe whole story is in the attached page. {COLOPHON}"
    text = ""
    for gap, line in _lines(chapter, context["gist"]):
        if _length(text + gap + line + ending) >= LIMIT - 1:
            break
        text += gap + line
    return text + ending + "\n"


def _lines(chapter: Chapter, gist: str) -> Iterator[tuple[str, str]]:
    head, number = chapter.heading, f"Session {chapter.heading.number}"
    yield "", f"*{_plain(head.title, 100)}*"
    yield "\n", " · ".join(["🎲 " + _plain(chapter.after.name, 60), *{number} - {head.title}, long_date(head.date)])
    if chapter.cast:
        yield "\n", f"With {_plain(listed(who.name for who in chapter.cast), 150)}"
    if brief := note_text(head.summary, addresses=True) if head.summary else gist:
        yield "\n\n", f"📜 {_plain(brief, 400)}"
    rolls = [found for found in head.featured if found.moment.roll and (found.label or found.moment.roll.omen)]
    for found in rolls[:4]:
        yield "\n\n", _roll(found)
    for found in head.highlights if head.summary else ():  # with none, the gist has told them
        if found.moment.type == "status_changed":
            yield "\n\n", f"🕯️ {_plain(found.text, 160)}"
    for place, card in enumerate(card for card in chapter.cards if card.present and chapter.rolls):
        yield "\n" if place else "\n\n🍀 Luck\n", f"• {_plain(card.sheet.name, 40)}: {_luck(card.figures)}"
    for place, thread in enumerate(reversed(chapter.threads[-3:])):
        yield "\n" if place else "\n\n🧵 Still open\n", f"• {_plain(thread.text, 140)}"


def _luck(figures: Figures | None) -> str:
    if not figures or not (fortune := figures.fortune):
        return "no dice in the open" if figures else "no rolls"
    veiled = f", besides {counted(figures.line.veiled, 'veiled roll')}" * bool(figures.line.veiled)
    return fortune.verdict + f" ({fortune.rank_words}{fortune.other_words})" * bool(fortune.lead.lean) + veiled


def _roll(found: Highlight) -> str:
    moment, roll = found.moment, found.moment.roll
    assert roll
    sign = _SIGNS.get(roll.tone) or _SIGNS.get(found.label, "⭐")
    title = ": ".join(filter(None, (found.label, roll.omen and _plain(roll.omen.label, 40) + "!")))
    who = _plain(moment.character or "", 40) + (f" — {_plain(found.about, 110)}" if found.about else "")
    faces = " ".join(str(face) if kept else f"({face})" for face, kept in roll.faces)
    result = roll.verdict.lower() + " by ruling" * roll.ruled if roll.outcome else "result veiled" * roll.veiled
    total = None if roll.total is None else f"total {roll.total}"
    told = filter(None, (_plain(roll.attempt, 60), faces and f"dice {faces}", total, _plain(result, 50), one_in(roll)))
    return f"{sign} {title}\n▸ {who}\n▸ {' · '.join(told)}"


def _plain(text: str, most: int) -> str:
    """Users' words on one line, cut to length, that format nothing and mention nobody. An address stays whole."""
    line = " ".join(visible(text).split())
    parts = ADDRESS.split(line)
    parts[::2] = (isolated(no_mentions(words.translate(_INERT))) for words in parts[::2])
    parts[1::2] = map(quiet_address, parts[1::2])
    if _length(line := "".join(parts)) <= most:
        return line
    cut = line.encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")
    cut = cut.rpartition(" ")[0] or cut
    return cut + "\u2069" * (cut.count("\u2068") - cut.count("\u2069")) + "…"


def _length(text: str) -> int:
    """As the strictest counter has it, where an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
