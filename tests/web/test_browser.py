import pytest

from tests.browser import DESKTOP, browser, visit  # noqa: F401

expect = pytest.importorskip("playwright.sync_api").expect
TV = {"width": 1280, "height": 720}


@pytest.fixture
def sit(visit):  # noqa: F811
    def take_seat(live, name, *viewport, **options):
        seen = visit(live.url(name), *viewport, reduced_motion="reduce", **options)
        expect(seen.page.locator("#signal")).to_have_text("Live")
        return seen

    return take_seat


def submit(page, form, **fields):
    form = page.get_by_role("form", name=form, exact=True)
    for name, value in fields.items():
        form.locator(f"[name={name}]").fill(value)
    form.locator("button.primary").click()


def tap_in(page, dice):
    for face in dice:
        page.get_by_role("button", name=face, exact=True).click()


def rolls(campaign):
    return [moment for moment in campaign.log() if moment.roll]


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

    gm.locator("textarea").fill("The watcher is a spy")  # half typed, while the rolls land
    jain.get_by_role("button", name="Roll the dice").dblclick()
    tap_in(mara, "61")
    mara.get_by_role("button", name="Take one back").click()
    expect(mara.locator("#feed .roll")).to_have_count(1)
    tap_in(mara, "6666")
    expect(tv.locator("#omen")).to_be_visible()
    for page in (tv, jain, mara):
        expect(page.locator("#omen")).to_contain_text("Guided by the Pattern")
        page.locator("#omen").dispatch_event("click")
    assert [(roll.character, roll.roll.source) for roll in rolls(mist)] == [("Jain", "rolled"), ("Mara", "typed")]

    gm.locator("#secret").check()
    submit(gm, "Note")
    expect(gm.locator("#feed .secret")).to_contain_text("The watcher is a spy")
    gm.locator("#secret").uncheck()
    gm.get_by_role("button", name="Mara: Health −1").click()
    gm.get_by_role("button", name="Mara: Health −1").click()
    expect(mara.locator("#sheet .pool")).to_contain_text("10/12")
    expect(gm.locator("#party")).to_contain_text("Health 10/12")
    gm.get_by_role("button", name="Undo").dblclick()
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


def test_a_phone_sleeps_loses_a_reply_meets_a_failure_and_is_revoked(live, sit, mist):
    page = sit(live, "Mara").page
    hidden = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hidden, True)
    live.gm("call", trait="Stealth", difficulty="25")
    page.evaluate(hidden, False)
    expect(page.locator(".call-name")).to_have_text("Stealth vs 25")

    live.campaign._file.database.query("PRAGMA query_only=ON")
    page.get_by_role("button", name="Roll the dice").click()
    expect(page.locator("#reply")).to_contain_text("Failed. The roll could not be saved.")
    live.campaign._file.database.query("PRAGMA query_only=OFF")

    page.route("**/do/roll", lambda route: (route.fetch(), route.abort()))  # it lands, and the reply is lost
    page.get_by_role("button", name="Roll the dice").click()
    expect(page.locator("#reply")).to_contain_text("Not confirmed")
    page.unroute("**/do/roll")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#reply")).to_contain_text("Already logged")
    assert len(rolls(mist)) == 1

    live.gm("revoke", token=live.seat("Mara").token)
    expect(page.locator("h1")).to_have_text("This link opens no seat.")


def test_the_gm_seats_a_new_player_and_ends_the_session_on_a_phone(live, sit, mist):
    seen = sit(live, "GM")
    gm = seen.page
    gm.on("dialog", lambda dialog: dialog.accept())
    gm.get_by_text("Add a character").click()
    submit(gm, "Add a character", name="Tam", traits="Climbing=9")
    with gm.context.expect_page() as opened:
        gm.get_by_role("link", name="Show code: Tam").click()
    expect(opened.value.get_by_role("link")).to_have_text(live.url("Tam"))
    opened.value.close()

    submit(gm, "Call", trait="Climbin g", difficulty="20")
    gm.get_by_role("button", name="Keep it as typed").click()
    expect(gm.locator(".call-name")).to_have_text("Climbin g vs 20")
    gm.get_by_role("button", name="Make secret").first.dblclick()
    expect(gm.locator(".call.secret")).to_be_visible()

    gm.locator("summary", has_text="Session").click()
    gm.get_by_role("button", name="End session 1").click()
    expect(gm.locator(".dateline")).to_contain_text("Ended")
    gm.get_by_label("Tam is away").check()
    submit(gm, "Start a session", title="Downriver")
    expect(gm.locator("h1")).to_have_text("Downriver")
    assert [who.name for who in mist._file.history().now.party] == ["Jain", "Mara"]
    assert mist._file.history(players=True).sheets((1, 999)).calls[0].trait == "Climbing"

    def after_the_stream_has_dropped(route):
        with gm.expect_response(lambda response: response.status == 404):
            reply = route.fetch()
        route.fulfill(response=reply)

    gm.route("**/do/revoke", after_the_stream_has_dropped)
    gm.get_by_role("button", name="Revoke GM").click()
    gm.wait_for_url(lambda url: url != seen.requests[0])
    assert gm.url == live.url("GM")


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
    for view in ("code", "recaps/"):
        phone.page.goto(live.url("Bran") + view)
        assert (phone.overflow(), phone.violations()) == (0, [])
    phone.page.goto(live.url("Bran") + "recaps/1")
    assert phone.errors == []  # the policy let the recap's own style in


def test_a_doubt_about_secrecy_is_asked_with_buttons(serve, sit, mist):
    live = serve(mist)
    gm, mara = sit(live, "GM", DESKTOP).page, sit(live, "Mara").page
    submit(gm, "Note", text="The cook is a Darkfriend secret")
    expect(gm.get_by_role("button", name="Note: The cook is a Darkfriend secret")).to_be_visible()
    gm.get_by_role("button", name="Secret. Note: The cook is a Darkfriend").click()
    expect(gm.locator("#feed .secret")).to_contain_text("The cook is a Darkfriend")
    assert "Darkfriend" not in mara.content()
