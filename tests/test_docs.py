"""The manual's examples run, and its references are current."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wotcampaign import Campaign
from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.cli.reference import reference

ROOT = Path(__file__).parent.parent


def read(page):
    return (ROOT / page).read_text("utf-8")


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", read(page), re.DOTALL)[1]


def test_the_readmes_evening(wot):
    for step in block("README.md", "console").split("$ wot ")[1:]:
        command, _, shown = step.partition("\n")
        assert shown in wot(command)
    recap = Path("session-1.html").read_text("utf-8")
    assert "smooth stone wall" in recap
    assert "guard" not in recap


def test_the_guides_evening(wot):
    for line in block("docs/running-a-session.md", "sh").splitlines():
        wot(line.removeprefix("wot "))
    wot.play(*(re.split(r"\s{2,}", line)[0] for line in block("docs/running-a-session.md", "text").splitlines()))
    assert "A hard climb" in Path("session-1.html").read_text("utf-8")
    with closing(sqlite3.connect("mist.wot")) as database:
        query = shlex.split(block("docs/file-format.md", "sh"))[2]
        figures = [(who["name"], who["successes"]) for who in wot.json("stats")["characters"] if not who["npc"]]
        assert [row[:2] for row in database.execute(query)] == figures


def test_the_api_example(wot):
    exec(block("docs/python-api.md", "python"), {})
    methods = re.findall(
        r"`(?:Campaign\.)?(\w+)`", "".join(re.findall(r"^\|.*?\|(.*)\|$", read("docs/python-api.md"), re.M))
    )
    assert len(methods) > 40
    assert [name for name in methods if not hasattr(Campaign, name)] == []


def test_the_command_reference_is_current():
    assert read("docs/cli.md") == reference(), "run: make docs"


def test_the_file_format_names_every_event_and_column(mist):
    with closing(sqlite3.connect(mist.path)) as database:
        tables = "SELECT name FROM sqlite_master WHERE type='table' AND name NOT LIKE '%fts%' AND name!='checkpoints'"
        names = {
            column[1]
            for (table,) in database.execute(tables)
            for column in database.execute(f"PRAGMA table_info({table})")
        }
    names |= {*EVENTS, *(field for kind in EVENTS.values() for field in kind.model_fields)} - {"veiled"}
    documented = read("docs/file-format.md") + read("docs/rules.md")
    assert [name for name in names if f"`{name}`" not in documented] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub(r"`.*?`", "", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []
