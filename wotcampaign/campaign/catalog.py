"""Every kind of event, by its stored name."""

from wotcampaign.campaign import (
    belongings,
    calls,
    characters,
    conditions,
    house_rules,
    imports,
    narration,
    rolls,
    sessions,
    traits,
)
from wotcampaign.campaign.events import Event

_KINDS: tuple[type[Event], ...] = (
    sessions.CampaignStarted,
    sessions.SessionStarted,
    sessions.SessionEnded,
    sessions.SessionResumed,
    house_rules.HouseRuleSet,
    house_rules.DifficultyNamed,
    characters.CharacterAdded,
    characters.CharacterRenamed,
    characters.CharacterDescribed,
    characters.PlayerChanged,
    characters.StatusChanged,
    traits.TraitChanged,
    belongings.PoolChanged,
    belongings.ItemChanged,
    conditions.ConditionAdded,
    conditions.ConditionLifted,
    calls.DifficultyCalled,
    calls.CallClosed,
    rolls.Roll,
    rolls.Contest,
    narration.NoteWritten,
    narration.SceneSet,
    narration.ThreadOpened,
    narration.ThreadResolved,
    imports.SpeakerMapped,
)
EVENTS = {kind.type: kind for kind in _KINDS}

# The bulk of a log, which the Sheets fold never has to read.
OFF_THE_SHEETS = (rolls.Roll.type, rolls.Contest.type, narration.NoteWritten.type)
