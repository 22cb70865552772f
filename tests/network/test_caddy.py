"""The manual's Caddyfile in a real Caddy, on loopback, with a certificate made here."""

import os
import ssl

import httpx
import pytest
import trustme

from tests.test_docs import block

QUIET = "{\nadmin off\nauto_https off\nocsp_stapling off\ndefault_bind 127.0.0.1\nservers {\nprotocols h1 h2\n}\n}\n"
REWRITING = " {\nheader_up Host {upstream_hostport}\nheader_up -X-Forwarded-*\n}"


@pytest.mark.parametrize("manner", ["", REWRITING], ids=["as in the manual", "passing for a local browser"])
def test_players_play_through_caddy_and_the_gm_stays_home(
    serve, seats, start, stack, visit, mist, free_port, tmp_path, manner
):
    url, authority = f"https://localhost:{free_port}", trustme.CA()
    gm, _, proxy = serve("--public-url", url)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "own.pem")
    site = block("docs/online.md", "caddyfile").replace("table.example.org {", url + " {\ntls own.pem own.pem")
    (tmp_path / "Caddyfile").write_text(QUIET + site.replace("127.0.0.1:8556", proxy + manner))
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    caddy = start("caddy", "run", cwd=tmp_path, env=os.environ | homes)
    assert any("serving initial configuration" in line for line in caddy.stdout)
    authority.configure_trust(trust := ssl.create_default_context())
    phone = stack.enter_context(httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=20))

    assert url + seats["Mara"] in phone.get(seats["Mara"] + "code").text
    assert phone.get(seats["GM"]).status_code == 404
    assert httpx.get(gm, trust_env=False).is_success

    # Each message must arrive while the stream is open, and before there is another to push it along.
    lines = stack.enter_context(phone.stream("GET", seats["Mara"] + "events")).iter_lines()
    messages = (line for line in lines if line.startswith("data: "))
    assert "The old tower" in next(messages)
    mist.note("Dusk falls")
    assert "Dusk falls" in next(messages)

    visit(url + seats["Mara"], ignore_https_errors=True).page.get_by_role("button", name="Roll the dice").click()
    assert next(messages) and [moment.character for moment in mist.log() if moment.roll] == ["Mara"]
