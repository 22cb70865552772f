import json
from pathlib import Path

import pytest

from tests.importers import samples
from tests.importers.samples import EVENING, foundry_message, foundry_roll, rendered_block, rendered_inline
from wotcampaign.campaign.imports import BREAK, Formula
from wotcampaign.errors import CampaignError
from wotcampaign.importers.chat import OTHER_DICE, OTHER_FORMULA
from wotcampaign.importers.reading import GET_JSON


def lines(*messages):
    return "".join(json.dumps(message) + "\n" for message in messages)


def told(records):
    return [(r.speaker, "".join(map(str, r.dice)), r.note and r.note.replace(BREAK, " "), r.secret) for r in records]


@pytest.mark.parametrize(
    "formulas, total, keeps, added",
    [
        (("5d6", "{5d6}", "5D6[Body]"), 18, range(5), ()),
        (("5d6 + 12", "12+5d6", "(5d6) + (12)", "5d6+12 - up the wall"), 30, range(5), (12,)),
        (("5d6 + 12 - 2", "5d6 + 12 + -2", "5d6+12+(-2)"), 28, range(5), (12, -2)),
        (("5d6kh3", "5d6k3", "5d6dl2", "5d6d2"), 15, range(2, 5), ()),
        (("5d6kh4", "5d6dl", "5d6d"), 17, range(1, 5), ()),
        (("5d6kl3", "5d6dh2"), 7, range(3), ()),
        (("5d6kl2 + 1", "5d6dh3+1"), 4, range(2), (1,)),
    ],
)
def test_formulas(read, formulas, total, keeps, added):
    records, _ = read(json.dumps([foundry_message(f, formula=f, faces="65421", total=total) for f in formulas]))
    assert [record.formula for record in records] == [Formula(keeps, added)] * len(formulas)


def test_other_dice_and_formulas_are_skipped_and_counted(read):
    formulas = ["1d20 + 5", "15d6", "5d66", "5d3", "5d6x", "5d6 * 2", "5d6 + 1d4", "-5d6", "{5d6,1d6}", "5d6 - (1 + 2)"]
    records, findings = read(json.dumps([foundry_message(f, formula=f, total=15) for f in formulas]))
    assert not records and not findings.bad
    assert findings.skipped == {OTHER_DICE: 4, OTHER_FORMULA: 6}


def test_a_total_that_the_dice_do_not_make_is_a_bad_row(read):
    records, findings = read(lines(foundry_message(1), foundry_message(2, total=31), foundry_message(3, faces="65277")))
    assert len(records) == 1
    assert str(findings.bad[0]) == 'rolls.txt, line 2: "5d6 + 12" has the total 31, but its dice make 27.'
    assert "6 5 2 7 7" in findings.bad[1].cause


def test_every_foundry_container_gives_the_same_records(read, tmp_path):
    messages = [foundry_message(1, label="<b>Climbing</b> vs&nbsp;30"), foundry_message(2, "Jain", whisper=["gm"])]
    (folder := tmp_path / "unpacked").mkdir()
    for message in messages:
        (folder / f"{message['_id']}.json").write_text(json.dumps(message, indent=2))
    old = [{**message, "roll": message["rolls"][0], "rolls": None} for message in messages]
    forms = [json.dumps(messages), json.dumps({"data": {}, "messages": messages}), lines(*old), folder]
    first, *others = ([record._replace(where=None) for record in read(form)[0]] for form in forms)
    assert told(first) == [("Mara", "65211", "Climbing vs 30", False), ("Jain", "65211", None, True)]
    assert first[0].time.timestamp() * 1000 == EVENING
    assert others == [first] * 3


def test_a_database_is_a_journal(read):
    deleted, index = {"$$deleted": True, "_id": "message2"}, {"$$indexCreated": {"fieldName": "timestamp"}}
    records, findings = read(
        lines(foundry_message(1), foundry_message(2), index, foundry_message(1, blind=True), deleted)
    )
    assert told(records) == [("Mara", "65211", None, True)] and not findings.bad


def test_dice_are_found_wherever_a_version_keeps_them(read):
    plain = foundry_roll("(5d6) + 12", "65211", 27)
    bracketed, pooled = (
        {**plain, "dice": plain["terms"], "terms": [15, "+", 12]},
        {**plain, "terms": [{"rolls": [plain]}]},
    )
    records, _ = read(json.dumps(foundry_message(1, "", rolls=[bracketed, pooled])))
    assert told(records) == [("user1", "65211", None, False)] * 2
    assert records[0].key != records[1].key


def test_foundry_inline_rolls_and_words_for_the_gm(read):
    inline = samples.foundry_inline("5d6 + 9", "12344", 23)
    records, _ = read(
        lines(
            foundry_message(1, rolls=[], content=f"Stealth vs 25 {inline} then Lore {inline}"),
            foundry_message(2, rolls=[], content=f'<section class="secret">The spy {inline}</section>'),
            foundry_message(3, label='Lore <span data-visibility="gm">vs 40</span>'),
        )
    )
    assert [(record.note, record.secret) for record in records] == [
        *(("Stealth vs 25", False), ("then Lore", False), ("The spy", True), ("Lore", False))
    ]


def test_leveldb_and_the_text_export_say_how_to_get_json(read, tmp_path):
    (folder := tmp_path / "messages").mkdir()
    (folder / "CURRENT").write_text("MANIFEST-000002\n")
    for unusable in (folder, tmp_path, folder / "CURRENT", "[3/9/2024, 7:00:00 PM] Mara\n27\n5d6 + 12 = 15 + 12 = 27"):
        with pytest.raises(CampaignError) as refusal:
            read(unusable)
        assert "game.messages" in refusal.value.hint
    (tmp_path / "messages.db").write_text(lines(foundry_message(1)))
    assert "later rolls" in read(tmp_path / "messages.db")[1].remarks[0]


ARCHIVE = samples.roll20_archive(
    samples.roll20_block("Mara", "5d6+12 Climbing vs 30", "65211", 27),
    samples.roll20_block("Mara", "5d6cs>5kh3", "65421", 15, "gmrollresult"),
    samples.roll20_text("Jain", "Stealth $[[1]] vs $[[0]]", ("25", "", 25), ("5d6+9", "12344", 23)),
    samples.roll20_text("Bran", "psst $[[0]]", ("5d6", "11111", 5), kind="whisper"),
    samples.roll20_text("Jain", "Jain leaps $[[0]]", ("5d6", "66666", 30), kind="emote"),
    samples.roll20_block("Jain", "1d20", "4", 4),
)
PAGE = samples.rendered_page(
    ("rollresult you", "Mara", rendered_block("5d6+12 Climbing vs 30", "65211", 27)),
    ("rollresult private", "", rendered_block("5d6cs>5kh3", "65421", 15, to_gm=True)),
    ("general", "Jain", f"Stealth {rendered_inline('5d6+9', '12344', 23)} vs {rendered_inline('25', '', 25)}"),
    ("private whisper", "(From Bran)", f"psst {rendered_inline('5d6', '11111', 5)}"),
    ("emote", "", f"Jain leaps {rendered_inline('5d6', '66666', 30)}"),
    ("rollresult", "Jain", rendered_block("1d20", "4", 4)),
)


def test_both_roll20_forms_give_the_same_records_and_keys(read):
    script = samples.roll20_script(ARCHIVE)
    template = '<script type="text/html"><div class="message rollresult" data-messageid="x"></div></script>'
    results = [read(form) for form in (script, template + PAGE, script + PAGE, json.dumps(ARCHIVE))]
    first, *others = ([record._replace(where=None) for record in records] for records, _ in results)
    assert told(first) == [
        ("Mara", "65211", "Climbing vs 30", False),
        ("Mara", "65421", None, True),
        ("Jain", "12344", "Stealth vs 25", False),
        ("Bran", "11111", "psst", True),
        ("Jain", "66666", "Jain leaps", False),
    ]
    assert others == [first] * 3
    assert [findings.skipped.total() for _, findings in results] == [1] * 4


def test_a_roll20_template_names_the_character_and_an_unknown_kind_is_secret(read):
    content = "{{charname=Mara}} {{name=Climbing}} {{roll=$[[0]]}} {{vs=30}}"
    message = samples.roll20_text("Sam", content, ("5d6+12", "65211", 27), kind="newfangled")
    assert told(read(json.dumps(samples.roll20_archive(message)))[0]) == [
        ("Mara", "65211", "Climbing roll vs 30", True)
    ]


def test_the_listener_to_a_whisper_is_not_its_speaker(read):
    whisper = ("private whisper", "(To Bran)", rendered_inline("5d6", "11111", 5))
    page = samples.rendered_page(
        ("general", "Mara", "hello"), whisper, ("rollresult", "", rendered_block("5d6", "12344", 14))
    )
    assert [(record.speaker, record.secret) for record in read(page)[0]] == [("Unknown speaker", True), ("Mara", False)]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("[" * 100_000, "nested too deeply"),
        ("<div></span>" * 100_000, "nested too deeply"),
        ("<html><p>Log in</p></html>", "no Roll20 chat"),
        ('{"name": "A world"}', "no Foundry or Roll20"),
        (json.dumps([foundry_message(1)])[:-9], "not valid JSON"),
    ],
    ids=range(5),
)
def test_refusals(read, content, cause):
    with pytest.raises(CampaignError, match=cause):
        read(content)


def test_the_manual_and_the_hint_give_the_macros_first_version():
    manual = (Path(__file__).parents[2] / "docs" / "importing.md").read_text(encoding="utf-8")
    assert "Foundry VTT 0.8 and later" in manual and "0.8 or later" in GET_JSON


def test_json_pasted_with_a_fence_or_a_comment(read):
    messages = [foundry_message(1), foundry_message(2)]
    for text in (f"```json\n{json.dumps(messages)}\n```", f"// our chat\n{lines(*messages)}"):
        assert len(read(text)[0]) == 2


def test_only_a_script_holds_the_archive(read):
    typed = samples.rendered_page(("general", "Mara", 'var msgdata = "W10"'))
    assert len(read(f"<script>var a;</script>{typed}{samples.roll20_script(ARCHIVE)}")[0]) == 5
