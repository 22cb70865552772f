"""Every kind of event, by its stored name. A kind enters itself when its feature's file is imported here."""

from wotcampaign.campaign import (  # noqa: F401
    attendance,
    belongings,
    calls,
    characters,
    conditions,
    consequences,
    contests,
    house_rules,
    imports,
    narration,
    prep,
    rolls,
    sessions,
    traits,
)
from wotcampaign.campaign.events import KINDS

EVENTS = KINDS
