"""What the terminal says, word for word.

Each file in transcripts/ starts in an empty folder. `$ ` begins a typed command, and `> ` a line of its input.
Then comes what it prints, its errors and hints, and its exit status if that is not 0.

To add a command, type its `$` line into a transcript. Then, as after any change of wording, run

    WOT_REWRITE_TRANSCRIPTS=1 pytest tests/cli/test_transcripts.py

and read the diff before you commit it: whatever is printed becomes the right answer.
"""

import os
import re
import shlex
from pathlib import Path
from random import Random

import pytest

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").glob("*.txt"))
EVENING = "2026-03-06T19:30+00:00"


def replay(wot, command, lines):
    _, *words = shlex.split(command)
    result = wot.run(["--when", EVENING, *words], re.sub(r"(?m)^> ", "", lines))
    status = f"[exit {result.status}]\n" if result.status else ""
    return f"$ {command}\n{lines}{result.out}{result.err}{status}".replace("\r\n", "\n")


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_the_terminal_replies_as_transcribed(wot, monkeypatch, path):
    dice = Random(3)
    monkeypatch.setattr("wotcampaign.app.file.SystemRandom", lambda: dice)
    written = path.read_text("utf-8")
    said = "\n".join(replay(wot, *typed) for typed in re.findall(r"(?m)^\$ (.*)\n((?:> .*\n)*)", written))
    if os.environ.get("WOT_REWRITE_TRANSCRIPTS"):
        path.write_text(said, "utf-8")
    else:
        assert said.replace(os.sep, "/") == written.replace(os.sep, "/")
