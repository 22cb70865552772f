"""Each kind of slip, over its spellings. The lines are seeded, and each is put together from parts."""

import re
from pathlib import Path
from random import Random

import pytest

from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order

LINES = 250
DASHES = ["-", "--", "–", "—", "−", "‑"]
SECRETS = ["Mara is a Darkfriend", "The cook lies", "the well is poisoned.", "3 guards wait inside", "Fain has it!"]
REMARKS = ["up the wall", "swearing loudly", "just in time", "with a grin"]
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


@pytest.fixture
def random():
    return Random(11)


def cased(random, words):
    return random.choice([str.lower, str.lower, str.upper, str.title, str.capitalize])(words)


def marked(random, text):
    """`text`, with a mark before it or after it."""
    word, dash = (
        cased(random, random.choice(["secret", "GM only", "gm-only", "private", "hidden"])),
        random.choice(DASHES),
    )
    wrapped = random.choice(["({})", "[{}]", "{{{}}}", "<{}>", "*{}*", "（{}）"]).format(word)
    first = [f"{word}: ", f"{word}:", f"{word} {dash} ", f"{word}{dash}", f"{wrapped} ", f"{word}, ", f"{word} "]
    last = [f" {wrapped}", f" {dash} {word}", f" {dash}{word}", f", {word}", f" {word}", f" {word}!", f" #{word}"]
    return random.choice(first) + text if random.random() < 0.5 else text + random.choice(last)


def dice(random):
    faces = random.choices("123456", k=5)
    between, (left, right) = random.choice(["", "", " ", ",", ", ", "-", "+"]), random.choice(["  ", "  ", "()", "[]"])
    typed = f"{left}{between.join(faces)}{right}".strip()
    return typed.translate(WIDE) if random.random() < 0.2 else typed, tuple(map(int, faces))


def shuffled(random, *parts):
    return " ".join(random.sample(parts, len(parts)))


def test_a_mark_hides_a_line_or_asks(wall, random):
    hidden = 0
    for _ in range(LINES * 3):
        command, rest = random.choice(
            [
                *((command, random.choice(SECRETS)) for command in ("note", "note", "scene", "thread add")),
                ("character describe mara", random.choice(SECRETS)),
                *(("jain 54321", "he sees the mark"), ("jain health-2", "poison"), ("roll", "mara bow 25")),
                *(("call", "notice 30"), ("character item mara", "Dagger"), ("character condition mara", "Cursed=-2")),
            ]
        )
        line = f"{command} {marked(random, rest)}" if random.random() < 0.7 else marked(random, f"{command} {rest}")
        tried = wall(line)
        assert all(moment.secret for moment in tried.moments), line
        assert tried.error or tried.moments or tried.readings[0].meaning.startswith("Secret."), line
        hidden += bool(tried.moments)
    assert hidden > LINES * 2


def test_so_does_one_in_the_shell_or_in_a_form(wall, wot, random):
    for _ in range(LINES // 2):
        text = marked(random, random.choice(SECRETS))
        name, fields = random.choice(
            [("note", {"text": text}), ("scene", {"title": text}), ("roll", {"words": "Mara", "note": text})]
        )
        tried = wall.tried(Order.from_form(LOGGING, name, fields))
        assert tried.readings or tried.moments[0].secret, text
        wot.run(["note", *([text] if random.random() < 0.5 else text.split())])
    assert len(wot.json("log")) > LINES // 4
    assert not [moment for moment in wot.json("log --players") if moment["type"] == "note"]


def test_the_same_words_in_a_sentence_are_prose(wall, random):
    for _ in range(LINES):
        who = random.choice(["She", "Mara", "The old miller", "they"])
        does = random.choice(
            [
                f"finds {random.choice(['a', 'the', 'his'])} {random.choice(['secret', 'hidden', 'private'])} door",
                f"{random.choice(['stay', 'remains', 'is well', 'was'])} hidden",
                f"tells Jain {random.choice(['a', 'her', 'a terrible', 'the family'])} secret",
                random.choice(
                    ["speaks in private", "keeps it secret", "has it hidden in a boot", "guards the secrets"]
                ),
            ]
        )
        text = f"{who} {does}{random.choice(['', '.', ', and leaves.'])}"
        assert [(moment.text, moment.secret) for moment in wall(f"note {text}").moments] == [(text, False)]


def test_quotes_make_text_and_so_does_the_api(wall, random):
    for _ in range(LINES // 5):
        text = marked(random, "the cook lies").rstrip("!")
        assert [(moment.text, moment.secret) for moment in wall(f'note "{text}"').moments] == [(text, False)]
        assert [(m.note, m.secret) for m in wall(f'mara 54321 "{text} vs 25"').moments] == [(f"{text} vs 25", False)]
        assert (moment := wall.campaign.note(text).moment).text == text and not moment.secret


def test_a_difficulty_is_applied_or_asked_about(wall, random):
    for _ in range(LINES):
        number, (typed, faces) = random.choice([18, 22, 25, 27, 33, 41]), dice(random)
        word = cased(random, random.choice(["vs", "vs.", "v", "against", "difficulty", "diff", "dc", "tn", "target"]))
        difficulty = random.choice([f"{word} {number}", f"{word}: {number}", f"({word} {number})", f"T{number}"])
        line = "mara " + shuffled(random, typed, difficulty, *random.sample(REMARKS, random.randrange(2)))
        first = wall.outcomes(line)[0].roll
        assert (first.difficulty, first.dice) == (number, faces), line


def test_a_modifier_is_applied_or_asked_about(wall, random):
    for _ in range(LINES):
        size, sign, (typed, faces) = random.randint(1, 4), random.choice([1, -1]), dice(random)
        symbol, word = ("+", "plus") if sign > 0 else (random.choice(DASHES[2:] + ["-"] * 3), "minus")
        spellings = [f"{symbol}{size}", f"{word} {size}", f"{word} {['one', 'two', 'three', 'four'][size - 1]}"]
        modifier = random.choice(["{}", "at {}", "with {}", "({})", "mod {}", "{} modifier"]).format(
            random.choice(spellings)
        )
        line = "mara " + shuffled(random, typed, modifier, *random.sample(REMARKS, random.randrange(2)))
        rolls = [(tried.moments[0].roll.modifier, tried.roll.dice) for tried in wall.outcomes(line)]
        assert (sign * size, faces) in rolls, line


def test_another_trait_is_applied_or_asked_about(wall, random):
    for _ in range(LINES):
        trait = random.choice(["Bow", "Stealth", "Notice"])
        words = random.choice(["{}", "with her {}", "using {}", "on {}", "({})", "{} check", "but it is {} now"])
        line = "mara " + shuffled(
            random, dice(random)[0], words.format(cased(random, trait)), *["vs 25"] * random.randrange(2)
        )
        assert trait in [tried.roll.trait for tried in wall.outcomes(line)], line


def test_every_characters_change_is_made(wall, random):
    spellings = [
        "health-{}",
        "health -{}",
        "health - {}",
        "Health-={}",
        "-{} health",
        "hp–{}",
        "loses {} health",
        "takes {} damage",
    ]
    for _ in range(LINES):
        losses = {name: random.randint(1, 7) for name in random.sample(["Mara", "Jain", "Ysane"], random.randint(2, 3))}
        clauses = [f"{cased(random, name)} {random.choice(spellings).format(loss)}" for name, loss in losses.items()]
        line = random.choice([" ", ", ", "; ", " and "]).join(clauses) + random.choice(["", " from the rockfall"])
        assert {moment.character: -moment.event.by for moment in wall(line).moments} == losses, line


def test_a_number_alone_is_never_guessed_at(wall, random):
    for _ in range(LINES // 5):
        number = random.randint(17, 30)
        line = f"mara {random.choice(['', 'climb ', 'rolled ', 'got a '])}{number}"
        assert {("sum", number), ("total", number)} <= {
            tried.roll.throw[::2] for tried in wall.outcomes(line) if tried.roll.throw
        }
        said = random.choice(["sum {}", "--sum {}", "sum={}", "a sum of {}", "{} on the dice"]).format(number)
        assert wall(f"mara {said}").roll.sum == number


def test_the_published_wording_of_a_call(ford, random):
    for _ in range(LINES // 2):
        name, number = random.choice([("Easy", 8), ("Standard", 11), ("Hard", 14), ("Legendary", 20)])
        target = cased(random, random.choice([name, f"T{number}", f"{name} (T{number})"])) + "+" * (number == 20)
        domain = random.choice(["Body", "Mind", "Wilds"])
        words = random.choice(["{0}, roll {1}", "roll {1}, {0}", "{1} {0}", "{1} vs {0}"]).format(
            target, cased(random, domain)
        )
        call = ford(f"call {words}".replace(")+", ")")).moments[0]
        assert (call.event.trait, call.event.difficulty, call.note) == (domain, number, None), words


def test_a_tier_step_is_for_one_roll(ford, random):
    spellings = {
        1: ["+1tier", "+1 tier", "one tier up", "up a tier", "tier +1"],
        -1: ["-1tier", "a tier down", "–1 tier"],
    }
    for _ in range(LINES // 2):
        steps = random.choice([1, -1])
        line = "bran body hard " + shuffled(random, random.choice(spellings[steps]), dice(random)[0])
        assert (ford(line).roll.rating, ford(line).roll.difficulty) == (
            {1: "proficient", -1: "untrained"}[steps],
            14,
        ), line


def test_a_name_needs_no_quotes(wall, random):
    names = ["Trolloc 2", "Trolloc 12", "The Grey Shepherd", "Rand al’Thor", "Old Tom"]
    for name in names:
        wall.campaign.add_character(name, {"Sword": 9}, npc=True)
        wall.campaign.set_pools(name, "Health=5/5")
    lines = ["{} sword 25 65421", "{} health-2", "oppose jain sword 54332 {} sword 44321", "character retire {} --dead"]
    lines += ["character pool {} Health-=1", "character item {} Axe", "jain health-1 {} health-1", "roll {} sword 20"]
    for _ in range(LINES // 2):
        line = random.choice(lines).format(cased(random, name := random.choice(names)))
        assert name in [moment.character for moment in wall(line).moments], line


def test_no_start_of_a_secret_name_is_completed_in_public(wall, random):
    wall.campaign.add_character("Fade", {"Shadowwalk": 25}, npc=True, secret=True)
    wall.campaign.set_traits("Mara", "Wolfspeech=9", secret=True)
    wall.campaign.set_pools("Mara", "Taint=3", secret=True)
    wall.campaign.roll("Mara", dice="65211")
    lines = ["call {} 30", "mara {} 30 65211", "character condition jain Dazed=-1 --trait {}", "mara {}=4", "jain {}+1"]
    lines += ["amend last --trait {}", "roll guard {} 20 --npc --rating 5", "oppose jain sword mara {}"]
    for _ in range(LINES):
        name = random.choice(["Shadowwalk", "Wolfspeech", "Taint"])
        line = random.choice(lines).format(name[: random.randint(3, len(name) - 1)].lower())
        assert not [moment for moment in wall(line).moments if name in moment.text and not moment.secret], line
    assert wall("secret call shadow 30").moments[0].text == "Shadowwalk vs 30"
    assert wall("fade shadow 30 65211").moments[0].secret


def test_whatever_is_typed_each_reading_offered_can_be_typed_too(wall, ford, random):
    words = re.findall(
        r"\S+", "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("corpus/*")))
    )
    words = [word.strip('",') for word in words if ":" not in word[:-1] and "{" not in word]
    offered = 0
    for _ in range(LINES * 4):
        table, name = random.choice([(wall, "mara"), (wall, "jain"), (ford, "kes")])
        parts = [*random.choices(words, k=random.randint(1, 4)), *[dice(random)[0]] * random.randrange(2)]
        line = random.choice(["", "", "", "roll ", "group ", "call ", "note "]) + f"{name} {shuffled(random, *parts)}"
        for reading in table(line).readings:
            offered += 1
            assert table(reading.order.line()).moments == table.tried(reading.order).moments != (), (
                line,
                reading.order.line(),
            )
    assert offered > LINES
