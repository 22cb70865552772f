"""Undo and redo: whole actions, to any depth, each a new action."""

from itertools import islice

from wotcampaign.app.base import MOST_LISTED, Base, Receipt
from wotcampaign.campaign.events import UNDONE
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted


class Undoing(Base):
    def undo(self, since: int | None = None) -> Receipt:
        """Take back the latest action. With `since`, a `last_id()`, refuse if anyone has acted after it."""
        return self._revert("undo", since)

    def redo(self, since: int | None = None) -> Receipt:
        return self._revert("redo", since)

    def next_undo(self) -> int | None:
        """The action that `undo` would take back: the id of its first event."""
        return self._log.next_undo()

    def actions(self, after: int) -> list[int]:
        """The actions with an event after this id, oldest first."""
        return list(dict.fromkeys(row.action for row in self._log.rows(after, self.last_id())))

    def overtaken(self, action: int, verb: str) -> CampaignError:
        told = self.describe_action(action)
        what = f"{told.heading} ({' '.join(told.moment.text.split())[:80]})" if told.moments else told.heading
        return CampaignError(
            f"Someone else has acted since: {what}.", f"Nothing was taken back. If you still mean it, {verb} again."
        )

    def describe_action(self, action: int) -> Receipt:
        """What an action logged, as it left it. The heading is the action's verb."""
        row = self._row(action)
        while row.reverts and row.verb == "redo":  # a redo stands for the action that it brought back
            row = self._row(self._row(row.reverts).reverts or 0)
        rows = self._log.action(row.action)
        listed, more = list(islice(rows, MOST_LISTED)), sum(1 for _ in rows)
        # What the action struck out is told as it stood before; the rest as it stood after.
        before, after = self.view(at=max(row.action - 1, 1)), self.view(at=listed[-1].id + more)
        moments = before.told(
            self._log.version(r.replaces) for r in listed if r.void and r.replaces and not self._row(r.replaces).void
        )
        moments += after.told(self._log.version(r.id) for r in listed if not r.void)
        return Receipt(moments, (f"And {counted(more, 'more event')}.",) if more else (), row.verb)

    def _revert(self, verb: str, since: int | None) -> Receipt:
        with self.action(verb) as action:
            if action.last_id >= action.id or action.verb != verb:
                raise CampaignError(f"An {verb} cannot be part of another action.", "Call it by itself.")
            if since is not None and since != action.last_id:
                raise self.overtaken(action.last_id, verb)
            target = self._log.next_undo() if verb == "undo" else self._log.next_redo()
            if target is None:
                raise CampaignError(
                    f"There is nothing to {verb}.",
                    "A new action clears redo." if verb == "redo" else "The campaign is at its start.",
                )
            receipt = self.describe_action(target if verb == "undo" else self._row(target).reverts or 0)
            action.reverts, known = target, action.last_id
            earlier: dict[int, int | None] = {}
            for row in self._log.action(target):
                earlier.setdefault(row.origin, row.replaces)
            for origin, version in reversed(earlier.items()):
                old = self._log.latest(origin, known)
                action.revise(old, self._log.version(version) if version else old._replace(void=UNDONE))
            heading = f"{'Undid' if verb == 'undo' else 'Redid'} {receipt.heading}"
            if verb == "undo" and all(earlier.values()):  # a correction: what matters is how things stand again
                back = [self._log.version(version) for version in islice(earlier.values(), MOST_LISTED) if version]
                if not any(entry.void for entry in back):
                    return receipt._replace(heading=f"{heading}, back to", moments=self.view().told(back))
            return receipt._replace(heading=heading)
