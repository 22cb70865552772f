"""What players may change for themselves."""

import pytest

CLIMB = {"trait": "Climbing", "difficulty": "30"}


def refusal(live, action, **fields):
    before, reply = live.campaign.last_id(), live.do("Mara", action, **fields)
    assert not reply.is_success and live.campaign.last_id() == before
    return reply.json()["message"]


def test_a_player_changes_their_own_pools_and_items_in_sight_of_everyone(live, mist):
    mist.set_pools("party", "Health=12/12")
    live.do("Mara", "pools", name="Health", sign="-=", amount="7")
    live.do("Mara", "items", name="Arrows", amount="3")
    live.do("Mara", "items", name="arrows", sign="-=")
    assert live.read("Big screen", "", "#feed .said")[:3] == [
        *("Mara loses Arrows ×1 (now 2)", "Mara gains Arrows ×3", "Mara: Health 12/12 → 5/12")
    ]


@pytest.mark.parametrize(
    ("action", "fields", "message"),
    [
        ("pools", {"name": "Health", "sign": "+="}, "Health is already 12/12."),
        ("pools", {"name": "Luck", "sign": "+="}, 'Mara has no pool "Luck".'),
        ("pools", {"name": "Health", "sign": "-=", "amount": "-3"}, "-3 is no amount."),
        ("pools", {"name": "Health", "sign": "-=", "who": "Jain"}, "The form cannot be read."),
        ("items", {"name": "Rope", "sign": "-="}, "Mara has no Rope."),
        ("items", {"name": "Rope=3"}, "An item's name cannot hold"),
        ("items", {"name": "Poison (GM only)"}, "everyone sees what you write here"),
        ("words", {"roll": "0", "words": "Up!"}, "That roll can no longer be changed"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(live, mist, action, fields, message):
    mist.set_pools("party", "Health=12/12")
    assert message in refusal(live, action, **fields)


def test_mistyped_dice_are_taken_back_and_the_roll_says_so_for_good(live, mist):
    live.do("Mara", "roll", **CLIMB, dice="11211")
    assert refusal(live, "dice", roll="1", dice="11211") == "Those are the dice that are logged."
    assert refusal(live, "dice", roll="1") == "That is no hand of dice."
    live.do("Mara", "dice", roll="1", dice="66211")
    live.do("Mara", "words", roll="1", words="by her <b>nails</b>")
    assert "141 characters" in refusal(live, "words", roll="1", words="a" * 141)
    assert live.read("Jain", "", "#feed .roll-head") == [
        "Mara Near miss (first tapped in as 11211) by her <b>nails</b>"
    ]


def test_only_their_own_latest_tapped_dice_can_be_taken_back(live, mist):
    only = "Only dice that you tapped in yourself can be taken back."
    live.do("Mara", "roll", **CLIMB, dice="11211")
    live.do("Mara", "roll", **CLIMB)
    assert "no longer" in refusal(live, "dice", roll="1", dice="66666")
    assert refusal(live, "dice", roll="2", dice="66666") == only
    assert live.read("Mara", "", ".afterthoughts summary") == ["Add a few words"]
    mist.roll("Mara", dice="12121")
    assert refusal(live, "dice", roll="3", dice="66666") == only
    live.do("Mara", "roll", **CLIMB, dice="11211")
    mist.end_session()
    assert "no longer" in refusal(live, "dice", roll="4", dice="66666")


def test_the_gm_turns_each_off_and_it_lasts(live, serve, mist):
    mist.set_pools("Mara", "Health=9/12")
    live.do("Mara", "roll", **CLIMB, dice="11211")
    sent = {
        "pools": {"name": "Health", "sign": "-="},
        "items": {"name": "Rope"},
        "words": {"roll": "1", "words": "Up!"},
        "dice": {"roll": "1", "dice": "66211"},
    }
    for name, fields in sent.items():
        live.gm("switch", name=name)
        assert [other for other in sent if not live.read("Mara", "", f"[data-action={other}]")] == [name]
        assert refusal(live, name, **fields) == "The GM has turned that off."
        live.gm("switch", name=name, on="on")
        assert live.do("Mara", name, **fields).is_success
    live.gm("switch", name="items")
    assert serve(mist).do("Mara", "items", name="Gold").status_code == 403
