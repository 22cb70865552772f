"""The manual's examples run, and its references are current."""

import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.rules import salt
from wotcampaign.campaign import narration
from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.cli.reference import reference

ROOT = Path(__file__).parent.parent


def read(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def block(page, language):
    return blocks(page, language)[0]


def test_the_readmes_evening(wot):
    wot(blocks("README.md", "sh")[-1].splitlines()[0].removeprefix("wot "))
    wot.play(*block("README.md", "text").splitlines())
    recap = Path("session-1.html").read_text("utf-8")
    assert "up the wall" in recap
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


def test_the_guides_to_a_fight_prep_and_people(wot, mist):
    pages = {"running-a-session": 1, "prep": 0, "people": 0}
    for page, place in pages.items():
        said = wot.play(
            *(re.split(r"\s{2,}", line)[0] for line in blocks(f"docs/{page}.md", "text")[place].splitlines())
        )
    assert "The innkeeper, and a spy" in said
    assert [line["number"] for line in wot.json("prep list")] == [2, 4]
    assert len(wot.json("character list")) == 11


def test_the_guide_to_typing(wot, mist):
    wot.play("character pool mara Health=9/9", "call climb 30")
    assert "Health 9/9 → 6/9" in wot.play(*block("docs/typing.md", "text").splitlines())


def test_the_api_example(wot):
    exec(block("docs/python-api.md", "python"), {})


def test_the_api_is_exactly_what_its_table_lists(mist):
    methods = re.findall(
        r"`(?:Campaign\.)?(\w+)`", "".join(re.findall(r"^\|.*?\|(.*)\|$", read("docs/python-api.md"), re.M))
    )
    assert sorted(methods) == [name for name in dir(mist) if not name.startswith("_")]


FROM_A_FORM = """
from wotcampaign.app.file import CampaignFile
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import carry_out
order = Order.from_form(LOGGING, "rumour", {"text": "The ferry is late", "secret": "on"})
print(carry_out(CampaignFile.open("mist.wot"), order).moment.label)
"""


def test_the_architectures_new_command_and_event(mist, tmp_path):
    """They are pasted where it says, into a copy of the program."""
    copy = shutil.copytree(ROOT / "wotcampaign", tmp_path / "wotcampaign")
    function, declaration, event = blocks("docs/architecture.md", "python")
    function = f"from wotcampaign.campaign.narration import RumourHeard\n{function}"
    for name, code in {"app/story": function, "commands/story": declaration, "campaign/narration": event}.items():
        with (copy / f"{name}.py").open("a", encoding="utf-8") as source:
            source.write(f"\n\n{code}")

    def python(*arguments, stdin=""):
        settings = os.environ | {"PYTHONPATH": str(tmp_path), "WOTCAMPAIGN": "mist.wot"}
        done = subprocess.run(
            [sys.executable, *arguments], input=stdin, cwd=tmp_path, env=settings, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert json.loads(python("-m", "wotcampaign", "rumour", "Wolves", "again", "--json"))["type"] == "rumour"
    assert python("-c", FROM_A_FORM) == "A rumour\n"
    lines = ["rumour The mayor's a spy (GM only)", "rumour A slip", "undo", "amend 5 --text Bears", "rumour --help"]
    said = python("-m", "wotcampaign", "play", stdin="\n".join([*lines, "verify", "log --json"]))
    assert "Write down a rumour." in said
    assert "is sound" in said
    assert [(told["text"], told["secret"]) for told in json.loads(said[said.index("[{") :])[4:]] == [
        ("Bears", False),
        ("The ferry is late", True),
        ("The mayor's a spy", True),
    ]
    assert "rumour" not in EVENTS


@pytest.mark.parametrize("part", ["apply", "tell", "amends"])
def test_an_event_that_leaves_a_part_out_fails_as_it_is_imported(part):
    example = blocks("docs/architecture.md", "python")[2]
    lacking = re.sub(rf"\b{part}\b", "something_else", example).replace("something_else =", "_unused =")
    with pytest.raises(TypeError, match=f"^RumourHeard does not define {part}$"):
        exec(lacking, dict(vars(narration)))
    assert "rumour" not in EVENTS


def test_the_examples_of_own_rules(wot):
    for line in block("docs/own-rules.md", "sh").splitlines():
        wot(line.removeprefix("wot "))
    assert wot("-c saga.wot rules export") == wot("rules export --rules tiers")
    assert block("docs/own-rules.md", "toml") == salt.FILE.read_text("utf-8")  # the game that the other tests play
    Path("ours.toml").write_text(block("docs/own-rules.md", "toml"), "utf-8")
    assert "under the Salt and Iron rules" in wot("init salt.wot --rules ours.toml")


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
