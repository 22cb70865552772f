"""Secret rolls in an import change nothing that players can see."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from tests.importers.samples import EVENING, HOUR, foundry_message
from wotcampaign import Campaign

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def throws(random):
    """A few evenings in which anyone may roll in secret, at any hour, and spell things their own way."""
    hour = 0
    for id in range(30):
        hour += random.choice([0.1, 0.1, 3, 3, 30])
        who = random.choice(["Mara", "Jain", "Bran", "Ida", "Fade", "Ulf"])
        secret = who == "Fade" or random.random() < 0.5
        faces = "".join(random.choices("123456", k=5))
        yield id, hour, who.upper() if secret else who, "LORE" if secret else "Lore", faces, secret


def chat_log(throws):
    return json.dumps(
        [
            foundry_message(id, who, faces=faces, at=EVENING + int(hour * HOUR), label=f"{skill} vs 30", blind=secret)
            for id, hour, who, skill, faces, secret in throws
        ]
    )


def spreadsheet(throws):
    rows = (
        f"{int(hour // 30) + 1},{NOW + timedelta(hours=hour)},{who},{skill},12,30,{faces},{secret}"
        for _, hour, who, skill, faces, secret in throws
    )
    return "\n".join(["session,date,character,trait,rating,difficulty,dice,secret", *rows])


def as_players_see_it(folder, write, throws, tonight):
    folder.mkdir()
    with Campaign.create(folder / "mist.wot", "Mist", "wot") as campaign:
        if tonight:  # in progress, and later than some or all of the rolls
            campaign.clock = lambda: NOW + timedelta(days=tonight)
            campaign.start_session()
        for day, known in enumerate((2, 8, 30)):  # ever longer exports
            campaign.clock = lambda day=day: NOW + timedelta(days=day)
            (folder / "rolls").write_text(write([throw for throw in throws if throw[0] < known]))
            campaign.import_files(folder / "rolls")
        campaign.verify()
        view = campaign._file.history(players=True)
        story = [(moment.anchor, moment.json()) for moment in campaign.log(players=True)][
            1:
        ]  # all but the clock at `create`
        return (
            campaign._file.history().tally().rolls,
            story,
            [character.name for character in view.now.characters.values()],
        )


@pytest.mark.parametrize("write", [chat_log, spreadsheet])
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("tonight", [0, 5, 40])
def test_players_cannot_tell_whether_an_import_held_secret_rolls(tmp_path, write, seed, tonight):
    everything = list(throws(Random(seed)))
    count, *with_secrets = as_players_see_it(tmp_path / "with", write, everything, tonight)
    _, *without = as_players_see_it(
        tmp_path / "without", write, [throw for throw in everything if not throw[-1]], tonight
    )
    assert with_secrets == without
    assert count == len(everything)


def test_a_character_that_the_gm_keeps_secret_stays_so_and_opens_no_session(mist, tmp_path):
    mist.add_character("Fade", secret=True)
    (path := tmp_path / "chat.json").write_text(json.dumps([foundry_message(1, "Fade")]))
    report = mist.import_files(path)
    assert (report.imported, report.secret, report.new_sessions) == (1, 1, [])
    assert mist._file.history(players=True).tally().rolls == 0


def test_a_roll_hidden_after_its_import_stays_hidden_when_its_row_is_edited(mist, tmp_path):
    (path := tmp_path / "rolls.csv").write_text("who,dice,note\nMara,65211,the trator")
    mist.import_files(path)
    mist.hide("last")
    path.write_text("who,dice,note\nMara,65211,the traitor")
    assert mist.import_files(path, changed="replace").secret == 1
    assert mist._file.history(players=True).tally().rolls == 0


def test_a_row_that_is_no_longer_secret_brings_its_speaker_into_the_open_once(mist, tmp_path):
    (path := tmp_path / "rolls.csv").write_text("who,dice,secret\nFade,65211,yes\nFade,12344,yes")
    assert mist.import_files(path).new_secret_characters == ["Fade"]
    path.write_text("who,dice,secret\nFade,65211,no\nFade,12344,yes")
    assert mist.import_files(path, changed="replace").new_characters == ["Fade"]
    assert [mist._file.history(players).tally().rolls for players in (False, True)] == [2, 1]
    mist.verify()
    mist.undo()
    assert [mist._file.history(players).tally().rolls for players in (False, True)] == [2, 0]
