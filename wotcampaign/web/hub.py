"""Keeps every open screen up to date.

A stream carries the state of a screen, not a list of events: all of it first, then whatever differs from what that
connection was last sent. So there is no cursor to lose, and a correction is a change like any other. A secret leaves
the players' screens as they were, and their streams are sent nothing.
"""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import TypeVar

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from wotcampaign.web.screens import Screen
from wotcampaign.web.table import LiveTable

T = TypeVar("T")

POLL = 0.1  # seconds between looks for other processes' writes
HEARTBEAT = 4.0  # live.js gives a stream up after 9 silent seconds


class Hub:
    def __init__(self, table: LiveTable) -> None:
        self.table = table
        self.watchers = Counter[str]()  # open streams, by token
        self._screens: dict[str, Screen] = {}
        self._changed = asyncio.Event()
        self._worker = ThreadPoolExecutor(1, "table")
        self._closed = False

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._worker.submit(work))

    async def refresh(self) -> None:
        self._publish(await self.run(partial(self.table.look, list(self.watchers))))

    async def watch(self) -> None:
        while not self._closed:
            await asyncio.sleep(POLL - time.monotonic() % POLL)  # a fixed beat, which no secret's work can shift
            await self.refresh()

    async def close(self) -> None:
        self._closed = True
        self._publish({})
        await self.run(lambda: None)  # let a write finish before the campaign is closed

    @contextmanager
    def watched(self, token: str) -> Iterator[None]:
        self.watchers[token] += 1
        try:
            yield
        finally:
            self.watchers -= Counter([token])

    async def stream(self, token: str) -> AsyncIterator[str]:
        """Server-sent events for a seat that is watched, until it is gone or the table closes."""
        await self.refresh()
        sent, beat = Sent(), time.monotonic() + HEARTBEAT
        while screen := self._screens.get(token):
            changed = self._changed
            if message := sent.update(screen):
                yield f"data: {message}\n\n"
            with suppress(TimeoutError):
                async with asyncio.timeout(beat - time.monotonic()):
                    await changed.wait()
            if time.monotonic() >= beat:
                beat += HEARTBEAT
                yield "event: beat\ndata:\n\n"

    def _publish(self, screens: dict[str, Screen]) -> None:
        screens = {} if self._closed else screens
        if screens != self._screens:
            self._screens = screens
            self._changed.set()
            self._changed = asyncio.Event()


class Events(StreamingResponse):
    """One open screen. It is counted before any other request has a turn, so a limit holds for many at once."""

    def __init__(self, hub: Hub, token: str) -> None:
        unbuffered = {"cache-control": "no-store, no-transform", "x-accel-buffering": "no"}  # for a proxy to read
        super().__init__(hub.stream(token), headers=unbuffered, media_type="text/event-stream")
        self._watched = hub.watched(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._watched:
            await super().__call__(scope, receive, send)


class Sent:
    """What one connection has. It numbers the moments as it meets them."""

    def __init__(self) -> None:
        self._screen = Screen({}, {})
        self._numbers: dict[bytes, int] = {}
        self._next = count(1)

    def update(self, screen: Screen) -> str | None:
        """The regions that changed, and the feed's order with the HTML of the moments that changed."""
        old, self._screen = self._screen, screen
        self._numbers = {key: self._numbers.get(key) or next(self._next) for key in screen.feed}
        regions = {id: html for id, html in screen.regions.items() if old.regions.get(id) != html}
        if not regions and list(old.feed.items()) == list(screen.feed.items()):
            return None
        feed = [(self._numbers[key], html if old.feed.get(key) != html else None) for key, html in screen.feed.items()]
        return json.dumps({"regions": regions, "feed": feed}, separators=(",", ":"))
