"""`wot serve` in a folder with no campaign."""

import re
import subprocess
import sys
from base64 import b64encode

import httpx
import pytest

from tests.browser import DESKTOP
from wotcampaign import Campaign, files

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def link(tmp_path, monkeypatch):
    monkeypatch.delenv("WOTCAMPAIGN", raising=False)
    command = [sys.executable, "-m", "wotcampaign", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def test_only_the_printed_link_starts_one_campaign_and_names_no_path(link, tmp_path):
    def start(at=link, **fields):
        return httpx.post(at + "do/start", json=fields, headers={"Idempotency-Key": "tap-00001"}, trust_env=False)

    rules = files.bundled("rules") / "tiers.toml"
    own = {"file_name": "ours.toml", "file": b64encode(rules.read_bytes().replace(b'"Tiers"', b'"Ours"')).decode()}
    assert start(re.sub(r"\w{32}", "0" * 32, link), name="Theirs", rules="wot").status_code == 404
    assert start(name="Mine", rules=str(rules)).json()["message"] == "No rules were chosen."
    assert start(name="Mine", **own | {"file": "eHl6"}).json()["message"].startswith("ours.toml is not TOML")
    assert list(tmp_path.iterdir()) == []
    assert [start(name=name, **own).json()["go"] for name in ("../The Salt Road", "Another")] == ["party"] * 2
    [path] = tmp_path.glob("*.wot")
    with Campaign.open(path) as campaign:
        assert (path.name, campaign.state().sheets.ruleset.title) == ("the-salt-road.wot", "Ours")


def test_a_new_gm_goes_from_an_empty_folder_to_a_recap(link, visit, tmp_path):
    seen = visit(link, DESKTOP)
    gm = seen.page
    gm.on("dialog", lambda dialog: dialog.accept())
    gm.get_by_label("What is it called?").fill("The Vale")
    gm.get_by_label("Tiers").check()
    assert seen.violations() == []
    gm.get_by_role("button", name="Start the campaign").click()

    gm.get_by_label("Name", exact=True).fill("Ilse")
    gm.keyboard.press("Enter")
    expect(gm.get_by_label("Player", exact=True)).to_be_focused()
    expect(gm.get_by_label("Body").get_by_text("Untrained")).to_have_count(1)
    gm.get_by_label("Body").select_option("expert")
    gm.get_by_label("Health", exact=True).fill("12")
    expect(gm.get_by_role("button", name="Add", exact=True)).to_be_in_viewport()
    gm.keyboard.press("Enter")
    expect(gm.locator(".member")).to_contain_text("Health 12/12")
    sheet = {"name": "party.csv", "mimeType": "text/csv", "buffer": b"Name,Body\nBran,trained\n"}
    gm.get_by_label("Or from a spreadsheet").set_input_files(sheet)
    gm.get_by_role("button", name="Read it").click()
    gm.get_by_role("button", name="Log these sheets").click()
    expect(gm.locator(".sheet-name")).to_have_text(["Ilse", "Bran"])

    gm.get_by_role("link", name="Next: give out the seats").click()
    with gm.context.expect_page() as opened:
        gm.get_by_role("link", name="Show code: Bran").click()
    expect(opened.value.locator("h1")).to_have_text("Bran")
    opened.value.close()
    gm.get_by_role("link", name="Next: start the first session").click()
    gm.get_by_label("Title of session 1").fill("The ford")
    gm.get_by_label("Bran is away").check()
    gm.get_by_role("button", name="Start it").click()
    gm.get_by_role("button", name="Bran arrives").click()
    gm.get_by_role("button", name="End session 1").click()

    gm.get_by_label("Summary, for the top").fill("They crossed at dusk.")
    gm.keyboard.press("Control+Enter")
    expect(gm.frame_locator("iframe").locator(".summary")).to_have_text("They crossed at dusk.")
    with gm.expect_download() as saved:
        gm.get_by_label("Download the recap").click()
    assert "Bran arrives" in saved.value.path().read_text("utf-8")
    assert [error for error in seen.errors if "409" not in error] == []
