"""Salt and Iron, a made-up game: its rules file, and an oracle for it. This imports nothing from the product."""

from pathlib import Path

FILE = Path(__file__).with_name("salt.toml")
KEPT = {
    "Green": lambda dice: sorted(dice)[:3],
    "Salted": lambda dice: sorted(dice)[-2:],
    "Old Hand": lambda dice: sorted(dice)[-3:],
    "Legend": sorted,
}


def outcome(tier, dice, need):
    """`need` is the difficulty less any modifier."""
    if set(dice) in ({1}, {6}):
        return "success" if dice[0] == 6 else "failure"
    short = need - sum(KEPT[tier](dice))
    return "success" if short <= 0 else "mixed" if short <= 3 else "failure"
