"""What Windows' shells, pipes and file names do differently. `.ci/windows` runs these under Wine."""

import subprocess
import sys
from pathlib import Path

import pytest

from wotcampaign import files
from wotcampaign.cli.windows import regrouped

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
WOT = [sys.executable, "-m", "wotcampaign"]


def notes(campaign):
    return [(moment.text, moment.secret) for moment in campaign.log() if moment.type == "note"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("add|'Jain|Farstrider'|Climbing=20", "add|Jain Farstrider|Climbing=20"),
        ("'#5'|'the|cook's|key'|''", "#5|the cook's key|"),
        ("'Tis|al'Thor's|sword", "'Tis|al'Thor's|sword"),
        ("'Run, you fools'|the|dogs'|", "'Run, you fools'|the|dogs'|"),
    ],
)
def test_single_quotes_group_only_the_words_that_a_shell_left_bare(given, meant):
    assert regrouped(given.split("|")) == meant.split("|")


@windows_only
def test_the_command_prompt_keeps_a_secret_in_single_quotes_and_expands_nothing(wot, mist):
    for words in ("'secret: the cook lies'", "*.wot ~ $HOME"):
        subprocess.run(f"{subprocess.list2cmdline(WOT)} note {words}", shell=True, check=True)
    assert notes(mist) == [("the cook lies", True), ("*.wot ~ $HOME", False)]


def test_a_pipe_gets_every_letter(wot, mist):
    mist.note("山田 → Łódź")
    assert "山田 → Łódź" in subprocess.check_output([*WOT, "log"], encoding="utf-8")


def test_an_empty_device_is_no_keyboard(wot, mist):
    assert subprocess.check_output([*WOT, "play"], stdin=subprocess.DEVNULL) == b""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_runs_from_a_file_as_notepad_saves_it_though_nobody_reads_the_replies(wot, mist, encoding):
    Path("evening.txt").write_text("note Zoë arrives\nnote Dusk\n", encoding, newline="\r\n")
    with subprocess.Popen([*WOT, "play", "evening.txt"], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert notes(mist) == [("Zoë arrives", False), ("Dusk", False)]


def test_a_tilde_is_the_home_folder(wot, mist, monkeypatch):
    (home := Path("home").resolve()).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    wot.play("recap -o ~/recap.html", "backup ~/copy.wot", "export -o ~log.jsonl")
    assert sorted(path.name for path in home.iterdir()) == ["copy.wot", "recap.html"]
    assert Path("~log.jsonl").exists()


def test_a_campaigns_name_is_not_taken_in_any_case(wot, mist):
    assert "a campaign's file name" in wot.fails("export -o LOG.WOT")


def test_a_command_to_copy_has_its_path_in_quotes(wot):
    Path("my games").mkdir()
    assert f'wot -c "{Path("my games/a.wot")}" play' in wot("init 'my games/a.wot' --rules wot")


@windows_only
@pytest.mark.parametrize("name", ["NUL", "con.html", "Book 2: Mist.wot", "why?.html", "mist.wot."])
def test_a_name_that_windows_would_misread_is_refused(wot, mist, name):
    for command in (["recap", "-o", name], ["init", name, "--rules", "wot"]):
        assert "Windows cannot have a file named" in wot.fails(command)
    assert [path.name for path in Path().iterdir()] == ["mist.wot"]


@windows_only
def test_a_quoted_folder_may_end_in_a_backslash(wot, mist):
    subprocess.run(f'{subprocess.list2cmdline(WOT)} chronicle -o "my site\\"', check=True)
    assert Path("my site/index.html").exists()


@windows_only
def test_a_file_that_is_open_elsewhere_is_waited_for_and_then_named(wot, mist, monkeypatch):
    wot("export -o rolls.csv")
    mist.roll("Mara", "Climbing", 30)
    with Path("rolls.csv").open("rb") as elsewhere:
        assert "another program has it open" in wot.fails("export -o rolls.csv")
        monkeypatch.setattr(files.time, "sleep", lambda seconds: elsewhere.close())
        wot("export -o rolls.csv")
    assert b"Mara" in Path("rolls.csv").read_bytes()
