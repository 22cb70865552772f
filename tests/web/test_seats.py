import os
import shutil
import stat

import pytest

from wotcampaign import Campaign, CampaignError
from wotcampaign.commands import LOGGING
from wotcampaign.web.leaves import LEAVES
from wotcampaign.web.table import LiveTable

VIEWS = ("", "events", "code", "recaps/", "recaps/1", "chronicle/index.html")
GMS = (
    *LEAVES,
    "moment?id=2",
    "sheet?id=2",
    "download/backup",
    "download/session-1-gm.html",
    "download/chronicle-gm.zip",
)
CLIMB = {"trait": "Climbing", "difficulty": "30"}


def gets_nothing(live, path):
    before = live.campaign.last_id()
    responses = [live.http.get(path + view, follow_redirects=True) for view in (*VIEWS, *GMS)]
    responses += [live.post(path, "roll", CLIMB), live.post(path, "note", {"text": "Hello"})]
    assert [response.status_code for response in responses] == [404] * len(responses)
    assert not any(word in response.text for response in responses for word in ("Mist", "Jain", "Mara", "tower"))
    assert live.campaign.last_id() == before


def names(campaign):
    return {token: seat.name for token, seat in LiveTable(campaign._file).current().seats.items()}


def test_a_missing_or_wrong_token_gets_nothing(live):
    token = live.seat("Mara").token
    assert all(live.get("Mara", view).status_code == 200 for view in VIEWS if view != "events")
    for path in ("/", "/seat/", f"/seat/{'0' * 32}/", f"/seat/{token[:-1]}/", f"/seat/{token}0/", "/seat/é/"):
        gets_nothing(live, path)


def test_a_revoked_token_loses_its_stream_and_gets_nothing(live):
    old, jain, stream = live.seat("Mara"), live.seat("Jain"), live.stream("Mara")
    live.gm("revoke", token=old.token)
    live.gm("note", text="After she left")
    assert not stream.next()
    gets_nothing(live, old.path)
    new = live.seat("Mara")
    live.gm("revoke", token=old.token)  # a retry
    assert (live.seat("Mara"), live.seat("Jain")) == (new, jain)
    assert "After she left" in live.get("Mara").text


def test_the_gm_is_sent_to_their_own_new_link(live):
    old = live.seat("GM")
    assert live.gm("revoke", token=old.token)["go"] == f"../{live.seat('GM').token}/seats"
    gets_nothing(live, old.path)


def test_revoking_holds_on_another_server_of_the_same_campaign(live, serve, mist):
    other, old = serve(mist), live.seat("Mara")
    live.gm("revoke", token=old.token)
    assert other.post(old.path, "roll", CLIMB).status_code == 404
    assert other.seat("Mara") == live.seat("Mara")


def test_a_player_acts_only_for_their_own_character_and_the_tv_not_at_all(live, mist):
    before = mist.last_id()
    extras = {"who": "Jain", "character": "2", "mod": "9", "rating": "99", "sum": "30", "secret": "on"}
    for name, value in extras.items():
        assert live.do("Mara", "roll", **CLIMB, **{name: value}).status_code == 400
    assert live.do("Mara", "roll", trait="Climbing", difficulty="5").status_code == 409
    assert live.do("Big screen", "roll", **CLIMB).status_code == 403
    jain = live.seat("Jain")
    for seat in ("Mara", "Big screen"):
        assert live.do(seat, "note", text="Mine now").status_code == 403
        assert live.do(seat, "undo", since=str(before)).status_code == 403
        assert live.do(seat, "revoke", token=jain.token).status_code == 403
    assert (mist.last_id(), live.seat("Jain")) == (before, jain)
    assert live.do("Mara", "roll", **CLIMB).status_code == 200
    *_, roll = mist.log()
    assert (roll.character, roll.roll.source) == ("Mara", "rolled")


def test_each_page_and_action_is_refused_to_every_seat_that_should_not_have_it(live, mist):
    commands = {name: LOGGING.get_command(None, name) for name in LOGGING.list_commands(None)}
    logging = [f"{name} {own}".strip() for name, each in commands.items() for own in getattr(each, "commands", [""])]
    gms = {*logging, "line", "complete", "prep load", "character import", "switch", "revoke", "start", "share"} - {
        "roll"
    }
    players = {"pools", "items", "words", "dice"}
    before, fields = mist.last_id(), {"name": "pools", "line": "note Mine now"}
    for seat, refused in (("Mara", gms), ("Big screen", gms | players), ("GM", players)):
        path = live.seat(seat).path
        assert {name for name in refused if live.post(path, name, fields).status_code != 403} == set()
    for seat, status in (("Mara", 403), ("Big screen", 403), ("GM", 200)):
        assert {view for view in GMS if live.get(seat, view).status_code != status} == set()
    assert (mist.last_id(), live.server.hub.table.off) == (before, set())


def test_no_address_of_a_recap_or_the_chronicle_holds_the_gms_token(live):
    gm, screen = live.seat("GM"), live.seat("Big screen")
    for view in ("recaps/", "recaps/1", "recaps/1.png", "recaps/1?gm", "chronicle/index.html"):
        response = live.get("GM", view, follow_redirects=True)
        assert response.url.path == screen.path + view.removesuffix("?gm")
        assert gm.token not in response.text
    for name in ("session-1.html", "session-1-gm.html"):
        response = live.get("GM", f"download/{name}")
        assert response.headers["content-disposition"].startswith("attachment")
        assert gm.token not in response.text


def test_tokens_are_only_in_a_private_file_and_on_the_gms_page(live, mist):
    live.do("Mara", "roll", **CLIMB)
    live.gm("note", text="Dusk")
    kept = mist.path.with_name("mist.wot.seats.json")
    if os.name == "posix":
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    public = [live.get(seat, view).text for seat in ("Mara", "Big screen") for view in ("", "recaps/", "recaps/1")]
    everything = "".join([*public, mist.recap(gm=True).text, b"".join(mist.export()).decode()])
    for token in live.server.hub.table.seats:
        assert token in kept.read_text() and token in live.get("GM", "seats").text + live.seat("GM").path
        assert token not in everything
        assert (token in live.get("Mara", "code").text) == (token == live.seat("Mara").token)


def test_a_seat_survives_a_restart_and_follows_its_character_through_renames(mist):
    before = names(mist)
    mist.rename_character("Mara", "Moth")
    mist.rename_character("Jain", "Mara")
    assert names(mist) == {token: {"Mara": "Moth", "Jain": "Mara"}.get(name, name) for token, name in before.items()}


def test_an_undone_character_takes_their_seat_with_them(live, mist):
    mist.add_character("Tam")
    seat = live.seat("Tam")
    mist.undo()
    live.settle()
    gets_nothing(live, seat.path)
    mist.redo()
    assert live.seat("Tam") == seat
    mist.undo()
    mist.add_character("Tam")
    assert live.seat("Tam").token != seat.token
    gets_nothing(live, seat.path)


def test_another_file_under_the_same_name_inherits_no_seat(mist, tmp_path):
    path = tmp_path / "game.wot"
    mist.backup(path)
    with Campaign.open(path) as game:
        assert game.add_character("Tam").moment.id == 5
        before = names(game)
    shutil.copy(mist.path, path)  # a backup is put back
    with Campaign.open(path) as game:
        assert game.add_character("Wil").moment.id == 5
        assert sorted(before.get(token, "new") for token in names(game)) == ["Big screen", "GM", "Jain", "Mara", "new"]
    path.unlink()
    with Campaign.create(path, "Another tale", "wot") as game:
        game.add_character("Jain", {"Climbing": 20}, player="Sam")
        assert not names(game).keys() & before.keys()


def test_npcs_and_secret_characters_have_no_seat(mist):
    mist.add_character("Innkeeper", npc=True)
    mist.add_character("Stranger", secret=True)
    assert list(names(mist).values()) == ["GM", "Big screen", "Jain", "Mara"]


@pytest.mark.parametrize("text", ["", "[1]", '{"gm": "guessable"}'])
def test_a_damaged_seats_file_is_refused_and_kept(mist, text):
    path = mist.path.with_name("mist.wot.seats.json")
    path.write_text(text)
    with pytest.raises(CampaignError, match="damaged"):
        LiveTable(mist._file)
    assert path.read_text() == text
