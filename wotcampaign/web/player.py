"""What a player's seat can send. The character comes from the seat: a form cannot name one."""

import logging
from collections.abc import Callable

from pydantic import ValidationError, validate_call

from wotcampaign.app import players
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.transaction import Receipt
from wotcampaign.errors import CampaignError
from wotcampaign.text import visible
from wotcampaign.web.forms import Fields
from wotcampaign.web.replies import NOT_ALLOWED, Reply, button, said, sentences
from wotcampaign.web.seats import Seat

_checked = validate_call(config={"arbitrary_types_allowed": True})
# All but rolling are named for their switches.
_ACTIONS: dict[str, Callable[..., None]] = {
    "roll": _checked(players.roll),
    "pools": _checked(players.change_pool),
    "items": _checked(players.change_item),
    "words": _checked(players.add_words),
    "dice": _checked(players.mend_dice),
}


def act(file: CampaignFile, seat: Seat, name: str, key: str, fields: Fields, off: frozenset[str]) -> Reply:
    """The change itself arrives on the stream, so a reply has nothing of the story in it."""
    if name not in _ACTIONS:
        return NOT_ALLOWED
    if name in off:
        return said(403, "The GM has turned that off.", "Ask the GM to do it.")
    try:
        with file.transaction() as tx:
            receipt = tx.once(key, lambda: _ACTIONS[name](tx, seat.character, **fields) or Receipt([]))
        return said(200, receipt.heading)
    except ValidationError as error:
        first = error.errors()[0]
        return said(400, f"The form cannot be read. {first['loc'][0]!s:.40}: {first['msg']}.", "Check it.")
    except players.UnsureError as error:
        anyway = button("Let everyone see it", name, fields | {"as_typed": "on"})
        return said(409, error.message, "To keep it private, tell the GM instead.", asks=True, buttons=[anyway])
    except players.RefusedError as error:
        return said(409, error.message, sentences(error.advice))
    except CampaignError as error:
        what = "roll" if name == "roll" else "change"
        logging.getLogger(__name__).error(visible(f"{seat.name}'s {what} failed. {error.message} {error.hint}"))
        return said(503, f"The {what} could not be saved.", "Tell the GM.")
