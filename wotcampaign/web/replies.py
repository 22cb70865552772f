"""What a form is told: a line or two in words for a page, and a button for each way forward."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from wotcampaign.app.attempts import ContestOdds
from wotcampaign.app.transaction import Receipt
from wotcampaign.campaign.telling import Moment
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Logs, Order, find_command
from wotcampaign.commands.running import QuestionError
from wotcampaign.errors import Advice, CampaignError, Remedy, Syntax, UsageError
from wotcampaign.lines.words import options_of, split
from wotcampaign.text import counted, listed, one_line, visible

Button = dict[str, Any]
LISTED = 12  # moments in one reply

# Where a terminal gives a command to fill in, by how that command begins.
_ON_A_PAGE = {
    "amend ROLL --regrade": "To grade one again, choose Edit under it, then “Grade again”.",
    "call ": "Or make a call first.",
    "character add": "Characters are added under Party.",
    "character set": "A sheet is changed with its Edit button.",
    "character pool": "A pool is changed with its sheet's Edit button.",
    "prep edit": "The line can be changed under Prep.",
    "void ": "Striking out is done under Story.",
    "--rating": "Give a rating for this roll.",
    "--npc": "For someone with no sheet, choose “Someone else”.",
    "--reason": "Fill in “Why”.",
    "--roll ID": "Or choose Edit under the roll that you mean.",
}
# The same, where a line was typed. With no words here, the command is given.
_FOR_A_LINE = {start: words for start, words in _ON_A_PAGE.items() if start.startswith(("character", "prep"))} | {
    "--rating": "To give a rating for this roll, end the line like “rating 8”.",
    "--npc": "For someone with no sheet, open “Log any roll” and choose “Someone else”.",
}


class Reply(NamedTuple):
    status: int
    body: dict[str, Any]


def said(status: int, message: str, hint: str = "", **more: object) -> Reply:
    return Reply(status, {"message": visible(message), "hint": visible(hint), **more})


NOT_ALLOWED = said(403, "This seat cannot do that.")


def done(receipt: Receipt, order: Order | None = None) -> Reply:
    hint = sentences(receipt.advice)
    rolls = [str(moment.id) for moment in receipt.moments if moment.roll]
    buttons = list(_remedies(receipt.advice, None, rolls[0] if len(rolls) == 1 else ""))
    ids = [str(moment.id) for moment in receipt.moments]
    if receipt.repeated:
        if order and order.params.get("secret") and ids and not receipt.moment.secret:
            hint = "It had landed before Secret was on, so the players have seen it."
            buttons.append(button("Make it secret", "hide", {"ids": ids}, aside=True))
    elif order and order.name == "void":
        receipt = receipt._replace(heading="Struck out")
        buttons.append(button("Restore", "restore", {"ids": ids}, aside=True))
    elif isinstance(odds := receipt.odds, ContestOdds):
        hint += f" {odds.sentence}"
    return said(200, "\n".join(_lines(receipt)) or "Nothing was logged.", hint, buttons=buttons)


def revealed(receipt: Receipt, session: int) -> Reply:
    """The players' screens have only this session's story, so they would not notice an older secret."""
    reply, older = done(receipt), [m for m in receipt.moments if m.session < session and not m.secret]
    if not older:
        return reply
    where = listed(dict.fromkeys(f"session {moment.session}" for moment in older))
    hint = f"It is now in the recap of {where}. The phones and the big screen show only this session's story."
    # Other moments are told to the GM with more than the players get, such as an NPC's sheet.
    words = [moment.text for moment in older if moment.type in ("note", "scene", "thread_opened")]
    tell = button("Tell them now, as a note", "note", {"text": "\n\n".join(words), "as_typed": "on"}, aside=True)
    buttons = reply.body["buttons"] + [tell] * bool(words)
    return Reply(200, reply.body | {"hint": f"{hint} {reply.body['hint']}".strip(), "buttons": buttons})


def failed(error: CampaignError, order: Order | None = None, typed: bool = False) -> Reply:
    """For the GM. If they `typed` a line, they are told what to type."""
    if isinstance(error, QuestionError):
        buttons = [button(each.meaning, each.order.name, each.order.fields()) for each in error.readings]
        return said(409, error.message, "Choose what you mean.", asks=True, buttons=buttons)
    buttons = list(_remedies(error.advice, order))
    hint = sentences(error.advice, typed) or ("" if buttons else "Nothing was logged.")
    return said(400 if isinstance(error, UsageError) else 409, error.message, hint, buttons=buttons)


def button(label: str, action: str, fields: dict[str, Any], **more: bool) -> Button:
    """One that is `aside` does something else than the form did. One that is `open` overrides the Secret switch."""
    return {"label": visible(label), "action": action, "fields": fields, **more}


def sentences(advice: tuple[Advice, ...], typed: bool = False) -> str:
    return " ".join(dict.fromkeys(words for part in advice for words in _worded(part, typed)))


def _lines(receipt: Receipt) -> Iterator[str]:
    alone = len(receipt.moments) == 1
    if receipt.heading and not alone:
        yield f"{receipt.heading}:" if receipt.moments else receipt.heading
    for moment in receipt.moments[:LISTED]:
        yield ": ".join(filter(None, ((alone and receipt.heading) or _lead(moment), one_line(moment.text, 120))))
    if len(receipt.moments) > LISTED:
        yield f"and {counted(len(receipt.moments) - LISTED, 'more event')}"


def _lead(moment: Moment) -> str:
    return moment.label if moment.event.backstage else "Secret" * moment.secret


def _worded(part: Advice, typed: bool) -> Iterator[str]:
    if isinstance(part, str):
        if typed or not isinstance(part, Syntax):
            yield part
    elif not part.ready and not part.openings:
        logs = isinstance(find_command(LOGGING, part.words.split())[1], Logs) and "--help" not in part.words
        if typed and (part.is_option or logs):
            plainer = (words for start, words in _FOR_A_LINE.items() if part.words.startswith(start))
            yield next(plainer, part.typed().removesuffix(".") + ".")
        else:
            yield from (words for start, words in _ON_A_PAGE.items() if part.words.startswith(start))


def _remedies(advice: tuple[Advice, ...], order: Order | None, roll: str = "") -> Iterator[Button]:
    """A line that a button begins follows from `roll`, whatever else has been rolled by the time that it is sent."""
    for remedy in (part for part in advice if isinstance(part, Remedy)):
        label = remedy.purpose[0].upper() + remedy.purpose[1:]
        option, _, value = remedy.words.partition(" ")
        for opening in remedy.openings:
            yield {"label": f"{opening.removeprefix('secret ').capitalize()}…", "fill": f"{opening} ", "roll": roll}
        with suppress(UsageError):
            if remedy.ready and not remedy.is_option:
                if other := Order.of(LOGGING, [word.text for word in split(remedy.words)]):
                    yield button(label, other.name, other.fields(), aside=True)
            elif remedy.ready and order and (flag := options_of(order.command.params).get(option)):
                yield button(label, order.name, order.changed(LOGGING, {str(flag.name): value or True}).fields())
