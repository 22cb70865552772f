import asyncio
import json
import re
import threading
from contextlib import ExitStack
from itertools import count

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from wotcampaign import Campaign
from wotcampaign.web.server import LiveServer


class Stream:
    """One open screen. It keeps every byte, and applies the messages as live.js does."""

    def __init__(self, response):
        self.lines, self.raw, self.regions, self.feed = response.iter_lines(), [], {}, {}
        self.next()

    def next(self):
        """Wait for a message. False if the stream ends instead."""
        for line in self.lines:
            self.raw.append(line)
            if line.startswith("data: "):
                message = json.loads(line.removeprefix("data: "))
                self.regions |= message["regions"]
                self.feed = {number: html or self.feed[number] for number, html in message["feed"]}
                return True
        return False

    def drain(self):
        while self.next():
            pass
        return self.raw

    @property
    def story(self):
        return [" ".join(re.sub(r"<[^>]*>", " ", html).split()) for html in self.feed.values()]


class Served:
    """A real server on loopback, with its own connection to the campaign. Seats go by name."""

    def __init__(self, campaign, port=0):
        self.campaign = Campaign.open(campaign.path)
        self.campaign.clock, self.campaign.random = campaign.clock, campaign.random
        self.server = LiveServer(self.campaign._file, port)
        self.server.routes.throttle.clock = count().__next__  # a second to each request
        self.port, self.keys, self.open = self.server.port, count(), ExitStack()
        self.http = httpx.Client(base_url=self.server.routes.address, trust_env=False, verify=False, timeout=20)
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(
            target=self.loop.run_until_complete, args=[self.server.serve(self.server.sockets)]
        )
        self.thread.start()

    def settle(self):
        """Take in what another connection has written, without waiting for the next poll."""
        asyncio.run_coroutine_threadsafe(self.server.hub.refresh(), self.loop).result()

    def seat(self, name):
        self.settle()
        return next(seat for seat in self.server.hub.table.seats.values() if seat.name == name)

    def url(self, name):
        return self.server.routes.address + self.seat(name).path

    def get(self, name, path="", **options):
        return self.http.get(self.seat(name).path + path, **options)

    def post(self, path, action, fields, key=None, headers=()):
        headers = {"Idempotency-Key": key or f"tap-{next(self.keys):08}", **dict(headers)}
        return self.http.post(f"{path}do/{action}", json=fields, headers=headers)

    def line(self, text, **fields):
        return self.do("GM", "line", line=text, **fields).json()

    def read(self, seat, path, selector):
        """The words of each element that matches."""
        response = self.get(seat, path)
        assert response.status_code == 200, response.text
        return [" ".join(node.text(separator=" ").split()) for node in LexborHTMLParser(response.text).css(selector)]

    def do(self, seat, action, /, key=None, **fields):
        return self.post(self.seat(seat).path, action, fields, key)

    def gm(self, action, /, **fields):
        """The reply to something that must work."""
        response = self.do("GM", action, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def stream(self, name):
        return Stream(self.open.enter_context(self.http.stream("GET", self.seat(name).path + "events")))

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def close(self):
        self.stop()
        for thing in (self.open, self.http, self.loop, self.campaign):
            thing.close()


@pytest.fixture
def serve():
    servers = []

    def start(campaign, port=0):
        servers.append(Served(campaign, port))
        return servers[-1]

    yield start
    for served in servers:
        served.close()


@pytest.fixture
def live(serve, mist):
    """Mountains of Mist, with Climbing 30 called."""
    mist.call("Climbing", 30)
    return serve(mist)


@pytest.fixture
def sit(visit):
    """Open a seat, or one of its pages, in Chromium."""

    def take_seat(live, name, *viewport, page="", **options):
        seen = visit(live.url(name) + page, *viewport, reduced_motion="reduce", **options)
        seen.page.set_default_timeout(15_000)
        seen.page.on("dialog", lambda dialog: dialog.accept())
        seen.page.wait_for_selector("#signal.live")
        return seen

    return take_seat
