"""Users' Markdown, made safe for a page, and safe to paste into Discord or Obsidian."""

import re
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from wotcampaign.text import visible

# What CommonMark, Discord or Obsidian would act on: anywhere in a line, then only at its start.
# A last "!" would turn a link that follows it into an image.
_SYNTAX = re.compile(r"[\\`*_~|<>\[\]#$^]|&(?=#?\w+;)|=(?==)|(?<=[=%])[=%]|!$")
_OPENER = re.compile(r"^( ?\d+(?=[.)](?: |$))| ?(?=[-+=](?!\d)))")


class _Notes(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A page travels alone, so only a full address can lead anywhere."""
        return url.lower().startswith(("https://", "http://", "mailto:"))


_NOTES = _Notes("commonmark", {"html": False, "breaks": True}).enable("strikethrough")
_NO_REFERENCES = _Notes("commonmark", _NOTES.options).enable("strikethrough").disable("reference")


def note_html(text: str) -> Markup:
    return Markup(_NOTES.renderer.render(_parse(text), _NOTES.options, {}))


def note_markdown(text: str) -> Markup:
    """The note written out again with its own formatting, and with everything else as plain text."""
    return Markup(_blocks(SyntaxTreeNode(_parse(text))))


def note_text(text: str) -> str:
    """Just the words, for where a note must fit on a line."""
    tokens = (child for token in _parse(text) for child in token.children or [token])
    return " ".join("".join(token.content or " " * (token.block or "break" in token.type) for token in tokens).split())


def literal(text: str) -> str:
    """Plain text as one line of Markdown that shows just that text."""
    line = re.sub(r"\s+", " ", visible(text))
    return _no_mentions(_OPENER.sub(r"\1\\", _SYNTAX.sub(r"\\\g<0>", line)))


def _no_mentions(text: str) -> str:
    # Discord pings through a backslash, but not through a zero-width space.
    return text.replace("@", "@\u200b")


def _parse(text: str) -> list[Token]:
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


def _unloaded(token: Token) -> list[Token]:
    """An image becomes a link to it, so that opening a page fetches nothing."""
    if token.type != "image":
        return [token]
    return [
        Token("link_open", "a", 1, attrs={"href": token.attrs["src"]}),
        Token("text", "", 0, content=token.content or "picture"),
        Token("link_close", "a", -1),
    ]


def _blocks(parent: SyntaxTreeNode, gap: str = "\n\n") -> str:
    return gap.join(map(_write, parent.children))


def _write(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return literal(node.content)
        case "softbreak" | "hardbreak":
            return "  \n"
        case "em" | "strong" | "s" | "heading":
            mark = {"em": "*", "s": "~~"}.get(node.type, "**")
            return f"{mark}{_blocks(node, '')}{mark}"
        case "link":
            return f"[{_blocks(node, '')}](<{str(node.attrs['href']).replace('@', '%40')}>)"
        case "code_inline":
            pad = " " if "`" in node.content else ""
            return f"{node.markup}{pad}{_no_mentions(node.content)}{pad}{node.markup}"
        case "fence" | "code_block":  # with no language: Obsidian's plugins run some of them
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.content))])
            return f"{fence}\n{_no_mentions(node.content.rstrip())}\n{fence}"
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
