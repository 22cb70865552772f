"""The live table under load: a real `wot serve` on loopback, 20 open screens, and 10 taps a second."""

import asyncio
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import httpx

from benchmarks.timing import ms
from wotcampaign import Campaign
from wotcampaign.store.checkpoints import INTERVAL
from wotcampaign.web.seats import Seat
from wotcampaign.web.table import LiveTable

STREAMS, RATE = 20, 10
PAGES = 16
_DICE = re.compile(r'aria-label="Dice: ([\d ]+)"')


class Figures(NamedTuple):
    """Times are in seconds. A tap is timed from when it was due until the last screen has it."""

    taps: int
    wrong_screens: int  # those that did not get exactly the logged rolls, in order
    median: float
    p95: float
    worst: float
    outside_p95: float  # from the end of another process's write to the last screen
    page: float  # a player's page, just after a write, so that it is drawn afresh


def measure(source: Path, seconds: int = 15) -> Figures:
    """Plays on a copy of a campaign from `benchmarks.campaigns.build`."""
    with TemporaryDirectory(dir=source.parent) as folder:
        path = Path(folder, "live.wot")
        with Campaign.open(source) as original:
            original.backup(path)
        with Campaign.open(path) as campaign:
            campaign.add_character("Tapper", {"Climbing": 12})  # no secret bears on these rolls
            seats = list(LiveTable(campaign._file).current().seats.values())
            with served(path) as address:
                return asyncio.run(asyncio.wait_for(_play(campaign, address, seats, seconds * RATE), seconds + 60))


def rows(sources: Sequence[Path]) -> list[list[object]]:
    """A row for each figure, with a column for each campaign."""
    found = [measure(source) for source in sources]
    return [
        [f"Screens of {STREAMS} that lost or doubled any of {found[0].taps} rolls", *(f.wrong_screens for f in found)],
        ["Tap to every screen, median", *(ms(f.median) for f in found)],
        ["Tap to every screen, 95th percentile", *(ms(f.p95) for f in found)],
        ["Tap to every screen, slowest", *(ms(f.worst) for f in found)],
        ["Another process's write to every screen, 95th percentile", *(ms(f.outside_p95) for f in found)],
        ["A player's page, drawn afresh", *(ms(f.page) for f in found)],
    ]


@contextmanager
def served(path: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "wotcampaign", "-c", path, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            server.terminate()


async def _watch(client: httpx.AsyncClient, seat: Seat, ready: asyncio.Barrier, seen: list[tuple[str, float]]) -> None:
    """Note the dice and the time of each roll that lands, until the closing note."""
    async with client.stream("GET", seat.path + "events") as response:
        messages = (json.loads(line[6:]) async for line in response.aiter_lines() if line.startswith("data: "))
        await anext(messages)
        await ready.wait()
        async for message in messages:
            for html in [html for _, html in reversed(message["feed"]) if html]:
                if "The end" in html:
                    return
                seen += [(dice, perf_counter()) for dice in _DICE.findall(html)]


async def _play(campaign: Campaign, address: str, seats: list[Seat], taps: int) -> Figures:
    tapper, ready, screens = seats[-1], asyncio.Barrier(STREAMS + 1), [[] for _ in range(STREAMS)]
    async with httpx.AsyncClient(base_url=address, trust_env=False, timeout=30) as client:
        pages = []
        for _ in range(PAGES):
            with campaign.action("calls"):  # a page's cost follows the distance from a checkpoint, so try them all
                for _ in range(INTERVAL // PAGES):
                    campaign.call("Climbing", 30)
            start = perf_counter()
            (await client.get(tapper.path)).raise_for_status()
            pages.append(perf_counter() - start)
        watching = asyncio.gather(*(_watch(client, seats[n % len(seats)], ready, screens[n]) for n in range(STREAMS)))
        await ready.wait()
        start = perf_counter()
        due = [start + tap / RATE for tap in range(taps)]
        for tap, time in enumerate(due):
            await asyncio.sleep(time - perf_counter())
            form, key = {"trait": "Climbing", "difficulty": "30"}, {"Idempotency-Key": f"tap-{tap:08}"}
            (await client.post(tapper.path + "do/roll", json=form, headers=key)).raise_for_status()
        for _ in range(20):
            campaign.roll("Tapper", "Climbing", 30)
            due.append(perf_counter())
            await asyncio.sleep(0.13)  # out of step with the server's polling
        campaign.note("The end")
        await watching
    logged = [" ".join(map(str, m.event.dice)) for m in campaign.log(character="Tapper") if m.roll]
    wrong = sum(len(seen) != len(due) or [dice for dice, _ in seen] != logged for seen in screens)
    waits = [max(time for _, time in landed) - sent for sent, *landed in zip(due, *screens, strict=False)]
    tapped, outside = waits[:taps], waits[taps:]
    return Figures(taps, wrong, median(tapped), _p95(tapped), max(tapped), _p95(outside), median(pages))


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]
