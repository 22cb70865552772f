import logging
import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.read_only import posix_only
from wotcampaign import Campaign, CampaignError
from wotcampaign.app import discord, sharing
from wotcampaign.app.file import CampaignFile

MEMORY = Path("mist.wot.discord.json")


@pytest.fixture(autouse=True)
def evening(mist):
    mist.roll("Jain", "Climbing", 35, dice="66554", note="up the wall")
    mist.roll("Mara", "Climbing", 30, dice="11213", note="shouts the password")


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(discord.time, "sleep", waits.append)
    return waits


def test_the_three_files_are_posted_as_one_message_that_pings_nobody(wot, channel):
    assert "Posted session 1, The old tower, in Discord." in wot(f"share --discord {channel.url}")
    [message] = channel.messages.values()
    assert message["content"] == Path("session-1.txt").read_text("utf-8").strip()
    assert message["files"] == [(name, Path(name).read_bytes()) for name in ("session-1.png", "session-1.html")]
    assert not message["may_ping"]


@pytest.mark.parametrize(("forum", "query"), [(False, ""), (True, ""), (True, "?thread_id=5")])
def test_sharing_again_edits_the_post_so_that_what_is_hidden_leaves_it(wot, mist, channel, forum, query):
    channel.forum = forum
    wot(f"share --discord {channel.url}{query}")
    [message] = channel.messages.values()
    assert "password" in message["content"]
    picture = message["files"][0]
    mist.hide(6)
    assert wot.json("share --post")["edited"]
    assert list(channel.messages.values()) == [message]
    assert "password" not in message["content"]
    assert [b"password" in data for _, data in message["files"]] == [False, False]
    assert message["files"][0] != picture
    assert not message["may_ping"]


def test_each_session_has_its_own_post_whatever_it_comes_to_be_numbered(wot, mist, channel):
    mist.start_session("The ford")
    mist.note("They wade in.")
    wot(f"share --discord {channel.url}")
    mist.split_session(6, "The shout")
    wot(f"share 3 --discord {channel.url.replace('/api/', '/api/v10/')}")
    wot("share 2 --post")
    assert [message["content"].splitlines()[0] for message in channel.messages.values()] == [
        "*The ford*",
        "*The shout*",
    ]
    assert channel.requests == ["POST", "PATCH", "POST"]


def test_posting_one_session_takes_what_is_hidden_out_of_every_post(wot, mist, channel):
    for title in ("The ford", "The camp", "The road"):
        wot("share --discord " + channel.url)
        mist.start_session(title)
        mist.roll("Jain", "Climbing", 30, dice="33442")
    mist.hide(6)
    assert "Posted session 4, The road, in Discord. Also brought up to date: session 1" in wot("share --post")
    assert len(channel.messages) == 4
    assert "password" not in str(channel.messages)
    channel.requests.clear()
    assert wot.json("share --post")["refreshed"] == []
    assert channel.requests == ["PATCH"]


def test_a_session_with_nothing_in_it_is_not_posted(wot, mist, channel):
    mist.start_session("Next week")
    mist.note("The ferryman lies.", secret=True)
    assert "Session 2 has nothing for players yet" in wot.fails(f"share --discord {channel.url}")
    assert channel.requests == []


def test_nothing_is_sent_unless_asked(wot, channel):
    assert "No webhook is remembered" in wot.fails("share --post")
    wot(f"share --discord {channel.url}")
    assert "To bring its post in Discord up to date: wot share 1 --post" in wot("share")
    assert "wot share" in wot("session end")
    wot("share --forget")
    assert "No webhook is remembered" in wot.fails("share --post")
    assert channel.requests == ["POST"]
    assert channel.token not in MEMORY.read_text()


def test_another_campaign_under_the_same_name_does_not_inherit_the_webhook(wot, channel):
    wot(f"share --discord {channel.url}")
    Campaign.create(Path("other.wot"), "Another", "wot").close()
    MEMORY.rename("other.wot.discord.json")
    assert "No webhook is remembered" in wot.fails("-c other.wot share --post")


def test_the_python_api_shares_too(wot, mist, channel):
    assert [path.read_bytes() for path in mist.share("out", discord=channel.url)][::2] == [
        data for message in channel.messages.values() for _, data in message["files"]
    ]


def test_a_post_that_was_deleted_is_made_anew(wot, channel):
    wot(f"share --discord {channel.url}")
    channel.messages.clear()
    assert "Posted session 1, The old tower, in Discord." in wot("share --post")
    assert len(channel.messages) == 1


def test_a_rate_limit_is_waited_out(wot, channel, waits):
    limited = {"message": "You are being rate limited.", "retry_after": 64.57, "global": False}
    channel.turn_away = [(429, limited, ("Retry-After", "65")), (429, "<html>", ("Retry-After", "2"))]
    wot(f"share --discord {channel.url}")
    assert (waits, len(channel.messages)) == ([64.57, 2], 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((429, {"retry_after": 1336.57}), "limiting how often"),
        ((400, {"code": 200000, "message": "Message was blocked by automatic moderation"}), "automatic moderation"),
        ((403, "<html>"), "refused the post (error 403)"),
        ((413, {"code": 40005}), "too large"),
        ((307, "", ("Location", "/api/webhooks/1/elsewhere")), "error 307"),
    ],
)
def test_a_refusal_is_plain_and_the_next_try_posts(wot, channel, waits, reply, cause):
    channel.turn_away = [reply]
    assert cause in wot.fails(f"share --discord {channel.url}")
    assert (channel.requests, waits) == (["POST"], [])
    wot("share --post")
    assert len(channel.messages) == 1


def test_a_dead_webhook_is_not_tried_again_and_does_not_replace_a_live_one(wot, channel):
    wot(f"share --discord {channel.url}")
    assert "does not know that webhook" in wot.fails(f"share --discord {channel.url.replace('/1/', '/2/')}")
    assert "Edited" in wot("share --post")
    channel.token = "another"
    assert "does not know that webhook" in wot.fails("share --post")
    assert "No webhook is remembered" in wot.fails("share --post")


@pytest.mark.parametrize("reply", [None, (502, "<html>"), (200, "<html>")], ids=["a time-out", "a fault", "no id"])
def test_a_post_that_may_have_arrived_is_not_sent_again_unasked(wot, channel, monkeypatch, reply):
    channel.spoil = [reply]
    with monkeypatch.context() as patch:
        patch.setattr(discord, "TIMEOUT", 1.0)
        assert "may have arrived" in wot.fails(f"share --discord {channel.url}")
    assert "add --again" in wot.fails("share --post")
    assert channel.requests == ["POST"]
    channel.messages.clear()
    wot("share --again")
    wot("share --again")
    assert len(channel.messages) == 1


def test_an_edit_with_no_answer_is_simply_tried_again(wot, channel):
    wot(f"share --discord {channel.url}")
    channel.spoil = [(500, "")]
    assert "safe to try again" in wot.fails("share --post")
    wot("share --post")
    assert channel.requests == ["POST", "PATCH", "PATCH"]


def test_with_no_connection_nothing_is_in_doubt(wot):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for _ in range(2):
            said = wot.fails(f"share --discord http://127.0.0.1:{deaf.getsockname()[1]}/api/webhooks/1/token")
            assert "nothing was sent" in said


def test_two_taps_at_once_make_one_post(wot, channel):
    def tap(_):
        with closing(CampaignFile.open(Path("mist.wot"))) as file:
            return sharing.post(file, sharing.prepare(file.view(players=True)), channel.url).edited

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(tap, range(2))) == [False, True]
    assert len(channel.messages) == 1


@pytest.mark.parametrize("url", ["", "token", "http://h.invalid/webhooks/1/token", "https://discord.com/channels/1/2"])
def test_only_a_webhooks_address_is_taken(url):
    with pytest.raises(CampaignError, match="not a webhook's address"):
        discord.check_webhook(url)


@posix_only
def test_the_address_is_in_one_private_file_and_nowhere_else(wot, mist, channel, caplog):
    caplog.set_level(logging.DEBUG)
    channel.turn_away = [(400, {"message": f"No route for {channel.url}"})]
    lines = [f"share --discord {channel.url}", f"share --discord {channel.url} --json", "export", "log --raw"]
    said = [wot.run(line) for line in (*lines, f"share {channel.url}", f"share 1 {channel.url}")]
    assert [result.status for result in said] == [1, 0, 0, 0, 2, 2]
    assert channel.token not in f"{said}{caplog.text}"
    assert [path for path in Path().iterdir() if channel.token.encode() in path.read_bytes()] == [MEMORY]
    assert MEMORY.stat().st_mode & 0o777 == 0o600
    MEMORY.write_text(f'{{"webhooks": "{channel.token}"}}')
    with pytest.raises(CampaignError, match="damaged") as raised:
        sharing.has_webhook(mist._file)
    assert channel.token not in "".join(traceback.format_exception(raised.value))
