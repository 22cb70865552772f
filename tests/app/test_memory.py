"""Search, where people were seen, and the chronicle's who's who."""

from pathlib import Path

import pytest

from wotcampaign.campaign.mentions import Mentions, Person

INN = [
    'character add "Basel Gill" Haggling=15 --npc --description The innkeeper, a spy --known Keeps the Blessing',
    'character add "Padan Fain" --npc --description A pedlar --known Sells pins',
    "character item Basel Ledger",
    "character item Mara Lantern",
    "character condition Mara Sprained",
    "character rename Jain Farstrider",
    "scene The inn",
    "note Basel Gill pours. Someone has seen Fain.",
    "mara climb 30 65211",
    "amend last --outcome success --reason A trellis",
    "prep note A wagon burns",
    "session start",
    "scene The road",
    "Guard climb 30 65421 --npc --rating 9",
    "note The guard asks after Gill, and Mara lies.",
    "secret note Basel follows them.",
]


@pytest.fixture
def inn(wot, mist):
    wot.play(*INN)


@pytest.mark.parametrize(
    ("words", "gm", "players"),
    [
        ("innkeeper", "Basel Gill joins", None),
        ("basel spy", "The innkeeper, a spy", None),
        ("haggling", "Haggling 15", None),
        ("ledger", "gains Ledger", None),
        ("blessing", "Keeps the Blessing", "Keeps the Blessing"),
        ("padan", "Padan Fain joins", None),
        ("pins", "Sells pins", None),
        ("lantern", "Mara gains Lantern", "Mara gains Lantern"),
        ("sprain", "condition Sprained", "condition Sprained"),
        ("jain", "Jain joins", "Jain joins"),
        ("farstrider", "now known as", "now known as"),
        ("sam", "played by Sam", "played by Sam"),
        ("trellis", "A trellis", "A trellis"),
        ("wagon", "Prep 1: note A wagon burns", None),
        ("guard", "Guard, Climbing 9", "Guard, Climbing 9"),
    ],
)
def test_search_finds_all_that_was_written_and_for_players_what_they_know(wot, inn, words, gm, players):
    assert gm in wot(f"search {words}")
    assert (players or "Nothing found.") in wot(f"search --players {words}")


def test_a_ruling_behind_a_veil_is_not_found(wot, mist):
    wot.play("secret call climb 30", "mara 65211 the wall", "amend last --outcome success --reason A trellis")
    assert [len(wot.json(f"search --players {word}")) for word in ("wall", "trellis")] == [1, 0]


def test_first_and_last_seen_by_rolls_and_by_mentions(wot, inn):
    assert "First seen: session 1, The inn (1 roll)\n  Last seen: session 2, The road (named)" in wot(
        "character show mara"
    )
    assert wot.json("character show basel")["last_seen"] == {"session": 2, "scene": "The road"}
    wot.play("session start", "secret note Mara is watched.")
    assert "Last seen: session 3 (named) [secret]" in wot("character show mara")
    assert wot.json("character show mara --players")["last_seen"]["session"] == 2
    assert wot.json("character show farstrider")["first_seen"] is None
    wot("note Jain waits. --session 1")
    assert "Last seen: session 1, The inn (named)" in wot("character show farstrider")


def test_the_chronicle_has_a_page_for_each_npc_that_players_have_met_and_no_sheet(wot, inn):
    wot("chronicle")
    pages = {path.name: path.read_text("utf-8") for path in Path("chronicle").iterdir()}
    assert {name for name in pages if name.startswith("character-")} == {
        f"character-{name}.html" for name in ("farstrider", "mara", "basel-gill", "guard")
    }
    basel = pages["character-basel-gill.html"]
    assert all(words in basel for words in ("Keeps the Blessing", "Sessions 1 to 2", "The inn", "The road"))
    assert (
        'The <a href="character-guard.html" class="name">guard</a> asks after <a href="character-basel-gill.html"'
        in pages["session-2.html"]
    )
    for unknown in ("Haggling", "spy", "Ledger", "Padan", "pedlar", "pins", "follows them", "wagon"):
        assert [name for name, text in pages.items() if unknown in text] == [], unknown
    wot("chronicle --gm")
    assert "Not met yet" not in pages["people.html"]
    assert "pedlar" in Path("chronicle-gm/character-padan-fain.html").read_text("utf-8")


def test_a_name_is_linked_as_text_and_never_inside_a_link_or_code(wot, mist):
    mist.add_character("<b>Tam</b> & Co", npc=True)
    mist.note("[Mara](https://example.org) and `Mara`, then *Mara* and Mara meet <b>Tam</b> & Co.")
    wot("chronicle")
    page = Path("chronicle/session-1.html").read_text("utf-8")
    assert '<code>Mara</code>, then <em><a href="character-mara.html" class="name">Mara</a></em> and Mara meet' in page
    assert 'class="name">&lt;b&gt;Tam&lt;/b&gt; &amp; Co</a>' in page


CAST = ["Mat", "Rand al'Thor", "Factor Crake", "The Grey Shepherd", "Company marksman", "Éowyn", "Trolloc 1", "霧子"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Mat wipes his feet on the mat. Matters rest.", ["Mat"]),
        ("mat wins again", ["mat"]),
        ("Rand al’Thor's sword, said al'Thor to Rand.", ["Rand al’Thor", "al'Thor", "Rand"]),
        ("Crake bows. Factor Smith does not.", ["Crake"]),
        ("Grey clouds. A shepherd sees the grey shepherd.", ["the grey shepherd"]),
        ("The Company owns it.", []),
        ("EOWYN and Eowyn", ["EOWYN", "Eowyn"]),
        ("Trolloc 12 and a Trolloc, then Trolloc 1.", ["Trolloc 1"]),
        ("昨日霧子は来た", ["霧子"]),
        ("Old Tam, or Tam Cauthon, or Tam.", []),
    ],
)
def test_what_counts_as_a_mention(text, found):
    people = [Person(name, npc=name != "Mat") for name in (*CAST, "Tam al'Vere", "Tam the elder")]
    assert [text[mention.start : mention.end] for mention in Mentions(people).find(text)] == found


def test_the_chronicle_is_searched_in_a_browser_from_a_folder(wot, inn, visit):
    wot(["note", "Éowyn’s <script>boat</script> is gone."])
    wot("chronicle")
    seen = visit(Path("chronicle/search.html").resolve())
    page, results = seen.page, seen.page.locator("#found li")
    for words, count in (("spy", 0), ("ill", 0), ("blessing", 1), ("lantern", 2), ("EOWYN'S boa", 1)):
        page.get_by_label("Words to find").fill(words)
        assert results.count() == count, words
    assert "Éowyn’s <script>boat</script> is gone." in results.inner_text()
    assert (seen.violations(), seen.overflow()) == ([], 0)
    results.get_by_role("link", name="Session 2 · The road").click()
    assert "is gone" in page.locator(":target").inner_text()
    page.go_back()
    assert (results.count(), seen.errors) == (1, [])
    assert all(url.startswith("file:") for url in seen.requests)


def test_a_secret_in_what_players_know_is_asked_about_and_reveal_says_what_comes_out(wot, mist):
    assert "players always see --known" in wot.fails(
        "play", "character add Thom --npc --known A bard; GM only: a killer"
    )
    wot.play("secret character add Thom --npc --known The Queen's bard")
    assert "Players now see this too: The Queen's bard." in wot("reveal thom")
    assert "bard" in wot("search queens bards")
