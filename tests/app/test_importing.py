import json
from pathlib import Path

import pytest

from tests.importers.samples import DAY, EVENING, HOUR, foundry_message
from wotcampaign import CampaignError
from wotcampaign.campaign.imports import read_label

HEADER = "session,character,trait,rating,difficulty,dice"
ROWS = ["1,Mara,Climbing,12,30,65211", "1,Jain,Climbing,20,30,12344", "2,Mara,Stealth,9,25,66554"]


@pytest.fixture
def fresh(wot):
    wot("init new.wot --name New --rules wot")


def sheet(*rows, name="rolls.csv", header=HEADER):
    Path(name).write_text("\n".join([header, *rows]), encoding="utf-8")
    return name


def chat(*messages, name="chat.json"):
    Path(name).write_text(json.dumps(messages))
    return name


def rolls(wot, *fields, flags=""):
    logged = [moment for moment in wot.json(f"log {flags}") if moment["type"] == "roll"]
    return [tuple(roll[field] for field in fields) if fields[1:] else roll[fields[0]] for roll in logged]


def counts(wot, arguments):
    report = wot.json(f"import {arguments}")
    return report["imported"], report["duplicates"], report["skipped"]


def test_an_import_is_one_action_and_a_dry_run_is_none(wot, fresh):
    before = wot("export")
    assert "Would import 3 rolls" in wot(f"import {sheet(*ROWS)} --dry-run")
    assert wot("export") == before
    assert "New characters: Mara, Jain" in wot("import rolls.csv")
    assert rolls(wot, "session", "character", "total", "outcome") == [
        *((1, "Mara", 27, "near_miss"), (1, "Jain", 34, "success"), (2, "Mara", 35, "strong_success"))
    ]
    wot("verify")
    wot("undo")
    assert len(wot.json("log")) == 1
    assert counts(wot, "rolls.csv") == (3, 0, 0)


def test_what_a_row_leaves_out_comes_from_the_sheet_and_no_difficulty_is_invented(wot, vale):
    wot(f"import {sheet('1,bran,body,,hard,65421', '1,Bran,Body,,,11111', '1,Bran,Mind,Expert,T20,22')}")
    assert rolls(wot, "trait", "rating", "total", "outcome", "omen") == [
        ("Body", "trained", 15, "success", None),
        ("Body", "trained", 3, None, "dark_ones_eyes"),
        ("Mind", "expert", 22, "success", None),
    ]
    wot(f"amend {rolls(wot, 'id')[1]} --difficulty 11")
    assert rolls(wot, "outcome")[1] == "failure"


def test_a_total_gives_the_rating_or_must_agree_with_it(wot, mist):
    header = "character,trait,dice,total"
    wot(f"import {sheet('Bran,Lore,65211,22', 'Mara,Climbing,,30', 'Mara,Climbing,12344,14', header=header)}")
    assert rolls(wot, "rating", "sum") == [(7, 15), (12, 18), (12, 14)]
    assert "the row makes 27" in wot.fails(f"import {sheet('Mara,Climbing,65211,28', name='b.csv', header=header)}")


def test_every_bad_row_is_listed_and_leaves_no_trace(wot, fresh):
    sheet(ROWS[0], "2,Bran,Lore,,30,65211", "3,Ida,Lore,5,30,", "1,Mara,Lore,5,30,65219")
    refusal = wot.fails("import rolls.csv")
    assert all(f"rolls.csv, row {row}: " in refusal for row in (3, 4, 5)) and "--skip-bad" in refusal
    assert len(wot.json("log")) == 1
    report = wot.json("import rolls.csv --skip-bad")
    assert [report[key] for key in ("imported", "skipped", "new_characters", "new_sessions")] == [1, 3, ["Mara"], [1]]


def test_a_roll_from_before_its_character_joined_says_how_to_fix_that(wot, mist):
    mist.start_session()
    id = mist.add_character("Bran").moment.id
    assert f"amend {id} --session 0" in wot.fails(f"import {sheet('1,Bran,Lore,5,30,65211')}")
    wot(f"amend {id} --session 0")
    assert counts(wot, "rolls.csv") == (1, 0, 0)


def test_names_match_exactly_and_through_a_rename(wot, mist):
    mist.rename_character("Jain", "Farstrider")
    report = wot.json(f"import {sheet(' MÁRA ,12345', 'Mar,23456', 'Jain,34561', header='who,dice')}")
    assert report["new_characters"] == ["Mar"]
    assert rolls(wot, "character") == ["Mara", "Mar", "Farstrider"]


def test_a_mapping_is_remembered_until_it_is_undone(wot, mist):
    first, second = (foundry_message(id, "Sam (GM)") for id in (1, 2))
    assert "Did you mean Sam (GM)" in wot.fails(f"import {chat(first)} --as Sam=Jain")
    wot('import chat.json --as "sam (gm)=Jain"')
    mist.rename_character("Jain", "Farstrider")
    wot(f"import {chat(first, second)}")
    assert rolls(wot, "character") == ["Farstrider"] * 2
    assert "sam (gm)" in wot("log") and "sam (gm)" not in wot("log --players")
    for _ in range(3):
        wot("undo")
    assert wot.json("import chat.json")["new_characters"] == ["Sam (GM)"]


FORMULAS = [("5d6 + 12 - 2", 28), ("5d6kh3 + 1", 16), ("5d6", 18), ("5d6 + 1", 19), ("5d6dh", 12)]


@pytest.mark.parametrize(
    "rules, expected",
    [("wot", [(12, -2), (None, 0), (1, 0)]), ("tiers", [("trained", 1), ("expert", 0), ("expert", 1)])],
)
def test_a_formula_is_read_by_the_campaigns_rules(wot, rules, expected):
    wot(f"init new.wot --name New --rules {rules}")
    messages = [foundry_message(total, formula=formula, faces="65421", total=total) for formula, total in FORMULAS]
    assert counts(wot, chat(*messages)) == (3, 0, 2)
    assert rolls(wot, "rating", "modifier") == expected


def test_a_bare_5d6_takes_the_sheets_rating_or_stays_ungraded(wot, mist):
    wot(f"import {chat(*(foundry_message(who, who, '5d6', label='Climbing vs 30') for who in ('Mara', 'Bran')))}")
    assert rolls(wot, "total", "outcome", "note") == [(27, "near_miss", None), (15, None, "Climbing vs 30")]


@pytest.mark.parametrize(
    "campaign, label, expected",
    [
        ("mist", "climbing check (DC 30)", ("Climbing", 30, False)),
        ("mist", "Old Tongue vs. 25 on the door", ("Old Tongue", 25, True)),
        ("mist", "Lore", ("Lore", None, False)),
        ("mist", "I go up the wall vs 30", (None, 30, True)),
        ("mist", "Sword vs 3 trollocs", (None, None, True)),
        ("mist", "Climbing vs 30 or, if wet, vs 35, or vs 40", ("Climbing", None, True)),
        ("vale", "Body T14", ("Body", 14, False)),
        ("vale", "body (hard)", ("Body", 14, False)),
        ("vale", "Mind vs Heroic", ("Mind", 17, False)),
        ("vale", "Swimming T8", (None, 8, True)),
        ("vale", "that was hard", (None, None, True)),
    ],
)
def test_labels(request, campaign, label, expected):
    sheets = request.getfixturevalue(campaign)._file.history().now
    assert read_label(sheets, sheets.trait_names(), label) == expected


def evenings(*hours):
    return [foundry_message(hour, at=EVENING + int(hour * HOUR)) for hour in hours]


def test_gaps_end_sessions_and_midnight_does_not(wot, fresh):
    wot(f"import {chat(*evenings(6, 0, 3, 13))}")
    assert rolls(wot, "session") == [1, 1, 1, 2]
    assert counts(wot, chat(*evenings(13, 15, 168, 7))) == (3, 1, 0)
    assert rolls(wot, "session") == [1, 1, 1, 1, 2, 2, 3]


def test_history_takes_the_free_numbers_before_the_present(wot, fresh):
    wot("session start --number 3")
    assert "renumbered" not in wot(f"import {chat(*evenings(0, 48))}")
    assert "2 is now 3 and 3 is now 4" in wot(f"import {chat(*evenings(0, 24, 48))}")
    assert rolls(wot, "session") == [1, 2, 3]


def test_days_are_sessions_and_a_chat_log_joins_its_day(wot, fresh):
    wot(f"import {sheet('2024-03-10,Jain,12345', '2024-03-09,Jain,23456', header='date,who,dice')}")
    wot(f"import {chat(foundry_message(1), foundry_message(2, at=EVENING + 2 * DAY))}")
    assert rolls(wot, "session", "character") == [(1, "Jain"), (1, "Mara"), (2, "Jain"), (3, "Mara")]


def test_only_new_rows_are_added_and_a_voided_roll_stays_out(wot, fresh):
    wot(f"import {sheet(*ROWS)}")
    wot("void last")
    before = wot("export")
    assert counts(wot, "rolls.csv") == (0, 3, 0)
    assert wot("export") == before
    assert counts(wot, sheet(ROWS[0], *ROWS)) == (1, 3, 0)
    assert rolls(wot, "total") == [27, 34, 27]


@pytest.mark.parametrize("choice, totals", [("replace", [34, 28, 35]), ("keep", [27, 34, 28, 35])])
def test_a_changed_row_stops_the_import(wot, fresh, choice, totals):
    wot(f"import {sheet(*ROWS)}")
    refusal = wot.fails(f"import {sheet('1,Mara,Climbing,12,30,65221', *ROWS[1:])}")
    assert "Mara rolls Climbing 12 vs 30: 27" in refusal and "row 2" in refusal and "--changed" in refusal
    wot(f"import rolls.csv --changed {choice}")
    assert rolls(wot, "total") == totals
    wot(f"import {sheet(*ROWS)} --changed replace")
    assert sorted(rolls(wot, "total")) == [27, 34, 35]
    wot("verify")


def test_a_changed_message_stops_the_import_and_a_cleared_one_does_not(wot, fresh):
    wot(f"import {chat(foundry_message(1), foundry_message(2))}")
    assert counts(wot, chat(foundry_message(3))) == (1, 0, 0)
    assert "--changed" in wot.fails(f"import {chat(foundry_message(1, faces='66666'))}")


def test_a_renamed_sheet_is_not_doubled(wot, fresh):
    wot(f"import {sheet(*ROWS)}")
    sheet(*reversed(ROWS), "3,Mara,Stealth,9,25,11122", name="copy.csv")
    assert "3 rolls may be in the log already" in wot.fails("import copy.csv")
    assert counts(wot, "copy.csv --source rolls --dry-run") == (1, 3, 0)
    assert counts(wot, "copy.csv --lookalikes add --dry-run") == (4, 0, 0)
    assert counts(wot, "copy.csv --lookalikes skip") == (1, 3, 0)
    assert "--lookalikes" in wot.fails("import copy.csv")


def test_two_copies_in_one_command_are_noticed(wot, fresh):
    assert "like rolls.csv, row 2" in wot.fails(f"import {sheet(*ROWS)} {sheet(*ROWS, name='copy.csv')}")
    assert "--source" in wot.fails(f"import rolls.csv {sheet(*ROWS, name='rolls.tsv')}")


def test_rolls_typed_at_the_table_are_recognised_by_a_run_or_by_their_sums(wot, mist):
    hands = ["65211", "12344", "66554"]
    for hand in hands:
        mist.roll("Mara", "Climbing", 30, dice=hand)
    chat(*(foundry_message(hand, faces=hand, label="Climbing vs 30") for hand in hands))
    assert "3 rolls may be" in wot.fails("import chat.json")
    mist.start_session()
    mist.roll("Mara", "Climbing", 30, sum=15)
    assert "session 2" in wot.fails(f"import {sheet('2,Mara,Climbing,12,30,55311')}")


def test_the_same_hand_in_another_session_is_no_lookalike(wot, mist):
    mist.roll("Mara", "Climbing", 30, dice="65211")
    assert counts(wot, sheet("2,Mara,Climbing,12,30,65211")) == (1, 0, 0)


def test_our_own_export_comes_back_with_the_same_figures(wot, mist):
    wot.play(
        "character add @home Lore=3",
        "roll @home Lore 20 --dice 66666 --note =SUM(A1)",
        "character condition Mara Wounded=-2",
        "roll Mara Climbing 30 --sum 20 --note 'tis steep",
        "roll Jain Climbing 15",
        "session start",
        "secret roll Jain Climbing 40 --mod 1",
        "roll Mara Stealth 30 --dice 12344",
        "amend last --outcome success --reason the guard slept",
    )
    wot("export --gm -o all.csv")
    assert "--lookalikes" in wot.fails("import all.csv")
    wot("init copy.wot --name Copy --rules wot")
    wot("-c copy.wot import all.csv")
    assert wot("-c copy.wot export --format csv --gm") == wot("-c mist.wot export --format csv --gm")
    assert figures(wot, "-c copy.wot stats") == figures(wot, "-c mist.wot stats")


def test_the_players_export_comes_back_with_the_players_figures(wot, vale):
    wot.play("roll Bran Body --dice 65421", "secret call Body 14", "roll Bran --dice 66621", "export -o all.csv")
    wot("init copy.wot --name Copy --rules tiers")
    wot("-c copy.wot import all.csv")
    assert figures(wot, "-c copy.wot stats") == figures(wot, "-c vale.wot stats --players")
    for command in ("log", "replay", "recap", "verify"):
        wot(f"-c copy.wot {command}")
    assert "--rating" in wot.fails("-c copy.wot amend last --dice 66622")
    assert wot.json("-c copy.wot amend last --rating trained --difficulty 14")["total"] == 18


def figures(wot, command):
    stats, keys = wot.json(command), ("rolls", "outcomes", "omens", "successes", "expected_successes", "luck_z")
    return stats["faces"], {row["name"]: [row[key] for key in keys] for row in stats["characters"] if row["rolls"]}


def test_a_total_with_no_rating_is_no_omen_and_no_luck(mist, tmp_path):
    (tmp_path / "r.csv").write_text("character,trait,total\nMara,Lore,30\nMara,Lore,34\n")
    assert "no part of luck" in " ".join(mist.import_files(tmp_path / "r.csv").remarks)
    stats = mist.stats().json()
    assert (stats["rolls"], stats["omens"], stats["luck_z"]) == (2, {}, None)
    assert mist.amend("last", rating=12, difficulty=30).moment.roll.sum == 22


def test_a_column_that_may_mark_secrets_is_never_passed_over(mist, tmp_path):
    (tmp_path / "r.csv").write_text("character,dice,Hide from players?\nMara,65211,yes\n")
    with pytest.raises(CampaignError, match="may mark secret rolls"):
        mist.import_files(tmp_path / "r.csv")
    assert mist.import_files(tmp_path / "r.csv", columns=["secret=Hide from players?"]).secret == 1


def test_a_penalty_alone_leaves_the_rating_to_the_sheet(mist, tmp_path):
    dice = {"faces": 6, "results": [{"result": face} for face in (6, 6, 5, 4, 4)]}
    message = {"_id": "a", "timestamp": 1.7e12, "speaker": {"alias": "Mara"}, "flavor": "Climbing vs 30"}
    (tmp_path / "chat.json").write_text(json.dumps([message | {"rolls": [{"formula": "5d6 - 2", "terms": [dice]}]}]))
    mist.import_files(tmp_path / "chat.json")
    [roll] = [moment.roll for moment in mist.log() if moment.roll]
    assert (roll.rating, roll.modifier, roll.total) == (12, -2, 35)
