"""Two copies made one, as the GM reads it. tests/trust/test_merging.py has the random histories."""

import shutil
from pathlib import Path

import pytest

START = [
    "character add Mara Climbing=12",
    "character add Jain Climbing=20",
    "character pool party Health=10/10",
    "character item mara Rope Arrows=10",
    "session start The tower",  # 8
    "call climb 30",
    "mara 54321",  # 10
    "note The cook lies",
    "secret note The cook is a Darkfriend",  # 12
]


@pytest.fixture
def parted(wot):
    """Plays lines in mist.wot and in `other`, a copy of it. By default both go on with the same evening."""
    wot("init mist.wot --rules wot")
    wot.play("--when 2026-03-01 19:00", *START)
    shutil.copy("mist.wot", "other")

    def play(here, there, days=(1, 1)):
        for path, lines, day, minute in zip(("mist.wot", "other"), (here, there), days, (10, 20), strict=True):
            wot(["-c", path, "play"], "\n".join([f"--when 2026-03-{day:02} 19:{minute}", *lines]))

    return play


def texts(wot, options=""):
    return [moment["text"] for moment in wot.json(f"log {options}")]


def test_two_evenings_stay_two_sessions_in_date_order(parted, wot):
    parted(
        ["session start The ford", "mara climb 25 66554", "mara health-2"],
        ["session start The inn", "jain climb 35 11234", "cost He is seen", "mara health-3", "hide 11"],
        days=(15, 8),
    )
    before, other = wot("log"), Path("other").read_bytes()
    assert "Would take in 1 roll, 3 other events and 1 correction" in wot("merge other --dry-run")
    assert wot("log") == before
    reply = wot("merge other")
    assert "What was session 2 here is now session 3.\n  Session 2 comes from the other copy." in reply
    assert texts(wot, "--players")[-7:] == [
        "Session 2: The inn",
        "Jain rolls Climbing 20 vs 35: 31, near miss",
        "He is seen",
        "Mara: Health 10/10 → 7/10",
        "Session 3: The ford",
        "Mara rolls Climbing 12 vs 25: 38, strong success",
        "Mara: Health 7/10 → 5/10",
    ]
    assert "cook" not in wot("log --players")
    assert Path("other").read_bytes() == other
    assert "Nothing in the story changes" in wot("merge other")
    undone = wot("undo")
    assert ("The inn" in undone, "The ford" in undone, wot("log")) == (True, False, before)
    assert wot.json("merge other")["added"] == 4


def test_one_evening_begun_in_both_is_one_session(parted, wot):
    parted(["session start", "note Here"], ["session start The inn", "note There"], days=(8, 8))
    wot("merge other")
    assert texts(wot)[-3:] == ["Session 2: The inn", "Here", "There"]


@pytest.mark.parametrize(
    ("here", "there", "this", "other"),
    [
        (["amend 10 --dice 11122"], ["amend 10 --mod 5"], "19, catastrophe", "32, success"),
        (["character set mara Climbing=14"], ["character set mara Climbing+=3"], "12 → 14", "12 → 15"),
        (["mara arrows-8"], ["mara arrows-7"], "Arrows ×8", "Arrows ×7"),
        (["character add Nyn Lore=9"], ["character add nyn Lore=10"], "Lore 9", "Lore 10"),
        (["character rename jain Jon"], ["character rename jain Jan"], "known as Jon", "known as Jan"),
        (["rules set idle_hours=3"], ["rules set idle_hours=4"], "idle_hours=3", "idle_hours=4"),
        (["void 10"], ["cost The rope frays"], None, "The rope frays"),
        (["void 11"], ["amend 11 --text The cook sings"], None, "The cook sings"),
    ],
)
def test_a_conflict_is_listed_and_waits_for_the_gms_word(parted, wot, here, there, this, other):
    parted(here, there)
    before = Path("mist.wot").read_bytes()
    error = wot.fails("merge other")
    shown = error.split("other: ")
    assert ("1 conflict:" in error, (this or "struck out") in shown[0], other in shown[1]) == (True, True, True)
    assert Path("mist.wot").read_bytes() == before
    for side, kept, dropped in (("this", this, other), ("other", other, this)):
        assert "1 conflict settled" in wot(f"merge other --take {side}")
        story = " ".join(texts(wot))
        assert (kept or "") in story
        assert dropped is None or dropped not in story
        wot("undo")
    wot("merge other --take this")
    wot("-c other merge mist.wot")
    assert wot("-c other state") == wot("state")


def test_conflicts_can_be_settled_one_by_one(parted, wot):
    parted(["amend 10 --dice 11122", "amend 11 --text Ours"], ["amend 10 --dice 66622", "amend 11 --text Theirs"])
    assert "#10" not in wot.fails("merge other --take 10=other").split("Hint")[0]
    assert "no conflict at #9" in wot.fails("merge other --take 9=other")
    assert '"mine" names no copy' in wot.fails("merge other --take mine")
    wot("merge other --take 10=other --take this")
    assert texts(wot)[9:11] == ["Mara rolls Climbing 12 vs 30: 34, success", "Ours"]


@pytest.mark.parametrize(
    ("here", "there", "shown"),
    [
        (["mara health-2"], ["mara health-3"], "Health 5/10"),
        (["character item mara Rope=0"], ["character item mara Rope=0"], "Arrows ×10"),
        (["character set mara Climbing=14"], ["character set mara Climbing=14"], "Climbing 14"),
        (["character add Nyn Lore=9"], ["character add Nyn Lore=9", "character pool nyn Coin=4"], "Coin 4"),
    ],
)
def test_changes_that_agree_need_no_word(parted, wot, here, there, shown):
    parted(here, there)
    assert wot.json("merge other")["conflicts"] == 0
    assert shown in wot("state")


def test_different_corrections_to_one_event_are_both_kept(parted, wot):
    parted(["hide 11", "amend 8 --title The keep"], ["amend 11 --text The cook sings", "session summary It fell"])
    wot("merge other")
    assert "The cook sings [secret]" in wot("log")
    assert [wot.json("log")[7][name] for name in ("title", "summary")] == ["The keep", "It fell"]


@pytest.mark.parametrize("side", ["this", "other"])
def test_whichever_is_taken_nothing_newly_hidden_is_shown(parted, wot, side):
    parted(
        ["amend 11 --text The cook sings", "character add Fade Sword=9", "character add Spy Lore=3"],
        ["amend 11 --text The cook kills --secret", "secret character add Fade", "character add Spy Lore=4 --npc"],
    )
    wot(f"merge other --take {side}")
    players = wot("log --players") + wot("state --players")
    assert [word for word in ("cook", "Fade", "Lore") if word in players] == []


def test_words_added_to_a_secret_are_not_shown_by_the_other_copys_reveal(parted, wot):
    parted(["reveal 12"], ["amend 12 --text The cook is Lanfear"])
    assert "#12 was changed in both" in wot.fails("merge other")
    wot("merge other --take other")
    assert "Lanfear" not in wot("log --players")


def test_an_import_is_known_again_after_a_merge(parted, wot):
    Path("rolls.csv").write_text("session,character,dice\n1,Mara,66211\n1,Nyn,33211\n")
    parted([], ["import rolls.csv"])
    wot("merge other")
    assert wot.json("import rolls.csv")["duplicates"] == 2


def test_one_file_imported_into_both_copies_counts_once(parted, wot):
    Path("rolls.csv").write_text("session,character,dice\n1,Mara,66211\n2,Nyn,33211\n")
    parted(["import rolls.csv"], ["note First", "import rolls.csv"])
    assert wot.json("merge other")["added"] == 1
    assert wot.json("-c other merge mist.wot")["added"] == 0


def test_only_a_sound_copy_of_this_campaign_is_taken(parted, wot):
    wot("init vale --name Vale --rules wot")
    assert "vale.wot is another campaign, Vale" in wot.fails("-c mist merge vale.wot")
    Path("vale.wot").unlink()
    assert "no campaign file missing" in wot.fails("merge missing")
    assert "Did you mean mist.wot?" in wot.fails("merge mist")
    parted([], ["note The cook sings"])
    Path("other").write_bytes(Path("other").read_bytes().replace(b"cook sings", b"cook sinks"))
    assert "#13 has been changed" in wot.fails("merge other")
    assert "Nothing in the story changes" in wot("merge mist.wot")


def test_a_conflicted_copy_beside_the_campaign_suggests_merge(parted, wot):
    parted([], ["note There"])
    Path("other").rename("mist (conflicted copy).wot")
    wot("init vale.wot --rules wot")
    error = wot.fails("state")
    assert error.count("is a copy of") == 1
    wot(error.rpartition(": wot ")[2])
    assert "There" in wot("-c mist.wot log")


def test_an_evening_that_two_people_wrote_down_can_be_counted_once(parted, wot):
    lines = ["call climb 25", "jain 44321", "jain health-3 a rat"]
    parted(["session start The cellar", *lines], ["session start the cellar!", *lines, "note Only there"], days=(8, 8))
    reply = wot("merge other --take this")
    assert "3 events just alike" in reply
    wot(reply.partition("once: wot ")[2].splitlines()[0])
    assert texts(wot)[-3:] == [
        "Jain rolls Climbing 20 vs 25: 34, strong success",
        "Jain: Health 10/10 → 7/10",
        "Only there",
    ]


def test_only_the_part_in_conflict_is_chosen(parted, wot):
    parted(["session summary Ours", "amend 8 --title The keep"], ["session summary Theirs"])
    wot("merge other --take other")
    assert [wot.json("log")[7][name] for name in ("title", "summary")] == ["The keep", "Theirs"]


def test_a_merge_that_both_copies_hold_can_be_undone_and_made_again_in_one(parted, wot):
    parted([], ["character add Nyn", "note There"])
    wot("merge other")
    shutil.copy("mist.wot", "third")
    wot("-c third amend last --text Corrected")
    wot("undo")
    wot("merge other")
    assert wot.json("merge third")["conflicts"] == 0
    assert texts(wot)[-3:] == ["The cook is a Darkfriend", "Nyn joins", "Corrected"]
