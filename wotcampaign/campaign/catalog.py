"""Every kind of event, by its stored name. A kind enters itself when its feature's file is imported here."""

from wotcampaign.campaign import (  # noqa: F401
    belongings,
    calls,
    characters,
    conditions,
    contests,
    house_rules,
    imports,
    narration,
    rolls,
    sessions,
    traits,
)
from wotcampaign.campaign.events import KINDS

EVENTS = KINDS

# The bulk of a log, which the Sheets fold never has to read. A file's indexes are built on this list.
OFF_THE_SHEETS = (rolls.Roll.type, contests.Contest.type, narration.NoteWritten.type)
