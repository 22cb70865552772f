"""Two campaigns with one public story, and secrets in only one, must send a player the same bytes."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from tests.conftest import start
from wotcampaign import CampaignError
from wotcampaign.web import hub

SEATS = ("Mara", "Big screen")
VIEWS = ("", "recaps/", "recaps/1", "recaps/1?gm", "recaps/7", "story", "sheet?id=3")
GAMES = {"wot": ("Climbing", "Stealth", 12, 30), "tiers": ("Body", "Mind", "trained", 14)}


def public_step(live, campaign, random, trait, other, difficulty):
    """Something that the players see, or try. Returns the reply that a player got, if any."""
    dice = "".join(random.choices("123456", k=5))
    sign = random.choice(["+=", "-=", "-="])
    made = str(sum(bool(moment.roll) for moment in campaign.log(character="Mara", players=True)))
    match random.randrange(16):
        case 0:
            campaign.call(random.choice([trait, None]), difficulty, note="in the open")
        case 1:
            campaign.scene(f"Scene {dice}")
        case 2:
            campaign.note(f"Note {dice}")
        case 3:
            campaign.set_pools("Mara", "Health-=1")
        case 4:
            campaign.roll("Jain", trait, difficulty, dice=dice)
        case 5:
            for moment in [moment for moment in campaign.log() if moment.roll and not moment.secret][-1:]:
                random.choice([campaign.void, campaign.hide, campaign.star, campaign.void])(moment.id)
        case 6:  # the secret calls' own trait and difficulty
            return live.do("Mara", "roll", trait=random.choice([trait, other, "Poison"]), difficulty="23", dice=dice)
        case 7 | 8:
            return live.do("Mara", "pools", name=random.choice(["Health", "Coin", "Taint"]), sign=sign, amount=dice[0])
        case 9 | 10:
            return live.do("Mara", "items", name=random.choice(["Arrows", "Dagger"]), sign=sign, amount=dice[0])
        case 11:
            return live.do("Mara", "words", roll=made, words=f"Words {dice}")
        case 12:
            return live.do("Mara", "dice", roll=made, dice=dice)
        case _:
            live.campaign.random = Random(dice)
            typed = random.choice([{}, {"dice": dice}, {"dice": dice}, {"dice": "7"}])
            return live.do("Mara", "roll", trait=trait, difficulty=str(difficulty), **typed)


def secret_step(campaign, random, trait, other):
    steps = [
        lambda: campaign.note("HUSH", secret=True),
        lambda: campaign.scene("HUSH", secret=True),
        lambda: campaign.call(random.choice([trait, other, None]), 23, note="HUSH", secret=True),
        lambda: campaign.close_call(secret=True),
        lambda: campaign.roll("Mara", other, 23, dice="66666", secret=True),
        lambda: campaign.set_pools("Mara", "Health-=2", secret=True),
        lambda: campaign.set_pools("Mara", random.choice(["Coin=none", "Taint=3/9"]), secret=True),
        lambda: campaign.set_items("Mara", random.choice(["HUSH", "Arrows=0", "Dagger"]), secret=True),
        lambda: campaign.cost("HUSH", roll=max(m.id for m in campaign.log() if m.roll or m.id == 1), secret=True),
        lambda: campaign.set_items("Mara", "Arrows=0", secret=True),
        lambda: campaign.set_conditions("Mara", "HUSH=-3", trait=other, secret=True),
        lambda: campaign.add_character(f"HUSH {random.random()}", {"Poison": 9}, secret=True),
        lambda: campaign.rename_character("Mara", "Mara HUSH", secret=True),
        lambda: campaign.retire_character("Mara", "dead", secret=True),
        lambda: campaign.open_thread("HUSH", secret=True),
        lambda: (campaign.note("HUSH", secret=True), campaign.undo()),
    ]
    with suppress(CampaignError):
        random.choice(steps)()


def sent_to_players(serve, path, rules, seed, now, secrets):
    trait, other, rating, difficulty = GAMES[rules]
    sheets = {name: (None, {trait: rating, other: rating}) for name in ("Jain", "Mara")}
    with start(path, "Twins", rules, sheets) as campaign:
        campaign.clock = lambda: now
        campaign.set_pools("Mara", "Health=99/99", "Coin=50")
        campaign.set_items("Mara", "Arrows=50")
        campaign.call(trait, difficulty)
        live, sent, public, hidden = serve(campaign), [], Random(seed), Random(seed)
        gm, *streams = (live.stream(seat) for seat in ("GM", *SEATS))
        for step in range(60):
            for _ in range(secrets * hidden.randrange(3)):
                secret_step(campaign, hidden, trait, other)
                live.settle()
            with suppress(CampaignError):  # a roll may be starred already, in both twins alike
                sent.append(public_step(live, campaign, public, trait, other, difficulty))
            live.settle()
            if step % 30 == 29:
                sent += [live.get(seat, view) for seat in SEATS for view in VIEWS]
                streams.append(live.stream("Mara"))
        site = ZipFile(BytesIO(live.get("GM", "download/chronicle.zip").content)).namelist()
        sent += [live.get("Mara", view) for view in ("recaps/1.png", *(f"chronicle/{name}" for name in site))]
        live.stop()
    assert ("HUSH" in "".join(gm.drain())) == secrets
    responses = [(r.status_code, {**r.headers, "date": ""}, r.content) for r in sent if r is not None]
    return responses + [line for stream in streams for line in stream.drain()]


@pytest.mark.parametrize(("rules", "seed"), [("wot", 1), ("wot", 2), ("tiers", 3)])
def test_secrets_change_no_byte_that_a_player_is_sent(serve, tmp_path, monkeypatch, rules, seed):
    monkeypatch.setattr(hub, "HEARTBEAT", 3600)
    now = datetime.now(UTC) + timedelta(minutes=5)
    plain = sent_to_players(serve, tmp_path / "plain.wot", rules, seed, now, secrets=False)
    assert sent_to_players(serve, tmp_path / "secret.wot", rules, seed, now, secrets=True) == plain
    assert {200, 409} <= {item[0] for item in plain if item}


def test_a_secret_curse_bears_on_a_players_roll_and_shows_only_as_a_veil(live, mist):
    stream = live.stream("Mara")
    mist.set_conditions("Mara", "Cursed=-7", secret=True)
    reply = live.do("Mara", "roll", trait="Climbing", difficulty="30", dice="65421")
    live.stop()
    assert [moment.roll.total for moment in mist.log() if moment.roll] == [18 + 12 - 7]
    assert "Cursed" not in "".join(stream.drain()) + reply.text
    assert stream.story[0] == "Mara Result veiled Climbing"


def test_a_skill_taken_away_in_secret_is_still_rolled(live, mist):
    mist.set_traits("Mara", "Climbing=none", secret=True)
    assert live.do("Mara", "roll", trait="Climbing", difficulty="30", dice="65421").is_success
    assert [moment.roll.total for moment in mist.log(players=True) if moment.roll] == [30]


def test_only_the_gms_seat_gets_the_gms_recap(live, mist):
    mist.note("HUSH", secret=True)
    for name in ("session-1-gm.html", "chronicle-gm.zip", "session-1.html", "chronicle.zip"):
        data = live.get("GM", f"download/{name}").content
        data = ZipFile(BytesIO(data)).read("session-1.html") if name.endswith(".zip") else data
        assert (b"HUSH" in data) == ("-gm" in name)
    assert ["HUSH" in live.get(seat, "recaps/1?gm").text for seat in SEATS] == [False, False]


def test_the_players_chronicle_follows_hiding_and_revealing(live, mist):
    def told():
        return "The cook lies" in live.get("Mara", "chronicle/session-1.html").text

    id, seen = mist.note("The cook lies", secret=True).moment.id, [told()]
    for correct in (mist.reveal, mist.hide):
        correct(id)
        seen.append(told())
    assert seen == [False, True, False]


def test_what_was_taken_in_secret_stays_gone_when_the_player_spends_it(live, mist):
    mist.set_pools("Mara", "Coin=9")
    mist.set_items("Mara", "Arrows=5")
    mist.set_pools("Mara", "Coin=none", secret=True)
    mist.set_items("Mara", "Arrows=1", secret=True)
    for action, name in (("pools", "Coin"), ("items", "Arrows")):
        assert live.do("Mara", action, name=name, sign="-=", amount="2").is_success
    assert live.read("Mara", "", "#sheet .stepper > span") == ["Coin 7", "Arrows ×3"]
    [true] = mist.state(character="Mara").json()["characters"]
    assert (true["pools"], true["items"]) == ({}, {})
