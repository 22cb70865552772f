import shutil
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.reports.tales import EVENING, begin, files_in, tale
from wotcampaign.reports import cache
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


def read(campaign, tmp_path, name):
    campaign.chronicle(tmp_path / "site")
    return LexborHTMLParser((tmp_path / "site" / name).read_text("utf-8"))


def test_finest_and_darkest_hours_are_told_apart_and_the_rarest_come_first(vale, tmp_path):
    vale.roll("Bran", "Body", 17, dice="66512", note="a long shot")
    vale.roll("Bran", "Body", 11, dice="11221", note="a fumble")
    vale.roll("Bran", "Body", 11, dice="66612", note="a crit")
    vale.start_session()
    vale.roll("Bran", "Body", 20, dice="66666", note="sixes that fall short")
    vale.roll("Bran", "Body", 11, dice="11111", mod=9, note="ones that succeed")
    vale.roll("Ysolde", "Body", 11, dice="66666", note="not his")
    sections = read(vale, tmp_path, "character-bran.html").css("section:has(.highlights)")
    assert {part.css_first("h2").text(): [note.text() for note in part.css(".aside")] for part in sections} == {
        "Finest hours": ["sixes that fall short", "a crit", "a long shot"],
        "Darkest hours": ["ones that succeed", "a fumble"],
    }


def test_each_count_is_of_its_own_session_character_or_campaign(tmp_path):
    with begin(tmp_path / "tale.wot", "tiers") as campaign:
        campaign.add_character("Bran", player="Kit")
        campaign.add_character("Ysolde", player="Ada")
        for day, rollers, absent in [(7, ["Bran", "Ysolde"], []), (14, [], []), (21, ["Bran"] * 3, ["Ysolde"])]:
            campaign.clock = lambda day=day: EVENING.replace(day=day)
            campaign.start_session(absent=absent)
            for name in rollers:
                campaign.roll(name, "Body", 8, sum=9)
        index = read(campaign, tmp_path, "index.html")
    assert [label.text() for label in index.css(".sessions .label")] == [
        "6 March 2026",
        "7 March 2026 · 2 rolls",
        "14 March 2026",
        "21 March 2026 · 3 rolls",
    ]
    datelines = {
        "index": "3 sessions and 5 rolls, since 7 March 2026",
        "records": "The best and the worst of 5 rolls",
        "character-bran": "Played by Kit · 3 sessions",
        "character-ysolde": "Played by Ada · 2 sessions",
    }
    pages = {path.stem: LexborHTMLParser(path.read_text("utf-8")) for path in (tmp_path / "site").glob("*.html")}
    assert {name: pages[name].css_first(".dateline").text() for name in datelines} == datelines
    rolls = {"session-1": "2", "session-3": "3", "records": "5", "character-bran": "4", "character-ysolde": "1"}
    assert {name: pages[name].css_first(".totals dd").text() for name in rolls} == rolls


def drawn_again(wot, *lines, options=""):
    """The sessions whose pages are written anew after these lines. The site must be the same as a new one."""

    def stamps():
        return {page.name: (page.stat().st_ino, page.stat().st_mtime_ns) for page in Path("site").glob("session-*")}

    wot.play(*lines)
    before = stamps()
    wot(f"chronicle -o site {options}")
    shutil.rmtree("fresh", ignore_errors=True)
    wot(f"chronicle -o fresh {options}")
    assert files_in(Path("site")) == files_in(Path("fresh"))
    return sorted(int(name[8:-5]) for name, _ in stamps().items() - before.items())


@pytest.fixture
def site(wot, mist):
    """Sessions 0 to 3, written in site/."""
    wot.play("character pool party Health=9/9", "note The cook sings", "roll Guard 20 --npc --rating 9")
    wot.play("character add Wolf --npc", "note Mara sees a Wolf", "session start Two", "session start Three")
    wot("chronicle -o site")


def test_an_ordinary_evening_leaves_the_older_sessions_pages_alone(wot, site):
    assert drawn_again(wot, "secret note A plot --session 1") == [3]
    evening = ["session start", "mara health-3", "roll jain climb 9", "amend last --dice 66666", "note The Wolf howls"]
    evening += ["character add Pell --npc", "character add Odo", "character retire Wolf --dead", "thread add Why?"]
    assert drawn_again(wot, *evening) == [3, 4]
    assert drawn_again(wot, "character retire Mara --dead", "character known Wolf A grey one") == [4]


@pytest.mark.parametrize(
    "change",
    [
        "hide {cook}",
        "note Forgotten --session 2",
        "character add Cook --npc",
        "character add Guard --npc",
        "character rename Wolf Hopper",
        "character rename Jain X\ncharacter rename Mara Jain\ncharacter rename X Mara",
        "hide Wolf",
        "amend 1 --name Fog",
        "character add Wolf! --player Kit",
        "undo",
    ],
)
def test_what_bears_on_older_sessions_has_them_drawn_again(wot, site, change):
    assert drawn_again(wot, change.format(cook=wot.json("search cook")[0]["id"]))[:3] == [0, 1, 2]


@pytest.mark.parametrize("damage", [Path.unlink, lambda page: page.write_bytes(page.read_bytes()[:5000])])
def test_a_page_that_is_gone_or_cut_short_is_drawn_again(wot, site, damage):
    damage(Path("site/session-1.html"))
    assert 1 in drawn_again(wot)


def test_no_page_is_kept_from_another_copy_of_the_campaign(wot, site):
    shutil.copy("mist.wot", "other")
    wot.play("note Dusk --session 1", "chronicle -o site")
    wot("-c other note Daybreak --session 1")
    wot("-c other chronicle -o site")
    assert "Daybreak" in Path("site/session-1.html").read_text("utf-8")


def test_no_page_is_kept_for_or_from_a_users_own_templates(wot, site):
    Path("mine/css").mkdir(parents=True)
    Path("mine/css/custom.css").write_text(":root { --night: #1d2b1f; }")
    assert drawn_again(wot, options="--templates mine") == [0, 1, 2, 3]
    assert drawn_again(wot) == [0, 1, 2, 3]


def test_a_page_shows_control_characters_and_does_not_obey_them(mist):
    mist.scene("The \u202etower")
    assert "The \\u202etower</h3>" in mist.recap().text


def test_the_cache_holds_no_secret_and_may_be_damaged_or_unwritable(wot, mist, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    wot.play("secret note A plot", "note A feast", "session start", "chronicle -o site", "chronicle --gm")
    [kept] = Path("cache").iterdir()
    assert b"A feast" in kept.read_bytes()
    assert b"A plot" not in kept.read_bytes()
    kept.write_bytes(kept.read_bytes().replace(b"A feast", b"A beast"))
    assert drawn_again(wot) == [0, 1, 2]
    for number in range(cache.MOST + 2):
        wot(f"chronicle -o site{number}")
    assert len(list(Path("cache").iterdir())) == cache.MOST
    shutil.rmtree("cache")
    Path("cache").touch()
    assert drawn_again(wot) == [0, 1, 2]


def test_an_old_recap_shows_its_cast_as_they_were(wot, mist):
    wot.play("roll Jain Climbing 30", "session start")
    before = mist.recap(1).text
    wot.play("character retire Jain --dead", "character player Mara Ada")
    assert mist.recap(1).text == before


def test_a_kept_page_has_no_link_that_a_later_namesake_has_put_in_doubt(wot, mist):
    wot.play("character add 'Thom Merrilin' --npc", "note Thom Merrilin bows", "session start", "note Thom juggles")
    wot.play("session start", "session start", "chronicle -o site")
    assert "character-thom" in Path("site/session-2.html").read_text("utf-8").partition('id="story"')[2]
    wot.play("character add 'Thom Grinwell' --npc", "chronicle -o site")
    assert "character-thom" not in Path("site/session-2.html").read_text("utf-8").partition('id="story"')[2]


@pytest.mark.parametrize(
    ("change", "page", "words"),
    [
        ("session summary A calm night. --session 1", "session-2.html", "A calm night."),
        ("amend {opening} --title Dawn", "session-1.html", "Dawn"),
        ("character rename Odo Odo Brightvoice", "replay-2.js", "Odo Brightvoice"),
    ],
    ids=["the session before", "the session after", "someone who had left"],
)
def test_a_kept_page_follows_what_it_shows_from_other_sessions(wot, mist, change, page, words):
    wot.play("character add Odo", "character retire Odo", "session summary A wild night.")
    opening = wot.json("session start Dusk")["id"]
    wot.play("session start", "chronicle -o site")
    assert words not in Path("site", page).read_text("utf-8")
    wot.play(change.format(opening=opening), "chronicle -o site")
    assert words in Path("site", page).read_text("utf-8")


def test_no_page_of_another_release_is_kept(wot, site, monkeypatch):
    monkeypatch.setattr(cache, "program", lambda: b"another release")
    assert drawn_again(wot) == [0, 1, 2, 3]


def test_an_empty_prologue_is_not_listed(tmp_path):
    with begin(tmp_path / "tale.wot", "wot") as campaign:
        campaign.start_session("The ford")
        assert [link.text() for link in read(campaign, tmp_path, "index.html").css(".sessions h3")] == ["The ford"]
