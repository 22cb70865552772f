"""The rules of docs/secrets.md, one by one. In `mist`, Jain is #2, Mara #3 and session 1 is #4."""

from datetime import timedelta

import pytest

from wotcampaign import CampaignError


def public(campaign):
    return [moment.text for moment in campaign.log(1, players=True)][1:]


def test_hide_and_reveal_move_an_event_in_and_out_of_the_public_story(mist):
    mist.note("The innkeeper lies", secret=True)
    assert (public(mist), mist.search("innkeeper", players=True)) == ([], [])
    assert mist.search("innkeeper")[0].secret
    mist.reveal(5)
    assert public(mist) == ["The innkeeper lies"]
    mist.hide(5)
    assert public(mist) == []


def test_all_that_a_secret_character_does_is_secret_until_they_are_revealed(mist):
    mist.add_character("Fain", {"Stealth": 15}, secret=True)
    mist.roll("Fain", "Stealth", 30, dice="65211")
    assert public(mist) == []
    with pytest.raises(CampaignError, match="rests on the secret #5"):
        mist.reveal(6)
    mist.reveal(5)
    assert public(mist) == ["Fain joins: Stealth 15", "Fain rolls Stealth 15 vs 30: 30, success"]


@pytest.mark.parametrize(
    "secret",
    [
        lambda mist: mist.call("Climbing", 28, secret=True),
        lambda mist: mist.set_traits("Mara", "Climbing+=2", secret=True),
        lambda mist: mist.set_conditions("Mara", "Cursed=-2", secret=True),
        lambda mist: mist.set_conditions("Mara", "Wounded=none", secret=True),
    ],
    ids=["call", "change", "condition", "lifting"],
)
def test_a_roll_that_rests_on_a_secret_is_veiled_until_that_is_revealed(mist, secret):
    mist.set_conditions("Mara", "Wounded=-1")
    mist.call("Climbing", 30)
    secret(mist)
    assert "#8 is veiled" in mist.roll("Mara", "Climbing", dice="65211", note="the wall").remarks[-1]
    [roll] = [moment.json() for moment in mist.log(players=True) if moment.roll]
    assert (roll["character"], roll["trait"], roll["dice"], roll["note"]) == (
        "Mara",
        "Climbing",
        [6, 5, 2, 1, 1],
        "the wall",
    )
    assert {roll[key] for key in ("id", "rating", "difficulty", "total", "margin", "outcome")} == {None}
    figures = mist.stats(players=True).json()
    assert (figures["rolls"], sum(figures["faces"]), figures["outcomes"], figures["luck_z"]) == (1, 5, {}, None)
    mist.reveal(7)
    assert mist.stats(players=True).json() == mist.stats().json()


def test_a_veiled_roll_with_no_faces_is_dropped_with_its_cost(mist):
    mist.call("Climbing", 30, secret=True)
    assert "nothing of it" in mist.roll("Mara", sum=15).remarks[-1]
    mist.cost("The rope frays", roll=6)
    assert (public(mist), mist.stats(players=True).table.rolls) == ([], 0)


def test_a_veiled_roll_has_dice_even_when_it_is_automatic(mist):
    mist.call("Climbing", 5, secret=True)
    assert mist.roll("Mara").moment.roll.automatic
    assert len(list(mist.log(players=True))[-1].roll.faces) == 5


def test_a_roll_stays_veiled_when_its_secret_is_voided(mist):
    mist.set_conditions("Mara", "Cursed=-2", secret=True)
    mist.roll("Mara", "Climbing", 30, dice="65211")
    mist.void(5)
    assert public(mist) == ["Mara rolls Climbing"]


def test_a_secret_call_or_scene_leaves_the_public_call_open(mist):
    mist.call("Climbing", 30)
    mist.scene("Meanwhile", secret=True)
    mist.call("Stealth", 20, secret=True)
    with pytest.raises(CampaignError, match="Two calls are open"):
        mist.roll("Mara")
    assert not mist.roll("Mara", "Climbing").moment.veiled
    assert mist.state(players=True).json()["calls"] == [{"trait": "Climbing", "difficulty": 30, "secret": False}]


def test_secrecy_is_as_of_now_in_a_view_of_the_past(mist):
    mist.set_items("Mara", "Dagger")
    mist.hide(5)
    assert mist.state(at=5, character="Mara", players=True).characters[0].items == {}


def test_players_see_an_npcs_rolls_and_not_their_sheet(mist):
    mist.add_character("Bornhald", {"Swords": 18}, npc=True, description="A zealot")
    mist.set_pools("Bornhald", "Health=20/20")
    mist.roll("Bornhald", "Swords", 30, dice="65211")
    assert public(mist) == ["Bornhald rolls Swords 18 vs 30: 33, success"]
    assert [sheet.name for sheet in mist.state(players=True).characters] == ["Jain", "Mara"]


def test_sessions_and_house_rules_cannot_be_secret(mist):
    mist.set_rules("ties=fail")
    for id in (1, 4, 5):
        with pytest.raises(CampaignError, match="cannot be secret"):
            mist.hide(id)


def test_the_raw_log_refuses_the_players(mist, wot):
    assert "secrets included" in wot.fails("log --raw --players", status=2)


def test_correcting_a_veiled_rolls_difficulty_keeps_its_veil(mist):
    mist.call("Climbing", 30, secret=True)
    mist.roll("Mara", dice="65211")
    mist.amend(6, difficulty=25)
    assert public(mist) == ["Mara rolls Climbing"]
    mist.amend(5, difficulty=31)
    mist.reveal(5)
    assert public(mist)[-1] == "Mara rolls Climbing 12 vs 25: 27, success"


def test_an_amendment_that_frees_a_roll_from_a_secret_says_so(mist):
    mist.set_conditions("Mara", "Cursed=-2", secret=True)
    mist.roll("Mara", "Climbing", 30, dice="65211")
    assert not any("players" in remark for remark in mist.amend(6, mod=1).remarks)
    assert "#6 no longer rests on a secret, so players see it in full" in mist.amend(6, character="Jain").remarks[-1]


def test_a_public_lifting_ends_the_veil_of_a_secret_one(mist):
    mist.set_conditions("Mara", "Wounded=-1")
    mist.set_conditions("Mara", "Wounded=none", "Wounded=-3", secret=True)
    mist.set_conditions("Mara", "Wounded=none")
    assert not mist.roll("Mara", "Climbing", 30).moment.veiled


def test_an_npcs_sheet_is_in_neither_the_players_past_nor_their_odds(vale):
    vale.amend(3, npc=True)
    assert [sheet.name for sheet in vale.state(at=4, players=True).characters] == ["Bran"]
    with pytest.raises(CampaignError, match="players do not see NPCs' sheets"):
        vale.odds("Ysolde", "Body", 11, players=True)


def test_a_session_split_at_a_secret_does_not_take_its_time(mist):
    evening = mist.clock()
    mist.note("Plans for next week", secret=True)
    mist.clock = lambda: evening + timedelta(days=7)
    opening = mist.note("They set out").moment
    assert mist.split_session(5).moment.time == opening.time


def test_an_unknown_id_does_not_tell_how_many_events_there_are(mist, wot):
    refusal = wot.fails("state --at 99 --players")
    mist.note("The innkeeper lies", secret=True)
    assert wot.fails("state --at 99 --players") == refusal


def test_a_secret_sheets_spelling_does_not_show_through(mist):
    mist.add_character("Fain", {"RIDING": 15}, secret=True, session=0)
    mist.add_character("Bran", {"Riding": 9})
    mist.call("rid", 30)
    mist.roll("A guard", npc=True, rating=5)
    mist.set_conditions("Mara", "Sore=-1", trait="riding")
    assert [text.count("Riding") for text in public(mist)] == [1, 1, 1, 1]


def test_revealing_any_secretly_lifted_condition_veils_the_rolls_that_escaped_it(mist):
    second = mist.set_conditions(
        "Mara", "Wounded=-1", "Wounded=none", "Wounded=-3", "Wounded=none", secret=True
    ).moments[2]
    assert not mist.roll("Mara", "Climbing", 30).moment.veiled
    mist.reveal(second.id)
    assert list(mist.log())[-1].veiled


def test_a_cost_for_a_secret_roll_is_not_pinned_on_a_public_one(mist):
    mist.roll("Jain", "Climbing", 40, dice="12312")
    mist.roll("Mara", "Climbing", 30, dice="11111", secret=True)
    with pytest.raises(CampaignError, match="#6, which players do not see"):
        mist.cost("the Dark One has marked her")
    assert mist.cost("the Dark One has marked her", secret=True).moment.character == "Mara"


@pytest.mark.parametrize("method", ["set_pools", "set_items"])
def test_adding_to_something_secret_does_not_show_it_unasked(mist, method):
    change = getattr(mist, method)
    change("Mara", "Taint=3", secret=True)
    with pytest.raises(CampaignError, match="Players do not know of Mara's Taint"):
        change("Mara", "Taint+=1")
    change("Mara", "Taint+=1", new=True)
    assert list(mist.log(players=True))[-1].changes[0].after == "1"


def test_an_npcs_condition_is_not_named_on_their_roll(mist):
    mist.add_character("Innkeeper", {"Bluff": 10}, npc=True)
    mist.set_conditions("Innkeeper", "Darkfriend=+2")
    assert mist.roll("Innkeeper", "Bluff", 25).moment.roll.applied == ("Darkfriend: +2",)
    assert list(mist.log(players=True))[-1].roll.applied == ("+2",)


@pytest.mark.parametrize("command", ["character show", "character history", "odds", "stats --character"])
def test_a_refusal_in_the_players_view_names_no_npc(mist, wot, command):
    mist.add_character("Ferryman", {"Climbing": 9}, npc=True)
    assert "Ferryman" not in wot.fails(f"{command} Lanfear --players")


def test_a_secret_characters_name_in_the_open_is_pointed_out(mist, wot):
    mist.add_character("Fain", npc=True, secret=True)
    assert "Fain is a secret, and players can read this. To keep it from them: hide 6" in wot.play("note Fain waits.")
    assert "Fain is a secret" in wot.play("mara climb 30 65211 as fain watches")
    assert "is a secret" not in wot.play("note Mara faints.", "secret note Fain waits.")


def test_no_half_of_a_contest_with_a_secret_character_is_seen(mist, wot):
    mist.add_character("Fain", {"Stealth": 12}, npc=True, secret=True)
    before = wot("log --players")
    assert "Fain is secret, so the whole contest is." in wot("oppose Fain Stealth 65421 Mara Stealth 33216")
    assert wot("log --players") == before
    assert "Players still do not see #6: it rests on the secret #5" in wot("reveal 6")


def test_healing_a_secret_wound_in_the_open_tells_players_nothing(mist, wot):
    wot.play("character pool jain Health=12/12", "secret jain health-3")
    before = wot("log --players")
    assert "9/12 → 10/12" in wot.play("jain health+1")
    assert wot("log --players") == before


def test_the_gm_is_told_who_will_read_it(mist, wot):
    assert "# Let players read all of it." in wot.fails("session summary Wolves. GM only: the guide lied.")
    wot.play("mara climb 30 65211")
    assert "All of #5 is secret now." in wot.play("amend last --note she cheats (GM only)")
