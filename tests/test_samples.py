"""The sample campaigns show off every part of the rules, so they must keep doing so."""

import io
import json
from contextlib import chdir, closing, redirect_stdout
from functools import cache
from pathlib import Path

import pytest

from wotcampaign import files
from wotcampaign.cli.play.evening import Evening, run_script
from wotcampaign.cli.root import wot as root
from wotcampaign.cli.workspace import Workspace

MIST, SEA = "mountains-of-mist", "letter-for-the-sea"
SCRIPTS = files.bundled("sample_campaigns")
each_sample = pytest.mark.parametrize("name", [MIST, SEA])


def output(run, *args):
    with redirect_stdout(io.StringIO()) as out:
        run(*args)
    return out.getvalue()


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """Plays each script once, in an empty folder, and answers commands about it as JSON."""
    folder = tmp_path_factory.mktemp("samples")
    for name in (MIST, SEA):
        with chdir(folder), closing(Workspace(None)) as workspace:
            output(run_script, root, workspace, (SCRIPTS / f"{name}.txt").read_text("utf-8"))

    @cache
    def ask(name, command):
        with closing(Workspace(folder / f"{name}.wot")) as workspace:
            return json.loads(output(Evening(root, workspace).run, f"{command} --json"))

    return ask


def having(rows, **wanted):
    return [row for row in rows if wanted.items() <= row.items()]


def test_every_script_is_tested():
    assert {script.stem for script in SCRIPTS.glob("*.txt")} == {MIST, SEA}


@pytest.mark.parametrize(("name", "hash"), [(MIST, "00b84c6a455ab071"), (SEA, "3622c5a02fd3398d")])
def test_the_first_releases_script_still_logs_the_same_bytes(wot, name, hash):
    wot("play", (Path(__file__).parent / "released" / f"{name}.txt").read_bytes())
    assert wot.json("log --raw")[-1]["hash"].startswith(hash)


def test_together_they_use_prep_a_pack_a_rest_a_latecomer_and_a_late_note(ask):
    told = [moment["text"] for name in (MIST, SEA) for moment in ask(name, "log --players")]
    assert {"Trolloc 4 dies", "Cass arrives", "Mara is restored: Health 9/12 → 12/12"} <= set(told)
    assert {text[:3] for text in told if ", but…" in text} == {"Yes", "No,"}
    assert told[told.index("The crab goes in after it, and is sent back.") - 1].startswith("Eleven gallons go into")
    assert told.count("The last mile") == told.count("The Waygate") == 1
    assert len(having(ask(MIST, "log"), character="Trolloc with a ram", rating=14)) == 2


@each_sample
def test_it_is_four_whole_evenings(ask, name):
    sessions = [session for session in ask(name, "session list") if session["number"]]
    assert len(sessions) == 4
    assert all(session["title"] and session["summary"] and not session["open"] for session in sessions)
    assert len({session["time"][:10] for session in sessions}) == 4
    assert 130 <= ask(name, "stats")["rolls"] <= 170
    characters = ask(name, "state")["characters"]
    party = having(characters, npc=False)
    assert len({who["player"] for who in party if who["description"]}) == 5
    assert having(characters, npc=True)
    assert having(party, status="dead" if name == MIST else "retired")


@each_sample
def test_the_dice_are_typed_and_look_fair(ask, name):
    stats = ask(name, "stats")
    assert stats["fairness"]["rolled"]["dice"] == 0
    assert stats["fairness"]["typed"]["verdict"] == "no sign of bias"
    assert all(abs(player["luck_z"]) < 2 for player in stats["players"])


@pytest.mark.parametrize(("name", "own"), [(MIST, {"strong_success", "near_miss"}), (SEA, {"mixed"})])
def test_every_outcome_and_both_omens_appear(ask, name, own):
    stats = ask(name, "stats --players")
    assert set(stats["outcomes"]) == {"critical", "success", "failure", "catastrophe", *own}
    assert stats["omens"] == {"dark_ones_eyes": 1, "pattern": 1}


def test_the_omens_are_the_climax_in_the_mountains(ask):
    omens = [(roll["session"], roll["omen"]) for roll in ask(MIST, "log") if roll.get("omen")]
    assert omens == [(4, "dark_ones_eyes"), (4, "pattern")]


@pytest.mark.parametrize(
    ("name", "roll"),
    [
        (MIST, {"rating": 20, "sum": 14, "difficulty": 30, "total": 34, "outcome": "success"}),
        (MIST, {"rating": 12, "sum": 15, "difficulty": 30, "total": 27, "outcome": "near_miss"}),
        (MIST, {"rating": 12, "difficulty": 15, "automatic": True, "outcome": "success"}),
        (MIST, {"automatic": True, "outcome": "failure"}),
        (SEA, {"rating": "trained", "difficulty": 11, "dice": [6, 5, 4, 2, 1], "total": 15, "outcome": "success"}),
        (SEA, {"rating": "trained", "difficulty": 11, "dice": [6, 6, 5, 5, 1], "total": 17, "outcome": "success"}),
    ],
)
def test_the_worked_cases_appear(ask, name, roll):
    assert having(ask(name, "log"), **roll)


def test_a_curse_takes_an_expert_to_impaired_and_back(ask):
    ratings = [roll["rating"] for roll in having(ask(SEA, "log"), type="roll", character="Bram", trait="Body")]
    assert (ratings[0], ratings[-2], ratings[-1]) == ("expert", "impaired", "expert")


@each_sample
def test_it_uses_the_tools_of_the_table(ask, name):
    log = ask(name, "log")
    assert {moment["type"] for moment in log} >= {
        *("call", "contest", "scene", "note", "thread_opened", "thread_resolved", "boon", "character_known"),
        *("trait_changed", "pool_changed", "item_changed", "condition_added", "condition_lifted"),
        "difficulty_named" if name == MIST else "house_rule_set",
    }
    assert any(roll["applied"] for roll in having(log, type="roll"))
    assert having(log, starred=True)
    assert ask(name, "thread list --players")
    verbs = {event["verb"] for event in ask(name, "log --raw")}
    assert verbs >= ({"undo", "amend"} if name == MIST else {"undo"})


@pytest.mark.parametrize(("name", "absent", "missed"), [(MIST, "Tobin", 60), (SEA, "Cass", 3)])
def test_an_absent_character_misses_that_nights_experience(ask, name, absent, missed):
    party = having(ask(name, "state --session 3")["characters"], npc=False)
    earned = {who["name"]: who["pools"]["XP"]["value"] for who in party}
    assert {earned.pop(absent) + missed} == set(earned.values())


@pytest.mark.parametrize(("name", "stranger"), [(MIST, "The Grey Shepherd"), (SEA, "Puddle")])
def test_secrets_are_kept_and_the_stranger_is_revealed(ask, name, stranger):
    public = ask(name, "log --players")
    notes = having(ask(name, "log"), type="note", secret=True)
    assert notes
    assert not {note["text"] for note in notes} & {moment["text"] for moment in public}
    assert having(public, veiled=True, outcome=None)
    assert having(ask(name, "log --raw"), type="character_added", id=2, secret=1)
    assert having(public, type="roll", character=stranger)
