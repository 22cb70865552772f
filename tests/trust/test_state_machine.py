"""Random evenings on a real file, checked after every step against the list in model.py."""

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.trust.soak import SOAK
from tests.trust.table import Table
from wotcampaign import CampaignError
from wotcampaign.app import amendments, corrections, transaction
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.secrets import Redactor
from wotcampaign.rules.ruleset import Ruleset
from wotcampaign.store.database import Database
from wotcampaign.store.log import Log
from wotcampaign.store.projections import Projections


def play(histories, phases, game="wot"):
    chosen = settings(
        max_examples=histories,
        stateful_step_count=30,
        phases=phases,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(5)(lambda: Table(game)), settings=chosen)


def test_a_campaign_file_agrees_with_a_list(tiny):
    play(40 * SOAK, [Phase.generate, Phase.shrink])


def test_so_does_one_under_made_up_rules(tiny):
    play(15 * SOAK, [Phase.generate, Phase.shrink], "salt")


def test_a_planted_bug_in_the_tiers_is_caught(tiny, monkeypatch):
    monkeypatch.setattr(Ruleset, "keeps", lambda ruleset, rating: range(2, 5))
    with pytest.raises(AssertionError):
        play(300, [Phase.generate], "salt")


def keep_the_players_checkpoints(real):
    def query(database, sql, parameters=()):
        skipped = sql.startswith("DELETE FROM checkpoints") and parameters[0] == "public tally"
        return [] if skipped else real(database, sql, parameters)

    return query


def let_any_checkpoint_serve_the_past(real):
    def query(database, sql, parameters=()):
        return real(database, sql.replace("AND newest <= ?", "AND ?"), parameters)

    return query


BUGS = {
    "a correction leaves the players' statistics": (Database, "query", keep_the_players_checkpoints),
    "the past knows of later corrections": (Database, "query", let_any_checkpoint_serve_the_past),
    "a second undo takes back the first": (Log, "next_undo", lambda _: lambda log: log.row(log.last_id()).action),
    "another process's write goes unseen": (Projections, "catch_up", lambda real: lambda p: p.now < 0 and real(p)),
    "an amended call regrades nothing": (amendments, "_following", lambda _: lambda *arguments: ()),
    "a void may strand a roll": (corrections, "check_links", lambda _: lambda *arguments: None),
    "a late event goes to the end": (transaction, "between", lambda _: lambda low, *more: low + 500.5),
    "a roll brings nobody in": (Roll, "apply", lambda _: lambda *arguments: None),
    "a secret call veils nothing": (Redactor, "_rests_on", lambda _: lambda redactor, roll: roll.uses),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(tiny, monkeypatch, bug):
    owner, method, plant = BUGS[bug]
    monkeypatch.setattr(owner, method, plant(getattr(owner, method)))
    with pytest.raises((AssertionError, CampaignError)):
        play(300, [Phase.generate])  # it stops at the first failure
