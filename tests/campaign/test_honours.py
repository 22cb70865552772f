from itertools import groupby
from random import Random

import icepool
import pytest

from wotcampaign.campaign.recap.annals import Annals


def chapter(campaign, session=None):
    return next(campaign._file.view().chapters(session or campaign.state().sheets.session))


def won(honours):
    return {honour.key: (list(honour.holders), honour.detail) for honour in honours}


def climb(campaign, name, *sums, **options):
    """Each roll needs a sum of 18."""
    for kept in sums:
        campaign.roll(name, "Climbing", 30, rating=12, sum=kept, **options)


def test_thin_data_wins_nothing(mist):
    climb(mist, "Jain", 25, 25, 25, 25, 18)
    climb(mist, "Mara", 10, 10, 10, 10)
    assert chapter(mist).honours == []


def test_awards(mist):
    climb(mist, "Jain", 25, 25, 25, 25, 10)
    climb(mist, "Mara", 10, 10, 18, 10, 19, 10)
    climb(mist, "A Fade", *[29] * 9, npc=True)
    assert won(chapter(mist).awards) == {
        "luckiest": (["Jain"], "22 pips above average over 5 rolls"),
        "cursed": (["Mara"], "28 pips below average over 6 rolls"),
        "closest": (
            ["Mara"],
            f"nothing to spare, on a chance of {float((5 @ icepool.d6 >= 18).probability(True)):.0%}",
        ),
        "streak": (["Jain"], "4 successes in a row"),
    }


def test_ties_are_shared(mist):
    climb(mist, "Jain", 25, 25, 25, 25, 18)
    climb(mist, "Mara", 18, 24, 26, 25, 25)
    assert {key: holders for key, (holders, _) in won(chapter(mist).awards).items()} == {
        key: ["Jain", "Mara"] for key in ("luckiest", "closest", "streak")
    }


def test_records_are_set_against_earlier_sessions(mist):
    climb(mist, "Jain", *[25, 12] * 9, 20, 20, 20)
    assert chapter(mist).milestones == []
    mist.start_session()
    climb(mist, "Jain", 20)
    climb(mist, "Mara", 26, 12)
    assert won(chapter(mist).milestones) == {
        "total": (["Mara"], "a total of 38, beating the record of 37"),
        "triumph": (["Mara"], "8 to spare, beating the record of 7"),
        "fall": (["Mara"], "6 short, equalling the record"),
        "streak": (["Jain"], "4 successes in a row, beating the record of 3"),
    }


def test_a_first_happens_once(mist):
    climb(mist, "Jain", 7, 7, 30)
    climb(mist, "Mara", *[20] * 10)
    assert [first.detail for first in chapter(mist).milestones] == ["Catastrophe", "Guided by the Pattern"]
    mist.start_session()
    climb(mist, "Jain", 30, 7)
    climb(mist, "Mara", 7, 7)
    firsts = [honour.detail for honour in chapter(mist).milestones if "first" in honour.key]
    assert firsts == ["Catastrophe, after 10 rolls without one"]


@pytest.mark.parametrize("seed", range(3))
def test_the_hall_of_records_agrees_with_a_plain_count(mist, seed):
    chance, sums, annals = Random(seed), {"Jain": [], "Mara": []}, Annals()
    for _ in range(3):
        with mist.action("fill"):
            for name in chance.choices(list(sums), k=40):
                sums[name].append(chance.randint(9, 26))
                climb(mist, name, sums[name][-1])
        annals.add(chapter(mist))
        mist.start_session()

    def run(kept, succeeded):
        return max(len(list(same)) for key, same in groupby(kept, lambda one: one >= 18) if key == succeeded)

    for key, measure in {
        "total": lambda kept: max(kept) + 12,
        "triumph": lambda kept: max(kept) - 18,
        "fall": lambda kept: 18 - min(kept),
        "streak": lambda kept: run(kept, True),
        "drought": lambda kept: run(kept, False),
    }.items():
        best, record = max(map(measure, sums.values())), annals.book.bests[key]
        assert (record.score, set(record.holders)) == ((best,), {name for name in sums if measure(sums[name]) == best})


def test_each_award_goes_to_the_furthest_of_several_rivals(mist):
    for name in ("Ilse", "Tam"):
        mist.add_character(name)
    climb(mist, "Jain", *[22] * 12)  # the most pips and the longest streak, but 4.1 deviations
    climb(mist, "Mara", *[26] * 5)  # 5.0
    climb(mist, "Ilse", *[13] * 11, 19)  # -3.6
    climb(mist, "Tam", *[7] * 5, 18)  # -5.6
    assert won(chapter(mist).awards) == {
        "luckiest": (["Mara"], "42 pips above average over 5 rolls"),
        "cursed": (["Tam"], "52 pips below average over 6 rolls"),
        "closest": (["Tam"], "nothing to spare, on a chance of 50%"),
        "streak": (["Jain"], "12 successes in a row"),
    }


@pytest.mark.parametrize(("pips", "holders"), [(0, {}), (1, {"luckiest": ["Jain"], "cursed": ["Mara"]})])
def test_luck_within_one_deviation_wins_nothing(mist, pips, holders):
    """One deviation of five rolls is 8.54 pips, and each starts 8.5 from the average."""
    climb(mist, "Jain", 20, 20, 20, 16, 20 + pips)
    climb(mist, "Mara", 15, 15, 15, 20, 14 - pips)
    assert {key: names for key, (names, _) in won(chapter(mist).awards).items()} == holders
