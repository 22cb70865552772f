import pytest

from wotcampaign import CampaignError


def sheet(campaign, name):
    return campaign.state(character=name).json()["characters"][0]


@pytest.mark.parametrize("typed", ["thor", "RAND AL'THOR", "rand  al‘thór", "al"])
def test_names_match_loosely(mist, typed):
    mist.add_character("Rand al’Thor")
    assert sheet(mist, typed)["name"] == "Rand al’Thor"


def test_an_exact_name_wins_and_a_tie_is_never_guessed(mist):
    mist.add_character("Marak")
    assert sheet(mist, "mara")["name"] == "Mara"
    with pytest.raises(CampaignError, match="could be Mara or Marak"):
        sheet(mist, "mar")


def test_marks_that_make_another_letter_are_kept(mist):
    mist.add_character("カイ")
    mist.add_character("ガイ")
    assert sheet(mist, "ガイ")["name"] == "ガイ"


@pytest.mark.parametrize("change", ["Climb=14", "Climbng=14", "climb+=1", "30=4", "T11=4"])
def test_a_change_names_its_trait_in_full(mist, change):
    with pytest.raises(CampaignError):
        mist.set_traits("Mara", change)


def test_a_lookalike_trait_needs_new(mist):
    mist.set_traits("Mara", "climbing+=2", "Stealth=none", "Lore=3")
    mist.set_traits("Mara", "Climb=1", new=True)
    assert sheet(mist, "Mara")["traits"] == {"Climbing": 14, "Lore": 3, "Climb": 1}


def test_tiers_stop_at_the_ends_of_the_ladder(vale):
    vale.set_traits("Bran", "Body+=9", "Mind-=9")
    assert list(sheet(vale, "Bran")["traits"].values())[:3] == ["expert", "impaired", "untrained"]


def test_a_pool_stays_in_its_bounds_and_a_counter_does_not(mist):
    told = mist.set_pools("Jain", "Health=12/12", "Health-=20", "Health+=50", "Health=/10", "Coin=2", "Coin-=5")
    assert [moment.changes[0].after for moment in told.moments] == ["12/12", "0/12", "12/12", "10/10", "2", "-3"]
    with pytest.raises(CampaignError, match="cannot be 11 out of 10"):
        mist.set_pools("Jain", "Health=11")


def test_items(mist):
    mist.set_items("Jain", "Rope", "Arrows=20", "arrows-=3", "Rope=0")
    assert sheet(mist, "Jain")["items"] == {"Arrows": 17}
    with pytest.raises(CampaignError, match="only 17"):
        mist.set_items("Jain", "Arrows-=18")


def test_the_party_leaves_out_the_absent_the_retired_and_npcs(mist):
    mist.add_character("Guard", npc=True)
    mist.add_character("Old Tam")
    mist.retire_character("Tam", "dead")
    mist.start_session(absent=["Jain"])
    assert mist.set_pools("party", "XP+=50").remarks == ("The party: Mara. Away, and left out: Jain.",)
    assert [moment.character for moment in mist.set_pools("jain,mara", "XP+=5").moments] == ["Jain", "Mara"]


def test_a_change_for_several_is_all_or_nothing(mist):
    mist.set_pools("Jain", "Health=5/5")
    with pytest.raises(CampaignError, match="Mara has no pool"):
        mist.set_pools("party", "Health-=1")
    assert sheet(mist, "Jain")["pools"] == {"Health": {"value": 5, "maximum": 5}}


def test_history_survives_a_rename(mist):
    mist.roll("Jain", "Climbing", 30)
    mist.start_session()
    mist.rename_character("Jain", "Noal")
    assert [moment.text for moment in mist.history("Noal")] == [
        "Jain joins, played by Sam: Climbing 20",
        "Jain is now known as Noal",
    ]
    assert mist.stats(character="Noal").table.rolls == 1
    assert mist.state(session=1).characters[0].name == "Jain"
