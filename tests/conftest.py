import json
import shlex
import sys
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO, TextIOWrapper
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from tests.browser import browser, visit  # noqa: F401
from wotcampaign import Campaign
from wotcampaign.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs `wot` in this process, as a shell would."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def run(self, command, stdin=""):
        words = shlex.split(command) if isinstance(command, str) else command
        self.monkeypatch.setattr(sys, "argv", ["wot", *words])
        self.monkeypatch.setattr(
            sys, "stdin", TextIOWrapper(BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
        )
        with pytest.raises(SystemExit) as stopped:
            main()
        result = Result(stopped.value.code or 0, *self.capsys.readouterr())
        assert "Something unexpected" not in result.err, result.err
        return result

    def __call__(self, command, stdin=""):
        """The output of a command that must succeed."""
        result = self.run(command, stdin)
        assert result.status == 0, result.err
        return result.out

    def json(self, command):
        return json.loads(self(f"{command} --json"))

    def play(self, *lines):
        return self("play", "\n".join(lines))

    def fails(self, command, stdin="", status=1):
        """The message of a command that must fail, with an error and a hint."""
        result = self.run(command, stdin)
        assert result.status == status, result
        assert result.err.startswith("Error: ")
        assert "\nHint: " in result.err
        return result.err


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Tests leave the user's cache alone, as do the processes that they start."""
    folder = tmp_path_factory.getbasetemp() / "cache"
    for variable in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(folder))


@pytest.fixture
def wot(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WOTCAMPAIGN", raising=False)
    return Shell(capsys, monkeypatch)


@pytest.fixture
def link():
    """Make a symbolic link. Windows lets few users do that."""

    def make(name, target):
        with suppress(OSError):
            Path(name).symlink_to(target)
        return Path(name).is_symlink()

    return make


def start(path, name, rules, sheets):
    """A campaign in session 1, with seeded dice. Its clock stands still, but at the present, so the CLI can join in."""
    campaign = Campaign.create(path, name, rules)
    now = datetime.now(UTC)
    campaign.clock, campaign.random = lambda: now, Random(5)
    for character, (player, traits) in sheets.items():
        campaign.add_character(character, traits, player=player)
    campaign.start_session("The old tower")
    return campaign


@pytest.fixture
def mist(tmp_path):
    """Wheel of Time rules, in mist.wot. Jain is #2, Mara #3 and session 1 is #4."""
    sheets = {"Jain": ("Sam", {"Climbing": 20}), "Mara": (None, {"Climbing": 12, "Stealth": 9})}
    with start(tmp_path / "mist.wot", "Mountains of Mist", "wot", sheets) as campaign:
        yield campaign


@pytest.fixture
def vale(tmp_path):
    """Tiers rules, in vale.wot. Bran is #2, Ysolde #3 and session 1 is #4."""
    sheets = {"Bran": ("Kit", {"Body": "trained"}), "Ysolde": ("Ada", {"Body": "expert", "Mind": "proficient"})}
    with start(tmp_path / "vale.wot", "The Vale", "tiers", sheets) as campaign:
        yield campaign
