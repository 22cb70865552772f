"""What a form is told: a line or two, fit for the seat that asked."""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from wotcampaign.app.live import RefusedError
from wotcampaign.app.transaction import Receipt
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import QuestionError
from wotcampaign.errors import Advice, CampaignError, Remedy, UsageError
from wotcampaign.lines.words import options_of, split
from wotcampaign.text import counted, visible
from wotcampaign.web.seats import Seat


class Reply(NamedTuple):
    status: int
    body: dict[str, Any]


def done(receipt: Receipt) -> Reply:
    first = [" ".join(moment.text.split())[:120] for moment in receipt.moments[:1]]
    more = f" (and {counted(len(receipt.moments) - 1, 'more event')})" if len(receipt.moments) > 1 else ""
    heading = receipt.heading or ("Secret" if receipt.moments and receipt.moment.secret else "")
    return said(200, ": ".join(filter(None, (heading, *first))) + more, _sentences(receipt.advice))


def failed(error: CampaignError, seat: Seat, order: Order | None) -> Reply:
    if isinstance(error, RefusedError):
        return said(409, error.message, _sentences(error.advice))
    if seat.role != "gm":
        logging.getLogger(__name__).error(visible(f"{seat.name}'s roll failed. {error.message} {error.hint}"))
        return said(503, "The roll could not be saved.", "Tell the GM.")
    if isinstance(error, QuestionError):
        buttons = [_button(reading.meaning, reading.order) for reading in error.readings]
        return said(409, error.message, "Choose what you mean.", asks=True, buttons=buttons)
    status = 400 if isinstance(error, UsageError) else 409
    return said(status, error.message, _sentences(error.advice), buttons=list(_remedies(error.advice, order)))


def _sentences(advice: tuple[Advice, ...]) -> str:
    return " ".join(part for part in advice if isinstance(part, str))


def _remedies(advice: tuple[Advice, ...], order: Order | None) -> Iterator[dict[str, Any]]:
    """A button for each that one tap can do. The rest are for a terminal."""
    for remedy in (part for part in advice if isinstance(part, Remedy) and part.ready):
        label = remedy.purpose[0].upper() + remedy.purpose[1:]
        if not remedy.is_option:
            if other := Order.of(LOGGING, [word.text for word in split(remedy.words)]):
                yield _button(label, other) | {"aside": True}
        elif order and (flag := options_of(order.command.params).get(remedy.words)):
            yield _button(label, order.changed(LOGGING, {str(flag.name): True}))


def _button(label: str, order: Order) -> dict[str, Any]:
    return {"label": visible(label), "action": order.name, "fields": order.fields()}


def said(status: int, message: str, hint: str = "", **more: object) -> Reply:
    return Reply(status, {"message": visible(message), "hint": visible(hint), **more})
