"""A text file of lines, as a GM writes one: with headings, bullets and wrapped paragraphs."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wotcampaign.campaign.marks import find_mark
from wotcampaign.text import quoted

_BULLET = re.compile(r"(?:(?:[-*•]|\d+[.)])\s+(?:\[ \]\s+)?)?(?:(?:wot\s+)?prep\s+(?:add\s+)?)?", re.IGNORECASE)
_SECRECY = re.compile(r"\b(?:secre|hidden|private|spoiler|behind the screen)", re.IGNORECASE)


class Item(NamedTuple):
    number: int  # of its first line in the file
    text: str
    doubt: str  # why it may be meant as a secret though it does not say so


def outline(text: str, is_command: Callable[[str], bool]) -> list[Item]:
    items: list[Item] = []
    for number, indent, line, doubt in _lines(text):
        if indent and items and not is_command(line) and not re.search(r"\d", line):  # the line above goes on
            items[-1] = items[-1]._replace(text=f"{items[-1].text} {line}", doubt=items[-1].doubt or doubt)
        else:
            items.append(Item(number, line, doubt))
    return items


def _lines(text: str) -> Iterator[tuple[int, bool, str, str]]:
    """Each with whether it is indented under another, and has no bullet of its own."""
    above: list[tuple[int, str]] = []  # what it stands under: a depth, and the words if they speak of secrecy
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not (bare := written.strip()):
            continue
        hashes = len(bare) - len(bare.lstrip("#"))
        depth = hashes - 100 if hashes else len(written.expandtabs()) - len(written.expandtabs().lstrip())
        line, above = _BULLET.sub("", bare, 1), [each for each in above if each[0] < depth]
        doubts = [f"it stands under {quoted(words)}" for _, words in above if words]
        doubts += ["what follows its # may be an aside"] * (" # " in line)
        if not hashes:
            yield number, line == bare and any(at >= 0 for at, _ in above), line, "".join(doubts[:1])
        secret = find_mark(line) or (_SECRECY.search(line) if hashes else _SECRECY.match(line))
        above.append((depth, line if secret else ""))
