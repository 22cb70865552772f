"""`whatif`, against the same dice graded here straight from the manual."""

import re
from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest

from tests.rules import salt

WINS = ("critical", "strong_success", "success")


def wot_outcome(dice, need, bands=(7, -4, -9), ties="succeed"):
    if not 5 <= need <= 30:
        return "success" if need < 5 else "failure"
    if sum(dice) in (5, 30):
        return "catastrophe" if sum(dice) == 5 else "critical"
    margin, names = sum(dice) - need, ("strong_success", "success", "near_miss", "failure")
    floors = (bands[0], int(ties == "fail"), *bands[1:])
    return next((name for name, floor in zip(names, floors, strict=True) if margin >= floor), "catastrophe")


@cache
def chance(need, ties):
    return sum(wot_outcome(dice, need, ties=ties) in WINS for dice in product(range(1, 7), repeat=5)) / 7776


def changes(wot, arguments):
    return [(roll["id"], roll["outcome"], roll["would_be"]) for roll in wot.json(f"whatif {arguments}")["changed"]]


@pytest.fixture
def rolls(mist):
    """Two sessions of rolls, each as (id, session, name, dice, the sum that was needed)."""
    random, made = Random(3), []
    with mist.action("play"):
        for session in (1, 2):
            if session == 2:
                mist.start_session()
            for dice in [[1] * 5, [6] * 5, *([random.randint(1, 6) for _ in range(5)] for _ in range(60))]:
                name, rating = random.choice([("Jain", 20), ("Mara", 12)])
                need, mod = random.choice([3, 12, 17, 17, 18, 24, 33]), random.choice([0, 0, -2])
                roll = mist.roll(name, "Climbing", need + rating + mod, dice="".join(map(str, dice)), mod=mod)
                made.append((roll.moment.id, session, name, dice, need))
    return made


@pytest.mark.parametrize(
    ("arguments", "house", "sessions"),
    [
        ("ties=fail", {"ties": "fail"}, (1, 2)),
        ("bands=5,-3,-8", {"bands": (5, -3, -8)}, (1, 2)),
        ("bands=3,-1,-2 ties=fail --session 1", {"bands": (3, -1, -2), "ties": "fail"}, (1,)),
        ("bands=9,-6,-7 --session 2", {"bands": (9, -6, -7)}, (2,)),
    ],
)
def test_the_changes_and_the_figures_both_ways(wot, rolls, arguments, house, sessions):
    rolls = [(id, name, dice, need) for id, session, name, dice, need in rolls if session in sessions]
    both = [(id, wot_outcome(dice, need), wot_outcome(dice, need, **house)) for id, _, dice, need in rolls]
    assert changes(wot, arguments) == [(id, was, then) for id, was, then in both if was != then] != []
    characters = wot.json(f"whatif {arguments}")["characters"]
    assert [who["name"] for who in characters] == ["Jain", "Mara"]
    for who in characters:
        own = [(dice, need) for _, name, dice, need in rolls if name == who["name"]]
        thrown = [(dice, need) for dice, need in own if 5 <= need <= 30]
        for figures, rules in ((who, {}), (who["would_be"], house)):
            assert figures["outcomes"] == Counter(wot_outcome(*roll, **rules) for roll in own)
            assert figures["successes"] == sum(wot_outcome(*roll, **rules) in WINS for roll in thrown)
            expected = sum(chance(need, rules.get("ties")) for _, need in thrown)
            assert figures["expected_successes"] == pytest.approx(expected, abs=1e-4)


def test_what_a_script_and_a_person_read(wot, mist):
    for dice in ("66654", "65211", "11112", "21211", "65421"):
        mist.roll("Mara", "Climbing", 30, dice=dice)
    [changed] = wot.json("whatif ties=fail")["changed"]
    assert changed.items() >= {"id": 9, "outcome": "success", "would_be": "near_miss"}.items()
    assert mist.whatif("ties=fail").json() == wot.json("whatif ties=fail")
    lines = [re.split(r"\s{2,}", line.strip()) for line in wot("whatif ties=fail").splitlines()]
    assert lines[:2] == [
        ["With ties=fail, 1 of 5 rolls would end differently. Nothing was logged."],
        ["#9", "Mara rolls Climbing 12 vs 30: 30, success → near miss"],
    ]
    assert dict(zip(["name", *lines[3]], lines[-1], strict=True)) == {
        "name": "Mara",
        "successes": "2 → 1",
        "expected": f"{5 * chance(18, 'succeed'):.1f} → {5 * chance(18, 'fail'):.1f}",
        "critical success": "0",
        "strong success": "1",
        "success": "1 → 0",
        "near miss": "1 → 2",
        "failure": "0",
        "catastrophe": "2",
    }


def test_each_roll_keeps_the_other_house_rules_of_its_day(wot, mist):
    mist.roll("Mara", "Climbing", 30, dice="65421")
    mist.set_rules("ties=fail")
    mist.roll("Mara", "Climbing", 30, dice="65421")
    mist.start_session()
    mist.roll("Mara", "Climbing", 30, dice="65421")
    assert changes(wot, "bands=5,-3,-8") == changes(wot, "bands=5,-3,-8 --session 2") == []
    assert changes(wot, "ties=succeed") == [(7, "near_miss", "success"), (9, "near_miss", "success")]
    assert changes(wot, "ties=fail") == [(5, "success", "near_miss")]


def test_rulings_stand_corrections_count_and_secrets_are_marked(wot, mist):
    for secret in (False, False, False, True):
        mist.roll("Mara", "Climbing", 30, dice="65421", secret=secret)
    mist.call("Climbing", 30, secret=True)
    mist.roll("Mara", dice="65421")
    mist.opposed_roll("Mara", "Climbing", "Jain", "Climbing")
    mist.amend(5, outcome="critical", reason="A fine idea")
    mist.void(6)
    mist.amend(7, dice="65422")
    assert changes(wot, "ties=fail") == [(8, "success", "near_miss"), (10, "success", "near_miss")]
    assert wot.json("whatif ties=fail")["characters"][1]["would_be"]["outcomes"]["critical"] == 1
    assert re.findall(r"#(\d+) .*\[(\w+)]", wot("whatif ties=fail")) == [("8", "secret"), ("10", "veiled")]


def test_omens_under_tiers(wot, vale):
    vale.roll("Ysolde", "Body", 8, dice="11111")
    vale.roll("Bran", "Mind", 20, dice="66666")
    assert changes(wot, "omens=decide") == [(5, "mixed", "catastrophe"), (6, "mixed", "critical")]
    assert changes(wot, "omens=off") == []
    assert [(who["omens"] != {}, who["would_be"]["omens"]) for who in wot.json("whatif omens=off")["characters"]] == [
        (True, {})
    ] * 2


def test_own_rules_in_their_own_words(wot):
    wot(["init", "saga.wot", "--rules", str(salt.FILE)])
    wot.play("character add Ines Sail=Salted", "session start", "ines sail 33221")
    assert changes(wot, "bands=-2") == [(4, "mixed", "failure")]
    assert "messy → wrecked" in wot("whatif bands=-2")


def test_with_no_rolls(wot, mist):
    assert wot("whatif ties=fail") == "With ties=fail, 0 of 0 rolls would end differently. Nothing was logged.\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("Daunting=35", ['"Daunting=35" grades no dice', "bands or ties"]),
        ("ties=fail idle_hours=3", ['"idle_hours=3" grades no dice']),
        ("omens=off", ["bands or ties"]),
        ("tise=fail", ["Did you mean ties?"]),
        ("ties=maybe", ["succeed or fail"]),
        ("ties", ["KEY=VALUE", "KEY=VALUE"]),
        ("bands=5,-8,-3", ["are no bands", "bands=7,-4,-9"]),
        ("ties=fail --session 9", ["There is no session 9"]),
    ],
)
def test_refusals(wot, mist, arguments, words):
    refusal = wot.fails(f"whatif {arguments}")
    assert [part for part in words if part not in refusal] == [], refusal
    assert mist.last_id() == 4


@pytest.mark.parametrize("mistake", ["ties", "tise=fail"])
def test_a_refusal_suggests_nothing_that_whatif_would_refuse(wot, mist, mistake):
    suggested = re.findall(r"\w+=\d+", wot.fails(f"whatif {mistake}"))
    assert [setting for setting in suggested if wot.run(f"whatif {setting}").status] == []


def test_it_logs_nothing_and_leaves_the_rules_as_they_were(wot, mist):
    mist.roll("Mara", "Climbing", 30, dice="65421")
    before = mist.path.read_bytes(), mist.stats().json()
    assert "1 of 1 roll" in wot("whatif ties=fail")
    assert mist.whatif("ties=fail", session=1).changed
    assert (mist.path.read_bytes(), mist.stats().json()) == before
    assert mist.roll("Mara", "Climbing", 30, dice="65421").moment.roll.outcome.key == "success"
