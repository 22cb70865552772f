"""Where the table listens, and the addresses that lead to it."""

import errno
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr
from pydantic import HttpUrl, ValidationError

from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, quoted

LOOPBACK = "127.0.0.1"


class Public(NamedTuple):
    """Where the GM's own tunnel or reverse proxy answers."""

    name: str
    port: str = ""  # with its colon
    gm: bool = False  # the GM's seat is there too

    @classmethod
    def at(cls, url: str, gm: bool = False) -> "Public":
        if url.lower().startswith("http:"):
            raise CampaignError(
                "--public-url must begin with https://. Over plain http, anyone on the way could take a seat.",
                "Give the https address of your tunnel or proxy.",
            )
        with suppress(ValidationError):
            # Spelt as a browser will spell it: in lower case and ASCII, with no :443.
            if found := re.fullmatch(r"https://([\w.-]+|\[[\w:]+\])(:\d+|)/", str(HttpUrl(url))):
                return cls(found[1], found[2], gm)
        raise CampaignError(
            f"{quoted(url)} cannot be the table's public address.",
            "Give https:// and a host's name, with no path after it: https://table.example.org",
        )

    @property
    def host(self) -> str:
        return self.name + self.port


def lan_address(wanted: str | None = None) -> str:
    """The address that phones at home can most likely reach. It is read from the adapters: nothing is sent."""
    own = [IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    outward = [address for address in own if not (address.is_loopback or address.is_link_local)]
    choices = f"Its addresses are {listed(map(str, outward))}: name one with --address." if outward else ""
    if wanted is not None:
        if wanted not in map(str, own):
            raise CampaignError(f"{quoted(wanted)} is no IPv4 address of this computer.", choices or "Join a network.")
        return wanted
    private = [address for address in outward if address.is_private]
    if not private:
        raise CampaignError("This computer is on no home network.", f"Join the players' Wi-Fi. {choices}".strip())
    # A computer is number 1 on the networks of its own containers and virtual machines, and VPNs favour 10.x.
    return str(min(private, key=lambda address: (address.packed[3] == 1, -address.packed[0])))


def listen(port: int, lan: str | None = None) -> list[socket.socket]:
    """Loopback, and one more address if given. Never all of them: a laptop may be on a VPN too."""
    sockets: list[socket.socket] = []
    for host in dict.fromkeys((LOOPBACK, lan or LOOPBACK)):
        try:
            sockets.append(socket.create_server((host, port)))
        except OSError as error:
            for opened in sockets:
                opened.close()
            running = "The table may be open in another terminal. " if error.errno == errno.EADDRINUSE else ""
            why = str(error.strerror).partition(" (while")[0].rstrip(".")  # os.strerror lacks Windows' socket errors
            raise CampaignError(
                f"Cannot listen on {host}, port {port}: {why}.", f"{running}Choose another port with --port."
            ) from error
        # Accepted sockets inherit this. Without it, a small message can wait 40 ms for the one before it.
        sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = sockets[-1].getsockname()[1]
    return sockets


def listen_beside(port: int) -> list[socket.socket]:
    """Loopback again: on the next port if it is free, so that a link there lasts from week to week."""
    with suppress(CampaignError):
        return listen((port + 1) % 65536)
    return listen(0)
