"""A campaign file of each format, as a release wrote it. Never write these files again: they stand for users' files."""

import json
import shutil
from pathlib import Path

import pytest

from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.store.database import FORMAT

FROZEN = Path(__file__).parent / "frozen"


def holds(actual, expected):
    """Whether everything expected is there. A later release may add keys."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_it_opens_whole_and_plays_on(wot, format):
    shutil.copy(FROZEN / f"format-{format}.wot", "frozen.wot")
    for command, expected in json.loads((FROZEN / f"format-{format}.json").read_text()).items():
        assert holds(wot.json(command), expected), command
    assert "is sound" in wot("verify")
    wot.play("undo", "redo", "session start", "bran body 65421", "recap 1", "verify")


def test_the_current_one_has_every_kind_of_event(wot):
    shutil.copy(FROZEN / f"format-{FORMAT}.wot", "frozen.wot")
    assert {row["type"] for row in wot.json("log --raw")} == set(EVENTS)
