"""Campaigns hold these keys, as 0.1.0 made them. If one changes, a file that is imported again is doubled."""

import json

from tests.importers.samples import foundry_message


def test_a_rows_key(read):
    rows = "1,2024-03-09 19:00 EST,Zoë,Lore,12,30,-2,65211,a  note,yes\n,19:30,Mara,,,,0,17,,"
    records, _ = read(f"session,date,who,skill,rating,dc,mod,dice,note,secret\n{rows}")
    assert [record.key for record in records] == [
        "import:sheet-68547d035d::286d58428b32b53b:1",
        "import:sheet-68547d035d::e6f8b0e5a24abaae:1",
    ]


def test_a_chat_rolls_key(read):
    assert [record.key for record in read(json.dumps([foundry_message(1)]))[0]] == [
        "import:foundry:message1:df900cd293cbb64e:1"
    ]
