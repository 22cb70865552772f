from pathlib import Path

import pytest

from wotcampaign import CampaignError

FORD = ["scene The ford", "note The water runs red.", "character add Trolloc Sword=14 Health=8/8 --npc --count 4"]


def listed(wot):
    return [(line["number"], line["text"]) for line in wot.json("prep list")]


def story(wot, view=""):
    return [moment["text"] for moment in wot.json(f"log --session 1 {view}")][1:]


def test_prep_is_in_no_story_and_on_no_sheet_until_it_is_played(wot, mist):
    views = ["log", "log --players", "state", "recap --gm -o -", "recap -o -"]
    before = list(map(wot, views))
    wot.play(*(f"prep {line}" for line in FORD))
    assert list(map(wot, views)) == before
    assert listed(wot) == list(enumerate(FORD, 1))
    assert "Next is 2: note The water" in wot("next")
    assert "That was the last" in wot.play("next", "next")
    assert story(wot, "--players") == ["The ford", "The water runs red."]
    assert wot.json("character show 'Trolloc 4'")["pools"] == {"Health": {"value": 8, "maximum": 8}}
    assert "Nothing is prepared" in wot.fails("next")


def test_it_is_played_into_next_weeks_session_which_lists_it(wot, mist):
    wot.play(
        "session end", "prep scene The ford", "prep call climb 30", "prep mara 65211", "prep cost The rope is lost"
    )
    assert "   2  call climb 30" in wot("session start")
    wot.play(*["next"] * 4)
    assert [m["type"] for m in wot.json("log --session 2")] == [
        "session_started",
        "scene",
        "call",
        "roll",
        "thread_opened",
    ]
    assert "ford" not in wot("recap 1 -o -")


def test_undo_puts_a_played_line_back_and_last_is_what_it_logged(wot, mist):
    wot.play(*(f"prep {line}" for line in FORD), "prep play 2", "amend last --text It runs clear.")
    assert (story(wot), [number for number, _ in listed(wot)]) == (["It runs clear."], [1, 3])
    wot.play("undo", "undo")
    assert (story(wot), listed(wot)) == ([], list(enumerate(FORD, 1)))


def test_a_line_keeps_its_number_until_the_list_is_shown_afresh(wot, mist):
    wot.play(*(f"prep note {word}" for word in "abcd"), "next", "prep drop 2")
    assert "has no line 1" in wot.fails("prep play 1")
    assert "   1  note d\n   2  note c" in wot("prep move 4 3")
    wot.play("prep note e", "prep move 1 9", "prep edit 1 note C", "next", "session start")
    assert listed(wot) == [(1, "note e"), (2, "note d")]
    assert story(wot) == ["a", "C"]
    wot("prep drop all")
    assert wot("prep") == "Nothing is prepared.\n"


@pytest.mark.parametrize(
    "typed",
    [
        "prep secret note The cook lies",
        "secret prep note The cook lies",
        "prep note The cook lies --secret",
        "prep note The cook lies (GM only)",
        "prep add note secret: The cook lies",
        ["prep", "add", "note", "secret: The cook lies"],
        ["prep", "add", "note The cook lies", "--secret"],
        ["prep", "note", "--secret", "The cook lies"],
        "prep secret mara climb 30 65211 The cook lies",
    ],
)
def test_a_secret_line_is_played_in_secret_even_after_an_edit(wot, mist, typed):
    wot.play(typed) if isinstance(typed, str) else wot(typed)
    assert wot("prep list").endswith("[secret]\n")
    wot.play("next", "undo", "prep edit 1 note The cook still lies", "next")
    assert "cook" not in wot("log --players") + wot("search --players cook")
    assert story(wot) == ["The cook still lies"]


def test_a_shells_words_mean_what_they_would_without_prep(wot, mist):
    wot(["prep", "add", "note", "The water runs red."])
    wot(["prep", "add", "character", "add", "Old Tam", "Old Tongue=9", "--npc", "--count", "2"])
    wot("prep add character retire old tam 2 --dead")
    wot.play("next", "next", "next")
    assert story(wot, "--players") == ["The water runs red.", "Old Tam 2 dies"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mara climb 30 65217", "no face of a d6"),
        ("character set Nobody Sword=3", 'no character "Nobody"'),
        ("note Secret doors line the hall", "prep add note Secret doors line the hall --as-typed"),
        ("The water runs red", "prep add note The water runs red"),
        ("undo", "cannot be prepared"),
        ("next", "cannot be prepared"),
        ("recap", "logs nothing"),
        ("character show mara", "logs nothing"),
        ("reveal 5", "no event #5"),
        ("note A --colour", "No such option"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_when_it_is_prepared(wot, mist, line, cause):
    result = wot.run("play", f"prep {line}")
    assert (bool(result.status), cause in result.err, mist.last_id()) == (True, True, 4), result.err


def test_a_line_is_tried_after_those_before_it_or_in_their_place(wot, mist):
    wot.play(
        f"prep {FORD[2]}", "prep trolloc 2 health-3", "prep character retire jain --dead", "prep jain climb 30 65421"
    )
    assert 'Prep 2 (trolloc 2 health-3): There is no character "trolloc"' in wot.fails("prep play 2")
    assert len(listed(wot)) == 4


def test_a_line_that_has_come_to_have_two_meanings_is_asked_about(wot, mist):
    wot.play("prep mar climb 30 65211", "character add Marek Climbing=5")
    assert "prep play 1 --as 'Marek Climbing vs 30 65211'" in wot.fails("next").replace('"', "'")
    assert wot.json("prep play 1 --as 'Marek Climbing vs 30 65211'")["character"] == "Marek"
    assert listed(wot) == []


@pytest.mark.parametrize("command", ["reveal 5", "star 5", "amend 5 --text Other"])
def test_no_correction_takes_a_line_into_the_story(wot, mist, command):
    wot("prep add 'note The cook lies'")
    assert "belongs to the prep" in wot.fails(command)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_a_gm_writes_it(wot, mist, encoding):
    text = "# Friday\r\n\r\n- scene The café\r\n2. prep note The water runs red. \r\n* [ ] secret note José lies\r\n"
    Path("friday.txt").write_bytes(text.encode(encoding))
    wot("prep load friday.txt")
    assert "In the prep already: 3 lines" in wot("prep load friday.txt")
    assert listed(wot) == [(1, "scene The café"), (2, "note The water runs red."), (3, "secret note José lies")]
    Path("friday.txt").write_text("scene The inn")
    wot("prep load friday.txt --replace")
    assert listed(wot) == [(1, "scene The inn")]
    wot("undo")
    assert len(listed(wot)) == 3


def test_a_file_is_loaded_whole_or_not_at_all(wot, mist):
    Path("friday.txt").write_text("scene The ford\n\nmara climb 30 65217\n")
    assert "Line 3 (mara climb 30 65217)" in wot.fails("prep load friday.txt")
    assert mist.last_id() == 4


def test_a_line_from_another_copy_never_reveals_the_wrong_event(mist, tmp_path):
    mist.backup(other := tmp_path / "other.wot")
    with type(mist).open(other) as there:
        there.add_prep(f"reveal {there.note('The key is brass.', secret=True).moment.id}")
    mist.note("The king is dead.", secret=True)
    mist.merge(other)
    with pytest.raises(CampaignError, match="whose #5 is #6 here"):
        mist.play_prep()
    mist.edit_prep(1, "reveal 6")
    mist.play_prep()
    assert [moment.text for moment in mist.log(1, players=True)][1:] == ["The key is brass."]
    assert mist.list_prep() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## Secrets\n- secret note One\n### The mill\n- note The miller is dead", 'under "## Secrets"'),
        ("# GM only\nnote The miller is dead", 'under "# GM only"'),
        ("secret note Truths:\n  note The miller is dead", 'under "secret note Truths:"'),
        ("note The door opens # he is lying", "may be an aside"),
        ("The door opens", "in its place:\n        note The door opens"),
    ],
)
def test_a_files_line_that_may_be_meant_as_a_secret_is_not_kept_as_public(wot, mist, text, cause):
    Path("friday.txt").write_text(text)
    assert cause in wot.fails("prep load friday.txt")


def test_a_heading_ends_at_the_next_and_a_wrapped_line_goes_on(wot, mist):
    Path("friday.txt").write_text(
        "## Secrets\nsecret note One\n## The ford\n- note The water\n  runs red.\n  scene Dusk"
    )
    wot("prep load friday.txt")
    assert [text for _, text in listed(wot)] == ["secret note One", "note The water runs red.", "scene Dusk"]


def test_next_weeks_scene_does_not_slip_into_an_ended_session(wot, mist):
    assert "joins the recap of session 1, which has ended" in wot.play("session end", "note An afterword.")
    wot.play("prep scene The barn", "prep session start Harvest")
    assert "Session 1 has ended" in wot.fails("next")
    assert "   1  scene The barn" in wot("prep play 2")


@pytest.mark.parametrize(("line", "hint"), [("thread Who did it?", "add or resolve"), ("rm 2", "prep drop N")])
def test_a_near_miss_is_pointed_to_the_command(wot, mist, line, hint):
    assert hint in wot.fails("play", f"prep {line}")


def test_a_mark_of_secrecy_is_no_part_of_the_played_words(mist, wot):
    wot.play("prep note The guide lies (secret)")
    assert "The guide lies [secret]" in wot.play("next")
