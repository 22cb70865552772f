"""Real Chromium for tests: the `browser` and `visit` fixtures."""

import os
import shutil
from dataclasses import dataclass, field

import pytest

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def lacking(reason):
    """CI installs every tool that the tests use, so nothing goes untested there in silence."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@dataclass
class Visit:
    """A page, with every request that it has made and every error that it has reported."""

    page: object
    requests: list = field(default_factory=list)
    errors: list = field(default_factory=list)

    def overflow(self):
        """How many pixels the page scrolls sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")

    def violations(self, within=None):
        """What axe-core finds wrong, a line for each element. `within` is a selector."""
        from axe_playwright_python.sync_playwright import Axe

        found = Axe().run(self.page, within).response["violations"]
        return [f"{rule['id']}: {node['html'][:150]}" for rule in found for node in rule["nodes"]]


# Module scope: Playwright keeps an event loop running, which would upset other modules' asyncio code.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        lacking("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a URL or a file, by default on a phone. Options go to Playwright's `new_context`."""
    contexts = []

    def open_page(where, viewport=PHONE, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        seen = Visit(contexts[-1].new_page())
        seen.page.on("request", lambda request: seen.requests.append(request.url))
        seen.page.on("pageerror", lambda error: seen.errors.append(str(error)))
        seen.page.on("console", lambda message: message.type == "error" and seen.errors.append(message.text))
        seen.page.goto(where if isinstance(where, str) else where.as_uri())
        return seen

    yield open_page
    for context in contexts:
        context.close()
