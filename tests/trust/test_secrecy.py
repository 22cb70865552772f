"""The promise: every players' output depends on the public story alone, to the byte.

The live table has the same test in tests/web/test_secrets.py.
"""

import shutil
from pathlib import Path

import click
import pytest

from tests.trust import handouts
from tests.trust.soak import SOAK
from tests.trust.twins import PARTY, Twins
from wotcampaign.app.view import View
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.secrets import Redactor
from wotcampaign.campaign.sheets import Character
from wotcampaign.campaign.telling import Teller
from wotcampaign.cli.root import wot as root

HISTORIES = [(("wot", "tiers")[seed % 2], seed) for seed in range(4 * SOAK)] + [("salt", seed) for seed in range(SOAK)]
OPENING = [
    *(
        f"character add {name} Climbing={{rating}} Stealth={{rating2}} Lore={{rating}} --player P{name}"
        for name in PARTY
    ),
    "character add Bornhald Climbing={rating} --npc --description 'Backstage zealot'",
    "character pool Bornhald Backstage=4/4",
    "character item Bornhald 'Backstage key'",
    "character condition Bornhald 'Backstage limp=-1'",
    "character pool party Health=9/9",
    "character add Ghost Climbing={rating} --npc --known 'Backstage until it is met'",
    "session start The old tower",
]
PUBLIC = [
    *["roll {a} {trait} {difficulty} --dice {dice} --note 'tower {n}' {late}"] * 3,
    *["roll {a} {trait} --dice {dice}", "roll {a}", "roll {a} {trait} --sum 12", "roll party"] * 2,
    *["call {trait} {difficulty} --note 'tower {n}' {late}"] * 2,
    "roll Bornhald Climbing {difficulty} --dice {dice}",
    "roll Guard {trait} {difficulty} --npc --rating {rating}",
    "oppose {a} {trait} {dice} {b} {trait2} {dice2}",
    "roll Guard Climbing {difficulty} --npc --rating {rating} ; roll Guard Climbing {difficulty2}",
    "character add Wolf Climbing={rating} Health=4/4 --npc --count 2 ; roll wolves Climbing {difficulty}",
    "character known Bornhald A captain, {n}",
    "note Bornhald asks {a} about Fain, {n} --after {any}",
    "roll {a} {trait} {difficulty} --dice {dice} --after {any}",
    "character pool {a} Health-=1 --after {any}",
    "amend {roll} --after {any}",
    "amend {any} {call} --after {roll}",
    "character pool party Health=max",
    "session leave {a}",
    "session leave {a} ; session join {a}",
    "roll {a} {trait} {difficulty} --dice 66666 ; boon The tower opens, {n} --roll {new}",
    "roll {a} {trait} {difficulty} ; amend {new} --outcome {partly} --reason So ; cost A tower --yes --roll {new}",
    "prep add 'note The tower leans, {n}' ; prep play {last}",
    "call --close",
    "note The tower, {n} {late}",
    "scene Room {n}",
    "roll {a} {trait} {difficulty} --dice {dice} ; cost The tower shakes, {n} --roll {new}",
    "thread add A rumour, {n}",
    "thread resolve rumour It was true",
    "character set {a} {trait}+=1 {late}",
    "character set {a} {trait}={rating}",
    "character pool party Health-=2",
    "character item {a} Arrows+=3 --new {late}",
    "character item {a} Arrows-=1",
    "character condition {a} Wounded={effect}",
    "character condition {a} Wounded=none",
    "character add Newcomer{n} Climbing={rating}",
    "character rename {a} {a} the {n}th",
    "rules set ties=fail",
    "session start --absent {a}",
    "session end ; session start Evening {n}",
    "session summary The tower stood, {n}",
    "session split {any}",
    "amend {roll} --dice {dice}",
    "amend {roll} --character {a}",
    "amend {roll} --difficulty {difficulty}",
    "amend {roll} --outcome success --reason 'the tower {n}'",
    "amend {call} --difficulty {difficulty}",
    "amend {any} --session {session}",
    "void {any}",
    "void {any} ; restore {any}",
    "star {roll}",
    "hide {any}",
    "hide {any} ; reveal {any}",
    "roll {a} {trait} {difficulty} ; undo",
    "void {roll} ; undo ; redo",
]
# Only in the second twin. None of these feeds a public roll, because none is ever made with Lore.
ADDED = [
    *["roll {a} {trait} {difficulty} --dice {dice} --note 'tower plot' --secret {late}"] * 3,
    *["roll Fain Stealth {difficulty} --dice {dice} --note 'tower plot' {late}"] * 2,
    "roll Shade Lore {difficulty} --npc --rating {rating} --secret",
    "roll party Lore {difficulty} --secret",
    "oppose {a} Stealth Fain Stealth --secret",
    "call Lore {difficulty} --secret {late}",
    "call --close --secret",
    "note The tower plot --secret {late}",
    "scene The plot --secret",
    "cost The plot thickens --secret",
    "thread add A plot --secret",
    "thread resolve rumour A plot --secret",
    "character add Spy{n} Lore={rating} --player Pia --secret {late}",
    "character set Fain Stealth+=1",
    "character pool Fain Health=3/3",
    "character set {a} Lore+=1 --secret {late}",
    "character condition {a} Plot{n}={effect} --trait Lore --secret",
    "character condition {a} Plot{n}={effect} Plot{n}=none --secret",
    "character pool party Health-=1 --secret",
    "character item {a} Arrows+=2 Dagger --secret",
    "character describe {a} A plotter --secret",
    "character player {a} Pia --secret",
    "character rename {a} {a} the Plotter --secret",
    "character retire Bornhald --dead --secret",
    "character retire {a} --dead --secret ; character retire {a} --return --secret",
    "roll {a} {trait} {difficulty} --dice 66666 ; hide {new}",
    "note A slip of the plot ; star {new} ; hide {new}",
    "character item {a} Dagger --secret ; reveal {new} ; hide {new}",
    "note A plot --secret ; undo",
    "prep add 'note {a} and the Ghost plot' ; prep add 'scene The plot' ; prep move {last} 1 ; prep drop 1",
    "prep add 'secret note {a} finds the plot' ; prep play {last}",
    "prep add 'character add Plotter --npc --count 2' ; prep edit {last} note A plot",
    "prep add 'note The tower plot' ; prep play {last} ; undo",
    "note {a} meets the Ghost in the tower plot --secret --after {any}",
    "character set {a} Lore+=1 --secret --after {any}",
    "roll Guard Climbing {difficulty} --npc --rating {rating} --secret ; boon A plot --roll {new}",
    "character known Bornhald A plotter --secret",
    "session leave Fain",
    "amend {secret} --after {any}",
    "star {secret}",
    "void {secret}",
    "amend {secret} --note 'tower plot {n}'",
    "amend {secret} --session {session}",
]
# In both twins, with different values. These do feed public rolls, which are then veiled.
VARIED = [
    "call {trait} <{difficulty}|{difficulty2}> --note <one|other> --secret ; roll {a} {trait} ; roll {b} {trait}",
    "call {trait} <{difficulty}|{difficulty2}> --secret ; roll party {trait} ; amend {new} --difficulty <9|31>",
    "call {trait} <{difficulty}|{difficulty2}> --secret ; roll {a} {trait} --dice {dice} ; cost A price",
    "character set {a} {trait}=<{rating}|{rating2}> --secret {late}",
    "character set {a} {trait}+=<1|2> --secret ; amend {new} --value +=<3|-1> --regrade",
    "character condition {a} <Cursed|Blessed>{n}=<{effect}|{effect2}> --trait {trait} --secret",
    "character condition {a} Curse{n}=<{effect}|{effect2}> --secret ; oppose {a} {trait} {b} {trait2} ; void {new}",
]

# Each is also run with --json. The last words of some name a secret, to see that a refusal gives nothing away.
VIEWS = [
    "log --players",
    "log --players --last 3",
    "log --players --session 1 --character Mara",
    "log --players --character Shade",
    "state --players",
    "state --players --session 1",
    "state --players --at 9999",
    "stats --players",
    "stats --players --by session",
    "stats --players --session 1 --character Jain",
    "stats --players --character Fai",
    "search --players tower --limit 4",
    "search --players plot",
    "search --players ghost",
    "search --players captain",
    "odds --players",
    "odds --players party Lore 20",
    "odds --players Mara Climbing 20",
    "odds --players Fain Stealth 20",
    "diff --players s0",
    "character show --players Mara",
    "character show --players Plotter",
    "character show --players Jain",
    "character list --players",
    "character history --players Jain",
    "session list --players",
    "thread list --players",
    "replay",
]
FILES = ["export -o rolls.csv", "recap", "recap 1", "recap 1 --format md", "recap --format md", "chronicle"]
FILES += ["share -o shared", "share 1 -o shared --json"]


def outputs(twins, twin):
    past = [f"state --players --at {ids[twin]}" for ids in twins.moments[::7]]
    commands = [*VIEWS, *(f"{view} --json" for view in VIEWS), *FILES]
    said = {command: twins.run(twin, command) for command in commands}
    said |= {f"the past, {number}": twins.run(twin, command) for number, command in enumerate(past)}
    assert all(said[command].status == 0 for command in ("log --players", "replay", "chronicle", "recap", FILES[-2]))
    written = {str(path): path.read_bytes() for path in Path().rglob("*.*") if path.suffix != ".wot"}
    return said | written


def compare_handouts(twins):
    first, second = (
        handouts.of(twins.folders[twin] / "mist.wot", [ids[twin] for ids in twins.moments[::7]]) for twin in (0, 1)
    )
    differing = [name for name in first if first[name] != second[name]]
    assert not differing, "\n".join([f"A secret is handed out by {differing}, after:", *twins.script])
    telling = [name for name, value in second.items() if handouts.holds_an_npcs_sheet(value, "Backstage")]
    assert not telling, "\n".join([f"An NPC's sheet is handed out by {telling}, after:", *twins.script])


def play(wot, rules, seed, secrets, steps=60):
    twins = Twins(wot, rules, seed)
    for line in OPENING:
        twins.step(line)
        if secrets is ADDED and "Jain" in line:
            twins.step("character add Fain Stealth={rating} --player Pia --secret", twins=(1,))
    for _ in range(steps):
        twins.step(twins.random.choice(PUBLIC))
        if twins.random.random() < (0.6 if secrets is ADDED else 0.2):
            twins.step(twins.random.choice(secrets), twins=(1,) if secrets is ADDED else (0, 1))
    first, second = outputs(twins, 0), outputs(twins, 1)
    differing = [name for name in first | second if first.get(name) != second.get(name)]
    assert not differing, "\n".join([f"A secret shows in {differing}, after:", *twins.script])
    compare_handouts(twins)
    assert twins.run(0, "log") != twins.run(1, "log")
    assert len(twins.moments) > steps / 2
    assert twins.run(1, "verify").status == 0
    return twins


@pytest.mark.parametrize(("rules", "seed"), HISTORIES)
def test_adding_secrets_that_feed_no_public_roll_changes_no_byte(wot, tiny, rules, seed):
    play(wot, rules, seed, ADDED)


@pytest.mark.parametrize(("rules", "seed"), HISTORIES)
def test_changing_the_values_behind_a_veil_changes_no_byte(wot, tiny, rules, seed):
    twins = play(wot, rules, seed, VARIED)
    assert "[veiled]" in twins.run(0, "log").out


@pytest.mark.parametrize(("rules", "seed"), HISTORIES[: 2 * SOAK])
def test_a_chronicle_written_over_an_older_one_is_the_same_as_a_new_one(wot, rules, seed):
    twins = Twins(wot, rules, seed)
    for line in OPENING:
        twins.step(line)
    for turn in range(20):
        for line in (*twins.random.sample(PUBLIC, 2), twins.random.choice(["session start", "hide {any}"])):
            twins.step(line)
        twins.step(twins.random.choice(ADDED), twins=(1,))
        copy = "--gm" * (turn % 10 in (5, 6))
        assert twins.run(1, f"chronicle -o old {copy}").status == twins.run(1, f"chronicle -o new {copy}").status == 0
        old, new = ({path.name: path.read_bytes() for path in Path(site).iterdir()} for site in ("old", "new"))
        stale = [name for name in old | new if old.get(name) != new.get(name)]
        assert not stale, "\n".join([f"{stale} were kept, after:", *twins.script])
        shutil.rmtree("new")


def test_a_planted_leak_of_ids_is_caught(wot, tiny, monkeypatch):
    real = Teller.describe
    monkeypatch.setattr(
        Teller, "describe", lambda teller, entry, sheets, *_: real(teller, entry, sheets, f"e{entry.origin}")
    )
    with pytest.raises(AssertionError, match="A secret shows in"):
        play(wot, "wot", 0, ADDED, steps=10)


def test_a_planted_leak_of_a_veiled_result_is_caught(wot, tiny, monkeypatch):
    monkeypatch.setattr(Redactor, "is_veiled", lambda redactor, roll: False)
    with pytest.raises(AssertionError, match="A secret shows in"):
        play(wot, "wot", 0, VARIED, steps=20)


def show_npcs(teller, characters):
    return [who.renumbered(place) for place, who in enumerate(characters, 1)]


def keep_npcs_changes(redactor, entry, real=Redactor.redact):
    return entry if entry.event.type == "item_changed" and not redactor.is_secret(entry) else real(redactor, entry)


@pytest.mark.parametrize(
    ("owner", "name", "planted", "finding"),
    [
        (Roll, "ids", ("call", "uses", "escapes"), "A secret is handed out by .*'chapters'.*'snapshot'"),
        (Character, "renumbered", lambda who, id: who.copy(), "A secret is handed out by .*'state'"),
        (Teller, "characters", show_npcs, "An NPC's sheet is handed out by .*'state'"),
        (Redactor, "redact", keep_npcs_changes, "An NPC's sheet is handed out by .*'log'"),
    ],
    ids=["an id in an event", "an id on a sheet", "an NPC's sheet", "a change to an NPC's sheet"],
)
def test_a_planted_leak_in_a_view_is_caught(wot, monkeypatch, owner, name, planted, finding):
    twins = Twins(wot, "wot", 0)
    twins.step("note A plot --secret", twins=(1,))
    for line in [*OPENING, "roll Jain Climbing 30"]:
        twins.step(line)
    compare_handouts(twins)
    monkeypatch.setattr(owner, name, planted)
    with pytest.raises(AssertionError, match=finding):
        compare_handouts(twins)


def test_every_method_of_a_view_is_checked():
    assert set(handouts.QUESTIONS) == {name for name in vars(View) if not name.startswith("_")}


def test_every_command_with_a_players_output_is_checked():
    def commands(group, path=""):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            if isinstance(command, click.Group):
                yield from commands(command, f"{path}{name} ")
            elif {"players", "gm"} & {parameter.name for parameter in command.params}:
                yield path + name

    found = list(commands(root))
    assert len(found) > 10
    assert [name for name in found if not any(line.startswith(name) for line in VIEWS + FILES)] == []
