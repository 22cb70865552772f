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


def only_one_in(rolls, side, total):
    return f"only 1 evening in {float(1 / (5 * rolls @ icepool.d6).probability(side, total)):,.0f}"


def test_thin_data_wins_nothing(mist):
    climb(mist, "Jain", 25, 25, 25, 25, 18)
    climb(mist, "Mara", 10, 10, 10, 10)
    assert chapter(mist).honours == []


def test_awards(mist):
    climb(mist, "Jain", 25, 25, 25, 25, 10)
    climb(mist, "Mara", 10, 10, 18, 10, 19, 10)
    climb(mist, "A Fade", *[29] * 9, npc=True)
    assert won(chapter(mist).awards) == {
        "luckiest": (["Jain"], only_one_in(5, ">=", 110) + " has dice this high"),
        "cursed": (["Mara"], only_one_in(6, "<=", 77) + " has dice this low"),
        "closest": (["Mara"], "nothing to spare, on a roll that succeeds 50% of the time"),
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
        "streak": (["Jain"], "4 successes in a row, begun last session, beating the record of 3"),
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
        "luckiest": (["Mara"], "not 1 evening in a million has dice this high"),
        "cursed": (["Tam"], "not 1 evening in a million has dice this low"),
        "closest": (["Tam"], "nothing to spare, on a roll that succeeds 50% of the time"),
        "streak": (["Jain"], "12 successes in a row"),
    }


@pytest.mark.parametrize(("pips", "holders"), [(0, {}), (1, {"luckiest": ["Jain"], "cursed": ["Mara"]})])
def test_ordinary_luck_wins_nothing(mist, pips, holders):
    """Five rolls add up to 96 or more in 17% of evenings, and to 97 or more in 15%."""
    climb(mist, "Jain", 20, 20, 20, 16, 20 + pips)
    climb(mist, "Mara", 15, 15, 15, 20, 14 - pips)
    assert {key: names for key, (names, _) in won(chapter(mist).awards).items()} == holders


def test_the_luckiest_is_whoever_ranks_highest_though_a_veil_hides_one_of_their_rolls(mist):
    climb(mist, "Jain", *[20] * 6)
    climb(mist, "Mara", *[23] * 4)
    mist.call("Climbing", 30, secret=True)
    mist.roll("Mara", dice="65421")
    told = next(mist._file.view(players=True).chapters(1))
    assert won(told.awards)["luckiest"] == (["Mara"], only_one_in(4, ">=", 92) + " has dice this high")


def test_a_roll_that_could_not_fail_is_no_close_call(vale):
    for _ in range(10):
        vale.roll("Ysolde", "Body", 5, dice="11112")
    assert "closest" not in won(chapter(vale).awards)


def test_an_npcs_crit_does_not_take_the_partys_first(vale):
    vale.roll("A guard", "Body", 11, npc=True, rating="trained", dice="66612")
    vale.roll("Bran", "Body", 11, dice="66612")
    assert won(chapter(vale).milestones) == {"first": (["Bran"], "Critical success")}
