"""The campaign's start, and its sessions."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta
from typing import ClassVar

from wotcampaign import limits
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.difficulties import check_trait_name
from wotcampaign.campaign.edits import Edits
from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.names import Names, find_character
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.ruleset import Ruleset, built_in
from wotcampaign.text import check_name, counted, listed, name_key, parse_number

_BACKDATED = 50  # entries in a row
_CARRY_ON = Remedy("begin the next one", "session start", ready=True), Remedy("carry on", "session resume", ready=True)


class Boundary(Event):
    """Marks where play starts or stops."""

    amends: ClassVar[tuple[str, ...]] = ("note",)
    can_be_secret = False


class SessionStarted(Boundary):
    type = "session_started"
    amends: ClassVar[tuple[str, ...]] = ("title", "summary", "absent", "note")
    ids = ("absent",)
    details = ("title", "summary")
    opens_session = True

    title: str | None = None
    summary: str | None = None
    absent: tuple[int, ...] = ()

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.session, sheets.session_title, sheets.session_open = entry.session, self.title, True
        sheets.absent, sheets.scene, sheets.calls, sheets.walk_ons = self.absent, None, (), {}
        sheets.number_prep(sheets.prep.values())

    def tell(self, telling: Telling) -> str:
        absent = listed(telling.now.characters[who].name for who in self.absent if who in telling.sheets.characters)
        title = f"Session {telling.entry.session}{': ' + self.title if self.title else ''}"
        return f"{title} (without {absent})" if absent else title

    def amend(self, edits: Edits, names: Names) -> Event:
        if edits.absent is None:
            return self
        return self.but(absent=tuple(find_character(names.sheets, name).id for name in edits.absent if name))


class CampaignStarted(SessionStarted):
    """Opens session 0, for making characters."""

    type = "campaign_started"
    amends = (*SessionStarted.amends, "name")

    name: str
    rules: str
    domains: tuple[str, ...] = ()
    ruleset: Ruleset | None = None  # a group's own, so that the file is complete without theirs

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.adopt(self.ruleset or built_in(self.rules), own=self.ruleset is not None)
        sheets.name, sheets.domains = self.name, self.domains
        super().apply(sheets, entry)

    def tell(self, telling: Telling) -> str:
        return f"{self.name} begins, under the {telling.sheets.ruleset.title} rules"


class SessionEnded(Boundary):
    type = "session_ended"

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.session_open = False

    def tell(self, telling: Telling) -> str:
        return f"Session {telling.entry.session} ends"


class SessionResumed(Boundary):
    type = "session_resumed"

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.session_open = True

    def tell(self, telling: Telling) -> str:
        return f"Session {telling.entry.session} resumes"


def start_campaign(name: str, ruleset: Ruleset, own: bool, domains: Iterable[str] | None) -> CampaignStarted:
    if domains is not None and not ruleset.domains:
        raise CampaignError(f"The {ruleset.title} rules have no domains.", "Each sheet names its own traits.")
    names = tuple(check_trait_name(Sheets().adopt(ruleset), domain) for domain in domains or ruleset.domains)
    if len(set(map(name_key, names))) < len(names):
        raise CampaignError(f"A domain is named twice in {', '.join(names)}.", "Name each domain once.")
    name = check_name(name, "campaign's name", limits.TITLE)
    return CampaignStarted(name=name, rules=ruleset.name, domains=names, ruleset=ruleset if own else None)


def next_session(sheets: Sheets, number: int | None) -> int:
    if number is not None and number <= sheets.session:
        raise CampaignError(
            f"Session {number} would not come after session {sheets.session}.",
            f"Choose {sheets.session + 1} or higher.",
            Remedy("add to an earlier session", "note TEXT --session N"),
        )
    return parse_number(sheets.session + 1 if number is None else number, "session number", limits.SESSION)


def end_session(sheets: Sheets) -> SessionEnded:
    if not sheets.session_open:
        raise CampaignError(f"Session {sheets.session} has already ended.", *_CARRY_ON)
    return SessionEnded()


def check_playing(sheets: Sheets, now: datetime, newest_first: Iterable[Entry]) -> None:
    """Stop this week's rolls from running on into last week's session."""
    if not sheets.session_open:
        forgotten = Remedy("log something that was forgotten", f"--session {sheets.session}", ready=True)
        raise CampaignError(f"Session {sheets.session} has ended.", *_CARRY_ON, forgotten)
    # Look back as far as the last play, so that a note typed before tonight's first roll cannot hide the gap;
    # and past what is too old, which may only have been typed up later with --when.
    limit, too_old = timedelta(hours=sheets.house.idle_hours), []
    for entry in newest_first if limit else ():
        if entry.event.backstage:
            continue
        then = entry.time
        if then.time() == time.min:  # only the day was given
            then += timedelta(days=1)
        if now - then > limit:
            too_old.append(then)
            if len(too_old) > _BACKDATED:
                break
        elif isinstance(entry.event, Roll | DifficultyCalled | Boundary):
            return
        else:
            now = min(now, then)
    if too_old:
        gap = now - max(too_old)
        idle = counted(gap.days, "day") if gap.days else counted(gap.seconds // 3600, "hour")
        raise CampaignError(f"Session {sheets.session} has been idle for {idle}.", *_CARRY_ON)
