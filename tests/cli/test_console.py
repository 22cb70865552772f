"""The console, through a pseudo-terminal."""

import os
import sys
from contextlib import closing

import pexpect
import pytest
from prompt_toolkit.document import Document

from wotcampaign import Campaign
from wotcampaign.cli.play.completion import LineCompleter
from wotcampaign.cli.root import wot
from wotcampaign.cli.workspace import Workspace


@pytest.fixture
def console(mist):
    if sys.platform == "win32":
        pytest.skip("needs a POSIX pseudo-terminal")
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "200"}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "wotcampaign", "-c", str(mist.path), "play"],
        env=environment,
        encoding="utf-8",
        timeout=30,
        dimensions=(30, 400),  # so that no reply is broken where a test looks for words
    )
    child.delaybeforesend = None
    ready(child)
    yield child
    child.close(force=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX pseudo-terminal")
@pytest.mark.parametrize(("no_colour", "title"), [("", "\x1b[1mSession 1: The old"), ("1", "#4    Session 1: The old")])
def test_a_terminal_gets_colour_unless_it_is_turned_off(mist, no_colour, title):
    command = ["-m", "wotcampaign", "-c", str(mist.path), "log"]
    said = pexpect.spawn(sys.executable, command, env=os.environ | {"NO_COLOR": no_colour}, encoding="utf-8").read()
    assert title in said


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
    enter(console, "#5 void", "is a comment, so nothing was logged")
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


def paste(child, text, *replies):
    child.send(f"\x1b[200~{text}\x1b[201~\r")
    for reply in replies:
        child.expect_exact(reply)


def story(campaign):
    return [(moment.text, moment.secret) for moment in campaign.log(1)][1:]


def test_a_doubt_takes_one_key(console, mist):
    mist.call("Climbing", 30)
    console.send("mara 18\r")
    for key, reply, then in (
        ("\x1b", "Nothing was logged.", "\r"),
        ("1", "= 30", "mara 19\r"),
        ("n", "Nothing was", ""),
    ):
        console.expect(r"(?s)1   Mara rolls Climbing 12 vs 30: 3., success.*2   Mara rolls.*Press 1 to 3")
        console.send("\x1b[9;1R\r")  # a terminal's report of its cursor is no answer, and nor is Enter
        console.send(key)
        console.expect_exact(reply)
        ready(console)
        console.send(then)  # Esc brings the line back, and a letter begins the next
    enter(console, "ote goes on", "goes on")
    assert [text for text, _ in story(mist)[1:]] == ["Mara rolls Climbing 12 vs 30: 30, success", "goes on"]


PARAGRAPHS = "The cook lies.\n\nHe has the key, and 2 knives.\n\nMara does not know."


@pytest.mark.parametrize("announced", [True, False])
def test_pasted_paragraphs_are_one_note(console, mist, announced):
    text = f"secret note {PARAGRAPHS}"
    paste(console, text) if announced else console.send(text.replace("\n", "\r") + "\r")
    console.expect_exact("[secret]")
    assert story(mist) == [(PARAGRAPHS, True)]


def test_a_paragraph_of_a_secret_is_not_taken_for_a_command(console, mist):
    paste(console, "secret note The cook lies.\n\nNote that he has the key.", "The secret goes on", "Press 1 or 2")
    console.send("1")
    console.expect_exact("[secret]")
    assert story(mist) == [("The cook lies.\n\nNote that he has the key.", True)]


@pytest.mark.parametrize("start", ["prep scene", "prep\nscene"])
def test_a_paste_that_begins_with_prep_is_not_published_unasked(console, mist, start):
    paste(console, f"{start} The keep\nnote The gate\nis shut.", "without that word", "Press 1 or 2")
    console.send("1")
    console.expect_exact("Prep 2")
    assert (story(mist), [line.text for line in mist.list_prep()]) == (
        [],
        ["scene The keep", "note The gate\nis shut."],
    )


def test_pasted_commands_are_logged_whole_or_not_at_all(console, mist):
    paste(console, "call climb 30\nmara 65217\njain 65211", "Line 2", "Nothing of the paste was logged", "3 lines")
    assert story(mist) == []
    ready(console)  # before the prompt is up, Ctrl-C is a signal, and the terminal drops what follows it
    console.send("\x03")
    ready(console)
    paste(console, "call climb 30\nmara 18\njain 65211", "Line 2: 18 could be", "Press 1 to 3")
    assert story(mist) == []
    console.send("1")
    console.expect_exact("Jain, Climbing 20 vs 30")
    assert len(story(mist)) == 3


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("call s", ["Stealth"]),
        ("secret call s", ["Stealth", "Shadowwalk"]),
        ("fade s", ["Stealth", "Shadowwalk"]),
        ("mara t", []),
        ("character pool mara --secret t", ["Taint"]),
        ("character ret", ["retire"]),
        ("note --se", ["--secret", "--session"]),
    ],
)
def test_tab_offers_a_secret_name_only_in_a_secret_line(mist, line, offered):
    mist.add_character("Fade", {"Shadowwalk": 25}, npc=True, secret=True)
    mist.set_pools("Mara", "Taint=1", secret=True)
    with closing(Workspace(mist.path)) as workspace:
        found = LineCompleter(wot, workspace).get_completions(Document(line), None)
        assert sorted(completion.text for completion in found) == sorted(offered)


def test_the_console_follows_a_replaced_file_and_says_so(console, mist):
    mist.backup(other := mist.path.with_name("other"))
    with Campaign.open(other) as there:
        there.note("From the other laptop")
    enter(console, "note From here", "From here")
    other.replace(mist.path)
    enter(console, "undo", "was replaced by another copy", "merge", "Someone else has acted", "From the other laptop")
    enter(console, "note Next", "Next")
    assert [text for text, _ in story(mist)] == ["From the other laptop", "Next"]
