"""A made-up game, from its rules file to its chronicle."""

import ast
import csv
import html
import json
import re
import shutil
import tomllib
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest

import wotcampaign
from tests.importers.samples import foundry_message, roll20_archive, roll20_block, roll20_script
from tests.rules import salt
from wotcampaign import Campaign, files

THROWS = list(product(range(1, 7), repeat=5))
SHEETS = {
    ("Ines", "Sail"): "Old Hand",
    ("Ines", "Steel"): "Salted",
    ("Odo", "Song"): "Legend",
    ("Odo", "Sail"): "Green",
}
OTHER_GAMES = re.compile(
    r"Dark One|\bPattern\b|\bShadow\b|Wheel of Time|Yes, (and|but)|No, (and|but)|\bT\d+\b|\b(Standard|Heroic|Body)\b|"
    r"(?i:\b(critical|catastroph\w*|near.miss\w*|strong.success\w*|mixed|(un)?trained|proficient|expert|skills?)\b)"
)


@cache
def counted(tier, need):
    return Counter(salt.outcome(tier, dice, need) for dice in THROWS)


@pytest.fixture
def saga(wot):
    """In session 1. Its rules file is gone, as it may be once a campaign has begun."""
    shutil.copy(salt.FILE, "ours.toml")
    assert "under the Salt and Iron rules" in wot("init saga.wot --name Saga --rules ours.toml")
    Path("ours.toml").unlink()
    wot("character add Ines 'Sail=old hand' Steel=Salted --player Kit")
    wot("character add Odo Song=Legend")
    wot("session start The reef")


@pytest.fixture
def rolls(saga):
    """Each as (name, tier, dice, difficulty)."""
    random, made = Random(2), []
    with Campaign.open("saga.wot") as campaign, campaign.action("play"):
        for dice in [(1,) * 5, (6,) * 5, *random.sample(THROWS, 28)]:
            (name, trait), tier = random.choice(list(SHEETS.items()))
            said, difficulty = random.choice([(None, 9), ("foul", 13), (11, 11)])
            campaign.roll(name, trait, said, dice="".join(map(str, dice)))
            made.append((name, tier, dice, difficulty))
        campaign.set_traits("Ines", "Steel+=1")
    return made


def logged(wot, *fields):
    return [tuple(moment[field] for field in fields) for moment in wot.json("log") if moment["type"] == "roll"]


def words_of(path):
    """What a reader meets: the text, and what is read aloud or shown on hovering."""
    page = path.read_text("utf-8")
    if path.suffix == ".md":
        return page
    page = re.sub(r"<(style|script)\b.*?</\1>", "", page.replace('\\"', '"'), flags=re.DOTALL)
    page = re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), page)
    spoken = re.findall(r'\b(?:aria-label|title|alt|content)="(.*?)"', page)
    return html.unescape(" ".join([re.sub(r"<.*?>", " ", page, flags=re.DOTALL), *spoken]))


@pytest.mark.parametrize(("who", "tier"), SHEETS.items())
def test_odds(wot, saga, who, tier):
    for said, need in (("", 9), ("foul", 13), ("11 --mod -2", 13)):
        assert wot.json(f"odds {' '.join(who)} {said}")["outcomes"] == counted(tier, need)
    heading, columns, row = wot(f"odds {' '.join(who)} foul").splitlines()
    assert (heading, columns.split()) == (f"{who[1]} vs Foul 13", ["succeeds", "clean", "messy", "wrecked"])
    assert row.startswith(f"{who[0]} {tier}")
    shown = [float(figure) for figure in re.findall(r"([\d.]+)%", row)]
    chances = [counted(tier, 13)[key] / 77.76 for key in ("success", "success", "mixed", "failure")]
    assert shown == pytest.approx(chances, abs=0.5)


def test_statistics(wot, rolls):
    assert logged(wot, "rating", "outcome") == [(roll[1], salt.outcome(*roll[1:])) for roll in rolls]
    characters = wot.json("stats")["characters"]
    assert [who["name"] for who in characters] == ["Ines", "Odo"]
    for who in characters:
        own = [roll[1:] for roll in rolls if roll[0] == who["name"]]
        assert who["outcomes"] == Counter(salt.outcome(*roll) for roll in own)
        expected = sum(counted(tier, need)["success"] for tier, _, need in own) / 7776
        assert who["expected_successes"] == pytest.approx(expected, abs=1e-4)
        surplus = variance = 0
        for tier, count in Counter(tier for tier, _, _ in own).items():
            sums = [sum(salt.KEPT[tier](dice)) for dice in THROWS]
            mean = sum(sums) / 7776
            surplus -= count * mean
            variance += count * sum((kept - mean) ** 2 for kept in sums) / 7776
        surplus += sum(sum(salt.KEPT[tier](dice)) for tier, dice, _ in own)
        assert who["luck_z"] == pytest.approx(surplus / variance**0.5, abs=1e-4)
    table = Counter(salt.outcome(*roll[1:]) for roll in rolls)
    assert "clean {success}; messy {mixed}; wrecked {failure}".format_map(table) in wot("stats")
    assert "The Drowned Bell 1; Fair Winds 1" in wot("stats")


def test_the_terminal_uses_its_words_and_no_other_games(wot, rolls):
    said = wot.play(
        *("call Sail foul", "ines 54321", "odo 11111", "odo 66666", "odds", "log", "replay", "state", "rules show"),
        *("stats", "stats --by trait", "stats --character Ines", "whatif omens=off", "session end"),
    )
    for words in ("Messy: Done, at a price.", "THE DROWNED BELL", "Something answers from below.", "Sail vs Foul 13"):
        assert words in said
    assert "calling" in (refusal := wot.fails("character set Ines Juggling=Green"))
    assert "Green, Salted, Old Hand or Legend" in wot.fails("character set Ines Sail=trained")
    assert not OTHER_GAMES.search(said + refusal)


def test_the_next_step_that_init_suggests_works(wot):
    suggested = re.search(r"Next: wot (.*), then", wot(["init", "saga.wot", "--rules", str(salt.FILE)]))[1]
    wot(suggested.replace("NAME", "Ines"))


def test_recaps_and_the_chronicle_use_its_words_and_no_other_games(wot, rolls):
    wot.play("recap", "recap --format md", "recap --gm -o gm.html", "chronicle")
    pages = {path.as_posix(): words_of(path) for path in Path().rglob("*") if path.suffix in (".html", ".md", ".js")}
    for name in ("session-1.html", "session-1.md", "gm.html", "chronicle/session-1.html", "chronicle/replay-1.js"):
        own = ("clean", "messy", "wrecked", "the drowned bell", "fair winds", "old hand", "foul 13")
        assert [words for words in own if words not in pages[name].lower()] == [], name
    assert "Old Hand" in pages["chronicle/character-ines.html"]
    assert {name: found[0] for name, page in pages.items() if (found := OTHER_GAMES.search(page))} == {}


def test_a_spreadsheet_comes_in_by_its_tiers_and_difficulties(wot, saga):
    rows = ["Ines,sail,,foul,65421", "Odo,Steel,old hand,Fair,32211", "Odo,Sail,,13,66666", "Odo,Song,salted,13,9"]
    Path("rolls.csv").write_text("\n".join(["character,trait,tier,target,dice", *rows, "Odo,Song,expert,9,12345"]))
    assert "Green, Salted, Old Hand or Legend" in wot.fails("import rolls.csv")
    wot("import rolls.csv --skip-bad")
    assert logged(wot, "rating", "difficulty", "total", "outcome") == [
        ("Old Hand", 13, 15, "success"),
        ("Old Hand", 9, 7, "mixed"),
        ("Green", 13, 18, "success"),
        ("Salted", 13, 9, "failure"),
    ]


def test_its_own_csv_comes_back_with_the_same_figures(wot, rolls):
    wot("export --gm -o rolls.csv")
    with Path("rolls.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["rating"], row["outcome"]) for row in csv.DictReader(file)]
    assert rows == [(roll[1], salt.outcome(*roll[1:])) for roll in rolls]
    wot(["init", "again.wot", "--rules", str(salt.FILE)])
    wot("-c again.wot import rolls.csv")
    first, second = (wot.json(f"-c {name}.wot stats") for name in ("saga", "again"))
    for key in ("rolls", "outcomes", "omens", "expected_successes", "luck_z", "faces"):
        assert first[key] == second[key]


@pytest.mark.parametrize("source", ["foundry", "roll20"])
def test_a_chat_logs_formulas_are_read_as_its_tiers(wot, saga, source):
    thrown = [("5d6kl3", 7), ("5d6kh2", 11), ("5d6kh3-2", 13), ("5d6", 18), ("5d6kh4", 17), ("5d6kl2", 3)]
    if source == "foundry":
        said = [foundry_message(total, "Ines", dice, "65421", total, label="Sail foul") for dice, total in thrown]
        Path("chat").write_text(json.dumps(said))
    else:
        said = [roll20_block("Ines", f"{dice} Sail foul", "65421", total) for dice, total in thrown]
        Path("chat").write_text(roll20_script(roll20_archive(*said)))
    assert not OTHER_GAMES.search(wot("import chat --dry-run"))
    report = wot.json("import chat")
    assert (report["imported"], report["skipped"]) == (4, 2)
    assert logged(wot, "trait", "rating", "modifier", "difficulty", "total", "outcome") == [
        ("Sail", "Green", 0, 13, 7, "failure"),
        ("Sail", "Salted", 0, 13, 11, "mixed"),
        ("Sail", "Old Hand", -2, 13, 13, "success"),
        ("Sail", "Legend", 0, 13, 18, "success"),
    ]


@pytest.mark.parametrize(
    ("rules", "domains", "rating", "settings"),
    [
        ("wot", None, "3", "bands=5,-3,-8 ties=fail idle_hours=0 Daunting=35"),
        ("tiers", None, "trained", "Standard=none"),
        ("tiers", "Wits,Grit", "trained", "bands=4,-2,-6 omens=decide Standard=12 Easy=none"),
        (str(salt.FILE), "Wits,Grit", "Salted", "bands=-1 omens=off ties=fail Fair=10 'Dead Calm=4'"),
    ],
    ids=["wot", "tiers with no name for its default", "tiers", "own"],
)
def test_exported_rules_start_the_same_game(wot, rules, domains, rating, settings):
    def game(name):
        trait = "Wits" if domains else "Body"
        wot(f"-c {name} character add Ines {trait}={rating}")
        targets = [*range(2, 36, 3), *([] if rules == "wot" else [None])]
        with Campaign.open(name) as campaign:
            odds = [campaign.odds("Ines", trait, target).json() for target in targets]
        return odds, [wot(f"-c {name} {command}") for command in ("rules show", "rules export", "character show Ines")]

    wot(["init", "first.wot", "--name", "Saga", "--rules", rules, *(["--domains", domains] if domains else [])])
    unchanged = wot("rules export")
    wot(f"rules set {settings}")
    wot("rules export -o out.toml")
    assert Path("out.toml").read_text("utf-8") != unchanged
    assert not domains or tomllib.loads(Path("out.toml").read_text("utf-8"))["domains"] == domains.split(",")
    wot("init second.wot --name Saga --rules out.toml")
    assert game("second.wot") == game("first.wot")


def test_a_log_carries_its_rules_with_it(wot, rolls):
    wot("rules set bands=-2")
    wot("export -o log.jsonl")
    wot("init again.wot --from log.jsonl")
    assert not list(Path().glob("*.toml"))
    for command in ("log", "state", "stats", "rules export", "odds Ines Sail", "roll Ines Sail foul --dice 54321"):
        assert wot(f"-c again.wot {command}") == wot(f"-c saga.wot {command}")
    assert "is sound" in wot("-c again.wot verify")


def test_a_file_that_takes_a_built_in_games_name_keeps_its_own_rules(wot):
    Path("ours.toml").write_text('name = "wot"\n' + salt.FILE.read_text("utf-8"), "utf-8")
    wot("init saga.wot --rules ours.toml")
    wot("character add Ines Sail=Salted")
    assert wot.json("odds Ines Sail")["outcomes"] == counted("Salted", 9)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('title = "Salt and Iron"', "", "title: it is missing"),
        ('"Salt and Iron"', '""', "title: .*at least 1 character"),
        ("trait_word", "trait_name", "trait_name: there is no such key"),
        ('["Sail", "Steel", "Song"]', '"Sail"', "domains: .*(list|array|brackets)"),
        ('"Song"]', '"sail"]', 'domains: "sail" is there twice'),
        ('rating = "Green"', 'rating = "Grey"', "default_rating: give Green, Salted, Old Hand or Legend"),
        ('default_rating = "Green"', "", "default_rating: give Green"),
        ('= "Fair"', '= "Calm"', "default_difficulty: give a number, Fair or Foul"),
        ("[tiers]", 'ties = "draw"\n[tiers]', "ties: .*succeed.*fail"),
        ("[tiers]", "idle_hours = -1\n[tiers]", "idle_hours: .*0"),
        ("[tiers]", 'automatic = "often"\n[tiers]', "automatic: "),
        ("[tiers]", 'house_rules = ["dice"]\n[tiers]', "house_rules.*bands.*ties"),
        ("[tiers]", 'difficulty_prefix = "#"\n[tiers]', "difficulty_prefix: .*letters"),
        ('"highest 2"', '"highest 6"', 'tiers.Salted: "highest 6" should be like "lowest 2"'),
        ('"highest 2"', "2", "tiers.Salted: "),
        ("Legend =", "12 =", 'tiers: "12" .*already means something else'),
        ("Foul = 13", 'Foul = "high"', "difficulties.Foul: .*(integer|number)"),
        ("Foul = 13", "Sail = 13", 'difficulties: "Sail" .*already means something else'),
        ("mixed =", "messy =", "outcomes.messy: the keys are critical, .*your own name goes in its label"),
        ('label = "Messy", ', "", "outcomes.mixed.label: it is missing"),
        ("margin = -3", "margin = 3", "outcomes.mixed.margin: it must be below that of success, which is 0"),
        (", margin = -3", "", "outcomes.mixed.margin: give the lowest margin"),
        ("margin = 0", "margin = 1", "outcomes.success.margin: success starts at 0"),
        ('"Wrecked"', '"Wrecked", margin = -9', "outcomes.failure.margin: the worst outcome takes all that is left"),
        ("success =", "near_miss =", "outcomes: give at least one that succeeds"),
        ('{ label = "Wrecked" }', '"Wrecked"', "outcomes.failure: (?!.*_Band)"),
        ('"decide"', '"always"', "omens.force: .*mark.*decide.*off"),
        ("five_sixes", "five_fives", "omens.five_fives: there is no such key"),
    ],
)
def test_a_mistake_is_refused_by_its_key_in_plain_words(wot, old, new, line):
    text = salt.FILE.read_text("utf-8")
    assert text.count(old) == 1
    Path("bad.toml").write_text(text.replace(old, new), "utf-8")
    heading, cause, hint = wot.fails("init saga.wot --rules bad.toml").splitlines()
    assert heading == "Error: The rules in bad.toml cannot be used:"
    assert re.match(line, cause.strip()), cause
    assert "wot rules export" in hint
    assert not Path("saga.wot").exists()


def test_a_file_that_is_missing_or_is_not_toml(wot):
    assert "tiers, wot or the name of a TOML file" in wot.fails("init saga.wot --rules bad.toml")
    Path("bad.toml").write_text("# Ours\ntitle = “Salt”", "utf-8")
    assert re.search(
        "bad.toml is not TOML.*line 2.*\n  title = “Salt”\n.*straight", wot.fails("init saga.wot --rules bad.toml")
    )
    assert not Path("saga.wot").exists()


def games_named_in(source):
    """The lines that compare something with a game's name, match on one, look one up, or list several."""

    def names(*nodes):
        return [node.value for node in nodes if isinstance(node, ast.Constant) and node.value in files.games()]

    def asks(node):
        match node:
            case ast.Compare(left=left, comparators=others):
                sides = [left, *others]
                # "wot" is the program's name too, which a typed word may be.
                typed = isinstance(left, ast.Name) and left.id == "word" and names(*others) == ["wot"]
                return not typed and names(*sides, *(part for side in sides for part in getattr(side, "elts", ())))
            case ast.MatchValue(value=value):
                return names(value)
            case ast.Call(func=ast.Name(id="built_in" | "read_rules"), args=arguments):
                return names(*arguments)
            case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts) | ast.Dict(keys=parts):
                return len(set(names(*parts))) > 1

    return [node.lineno for node in ast.walk(ast.parse(source)) if asks(node)]


def test_no_code_asks_which_game_it_is():
    sources = list(Path(wotcampaign.__file__).parent.rglob("*.py"))
    assert len(sources) > 100
    assert {path.name: lines for path in sources if (lines := games_named_in(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "sheets.rules == 'wot'",
        "name in ('tiers',)",
        "Choice(['wot', 'tiers'])",
        "{'wot': 1, 'tiers': 2}",
        "built_in('wot')",
        "match name:\n case 'tiers': pass",
    ],
)
def test_code_that_did_would_be_found(source):
    assert games_named_in(source)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"lowest 3"', '"all 5"', "tiers: list them from the worst"),
        ('"Steel"', '"Steel, cold"', 'domains: "Steel, cold" has a comma'),
        ("Foul =", "Ties =", 'difficulties: "ties" is the name of a house rule'),
        ('"Messy"', '"clean"', 'outcomes.mixed.label: "clean" is there twice'),
        ("trait_word", "traitword", "traitword: there is no such key. Did you mean trait_word?"),
    ],
)
def test_rules_that_would_mislead_at_the_table_are_refused(wot, old, new, said):
    text = salt.FILE.read_text("utf-8").replace(old, new)
    Path("bad.toml").write_text(text.replace('Legend = "all 5"', 'Legend = "lowest 4"'), "utf-8")
    assert said in wot.fails("init saga.wot --rules bad.toml")


def test_an_export_can_be_read_whatever_the_house_rules(wot):
    text = wot("rules export --rules wot").replace('"idle_hours"]', '"omens"]')
    Path("ours.toml").write_text(text, "utf-8")
    wot("init one.wot --rules ours.toml")
    wot("rules set omens=off")
    wot("rules export -o again.toml")
    wot("init two.wot --rules again.toml")
    assert "Outcomes, by margin: Strong success from 7, Success from 0" in wot("-c two.wot rules show")


def test_a_ruling_goes_by_the_games_own_words(saga, wot):
    wot("roll Ines Sail 66554")
    assert "Clean, Messy or Wrecked" in wot.fails("amend last --outcome dire --reason Storm")
    assert wot.json("amend last --outcome wreck --reason Storm")["outcome"] == "failure"


def test_a_tier_of_two_words_needs_no_quotes(saga, wot):
    assert "Sail Green → Old Hand" in wot("character set Odo Sail=Old Hand")
