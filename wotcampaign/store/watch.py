"""Noticing that a sync program, or a person, has put another file in place of the open one."""

from contextlib import closing, suppress

from wotcampaign.errors import Advice, CampaignError, Remedy
from wotcampaign.store.database import Database
from wotcampaign.store.log import Log, Tip
from wotcampaign.text import as_word


class Watch:
    def __init__(self, log: Log) -> None:
        self._log, self._database = log, log.database
        self.tip: Tip | None = None  # the log as it was last seen

    def look(self) -> tuple[Advice, ...]:
        """Make sure that the next read is of the file as it is now. Returns what to say if it is another file."""
        database, seen, moved = self._database, self.tip, self._database.is_moved()
        # SQLite trusts its cache while a counter in the file is the same, as it can be in another copy.
        database.query("PRAGMA shrink_memory")
        if seen is None and not moved:
            self.tip = self._log.tip()
            return ()
        with suppress(CampaignError):  # another copy's tables may lie elsewhere in it
            if not moved and self._log.tip() == seen:
                return ()
        with closing(database.reopen()) as old:
            self.tip = self._log.tip()
            if self._log.holds(Log(old).tip() if moved or seen is None else seen):
                return (f"{database.path} was replaced by another copy, which has everything.",) * moved
            said = f"{database.path} was replaced by another copy, which lacks something that was logged here."
            return (said, *(self._rescue(old) if moved else _GONE))

    def _rescue(self, old: Database) -> tuple[Advice, ...]:
        """This connection may be the last hold on the old file."""
        from wotcampaign.store.integrity import set_aside

        try:
            path = set_aside(old, "replaced")
        except CampaignError as error:
            return f"The old one could not be kept: {error.message}", *_GONE
        return f"The old one is kept as {path}.", Remedy("take it in", f"merge {as_word(str(path))}")


_GONE = "Your sync program may have kept the old one.", Remedy("take it in", "merge OTHER.wot")
