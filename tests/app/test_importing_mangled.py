"""Whatever is done to a file, importing it gives a report or a CampaignError."""

import io
import json
import zipfile
from contextlib import suppress
from random import Random

import pytest

from tests.importers import samples
from wotcampaign.errors import CampaignError

TRIES = 150
ODD_TEXT = [*'"\n\r\0,;<>{}[]\\-', "9" * 5000, "1e999", "NaN", "²", "٣", "İ", "\ue000", "$[[7]]", "1/1/0001", "+99:00"]
ODD_VALUES = [
    None,
    True,
    -1,
    1e308,
    float("nan"),
    10**400,
    "",
    "\ud800",
    "5d6",
    [],
    [[]],
    {},
    {"faces": 6, "results": 3},
]

FOUNDRY = [
    samples.foundry_message(1, label="Climbing vs 30"),
    samples.foundry_message(2, rolls=[samples.foundry_roll("5d6", "12344", 14)], whisper=["gm"]),
    samples.foundry_message(3, rolls=[], content=samples.foundry_inline("5d6 + 9", "12344", 23)),
]
ROLL20 = samples.roll20_archive(
    samples.roll20_block("Mara", "5d6+12 Climbing vs 30", "65211", 27),
    samples.roll20_text("Jain", "{{name=Lore}} $[[1]] vs $[[0]]", ("25", "", 25), ("5d6+9", "12344", 23)),
)
PAGE = samples.rendered_page(
    ("rollresult", "Mara", samples.rendered_block("5d6+12 Climbing vs 30", "65211", 27)),
    ("general", "Jain", samples.rendered_inline("5d6+9", "12344", 23)),
)
CSV = "\n".join(";".join(map(str, row)) for row in samples.SHEET)


def mangle_bytes(random, data):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(data) + 1)
        patch = random.choice([b"", random.randbytes(2), data[start // 2 : start], *map(str.encode, ODD_TEXT)])
        data = data[:start] + patch + data[start + random.choice([0, 1, len(patch), 20]) :]
    return data


def mangle_value(random, value):
    if isinstance(value, str) and value.startswith('{"'):
        return json.dumps(mangle_value(random, json.loads(value)))
    if isinstance(value, list | dict) and value and random.random() < 0.9:
        key, copy = random.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        copy[key] = mangle_value(random, value[key])
        return copy
    return random.choice(ODD_VALUES + ODD_TEXT)


def mangle_workbook(random, data):
    if random.random() < 0.3:
        return mangle_bytes(random, data)
    mangled = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(mangled, "w") as new:
        victim = random.choice([name for name in old.namelist() if any(map(name.__contains__, ("work", "content")))])
        for name in old.namelist():
            new.writestr(name, mangle_bytes(random, old.read(name)) if name == victim else old.read(name))
    return mangled.getvalue()


def mangler(kind, folder):
    if kind in ("xlsx", "ods"):
        data = samples.write_workbook(folder / f"clean.{kind}", Rolls=samples.SHEET).read_bytes()
        return lambda random: mangle_workbook(random, data)
    return {
        "csv": lambda random: mangle_bytes(random, CSV.encode()),
        "foundry lines": lambda random: mangle_bytes(random, "\n".join(map(json.dumps, FOUNDRY)).encode()),
        "foundry values": lambda random: json.dumps(mangle_value(random, FOUNDRY)).encode(),
        "roll20 values": lambda random: samples.roll20_script(mangle_value(random, ROLL20)).encode(),
        "roll20 page": lambda random: mangle_bytes(random, PAGE.encode()),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["csv", "xlsx", "ods", "foundry lines", "foundry values", "roll20 values", "roll20 page"]
)
def test_mangled_files_give_only_clean_errors(mist, tmp_path, kind):
    random, mangled, path, imported = Random(kind), mangler(kind, tmp_path), tmp_path / "mangled", 0
    for _ in range(TRIES):
        path.write_bytes(mangled(random))
        with suppress(CampaignError):
            imported += mist.import_files(path, skip_bad=True, dry_run=True).imported
    assert imported  # some of the damage was slight enough to reach the shared path
