import sqlite3
from contextlib import closing

import pytest

from wotcampaign.store.schema import GUARDS


@pytest.fixture
def played(mist):
    """`mist` after an evening that fills every projection and corrects itself. The roll is #9, the last event #16."""
    mist.set_pools("Mara", "Health=12/12")
    mist.set_items("Mara", "Rope")
    mist.set_conditions("Jain", "Cursed=-2", secret=True)
    mist.call("Climbing", 30)
    mist.roll("Mara", dice="65211", note="wet stone")
    mist.roll("Jain")
    mist.note('Rand al’Thor says "no"\n\ttwice \\ 竜 🎲\u2028end')
    mist.amend(9, dice="65421")
    mist.note("A slip")
    mist.undo()
    mist.void(10)
    mist.restore(10)
    return mist


@pytest.fixture
def sql(mist):
    """Run SQL on `mist` as another program would. With `unguarded`, the triggers are off meanwhile."""

    def run(statement, *parameters, unguarded=False):
        with closing(sqlite3.connect(mist.path, isolation_level=None)) as connection:
            guards = connection.execute("SELECT sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for name in GUARDS if unguarded else ():
                connection.execute(f"DROP TRIGGER {name}")
            rows = connection.execute(statement, parameters).fetchall()
            for (guard,) in guards if unguarded else ():
                connection.execute(guard)
            return rows

    return run
