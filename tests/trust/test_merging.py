"""Random histories are parted, played on in both copies, and merged each way."""

import copy
import shutil
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest

from tests.trust.soak import SOAK
from tests.trust.test_secrecy import ADDED, OPENING, PUBLIC, VARIED, outputs
from tests.trust.twins import Twins
from wotcampaign import Campaign
from wotcampaign.campaign.facts import sheet_json

HISTORIES = [(("wot", "tiers")[seed % 2], seed) for seed in range(6 * SOAK)]
# These bear on nothing that is public, so they cannot make a conflict of a public change.
APART = [line for line in ADDED if not any(word in line for word in ("party Health", "Arrows", "rename", "resolve"))]


def play(twins, steps, secrets, where=(1,)):
    for _ in range(steps):
        twins.step(twins.random.choice(PUBLIC))
        if twins.random.random() < 0.4:
            twins.step(twins.random.choice(secrets), twins=where)


def part(wot, rules, seed, secrets, where=(1,)):
    """Leaves mist.wot and `there` in each twin's folder, and `start` as they were when they parted."""
    twins = Twins(wot, rules, seed)
    for line in OPENING:
        twins.step(line)
    twins.step("character add Fain Stealth={rating} --player Pia --secret", twins=(1,))
    play(twins, 12, secrets, where)
    events, time = copy.deepcopy(twins.events), twins.time
    for folder in twins.folders:
        shutil.copy(folder / "mist.wot", folder / "start")
    twins.script.append("there:")
    play(twins, 14, secrets, where)
    for folder in twins.folders:
        shutil.move(folder / "mist.wot", folder / "there")
        shutil.copy(folder / "start", folder / "mist.wot")
    twins.events, twins.moments = events, []
    twins.time = time + timedelta(seconds=1, hours=twins.random.choice([0, 0, 5, -5]))
    twins.script.append("here:")
    play(twins, 14, secrets, where)
    return twins


def merge(path, other, take=()):
    with Campaign.open(path) as campaign:
        last = campaign.last_id()
        report = campaign.merge(other, take=take)
        return report, campaign.last_id() - last


def sheets(path):
    with Campaign.open(path) as campaign:
        campaign.verify()
        states = [campaign.state(players=players) for players in (False, True)]
        return [
            [{who.name: sheet_json(who) for who in state.characters} for state in states],
            [(state.sheets.house, sorted(thread.text for thread in state.sheets.threads.values())) for state in states],
            [(moment.session, moment.event.title, moment.event.summary) for moment in campaign.sessions()],
        ]


def story(path):
    """Without what hangs on ids, or on the order within a session."""
    with Campaign.open(path) as campaign:
        return Counter((m.session, m.time, m.secret, m.event.relinked(lambda id: 0)) for m in campaign.log())


def firsts(path):
    """Every event that stands, as it was first logged."""
    with Campaign.open(path) as campaign:
        rows = list(campaign.raw_log())
    latest, found = {row["origin"]: row for row in rows}, {}
    for row in rows:
        if not row["replaces"] and row["type"] not in ("session_started", "character_added"):
            data = {name: value for name, value in row["data"].items() if isinstance(value, str) or name == "dice"}
            found[row["origin"]] = (row["type"], row["at"], str(data)), latest[row["origin"]]
    return found


@pytest.mark.parametrize(("rules", "seed"), HISTORIES)
def test_two_copies_become_one(wot, tiny, rules, seed):
    twins = part(
        wot,
        rules,
        seed,
        ADDED + [line for line in VARIED if "void" not in line and "cost" not in line],
        (0, 1) if seed % 3 else (1,),
    )
    here, there = twins.folders[1] / "mist.wot", twins.folders[1] / "there"
    take = twins.random.choice(["this", "other"])
    before, untouched = [firsts(path) for path in (here, there)], there.read_bytes()
    apart = [shutil.copy(path, path.with_suffix(".apart")) for path in (here, there)]
    was, hidden_before = (
        story(here),
        {id for id, (_, row) in firsts(twins.folders[1] / "start").items() if row["secret"]},
    )
    print(*twins.script, sep="\n")

    report, _ = merge(here, there, take)
    assert there.read_bytes() == untouched
    after = firsts(here).values()
    for own, other in (before, before[::-1]):
        for id, (first, row) in own.items():
            now = [latest for key, latest in after if key == first]
            assert now or row["void"] == 2, f"{row} was lost"
            if not report.conflicts and not row["void"] and first not in dict(other.values()):
                assert any(not latest["void"] for latest in now) or row["type"] != "roll", f"{row} was struck out"
            if row["secret"] and not row["void"] and id not in hidden_before:
                assert any(latest["secret"] for latest in now), f"{row} came out"

    assert merge(here, there)[1] == 0
    assert merge(there, here)[0].conflicts == 0
    assert story(here) == story(there)
    assert sheets(here) == sheets(there)
    assert (merge(here, there)[1], merge(there, here)[1]) == (0, 0)

    # The other way round from the start, and then taken back and made again.
    merge(apart[1], apart[0], "this" if take == "other" else "other")
    assert sheets(apart[1]) == sheets(here)
    with Campaign.open(here) as campaign:
        campaign.undo()
    assert story(here) == was
    merge(here, there, take)
    assert sheets(here) == sheets(there)


@pytest.mark.parametrize(("rules", "seed"), HISTORIES[: 3 * SOAK])
def test_secrets_in_either_copy_change_no_byte_of_a_merged_campaign(wot, tiny, rules, seed):
    twins = part(wot, rules, seed, APART)
    for twin in (0, 1):
        assert twins.run(twin, "merge there --take this").status == 0
        for name in ("start", "there"):
            Path(name).unlink()
    first, second = outputs(twins, 0), outputs(twins, 1)
    assert [name for name in first if first[name] != second[name]] == [], "\n".join(twins.script)
    assert twins.run(0, "log") != twins.run(1, "log")


@pytest.mark.parametrize("seed", range(3 * SOAK))
def test_three_copies_that_keep_merging_end_as_one(wot, tiny, seed):
    twins = Twins(wot, "wot", seed)
    for line in OPENING:
        twins.step(line)
    playing, random = twins.folders[1] / "mist.wot", twins.random
    copies = [Path(shutil.copy(playing, playing.with_name(name))) for name in "abc"]
    for _ in range(8):
        shutil.copy(path := random.choice(copies), playing)
        twins.events["any"] = twins.events["roll"] = [(id, id) for id in range(2, twins.last_id(1) + 1)]
        for line in random.choices([line for line in PUBLIC if ";" not in line] + ["undo"] * 2, k=6):
            twins.step(line, twins=(1,))
        shutil.copy(playing, path)
        merge(*random.sample(copies, 2), random.choice(["this", "other"]))
    print(*twins.script, sep="\n")
    first, *others = copies
    for other in others:
        merge(first, other, "this")
    for other in others:
        assert merge(other, first)[0].conflicts == 0
        assert story(other) == story(first)
        assert merge(first, other)[1] == 0
