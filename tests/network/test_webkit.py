"""A player's seat and a recap in WebKit, the engine of every iPhone."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import lacking

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium")  # Selenium warns of its own call


@pytest.fixture
def webkit(start, stack, tmp_path):
    if not (driver := shutil.which("WebKitWebDriver")):
        lacking("there is no WebKitWebDriver on PATH")
    display = next(line for line in start("Xvfb", "-displayfd", "1", "-nolisten", "tcp").stdout if line[0].isdigit())
    settings = os.environ | {"DISPLAY": f":{display.strip()}", "GDK_BACKEND": "x11", "HOME": str(tmp_path)}
    service = webdriver.WebKitGTKService(driver, env=settings)
    return stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


def shown(webkit, words):
    """All that the page says, once it says these words."""
    text = "return document.body.innerText"
    WebDriverWait(webkit, 30, 0.1).until(lambda _: words.lower() in webkit.execute_script(text).lower(), words)
    return webkit.execute_script(text)


def test_a_player_rolls_follows_the_story_and_reads_the_recap(serve, seats, webkit, mist):
    gm, _ = serve()
    webkit.get(gm.replace(seats["GM"], seats["Mara"]))
    mist.note("A guard is watching", secret=True)
    mist.note("Dusk falls")
    assert "guard" not in shown(webkit, "Dusk falls")

    webkit.find_element(By.XPATH, "//button[contains(., 'Roll the dice')]").click()
    (roll,) = WebDriverWait(webkit, 30, 0.1).until(lambda _: [moment for moment in mist.log() if moment.roll])
    assert roll.character == "Mara"
    shown(webkit, roll.roll.outcome.label)

    mist.end_session()
    page = mist.path.with_name("recap.html")
    page.write_text(mist.recap().text, "utf-8")
    webkit.get(page.as_uri())
    assert "guard" not in shown(webkit, "Dusk falls")
    assert webkit.execute_script("return document.documentElement.scrollWidth <= innerWidth")
