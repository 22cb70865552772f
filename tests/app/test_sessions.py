from datetime import timedelta

import pytest

from wotcampaign import CampaignError


def wait(campaign, hours):
    later = campaign.clock() + timedelta(hours=hours)
    campaign.clock = lambda: later


def test_after_the_end_notes_join_the_session_and_rolls_are_refused(mist):
    mist.end_session()
    assert mist.note("They sleep.").moment.session == mist.set_traits("Mara", "Climbing+=1").moment.session == 1
    with pytest.raises(CampaignError, match="has ended") as refused:
        mist.roll("Mara", "Climbing", 30)
    assert "session start" in refused.value.hint
    assert mist.roll("Mara", "Climbing", 30, session=1).moment.session == 1
    mist.resume_session()
    assert mist.call("Climbing", 30).moment.session == 1


def test_a_note_does_not_hide_a_weeks_pause(mist):
    wait(mist, 7 * 24)
    mist.note("Where were we?")
    with pytest.raises(CampaignError, match="idle for 7 days"):
        mist.roll("Mara", "Climbing", 30)
    mist.set_rules("idle_hours=0")
    assert mist.roll("Mara", "Climbing", 30).moment.session == 1


def test_a_long_evening_of_talk_is_not_idle(mist):
    for _ in range(3):
        wait(mist, 5)
        mist.note("More talk.")
    assert mist.roll("Mara", "Climbing", 30).moment.session == 1


def test_numbers_may_jump_but_not_go_back(mist):
    assert mist.start_session(number=12).moment.session == 12
    with pytest.raises(CampaignError, match="would not come after"):
        mist.start_session(number=5)
    assert [opening.session for opening in mist.sessions()] == [0, 1, 12]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("tower", [4, 5]),
        ("TOW dusk", [5]),
        ("al'thor", [5]),
        ('"why" OR (NEAR', []),
        ("eowyn", [6]),
        ("山道", [7]),
        ("*", []),
    ],
)
def test_search_takes_punctuation_as_text(mist, query, found):
    mist.note('Rand al’Thor reaches the tower at dusk, and will not say "why".')
    mist.roll("Mara", "Climbing", 30, note="after Éowyn")
    mist.scene("霧の山道を登る")
    assert [moment.id for moment in mist.search(query)] == found


def test_something_typed_up_later_does_not_make_the_evening_idle(mist):
    wait(mist, -900)
    mist.note("Last month's letter.")
    mist.roll("Mara", "Climbing", 30)
    wait(mist, 901)
    assert mist.roll("Mara", "Climbing", 30).moment.session == 1


def test_a_session_dated_only_by_its_day_lasts_all_day(wot):
    wot.play("--when 2026-03-01", "init a.wot --rules wot", "session start")
    assert "Call" in wot("--when '2026-03-01 19:30' call Climbing 30")
    assert "idle for 6 days" in wot.fails("--when '2026-03-08 19:00' call Climbing 30")
