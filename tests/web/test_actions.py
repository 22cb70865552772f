import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.store.test_copies import renames
from wotcampaign import Campaign

CLIMB = {"trait": "Climbing", "difficulty": "30"}


def story(campaign):
    return [moment.text for moment in campaign.log(1)][1:]


def test_a_gm_runs_an_evening_from_an_empty_campaign(serve, tmp_path):
    with Campaign.create(tmp_path / "new.wot", "New", "wot") as campaign:
        live = serve(campaign)
        assert "Nobody yet" in live.get("GM").text
        assert live.get("Big screen").is_success
        live.gm("character add", name="Jain", player="Sam", traits="Climbing=20 Old Tongue = 4, Sword=9")
        live.gm("character add", name="Mara", traits="Climbing=12")
        live.gm("character pool", who="party", changes="Health=12/12")
        live.gm("session start", title="The tower", absent=["Mara"])
        live.gm("scene", title="The wall")
        live.gm("call", **CLIMB)
        live.gm("roll", words="Jain", sum="14")
        live.gm("roll", npc="on", words="A guard", rating="10", dice="11234", mod="2")
        live.gm("roll", words="party", difficulty="10")
        live.gm("call", close="on")
        for kind, text in (("pool", "Health-=3"), ("set", "Sword+=1"), ("item", "Rope"), ("condition", "Hurt=-1")):
            live.gm(f"character {kind}", who="Jain", changes=text)
        live.gm("note", text="A spy watches.", secret="on")
        live.gm("session end")
        live.gm("session resume")
        moments = list(campaign.log(1))
        assert campaign.state(character="Jain").json()["characters"][0]["traits"] == {
            "Climbing": 20,
            "Old Tongue": 4,
            "Sword": 10,
        }
    assert [moment.text for moment in moments[:6]] == [
        "Session 1: The tower (without Mara)",
        "The wall",
        "Climbing vs 30",
        "Jain rolls Climbing 20 vs 30: 34, success",
        "A guard rolls Climbing 10 vs 30: 23, failure",
        "Jain rolls Climbing 20 vs 10: automatic success",
    ]
    assert [moment.type + "?" * moment.secret for moment in moments[6:]] == [
        *("call_closed", "pool_changed", "trait_changed", "item_changed", "condition_added"),
        *("note?", "session_ended", "session_resumed"),
    ]


@pytest.mark.parametrize(
    ("seat", "action", "fields"),
    [
        ("Mara", "roll", CLIMB),
        ("GM", "note", {"text": "Dusk"}),
        ("GM", "character pool", {"who": "Mara", "changes": "Coin+=1"}),
        ("GM", "undo", {"since": "5"}),
    ],
)
def test_a_retried_request_lands_once_even_across_a_restart(live, serve, mist, seat, action, fields):
    before, path = mist.last_id(), live.seat(seat).path
    with ThreadPoolExecutor(4) as taps:
        replies = list(taps.map(lambda _: live.post(path, action, fields, "the-same-tap"), range(4)))
    live.stop()
    replies.append(serve(mist).post(path, action, fields, "the-same-tap"))
    assert all(reply.is_success for reply in replies)
    assert mist.verify() == before + 1


def test_a_key_belongs_to_its_seat_and_a_failure_does_not_spend_it(live, mist):
    assert live.do("Mara", "roll", key="the-same-tap", **CLIMB, dice="777").status_code == 409
    for seat in ("Mara", "Jain"):
        live.do(seat, "roll", key="the-same-tap", **CLIMB, dice="65211")
    assert [moment.character for moment in mist.log() if moment.roll] == ["Mara", "Jain"]


def test_undo_never_takes_back_what_the_gm_has_not_seen(live, mist):
    live.gm("note", text="Wrong note")
    seen = str(mist.last_id())
    assert "Undo it?" not in live.get("GM").text
    live.do("Mara", "roll", **CLIMB, dice="65211")
    assert "27, near miss\n\nThat was not logged from this seat. Undo it?" in live.get("GM").text
    assert "Someone else has acted" in live.do("GM", "undo", since=seen).json()["message"]
    assert live.gm("undo", since=str(mist.last_id()))["message"].startswith("Undid roll: Mara")
    assert story(mist) == ["Climbing vs 30", "Wrong note"]


def test_a_tap_cannot_answer_a_call_that_replaced_the_one_on_the_screen(live, mist):
    mist.call("Climbing", 35)
    assert "not called for" in live.do("Mara", "roll", **CLIMB).json()["message"]
    assert story(mist) == ["Climbing vs 30", "Climbing vs 35"]


def test_with_no_call_a_player_rolls_only_where_the_rules_give_a_difficulty(serve, mist, vale):
    assert serve(mist).read("Mara", "", "#stage form") == []
    assert serve(vale).do("Bran", "roll", trait="Body", difficulty="11", dice="65421").is_success
    assert story(vale) == ["Bran rolls Body (Trained) vs Standard T11: 15, success"]


def test_a_stale_session_is_refused_in_words_for_a_page(live, mist):
    live.campaign.clock = lambda: mist.clock() + timedelta(days=7)
    assert live.do("Mara", "roll", **CLIMB).json()["message"] == "The session is not in play."
    begin, resume = live.do("GM", "roll", words="Mara").json()["buttons"]
    assert (begin["label"], resume["label"]) == ("Begin the next one", "Carry on")
    live.gm(resume["action"], **resume["fields"])
    assert live.do("Mara", "roll", **CLIMB).is_success


def test_a_failed_write_is_said_to_have_failed_and_tells_a_player_no_more(live, mist, caplog):
    live.campaign._file.database.query("PRAGMA query_only=ON")
    player, gm = live.do("Mara", "roll", **CLIMB), live.do("GM", "note", text="Dusk")
    assert (player.status_code, player.json()["message"]) == (503, "The roll could not be saved.")
    assert "mist.wot" not in player.text
    assert not gm.is_success and "read-only" in gm.json()["message"] and "read-only" in caplog.text
    assert story(mist) == ["Climbing vs 30"]


def test_a_mark_in_a_form_hides_it_or_is_asked_about(live, mist):
    assert live.gm("note", text="The cook lies (GM only)")["message"] == "Secret: The cook lies"
    asked = live.do("GM", "scene", title="Hidden Valley").json()
    assert [button["label"] for button in asked["buttons"]] == ["Secret. Scene: Valley", "Scene: Hidden Valley"]
    live.gm(asked["buttons"][1]["action"], **asked["buttons"][1]["fields"])
    assert [moment.text for moment in mist.log(1, players=True)][2:] == ["Hidden Valley"]


def test_a_remedy_is_a_button_and_no_word_of_the_terminals_is_shown(live, mist):
    refused = live.do("GM", "call", trait="Climbng", difficulty="30").json()
    assert [button["label"] for button in refused["buttons"]] == ["The call: Climbing vs 30", "The call: Climbng vs 30"]
    assert live.gm("call", **refused["buttons"][1]["fields"])["message"] == "Climbng vs 30"
    mist.end_session()
    refused = live.do("GM", "roll", words="Mara", trait="Climbing", difficulty="30", dice="65211").json()
    labels = ["Begin the next one", "Carry on", "Log something that was forgotten"]
    assert (refused["hint"], [button["label"] for button in refused["buttons"]]) == ("", labels)
    assert live.gm("roll", **refused["buttons"][2]["fields"])["message"].startswith("Mara rolls Climbing 12 vs 30: 27")


def test_the_gms_seat_has_every_command_that_logs_and_none_that_names_a_file(live, mist):
    assert live.gm("amend", ids="last", difficulty="25")["message"] == "Amended: Climbing vs 25"
    assert {live.do("GM", name).status_code for name in ("export", "backup", "init", "import", "character")} == {403}


@pytest.mark.parametrize("replace", [pytest.param(os.replace, marks=renames), shutil.copyfile])
def test_the_table_follows_a_replaced_file(serve, mist, wot, replace, caplog):
    mist.note("The cook lies")
    live = serve(mist)
    mist.backup("other")
    wot("-c other hide last")
    mist.note("Only in the old file")
    assert "The cook lies" in live.get("Mara").text
    replace("other", mist.path)
    page = live.get("Mara").text
    assert [words for words in ("The cook lies", "Only in the old", "replaced") if words in page] == []
    assert "was replaced by another copy" in live.get("GM").text
    assert "wot merge" in caplog.text
