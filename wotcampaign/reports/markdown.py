"""Users' Markdown, made safe for a page, and safe to paste into Discord or Obsidian."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from wotcampaign.text import any_word, visible

Links = dict[str, str]  # addresses, by the words that lead to them

# What CommonMark, Discord or Obsidian would act on: anywhere in a line, then only at its start.
# A last "!" would turn a link that follows it into an image.
_SYNTAX = re.compile(r"[\\`*_~|<>\[\]#$^]|&(?=#?\w+;)|=(?==)|(?<=[=%])[=%]|!$")
_OPENER = re.compile(r"^( ?\d+(?=[.)](?: |$))| ?(?=[-+=](?!\d)))")
# A web or mail address, without the punctuation that follows it.
ADDRESS = re.compile(
    r"""(https?://(?:[^\s<>()\[\]`|\\]|\([\w%-]*\))+(?<![.,;:!?'"’”*~…])"""
    r"|(?<![\w.+-])[\w.+-]+@(?!everyone|here)[a-z0-9-]+(?:\.[a-z0-9-]+)+)",
    re.IGNORECASE,
)
_EVERYONE = re.compile("@(?=everyone|here)")


class _Notes(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A page travels alone, so only a full address can lead anywhere."""
        return url.lower().startswith(("https://", "http://", "mailto:"))


_NOTES = _Notes("commonmark", {"html": False, "breaks": True}).enable("strikethrough")
_NO_REFERENCES = _Notes("commonmark", _NOTES.options).enable("strikethrough").disable("reference")


def note_html(text: str, links: Links | None = None) -> Markup:
    tokens = _parse(text)
    if links or "://" in text:
        tokens = [t.copy(children=t.children and list(_linked(_tappable(t.children), links or {}))) for t in tokens]
    return Markup(_NOTES.renderer.render(tokens, _NOTES.options, {}))


def linked_html(text: str, links: Links | None = None) -> Markup:
    """Plain text, with no formatting of its own."""
    if not links and "://" not in text:
        return escape(visible(text))
    tokens = list(_linked(_tappable([Token("text", "", 0, content=visible(text))]), links or {}))
    return Markup(_NOTES.renderer.render([Token("inline", "", 0, children=tokens)], _NOTES.options, {}))


def note_markdown(text: str) -> Markup:
    """The note written out again with its own formatting, and with everything else as plain text."""
    return Markup(_blocks(SyntaxTreeNode(_parse(text))))


def note_text(text: str, addresses: bool = False) -> str:
    """Just the words, for where a note must fit on a line. With `addresses`, each link's follows it."""
    tokens = [child for token in _parse(text) for child in token.children or [token]]
    ends = (place for place, token in enumerate(tokens) if token.type == "link_close")
    for start in (token for token in tokens if addresses and token.type == "link_open"):
        tokens[next(ends)] = Token("text", "", 0, content=f" ({start.attrs['href']})" * (start.markup != "autolink"))
    return " ".join("".join(token.content or " " * (token.block or "break" in token.type) for token in tokens).split())


def literal(text: str, links: bool = True) -> str:
    """Plain text as one line of Markdown that shows just that text. An address in it is left whole, as a link."""
    line = re.sub(r"\s+", " ", visible(text))
    parts = ADDRESS.split(line) if links else [line]
    parts[::2] = (no_mentions(_SYNTAX.sub(r"\\\g<0>", words)) for words in parts[::2])
    parts[1::2] = (f"<{quiet_address(address)}>" for address in parts[1::2])
    return _OPENER.sub(r"\1\\", "".join(parts))


def no_mentions(text: str) -> str:
    # Discord pings through a backslash, but not through a zero-width space.
    return text.replace("@", "@\u200b")


def quiet_address(address: str) -> str:
    """Inside a link, only the two words that call a whole channel could ping."""
    return _EVERYONE.sub("%40", address)


@lru_cache(maxsize=256)
def _parse(text: str) -> list[Token]:
    """Shared: read them, never change them."""
    tokens = _NOTES.parse(text := visible(text.replace("\r\n", "\n")))
    # A reference's address is written out at each use, so a short note could make a huge page.
    written = sum(
        len(str(value)) for token in tokens for child in token.children or () for value in child.attrs.values()
    )
    if written > 10 * len(text):
        tokens = _NO_REFERENCES.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):  # the page's outline is not the note's to change
            token.tag, token.attrs = "p", {"class": "lead-in"} if token.nesting > 0 else {}
        if token.children:
            token.children = [part for child in token.children for part in _unloaded(child)]
    return tokens


def _tappable(tokens: list[Token]) -> Iterator[Token]:
    """A bare web address becomes a link."""
    inside = 0
    for token in tokens:
        inside += token.nesting * (token.tag == "a")
        if token.type != "text" or inside:
            yield token
            continue
        for place, part in enumerate(ADDRESS.split(token.content)):
            is_web = place % 2 and _NOTES.validateLink(part)
            yield from _link(part, {"href": part}) if is_web else [Token("text", "", 0, content=part)]


def _linked(tokens: Iterable[Token], links: Links) -> Iterator[Token]:
    """Each name is linked where it first stands, and is then taken out of `links`."""
    inside = 0
    for token in tokens:
        inside += token.nesting * (token.tag == "a")
        rest = token.content
        while token.type == "text" and not inside and links and (found := any_word(links).search(rest)):
            yield Token("text", "", 0, content=rest[: found.start()])
            yield from _link(found[0], {"href": links.pop(found[0]), "class": "name"})
            rest = rest[found.end() :]
        yield token if rest == token.content else Token("text", "", 0, content=rest)


def _link(text: str, attributes: dict[str, str | int | float]) -> list[Token]:
    return [
        Token("link_open", "a", 1, attrs=attributes),
        Token("text", "", 0, content=text),
        Token("link_close", "a", -1),
    ]


def _unloaded(token: Token) -> list[Token]:
    """An image becomes a link to it, so that opening a page fetches nothing."""
    return _link(token.content or "picture", {"href": token.attrs["src"]}) if token.type == "image" else [token]


def _blocks(parent: SyntaxTreeNode, gap: str = "\n\n") -> str:
    return gap.join(map(_write, parent.children))


def _in_link(node: SyntaxTreeNode) -> bool:
    return node.parent is not None and (node.parent.type == "link" or _in_link(node.parent))


def _write(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return literal(node.content, links=not _in_link(node))
        case "softbreak" | "hardbreak":
            return "  \n"
        case "em" | "strong" | "s" | "heading":
            mark = {"em": "*", "s": "~~"}.get(node.type, "**")
            return f"{mark}{_blocks(node, '')}{mark}"
        case "link" if node.markup == "autolink":
            return f"<{quiet_address(str(node.attrs['href']).removeprefix('mailto:'))}>"
        case "link":
            return f"[{_blocks(node, '')}](<{quiet_address(str(node.attrs['href']))}>)"
        case "code_inline":
            pad = " " if "`" in node.content else ""
            return f"{node.markup}{pad}{no_mentions(node.content)}{pad}{node.markup}"
        case "fence" | "code_block":  # with no language: Obsidian's plugins run some of them
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.content))])
            return f"{fence}\n{no_mentions(node.content.rstrip())}\n{fence}"
        case "hr":
            return "⁂"
        case "blockquote":
            return indent(_blocks(node), "> ", lambda _: True)
        case "bullet_list" | "ordered_list":
            return _blocks(node, "\n")
        case "list_item":
            bullet = f"{node.info}. " if node.info else "- "
            return bullet + indent(_blocks(node, "\n"), " " * len(bullet)).lstrip()
    return _blocks(node, "")
