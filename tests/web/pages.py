"""What the browser tests do to a page."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
TV = {"width": 1280, "height": 720}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def form(page, name):
    return page.get_by_role("form", name=name, exact=True)


def submit(page, name, /, **fields):
    for field, value in fields.items():
        form(page, name).locator(f"[name={field}]:visible").fill(value)
    form(page, name).locator("button.primary").click()


def tap_in(page, dice):
    for face in dice:
        button(page, face).click()


def rolls(campaign):
    return [moment for moment in campaign.log() if moment.roll]
