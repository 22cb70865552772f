"""Made-up files in the shapes that spreadsheets, Foundry and Roll20 write. The characters are fiction."""

import base64
import html
import json
from datetime import datetime

EVENING = int(datetime(2024, 3, 9, 19, 0).timestamp() * 1000)
MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR

SHEET = [
    ["session", "date", "character", "trait", "rating", "difficulty", "modifier", "dice", "note", "secret"],
    [1, "2024-03-09", "Zoë", "Climbing", 12, 30, "", "6 5 2 1 1", "the wall, wet", "no"],
    [1, "2024-03-09", "Jain", "Climbing", 20, 30, -2, "1 2 3 4 4", "", "no"],
    [2, "2024-03-16", "Zoë", "Stealth", 9, 25, 1, "6 6 6 6 6", "she didn’t breathe", "yes"],
    [2, "2024-03-16", "Jain", "Climbing", 20, 15, "", "", "a ladder", "no"],
]


def write_workbook(path, **tabs):
    (_write_ods if path.suffix == ".ods" else _write_xlsx)(path, tabs)
    return path


def _write_xlsx(path, tabs):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)


def _write_ods(path, tabs):
    from odf import opendocument, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in tabs.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row:
                kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
                line.addElement(cell := table.TableCell(**kind))
                cell.addElement(text.P(text=str(value)))
    book.save(str(path))


def foundry_roll(formula, faces, total):
    results = [{"result": int(face), "active": True} for face in faces]
    die = {"class": "Die", "number": len(faces), "faces": 6, "modifiers": [], "results": results}
    return {"class": "Roll", "options": {}, "dice": [], "formula": formula, "terms": [die], "total": total}


def foundry_message(id, who="Mara", formula="5d6 + 12", faces="65211", total=None, at=EVENING, label="", **more):
    """`total` may be left out for a formula that keeps every die and ends in its rating."""
    total = sum(map(int, faces)) + int(formula.partition("+")[2] or 0) if total is None else total
    return {
        "_id": f"message{id}",
        "timestamp": at,
        "author": "user1",
        "speaker": {"alias": who},
        "whisper": [],
        "blind": False,
        "flavor": label,
        "content": str(total),
        "rolls": [json.dumps(foundry_roll(formula, faces, total))],
    } | more


def foundry_inline(formula, faces, total):
    text = json.dumps(foundry_roll(formula, faces, total), ensure_ascii=False)
    # As JavaScript's escape() writes it.
    packed = "".join(c if c.isascii() and c.isalnum() else f"%u{ord(c):04X}".replace("u00", "") for c in text)
    return f'<a class="inline-roll inline-result" data-roll="{packed}">{total}</a>'


def roll20_id(at):
    digits = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
    return "".join(digits[at >> shift & 63] for shift in range(42, -1, -6)) + "abcdefghijkl"


def roll20_result(faces, total):
    dice = {"type": "R", "dice": len(faces), "sides": 6, "results": [{"v": int(face)} for face in faces]}
    return {"type": "V", "rolls": [dice] if faces else [{"type": "M", "expr": total}], "total": total}


def roll20_block(who, formula, faces, total, kind="rollresult"):
    return {"who": who, "type": kind, "origRoll": formula, "content": json.dumps(roll20_result(faces, total))}


def roll20_text(who, content, *rolls, kind="general"):
    inline = [{"expression": formula, "results": roll20_result(*thrown)} for formula, *thrown in rolls]
    return {"who": who, "type": kind, "content": content, "inlinerolls": inline}


def roll20_archive(*messages):
    """A minute apart."""
    times = range(EVENING, EVENING + DAY, MINUTE)
    return [{roll20_id(at): {".priority": at, **message} for at, message in zip(times, messages, strict=False)}]


def roll20_script(archive):
    return f'<script>var msgdata = "{base64.b64encode(json.dumps(archive).encode()).decode()}";</script>'


def rendered_block(formula, faces, total, to_gm=False):
    dice = "".join(f'<div class="diceroll d6"><div class="didroll">{face}</div></div>' for face in faces)
    return (
        f'<div class="formula">{"(To GM)" if to_gm else ""}rolling {formula}</div>'
        f'<div class="formula formattedformula">({dice})</div><strong>=</strong><div class="rolled">{total}</div>'
    )


def rendered_inline(formula, faces, total):
    dice = "+".join(f'<span class="basicdiceroll">{face}</span>' for face in faces)
    return f'<span class="inlinerollresult" title="{html.escape(f"Rolling {formula} = ({dice})")}">{total}</span>'


def rendered_page(*messages):
    """From (classes, speaker, body), a minute apart."""
    shown = [
        f'<div class="message {kind}" data-messageid="{roll20_id(EVENING + number * MINUTE)}">'
        + (f'<span class="tstamp">7:00PM</span><span class="by">{by}:</span>' if by else "")
        + f"{body}</div>"
        for number, (kind, by, body) in enumerate(messages)
    ]
    return f'<div id="textchat"><div class="content">{"".join(shown)}</div></div>'
