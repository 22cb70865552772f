"""The form that adds a character. `character add` would take a counter for a trait, so counters follow it."""

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import run, settle
from wotcampaign.errors import CampaignError, DoubtError
from wotcampaign.web.forms import Fields, changes_of, order_of_form
from wotcampaign.web.replies import Reply, done, failed


def add(file: CampaignFile, key: str, fields: Fields, secret: bool) -> Reply:
    """`pools` has a row for each pool or counter. It is all one action."""
    rows = {name: value for name, value in fields.items() if name.startswith("pools.")}
    changes = changes_of(rows).get("pools", [])
    pools, counters = ([each for each in changes if ("/" in each.partition("=")[2]) == has] for has in (True, False))
    order = order_of_form("character add", {name: fields[name] for name in fields if name not in (*rows, "secret")})
    assert order
    order = order.changed(LOGGING, {"secret": secret})
    try:
        return done(_log(file, key, order, pools, counters), order)
    except CampaignError as error:
        reply = failed(error, order)
        for button in reply.body["buttons"]:
            if button.get("action") == order.name:
                button["fields"] |= rows
        return reply


def _log(file: CampaignFile, key: str, order: Order, pools: list[str], counters: list[str]) -> Receipt:
    # A button that answers a question may have the pools among its traits already.
    whole = order.changed(LOGGING, {"traits": tuple(dict.fromkeys((*order.params["traits"], *pools)))})
    try:
        with file.transaction() as tx:
            return tx.once(key, lambda: _with_counters(tx, whole, counters))
    except DoubtError as doubt:
        return _log(file, key, settle(file, whole, doubt), [], counters)


def _with_counters(tx: Transaction, order: Order, counters: list[str]) -> Receipt:
    """Those of a secret character are hidden with them, and revealed with them."""
    receipts = [added := run(tx, order)]
    for name in dict.fromkeys(moment.character or "" for moment in added.moments) if counters else ():
        giving = order_of_form("character pool", {"who": name, "changes": counters, "new": str(order.params["new"])})
        assert giving
        try:
            receipts.append(run(tx, giving))
        except DoubtError as doubt:
            raise CampaignError(doubt.message, "Add that one afterwards, with the sheet's Edit button.") from None
    return Receipt.of(receipts)
