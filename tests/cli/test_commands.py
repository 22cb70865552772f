import os
import subprocess
import sys
from pathlib import Path

import pytest

EVENING = """\
init mist.wot --name "Mountains of Mist" --rules wot
character add Jain Climbing=20 --player Sam
character add Mara Climbing=12 Stealth=9
session start "The old tower"
call Climbing 30 --note "smooth stone wall"
roll Jain --sum 14
roll Mara --dice 65211
roll Mara Climbing 15 --note "the tree"
character set Mara Climbing+=1 --note "learned something"
note "They reach the top at dusk."
session end
recap 1 -o session-1.html"""


@pytest.mark.parametrize("as_script", [False, True])
def test_an_evening(wot, as_script):
    said = wot.play(EVENING) if as_script else "".join(map(wot, EVENING.splitlines()))
    assert "[6][5][2][1][1]  sum 15 + 12 = 27  margin -3  Near miss" in said
    _, near_miss, automatic = (entry for entry in wot.json("log") if entry["type"] == "roll")
    fixed = {
        "session": 1,
        "character": "Mara",
        "trait": "Climbing",
        "rating": 12,
        "difficulty": 30,
        "dice": [6, 5, 2, 1, 1],
    }
    fixed |= {"kept": [6, 5, 2, 1, 1], "total": 27, "margin": -3, "outcome": "near_miss", "omen": None, "note": None}
    assert near_miss.items() >= (fixed | {"automatic": False, "secret": False}).items()
    assert automatic.items() >= {"automatic": True, "dice": [], "kept": [], "total": None, "margin": None}.items()
    assert wot.json("state")["characters"][1]["traits"] == {"Climbing": 13, "Stealth": 9}
    stats = wot.json("stats")
    assert (stats["rolls"], stats["faces"]) == (3, [2, 1, 0, 0, 1, 1])
    mara = {
        "rolls": 2,
        "outcomes": {"success": 1, "near_miss": 1},
        "omens": {},
        "successes": 0,
        "expected_successes": 0.5,
        "luck_z": -0.6547,
    }
    assert stats["characters"][1].items() >= mara.items()
    assert "They reach the top at dusk." in Path("session-1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("roll Mara Climbing 30 --dice 65217", '"7"'),
        ("roll Mara Climbing 30 --dice 6521", "4 dice"),
        ("roll Mara Climbing 30 --sum 31", "cannot make a sum of 31"),
        ("roll Mara Climbing 30 --total 16", "cannot make a total of 16"),
        ("roll Mara Climbing 30 --dice 65211 --sum 15", "dice and sum"),
        ("roll Maar Climbing 30", "Did you mean Mara"),
        ("roll Mara Climbng 30", "Did you mean Climbing"),
        ("roll Mara Climbing tough", '"tough" is no difficulty'),
        ("roll Jain Stealth 30", "Jain has no Stealth"),
        ("roll Mara Climbing 30 --session 9", "no session 9"),
        ("call Climbng 30", "looks like Climbing"),
        ("character add Bran Body=trained", "not a tier"),
        ("character add MÁRA", "already a character named Mara"),
        ("character add Bran Climbing", "gives no value"),
        ("character condition Mara Cursed=-1tier", "no tiers"),
        ("rules set omens=off", "no house rule"),
        ("rules set idle_hour=3", "Did you mean idle_hours"),
        ("rules set bands=1,2,3", "no bands"),
        ("rules set Climbing=20", "already means"),
        ("note ' '", "empty"),
        ("-c nowhere.wot state", "no campaign file"),
        ("-c notes.txt state", "not a campaign"),
        ("init mist.wot --rules wot", "already exists"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(wot, mist, command, cause):
    Path("notes.txt").write_text("not a database, but long enough to be taken for one " * 9)
    before = Path("mist.wot").read_bytes()
    assert cause in wot.fails(command)
    assert Path("mist.wot").read_bytes() == before
    assert sorted(map(str, Path().iterdir())) == ["mist.wot", "notes.txt"]


@pytest.mark.parametrize(
    "command", ["rol Mara", "roll", "roll Mara --dise 1", "--when soon note x", "log --raw --players", "init x.wot"]
)
def test_bad_usage_exits_with_2(wot, mist, command):
    assert "--help" in wot.fails(command, status=2)


def test_which_campaign(wot, monkeypatch):
    assert "wot init" in wot.fails("state")
    wot("init A.wot --rules wot")
    wot("init 'Book #1.wot' --rules tiers --domains Might,Wits")
    assert "A.wot, Book #1.wot" in wot.fails("state")
    monkeypatch.setenv("WOTCAMPAIGN", "A.wot")
    assert wot.json("state")["rules"] == "wot"
    assert wot.json("-c 'Book #1.wot' rules show")["domains"] == ["Might", "Wits"]


def test_when_keeps_the_local_offset(wot, mist):
    assert wot.json("--when 2026-03-06T23:30-05:00 note late")["time"] == "2026-03-06T23:30:00-05:00"
    assert wot.json("log --raw")[-1].items() >= {"at": "2026-03-07T04:30:00Z", "utc_offset": -300}.items()


def test_odds_need_no_campaign(wot):
    outcomes = {"critical": 276, "success": 6412, "mixed": 1026, "failure": 62, "catastrophe": 0}
    assert wot.json("odds trained T11 --rules tiers").items() >= {"automatic": False, "outcomes": outcomes}.items()
    assert wot.json("odds 12 15 --rules wot")["automatic"]


def test_a_call_shows_the_partys_chances_and_what_cannot_happen(wot, vale):
    said = wot("call body hard")
    assert "Cannot crit: Bran." in said
    assert "53%" in said
    assert (
        wot.json("odds Bran")["outcomes"]
        == wot.json("odds trained 14")["outcomes"]
        == wot.json("odds")["characters"][0]["outcomes"]
    )


def test_the_brief_recalls_last_time(wot, vale):
    wot.play("bran body 11111 the bridge", "cost the bridge is down", "character condition bran Lame=-1")
    brief = wot("session start")
    assert all(words in brief for words in ("Dark One", "the bridge is down", "Bran: Lame (-1)"))


VIEWS = [
    "log",
    "log --raw",
    "replay",
    "state",
    "stats",
    "stats --by player",
    "character list",
    "character history 山",
    "search red",
    "diff 1",
]
VIEWS += ["thread list", "session list", "odds Climbing 30", "rules show", "undo"]


@pytest.mark.parametrize("view", VIEWS)
def test_control_codes_stay_text(wot, mist, view):
    nasty = "\x1b[31m red \x9b2J\x07\u202e"
    mist.add_character(f"山田{nasty}", {"Climbing": 9, nasty: 1}, player=nasty, description=nasty)
    mist.set_rules(f"x{nasty}=30")
    mist.start_session(nasty)
    mist.open_thread(nasty)
    mist.roll("山田", "Climbing", 30, note=nasty)
    said = wot(view)
    assert "31m red" in said or view.startswith("odds")
    assert not set(said) & set("\x1b\x9b\x07\u202e")
    assert wot.run(f"{view} --json").out.isascii()


def shell(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "wotcampaign", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
    )


def test_a_closed_pipe_is_quiet(wot, mist):
    with mist.action("notes"):
        for _ in range(50):
            mist.note("word " * 2000)
    with shell("log") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_shell_completes_names(wot, mist):
    with shell(_WOT_COMPLETE="bash_complete", COMP_WORDS="wot roll ma", COMP_CWORD="2") as process:
        assert process.communicate()[0] == b"plain,Mara\n"


def test_help_imports_nothing_heavy():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from wotcampaign.cli import main; main()"
    loaded = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True, check=True).stdout
    assert "recap" in loaded
    assert not {"pydantic", "jinja2", "sqlite_utils", "prompt_toolkit", "starlette"} & set(loaded.split())


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("note x --when 2026-03-01", "before the command"),
        ("note '- first'", "Put --"),
        ("export -o x.xlsx", "no .xlsx"),
    ],
)
def test_a_misplaced_word_gets_advice(wot, mist, command, advice):
    assert advice in wot.fails(command, status=2)


def test_output_goes_through_a_link_but_never_into_a_campaign(wot, mist, link):
    Path("latest.html").write_text("old")
    if not (link("link.html", "latest.html") and link("trap.html", "mist.wot")):
        pytest.skip("needs symbolic links")
    wot("recap -o link.html --replace")
    assert Path("link.html").is_symlink()
    assert "The old tower" in Path("latest.html").read_text("utf-8")
    assert "never overwritten" in wot.fails("recap -o trap.html")


def test_stats_for_someone_with_no_sheet(wot, mist):
    wot.play("Trolloc 20 65211 --npc --rating 9", "mara climb 30 65211", "help")
    assert [who["name"] for who in wot.json("stats --character trolloc")["characters"]] == ["Trolloc"]
