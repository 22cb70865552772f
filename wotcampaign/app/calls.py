"""Difficulty calls."""

from wotcampaign.app.attempts import Chances, Number, chances_of
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.calls import CallClosed, DifficultyCalled
from wotcampaign.campaign.difficulties import parse_difficulty
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import check_note


@adds("call")
def call(
    tx: Transaction, trait: str | None, difficulty: Number, *, new: bool = False, note: str | None = None
) -> Receipt:
    """Stays open until the next call, scene or session."""
    tx.require_play()
    trait = None if trait is None else tx.names.called(trait, new)
    number = parse_difficulty(tx.sheets, difficulty)
    receipt = tx.log(DifficultyCalled(trait=trait, difficulty=number, note=check_note(note)))
    return receipt._replace(
        odds=chances_of(tx.names, None, trait, number) if trait else Chances("", tx.sheets.ruleset, [])
    )


@adds("call")
def close_call(tx: Transaction) -> Receipt:
    """Close every open call; or with `secret`, only the secret one."""
    if not (calls := [call for call in tx.sheets.calls if call.secret or not tx.secret]):
        raise CampaignError(
            f"There is no open {'secret ' * tx.secret}call.", Remedy("make one", "call TRAIT DIFFICULTY")
        )
    return tx.receipt([tx.record(CallClosed(call=call.origin), secret=False) for call in calls])
