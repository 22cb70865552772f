import re
from urllib.parse import urldefrag

import pytest

from tests.browser import DESKTOP, PHONE
from tests.reports.tales import tale

# No "=": a name cannot hold one. The long word tries the layout.
MARKUP = "</title></script><script>alert(1)</script><i>'\"{{7*7}}" + "W" * 22
LOADS = "<img src=x onerror=alert(1)> ![map](https://example.invalid/map.png) [go](javascript:alert(1))"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Long enough to fold its routine rolls, with a stand-alone recap among the pages."""
    folder = tmp_path_factory.mktemp("site")
    with tale(folder / "tale.wot", "tiers", rolls=115) as campaign:
        campaign.note("Only the GM knows.", secret=True, session=2)
        campaign.chronicle(folder)
        (folder / "alone.html").write_text(campaign.recap(1).text, "utf-8")
        yield folder, campaign


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """The GM's chronicle, with markup in every piece of users' text."""
    folder = tmp_path_factory.mktemp("hostile")
    with tale(folder / "tale.wot", "wot", say=lambda text: f"{text} {MARKUP}", rolls=3) as campaign:
        campaign.note(LOADS, secret=True)
        campaign.chronicle(folder, gm=True)
    return folder


def scrub(page, step):
    page.locator("#scrubber").fill(str(step))


def test_every_page_fits_a_phone_asks_for_nothing_and_links_only_to_what_exists(site, hostile, visit):
    for folder in (site[0], hostile):
        targets, links, seen = set(), set(), visit("about:blank", {"width": 320, "height": 640})
        for path in folder.glob("*.html"):
            seen.page.goto(path.as_uri())
            seen.page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            assert seen.overflow() == 0, path.name
            ids = seen.page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
            assert len(ids) == len(set(ids))
            targets |= {(path.as_uri(), id) for id in ("", *ids)}
            hrefs = "[...document.querySelectorAll('a, use')].map(a => new URL(a.getAttribute('href'), location).href)"
            links |= {tuple(urldefrag(href)) for href in seen.page.evaluate(hrefs)}
        assert len(links) > 50
        assert links - targets <= {("https://example.invalid/map.png", "")}
        assert [url for url in seen.requests if not url.startswith(folder.as_uri())] == []
        assert seen.errors == []


def test_a_recap_is_one_file_and_needs_no_script(site, visit):
    path = site[0] / "alone.html"
    seen = visit(path, java_script_enabled=False)
    assert seen.requests == [path.as_uri()]
    assert "<script" not in path.read_text("utf-8")
    assert not seen.page.locator(".roll-list").is_visible()
    seen.page.get_by_text("Every roll, in order").click()
    assert seen.page.locator(".roll-list").is_visible()
    assert seen.page.locator(".roll-list tbody tr").count() == site[1].stats(1).table.rolls


@pytest.mark.parametrize(
    ("name", "viewport", "scheme"),
    [
        ("session-3.html", PHONE, "light"),
        ("session-3.html", DESKTOP, "dark"),
        ("index.html", PHONE, "dark"),
        ("records.html", PHONE, "light"),
        ("replay.html", DESKTOP, "light"),
        ("character-mara*", DESKTOP, "light"),
    ],
)
def test_axe_finds_nothing(hostile, visit, name, viewport, scheme):
    assert visit(next(hostile.glob(name)), viewport, color_scheme=scheme).violations() == []


def test_axe_finds_nothing_in_what_is_folded(site, hostile, visit):
    assert visit(site[0] / "alone.html").violations(".flurry > summary") == []
    seen = visit(hostile / "session-1.html")
    seen.page.get_by_text("Every roll, in order").click()
    assert seen.violations(".every-roll") == []


STEP_THROUGH = """async () => {
  const scrubber = document.querySelector('#scrubber');
  let injected = 0;
  for (let step = 0; step <= scrubber.max; step++) {
    scrubber.value = step;
    scrubber.dispatchEvent(new Event('input'));
    while (document.querySelector('[aria-busy=true]')) await new Promise(done => setTimeout(done, 10));
    injected += document.querySelectorAll('img, i, main script').length;
  }
  return injected;
}"""


def test_markup_in_users_text_stays_text(hostile, visit):
    seen, dialogs = visit("about:blank"), []
    seen.page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    for path in sorted(hostile.glob("*.html"), key=lambda path: path.name == "replay.html"):
        seen.page.goto(path.as_uri())
        assert MARKUP in seen.page.title()
        assert seen.page.locator("img, i, header script, main script, a[href^=javascript]").count() == 0, path.name
    assert seen.page.evaluate(STEP_THROUGH) == 0
    assert LOADS.split(" !")[0] in seen.page.locator("#now").inner_text()
    assert (dialogs, seen.errors) == ([], [])


SHEETS = """[...document.querySelectorAll('#sheets .sheet')].map(sheet => {
  const pairs = kind => Object.fromEntries([...sheet.querySelectorAll(kind)].map(
    row => [row.querySelector('dt').textContent, row.querySelector('dd').textContent]));
  return {name: sheet.querySelector('.sheet-name').textContent, status: sheet.className.match(/status-(\\w+)/)[1],
          traits: pairs('.trait'), pools: pairs('.pool'),
          items: [...sheet.querySelectorAll('.item')].map(item => item.textContent)};
})"""


def test_the_scrubber_agrees_with_state_at_each_sessions_end(site, visit):
    folder, campaign = site
    page, cast = visit(folder / "replay.html").page, campaign.state(players=True).characters
    for session in (3, 0, 2, 1):  # out of order, as a thumb would
        scrub(page, len(list(campaign.log((0, session), players=True))) - 1)
        page.wait_for_function("!document.querySelector('[aria-busy=true]')")
        assert page.evaluate(SHEETS) == [
            {
                "name": now.name,
                "status": who.status,
                "traits": {trait.name: trait.rating.capitalize() for trait in who.traits.values()},
                "pools": {pool.name: f"{pool.value}/{pool.maximum}" for pool in who.pools.values()},
                "items": [re.sub(" ×1$", "", f"{name} ×{quantity}") for name, quantity in who.items.values()],
            }
            for who, now in zip(campaign.state(session=session, players=True).characters, cast, strict=True)
        ]


def test_play_runs_on_into_the_next_session_and_stops_at_the_end(site, visit):
    page = visit("about:blank").page
    page.clock.install()
    page.goto((site[0] / "replay.html").as_uri())

    def play_until(condition):
        for _ in range(200):
            if page.evaluate(condition):
                return True
            page.clock.run_for(1000)
        return False

    page.get_by_label("Play", exact=True).click()
    assert play_until("document.querySelector('#place').textContent.startsWith('Session 1')")
    last = int(page.locator("#scrubber").get_attribute("max"))
    scrub(page, last - 2)
    assert play_until("document.querySelector('#play').ariaLabel === 'Play'")
    assert page.locator("#scrubber").input_value() == str(last)


def place(page):
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")
    return page.locator("#place").text_content().split(" of ")[0]


def test_the_replays_keys_work_on_arrival_and_after_play_and_its_address_holds_the_place(site, visit):
    page = visit("about:blank").page
    page.goto((site[0] / "replay.html").as_uri() + "#1-5")
    assert place(page) == "Session 1 · 5"
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    page.wait_for_function("location.hash === '#1-6'")
    page.reload()
    assert place(page) == "Session 1 · 6"
    page.keyboard.press("Space")
    page.get_by_label("Pause").click()
    before = int(page.locator("#scrubber").input_value())
    page.keyboard.press("ArrowLeft")
    assert int(page.locator("#scrubber").input_value()) == before - 1
    page.keyboard.press("Space")
    assert page.get_by_label("Pause").is_visible()


def test_a_reel_that_does_not_load_leaves_no_old_sheets(site, visit, tmp_path):
    for name in ("replay.html", "replay-1.js"):
        (tmp_path / name).write_bytes((site[0] / name).read_bytes())
    page = visit((tmp_path / "replay.html").as_uri() + "#1-5").page
    assert (place(page), page.locator("#sheets .sheet").count()) == ("Session 1 · 5", 3)
    page.locator("#session").select_option("3")
    page.get_by_text("Cannot load replay-3.js").wait_for()
    assert (page.locator("#place").text_content(), page.locator("#sheets .sheet").count()) == ("Session 3", 0)


def test_the_replay_has_one_name_for_a_renamed_character_and_keeps_the_moment_by_the_sheets(site, visit):
    page = visit((site[0] / "replay.html").as_uri() + "#0-2", {"width": 360, "height": 640}).page
    place(page)
    assert page.locator("#now").inner_text().startswith("Mara Venn joins")
    assert page.locator(".sheet-name").all_inner_texts() == ["Mara Venn"]
    page.evaluate("location.hash = '#1-1'")
    page.locator(".sheet").nth(2).scroll_into_view_if_needed()
    controls, moment = (page.locator(part).bounding_box() for part in (".controls", "#now"))
    assert page.evaluate("scrollY") > 200
    assert controls["y"] + controls["height"] <= moment["y"] < 320


def test_two_phone_screens_hold_what_happened_the_best_the_worst_and_both_omens(vale, visit, tmp_path):
    vale.summarise("They crossed the salt, and it was a long way. " * 60)
    vale.start_session("The long way round the salt")
    vale.summarise("They *crossed* back, and it was further still. " * 60)
    for name, dice in (("Bran", "66612"), ("Ysolde", "11111"), ("Bran", "11221"), ("Bran", "66666")):
        vale.roll(name, "Body", 11, dice=dice, note="leans on the gate with all that is left")
    (tmp_path / "recap.html").write_text(vale.recap().text, "utf-8")
    page = visit(tmp_path / "recap.html").page
    for words in ("They crossed back", "Best moment", "Guided by the Pattern", "Worst moment", "The Dark One’s eyes"):
        assert page.get_by_text(words).first.bounding_box()["y"] < 2 * 640, words
    assert page.locator("#summary").inner_text().count("further still") == 60


BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector('.roll-list'), NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
    const range = new Range();
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1) broken.push(word[0]);
  }
  return broken;
}"""


def test_the_roll_list_keeps_words_whole_and_gives_an_omen_its_own_colour(vale, visit, tmp_path):
    vale.rename_character("Ysolde", "Wilhelmina")
    vale.roll("Wilhelmina", "Mind", 20, dice="11221")
    vale.roll("Bran", "Body", 11, dice="11111", mod=9)
    vale.roll("Bran", "Presence", 8, dice="44444")
    (tmp_path / "recap.html").write_text(vale.recap().text, "utf-8")
    page = visit(tmp_path / "recap.html", {"width": 320, "height": 640}).page
    page.get_by_text("Every roll, in order").click()
    assert page.evaluate(BROKEN_WORDS) == []
    catastrophe, eyes, success = page.locator(".result").evaluate_all("all => all.map(e => getComputedStyle(e).color)")
    assert catastrophe == eyes != success


# Where each run of Arabic, arrow and number is drawn, from left to right.
DRAWN = """element => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\p{sc=Arabic}+|→|\\d+/gu)) {
    const range = new Range();
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    found.push([range.getBoundingClientRect().x, word[0]]);
  }
  return found.sort((a, b) => a[0] - b[0]).map(([, word]) => word);
}"""


def test_arabic_names_do_not_turn_our_words_round(mist, visit, tmp_path):
    name, skill = "ليلى", "تسلق"
    mist.add_character(name, {skill: 12}, new=True)
    mist.start_session()
    mist.set_traits(name, f"{skill}=14")
    mist.roll(name, skill, 30, dice="65421")
    mist.chronicle(tmp_path / "site")
    for path, selector, drawn in [
        ("session-2.html", ".ledger p", [name, skill, "12", "→", "14"]),
        ("session-2.html", "#story .attempt", [skill, "14", "30"]),
        ("session-2.html", ".changes > div", [skill, "12", "→", "14"]),
        ("index.html", ".sessions .small-print", [name, skill, "14", "30", "32"]),
        ("character-_3.html", ".growth li:last-child p", [skill, "12", "→", "14"]),
        ("replay.html#2-2", "#now p", [name, skill, "12", "→", "14"]),
    ]:
        page = visit(f"{(tmp_path / 'site').as_uri()}/{path}", DESKTOP).page
        assert page.locator(selector).first.evaluate(DRAWN) == drawn, (path, selector)
        assert "<" not in page.locator("body").inner_text(), path
    assert f"\u2068{name}\u2069: \u2068{skill}\u2069 12 → 14" in mist.recap(format="md").text
