import pytest

from wotcampaign import Campaign, CampaignError
from wotcampaign.cli.play.evening import Evening
from wotcampaign.cli.root import wot
from wotcampaign.cli.workspace import Workspace


def story(campaign):
    return [moment.json() for moment in campaign.log()]


def test_undo_walks_back_through_every_kind_of_action_and_redo_returns(mist):
    actions = [
        lambda: mist.call("Climbing", 30),
        lambda: mist.group_roll(),
        lambda: mist.set_pools("party", "Health=9/9", "Health-=2"),
        lambda: mist.amend(5, difficulty=28),
        lambda: mist.hide(6),
        lambda: mist.split_session(7),
        lambda: mist.void(7),
        lambda: mist.opposed_roll("Jain", "Climbing", "Mara"),
        lambda: mist.restore(7),
        lambda: mist.rename_character("Mara", "Marin"),
        lambda: mist.end_session(),
    ]
    stories = [story(mist)]
    for action in actions:
        action()
        stories.append(story(mist))
    for _ in range(2):
        for earlier in stories[-2::-1]:
            mist.undo()
            assert story(mist) == earlier
        for later in stories[1:]:
            mist.redo()
            assert story(mist) == later
    assert mist.verify() == mist.last_id()


def test_each_says_what_it_did(mist):
    mist.note("At dawn")
    mist.void(5)
    replies = [step() for step in (mist.undo, mist.undo, mist.redo, mist.undo)]
    assert [reply.heading for reply in replies] == [
        "Undid striking out, back to",
        "Undid note",
        "Redid note",
        "Undid note",
    ]
    assert {reply.moment.text for reply in replies} == {"At dawn"}


def test_undo_stops_at_the_start_of_the_campaign(mist):
    for _ in range(3):
        mist.undo()
    with pytest.raises(CampaignError, match="nothing to undo"):
        mist.undo()
    assert len(story(mist)) == 1


def test_a_new_action_clears_redo_and_a_refused_one_does_not(mist):
    mist.note("At dawn")
    mist.undo()
    with pytest.raises(CampaignError):
        mist.void(99)
    mist.redo()
    mist.undo()
    mist.note("At dusk")
    with pytest.raises(CampaignError, match="nothing to redo"):
        mist.redo()
    assert mist.undo().moment.text == "At dusk"
    assert mist.undo().heading == "Undid session"


def test_undo_refuses_when_someone_else_has_acted_since(mist):
    mist.note("Mine")
    seen = mist.last_id()
    with Campaign.open(mist.path) as other:
        other.note("Theirs")
    with pytest.raises(CampaignError, match=r"Someone else has acted since: note \(Theirs\)"):
        mist.undo(since=seen)
    assert mist.undo(since=mist.last_id()).moment.text == "Theirs"


def test_a_console_warns_once_before_it_takes_back_what_it_did_not_log(mist, capsys):
    def said(line):
        evening.run(line)
        return capsys.readouterr().out

    evening = Evening(wot, Workspace(mist.path))
    mist.note("Before the console")
    said("note First")
    mist.note("Theirs")
    said("note Second")
    assert "Second" in said("undo")
    with pytest.raises(CampaignError, match="Someone else has acted"):
        said("undo")
    assert [said("undo").split()[-1] for _ in range(2)] == ["Theirs", "First"]
    evening.workspace.close()


def test_a_retried_roll_is_logged_once(mist):
    first = mist.roll("Mara", "Climbing", 30, key="tap-1")
    assert mist.roll("Mara", "Climbing", 30, key="tap-1").moment.json() == first.moment.json()
    assert mist.last_id() == 5
