"""A campaign's rolls as other tools would hold them, for timing imports."""

import csv
import json
from base64 import b64encode
from datetime import datetime
from pathlib import Path

from openpyxl import Workbook


def write_sources(export: Path) -> None:
    """From our CSV export, a workbook, Foundry's two kinds of file and a Roll20 page beside it."""
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    columns = ("session", "character", "trait", "rating", "difficulty", "dice", "note")
    sheet.append(columns)
    foundry, roll20 = [], {}
    with export.open(newline="") as rows:
        for number, row in enumerate(row for row in csv.DictReader(rows) if row["dice"]):
            sheet.append([row[column] for column in columns])
            foundry.append(json.dumps(_message(number, row)))
            roll20[f"-{number:019}"] = _roll20_message(number, row)
    workbook.save(export.with_name("rolls.xlsx"))
    export.with_name("messages.db").write_text("\n".join(foundry))
    export.with_name("chat.json").write_text(f"[{','.join(foundry)}]")
    packed = b64encode(json.dumps([roll20]).encode()).decode()
    export.with_name("archive.html").write_text(f'<script>var msgdata = "{packed}";</script>')


def _roll20_message(number: int, row: dict[str, str]) -> dict[str, object]:
    faces = list(map(int, row["dice"].split()))
    dice = {"type": "R", "dice": 5, "sides": 6, "results": [{"v": face} for face in faces]}
    return {
        ".priority": datetime.fromisoformat(row["date"]).timestamp() * 1000 + number % 50,
        "who": row["character"],
        "type": "rollresult",
        "origRoll": f"5d6+{row['rating']} {row['trait']} vs {row['difficulty']}",
        "content": json.dumps({"type": "V", "rolls": [dice], "total": sum(faces) + int(row["rating"])}),
    }


def _message(number: int, row: dict[str, str]) -> dict[str, object]:
    faces, rating = list(map(int, row["dice"].split())), int(row["rating"])
    dice = {"number": 5, "faces": 6, "results": [{"result": face, "active": True} for face in faces]}
    roll = {
        "formula": f"5d6 + {rating}",
        "terms": [dice, {"operator": "+"}, {"number": rating}],
        "total": sum(faces) + rating,
    }
    return {
        "_id": f"{number:016}",
        "timestamp": datetime.fromisoformat(row["date"]).timestamp() * 1000 + number % 50,
        "speaker": {"alias": row["character"]},
        "flavor": f"{row['trait']} vs {row['difficulty']}",
        "whisper": [],
        "rolls": [json.dumps(roll)],
    }
