"""The console, through a pseudo-terminal."""

import os
import sys

import pexpect
import pytest


@pytest.fixture
def console(mist):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "wotcampaign", "-c", str(mist.path), "play"],
        env=environment,
        encoding="utf-8",
        timeout=30,
        dimensions=(30, 100),
    )
    child.delaybeforesend = None
    ready(child)
    yield child
    child.close(force=True)


def ready(child):
    """Answer the prompt's question about the cursor, as a terminal would; it needs that to draw the status line."""
    child.expect_exact("\x1b[6n")
    child.send("\x1b[1;1R")
    child.expect_exact("Session 1")


def enter(child, keys, *replies):
    child.send(keys + "\r")
    for reply in replies:
        child.expect_exact(reply)
    ready(child)


def test_an_evening_with_slips(console, mist):
    enter(console, "call climb 30", "Climbing vs 30")
    console.expect_exact("Call: Climbing vs 30")  # the status line
    enter(console, "mara 6521", "Error:", "Hint:")
    console.send("never mind\x03")
    ready(console)
    console.send("mara ste\t")
    console.expect_exact("Stealth")
    enter(console, " 25 11111", "THE DARK ONE’S EYES")
    enter(console, "\x1b[A", "THE DARK ONE’S EYES")
    enter(console, "undo", "Undid roll")
    enter(console, "help", "the program rolls")
    console.sendeof()
    console.expect(pexpect.EOF)
    assert console.wait() == 0
    assert [moment.roll.trait for moment in mist.log() if moment.roll] == ["Stealth"]


def test_it_sees_other_writers_and_does_not_undo_them_unawares(console, mist):
    enter(console, "note mine", "#5")
    mist.scene("The cellar")
    console.expect_exact("The cellar")
    enter(console, "undo", "Someone else has acted since")
    assert mist.state().sheets.scene == "The cellar"
    enter(console, "note mine again", "#7")
    enter(console, "undo", "Undid note")
    enter(console, "undo", "Someone else has acted since")
    enter(console, "undo", "Undid scene")
