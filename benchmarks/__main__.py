"""Prints the tables of docs/performance.md. To run only some, name them: release, peer, commands, api, shapes, live."""

import compileall
import os
import platform
import sqlite3
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import wotcampaign
from benchmarks import against_peer, against_release, live, pages, scaling
from benchmarks.campaigns import Shape, build
from benchmarks.scaling import Subject
from benchmarks.timing import table

SIZES = (1_500, 15_000, 150_000)
SHAPES = {
    "usual": Shape(seed=2),
    "one session": Shape(session_rolls=15_000, seed=3),
    "200 characters": Shape(characters=200, seed=4),
    "half the rolls corrected": Shape(corrections=25, seed=5),
}
ODD_TABLES = ("one session", "200 characters")


def run(folder: Path, parts: list[str]) -> None:
    @cache
    def campaign(rolls: int, shape: Shape = Shape()) -> Path:  # noqa: B008
        path = folder / f"{rolls}-{shape.seed}.wot"
        build(path, rolls, shape)
        return path

    def subjects() -> list[Subject]:
        return [Subject(campaign(size)) for size in SIZES]

    sizes = [f"{size:,} rolls" for size in SIZES]
    if "release" in parts:
        table("Beside 0.1.0", against_release.HEADER, against_release.rows(folder, SIZES[-1]))
    if "peer" in parts:
        longest = Subject(campaign(SIZES[-1])).path
        rows = [*against_peer.log_work(longest, folder), *against_peer.one_roll(longest, folder)]
        table("Beside the peer", against_peer.HEADER, rows)
    if "commands" in parts:
        rows = scaling.commands(subjects(), scaling.EVERYDAY + scaling.OTHERS, 7, scaling.flat)
        table("Everyday commands", ["Command", *sizes, "Peak memory", "Longest to shortest"], rows)
        rows = scaling.commands(subjects(), scaling.WHOLE_LOG, 1, scaling.linear)
        table("Commands that read the whole log", ["Command", *sizes, "Peak memory", "Last tenfold"], rows)
    if "api" in parts:
        table("Through the API", ["Call", *sizes, "Longest to shortest"], scaling.api(subjects()))
    if "shapes" in parts:
        shaped = [Subject(campaign(SIZES[1], shape)) for shape in SHAPES.values()]
        lines = (*scaling.EVERYDAY, "rebuild", "chronicle -o site")
        rows = (row[:-1] for row in scaling.commands(shaped, lines, 3, scaling.flat))
        table(f"Other shapes, at {sizes[1]}", ["Command", *SHAPES, "Peak memory"], rows)
    if "live" in parts:
        sources = [*map(campaign, SIZES), *(campaign(SIZES[1], SHAPES[name]) for name in ODD_TABLES)]
        table("The live table", ["Figure", *sizes, *ODD_TABLES], live.rows(sources))
        table("The GM's pages", ["Page", *sizes, *ODD_TABLES], pages.rows(sources))


if __name__ == "__main__":
    compileall.compile_dir(Path(wotcampaign.__file__).parent, quiet=1)  # as pip does when it installs
    libraries = ", ".join(f"{name} {version(name)}" for name in ("pydantic", "eventsourcing"))
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()},",
        end=" ",
    )
    print(f"SQLite {sqlite3.sqlite_version}, {libraries}")
    # Beside the checkout, not in /tmp, which may be memory and so make every commit free.
    with TemporaryDirectory(prefix=".bench-", dir=".") as scratch:
        run(Path(scratch).resolve(), sys.argv[1:] or ["release", "peer", "commands", "api", "shapes", "live"])
