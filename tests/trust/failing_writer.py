"""Runs one command many times under one strace, which kills or fails each run at a different system call.

strace strikes each process at its STRIKE-th call of a kind. So each forked run first makes dummy calls, as many as
put its own Nth real one in that place. Starting Python afresh for every run would take ten times as long.

    failing_writer.py FOLDER WORD...    runs `wot WORD...` in each FOLDER/CALL-N, leaving its status and output there
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

STRIKE = 150
DUMMIES = {
    "pwrite64": lambda pipe: os.pwrite(pipe, b"", 0),
    "fsync": os.fsync,
    "fdatasync": lambda pipe: os.fdatasync(pipe),
    "unlink": lambda pipe: Path("nothing").unlink(),
}


def run(folder, words):
    call, number = folder.name.split("-")
    os.chdir(folder)
    with Path("out").open("w") as sys.stdout, Path("err").open("w") as sys.stderr:
        pipe, _ = os.pipe()
        for _ in range(STRIKE - int(number)):
            with suppress(OSError):
                DUMMIES[call](pipe)
        sys.argv = ["wot", *words]
        try:
            main()
        except SystemExit as stopped:
            return stopped.code or 0


if __name__ == "__main__":
    import wotcampaign.cli.moments  # noqa: F401 (imported once, for all the runs)
    from wotcampaign.campaign.catalog import EVENTS
    from wotcampaign.cli import main

    for event in EVENTS.values():
        event.model_rebuild()
    for folder in Path(sys.argv[1]).iterdir():
        if (child := os.fork()) == 0:
            os._exit(run(folder, sys.argv[2:]))
        (folder / "status").write_text(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))
