import asyncio
import re
import signal
import socket
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import takewhile
from threading import Event
from types import SimpleNamespace

import httpx
import ifaddr
import pytest

from wotcampaign import CampaignError, limits
from wotcampaign.web import connections, guards, network
from wotcampaign.web.server import LiveServer


def test_foreign_hosts_are_turned_away(live):
    for host, status in (("localhost", 200), ("127.0.0.1", 200), ("example.com", 400), ("localhost.example", 400)):
        assert live.get("GM", headers={"Host": f"{host}:{live.port}"}).status_code == status


def test_another_site_can_link_to_a_seat_and_nothing_more(live, mist):
    path, before = live.seat("GM").path, mist.last_id()
    foreign = [{"Origin": origin} for origin in ("http://example.com", "null", "http://127.0.0.1:1")]
    for headers in (*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
        assert live.post(path, "note", {"text": "Hello"}, headers=headers).status_code == 403
        assert live.http.get(path, headers=headers).status_code == 403
    assert live.http.post(path + "do/note", content='{"text": "As a plain form would"}').status_code == 400
    assert live.http.get(path + "do/end_session").status_code == 405
    assert mist.last_id() == before
    assert live.http.get(path, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).is_success
    assert live.post(path, "note", {"text": "Hello"}, headers={"Origin": live.server.routes.address}).is_success


def test_every_response_has_a_strict_policy(live):
    responses = [live.get("Mara", view) for view in ("", "code", "recaps/", "recaps/1", "recaps/9")]
    for response in (*responses, live.http.get("/"), live.http.get("/live.js"), live.do("Mara", "note")):
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert (response.headers["cache-control"], response.headers["referrer-policy"]) == ("no-store", "same-origin")


def test_the_longest_note_fits_and_a_larger_request_does_not(live, mist):
    live.gm("note", text="🎲" * limits.TEXT)
    url, headers, before = live.seat("GM").path + "do/note", {"Idempotency-Key": "tap-large"}, mist.last_id()
    body = b'{"text": "%s"}' % (b"a" * guards.BODY)
    assert live.http.post(url, content=body, headers=headers).status_code == 413
    assert live.http.post(url, content=iter([body]), headers=headers).status_code == 413  # with no stated length
    assert mist.last_id() == before


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b'{"text": 1}', b'{"text": "\\ud800"}', b'{"campaign": "x"}', b'{"self": "x"}']
)
def test_a_malformed_request_is_refused(live, body):
    response = live.http.post(live.seat("GM").path + "do/note", content=body, headers={"Idempotency-Key": "tap-wrong"})
    assert (response.status_code, "message" in response.json()) == (400, True)


def test_a_busy_seat_or_stranger_is_slowed_and_nobody_else(live, monkeypatch):
    monkeypatch.setattr(guards, "REQUESTS", 3)
    live.server.routes.throttle.clock = lambda: 1000
    assert [live.get("Mara").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert [live.http.get(f"/seat/{n}/").status_code for n in range(4)] == [404, 404, 404, 429]
    assert live.get("Jain").is_success
    live.server.routes.throttle.clock = lambda: 1000 + guards.WINDOW
    assert live.get("Mara").is_success


def test_a_seat_has_only_so_many_streams(live, monkeypatch):
    monkeypatch.setattr(guards, "STREAMS", 2)
    streams = [live.stream("Mara"), live.stream("Mara")]
    assert live.get("Mara", "events").status_code == 429
    assert live.stream("Jain").feed == streams[0].feed


def sent(stack, live, request, source="127.0.0.1"):
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", live.port), 20, (source, 0)))
    connection.sendall(request.encode())
    return connection


def test_the_limit_holds_for_streams_that_open_at_once(live):
    request, released = f"GET {live.seat('Mara').path}events HTTP/1.1\r\nHost: localhost\r\n\r\n", Event()
    live.loop.call_soon_threadsafe(released.wait)  # the server finds them all waiting
    with ExitStack() as stack:
        stack.callback(released.set)
        opened = [sent(stack, live, request) for _ in range(guards.STREAMS + 8)]
        released.set()
        assert Counter(each.recv(12) for each in opened) == {b"HTTP/1.1 200": guards.STREAMS, b"HTTP/1.1 429": 8}


def test_half_sent_requests_keep_nobody_out(live):
    stream = live.stream("Mara")
    with ExitStack() as stack:
        oldest, *_ = [sent(stack, live, "GET / HTTP/1.1\r\n") for _ in range(505)]
        live.gm("note", text="Still here")
        assert stream.next() and stream.story[0] == "Still here"
        assert len(live.server.server_state.connections) < connections.STALLED + 5
        with suppress(ConnectionError):
            assert oldest.recv(1) == b""


@pytest.mark.skipif(sys.platform == "darwin", reason="loopback has only one address")
@pytest.mark.parametrize("half", ["", "POST {}do/roll HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"])
def test_room_is_made_by_whoever_holds_most_connections(live, monkeypatch, half):
    monkeypatch.setattr(connections, "STALLED", 4)
    path, asking = live.seat("Mara").path, "GET /live.css HTTP/1.1\r\nHost: localhost\r\n"
    with ExitStack() as stack:
        slow_phone, crowd = sent(stack, live, asking), []
        for _ in range(8):
            crowd.append(sent(stack, live, half.format(path), source="127.0.0.2"))
            assert live.get("Jain").is_success
        slow_phone.sendall(b"\r\n")
        assert slow_phone.recv(12) == b"HTTP/1.1 200"
        with suppress(ConnectionError):
            assert crowd[0].recv(1) == b""


def adapters(monkeypatch, *addresses):
    ips = [ifaddr.IP(address, 24, "") for address in ("127.0.0.1", ("::1", 0, 0), *addresses)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])


def test_the_lan_address_is_the_home_networks(monkeypatch):
    adapters(monkeypatch, "172.17.0.1", "192.168.56.1", "10.8.0.6", "169.254.3.3", "100.64.0.9", "192.168.1.20")
    assert (network.lan_address(), network.lan_address("100.64.0.9")) == ("192.168.1.20", "100.64.0.9")
    for foreign in ("0.0.0.0", "192.168.1.21", "example.com"):
        with pytest.raises(CampaignError, match="no IPv4 address of this computer"):
            network.lan_address(foreign)
    adapters(monkeypatch, "100.64.0.9", "169.254.3.3")
    with pytest.raises(CampaignError, match="no home network"):
        network.lan_address()


def test_lan_adds_one_address_to_listen_on_to_answer_for_and_to_put_in_codes(mist, monkeypatch):
    asked, create = [], network.socket.create_server
    # Whatever is asked for, loopback is what gets bound.
    monkeypatch.setattr(network.socket, "create_server", lambda at: asked.append(at) or create(("127.0.0.1", 0)))
    server = LiveServer(mist._file, 8556, "192.168.1.20")
    assert asked == [("127.0.0.1", 8556), ("192.168.1.20", server.port)]
    for listening in server.sockets:
        listening.close()
    *_, mara = server.hub.table.seats.values()

    async def code(host):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(server.config.app)) as client:  # no socket
            return await client.get(f"http://localhost{mara.path}code", headers={"Host": host})

    assert f"http://192.168.1.20:{server.port}{mara.path}" in asyncio.run(code("192.168.1.20:8556")).text
    assert asyncio.run(code("192.168.1.21:8556")).status_code == 400


def test_serve_says_why_it_cannot_start(wot, live):
    assert [listening.getsockname()[0] for listening in live.server.sockets] == ["127.0.0.1"]
    assert "another terminal" in wot.fails(f"serve --port {live.port}")
    assert "Add --lan" in wot.fails("serve --address 127.0.0.1")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_serve_prints_its_links_logs_no_token_and_stops_with_a_screen_open(mist):
    command = [sys.executable, "-m", "wotcampaign", "-c", mist.path, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stdout))
            gm, table = re.findall(r"http://127\.0\.0\.1:\S+", printed)
            assert "Type a line" in httpx.get(gm, trust_env=False).text
            with httpx.stream("GET", table + "events", trust_env=False) as stream:
                lines = stream.iter_lines()
                assert "The old tower" in next(lines)
                process.send_signal(signal.SIGINT)
                assert (process.stdout.read(), process.wait()) == ("", 0)
        finally:
            process.kill()
