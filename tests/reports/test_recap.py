import webbrowser
from pathlib import Path

import icepool
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.reports.tales import tale
from wotcampaign.store.story import Story


def page(campaign, session=None, **options):
    return LexborHTMLParser(campaign.recap(session, **options).text)


def words(parent, selector):
    return [" ".join(node.text().split()) for node in parent.css(selector)]


def test_the_parts_come_in_order(tmp_path):
    with tale(tmp_path / "tale.wot", "wot") as campaign:
        recap = page(campaign, 3)
        assert words(page(campaign, 2), ".previously .prose") == ["They crossed."]
    assert words(recap, "h1, time") == ["Chapter 3", "6 March 2026"]
    assert words(recap, ".cast li") == ["Mara Venn Sam", "Jain Sam", "Ilse al’Korr Sam"]
    assert words(recap, "h2") == [
        *("Highlights", "One by one", "Previously · Chapter 2", "The story"),
        *("Open threads", "Honours", "The figures"),
    ]
    assert words(recap, ".threads .label") == ["Since session 1", "New this session"]


def test_kept_dice_stand_apart_and_the_roll_says_what_applied(vale):
    vale.set_conditions("Ysolde", "Cursed=-2tiers")
    vale.roll("Ysolde", "Body", 11, dice="16254")
    roll = page(vale).css_first("#story .roll")
    assert [(die.attributes["href"], "class" in die.attributes) for die in roll.css(".dice use")] == [
        *(("#die-6", False), ("#die-5", False), ("#die-4", False)),
        *(("#die-1", True), ("#die-2", True)),
    ]
    assert words(roll, ".throw, .small-print") == ["Body (Trained) 15 vs Standard T11 (+4)", "Cursed: 2 tiers down"]


def test_crits_catastrophes_and_omens_each_have_their_own_emblem_and_words(vale):
    for target, dice in ((11, "66611"), (20, "12312"), (11, "11111"), (11, "66666")):
        vale.roll("Bran", "Body", target, dice=dice)
    story = page(vale).css_first("#story")
    assert [use.attributes["href"] for use in story.css(".roll .verdict use")] == ["#i-critical", "#i-catastrophe"]
    assert words(story, ".omen-name") == ["The Dark One’s eyes", "Guided by the Pattern"]
    assert words(story, ".omen-odds") == ["Five ones · 1 in 7,776", "Five sixes · 1 in 7,776"]


def test_the_charts_say_what_an_independent_count_gives(vale):
    hands = ["65421", "11234", "66611", "33322"]
    for hand in hands:
        vale.roll("Bran", "Body", 11, dice=hand)
    kept = icepool.d6.pool(5).highest(3).sum()
    pips = [sum(sorted(map(int, hand))[2:]) - kept.mean() for hand in hands]
    running = [round(sum(pips[:n])) for n in range(5)]
    luck, outcomes, faces = (chart.attributes["aria-label"] for chart in page(vale).css(".chart svg[role=img]"))
    said = f"Bran was at best {max(running):+} and at worst {min(running):+}, and ended at {running[-1]:+} pips"
    assert luck == said.replace("-", "−")
    assert (
        f"Mixed 2, expected {float(4 * ((kept >= 7).probability(True) - (kept >= 11).probability(True))):.1f}"
        in outcomes
    )
    assert all(f"face {face}, {''.join(hands).count(face)} time" in faces for face in "123456")


def test_a_session_with_no_rolls_has_no_empty_parts(mist):
    assert words(page(mist), "h2, .quiet") == ["The story", "Nothing has been set down for this session yet."]
    mist.note("They talk all night.")
    assert words(page(mist), "h2, .quiet") == ["The story", "Not a die was thrown."]


def test_the_gms_copy_says_so_and_marks_each_secret(mist):
    mist.note("The miller did it.", secret=True)
    recap = page(mist, gm=True)
    assert words(recap, ".gm-copy, .tag-secret") == ["The GM’s copy, with secrets. Not for players.", "Secret #5"]


def test_a_recap_reads_no_more_of_a_longer_campaign(mist, monkeypatch):
    def entries_read_after(sessions):
        with mist.action("fill"):
            for _ in range(sessions):
                mist.start_session()
                for _ in range(128):  # the checkpoints fall alike after any even number of sessions
                    mist.roll("Jain", "Climbing", 35)
        read, seen = [], Story.seen
        with monkeypatch.context() as patch:
            patch.setattr(Story, "seen", lambda story, entries: seen(story, (read.append(e) or e for e in entries)))
            mist.recap()
        return len(read)

    short = entries_read_after(4)
    assert 256 < entries_read_after(16) < 1.2 * short


def test_the_command_names_its_file_by_session_audience_and_format(wot, mist):
    mist.note("Ask @everyone about <b>Mara</b>.")
    for options, name in (("", "session-1.html"), ("0 --gm", "session-0-gm.html"), ("--format md", "session-1.md")):
        assert wot.json(f"recap {options}")["file"] == name
        assert "Mountains of Mist" in Path(name).read_text("utf-8")
    wot("recap -o notes.md")
    assert Path("notes.md").read_text("utf-8") == wot("recap --format md -o -")
    assert "Ask @\u200beveryone about \\<b\\>Mara" in wot("recap --format md -o -")


def test_open_hands_the_file_to_the_browser(wot, mist, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    wot("recap --open")
    assert opened == [Path("session-1.html").resolve().as_uri()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("7", "no session 7"),
        ("-o mist.wot", "never overwritten"),
        ("-o no/such.html", "Cannot write"),
        ("--templates no", "no folder"),
    ],
)
def test_bad_input_writes_nothing(wot, mist, options, cause):
    assert cause in wot.fails(f"recap {options}")
    assert [path.name for path in Path().iterdir()] == ["mist.wot"]


def test_own_templates_can_extend_the_built_in_ones(wot, mist):
    Path("mine/css").mkdir(parents=True)
    Path("mine/css/custom.css").write_text(":root { --accent: teal; }")
    Path("mine/recap.html.j2").write_text(
        '{% extends "builtin/recap.html.j2" %}{% block figures %}<p id="own">{{ campaign }} {{ "<" }}</p>{% endblock %}'
    )
    html = wot("recap --templates mine -o -")
    assert "--accent: teal" in html
    assert '<p id="own">Mountains of Mist &lt;</p>' in html


@pytest.mark.parametrize("mistake", ["{% if %}", "{{ sesion.title }}", "{{ 1 / 0 }}", '{% include "gone" %}'])
def test_a_mistake_in_a_template_is_named_with_its_line(wot, mist, mistake):
    Path("mine").mkdir()
    Path("mine/recap.html.j2").write_text(f"fine\n{mistake}")
    assert "recap.html.j2, line 2" in wot.fails("recap --templates mine")
    assert not Path("session-1.html").exists()
