"""A fight, a latecomer, a rest, and what follows from a roll."""

import pytest

from wotcampaign import CampaignError

TROLLOCS = "character add Trolloc Sword=14 Health=8/8 --npc --count 4"


def recap(wot):
    return wot("recap --format md -o -")


def levels(wot, pool):
    return {who["name"]: who["pools"][pool]["value"] for who in wot.json("state")["characters"] if pool in who["pools"]}


def test_four_foes_are_one_line_and_roll_in_the_open(wot, mist):
    wot.play(TROLLOCS, "call sword 30", "trolloc 2 65421", "trollocs health-3", "character retire trolloc 1 --dead")
    assert levels(wot, "Health") == {f"Trolloc {number}": 5 for number in (1, 2, 3, 4)}
    wot.play("roll trollocs")
    assert [m["character"][-1] for m in wot.json("log --players") if m["type"] == "roll"] == ["2", "2", "3", "4"]
    assert "Health" not in wot("log --players") + wot("state --players")
    assert wot.json("character add Trolloc --npc --count 2")["events"][1]["character"] == "Trolloc 6"


def test_secret_foes_say_so_as_they_roll_and_are_revealed_together(wot, mist):
    assert 'To bring them into the open: reveal "Trolloc 2"' in wot.play(
        f"secret {TROLLOCS}", "trolloc 2 sword 30 65421"
    )
    assert "already a character named Trolloc 1" in wot.fails(TROLLOCS)  # beginning at 5 would tell of them
    wot("reveal trollocs")
    assert "Trolloc 2" in wot("log --players")


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ("Health=3/10 Sword=9", "Sword 9, Health 3/10"),
        ("health=8 XP=0", "health 8/8, XP 0"),
        ("grit=4 Water=2", "Grit 4/4, Water 2"),
        ("Stamina=12", "Stamina 12"),
    ],
)
def test_a_new_sheet_takes_pools(wot, mist, given, told):
    mist.set_pools("Mara", "Grit=6/6", "Water=9")
    assert wot.json(f"character add Tam {given}")["text"] == f"Tam joins: {told}"
    assert set(wot.json("character show Tam")["traits"]) <= {"Sword", "Stamina"}


@pytest.mark.parametrize("given", ["Health=11/10", "--count 0", "--count 101", "Health=a/b"])
def test_a_new_sheet_that_cannot_be_is_refused(wot, mist, given):
    wot.fails(f"character add Tam {given}")


def test_a_counter_of_any_name_can_start_a_sheet_and_be_amended(wot, mist):
    assert "Tam joins: Bow 9, Luck 3" in wot("character add Tam Bow=9 --pool Luck=3")
    wot("amend last --value Luck=4")
    assert (levels(wot, "Luck"), wot.json("character show Tam")["traits"]) == ({"Tam": 4}, {"Bow": 9})


def test_a_contests_odds_know_a_walk_on(wot, mist):
    wot("roll Guard Climbing 20 --npc --rating 5 --dice 12345")
    assert "Chances: Mara 88%, a tie 3.3%, Guard 8.3%." in wot("oppose mara climbing guard --odds")


def test_an_arrival_cannot_be_secret(mist):
    with pytest.raises(CampaignError, match="cannot be secret"):
        mist.leave_session("Mara", secret=True)


def test_a_walk_on_is_remembered_for_the_session(wot, mist):
    wot.play("call climb 30", "Guard 55421 --npc --rating 9", "guard 66554", "roll guard", "oppose mara climb guard")
    rolls = [m for m in wot.json("log") if m["character"] == "Guard"]
    assert [(roll["rating"], roll["trait"], roll["npc"]) for roll in rolls] == [(9, "Climbing", True)] * 4
    assert "Guard has rolled Climbing 9, but no Stealth" in wot.fails("roll Guard Stealth 30")
    assert "Guard has rolled, but has no sheet" in wot.fails("character pool guard Health=3")
    wot("session start")
    assert "character" in wot.fails("roll Guard Climbing 30")


def test_a_walk_on_keeps_their_tier_and_is_forgotten_with_their_roll(wot, vale):
    wot("roll Guard Body --npc --rating expert --dice 65421")
    assert wot.json("roll Guard --dice 65421")["total"] == 18
    assert "no Mind" in wot.fails("roll Guard Mind")
    wot("void 5 6")
    wot.fails("roll Guard Body")


def test_a_secret_walk_on_is_not_rolled_in_the_open_by_a_slip(wot, mist):
    wot.play("secret Shade climb 30 55421 --npc --rating 19")
    assert "Shade has rolled only in secret" in wot.fails("do sha climb 30 55421")
    assert wot.json("do sha climb 30 55421 --secret")["rating"] == 19
    assert "Shade" not in wot("log --players")


@pytest.mark.parametrize(
    "line", ["party health=max", "party health max", "party health back to full", "pool party Health=max"]
)
def test_a_rest_fills_each_pool_and_the_recap_says_so(wot, mist, line):
    wot.play("character add Tam", "character pool jain Health=2/12", "character pool mara Health=9/9", line)
    assert levels(wot, "Health") == {"Jain": 12, "Mara": 9}
    assert "Jain and Mara rest: Health is full again" in recap(wot)


def test_only_a_pool_with_a_maximum_can_be_filled(wot, mist):
    wot("character pool party Coin=4")
    assert "Jain's Coin has no maximum" in wot.fails("character pool party Coin=max")
    assert "has no pool" in wot.fails("character pool Mara Health=max")


def test_a_latecomer_shares_what_comes_after_they_arrive(wot, mist):
    wot.play("character pool party XP=0", "session start --absent Jain")
    assert "Away, and left out: Jain." in wot.play("party xp+1")
    wot.play("session join jain", "party xp+10", "session leave mara", "party xp+100")
    assert levels(wot, "XP") == {"Jain": 110, "Mara": 11}
    assert all(words in recap(wot) for words in ("With **Jain** (Sam), **Mara**.", "Jain arrives", "Mara leaves"))
    assert "in the party already" in wot.fails("session join Jain")
    assert "is away already" in wot.fails("session leave Mara")


@pytest.mark.parametrize("correction", ["void last", "hide last", "amend last --character Mara", "undo"])
def test_a_roll_brings_someone_in_for_as_long_as_it_stands_as_theirs(wot, mist, correction):
    wot.play("session start --absent Jain", "secret jain climb 30 65421")
    assert "away" in wot("character show Jain")
    assert "Jain was away, and is now in the party." in wot.play("jain climb 30 65421")
    assert "Jain" in wot("odds --players Climbing 30")
    wot(correction)
    assert "Jain" not in wot("odds --players Climbing 30") + wot("odds Climbing 30")


def test_a_crit_invites_a_boon_which_the_recap_tells_on_that_roll(wot, vale):
    assert "To say what: boon TEXT" in wot.play("ysolde body 66654")
    wot.play("bran body 65421", "scene Later", "boon The gate stays open")
    told = next(line for line in recap(wot).split("## The story")[1].splitlines() if "Ysolde" in line)
    assert told.endswith("**The boon:** The gate stays open")
    page = wot("recap -o -").partition('id="story"')[2]
    assert page.index("The gate stays open") < page.index("Later")
    assert "it needs #5" in wot.fails("void 5")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("yes but the rope frays", "Yes, but…"),
        ("Yes, but... the rope frays", "Yes, but…"),
        ("no but the rope frays", "No, but…"),
        ("cost the rope frays --no", "No, but…"),
    ],
)
def test_a_mixed_result_goes_one_way_at_a_cost(wot, vale, line, words):
    assert "yes but TEXT, or no but TEXT" in wot.play("bran body 33321")
    assert f"Bran’s roll: {words} the rope frays" in wot.play("bran body 11121", line)
    assert f"mixed **{words}** the rope frays" in recap(wot)
    assert [thread["text"] for thread in wot.json("thread list")] == ["the rope frays"]
    assert "#5 is already settled" in wot.fails("yes but again")
    assert wot.json(f"amend 7 --{'no' if 'Yes' in words else 'yes'}")["answer"] == ("no" if "Yes" in words else "yes")


@pytest.mark.parametrize("roll", ["bran body 33321 --after 4", "secret bran body 33321", "bran body 33321 --session 0"])
def test_the_line_that_a_mixed_result_invites_settles_that_very_roll(wot, vale, roll):
    wot.play("ysolde body 32211")
    invited = wot.play(roll).partition("To settle it: ")[2].partition(", or ")[0]
    reply = wot.play(invited.replace("TEXT", "it frays"))
    assert "Bran’s roll: Yes, but… it frays" in reply
    assert ("it frays" in wot("log --players")) == ("secret" not in roll)


def test_a_settled_roll_passes_the_question_to_one_that_is_not(wot, vale):
    wot.play("bran body 33321", "ysolde body 32211", "yes but she slips")
    assert "# Bran’s roll: No, but… late" in wot.fails("play", "no but late")


def test_choosing_between_veiled_rolls_does_not_tell_their_result(wot, vale):
    wot.play("secret call body 11", "bran 33321", "ysolde 32211")
    offered = [line for line in wot.fails("play", "yes but it frays").splitlines() if "--roll" in line]
    assert len(offered) == 2
    wot.play(*offered)
    assert "it frays" not in wot("log --players")


@pytest.mark.parametrize("hiding", ["hide 7", "amend 7 --secret", "hide 5 7", "hide '#6,7'"])
def test_a_contest_is_hidden_with_its_rolls(wot, vale, hiding):
    before = wot("log --players"), wot("stats --players")
    wot("oppose bran body guard --rating trained")
    wot(hiding)
    assert (wot("log --players"), wot("stats --players")) == before
    assert "To show that too: wot reveal 5 6\n" in wot("reveal 7")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("character add Tam Luck=3", "To make it a counter, add --pool Luck=3."),
        ("character set bran Luck=3", "To make it a counter: character pool Bran Luck=3"),
        ("character set bran Bdy=3", "Did you mean Body?"),
        ("oppose bran body guard trained", "To oppose someone who has no sheet, add --rating R."),
        ("oppose bran body guard body", "To oppose someone who has no sheet, add --rating R."),
        ("reveal 1,234", '"1,234" is no event id.'),
        ("do brann helth-2 poison --secret", "is no command, roll or change"),
        ("yes but", "The text is missing."),
        ("threads", "Did you mean thread list?"),
        ("rules set bands=7,4,9", "Critical success above 0, Mixed below 0 and Failure below 0."),
    ],
)
def test_a_refusal_leads_to_what_was_meant(wot, vale, line, hint):
    assert hint in wot.run("play", line).err
    assert vale.last_id() == 4


def test_a_note_that_is_taken_back_no_longer_warns_of_the_secret_that_it_named(wot, vale):
    assert "Fain is a secret" in wot.play("secret character add Fain --npc", "note Fain is here")
    assert "is a secret" not in wot("undo")
    assert "Fain is a secret" in wot("redo")


def test_two_mixed_answers_to_one_call_are_asked_about_unless_one_is_named(wot, vale):
    wot.play("call Spirit", "group bran 33366 ysolde 33466")
    assert "could follow from several rolls" in wot.fails("cost It hurts --yes")
    assert wot.json("cost Bran is shaken --yes")["character"] == "Bran"
    assert wot.json("cost It hurts --no")["character"] == "Ysolde"


@pytest.mark.parametrize(("dice", "command"), [("66654", "boon A gift"), ("11133", "cost A price --yes")])
def test_neither_gives_away_a_veiled_result_unasked(wot, vale, dice, command):
    assert "TEXT" not in wot.play("secret call Body", f"ysolde {dice}")
    assert "whose result players do not see" in wot.fails(command)
    wot(f"{command} --secret")
    assert command.split()[2] not in wot("recap -o -").partition("</style>")[2]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("boon A", "is a critical success"),
        ("cost A --yes", "could go either way"),
        ("cost A --no --roll 5", "#5 could not"),
    ],
)
def test_each_needs_a_roll_that_earned_it(wot, vale, command, cause):
    wot.play("bran body 65421")
    assert cause in wot.fails(command)


@pytest.mark.parametrize(
    "line", ["trolloc 2 and 3 health-4", "trollocs 2, 3 health-4", "character pool trolloc 2,3 Health-=4"]
)
def test_some_of_a_pack_are_named_by_their_numbers(wot, mist, line):
    wot.play(TROLLOCS, line)
    assert list(levels(wot, "Health").values()) == [8, 4, 4, 8]


def test_a_blow_keeps_its_target_and_a_death_is_offered(wot, mist):
    wot.play(TROLLOCS, "call climb 30")
    assert wot.json("do 'jain 65432 hits trolloc 4 for 3 damage'")["note"] == "hits Trolloc 4"
    assert wot.json("do trolloc 2, 3,4,1,2,6 --rating 9")["dice"] == [3, 4, 1, 2, 6]
    assert 'character retire "Trolloc 4" --dead' in wot.fails("do trolloc 4 dies")
    assert 'character retire "Trolloc 2,Trolloc 3" --dead' in wot.fails("do trolloc 2 and 3 die")


def test_a_secretly_renamed_character_still_answers_to_the_name_at_the_table(wot, mist):
    wot.play('character add "Padan Fain" Notice=9 --npc', "secret character rename fain Ordeith")
    wot.play("fain notice 25 54321", "padan fain notice 25 54321")
    assert "Ordeith" in wot("character show fain")
    assert [moment["character"] for moment in wot.json("log --players")[-2:]] == ["Padan Fain"] * 2


def test_a_corrected_roll_says_what_it_no_longer_earns(wot, vale):
    wot.play("ysolde body 66654", "Yes, and… she holds the gate", "bran body 33321", "yes but it frays")
    assert '#6 no longer fits the result of #5: "she holds the gate".' in wot("amend 5 --dice 11122")
    assert "wot void 8" in wot("amend 7 --dice 66554")
    assert "no longer fits" not in wot("amend 7 --note Quickly")
