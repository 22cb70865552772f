"""The logged dice, graded under other house rules. Nothing is logged."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from wotcampaign.app.history import History
from wotcampaign.campaign.house_rules import set_rule
from wotcampaign.campaign.names import did_you_mean, near
from wotcampaign.campaign.places import END, START, end_of, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.statistics import Statistics, statistics
from wotcampaign.campaign.tally import Tally
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.outcomes import Outcome
from wotcampaign.text import listed, name_key, quoted


class WhatIf(NamedTuple):
    changed: list[tuple[Moment, Outcome]]  # each roll as it was, and its outcome as it would be
    logged: Statistics
    would_be: Statistics

    def json(self) -> dict[str, Any]:
        both = zip(self.logged.characters, self.would_be.characters, strict=True)
        changed = [{**moment.json(), "would_be": outcome.key} for moment, outcome in self.changed]
        characters = [{**was.figures.json(), "would_be": then.figures.json()} for was, then in both]
        return {"changed": changed, "characters": characters}


def whatif(history: History, settings: Sequence[str], session: int | None = None) -> WhatIf:
    """Each roll keeps the other house rules of its day, and any ruling of the GM's."""
    grading = [name for name in history.now.ruleset.house_rules if name != "idle_hours"]
    for setting in settings:
        if "=" not in setting or name_key(setting.partition("=")[0]) not in grading:
            hint = f"Give KEY=VALUE, where KEY is {listed(grading, 'or')}."
            hint += did_you_mean(near(setting.partition("=")[0], grading)) * ("=" in setting)
            raise CampaignError(f"{quoted(setting)} grades no dice.", hint, Remedy("see them", "rules show"))
    rules = [set_rule(history.now, setting) for setting in settings]
    start, end = (START, END) if session is None else (start_of(history.opening(session).session), end_of(session))
    sheets, logged, would_be, changed = history.sheets(start), Tally(), Tally(), []
    for entry in history.story.entries(start, end):
        sheets.apply(entry)
        if isinstance(roll := entry.event, Roll):
            for rule in rules:
                rule.apply(sheets, entry)
            other = roll
            with suppress(CampaignError):  # one that was imported with a part missing stays as it is
                other = roll.regraded(sheets, roll.stance, roll.throw, roll.difficulty) if roll.outcome else roll
            logged.count(roll, entry.session)
            would_be.count(other, entry.session)
            if other.outcome and other.outcome != roll.outcome and not roll.ruling:
                changed.append((history.told([entry])[0], sheets.ruleset.outcomes[other.outcome]))
    return WhatIf(changed, *(statistics(tally, sheets, now=history.now) for tally in (logged, would_be)))
