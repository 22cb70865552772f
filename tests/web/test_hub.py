from time import monotonic

from wotcampaign.app.live import RECENT
from wotcampaign.web import hub
from wotcampaign.web.screens import Screens


def test_what_the_cli_writes_reaches_every_screen_and_so_do_corrections(live, wot):
    streams = [live.stream(seat) for seat in ("GM", "Big screen", "Mara")]
    for command, top in (
        ("roll Mara --dice 65211", "Near miss"),
        ("amend last --dice 66655", "Strong success"),
        ("void last", "The call"),
        ("undo", "Strong success"),
    ):
        wot(command)
        for stream in streams:
            assert stream.next() and top in stream.story[0]


def test_a_screen_that_was_away_comes_back_the_same_as_one_that_stayed(live, mist):
    stayed = live.stream("Mara")
    for text in ("One", "Two", "Three"):
        live.gm("note", text=text)
    live.gm("hide", ids=str(mist.last_id() - 1))
    returned = live.stream("Mara")
    live.stop()
    stayed.drain()
    assert (stayed.story, stayed.regions) == (returned.story, returned.regions)
    assert returned.story[:3] == ["Three", "One", "The call Climbing vs 30"]


def test_a_long_session_sends_only_its_end_and_then_only_what_changes(live, mist):
    with mist.action("notes"):
        for number in range(3 * RECENT):
            mist.note(f"Note {number}")
    stream = live.stream("Big screen")
    assert len(stream.story) == RECENT and 'href="recaps/1"' in stream.regions["earlier"]
    live.gm("note", text="One more")
    assert stream.next() and stream.story[0] == "One more"
    assert len(stream.raw[-1]) < 1000


def test_a_screen_that_cannot_keep_up_is_dropped_and_can_return(live, mist, caplog):
    stream, seats = live.stream("Mara"), mist.path.with_name("mist.wot.seats.json")
    kept = seats.read_text()
    seats.write_text("damaged")
    assert not stream.next()
    refusal = live.get("Mara")
    assert refusal.status_code == 503 and "seats.json" not in refusal.text and "seats.json" in caplog.text
    seats.write_text(kept)
    assert live.stream("Mara").story == stream.story


def test_trouble_with_the_gms_screen_does_not_show_on_a_players(live, monkeypatch):
    gm, mara = live.stream("GM"), live.stream("Mara")
    monkeypatch.setattr(Screens, "_gm", lambda self, seat: 1 / 0)
    live.gm("note", text="Hidden", secret="on")
    assert not gm.next()
    live.gm("note", text="Dusk")
    assert mara.next() and mara.story[0] == "Dusk"


def test_secrets_neither_add_to_the_heartbeat_nor_put_it_off(live, monkeypatch):
    monkeypatch.setattr(hub, "HEARTBEAT", 0.2)
    _gm, mara = live.stream("GM"), live.stream("Mara")
    until = monotonic() + 2 * hub.HEARTBEAT
    while monotonic() < until:
        live.gm("note", text="Hidden", secret="on")
    live.stop()
    assert set(mara.drain()[1:]) == {"", "event: beat", "data:"}
