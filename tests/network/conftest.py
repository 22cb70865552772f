"""`wot serve` as a GM starts it, and the other programs that it meets."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import takewhile

import pytest

from tests.browser import lacking
from wotcampaign.web.table import LiveTable


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack):
    """Start a program, which ends with the test."""

    def run(*command, **options):
        if not shutil.which(command[0]):
            lacking(f"there is no {command[0]} on PATH")
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
        stack.enter_context(process)
        stack.callback(process.terminate)
        return process

    return run


@pytest.fixture
def seats(mist):
    """The path of each seat, by name."""
    return {seat.name: seat.path for seat in LiveTable(mist._file).current().seats.values()}


@pytest.fixture
def serve(start, mist, seats):
    """Serve Mountains of Mist, with Climbing 30 called. Gives the addresses and links that are printed."""
    mist.call("Climbing", 30)

    def run(*options, within=(), **more):
        command = [*within, sys.executable, "-m", "wotcampaign", "-c", mist.path, "serve", "--port", "0", *options]
        printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, start(*command, **more).stdout))
        links = re.findall(r"https?://\S+", printed)
        assert len(links) > 1, printed
        return links

    return run


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
