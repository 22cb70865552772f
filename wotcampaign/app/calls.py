"""Difficulty calls."""

from wotcampaign.app.attempts import Chances, Number, chances_of
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.calls import CallClosed, DifficultyCalled
from wotcampaign.campaign.difficulties import parse_difficulty
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import check_note


@verb("call")
def call(
    tx: Transaction,
    trait: str | None,
    difficulty: Number,
    *,
    new: bool = False,
    note: str | None = None,
    secret: bool = False,
    session: int | None = None,
) -> Receipt:
    """Stays open until the next call, scene or session."""
    tx.require_play(session)
    names = tx.names(session, secret)
    trait = None if trait is None else names.called(trait, new)
    event = DifficultyCalled(trait=trait, difficulty=parse_difficulty(names.sheets, difficulty), note=check_note(note))
    receipt = tx.receipt([tx.record(event, session, secret)])
    names = tx.names(session, secret)
    odds = chances_of(names, None, trait, event.difficulty) if trait else Chances("", names.sheets.ruleset, [])
    return receipt._replace(odds=odds)


@verb("call")
def close_call(tx: Transaction, *, secret: bool = False, session: int | None = None) -> Receipt:
    """Close every open call; or with `secret`, only the secret one."""
    calls = [call for call in tx.sheets(session).calls if call.secret or not secret]
    if not calls:
        message = f"There is no open {'secret ' if secret else ''}call."
        raise CampaignError(message, Remedy("make one", "call TRAIT DIFFICULTY"))
    return tx.receipt([tx.record(CallClosed(call=call.origin), session) for call in calls])
