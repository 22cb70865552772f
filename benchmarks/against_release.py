"""Whole commands beside the first release: the same campaigns, the same run, taking turns."""

import compileall
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path

from benchmarks.timing import in_turn, ms, process, times

RELEASE = "34b46e2"
ROOT = Path(__file__).parent.parent
HEADER = ("Command", "Campaign", "0.1.0", "Now", "Times as fast")
BUILD = "import sys, pathlib, benchmarks.campaigns as c; c.build(pathlib.Path('long.wot'), {}, c.Shape(seed=6))"
LONG = ("log", "replay", "export --gm -o rolls.csv", "export -o log.jsonl", "rebuild", "verify")
SHORT = ("roll Mara Climbing 30", "recap 3", "note A word.", "undo", "state", "stats", "log --last 20", "search bell")
SHORT += ("character show Mara",)
EVENING = "session start\ncharacter add Pell Sword=9 --npc\nscene The mill\nnote Pell bars the door.\ncall Sword 30\n"
EVENING += "roll party\n" * 10 + "roll Pell\namend last --dice 66541\ncharacter pool party Health-=1\nsession end\n"


class Version:
    def __init__(self, source: Path, folder: Path) -> None:
        compileall.compile_dir(source / "wotcampaign", quiet=1)
        self.folder, self.environment = folder, os.environ | {"PYTHONPATH": str(source)}
        folder.mkdir()

    def python(self, *arguments: str, stdin: str = "") -> None:
        how = {"cwd": self.folder, "env": self.environment, "capture_output": True, "text": True}
        subprocess.run([sys.executable, *arguments], input=stdin, check=True, **how)

    def play(self, file: str, script: str) -> None:
        self.python("-m", "wotcampaign", "-c", file, "play", stdin=script)

    def time(self, file: str, line: str) -> float:
        command = [sys.executable, "-m", "wotcampaign", "-c", file, *shlex.split(line)]
        return process(command, self.folder, self.environment)[0]


def rows(folder: Path, rolls: int) -> Iterator[tuple[str, ...]]:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder / "release", filter="data")
    both = old, new = Version(folder / "release", folder / "old"), Version(ROOT, folder / "new")
    old.python("-c", BUILD.format(rolls))
    shutil.copy(old.folder / "long.wot", new.folder)
    new.play("long.wot", "rebuild")  # the migration is not what is timed
    sample, long, serial = "mountains-of-mist.wot", f"{rolls:,} rolls", count()
    for version in both:
        version.play(sample, (ROOT / "tests/released/mountains-of-mist.txt").read_text("utf-8"))
        version.play(sample, "session start")

    def row(
        line: str, file: str, runs: int, name: str = "", prepare: Callable[[Version], object] = lambda version: None
    ) -> tuple[str, ...]:
        def run(version: Version) -> float:
            prepare(version)
            return version.time(file, line)

        was, now = in_turn(runs, *(partial(run, version) for version in both))
        return name or f"`{line}`", "a sample" if file == sample else long, ms(was), ms(now), times(was / now)

    def empty_campaign(version: Version) -> None:
        (version.folder / "empty.wot").unlink(missing_ok=True)
        version.play("empty.wot", "init empty.wot --rules wot")

    def no_site(version: Version) -> None:
        shutil.rmtree(version.folder / "chronicle", ignore_errors=True)

    def one_more_session(version: Version) -> None:
        version.play("long.wot", EVENING.replace("Pell", f"Pell{next(serial)}"))

    yield from (row(line, sample, 31) for line in SHORT)
    yield from (row(line, "long.wot", 5) for line in LONG)
    shutil.copy(old.folder / "rolls.csv", new.folder)
    yield row("import rolls.csv", "empty.wot", 3, prepare=empty_campaign)
    yield row("chronicle", "long.wot", 3, "`chronicle`, from nothing", no_site)
    yield row("chronicle", "long.wot", 3, "`chronicle` again, after one more session", one_more_session)
