"""Nothing that the GM has typed is lost without a word, in Chromium."""

import pytest

from tests.web.pages import button, expect, form, rolls

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture
def gm(live, sit):
    seen = sit(live, "GM", LAPTOP)
    yield seen.page
    assert [error for error in seen.errors if "Failed to load" not in error] == []


def test_done_saves_a_whole_sheet_and_stays_open_on_a_refusal(gm):
    gm.get_by_label("Edit Mara").click()
    form(gm, "Name").locator("[name=new]").fill("Moth")
    form(gm, "Climbing").get_by_label("Climbing").fill("13")
    form(gm, "New pool").get_by_label("Now").fill("0")
    gm.get_by_label("Edit Mara").click()
    expect(button(gm, "Throw the changes away")).to_be_visible()
    form(gm, "New pool").get_by_label("Now").fill("")
    gm.get_by_placeholder("New pool").fill("XP")
    gm.get_by_label("Edit Mara").click()
    expect(gm.locator("#reply")).to_contain_text('"XP" has no value beside it.')
    form(gm, "New pool").get_by_label("Now").fill("0")
    gm.get_by_label("Edit Mara").click()
    expect(gm.locator(".editor[open]")).to_have_count(0)
    for words in ("Moth", "13", "XP 0"):
        expect(gm.locator("#party .member").last).to_contain_text(words)


def test_a_moments_editor_opens_in_view_and_keeps_what_is_typed(gm, mist):
    id = mist.roll("Mara", dice="65211").moment.id
    for number in range(6):
        mist.note(f"Note {number}")
    expect(gm.locator("#feed .prose")).to_have_count(6)
    gm.keyboard.type("/nobody 65211\n")
    expect(gm.locator("#reply.failed")).to_be_visible()
    gm.get_by_label(f"Edit #{id}").click()
    expect(form(gm, "Amend")).to_be_in_viewport(ratio=1)
    last = form(gm, "Amend").bounding_box()
    assert last["y"] + last["height"] < gm.locator("#reply").bounding_box()["y"]

    form(gm, "Amend").get_by_label("Dice", exact=True).fill("65611")
    form(gm, "A note after this").locator("[name=text]").fill("She slips")
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply.done")).to_contain_text("She slips")
    gm.keyboard.press("Escape")  # the reply
    gm.keyboard.press("Escape")
    button(gm, "Save them").click()
    expect(gm.locator(".editor[open]")).to_have_count(0)
    assert rolls(mist)[0].event.dice == (6, 5, 6, 1, 1)


def test_the_recap_is_not_handed_over_without_the_words_typed_for_it(gm):
    gm.get_by_role("link", name="Session", exact=True).click()
    title, summary = form(gm, "Title").locator("[name=title]"), form(gm, "Summary").locator("textarea")
    title.fill("The ford")
    summary.fill("They crossed.")
    button(form(gm, "Summary"), "Save").click()
    expect(gm.locator("h1")).to_have_text("The ford")
    summary.fill("They swam.")
    gm.get_by_label("Download the recap").click()
    expect(gm.locator("#reply")).to_contain_text("The summary that you typed would be left out.")
    with gm.expect_download() as saved:
        button(gm, "Save, and go on").click()
    assert "They swam." in saved.value.path().read_text("utf-8")


def test_a_maximum_changes_in_the_open_only_by_choice_and_keeps_the_wound_secret(gm, mist):
    mist.set_pools("Mara", "Health=9/9")
    mist.set_pools("Mara", "Health-=3", secret=True)
    gm.get_by_label("Edit Mara").click()
    expect(form(gm, "Health")).to_contain_text("Players see 9/9.")
    expect(gm.get_by_label("Save in secret")).to_be_checked()
    gm.get_by_label("Health at most").fill("12")
    gm.get_by_label("Save in secret").uncheck()
    button(form(gm, "Health"), "Save").click()
    expect(form(gm, "Health")).to_contain_text("Players see 9/12.")
    gm.get_by_label("Health now").fill("5")
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply b")).to_have_text("Secret: Mara: Health 6/12 → 5/12")
