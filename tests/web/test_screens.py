"""What each seat reads, drawn with no server."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from wotcampaign import Campaign
from wotcampaign.web.table import LiveTable


def seated(campaign):
    """A reader of the words on a seat's screen. It keeps one table open, so what is drawn from memory is read too."""
    table = LiveTable(campaign._file)

    def read(name, region, selector):
        screen = table.screen(next(token for token, seat in table.current().seats.items() if seat.name == name))
        html = "".join(screen.feed.values()) if region == "feed" else screen.regions[region]
        return [" ".join(node.text(separator=" ").split()) for node in LexborHTMLParser(str(html)).css(selector)]

    return read


@pytest.fixture
def read(mist):
    return seated(mist)


@pytest.mark.parametrize(
    ("trait", "difficulty", "rows"),
    [
        ("Climbing", 30, ["Jain 98%", "Mara 50%"]),
        ("Climbing", 20, ["Jain Automatic success", "Mara 99.7%"]),
        ("Climbing", 45, ["Jain 3.2%", "Mara Automatic failure"]),
        ("Stealth", 27, ["Jain No Stealth", "Mara 50%"]),
        (None, 30, ["Jain Yet to roll", "Mara Yet to roll"]),
    ],
)
def test_the_table_and_the_gm_read_everyones_chance(mist, read, trait, difficulty, rows):
    mist.call(trait, difficulty)
    assert read("Big screen", "stage", ".answers li") == rows
    assert [row.removesuffix(" Roll") for row in read("GM", "stage", ".answers li")] == rows


@pytest.mark.parametrize(
    ("difficulty", "chance", "button"),
    [
        (30, "50% to succeed", "Roll the dice"),
        (16, "Automatic success", "Take the result"),
        (43, "Automatic failure", "Take the result"),
    ],
)
def test_a_player_reads_their_own_chance(mist, read, difficulty, chance, button):
    mist.call("Climbing", difficulty)
    assert read("Mara", "stage", ".prospect, .primary") == [f"Mara , Climbing (12) {chance}", button]


def test_a_player_reads_each_band_and_what_bears_on_it(mist, read):
    mist.set_conditions("Mara", "Wounded=-2")
    mist.call("Climbing", 28)
    assert read("Mara", "stage", ".bands li") == [
        *("Critical success <0.1%", "Strong success 3.2%", "Success 47%"),
        *("Near miss 35%", "Failure 14%", "Catastrophe 0.7%"),
    ]
    assert "With Wounded: -2" in read("Mara", "stage", ".small-print")
    mist.call(None, 28)
    assert read("Mara", "stage", ".choices label") == ["Climbing 12 · 50%", "Stealth 9 · 22%"]


def test_every_screen_shows_the_latest_roll(mist, read):
    mist.call("Climbing", 30)
    mist.roll("Mara", sum=15)
    mist.roll("Mara", sum=25)
    assert read("Big screen", "stage", ".answers li") == ["Jain 98%", "Mara Strong success"]
    assert read("Mara", "stage", ".roll-head") == ["Mara Strong success"]
    mist.roll("Jain", sum=11)
    mist.roll("Mara", sum=9, secret=True)
    mist.close_call()
    assert read("Mara", "stage", ".last-roll .roll-head") == ["Jain Success"]
    public = ["Jain Success", "Mara Strong success", "Mara Near miss"]
    assert read("Big screen", "feed", ".roll-head") == read("Mara", "feed", ".roll-head") == public
    assert read("GM", "feed", ".roll-head") == ["Mara Failure", *public]


def test_the_gm_reads_how_the_truth_differs_from_what_players_know(mist, read):
    mist.set_pools("Mara", "Health=12/12")
    mist.set_items("Mara", "Rope")
    assert read("GM", "party", ".untold") == []
    wound = mist.set_pools("Mara", "Health-=3", secret=True).moment.id
    mist.set_items("Mara", "Rope=0", "Dagger", secret=True)
    assert read("GM", "party", ".untold") == ["Only you know: Health 12/12 → 9/12; parted with Rope; Dagger"]
    assert read("GM", "party", ".pool, .item") == ["Health 9 /12", "Dagger"]
    assert (
        read("Mara", "sheet", ".pool, .item")
        == read("Big screen", "party", ".pool, .item")
        == ["Health 12 /12", "Rope"]
    )
    mist.reveal(wound)
    assert read("GM", "party", ".untold") == ["Only you know: parted with Rope; Dagger"]


def test_the_gm_reads_which_things_are_secret(mist, read):
    mist.add_character("Lanfear", npc=True, secret=True)
    assert read("GM", "party", ".secret .sheet-name, .secret .stepper > span") == ["Lanfear", "Unknown to the players"]
    mist.call("Climbing", 30)
    mist.call("Stealth", 25, secret=True)
    calls = ["A secret call", "Stealth vs 25", "The call", "Climbing vs 30"]
    assert read("GM", "stage", ".label, .call-name") == calls
    assert read("Big screen", "stage", ".label, .call-name") == calls[2:]
    mist.roll("Mara", "Stealth", dice="65211")
    assert read("GM", "feed", ".tag-secret")[0] == "Veiled from players"
    assert read("Mara", "feed", ".roll-head") == ["Mara Result veiled"]


def test_headings_and_buttons_name_the_right_session(mist, read):
    def heading():
        return read("Big screen", "heading", "h1, .dateline")

    def buttons():
        return read("GM", "desk", "[data-action^=session] :is(.label, button)") + read("GM", "ending", "button")

    assert heading() == ["The old tower", "Session 1"]
    assert buttons() == ["End session 1"]
    mist.scene("The north face")
    assert heading() == ["The north face", "Session 1 · The old tower"]
    mist.start_session()
    assert heading() == ["Session 2", ""]
    mist.end_session()
    assert heading() == ["Session 2", "Ended"]
    assert buttons() == ["Resume it", "Title of session 3", "Start it"]
    assert read("GM", "desk", "[data-action=call], [data-action=roll]") == []
    assert read("Mara", "stage", "a[href='recaps/2']") == ["Read its recap."]


def test_the_screens_use_the_words_of_the_rules(vale):
    read = seated(vale)
    assert read("Bran", "stage", ".label") == ["With no call, against Standard T11"]
    assert read("Bran", "stage", ".choices label")[:2] == ["Body Trained · 86%", "Mind Untrained · 14%"]
    assert read("GM", "desk", "[data-action=call] .label") == ["Domain", "Difficulty", "What for"]


def test_before_the_first_session_there_is_nothing_to_call_or_roll(tmp_path):
    with Campaign.create(tmp_path / "new.wot", "New", "tiers") as campaign:
        campaign.add_character("Bran")
        read = seated(campaign)
        assert read("GM", "desk", "button") == ["Start it", "Write it"]
        assert (read("GM", "ending", "button"), read("Bran", "stage", "button")) == ([], [])


def test_a_full_pool_cannot_go_up_nor_an_empty_one_down(mist, read):
    mist.set_pools("Mara", "Health=12/12", "Mana=0/3", "Coin=0")
    for seat, region in (("GM", "party"), ("Mara", "sheet")):
        assert read(seat, region, ".stepper button:not([disabled])") == ["−", "+", "−", "+"]


def test_who_has_answered_comes_from_the_log(mist, read):
    def rows(seat="Big screen"):
        return read(seat, "stage", ".call:not(.secret) .answers li")

    mist.add_character("Tam", {"Climbing": 9})
    mist.start_session(absent=["Tam"])
    mist.call("Climbing", 26)
    mist.roll("Jain", "Climbing", 40, sum=10)
    assert rows() == ["Jain >99.9%", "Mara 85%"]
    mist.roll("Mara", "Climbing", 26, sum=14)
    mist.roll("Tam", sum=10)
    mist.roll("A guard", npc=True, rating=10, sum=16)
    with mist.action("notes"):
        for number in range(41):
            mist.note(f"Note {number}")
    answered = ["Mara Success", "Tam Failure", "A guard Success"]
    assert rows()[1:] == rows("GM")[1:] == answered
    assert read("Mara", "stage", ".roll-head, summary") == ["Mara Success", "Roll again"]

    mist.call("Climbing", 31, secret=True)
    mist.roll("Jain", "Climbing", dice="65421")
    mist.roll("Mara", "Climbing", dice="65421")
    assert rows() == ["Jain Has a veiled roll, perhaps for this", *answered]
    assert (rows("GM")[0], read("Jain", "stage", ".primary")) == ("Jain >99.9%", ["Roll the dice"])
