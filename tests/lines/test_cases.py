"""What a GM reads, and what the players get, for lines that are easily taken the wrong way."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from wotcampaign import CampaignError


def recap(wot):
    wot("recap -o recap.md")
    return Path("recap.md").read_text("utf-8")


def readings(error):
    """The lines that an error offers, by what each would log."""
    return dict(re.findall(r"^  # (.*)\n  (.*)$", error, re.MULTILINE))


@pytest.mark.parametrize(
    "line",
    [
        "note secret: Mara is a Darkfriend",
        "note Mara is a Darkfriend (secret)",
        "jain 54321 secret: he sees the Darkfriend",
        "note The cook is a Darkfriend. —secret",
        "mara 65211 Darkfriend, secret --mod 2",
        "GM only - the cook is a Darkfriend",
        "character pool mara Health-=1 --note (hidden) Darkfriend",
        "amend last --note private: a Darkfriend watches",
    ],
)
def test_a_marked_line_is_secret(wall, wot, line):
    assert re.search(r"Darkfriend.*\[secret\]", wot.play(line))
    assert "Darkfriend" not in recap(wot)


def test_so_it_is_in_the_shell(wall, wot):
    assert "The cook lies. [secret]" in wot("note The cook lies. —secret")
    offered = readings(wot.fails("note 'secret doors line the hall'"))
    assert list(offered.values()) == [
        'wot note "doors line the hall" --secret',
        'wot note "secret doors line the hall" --as-typed',
    ]
    assert wot.json(offered["Note: secret doors line the hall"].removeprefix("wot "))["secret"] is False


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("mara 54321 difficulty 20", "Mara, Climbing 12 vs 20\n"),
        ("mara 54321 throws a knife vs 25", "Mara, Climbing 12 vs 25 — throws a knife\n"),
        ("mara 65421 like https://example.com/watch?t=30", "vs 30 — like https://example.com/watch?t=30\n"),
        ("mara 65421 www.example.com/clip-2?x=1*2, vs 25", "vs 25 — www.example.com/clip-2?x=1*2\n"),
        ("mara 54321 at -2", "sum 15 + 12 − 2 = 25"),
        ("mara climb 30 65421 - 2", "= 28  margin -2  Near miss"),
        ("mara rolls 44321", "[4][4][3][2][1]"),
        ("mara (6, 5, 4, 2, 1)", "[6][5][4][2][1]"),
        ("mara [6, 5, 4, 2, 1]", "[6][5][4][2][1]"),
        ("mara ６５４２１", "[6][5][4][2][1]"),
        ("mara sum 15", "sum 15 + 12 = 27"),
        ("mara --sum 15", "sum 15 + 12 = 27"),
        ("mara arrows-1", "Mara loses Arrows ×1 (now 19)"),
        ("mara gives jain 4 coin", "Jain: Coin 5 → 9"),
        ("mara 65211 jain 44321", "Jain, Climbing 20 vs 30"),
        ("character item mara Arrows-2, Lamp", "(now 18)"),
    ],
)
def test_a_plain_line_is_logged(wall, wot, line, reply):
    assert reply in wot.play(line)


@pytest.mark.parametrize(
    ("line", "meanings"),
    [
        (
            "note secret Mara is a Darkfriend",
            ["Secret. Note: Mara is a Darkfriend", "Note: secret Mara is a Darkfriend"],
        ),
        ("note secret doors line the hall", ["Secret. Note: doors line the hall", "Note: secret doors line the hall"]),
        (
            "mara 54321 with her bow",
            [
                "Mara rolls Bow 16 vs 30: 31, success — with her bow",
                "Mara rolls Climbing 12 vs 30: 27, near miss — with her bow",
            ],
        ),
        (
            "mara 18",
            [
                "Mara rolls Climbing 12 vs 30: 30, success",
                "Mara rolls Climbing 12 vs 30: 18, catastrophe",
                "The program rolls for Mara: Climbing 12 vs 18",
            ],
        ),
        # With Climbing 12, no dice make a total of 15.
        *(
            (line, ["Mara rolls Climbing 12 vs 30: 27, near miss", "Mara rolls Climbing 12 vs 15: automatic success"])
            for line in ("mara rolled 15", "mara climb 15")
        ),
        ("character item mara Silver key", ["Mara gains Silver key", "Mara gains Silver; Mara gains key"]),
        (
            "character add Guard1,Guard2 --npc",
            ["Guard1 joins as an NPC; Guard2 joins as an NPC", "Guard1,Guard2 joins as an NPC"],
        ),
        ("The miller is nervous", ["Note: The miller is nervous", "Secret. Note: The miller is nervous"]),
        ("jian 65211", ["Jain rolls Climbing 20 vs 30: 35, success"]),
    ],
)
def test_a_script_is_told_each_reading_as_a_line_to_type(wall, wot, line, meanings):
    before = wall.campaign.last_id()
    offered = readings(wot.fails("play", line))
    assert list(offered) == meanings
    assert wall.campaign.last_id() == before
    for typed in offered.values():
        wot.play(typed, "undo")


def test_two_characters_changes_are_one_action(wall, wot):
    assert re.findall(r"\w+: Health .*", wot.play("jain health-2 mara health-3")) == [
        "Jain: Health 8/10 → 6/10",
        "Mara: Health 10/10 → 7/10",
    ]
    assert wot("undo").count("Health") == 2


def test_names_need_no_quotes(wall, wot):
    for name in ("Trolloc 1", "Trolloc 2"):
        wall.campaign.add_character(name, {"Sword": 12}, npc=True)
    assert "Jain beats Trolloc 1, 32 to 26" in wot.play("oppose jain sword 54332 trolloc 1 sword 44321")
    assert "Trolloc 2 dies" in wot.play("character retire trolloc 2 --dead")
    assert "Trolloc 1 dies" in wot("character retire trolloc 1 --dead")


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("call T11, roll Body", "Call: Body vs Standard T11"),
        ("T11, roll Body", "Call: Body vs Standard T11"),
        ("call legendary+", "vs Legendary T20"),
        ("call body t20+", "Call: Body vs Legendary T20"),
        ("bran body hard +1tier 55432", "Bran, Body (Proficient) vs Hard T14 (1 tier up)"),
        ("call body hard\ngroup tam 52211 kes 66541\ncost tam is knocked into the river", "Cost of Tam’s roll"),
        ("call --close\nrules set Standard=12\nbran body 55432", "Bran, Body (Trained) vs Standard T12"),
    ],
)
def test_the_published_rules_wording(ford, wot, line, reply):
    assert reply in wot.play(line)


@pytest.mark.parametrize(
    "lines", ["tam 22211 kes 66541\ncost The rope whips Tam", "tam 66655 kes 66541\ncost Tam is hit"]
)
def test_a_cost_that_could_be_either_characters_is_asked_about(ford, wot, lines):
    error = wot.fails("play", lines)
    assert [meaning.split(":")[0] for meaning in readings(error)] == [
        "The cost of Tam’s roll",
        "The cost of Kes’s roll",
    ]


def test_a_tier_step_outlasts_an_amendment(ford, wot):
    wot.play("bran body +1tier 55432", "character set bran Body=untrained")
    assert "(Proficient)" in wot(f"amend {ford.campaign.last_id() - 1} --dice 66666 --regrade")
    assert "(Trained)" in wot(f"amend {ford.campaign.last_id() - 2} --mod 0")


def test_a_setting_that_would_do_nothing_is_refused(ford, wot):
    assert "To change the default: wot rules set Standard=12" in wot.fails("rules set default=12")


def test_a_call_leads_with_each_chance_and_odds_has_the_table(ford, wot):
    assert wot("call body standard").splitlines()[1].strip() == "To succeed: Bran 86%, Tam 97%, Kes 14%"
    assert "mixed" in wot("odds") and "mixed" not in wot("call body standard")


def test_a_newcomers_first_share_of_a_pool_is_remarked_on(wall, wot):
    wot.play("character pool party Luck=3/3", "character add Odo")
    reply = wot.play("party luck+3")
    assert "Odo had no Luck, so it starts as a counter with no maximum." in reply
    assert "Luck 3 → 3/3" in wot.play(reply.rpartition("others': ")[2])


def test_a_regrade_counts_outcomes(wall, wot):
    wot.play("rules set bands=8,-4,-9", "mara sum 18", "mara sum 20", "mara sum 25")
    assert "3 rolls graded again: 1 outcome changed." in wot(
        f"amend {wall.campaign.last_id() - 3} --value 7,-4,-9 --regrade"
    )


def test_the_api_takes_one_value_as_a_string(wall):
    change = wall.campaign.set_pools("Mara", "Health=8/8").moment
    assert wall.campaign.amend(change.id, values="Health=9/9").moment.text == "Mara: Health 10/10 → 9/9"


def test_a_secret_skill_is_not_spelled_out(wall, wot):
    wot("character add Fade Shadowwalk=25 Charm=9 --npc --secret")
    assert "looks like Shadowwalk" in wot.fails("call shadow 30")
    assert "Type it in full" in wot.fails("character condition mara Dazed=-1 --trait char")
    wot("call shadow 30 --new")
    assert "Shadowwalk" not in recap(wot)


@pytest.mark.parametrize("second", ["Cursed=-1", "Cursed"])
def test_hiding_an_old_lifting_veils_the_rolls_since(wall, wot, second):
    ids = [
        wall.campaign.set_conditions("Mara", text).moment.id
        for text in ("Cursed=-5", "Cursed=none", second, "Cursed=none")
    ]
    wot.play("mara 65421")
    wot(f"hide {ids[1]} {ids[2]} {ids[3]}")
    assert "Cursed (-5)" in wot("state --players")
    assert wot.json("log --players")[-1].items() >= {"veiled": True, "total": None}.items()
    wot(f"reveal {ids[1]}")
    assert wot.json("log --players")[-1]["total"] == 30
    wot("verify")


def test_a_name_that_players_still_know_is_not_free(wall, wot):
    wot("character rename Mara Lanfear --secret")
    assert "already a character named Mara" in wot.fails("character add Mara")
    wot.play("reveal last", "character add Mara")
    with pytest.raises(CampaignError, match="already a character named Mara"):
        wall.campaign.hide(wall.campaign.last_id() - 2)


def test_a_chronicle_that_fails_leaves_the_old_one_whole(wall, wot, monkeypatch):
    wot("chronicle -o site")
    before = {path: path.read_bytes() for path in Path("site").iterdir()}
    monkeypatch.setattr(Path, "replace", lambda *paths: open("nowhere/at/all").close())  # noqa: PTH123
    assert "Cannot write the chronicle" in wot.fails("chronicle -o site")
    assert {path: path.read_bytes() for path in Path("site").iterdir()} == before


@pytest.mark.parametrize(
    "command", ["export -o own.csv", "export -o own.jsonl", "recap -o own.html", "recap -o own.md"]
)
def test_only_a_file_that_the_program_wrote_is_replaced_unasked(wall, wot, command):
    own = Path(command.split()[-1])
    own.write_text("Character,Dice\nMara,65211\n")
    assert "To write over it, add --replace." in wot.fails(command)
    assert own.read_text() == "Character,Dice\nMara,65211\n"
    wot(f"{command} --replace")
    wot.play("mara 65211 up the wall", command)
    assert "up the wall" in own.read_text("utf-8")


def test_a_recap_is_no_pdf(wall, wot):
    assert "open it in a browser and print it" in wot.fails("recap -o s.pdf")
    assert not Path("s.pdf").exists()


def test_windows_does_not_expand_the_text_of_a_note(wall, wot, monkeypatch):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(sys.modules["os"], name)

    monkeypatch.setattr("click.core.os", Windows())
    assert [wot.json(f"note '{text}'")["text"] for text in ("*w*", "~/ 100%% sure")] == ["*w*", "~/ 100%% sure"]


def test_a_script_goes_on_when_nobody_reads_its_replies(wall, wot):
    Path("script").write_text("".join(f"note Line {number}\n" for number in range(60)))
    with Path("script").open() as script:
        play = subprocess.Popen([sys.executable, "-m", "wotcampaign", "play"], stdin=script, stdout=subprocess.PIPE)
        play.stdout.close()
        assert play.wait() == 0
    assert wot.json("log")[-1]["text"] == "Line 59"


def test_the_manuals_lines_do_what_it_says(wall):
    page = (Path(__file__).parents[2] / "docs" / "typing.md").read_text("utf-8")
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", page, re.MULTILINE))

    def rows(title):
        return [(re.findall("`(.*?)`", row), row) for row in sections[title].splitlines() if re.match(r"\|.*`", row)]

    for lines, row in rows("Rolls") + rows("Changes") + rows("Secrets") + rows("What is asked about"):
        for tried in (wall(line) for line in lines if " " in line):
            asks = row.endswith("| asked |") or row in sections["What is asked about"]
            assert (bool(tried.readings), bool(tried.moments)) == (asks, not asks), (row, tried)
            assert all(moment.secret == row.endswith("| secret |") for moment in tried.moments), row


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("character condition mara -Stunned", ["Mara loses the condition Stunned"]),
        ("character condition mara stunned off", ["Mara loses the condition Stunned"]),
        ("character condition mara remove Stunned", ["Mara loses the condition Stunned"]),
        ("character set mara Sword 20, Stealth 15", ["Mara: Sword 20", "Mara: Stealth 14 → 15"]),
        ('character set mara "Sword 20, Stealth 15"', ["Mara: Sword 20", "Mara: Stealth 14 → 15"]),
        ('character pool mara "health -3"', ["Mara: Health 10/10 → 7/10"]),
        ("character add Trolloc 2 Sword=10", ["Trolloc 2 joins: Sword 10"]),
        ("mara gives jain 4 coin", ["Mara: Coin 14 → 10", "Jain: Coin 5 → 9"]),
    ],
)
def test_a_sheet_is_changed_in_plain_words(wall, line, told):
    wall.campaign.set_conditions("Mara", "Stunned=-2")
    assert [(moment.text, moment.note) for moment in wall(line).moments] == [(text, None) for text in told]


def test_what_is_taken_away_is_never_added(wall):
    assert 'no condition on Mara called "stunned"' in wall("character condition mara -Stunned").error
    assert [reading.meaning for reading in wall("character item mara -Arrows").readings] == [
        "Mara loses Arrows ×1 (now 19)",
        "Mara loses Arrows ×20",
    ]


@pytest.mark.parametrize("tier", ["expert", '"Expert"', "exp"])
def test_a_tier_after_rating_is_the_rating(ford, tier):
    assert ford(f"bran 54321 rating {tier}").roll.rating == "expert"


def test_advantage_is_not_taken_for_a_note(ford):
    assert ford("bran 54321 with advantage").readings
    assert ford("bran 54321 presses her advantage").roll.note == "presses her advantage"


def test_a_line_past_the_limit_is_refused_unless_its_note_is_in_quotes(wall):
    assert "over 300 words" in wall("mara 54321 " + "on and " * 2000).error
    assert wall(f'mara 54321 "{"on and " * 2000}on"').roll.note.endswith("and on")


def test_a_note_to_self_is_secret(wall):
    assert [(moment.text, moment.secret) for moment in wall("note to self: he lies").moments] == [("he lies", True)]


def test_new_dice_for_the_last_event_find_the_roll_behind_a_cost(wall):
    wall.campaign.roll("Mara", dice="54321")
    wall.campaign.cost("The rope frays")
    [reading] = wall("amend last --dice 66554").readings
    assert reading.meaning.startswith("Amend: Mara rolls Climbing 12 vs 30: 38")


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("note unknown to the party, the mayor is dead", "Secret. Note: unknown to the party, the mayor is dead"),
        ("note the party does not know that he lies", "Secret. Note: the party does not know that he lies"),
        ("note (not revealed yet) Jain is a prince", "Secret. Note: (not revealed yet) Jain is a prince"),
        ("note offscreen: the mayor dies", "Secret. Note: offscreen: the mayor dies"),
        ("mara bow 30 55421 loses an arrow", "Mara loses Arrows ×1"),
        ("mara is wounded -2", "Mara gains the condition Wounded (-2)"),
        ("mara is no longer stunned", "Mara loses the condition Stunned"),
        ("mara stunned off", "Mara loses the condition Stunned"),
    ],
)
def test_the_likeliest_reading_is_offered_first(wall, line, meaning):
    wall.campaign.set_conditions("Mara", "Stunned")
    assert meaning in wall(line).readings[0].meaning


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("condition mara Wounded=-2", "Mara gains the condition Wounded (-2)"),
        ("item jain Lantern", "Jain gains Lantern"),
        ("character condition mara Stunned=off", "Mara loses the condition Stunned"),
        ("jain 12321 takes a point of damage", "Jain: Health 8/10 → 7/10"),
        ("character add Noa Bow=3 Old Tongue=4", "Noa joins: Bow 3, Old Tongue 4"),
    ],
)
def test_a_change_that_can_mean_one_thing_is_made(wall, line, told):
    wall.campaign.set_conditions("Mara", "Stunned")
    wall.campaign.set_traits("Jain", "Old Tongue=2")
    assert wall(line).moments[-1].text == told
