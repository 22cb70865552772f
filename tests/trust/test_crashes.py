"""A writer that is killed, or finds the disk full, at every write and sync of an action."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.trust import failing_writer
from wotcampaign import Campaign

pytestmark = pytest.mark.skipif(not shutil.which("strace") and not os.environ.get("CI"), reason="needs strace")

CALLS = "pwrite64,fsync,fdatasync,?unlink,unlinkat"
ACTIONS = {
    "two rolls": "group Jain 65421 Mara 33221 --note wall --session 1",
    "a correction": "amend 5 --difficulty 26",
}
FAULTS = {
    "killed": f"signal=KILL:when={failing_writer.STRIKE}",
    "disk full": f"error=ENOSPC:when={failing_writer.STRIKE}+",
}


def strace(folder, *arguments):
    command = ["strace", "-f", "-o", folder / "trace", "-e", f"trace={CALLS}", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"WOTCAMPAIGN": ""})
    return (folder / "trace").read_text()


def log_of(path):
    with Campaign.open(path) as campaign:
        return list(campaign.export())


@pytest.mark.parametrize(
    ("fault", "action"), [("killed", "two rolls"), ("killed", "a correction"), ("disk full", "two rolls")]
)
def test_an_action_is_whole_or_absent_wherever_it_is_stopped(mist, tmp_path, fault, action):
    mist.call("Climbing", 30)
    mist.roll("Mara", dice="65211", note="confirmed")
    words = ["--when", "2026-03-01T19:00Z", *ACTIONS[action].split()]

    def copy(folder):
        folder.mkdir(parents=True)
        return Path(shutil.copy(mist.path, folder))

    unharmed = copy(tmp_path / "unharmed")
    trace = strace(unharmed.parent, sys.executable, "-m", "wotcampaign", *words)
    calls = Counter(re.findall(r"^\d+ +(pwrite64|fsync|fdatasync|unlink)", trace, re.MULTILINE))
    assert 10 < calls["pwrite64"] < failing_writer.STRIKE
    assert calls["fsync"] + calls["fdatasync"] >= 4  # the journal, its folder, the file, and the folder again
    absent, whole = log_of(mist.path), log_of(unharmed)
    runs = [copy(tmp_path / "runs" / f"{call}-{n + 1}") for call, count in calls.items() for n in range(count)]

    inject = ("-e", f"inject={CALLS}:{FAULTS[fault]}")
    strace(tmp_path, *inject, sys.executable, failing_writer.__file__, tmp_path / "runs", *words)

    endings = set()
    for path in runs:
        status, out, err = (path.with_name(name).read_text() for name in ("status", "out", "err"))
        saved = log_of(path) == whole
        assert saved or log_of(path) == absent, path
        if fault == "killed":
            assert (int(status), out) == (-signal.SIGKILL, ""), path
        elif status == "0":  # SQLite does without one sync of the folder
            assert saved, path
        else:
            assert (out, status) == ("", "1"), path
            assert re.match(r"Error: The disk .*mist\.wot.*\nHint: .*(full|space)", err), err
            assert not saved or "see whether it was saved" in err, path
        with Campaign.open(path) as campaign:
            campaign.note("Carrying on")
            assert campaign.verify() == len(whole if saved else absent) + 1
        endings.add(saved)
    assert endings == {False, True}


def test_a_backup_to_a_full_disk_names_that_disk_and_leaves_no_file(mist, tmp_path):
    (tmp_path / "stick").mkdir()
    full = ["strace", "-o", "trace", "-e", "inject=pwrite64:error=ENOSPC:when=3+"]
    wot = [sys.executable, "-m", "wotcampaign", "-c", mist.path, "backup", "stick/copy.wot"]
    result = subprocess.run([*full, *wot], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr.splitlines()[0]) == (1, "Error: There is no room for a copy in stick.")
    assert not list((tmp_path / "stick").iterdir())


def test_a_reply_that_cannot_be_written_says_that_the_action_was_logged(mist):
    with Path("/dev/full").open("w") as full:
        wot = [sys.executable, "-m", "wotcampaign", "-c", mist.path, "note", "At dawn"]
        result = subprocess.run(wot, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.stderr.startswith("Error: It was logged, but")
    assert mist.last_id() == 5
