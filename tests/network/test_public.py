"""`serve --public-url`. These requests stand where a proxy would."""

import os
import socket
import sys

import httpx
import pytest

from wotcampaign import CampaignError
from wotcampaign.web import guards
from wotcampaign.web.network import Public, listen_beside

URL = "https://table.example"
TAP = {"Idempotency-Key": "tap-00000001"}


@pytest.fixture
def http():
    with httpx.Client(trust_env=False, timeout=20) as client:
        yield client


def test_the_proxy_reaches_every_seat_but_the_gms_whatever_it_sends(serve, seats, http, mist):
    gm, screen, proxy = serve("--public-url", URL)
    local, before = gm.removesuffix(seats["GM"]), mist.last_id()
    assert screen == URL + seats["Big screen"] and local.startswith("http://127.0.0.1:") and local != proxy
    nobody = http.get(f"{proxy}/seat/{'0' * 32}/")
    claims = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-Host": "localhost", "Forwarded": "for=127.0.0.1"}
    for headers in ({}, {"Host": "table.example"}, {"Host": local.removeprefix("http://")}, claims):
        assert URL + seats["Mara"] in http.get(proxy + seats["Mara"] + "code", headers=headers).text
        for view in ("", "events", "code"):
            refusal = http.get(proxy + seats["GM"] + view, headers=headers)
            assert (refusal.status_code, refusal.text) == (404, nobody.text)
        assert http.post(proxy + seats["GM"] + "do/note", json={"text": "x"}, headers=headers | TAP).status_code == 404
    assert mist.last_id() == before
    assert gm in http.get(gm + "code").text

    assert http.get(proxy + seats["Mara"], headers={"Host": "other.example"}).status_code == 400
    for origin, status in ((URL, 200), ("http://table.example", 403), ("https://other.example", 403)):
        assert http.get(proxy + seats["Mara"], headers={"Origin": origin}).status_code == status
    assert http.get(proxy + seats["Mara"].rstrip("/")).headers["location"] == URL + seats["Mara"]

    misdirected = http.get(gm, headers={"X-Forwarded-For": "127.0.0.1"})
    assert misdirected.status_code == 403 and proxy.rpartition(":")[2] in misdirected.text


def test_the_gm_can_ask_for_their_seat_there(serve, seats, http):
    *_, proxy = serve("--public-url", URL, "--public-gm")
    assert URL + seats["GM"] in http.get(proxy + seats["GM"] + "code").text


def test_a_proxy_that_nobody_announced_is_refused(serve, http):
    gm, _ = serve()
    for headers in ({"Via": "1.1 proxy"}, {"X-Forwarded-Proto": "https", "Host": "table.example"}):
        refusal = http.get(gm, headers=headers)
        assert refusal.status_code == 403 and "--public-url" in refusal.text


def test_a_stranger_shares_the_proxys_address_with_the_players_and_not_their_allowance(serve, seats, http):
    gm, _, proxy = serve("--public-url", URL)
    statuses = (http.get(proxy + seats["GM"]).status_code for _ in range(20 * guards.REQUESTS))
    assert 429 in statuses
    assert http.get(proxy + seats["Mara"]).is_success and http.get(gm).is_success


def test_the_address_is_spelt_as_browsers_spell_it():
    assert Public.at("HTTPS://Tisch.Bücher.example:443/").host == "tisch.xn--bcher-kva.example"
    assert Public.at("https://table.example:8443").host == "table.example:8443"


@pytest.mark.parametrize("url", ["", "table.example", f"{URL}/wot", f"{URL}?a", "https://a@b.c", "https://*.example"])
def test_an_address_that_cannot_work_is_refused(url):
    with pytest.raises(CampaignError, match="cannot be the table's public address"):
        Public.at(url)


def test_serve_says_what_does_not_go_together(wot, mist):
    assert "must begin with https://" in wot.fails("serve --public-url http://table.example")
    assert "Leave out --lan" in wot.fails(f"serve --lan --public-url {URL}")
    assert "Add --public-url" in wot.fails("serve --public-gm")


def test_the_gms_port_is_the_next_or_else_any(free_port, stack):
    first, second = (stack.enter_context(*listen_beside(free_port - 1)).getsockname() for _ in range(2))
    assert first == ("127.0.0.1", free_port) and second[0] == "127.0.0.1" and second != first


@pytest.mark.skipif(sys.platform == "win32", reason="a script cannot stand in for the browser")
def test_open_gives_the_gms_link_to_a_browser_that_keeps_running(serve, http, stack, tmp_path):
    line = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    line.settimeout(20)
    browser = tmp_path / "browser"
    browser.write_text(
        f"#!{sys.executable}\nimport socket, sys\n"
        f"line = socket.create_connection({line.getsockname()})\nline.sendall(sys.argv[1].encode())\nline.recv(1)"
    )
    browser.chmod(0o755)
    gm, _ = serve("--open", env=os.environ | {"BROWSER": str(browser)})
    assert stack.enter_context(line.accept()[0]).recv(200).decode() == gm
    assert http.get(gm).is_success
