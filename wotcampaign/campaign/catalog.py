"""Every kind of event, by its stored name."""

from wotcampaign.campaign import calls, changes, characters, house_rules, imports, narration, rolls, sessions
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
    changes.TraitChanged,
    changes.PoolChanged,
    changes.ItemChanged,
    changes.ConditionAdded,
    changes.ConditionLifted,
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
