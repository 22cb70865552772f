"""Several seats at once, in Chromium: the big screen, the connection, and old browsers."""

import re

from tests.browser import DESKTOP
from tests.web.pages import TV, button, expect, form, rolls, submit, tap_in
from wotcampaign.web.leaves import LEAVES


def test_a_scene_with_a_gm_two_phones_and_a_tv(serve, sit, mist, wot):
    mist.set_pools("party", "Health=12/12")
    live = serve(mist)
    seats = [sit(live, "GM", DESKTOP), sit(live, "Big screen", TV), sit(live, "Jain"), sit(live, "Mara")]
    pages = gm, tv, jain, mara = [seat.page for seat in seats]

    submit(gm, "Scene", title="The <b>wall</b>")
    submit(gm, "Call", trait="Climbing", difficulty="30", note="smooth stone")
    for page in pages:
        expect(page.locator("h1")).to_have_text("The <b>wall</b>")
        expect(page.locator(".call-name")).to_have_text("Climbing vs 30")
    expect(mara.locator(".prospect")).to_contain_text("50% to succeed")

    form(gm, "Note").locator("textarea").fill("The watcher is a spy")  # half typed, while the rolls land
    jain.get_by_role("button", name="Roll the dice").dblclick()
    tap_in(mara, "61")
    mara.get_by_role("button", name="Take one back").click()
    expect(mara.locator("#feed .roll")).to_have_count(1)
    tap_in(mara, "6666")
    button(mara, "Send these dice").click()
    expect(tv.locator("#omen")).to_be_visible()
    for page in (tv, jain, mara):
        expect(page.locator("#omen")).to_contain_text("Guided by the Pattern")
        page.locator("#omen").dispatch_event("click")
    assert [(roll.character, roll.roll.source) for roll in rolls(mist)] == [("Jain", "rolled"), ("Mara", "typed")]

    gm.locator("#secret").check()
    submit(gm, "Note")
    expect(gm.locator("#feed .secret")).to_contain_text("The watcher is a spy")
    gm.locator("#secret").uncheck()
    gm.get_by_role("button", name="Mara: Health down").dblclick()
    expect(mara.locator("#sheet .pool")).to_contain_text("10/12")
    expect(gm.locator("#party")).to_contain_text("Health 10/12")
    gm.get_by_role("button", name="Undo").dblclick()
    expect(gm.locator("#reply")).to_contain_text("That was a double tap, so it counted once.")
    expect(tv.locator("#party")).to_contain_text("11/12")
    assert [seat.errors for seat in seats] == [[]] * 4

    live.stop()
    for page in pages:
        expect(page.locator("#signal")).to_contain_text("Out of touch")
    wot("note 'Written while the server was down'")
    wot(f"void {rolls(mist)[0].id}")
    serve(mist, live.port)
    for page in pages:
        expect(page.locator("#signal")).to_have_text("Live")
        expect(page.locator("#feed > *")).to_have_count(len(list(mist.log(1, players=page is not gm))))
        expect(page.locator("#feed > :first-child")).to_contain_text("Written while the server was down")
        expect(page.locator("#omen")).to_be_hidden()
        assert ("spy" in page.content()) == (page is gm)
    expect(jain.get_by_role("button", name="Roll the dice")).to_be_visible()
    assert all(url.startswith(live.server.routes.address) for seat in seats for url in seat.requests)


def test_every_page_fits_its_screen_and_is_accessible(serve, sit, vale):
    for number in range(6):
        vale.add_character(f"Companion {number} of the very long name")
    vale.set_pools("party", "Health=9/12")
    vale.call("Body", "hard", note="the flooded ford")
    vale.roll("Ysolde", dice="65421")
    vale.note("A secret", secret=True)
    live = serve(vale)
    tv, gm = sit(live, "Big screen", TV, color_scheme="dark"), sit(live, "GM")
    last = tv.page.locator("#party .sheet").last.bounding_box()
    assert last["y"] + last["height"] <= TV["height"]
    phone = sit(live, "Bran", color_scheme="dark")
    for seen in (tv, gm, phone):
        assert (seen.overflow(), seen.errors, seen.violations()) == (0, [], [])
    for name in LEAVES:
        gm.page.goto(live.url("GM") + name)
        assert (name, gm.overflow(), gm.errors) == (name, 0, [])
        if name in ("party", "story"):
            gm.page.locator(".editor > summary").nth(-2).click()
            gm.page.wait_for_selector(".editor form")
        if name in ("party", "story", "rules", "seats"):
            assert (gm.overflow(), gm.violations("#leaf")) == (0, [])
    for view in ("code", "recaps/"):
        phone.page.goto(live.url("Bran") + view)
        assert (phone.overflow(), phone.violations()) == (0, [])
    for view in ("recaps/1", "chronicle/replay.html", "chronicle/search.html"):
        phone.page.goto(live.url("Bran") + view)
        phone.page.get_by_role("link", name="Back to the table").click()
        expect(phone.page).to_have_url(live.url("Bran"))
    assert phone.errors == []  # the policy let each page's own style and script in


def test_each_omen_is_shown_once_and_whole(live, sit, mist):
    page = sit(live, "Big screen", {"width": 740, "height": 320}).page
    page.clock.install()
    who = page.locator("#omen .omen-who")

    def after(words):
        mist.note(words)
        expect(page.locator("#feed > :first-child")).to_have_text(words)

    mist.set_conditions("Mara", "Cursed=-1", secret=True)
    first = mist.group_roll([("Jain", "66666"), ("Mara", "11111")]).moment.id
    expect(who).to_have_text("Jain")
    for part in (".omen-art", ".omen-name", ".verdict"):
        expect(page.locator(f"#omen {part}")).to_be_in_viewport(ratio=0.99)
    mist.star(first)
    expect(page.locator("#feed")).to_contain_text("GM’s pick")
    mist.undo()
    after("Still the first")
    expect(who).to_have_text("Jain")
    page.clock.run_for(8000)
    expect(who).to_have_text("Mara")
    page.locator("#omen").click()
    mist.star(first)
    after("Neither comes back")
    expect(who).to_have_count(0)

    slip = mist.roll("Jain", dice="66665").moment.id
    after("It was a six")
    mist.amend(slip, dice="66666")
    expect(who).to_have_text("Jain")
    mist.hide(slip)
    expect(who).to_have_count(0)


def test_the_big_screen_shows_the_end_of_a_long_note_and_stays_awake_on_plain_http(live, visit, mist):
    page = visit("about:blank", TV).page
    page.add_init_script("delete Navigator.prototype.wakeLock")
    page.goto(live.url("Big screen"))
    mist.note("The road goes on and on. " * 52 + "*The end.*")
    end = page.get_by_text("The end.", exact=True).bounding_box()
    assert end["y"] + end["height"] < TV["height"] * 0.88  # above where the story fades
    expect(page.locator("video")).to_have_js_property("paused", False)


def test_an_old_browser_works_and_one_that_is_too_old_says_so(live, visit, mist):
    script = re.sub(r"//.*", "", live.http.get("/live.js").text)
    assert re.findall(r"\?\.|\?\?|&&=|\|\|=", script) == []
    page = visit("about:blank").page
    newer = "AbortSignal.timeout Element.prototype.replaceChildren HTMLFormElement.prototype.requestSubmit"
    page.add_init_script(";".join(f"delete {name}" for name in [*newer.split(), "SubmitEvent.prototype.submitter"]))
    page.goto(live.url("Mara"))
    button(page, "Roll the dice").click()
    expect(page.locator("#feed .roll")).to_have_count(1)
    expect(page.locator("#too-old")).to_have_count(0)
    page.route("**/live.js", lambda route: route.fulfill(body="syntax from the future", content_type="text/javascript"))
    page.reload()
    expect(page.get_by_text("the browser is too old")).to_be_visible()


def test_seven_windows_of_one_browser_all_follow_the_table_and_can_roll(live, sit, mist):
    pages = [sit(live, "Mara").page]
    for _ in range(6):
        pages.append(pages[0].context.new_page())
        pages[-1].goto(live.url("Jain"))
        expect(pages[-1].locator("#signal")).to_have_text("Live")
    button(pages[-1], "Roll the dice").click()
    for page in pages:
        expect(page.locator("#feed .roll")).to_have_count(1)
