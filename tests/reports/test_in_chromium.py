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
        targets, links, seen = set(), set(), visit("about:blank")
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
    page = visit(folder / "replay.html").page
    for session in (3, 0, 2, 1):  # out of order, as a thumb would
        scrub(page, len(list(campaign.log((0, session), players=True))) - 1)
        page.wait_for_function("!document.querySelector('[aria-busy=true]')")
        assert page.evaluate(SHEETS) == [
            {
                "name": who.name,
                "status": who.status,
                "traits": {trait.name: trait.rating.capitalize() for trait in who.traits.values()},
                "pools": {pool.name: f"{pool.value}/{pool.maximum}" for pool in who.pools.values()},
                "items": [re.sub(" ×1$", "", f"{name} ×{quantity}") for name, quantity in who.items.values()],
            }
            for who in campaign.state(session=session, players=True).characters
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
