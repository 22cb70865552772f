"""The campaign's start, and its sessions."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta

from wotcampaign import limits
from wotcampaign.campaign.calls import DifficultyCalled, check_trait_name
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.rules import RULESETS, find_ruleset
from wotcampaign.text import check_name, counted, name_key, parse_number

_BACKDATED = 50  # entries in a row
_CARRY_ON = "Begin the next one with: session start. Or carry on with: session resume"


class SessionStarted(Event):
    type = "session_started"
    opens_session = True

    title: str | None = None
    summary: str | None = None
    absent: tuple[int, ...] = ()

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.session, sheets.session_title, sheets.session_open = entry.session, self.title, True
        sheets.absent, sheets.scene, sheets.calls = self.absent, None, ()
        return None


class CampaignStarted(SessionStarted):
    """Opens session 0, for making characters."""

    type = "campaign_started"

    name: str
    rules: str
    domains: tuple[str, ...] = ()

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.name, sheets.rules, sheets.domains = self.name, self.rules, self.domains
        sheets.difficulties = dict(RULESETS[self.rules].difficulties)
        return super().apply(sheets, entry)


class SessionEnded(Event):
    type = "session_ended"

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.session_open = False
        return None


class SessionResumed(Event):
    type = "session_resumed"

    def apply(self, sheets: Sheets, entry: Entry) -> str | None:
        sheets.session_open = True
        return None


BOUNDARIES = (SessionStarted, SessionEnded, SessionResumed)


def start_campaign(name: str, rules: str, domains: Iterable[str] | None) -> CampaignStarted:
    ruleset = find_ruleset(rules)
    if domains is not None and not ruleset.domains:
        raise CampaignError(f"The {rules} rules have no domains.", "Leave out --domains: each sheet names its skills.")
    blank = Sheets(rules=rules, difficulties=dict(ruleset.difficulties))
    names = tuple(check_trait_name(blank, domain) for domain in domains or ruleset.domains)
    if len(set(map(name_key, names))) < len(names):
        raise CampaignError(f"A domain is named twice in {', '.join(names)}.", "Name each domain once.")
    return CampaignStarted(name=check_name(name, "campaign's name", limits.TITLE), rules=rules, domains=names)


def next_session(sheets: Sheets, number: int | None) -> int:
    if number is not None and number <= sheets.session:
        raise CampaignError(
            f"Session {number} would not come after session {sheets.session}.",
            f"Choose {sheets.session + 1} or higher. To add to an earlier session, give that command --session.",
        )
    return parse_number(sheets.session + 1 if number is None else number, "session number", limits.SESSION)


def end_session(sheets: Sheets) -> SessionEnded:
    if not sheets.session_open:
        raise CampaignError(f"Session {sheets.session} has already ended.", _CARRY_ON)
    return SessionEnded()


def check_playing(sheets: Sheets, now: datetime, newest_first: Iterable[Entry]) -> None:
    """Stop this week's rolls from running on into last week's session."""
    if not sheets.session_open:
        raise CampaignError(f"Session {sheets.session} has ended.", _CARRY_ON)
    # Look back as far as the last play, so that a note typed before tonight's first roll cannot hide the gap;
    # and past what is too old, which may only have been typed up later with --when.
    limit, too_old = timedelta(hours=sheets.house.idle_hours), []
    for entry in newest_first if limit else ():
        then = entry.time
        if then.time() == time.min:  # only the day was given
            then += timedelta(days=1)
        if now - then > limit:
            too_old.append(then)
            if len(too_old) > _BACKDATED:
                break
        elif isinstance(entry.event, (Roll, DifficultyCalled, *BOUNDARIES)):
            return
        else:
            now = min(now, then)
    if too_old:
        gap = now - max(too_old)
        idle = counted(gap.days, "day") if gap.days else counted(gap.seconds // 3600, "hour")
        raise CampaignError(f"Session {sheets.session} has been idle for {idle}.", _CARRY_ON)
