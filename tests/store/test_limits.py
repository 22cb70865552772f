"""Input at a limit is kept whole; past it, it is refused by name and nothing is logged."""

import io

import pytest

from wotcampaign import CampaignError, files, limits

ATTEMPTS = {
    "name": (limits.NAME, lambda mist, size: mist.add_character("n" * size)),
    "trait": (limits.NAME, lambda mist, size: mist.set_traits("Mara", "t" * size + "=3")),
    "title": (limits.TITLE, lambda mist, size: mist.scene("t" * size)),
    "note": (limits.TEXT, lambda mist, size: mist.note("竜" * size)),
    "amended note": (limits.TEXT, lambda mist, size: mist.amend(3, note="n" * size)),
    "amended name": (limits.NAME, lambda mist, size: mist.amend(3, name="n" * size)),
    "rating": (limits.RATING, lambda mist, size: mist.set_traits("Mara", f"Climbing={size}")),
    "difficulty": (limits.RATING, lambda mist, size: mist.call("Climbing", size)),
    "modifier": (limits.RATING, lambda mist, size: mist.roll("Mara", "Climbing", 30, mod=-size)),
    "counter": (limits.NUMBER, lambda mist, size: mist.set_pools("Mara", f"Coin={size}")),
    "session": (limits.SESSION, lambda mist, size: mist.start_session("Far off", number=size)),
}


@pytest.mark.parametrize("what", ATTEMPTS)
def test_a_limit_is_exact(mist, what):
    limit, attempt = ATTEMPTS[what]
    with pytest.raises(CampaignError) as refusal:
        attempt(mist, limit + 1)
    assert f"{limit:,}" in refusal.value.hint
    assert mist.last_id() == 4
    attempt(mist, limit)
    assert mist.verify() == 5


@pytest.mark.parametrize(
    "command",
    ["note Hello --session {}", "state --at {}", "state --session {}", "amend 2 --session {}", "diff s{}", "recap {}"],
)
def test_a_huge_number_gets_a_plain_refusal(mist, wot, command):
    wot.fails(command.format(10**25))


def test_an_overlong_line_or_file_is_refused(mist, wot, monkeypatch):
    assert f"{limits.LINE:,}" in wot.fails("play", stdin="note " + "n" * limits.LINE)
    monkeypatch.setattr(limits, "FILE", 2**20)
    with pytest.raises(CampaignError, match="larger than 1 MB"):
        files.read_limited(io.BytesIO(bytes(2**20 + 1)), "rolls.csv")


def test_a_tighter_limit_does_not_lock_out_an_old_log(mist, wot, monkeypatch):
    mist.start_session("Far off", number=500)
    monkeypatch.setattr(limits, "SESSION", 10)
    wot("export -o log.jsonl")
    wot("init again.bak --from log.jsonl")
    assert "Session 500" in wot("-c again.bak log")
