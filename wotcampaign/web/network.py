"""Which of this computer's addresses the table listens on."""

import errno
import os
import socket
from ipaddress import IPv4Address

import ifaddr

from wotcampaign.errors import CampaignError
from wotcampaign.text import listed, quoted

LOOPBACK = "127.0.0.1"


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


def listen(port: int, lan: str | None) -> list[socket.socket]:
    """Loopback, and one more address if given. Never all of them: a laptop may be on a VPN too."""
    sockets: list[socket.socket] = []
    for host in dict.fromkeys((LOOPBACK, lan or LOOPBACK)):
        try:
            sockets.append(socket.create_server((host, port)))
        except OSError as error:
            for opened in sockets:
                opened.close()
            running = "The table may be open in another terminal. " if error.errno == errno.EADDRINUSE else ""
            raise CampaignError(
                f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}.",
                f"{running}Choose another port with --port.",
            ) from error
        # Accepted sockets inherit this. Without it, a small message can wait 40 ms for the one before it.
        sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = sockets[-1].getsockname()[1]
    return sockets
