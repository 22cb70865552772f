"""A session as one picture for a chat. Its template draws the SVG; here words are fitted to it, and it is painted."""

import struct
import zlib
from functools import lru_cache
from math import ceil
from textwrap import wrap
from typing import Any, NamedTuple

from font_source_serif_pro import font_files_ttf
from jinja2 import Environment
from markupsafe import Markup, escape
from resvg_py import svg_to_bytes

from wotcampaign.campaign.recap.chapter import Heading
from wotcampaign.campaign.recap.highlights import Highlight
from wotcampaign.reports.recap import COLOPHON

# It comes with the program, so there are words on any machine. The machine's own fonts serve for other scripts.
FONT = "Source Serif Pro"
_FILES = [font_files_ttf[name] for name in ("SourceSerifPro", "SourceSerifProSemibold")]
_LEGIBLE = 36  # words shrink to fit, but are cut short before they get smaller than this


class Fitted(NamedTuple):
    lines: list[Markup]
    size: float


def picture(jinja: Environment, context: dict[str, Any]) -> bytes:
    template = jinja.get_template("picture.svg.j2")
    png = _paint(template.render(context, font=FONT, fit=fit, omens=_omens(context["session"])))
    # A comment before the closing chunk, by which it is told from a picture of the GM's own.
    comment = b"tEXtComment\0" + COLOPHON.encode()
    chunk = struct.pack(">I", len(comment) - 4) + comment + struct.pack(">I", zlib.crc32(comment))
    return png[:-12] + chunk + png[-12:]


def fit(text: str, size: float, width: float, most: int = 1, spacing: float = 0) -> Fitted:
    """At most `most` even lines, none wider than `width`. `spacing` is between letters, as a share of their size."""

    def ems(line: str) -> float:
        return _ems(line) + spacing * len(line)

    words = " ".join("".join(filter(_is_drawn, " ".join(text.split())[:400])).split()).replace(" ,", ",")
    if not words:
        return Fitted([], size)
    room = len(words) * width / (size * ems(words))  # letters to a line
    count, longest = min(most, ceil(len(words) / room)), max(int(room * max(size / _LEGIBLE, 1.2)), 2)
    widths = range(max(len(words) // count, *map(len, words.split())), longest)
    lines = wrap(words, next((letters for letters in widths if len(wrap(words, letters)) <= count), longest))
    if len(lines) > count:
        lines[count - 1 :] = [lines[count - 1].rstrip(" ,;:") + "…"]
    # Each line runs in the direction of its own words.
    drawn = [escape(line if line.isascii() else f"\u2068{line}\u2069") for line in lines]
    return Fitted(drawn, min(size, width / max(map(ems, lines))))


def _is_drawn(letter: str) -> bool:
    """No emoji: the painter may lose a line's other scripts as well when no one font has all of it."""
    is_emoji = "\u2600" <= letter <= "\u27bf" or "\U0001f000" <= letter <= "\U0001faff" or letter == "\ufe0f"
    return not is_emoji and (letter.isprintable() or letter in "\u200c\u200d\u2068\u2069")  # joiners and isolates


@lru_cache(maxsize=256)
def _ems(line: str) -> float:
    """Measured by drawing it, since only the painter knows which font another script will get."""
    text = f'<text y="40" font-size="40" font-weight="600" font-family="{FONT}">{escape(line)}</text>'
    png = _paint(f'<svg xmlns="http://www.w3.org/2000/svg">{text}</svg>')  # with no size, it is as wide as its words
    return int.from_bytes(png[16:20]) / 40


def _paint(svg: str) -> bytes:
    plain = all(
        letter < "\u0180" or letter in "’‘“”—–−…\u2068\u2069" for letter in svg
    )  # looking through the fonts takes time
    return bytes(svg_to_bytes(svg_string=svg, font_files=_FILES, skip_system_fonts=plain))


def _omens(session: Heading) -> list[Highlight]:
    """Those that are the best or the worst, and the first of a kind that is neither."""
    shown, kinds = [], set()
    for found in session.featured:
        if (omen := found.moment.roll and found.moment.roll.omen) and (found.label or omen not in kinds):
            shown.append(found)
            kinds.add(omen)
    return shown[:2]
