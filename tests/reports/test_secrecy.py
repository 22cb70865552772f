"""Players' pages depend on the public story alone."""

from itertools import count
from random import Random

import pytest

from tests.reports.tales import RATINGS, TARGETS, TRAITS, files_in, tale


def everything(campaign, folder, gm=False):
    campaign.chronicle(folder, gm=gm)
    recaps = [campaign.recap(session, format=format, gm=gm) for session in (None, 1) for format in ("html", "md")]
    return files_in(folder) | {f"recap {name}": text.encode() for name, text in recaps}


def plotter(rules, seed):
    """Does secret things that feed no public roll."""
    chance, serial, trait = Random(seed), count(), TRAITS[rules][0]

    def meddle(campaign):
        sheets, word = campaign._file.history().now, f"Hush{next(serial)}"
        who = chance.choice([c.name for c in sheets.characters.values() if c.status == "active" and not c.npc])
        actions = [
            lambda: campaign.star(campaign.note(word, secret=True).moment.id),
            lambda: campaign.scene(word, secret=True),
            lambda: campaign.open_thread(word, secret=True),
            lambda: campaign.add_character(word, {trait: RATINGS[rules][0]}, secret=True),
            lambda: campaign.set_items(who, word, new=True, secret=True),
            lambda: campaign.hide(campaign.note(word).moment.id),
        ]
        if sheets.session_open:
            hand = chance.choice(["11111", "66666", "66665"])
            actions += [lambda: campaign.roll(who, trait, TARGETS[rules][1], dice=hand, note=word, secret=True)] * 4
        chance.choice(actions)()

    return meddle


@pytest.mark.parametrize(("rules", "seed"), [("wot", 1), ("wot", 2), ("tiers", 3), ("tiers", 4)])
def test_secret_actions_change_no_byte(tmp_path, rules, seed):
    with tale(tmp_path / "a.wot", rules, seed) as plain:
        expected = everything(plain, tmp_path / "plain")
    with tale(tmp_path / "b.wot", rules, seed, meddle=plotter(rules, seed)) as plotted:
        assert everything(plotted, tmp_path / "plotted") == expected
        gm = everything(plotted, tmp_path / "gm", gm=True)
    for name in ("session-1.html", "replay-1.js", "index.html", "recap session-1-gm.md"):
        assert b"Hush" in gm[name]


@pytest.mark.parametrize("rules", TRAITS)
def test_the_values_behind_a_veiled_roll_change_no_byte(tmp_path, rules):
    def pages(name, target, curse):
        with tale(tmp_path / f"{name}.wot", rules) as campaign:
            campaign.start_session()
            campaign.call(TRAITS[rules][1], target, secret=True)
            campaign.star(campaign.roll("Jain", TRAITS[rules][1], dice="66666").moment.id)
            campaign.set_conditions("Mara", f"Poisoned={curse}", secret=True)
            campaign.roll("Mara", TRAITS[rules][0], TARGETS[rules][0], dice="65421")
            return everything(campaign, tmp_path / name)

    easy = pages("easy", 1, -1)
    assert easy == pages("hard", TARGETS[rules][-1], -9)
    assert b"Result veiled" in easy["session-4.html"]
