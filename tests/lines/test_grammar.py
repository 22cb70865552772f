"""The grammar of `wot play`."""

import pytest


@pytest.fixture
def table(wot, mist):
    mist.add_character("Rand al’Thor", {"Sword": 15, "Old Tongue": 4})
    mist.set_pools("party", "Health=12/12")
    mist.call("Climbing", 30)
    return wot


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "mara climb 35 65211 up the wall",
            {"character": "Mara", "difficulty": 35, "total": 27, "note": "up the wall"},
        ),
        ("jain 66521", {"character": "Jain", "trait": "Climbing", "difficulty": 30, "total": 40}),
        ("jain =34", {"total": 34, "dice": []}),
        ("mara +2 65211", {"total": 29, "modifier": 2}),
        ('mara -2 6 5 2 1 1 it\'s "fine"', {"total": 25, "note": 'it\'s "fine"'}),
        ("mara 6,5,2,1,1 3 guards watch", {"total": 27, "note": "3 guards watch"}),
        ('mara 65211 "stealth"', {"trait": "Climbing", "note": "stealth"}),
        ("rand al'thor old tongue 20 65211", {"character": "Rand al’Thor", "trait": "Old Tongue", "total": 19}),
        ("roll mara", {"source": "rolled"}),
        ("wot ROLL mara stealth 25 -1", {"source": "rolled", "modifier": -1, "trait": "Stealth"}),
        ("roll mara stealth +2 25 past the guard", {"difficulty": 25, "modifier": 2, "note": "past the guard"}),
        ("call climb 32 a smooth wall", {"trait": "Climbing", "difficulty": 32, "note": "a smooth wall"}),
        ("call 32 stealth", {"trait": "Stealth", "difficulty": 32, "note": None}),
        ("mara stealth vs 25 = 24", {"trait": "Stealth", "difficulty": 25, "total": 24}),
        ("jain health -3", {"text": "Jain: Health 12/12 → 9/12"}),
        ("roll mara 65211 at last", {"source": "typed", "note": "at last"}),
        ("roll mara --note up, isn't it --dice 65211", {"total": 27, "note": "up, isn't it"}),
        ("guard 25 65211 --npc --rating 10", {"character": "guard", "total": 25}),
        ("secret mara 65211", {"secret": True}),
        ("mara 65211 she finds a secret", {"secret": False, "note": "she finds a secret"}),
        ("jain health-3 an arrow", {"text": "Jain: Health 12/12 → 9/12", "note": "an arrow"}),
        ("party he=5", {"text": "Rand al’Thor: Health 12/12 → 5/12"}),
        ("note Rand al'Thor won't  say \"why\" # 5", {"text": "Rand al'Thor won't  say \"why\" # 5"}),
        ('note "Run," said Mara, "now"', {"text": '"Run," said Mara, "now"'}),
        ('note "Don\'t knock."', {"text": '"Don\'t knock."'}),
        ('scene "The old tower"', {"text": "The old tower"}),
        ('roll mara --note "Up," he says', {"note": '"Up," he says'}),
        ('roll mara --note "She climbs." --dice 65211', {"note": "She climbs."}),
        ("secret character add Lanfear\nreveal lanfear", {"text": "Lanfear joins", "secret": False}),
        ("note - a list -- or -5", {"text": "- a list -- or -5"}),
        ("note he lies --secret", {"text": "he lies", "secret": True}),
        ("note later --when 2031-03-06 19:30+01:00", {"text": "later", "time": "2031-03-06T19:30:00+01:00"}),
        ("--when 2031-01-01T10:00Z\nnote one\nnote two", {"time": "2031-01-01T10:00:00+00:00"}),
        ("session start The Tinker's cart --absent jain", {"text": "Session 2: The Tinker's cart (without Jain)"}),
        ("character add 'Min F' \"Old Tongue\"=3", {"text": "Min F joins: Old Tongue 3"}),
        ("# only a comment\n\n", {"type": "call"}),
    ],
)
def test_lines(table, line, expected):
    table.play(line)
    assert table.json("log")[-1].items() >= expected.items()


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("note the duke is the traitor secret", "\n  secret note "),
        ("note he is the traitor secret --session 1", "\n  secret note "),
        ("roll mara --note he lies secret --dice 65211", "\n  secret roll mara"),
        ("oppose mara climb 65211 11111 jain 22222", "65211 and also 11111"),
        ("oppose mara climb +1 +2 jain", "oppose Mara Climbing +3 Jain"),
        ("odds 12 tough", '"tough" is no difficulty'),
        ("note he lies --secrt", "No such option"),
        ("note he --secret lies to them", "in the middle"),
        ("mara climbng 30 65211", "Did you mean Climbing"),
        ("mara 6521", "4 dice"),
        ("mara 652111", "6 dice"),
        ("mara 65271", '"7"'),
        ("mara climb 8 6 5 2 1 1", '"8"'),
        ("Mara dives for cover", "note Mara dives for cover"),
        ("mara climb 30", "roll Mara Climbing vs 30"),
        ("mara 65211 stealth", "Mara rolls Stealth 9 vs 30"),
        ("mara 65211 --dice 11111", "dice twice"),
        ("mara climbing+1", "character set Mara Climbing+=1"),
        ("jain helth-3", "no pool"),
        ("jain 34", "Jain =34"),
        ("show mara", "character show"),
        ("character add Min Climbng=3", "looks like Climbing"),
        ("65211", "no character"),
        ("nte hello", "Did you mean note"),
        ("secret session start", "cannot be secret"),
        ("play", "does not run inside"),
    ],
)
def test_two_readings_are_refused(table, mist, line, reading):
    before = mist.last_id()
    result = table.run("play", line)
    assert result.status
    assert reading in result.err
    assert mist.last_id() == before


def test_a_character_named_like_a_command(table):
    table.play("character add Cost Climbing=9")
    assert "roll Cost" in table.fails("play", "Cost 65211")


def test_a_script_stops_at_its_first_bad_line_and_names_it(table):
    assert "line 3" in table.fails("play", "note one\n\nmara 65217\nnote two")
    assert table.json("log")[-1]["text"] == "one"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_scripts_as_editors_save_them(table, encoding):
    table("play", "note The café isn’t open.\r\nnote Nor is the château.\r\n".encode(encoding))
    assert [entry["text"] for entry in table.json("log")[-2:]] == ["The café isn’t open.", "Nor is the château."]
