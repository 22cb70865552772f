"""What a form is told: a line or two, fit for the seat that asked."""

import logging
import re
from typing import Any, NamedTuple

from wotcampaign.app.base import Receipt
from wotcampaign.app.live import RefusedError
from wotcampaign.errors import CampaignError
from wotcampaign.text import counted, visible
from wotcampaign.web.seats import Seat

# Campaign's hints are written for a terminal. These have a control on the GM's page.
_REMEDIES = {
    "session resume": "Start the next session or resume this one, under Session.",
    "--new": "Correct it, or keep it as typed.",
    "--rating": "Check the trait, or give a rating under More.",
    "call TRAIT": "Name one, or make a call first.",
}
_TERMINAL = re.compile(r"--\w|with[^.]*: [a-z]|: void \d|after the (trait|character)")


class Reply(NamedTuple):
    status: int
    body: dict[str, Any]


def done(receipt: Receipt, seat: Seat) -> Reply:
    if seat.role != "gm":
        return said(200, receipt.heading)  # the roll itself arrives on the stream
    first = [" ".join(moment.text.split())[:120] for moment in receipt.moments[:1]]
    more = f" (and {counted(len(receipt.moments) - 1, 'more event')})" if len(receipt.moments) > 1 else ""
    return said(200, ": ".join(filter(None, (receipt.heading, *first))) + more, " ".join(receipt.remarks))


def failed(error: CampaignError, seat: Seat) -> Reply:
    if isinstance(error, RefusedError):
        return said(409, error.message, error.hint)
    if seat.role != "gm":
        logging.getLogger(__name__).error(visible(f"{seat.name}'s roll failed. {error.message} {error.hint}"))
        return said(503, "The roll could not be saved.", "Tell the GM.")
    remedy = next((words for sign, words in _REMEDIES.items() if sign in error.hint), None)
    hint = remedy or " ".join(part for part in re.split(r"(?<=[.?]) ", error.hint) if not _TERMINAL.search(part))
    return said(409, error.message, hint, insist="--new" in error.hint)


def said(status: int, message: str, hint: str = "", **more: object) -> Reply:
    return Reply(status, {"message": visible(message), "hint": visible(hint), **more})
