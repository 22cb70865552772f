"""A campaign's rolls as other tools would hold them, for timing imports."""

import csv
import json
from datetime import datetime
from pathlib import Path

from openpyxl import Workbook


def write_sources(export: Path) -> None:
    """From our CSV export, a workbook and a Foundry database beside it."""
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    columns = ("session", "character", "trait", "rating", "difficulty", "dice", "note")
    sheet.append(columns)
    with export.open(newline="") as rows, export.with_name("messages.db").open("w") as chat:
        for number, row in enumerate(row for row in csv.DictReader(rows) if row["dice"]):
            sheet.append([row[column] for column in columns])
            print(json.dumps(_message(number, row)), file=chat)
    workbook.save(export.with_name("rolls.xlsx"))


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
