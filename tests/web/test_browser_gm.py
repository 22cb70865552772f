"""The GM's seat, in Chromium."""

import pytest

from tests.browser import DESKTOP
from tests.web.pages import button, expect, form, rolls, submit


@pytest.fixture
def gm(live, sit):
    seen = sit(live, "GM", DESKTOP)
    yield seen.page
    assert [error for error in seen.errors if "Failed to load" not in error] == []


def public(campaign):
    return " ".join(moment.text for moment in campaign.log(players=True))


def test_a_retry_never_logs_more_openly_than_the_switch_now_says(gm, mist):
    submit(gm, "Call", trait="Climbng", difficulty="41")
    expect(button(gm, "The call: Climbng vs 41")).to_be_visible()
    gm.locator("#secret").check()
    button(gm, "The call: Climbng vs 41").click()
    expect(gm.locator(".call.secret")).to_contain_text("Climbng vs 41")

    gm.locator("#secret").uncheck()
    gm.route("**/do/note", lambda route: route.abort())
    submit(gm, "Note", text="The cook lies")
    expect(gm.locator("#reply")).to_contain_text("Not confirmed")
    gm.unroute("**/do/note")
    gm.locator("#secret").check()
    button(gm, "Try again").click()
    expect(gm.locator("#feed .secret").first).to_contain_text("The cook lies")
    assert "cook" not in public(mist) and "41" not in public(mist)


def test_a_line_that_a_button_begins_follows_from_that_roll_and_no_later_line_does(gm, mist):
    def enter(words):
        gm.keyboard.type(words)
        gm.keyboard.press("Enter")

    gm.get_by_label("Type a line").focus()
    enter("mara 11111")
    button(gm, "Cost…").click()
    mist.roll("Jain", dice="11111")
    enter("")
    expect(gm.locator("#reply")).to_contain_text("The text is missing.")
    gm.keyboard.press("End")
    enter("the rope snaps")
    expect(gm.locator("#reply")).to_contain_text("It follows from #6, Mara rolls")
    enter("cost the wall crumbles")
    expect(gm.locator("#reply")).to_contain_text("It follows from #7, Jain rolls")


def test_the_switch_and_a_half_written_note_outlast_leaving_the_page(gm, mist):
    note, held = form(gm, "Note").locator("textarea"), []
    gm.keyboard.press("Alt+s")
    note.fill("The cook")
    gm.get_by_role("link", name="Session", exact=True).click()
    gm.get_by_role("link", name="Table").click()
    gm.reload()
    expect(gm.locator("#secret")).to_be_checked()
    expect(note).to_have_value("The cook")
    mist.end_session()
    expect(form(gm, "Start a session")).to_contain_text("the players will see a session’s title", use_inner_text=True)
    submit(gm, "Note")
    expect(note).to_have_value("")
    gm.route("**/do/session*", lambda route: held.append(route))
    submit(gm, "Start a session", title="Downriver")
    mist.start_session()  # so the form has gone before its answer comes
    expect(form(gm, "Start a session")).to_have_count(0)
    held[0].fulfill(json={"message": "Started"})
    expect(gm.locator("#reply")).to_contain_text("Started")
    mist.end_session()
    gm.reload()
    expect(note).to_have_value("")
    expect(gm.get_by_label("Title of session 3")).to_have_value("")


def test_the_line_works_from_the_keyboard_alone(gm, mist):
    line, keys = gm.get_by_label("Type a line"), gm.keyboard
    keys.type("/ma")
    expect(gm.get_by_role("listbox")).to_have_text("Mara")
    keys.press("Tab")
    keys.type("65211\nnote One\nnote Two\n")
    expect(gm.locator("#feed .prose")).to_have_text(["Two", "One"])
    keys.type("note The cook is a spy secret\n")
    expect(gm.locator("#reply.asks")).to_be_focused()
    keys.press("1")
    expect(gm.locator("#feed .secret")).to_contain_text("The cook is a spy")
    expect(line).to_have_value("")
    keys.type("nobody 65211\n")
    expect(gm.locator("#reply")).to_contain_text('There is no character "nobody"')
    expect(line).to_have_value("nobody 65211")
    keys.press("ArrowUp")
    expect(line).to_have_value("note The cook is a spy secret")
    assert [roll.text for roll in rolls(mist)] == ["Mara rolls Climbing 12 vs 30: 27, near miss"]


def test_a_moment_is_amended_struck_out_and_restored_in_place(gm, mist):
    id = mist.roll("Mara", dice="65211", note="a slip").moment.id
    gm.get_by_label(f"Edit #{id}").click()
    form(gm, "Amend").get_by_label("Dice", exact=True).fill("65611")
    form(gm, "Amend").get_by_label("Note").fill("")
    mist.note("Meanwhile")
    expect(gm.locator("#feed")).to_contain_text("Meanwhile")
    gm.keyboard.press("Enter")
    expect(gm.locator("#feed .roll")).to_contain_text("19 + 12 = 31")
    assert (rolls(mist)[0].note, rolls(mist)[0].event.call) == (None, 5)

    gm.get_by_label(f"Edit #{id}").click()
    button(gm, "Strike out").click()
    button(gm, "Restore").click()
    expect(gm.locator("#reply")).to_contain_text("Restored")
    before = mist.last_id()
    gm.locator("#reply b").dblclick()
    expect(gm.locator("#reply")).to_be_hidden()
    assert (len(rolls(mist)), mist.last_id()) == (1, before)


def test_a_sheet_is_edited_on_the_sheet_and_what_is_secret_on_it_stays_so(gm, mist):
    mist.set_pools("Mara", "Taint=2/9", secret=True)
    gm.get_by_label("Edit Mara").click()
    for label, value, logged in (
        ("Climbing", "21", "Mara: Climbing 12 → 21"),
        ("Taint now", "4", "Secret: Mara: Taint 2/9 → 4/9"),
        ("Name", "Moth", "Mara is now known as Moth"),
    ):
        gm.locator(".editor").get_by_label(label, exact=True).locator("xpath=self::input").fill(value)
        gm.keyboard.press("Enter")
        expect(gm.locator("#reply b")).to_have_text(logged)
    expect(form(gm, "New condition").locator("[name=who]")).to_have_value("Moth")
    form(gm, "New condition").get_by_label("New condition").fill("Stunned")
    form(gm, "New condition").get_by_label("What it adds").fill("-2")
    gm.keyboard.press("Enter")
    button(gm, "Remove Stunned").click()
    expect(gm.locator("#reply b")).to_have_text("Moth loses the condition Stunned")
    assert "Stunned (-2)" in public(mist) and "Taint" not in public(mist)


def test_a_box_that_is_out_of_sight_is_not_sent(gm, mist):
    gm.get_by_text("Log any roll").click()
    gm.get_by_label("Who").select_option(label="Someone else")
    gm.get_by_label("Their name").fill("A guard")
    gm.get_by_label("Who").select_option("Mara")
    submit(gm, "Roll", dice="65211")
    expect(gm.locator("#feed .roll-head b")).to_have_text("Mara")


def test_prep_is_changed_in_its_list_and_a_double_click_plays_one_line(gm, mist):
    gm.locator("#prep summary").click()
    form(gm, "Prepare").locator("textarea").fill("scene The ford\nnote The killer is the miller")
    button(gm, "Keep it").click()
    expect(gm.locator("#reply")).to_contain_text("Prep 1")
    expect(gm.locator(".prep > li")).to_have_count(2)
    gm.locator(".prep summary").last.click()
    form(gm, "Change line 2").locator("[name=line]").fill("note The killer is the cook")
    gm.keyboard.press("Enter")
    expect(gm.locator(".prep summary").last).to_have_text("note The killer is the cook")
    box = button(gm, "Play: scene The ford").bounding_box()
    gm.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(gm.locator("h1")).to_have_text("The ford")
    box = gm.locator(".prep button").first.bounding_box()
    gm.mouse.move(box["x"] + 9, box["y"] + 9)
    gm.mouse.down(click_count=2)
    gm.mouse.up(click_count=2)
    expect(gm.locator("#reply")).to_contain_text("counted once")
    assert "killer" not in public(mist)


def test_on_a_tablet_the_party_is_near_the_top_and_no_button_overflows(gm, mist):
    with mist.action("notes"):
        for number in range(40):
            mist.note(f"Note {number}")
        mist.end_session()
    expect(gm.locator("#feed > *")).to_have_count(40)
    for width in (820, 1024, 1100):
        gm.set_viewport_size({"width": width, "height": 1024})
        expect(gm.locator("#party .sheet-name").first).to_be_in_viewport()
        expect(button(gm, "Resume it")).to_be_in_viewport()
        assert gm.locator("button").evaluate_all("all => all.filter(b => b.scrollWidth > b.clientWidth).length") == 0


def test_the_gm_revokes_their_own_link_and_is_taken_to_the_new_one(live, gm):
    def after_the_stream_has_dropped(route):
        with gm.expect_response(lambda response: response.status == 404):
            reply = route.fetch()
        route.fulfill(response=reply)

    old = live.url("GM")
    gm.get_by_role("link", name="Seats").click()
    gm.wait_for_selector("#signal.live")
    gm.route("**/do/revoke", after_the_stream_has_dropped)
    button(gm, "Revoke GM").click()
    gm.wait_for_url(lambda url: not url.startswith(old))
    assert gm.url == live.url("GM") + "seats"


def test_a_second_tap_does_not_play_the_line_that_slid_under_it(live, gm, mist):
    live.gm("prep load", text="note The reeds whisper\nnote The killer is the cook")
    gm.locator("#prep summary").first.click()
    button(gm, "Play: note The reeds whisper").click()
    expect(gm.locator(".prep > li")).to_have_count(1)
    gm.mouse.down()
    gm.mouse.up()
    expect(gm.locator("#reply")).to_contain_text("counted once")
    assert "killer" not in public(mist)
    gm.wait_for_timeout(800)
    button(gm, "Play: note The killer is the cook").click()
    expect(gm.locator("#feed")).to_contain_text("killer")


def test_a_foe_is_rolled_for_and_wounded_beside_the_call(live, gm, mist):
    live.line("character add Wolf Climbing=8 Health=6/6 --npc --count 2")
    gm.get_by_label("Wolf 2’s dice").fill("65211")
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply")).to_contain_text("Wolf 2 rolls Climbing 8 vs 30")
    gm.locator("#foes").get_by_label("Wolf 1: Health: by how much").fill("4")
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply")).to_contain_text("Up or down?")
    down = button(gm.locator("#foes"), "Wolf 1: Health down")
    expect(down).to_be_in_viewport()
    down.click()
    expect(gm.locator("#reply b")).to_have_text("Wolf 1: Health 6/6 → 2/6")
    assert live.read("Big screen", "", ".answers .who") == ["Jain", "Mara", "Wolf 2"]


def test_a_skill_that_is_on_no_sheet_is_rolled_from_its_row(gm, mist):
    submit(gm, "Call", trait="Swimming", difficulty="25")
    gm.get_by_label("Mara’s rating").fill("8")
    gm.get_by_label("Mara’s dice").fill("66542")
    button(gm, "Roll for Mara").click()
    expect(gm.locator("#feed")).to_contain_text("Swimming 8 vs 25")
    expect(gm.get_by_label("Mara’s dice")).to_have_count(0)
