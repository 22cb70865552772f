import csv
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from tests.importers.samples import SHEET, write_workbook
from wotcampaign import files
from wotcampaign.errors import CampaignError


def saved(rows=SHEET, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def meaning(records):
    return [record._replace(where=None) for record in records]


def respelled(column, spell):
    place = SHEET[0].index(column)
    return [SHEET[0], *([*row[:place], row[place] and spell(row[place]), *row[place + 1 :]] for row in SHEET[1:])]


def test_a_clean_sheet(read):
    records, findings = read(saved())
    assert not findings.bad
    assert [(r.session, r.speaker, r.rating, r.difficulty, r.modifier, r.dice, r.secret) for r in records] == [
        (1, "Zoë", "12", "30", None, (6, 5, 2, 1, 1), False),
        (1, "Jain", "20", "30", -2, (1, 2, 3, 4, 4), False),
        (2, "Zoë", "9", "25", 1, (6, 6, 6, 6, 6), True),
        (2, "Jain", "20", "15", None, (), False),
    ]
    assert (records[2].note, records[2].time.date()) == ("she didn’t breathe", date(2024, 3, 16))


SAME_SHEET = {
    "semicolons": saved(delimiter=";"),
    "tabs, all quoted": saved(delimiter="\t", quoting=csv.QUOTE_ALL),
    "a separator line": "sep=;\n" + saved(delimiter=";"),
    "old Mac line ends": saved(lineterminator="\r"),
    **{encoding: saved().encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "titles and blanks": saved([["Our rolls"], [], SHEET[0], [""] * 10, *SHEET[1:3], SHEET[0], *SHEET[3:]]),
    "a line of totals": saved([*SHEET, ["Total", "", "", "", 61]]),
    "columns reversed": saved([row[::-1] for row in SHEET]),
    "an index column": saved([[number or "", *row] for number, row in enumerate(SHEET)]),
    "synonyms": saved(
        [["Episode", "DATE", "Who:", "Skill", "Rank", "DC", "Mod", "Roll (5d6)", "Notes", "GM only"], *SHEET[1:]]
    ),
    "decimals": saved(respelled("rating", "{}.0".format)),
    "decimal commas": saved(respelled("modifier", "{:+},00".format)),
    "session names": saved(respelled("session", "Session {}".format)),
    "dice as a number": saved(respelled("dice", lambda dice: f"{int(dice.replace(' ', '')):,}")),
    "dice added up": saved(respelled("dice", lambda dice: dice.replace(" ", " + "))),
    "German booleans": saved(respelled("secret", {"yes": "WAHR", "no": "FALSCH"}.get)),
    **{
        style: saved(respelled("date", lambda day, style=style: date.fromisoformat(day).strftime(style)))
        for style in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%B %d, %Y", "%d-%b-%y", "%Y/%m/%d 00:00")
    },
    "serial dates": saved(respelled("date", lambda day: (date.fromisoformat(day) - date(1899, 12, 30)).days)),
}


@pytest.mark.parametrize("way", SAME_SHEET)
def test_other_ways_of_saving_give_the_same_records_and_keys(read, way):
    records, findings = read(SAME_SHEET[way])
    assert not findings.bad
    assert meaning(records) == meaning(read(saved())[0])


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_workbook_has_the_keys_of_its_csv(read, tmp_path, suffix):
    book = write_workbook(
        tmp_path / f"rolls{suffix}", Cast=[["Name", "Age"]], Rolls=[[""], [""], *(["", *r] for r in SHEET)]
    )
    records, findings = read(book)
    assert meaning(records) == meaning(read(saved())[0])
    assert str(records[0].where) == f'rolls{suffix}, sheet "Rolls", row 4'
    assert "Cast" in findings.remarks[0]


def test_tabs_and_lone_headings_name_sessions_and_hidden_tabs_stay_out(read, tmp_path):
    rows = [["Who", "Dice"], ["Mara", 65211]]
    path = write_workbook(tmp_path / "rolls.xlsx", Sheet1=rows, S04=[*rows, ["Session 5: Rain"], rows[1]], Plans=rows)
    book = openpyxl.load_workbook(path)
    book["Plans"].sheet_state = "hidden"
    book.save(path)
    records, findings = read(path)
    assert [record.session for record in records] == [None, 4, 5]
    assert "hidden" in findings.remarks[0]


@pytest.mark.parametrize(
    "header, columns",
    [("name,d1,d2,d3,d4,d5", ()), ("name,Dice,,,,", ()), ("Hero,a,b,c,d,e", ("character=hero", "dice=A,B,C,D,E"))],
)
def test_five_dice_columns(read, header, columns):
    assert read(f"{header}\nMara,6,5,2,1,1", columns)[0][0].dice == (6, 5, 2, 1, 1)


def test_one_number_for_the_dice_is_their_sum(read):
    record = read("player,character,roll\nSam,Jain,14.0")[0][0]
    assert (record.speaker, record.dice, record.sum) == ("Jain", (), 14)


def test_identical_rows_have_different_keys(read):
    assert len({record.key for record in read("who,dice\nMara,65211\nMara,65211")[0]}) == 2


def test_blank_sessions_and_dates_continue_from_above(read):
    records, _ = read("session,date,time,who,dice\n3,2024-03-09,7:30 PM,Mara,65211\n,,21:00,Mara,12345\n4,,,Mara,12345")
    assert [(r.session, r.time and r.time.replace(tzinfo=None)) for r in records] == [
        (3, datetime(2024, 3, 9, 19, 30)),
        (3, datetime(2024, 3, 9, 21)),
        (4, None),
    ]


def test_an_ambiguous_date_is_never_guessed(read):
    sheet = "date,who,dice\n01/02/2024,Mara,65211"
    records, findings = read(sheet)
    assert not records and "--dates" in findings.bad[0].hint
    assert [read(sheet, dates=order)[0][0].time.month for order in ("dmy", "mdy")] == [2, 1]


def test_a_javascript_offset_keeps_its_sign(read):
    time = read("date,who,dice\nSat Mar 09 2024 19:00:00 GMT+0100 (CET),Mara,65211")[0][0].time
    assert time.isoformat() == "2024-03-09T19:00:00+01:00"


@pytest.mark.parametrize(
    "column, value",
    [
        *(("dice", "6 5 2 1"), ("dice", "65271"), ("modifier", "1.5"), ("modifier", "1.000"), ("secret", "maybe")),
        *(("date", "9 March"), ("date", "0998-01-01"), ("session", "The tower"), ("session", "2.5")),
        *(("session", "#DIV/0!"), ("secret", "#N/A"), ("character", "#REF!")),
    ],
)
def test_a_bad_cell_is_reported_with_its_row_and_value(read, column, value):
    records, findings = read(saved([SHEET[0], respelled(column, lambda _: value)[2]]))
    assert not records
    assert str(findings.bad[0]).startswith("rolls.txt, row 2: ") and value in findings.bad[0].cause


def test_unquoted_commas_do_not_shift_the_secret_column(read):
    records, findings = read("who,dice,note,secret\nMara,65211,oh,no,yes")
    assert not records and "more cells" in findings.bad[0].cause


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "is empty"),
        pytest.param("," * 200_000, "has a line of more than", id="one endless line"),
        ("hero,throw\nMara,65211", "no header row"),
        ("who,dice,dice\nMara,65211,12345", "2 columns could be the dice"),
        ('who,dice,note\nMara,65211,"oh\nMara,12345,', "row 2 cannot be split"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, cause):
    with pytest.raises(CampaignError, match=cause):
        read(content)


def test_a_tiny_workbook_that_would_fill_the_memory_is_refused(read, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = "far"
    book.save(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "wide.ods", "w") as ods:
        ods.writestr(
            "content.xml",
            '<table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="90" office:value-type="float"/></table:table-row>',
        )
    for name in ("far.xlsx", "wide.ods"):
        with pytest.raises(CampaignError, match="spans more than"):
            read(tmp_path / name)


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("utf-8", "Иван 李 🎲 Zoë"),
        ("utf-16", "Иван Zoë"),
        ("cp1252", "Zoë José Éowyn Søren al’Thor Niccolò Françoise Björn Muñoz Hélène Conceição “Café…”"),
        ("cp1251", "Ольга Дмитрий"),
        ("cp1253", "Γιώργος"),
    ],
)
def test_one_unusual_name_is_enough_to_tell_the_encoding(encoding, names):
    for name in names.split():
        for text in (f"who,dice\n{name},65211\n" * 20, "Mara,65211\n" * 20_000 + f"{name},65211\n"):
            assert files.decode(text.encode(encoding), "rolls.csv") == text


def test_cyrillic_from_windows(read):
    assert read("who;dice\nИван;65211\nМара;12344".encode("cp1251"))[0][0].speaker == "Иван"


@pytest.mark.parametrize("number", [1e300, -1e300])
def test_a_time_out_of_range_names_its_row(read, tmp_path, number):
    book = openpyxl.load_workbook(path := write_workbook(tmp_path / "rolls.xlsx", Rolls=SHEET))
    book.active["B3"], book.active["B3"].number_format = number, "[h]:mm"
    book.save(path)
    with pytest.raises(CampaignError, match="row 3 has a date or a time"):
        read(path)


def test_one_long_string_in_many_cells_is_refused(read, tmp_path):
    cells = "".join(f'<row r="{row}"><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(1, 10_000))
    with zipfile.ZipFile(tmp_path / "long.xlsx", "w", zipfile.ZIP_DEFLATED) as xlsx:
        xlsx.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
        xlsx.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
    with zipfile.ZipFile(tmp_path / "long.ods", "w") as ods:
        ods.writestr(
            "content.xml",
            '<table:table-row table:number-rows-repeated="200000"><table:table-cell office:value-type="string">'
            f"<text:p>{'a' * 30_000}</text:p></table:table-cell></table:table-row>",
        )
    for name in ("long.xlsx", "long.ods"):
        with pytest.raises(CampaignError, match="unpacks to more than 200 MB"):
            read(tmp_path / name)
