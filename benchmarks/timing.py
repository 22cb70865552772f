"""Clocks, and tables of what they read."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter

# A child's peak memory starts from its parent's, so each command is started by this small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, 1, 0)])
_, status, usage = os.wait4(pid, 0)
print([time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), status])
"""


def once(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def in_turn(runs: int, *works: Callable[[], float]) -> list[float]:
    """Each one's median. They take turns, so that a busy moment on the machine slows them all alike."""
    return [median(times) for times in zip(*([work() for work in works] for _ in range(runs)), strict=True)]


def timed(runs: int, *works: Callable[[], object]) -> list[float]:
    return in_turn(runs, *(lambda work=work: once(work) for work in works))


def process(
    command: Sequence[object], folder: Path | None = None, environment: dict[str, str] | None = None
) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    seconds, megabytes, status = json.loads(done.stdout)
    if status:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    return seconds, megabytes


def ms(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.02 else 2}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.2f}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
