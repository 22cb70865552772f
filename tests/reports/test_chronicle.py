from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from tests.reports.tales import files_in, tale
from wotcampaign.reports.site import DRAFT


def test_the_players_site_replaces_the_gms_and_nothing_else(wot, mist):
    mist.add_character("Lanfear", {"Climbing": 30}, secret=True)
    wot("chronicle -o site --gm")
    site = Path("site")
    assert (site / "character-lanfear.html").exists()
    mine = {"CNAME": b"x", "character-notes.html": b"<p>mine", "keepsake.html": (site / "records.html").read_bytes()}
    for name, content in mine.items():
        (site / name).write_bytes(content)
    (site / DRAFT).mkdir()  # as a killed run leaves it
    (site / DRAFT / "character-lanfear.html").write_text("Lanfear")
    wot("chronicle -o site")
    wot("chronicle -o fresh")
    assert files_in(site) == files_in(Path("fresh")) | mine


def test_a_users_own_page_is_never_overwritten(wot, mist):
    Path("site").mkdir()
    Path("site/index.html").write_text("My blog")
    assert "index.html is in the way" in wot.fails("chronicle -o site")
    assert files_in(Path("site")) == {"index.html": b"My blog"}
    assert "Cannot write" in wot.fails("chronicle -o mist.wot")


def test_a_failure_leaves_the_old_site_whole(wot, mist):
    assert wot.json("chronicle")["file"] == str(Path("chronicle/index.html"))
    before = files_in(Path("chronicle"))
    mist.note("More happens.")
    Path("mine/chronicle").mkdir(parents=True)
    Path("mine/chronicle/index.html.j2").write_text("{{ nothing.here }}")
    wot.fails("chronicle --templates mine")
    assert files_in(Path("chronicle")) == before


def test_every_character_gets_a_page_with_a_plain_name(mist, tmp_path):
    for name in ("../Mara!", "林黛玉", "Rand al’Thór"):
        mist.add_character(name)
    pages = {path.name for path in mist.chronicle(tmp_path / "site") if path.name.startswith("character")}
    assert pages == {f"character-{slug}.html" for slug in ("jain", "mara", "mara_3", "_4", "rand-althor")}


def test_a_session_is_told_the_same_in_the_chronicle_and_alone(tmp_path):
    with tale(tmp_path / "tale.wot", "tiers") as campaign:
        campaign.chronicle(tmp_path / "site")
        alone = LexborHTMLParser(campaign.recap(3).text)
    bound = LexborHTMLParser((tmp_path / "site/session-3.html").read_text("utf-8"))
    assert [part.text() for part in bound.css("section")] == [part.text() for part in alone.css("section")]


def test_a_characters_page_follows_them_through_a_rename(vale, tmp_path):
    vale.roll("Bran", "Body", 11, dice="66612", note="lifts the gate")
    vale.start_session("The ford")
    vale.rename_character("Bran", "Brannoc")
    vale.roll("Bran", "Body", 11, dice="11221", note="drops the gate")
    vale.set_traits("Bran", "Body+=1")
    vale.chronicle(tmp_path / "site")
    page = LexborHTMLParser((tmp_path / "site/character-brannoc.html").read_text("utf-8"))
    assert [note.text() for note in page.css(".highlight .aside")] == ["lifts the gate", "drops the gate"]
    assert "Body Trained → Proficient" in page.css_first(".growth").text()
