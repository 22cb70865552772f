"""Undo and redo: whole actions, to any depth, each a new action."""

from itertools import islice

from wotcampaign.app.history import History
from wotcampaign.app.transaction import MOST_LISTED, Receipt, Transaction, verb
from wotcampaign.campaign.events import UNDONE
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted, one_line

_SAID = {"character": "change", "void": "striking out"}  # "Undid character" would sound as if someone were gone


@verb("undo")
def undo(tx: Transaction, since: int | None = None) -> Receipt:
    """Take back the latest action. With `since`, a `last_id()`, refuse if anyone has acted after it."""
    return _revert(tx, "undo", since)


@verb("redo")
def redo(tx: Transaction, since: int | None = None) -> Receipt:
    return _revert(tx, "redo", since)


def actions_after(history: History, id: int) -> list[int]:
    """The actions with an event after this id, oldest first."""
    return list(dict.fromkeys(row.action for row in history.story.log.rows(id, history.story.now)))


def overtaken(history: History, action: int, verb: str) -> CampaignError:
    told = describe_action(history, action)
    what = f"{told.heading} ({one_line(told.moment.text, 80)})" if told.moments else told.heading
    hint = f"Nothing was taken back. If you still mean it, {verb} again."
    return CampaignError(f"Someone else has acted since: {what}.", hint)


def describe_action(history: History, action: int) -> Receipt:
    """What an action logged, as it left it. The heading is the action's verb."""
    log, row = history.story.log, history.row(action)
    while row.reverts and row.verb == "redo":  # a redo stands for the action that it brought back
        row = history.row(history.row(row.reverts).reverts or 0)
    end = log.end_of(row.action)
    # Where it added events, it may have moved many others to make room. Those are not what it was for.
    adds = any(not each.replaces for each in log.action(row.action))
    rows = (each for each in log.action(row.action) if not (adds and each.replaces))
    listed, more = list(islice(rows, MOST_LISTED)), sum(1 for _ in rows)
    # What the action struck out is told as it stood before; the rest as it stood after.
    firsts = {each.origin: each for each in reversed(listed)}
    after = [log.latest(origin, end) for origin in dict.fromkeys(each.origin for each in listed)]
    struck = (log.version(was) for entry in after if entry.void and (was := firsts[entry.origin].replaces))
    moments = history.at(max(row.action - 1, 1)).told(entry for entry in struck if not entry.void)
    moments += history.at(end).told(entry for entry in after if not entry.void)
    return Receipt(moments, (f"And {counted(more, 'more event')}.",) if more else (), _SAID.get(row.verb, row.verb))


def _revert(tx: Transaction, verb: str, since: int | None) -> Receipt:
    action, history = tx.action, tx.history()
    log = history.story.log
    if action.last_id >= action.id or action.verb != verb:
        raise CampaignError(f"An {verb} cannot be part of another action.", "Call it by itself.")
    if since is not None and since != action.last_id:
        raise overtaken(history, action.last_id, verb)
    if (target := log.next_undo() if verb == "undo" else log.next_redo()) is None:
        why = "A new action clears redo." if verb == "redo" else "The campaign is at its start."
        raise CampaignError(f"There is nothing to {verb}.", why)
    receipt = describe_action(history, target if verb == "undo" else history.row(target).reverts or 0)
    action.reverts, known = target, action.last_id
    earlier: dict[int, int | None] = {}
    for row in log.action(target):
        earlier.setdefault(row.origin, row.replaces)
    for origin, version in reversed(earlier.items()):
        old = log.latest(origin, known)
        action.revise(old, log.version(version) if version else old._replace(void=UNDONE))
    heading = f"{'Undid' if verb == 'undo' else 'Redid'} {receipt.heading}"
    if verb == "undo" and all(earlier.values()):  # a correction: what matters is how things stand again
        back = [log.version(version) for version in islice(earlier.values(), MOST_LISTED) if version]
        if not any(entry.void for entry in back):
            return receipt._replace(heading=f"{heading}, back to", moments=tx.history().told(back))
    return receipt._replace(heading=heading)
