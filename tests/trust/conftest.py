import pkgutil
from importlib import import_module

import pytest

from wotcampaign import store
from wotcampaign.store import checkpoints
from wotcampaign.store.database import Database

pytest.register_assert_rewrite("tests.trust.agreement", "tests.trust.table", "tests.trust.twins")


@pytest.fixture
def tiny(monkeypatch):
    """A checkpoint every two entries and three rows to a page, so that short histories take the paths of long ones."""
    monkeypatch.setattr(checkpoints, "INTERVAL", 2)
    monkeypatch.setattr(checkpoints, "BYTES_PER_ENTRY", 10**9)
    modules = [import_module(f"{store.__name__}.{found.name}") for found in pkgutil.iter_modules(store.__path__)]
    for module in modules:
        if hasattr(module, "PAGE"):
            monkeypatch.setattr(module, "PAGE", 3)
    # These histories never crash, so they need not wait for the disk.
    query = Database.query
    monkeypatch.setattr(Database, "query", lambda self, sql, *more: query(self, sql.replace("=EXTRA", "=OFF"), *more))
