"""`serve --lan` between a laptop and a phone. Each is a network namespace made here, wired only to the other."""

import shutil
import subprocess
import sys

import pytest

from tests.browser import lacking

LAPTOP, VPN, PHONE = "192.168.77.20", "10.8.0.6", "192.168.77.31"
FETCH = """
import sys, httpx
try:
    print(httpx.get(sys.argv[1], trust_env=False, timeout=20).text)
except httpx.ConnectError as error:
    print(error)
"""


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture
def hosts(start):
    """What to put before a command to run it on the laptop, and on the phone."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        lacking("there is no unshare, nsenter or ip on PATH")

    def host(*unshare):
        holder = start(*unshare, "--net", "sh", "-c", "echo made; exec cat", stdin=subprocess.PIPE)
        if (said := holder.stdout.readline()) != "made\n":
            pytest.skip(f"this system makes no network namespace: {said}")
        return holder.pid, ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]

    _, laptop = host("unshare", "--map-root-user")
    other, phone = host(*laptop, "unshare")
    for within, steps in (
        (laptop, [f"link add wifi type veth peer name wifi netns {other}", f"address add {LAPTOP}/24 dev wifi"]),
        (laptop, [f"address add {VPN}/32 dev wifi", "link set wifi up", "link set lo up"]),
        (phone, [f"address add {PHONE}/24 dev wifi", "link set wifi up", f"route add {VPN} dev wifi"]),
    ):
        run(*within, "ip", "-batch", "-", stdin="\n".join(steps))
    return laptop, phone


def test_a_phone_gets_in_only_with_lan_and_only_by_the_home_network(hosts, serve, seats):
    laptop, phone = hosts

    def fetch(url):
        return run(*phone, sys.executable, "-c", FETCH, url)

    _, screen = serve(within=laptop)
    assert "refused" in fetch(screen.replace("127.0.0.1", LAPTOP))

    gm, screen = serve("--lan", within=laptop)
    assert gm.startswith("http://127.0.0.1:") and screen.startswith(f"http://{LAPTOP}:")
    mara = screen.replace(seats["Big screen"], seats["Mara"])
    assert mara in fetch(mara + "code")
    assert "Roll the dice" in fetch(mara)
    assert "refused" in fetch(mara.replace(LAPTOP, VPN))
