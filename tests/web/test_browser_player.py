"""A player's phone, in Chromium."""

from tests.web.pages import button, expect, rolls, tap_in

SHORT = {"width": 360, "height": 664}


def hand(page):
    return page.locator("[data-action=roll] [name=dice]")


def test_a_hand_belongs_to_one_call_and_can_be_corrected(live, sit, mist):
    page = sit(live, "Mara").page
    tap_in(page, "66")
    mist.roll("Jain", dice="12345")
    expect(page.locator("#feed .roll")).to_have_count(1)
    expect(hand(page)).to_have_value("66")
    mist.call("Climbing", 30)
    expect(hand(page)).to_have_value("")
    tap_in(page, "12346")
    button(page, "Take one back").click()
    tap_in(page, "5")
    button(page, "Send these dice").click()
    page.get_by_text("Wrong dice?").click()
    assert rolls(mist)[-1].event.dice == (1, 2, 3, 4, 5)
    tap_in(page, "66345")
    button(page, "Change the dice").click()
    expect(page.locator("#stage .roll")).to_contain_text("24 + 12 = 36")

    page.get_by_text("Roll again").click()
    tap_in(page, "2")
    mist.roll("Mara", dice="44444")
    expect(hand(page)).to_have_value("")


def test_a_hand_outlasts_a_failure_and_a_retry_is_tied_to_its_call(live, sit, mist):
    page = sit(live, "Mara").page
    reply = page.locator("#reply")
    live.campaign._file.database.query("PRAGMA query_only=ON")
    tap_in(page, "65421")
    button(page, "Send these dice").click()
    expect(reply).to_contain_text("Not done. The roll could not be saved.")
    live.campaign._file.database.query("PRAGMA query_only=OFF")
    expect(hand(page)).to_have_value("65421")

    page.clock.install()
    page.route("**/do/roll", lambda route: None)  # the server hangs
    with page.expect_request("**/do/roll") as first:
        button(page, "Send these dice").click()
    page.clock.run_for(8900)
    expect(reply).to_contain_text("Not confirmed")
    expect(hand(page)).to_have_value("65421")
    mist.roll("Mara", dice="65421")
    mist.call("Climbing", 30)
    expect(reply).to_be_hidden()
    late = live.do("Mara", "roll", **first.value.post_data_json)
    assert (late.json()["message"], len(rolls(mist))) == (
        "There has been a new call since, or another roll of yours.",
        1,
    )


def test_a_phone_sleeps_and_loses_its_connection_a_reply_and_its_seat(live, sit, mist):
    page = sit(live, "Mara").page
    hidden = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hidden, True)
    live.gm("call", trait="Stealth", difficulty="25")
    page.evaluate(hidden, False)
    expect(page.locator(".call-name")).to_have_text("Stealth vs 25")

    tap_in(page, "6")
    for connection in list(live.server.server_state.connections):
        live.loop.call_soon_threadsafe(connection.transport.abort)
    expect(page.locator("#signal")).to_contain_text("Out of touch")
    mist.note("While the Wi-Fi was down")
    expect(page.locator("#feed .prose")).to_have_text(["While the Wi-Fi was down"])
    button(page, "Take one back").click()

    page.route("**/do/roll", lambda route: (route.fetch(), route.abort()))  # it lands, and the reply is lost
    button(page, "Roll the dice").click()
    expect(page.locator("#reply")).to_contain_text("Not confirmed")
    page.unroute("**/do/roll")
    button(page, "Try again").click()
    expect(page.locator("#reply")).to_contain_text("Already logged")
    assert len(rolls(mist)) == 1

    mist.hide("Mara")
    expect(page.locator("h1")).to_have_text("This link opens no seat.")
    mist.reveal("Mara")
    expect(page.locator(".call-name")).to_have_text("Stealth vs 25", timeout=15_000)


def test_the_result_the_tray_and_a_new_call_are_in_view(serve, sit, vale):
    vale.set_pools("Bran", "Health=9/12")
    for number in range(20):
        vale.note(f"Note {number}")
    page = sit(serve(vale), "Bran", SHORT).page
    page.get_by_label("Body").check()
    tap_in(page, "65421")
    button(page, "Send these dice").click()
    for part in (page.locator("#stage .roll"), page.locator("[data-action=roll] .pad")):
        expect(part).to_be_in_viewport(ratio=1)

    page.get_by_label("Health: by how much").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator("#reply")).to_contain_text("Up or down?")
    button(page, "Health down").click()
    expect(page.locator("#sheet .stepper")).to_contain_text("5/12")
    page.get_by_text("Note 0").scroll_into_view_if_needed()
    expect(button(page, "Roll the dice")).not_to_be_in_viewport()
    vale.call("Mind", "hard")
    expect(button(page, "Roll the dice")).to_be_in_viewport(ratio=1)


def test_a_hand_that_a_new_call_clears_is_not_rolled_in_its_place(live, sit, mist):
    page = sit(live, "Mara").page
    tap_in(page, "65421")
    mist.call("Stealth", 25)
    expect(page.locator("#reply")).to_contain_text("Your dice (6 5 4 2 1) were not sent.")
    expect(page.locator(".roller .big")).to_be_disabled()
    button(page, "Roll for me").click()
    button(page, "Roll the dice").click()
    expect(page.locator("#stage .roll")).to_contain_text("Stealth")
