"""Two campaigns with one public story, and secrets in only one, must send a player the same bytes."""

from contextlib import suppress
from random import Random

import pytest

from tests.conftest import start
from wotcampaign import CampaignError
from wotcampaign.web import hub

SEATS = ("Mara", "Big screen")
VIEWS = ("", "recaps/", "recaps/1", "recaps/1?gm", "recaps/7")
GAMES = {"wot": ("Climbing", "Stealth", 12, 30), "tiers": ("Body", "Mind", "trained", 14)}


def public_step(live, campaign, random, trait, other, difficulty):
    """Something that the players see, or try. Returns the reply that a player got, if any."""
    dice = "".join(random.choices("123456", k=5))
    match random.randrange(10):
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
        case _:
            live.campaign.random = Random(dice)
            typed = random.choice([{}, {}, {"dice": dice}, {"dice": "7"}])
            return live.do("Mara", "roll", trait=trait, difficulty=str(difficulty), **typed)


def secret_step(campaign, random, trait, other):
    steps = [
        lambda: campaign.note("HUSH", secret=True),
        lambda: campaign.scene("HUSH", secret=True),
        lambda: campaign.call(random.choice([trait, other, None]), 23, note="HUSH", secret=True),
        lambda: campaign.close_call(secret=True),
        lambda: campaign.roll("Mara", other, 23, dice="66666", secret=True),
        lambda: campaign.set_pools("Mara", "Health-=2", secret=True),
        lambda: campaign.set_items("Mara", "HUSH", secret=True),
        lambda: campaign.set_conditions("Mara", "HUSH=-3", trait=other, secret=True),
        lambda: campaign.add_character(f"HUSH {random.random()}", {"Poison": 9}, secret=True),
        lambda: campaign.rename_character("Mara", "Mara HUSH", secret=True),
        lambda: campaign.retire_character("Mara", "dead", secret=True),
        lambda: campaign.open_thread("HUSH", secret=True),
        lambda: (campaign.note("HUSH", secret=True), campaign.undo()),
    ]
    with suppress(CampaignError):
        random.choice(steps)()


def sent_to_players(serve, path, rules, seed, secrets):
    trait, other, rating, difficulty = GAMES[rules]
    sheets = {name: (None, {trait: rating, other: rating}) for name in ("Jain", "Mara")}
    with start(path, "Twins", rules, sheets) as campaign:
        campaign.set_pools("Mara", "Health=99/99")
        campaign.call(trait, difficulty)
        live, sent, public, hidden = serve(campaign), [], Random(seed), Random(seed)
        gm, *streams = (live.stream(seat) for seat in ("GM", *SEATS))
        for step in range(50):
            for _ in range(secrets * hidden.randrange(3)):
                secret_step(campaign, hidden, trait, other)
                live.settle()
            with suppress(CampaignError):  # a roll may be starred already, in both twins alike
                sent.append(public_step(live, campaign, public, trait, other, difficulty))
            live.settle()
            if step % 25 == 24:
                sent += [live.get(seat, view) for seat in SEATS for view in VIEWS]
                streams.append(live.stream("Mara"))
        live.stop()
    assert ("HUSH" in "".join(gm.drain())) == secrets
    responses = [(r.status_code, {**r.headers, "date": ""}, r.text) for r in sent if r is not None]
    return responses + [line for stream in streams for line in stream.drain()]


@pytest.mark.parametrize(("rules", "seed"), [("wot", 1), ("wot", 2), ("tiers", 3)])
def test_secrets_change_no_byte_that_a_player_is_sent(serve, tmp_path, monkeypatch, rules, seed):
    monkeypatch.setattr(hub, "HEARTBEAT", 3600)
    plain = sent_to_players(serve, tmp_path / "plain.wot", rules, seed, secrets=False)
    assert sent_to_players(serve, tmp_path / "secret.wot", rules, seed, secrets=True) == plain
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
    assert ["HUSH" in live.get(seat, "recaps/1?gm").text for seat in ("GM", *SEATS)] == [True, False, False]
    assert "HUSH" not in live.get("GM", "recaps/1").text
