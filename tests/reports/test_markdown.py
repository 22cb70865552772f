import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from wotcampaign.reports.markdown import literal, note_html, note_markdown, note_text

TRUSTING = MarkdownIt("commonmark", {"breaks": True}).enable("strikethrough")  # a reader that obeys raw HTML
SYNTAX = [*"\\`*_~|<>[]()#!&;=-+.:@1 a\n", "<b>", "&amp;", "![x](http://h/i)", "everyone", "```", "    ", "---"]
texts = st.lists(st.sampled_from(SYNTAX), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("note", "html"),
    [
        ("*so* **very**\n~~lost~~", "<p><em>so</em> <strong>very</strong><br />\n<s>lost</s></p>"),
        ("<b>bold</b>", "<p>&lt;b&gt;bold&lt;/b&gt;</p>"),
        ("![the map](https://h.invalid/m.png)", '<p><a href="https://h.invalid/m.png">the map</a></p>'),
        ("[go](javascript:x) [here](other.html)", "<p>[go](javascript:x) [here](other.html)</p>"),
        ("# Dawn", '<p class="lead-in">Dawn</p>'),
        ("a\x1b[2J", "<p>a\\x1b[2J</p>"),
    ],
)
def test_a_note_on_a_page(note, html):
    assert note_html(note).strip() == html


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts)
def test_plain_text_reads_back_as_itself(text):
    page = LexborHTMLParser(TRUSTING.render(literal(text)))
    assert {node.tag for node in page.css("body *")} <= {"p", "a"}
    assert all(link.text() in text for link in page.css("a"))
    assert page.body.text().replace("\u200b", "").split() == text.split()


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts)
@example("!![x](http://h/i)")
def test_a_note_in_markdown_loads_nothing_and_mentions_nobody(text):
    written = note_markdown(text)
    assert not LexborHTMLParser(TRUSTING.render(written)).css("img, b, h1, h2")
    assert "@" not in written.replace("@\u200b", "")


def test_a_note_in_markdown_keeps_its_formatting():
    note = "*So* **very** `odd`\nand [far](https://h.invalid/a_b)\n\n> quoted\n>\n> twice\n\n1. one\n2. two\n   - deep"
    assert TRUSTING.render(note_markdown(note)) == note_html(note)


def test_what_discord_and_obsidian_act_on_is_escaped():
    assert literal("||x|| [[x]] #x ==x== %%x%% $x$ <#1>") == (
        r"\|\|x\|\| \[\[x\]\] \#x \=\=x\=\= %\%x%\% \$x\$ \<\#1\>"
    )
    assert note_markdown("```dataviewjs\nrun()\n```") == "```\nrun()\n```"


def test_a_note_on_one_line():
    assert note_text("# Dawn\n\nThe *tide*\nturns.") == "Dawn The tide turns."


def test_repeated_reference_links_do_not_swell_a_note():
    assert 'href="https://h.invalid/m"' in note_html("[map] and [map]\n\n[map]: https://h.invalid/m")
    note = "[a] " * 2400 + "\n\n[a]: https://h.invalid/" + "m" * 10_000
    assert max(len(note_html(note)), len(note_markdown(note))) < 2 * len(note)


@pytest.mark.parametrize(
    ("note", "href"),
    [
        ("See https://example.org/old_tower#level_2.", "https://example.org/old_tower#level_2"),
        ("(https://example.org/wiki/Ford_(river))", "https://example.org/wiki/Ford_(river)"),
        ("At https://example.org/@old_tom, *soon*", "https://example.org/@old_tom"),
        ("<https://example.org/@old_tom>", "https://example.org/@old_tom"),
        ("[https://example.org/a_b](https://example.org/@a_b)", "https://example.org/@a_b"),
        ("Write to old_tom@example.org!", "mailto:old_tom@example.org"),
        ("https://example.org/@everyone", "https://example.org/%40everyone"),
    ],
)
def test_an_address_in_markdown_is_a_link_that_works(note, href):
    written = note_markdown(note)
    assert [link.attributes["href"] for link in LexborHTMLParser(TRUSTING.render(written)).css("a")] == [href]
    assert f"<{href.removeprefix('mailto:')}>" in written
