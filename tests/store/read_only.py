"""Running commands on a campaign that cannot be written."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")

# Root may write anywhere, so the child gives that up, once it has imported what another user might not reach.
CHILD = """
import contextlib, importlib, io, json, os, pkgutil, sys, sqlite_utils, wotcampaign
from wotcampaign import files
from wotcampaign.cli import main
from wotcampaign.rules.ruleset import built_in
for module in pkgutil.walk_packages(wotcampaign.__path__, "wotcampaign."):
    module.name.endswith("__main__") or importlib.import_module(module.name)
def run(line):
    sys.argv, out = ["wot", *line.split()], io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out), contextlib.suppress(SystemExit):
        main()
    return out.buffer.getvalue().decode()
lines = json.load(sys.stdin)
list(map(built_in, files.games())), run(lines[0]), run(lines[-2])
os.getuid() or os.setuid(65534)
print(json.dumps({line: run(line) for line in lines}))
"""


def read_only(paths, commands):
    """What each command prints, by file and then by command, once it is clear that a write is refused."""
    with TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        for path in paths:
            Path(shutil.copy(path, folder)).chmod(0o444)
        Path(folder).chmod(0o555)
        lines = [f"-c {path.name} {command}" for path in paths for command in (*commands, "note Hello")]
        child = subprocess.run(
            [sys.executable, "-c", CHILD], input=json.dumps(lines), cwd=folder, capture_output=True, text=True
        )
    assert child.returncode == 0, child.stderr
    said = json.loads(child.stdout)
    assert all("is read-only" in said[f"-c {path.name} note Hello"] for path in paths), said
    return {path: {command: said[f"-c {path.name} {command}"] for command in commands} for path in paths}
