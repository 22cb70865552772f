"""A recap is fair to every player, and its figures agree with its own list of rolls."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.reports.tales import NAMES, RATINGS, TARGETS, TRAITS, begin, tale
from tests.reports.test_recap import page, words

SIDES = {"uccess": 2, "Near miss": -1, "Catastroph": -3, "ailure": -2}


def evening(path, rules, seed):
    """Random dice, with rulings, veils, automatic results, rolls with no difficulty and an NPC among them."""
    chance, campaign, trait = Random(seed), begin(path, rules), TRAITS[rules][0]
    with campaign.action("evening"):
        for name in NAMES:
            campaign.add_character(name, {trait: chance.choice(RATINGS[rules])})
        campaign.start_session()
        for _ in range(chance.choice([2, 5, 12, 40])):
            name, target = chance.choice(NAMES), chance.choice(TARGETS[rules])
            dice = chance.choices([[chance.randint(1, 6) for _ in range(5)], "11111", "66666"], [60, 1, 1])[0]
            match chance.randrange(12):
                case 0:
                    campaign.call(trait, target, secret=True)
                    campaign.roll(name, trait, dice=dice)
                    campaign.close_call(secret=True)
                case 1:
                    id = campaign.roll(name, trait, target, dice=dice).moment.id
                    campaign.amend(id, outcome=chance.choice(["success", "failure", "critical"]), reason="so be it")
                case 2:
                    campaign.roll(name, trait, chance.choice([2, 70]), dice=dice)
                case 3:
                    campaign.amend(campaign.roll(name, trait, target, dice=dice).moment.id, difficulty="none")
                case 4:
                    campaign.roll("A guard", trait, target, npc=True, rating=RATINGS[rules][1], dice=dice)
                case _:
                    campaign.roll(name, trait, target, dice=dice)
    return campaign


def listed(recap):
    """The roll list as a reader has it: by anchor, who rolled, the result, and the small print."""
    rows = {}
    for row in recap.css(".roll-list tbody tr"):
        link, result = row.css_first("a"), row.css_first(".result")
        rows[link.attributes["href"]] = link.text(), result.text(deep=False).strip(), "".join(words(result, "small"))
    return rows


def side(result):
    if "eyes" in result or "Pattern" in result:
        return 4 if "Pattern" in result else -4
    return next((rank for word, rank in SIDES.items() if word in result), 0)


@pytest.mark.parametrize("rules", TRAITS)
@pytest.mark.parametrize("seed", range(20))
def test_random_evenings(tmp_path, rules, seed):
    with evening(tmp_path / "a.wot", rules, seed) as campaign:
        recap = page(campaign)
        rolls = {f"#{moment.anchor}": moment.roll for moment in campaign.log(1, players=True) if moment.roll}
    rows = listed(recap)

    def check_extremes(shown, anchors):
        """No roll ended better than the best, or as well against longer odds; and likewise for the worst."""
        thrown = [key for key in anchors if rolls[key].total is not None or rolls[key].omen] or anchors
        for word, sign in (("best", 1), ("worst", -1)):
            [chosen] = [key for label, key in shown if word in label.lower()]
            furthest = max(sign * side(rows[key][1]) for key in thrown)
            rivals = [key for key in thrown if sign * side(rows[key][1]) == furthest]
            assert chosen in rivals
            odds = min((rolls[key].rarity or 7776 for key in rivals if not rolls[key].ruled), default=7776)
            if furthest in (2, 3) and odds < (7776 / 5 if sign > 0 else 7776):
                assert rolls[chosen].rarity <= odds
        assert len({key for _, key in shown}) == min(2, len(thrown))

    labelled = recap.css("#highlights li:has(h3)")
    shown = [(item.css_first("h3").text(), item.css_first(".where").attributes["href"]) for item in labelled]
    check_extremes(shown, [key for key in rows if not rolls[key].npc])
    assert words(recap, "#sheets .sheet-name") == list(NAMES)
    for name, card in zip(NAMES, recap.css("#sheets .sheet"), strict=True):
        if own := [key for key in rows if rows[key][0] == name]:
            check_extremes([(a.css_first("b").text(), a.attributes["href"]) for a in card.css(".own-moment")], own)
        assert (words(card, ".own-luck") == ["No rolls tonight."]) == (not own)

    named = Counter()
    for group in recap.css(".roll-call div"):
        for name, times in re.findall(r"([^,×]+)(?:×(\d+))?", group.css_first("dd").text()):
            named[group.css_first("dt").text(), name.strip()] = int(times or 1)
    results = [(result.split(": ")[-1], name) for name, result, _ in rows.values()]
    assert named == Counter(pair for pair in results if re.match("Critical|Catastroph", pair[0]))

    def check_figures(own, total, successes, remark):
        def left_out(noun):
            return int((re.search(rf"(\d+) {noun}", remark) or "00")[1])

        graded = [row for row in own if not re.search("Automatic|Veiled|^–$|^(The Dark|Guided)[^:]*$", row[1])]
        graded = [row for row in graded if row not in [rows[key] for key in rows if rolls[key].automatic]]
        assert total == len(own)
        assert successes == sum("uccess" in (print_ or result) for _, result, print_ in graded)
        assert left_out("ruled") == sum(print_.startswith("by ruling") for *_, print_ in own)
        assert left_out("veiled") == sum("Veiled" in result for _, result, _ in own)
        assert left_out("automatic") + left_out("veiled") + left_out("rolls? with no") == len(own) - len(graded)
        told = re.search(r"the story has (\d+)", remark)
        assert (int(told[1]) if told else successes) == sum("uccess" in result for _, result, _ in own)
        return len(graded)

    for figures in recap.css(".figure-table tbody"):
        name, total, tries, _, remark = words(figures, "th, td")
        successes, graded = map(int, tries.replace("–", "0 of 0").split(" of "))
        assert check_figures([row for row in rows.values() if row[0] == name], int(total), successes, remark) == graded
    total, successes, *_ = *words(recap, ".totals dd"), 0
    check_figures(list(rows.values()), int(total), int(successes), words(recap, ".overall")[0])


def extremes(campaign):
    return words(page(campaign), "#highlights .extreme .aside")


def test_when_nobody_fails_the_strongest_success_is_not_the_worst(mist):
    mist.roll("Jain", "Climbing", 25, dice="33421", note="strong")
    mist.roll("Mara", "Climbing", 25, dice="43421", note="narrow")
    assert extremes(mist) == ["strong", "narrow"]


def test_a_catastrophe_is_worse_than_any_failure_and_a_kind_ruling_costs_no_honour(vale):
    vale.roll("Bran", "Body", 20, dice="11234", note="catastrophe")
    vale.roll("Ysolde", "Body", 13, dice="11223", note="unlikely failure")
    vale.roll("Ysolde", "Body", 11, dice="66554", note="routine crit")
    runes = vale.roll("Bran", "Body", 17, dice="66554", note="long odds").moment.id
    assert extremes(vale) == ["long odds", "catastrophe"]
    vale.amend(runes, outcome="critical", reason="well played")
    assert extremes(vale) == ["long odds", "catastrophe"]


def test_a_contest_is_won_and_lost_whatever_its_dice(wot, mist):
    wot("oppose Jain Climbing 12221 Mara Climbing 33332")
    assert words(page(mist), "#highlights .roll-head b") == ["Jain", "Mara"]
    assert extremes(mist) == ["Jain beats Mara, 28 to 26"] * 2


def test_an_address_can_be_tapped_and_reaches_the_message(wot, mist):
    mist.note("The map is at https://example.com/a_b_c?x=1&y=2.")
    wot("session summary '[Vote](https://example.com/v) for next week'")
    assert page(mist).css_first("#story .prose a").attributes["href"] == "https://example.com/a_b_c?x=1&y=2"
    wot("share")
    assert "Vote (https://example.com/v) for next week" in Path("session-1.txt").read_text("utf-8")


def test_a_card_says_what_changed_or_that_nothing_did(mist):
    mist.set_items("Mara", "Sword")
    mist.start_session()
    mist.roll("Mara", "Climbing", 30, dice="65421")
    mist.roll("Mara", "Stealth", 25, dice="11213", note="wakes the dog")
    mist.set_items("Mara", "Sword=0")
    jain, mara = (recap := page(mist)).css("#sheets .sheet")
    assert words(jain, ".own-luck, .small-print") == ["No rolls tonight.", "Nothing changed on the sheet."]
    assert words(mara, ".own-moment") == [
        "Moment of the night wakes the dog Failure Worst: Stealth 9 vs 25",
        "Success Best: Climbing 12 vs 30",
    ]
    assert words(mara, ".changes dt, .changes dd") == ["Sword", "gone"]
    assert words(recap, ".gist") == ["2 rolls, with 1 success."]
    assert "- **Mara:** parted with Sword\n" in mist.recap(format="md").text
    assert "On average, the chance of one was 60%." in recap.body.text()


def test_anyone_who_has_rolled_has_finest_and_darkest_hours(mist, tmp_path):
    mist.start_session()
    mist.set_traits("Jain", "Climbing+=1")
    for kept in (19, 22, 20):
        mist.roll("Jain", "Climbing", 30, sum=kept, note=f"a sum of {kept}")
    mist.chronicle(tmp_path / "site")
    own = LexborHTMLParser((tmp_path / "site/character-jain.html").read_text("utf-8"))
    hours = {part.css_first("h2").text(): words(part, ".aside") for part in own.css("section:has(.highlights)")}
    assert hours == {"Finest hours": ["a sum of 22"], "Darkest hours": ["a sum of 19"]}
    assert words(own, ".overall")[0].startswith("A little lucky: only 1 campaign in 9 has dice this high")
    assert words(own, ".growth li:last-child > *") == ["Session 2", "Climbing 20 → 21"]


@pytest.mark.parametrize(("setting", "omens"), [("mark", ["The Dark One’s eyes"] * 2), ("off", [])])
def test_the_faces_of_a_veiled_roll_tell_its_omen(vale, setting, omens):
    vale.set_rules(f"omens={setting}")
    vale.call("Body", 11, secret=True)
    vale.roll("Bran", dice="11111")
    vale.roll("Ysolde", "Mind", 11, dice="11111")
    story = page(vale).css_first("#story")
    assert words(story, ".omen-name") == omens
    assert words(page(vale), ".gist") == ["2 rolls, with 0 successes and 1 veiled result."]
    assert words(story, ".verdict")[0] == "Result veiled"
    assert [len(card.css(".tag")) for card in story.css(".omen")] == [1, 0][: len(omens)]  # only one is the first


def test_catastrophes_and_rare_crits_never_fold(vale):
    with vale.action("a long night"):
        for _ in range(8):
            for name, target, dice in [("Bran", 11, "66612"), ("Bran", 20, "11221"), *[("Ysolde", 11, "66554")] * 14]:
                vale.roll(name, "Body", target, dice=dice)
    recap = page(vale)
    assert len(recap.css(".flurry .roll")) > 100
    assert set(words(recap, ".flurry .roll-head b")) == {"Ysolde"}
    assert words(recap, ".roll-call dd") == ["Bran ×8, Ysolde ×112", "Bran ×8"]


def test_the_gms_copy_marks_every_secret_and_what_is_read_aloud_has_none(tmp_path):
    with tale(tmp_path / "tale.wot", "wot", rolls=2) as campaign:
        campaign.start_session()
        campaign.note("They rest.")
        campaign.scene("Hush hall", secret=True)
        campaign.roll("Jain", "Climbing", 33, dice="66666", note="hush", secret=True)
        campaign.note("Hush, the last word.", secret=True)
        campaign.set_items("Jain", "Hushknife", new=True, secret=True)
        campaign.set_conditions("Jain", "Hushed=-1", secret=True)
        campaign.add_character("Hushfoot", secret=True)
        campaign.start_session()
        campaign.chronicle(site := tmp_path / "site", gm=True)
        alone, markdown = page(campaign, gm=True), campaign.recap(4, format="md", gm=True).text
    pages = {path.stem: LexborHTMLParser(path.read_text("utf-8")) for path in site.glob("*.html")}
    assert (
        words(alone, ".previously") == words(pages["session-5"], ".previously") == ["Previously · Session 4 They rest."]
    )
    assert "ush" not in pages["index"].css_first("#sessions").text()
    for name, part in (("index", "#company"), ("session-4", "#sheets, .cast"), ("character-jain", ".lone-sheet")):
        facts = [fact for node in pages[name].css(part) for fact in words(node, "li, dt, .sheet-head")]
        assert len(marked := [fact for fact in facts if "Secret" in fact]) >= 2
        assert marked == [fact for fact in facts if "Hush" in fact], name
    assert "gained Hushknife Secret · gained Hushed (-1) Secret" in words(pages["character-jain"], ".growth p")
    assert [line for line in markdown.splitlines() if "Hush" in line and "ecret" not in line] == [
        "Hush, the last word."
    ]
    assert 'Hushknife <span class=\\"tag tag-secret' in (site / "replay-5.js").read_text("utf-8")


def test_a_pack_is_not_mourned_and_someone_with_a_number_in_their_name_is(wot, mist):
    wot.play("character add Trolloc --npc --count 3", "character add 'Agent 47'", "session start The ford")
    wot.play("character retire trollocs --dead", "character retire 'Agent 47' --dead")
    wot("recap -o recap.html")
    page = LexborHTMLParser(Path("recap.html").read_text("utf-8"))
    assert [found.text() for found in page.css(".farewell .long-odds")] == ["Agent 47 dies"]
    assert page.css_first(".gist").text() == "Agent 47 dies."
    assert "Trolloc 3 dies" in page.css_first("#story").text()
