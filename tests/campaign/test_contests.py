import icepool
import pytest


def check(odds, mine, theirs):
    gap = mine - theirs
    assert [odds[key] for key in ("wins", "ties", "losses")] == [gap.quantity(way, 0) for way in (">", "==", "<")]


@pytest.mark.parametrize("wound", [0, -3])
def test_opposed_odds_give_each_side_its_own_bonus(mist, wound):
    mist.set_conditions("Jain", f"Wounded={wound}")
    mara, jain = 5 @ icepool.d6 + 12, 5 @ icepool.d6 + 20 + wound
    check(mist.opposed_odds("Mara", "Climbing", "Jain"), mara, jain)
    check(mist.opposed_odds("Jain", "Climbing", "Mara"), jain, mara)


def test_opposed_odds_give_each_side_its_own_dice(vale):
    vale.set_conditions("Bran", "Blessed=+2")
    check(vale.opposed_odds("Bran", "Body", "Ysolde"), icepool.d6.highest(5, 3) + 2, 5 @ icepool.d6)
