"""Carrying out an order: it is logged, asked about, or refused."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import Any, NamedTuple

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.characters import CharacterAdded
from wotcampaign.campaign.marks import find_mark
from wotcampaign.campaign.recap.people import prose
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.telling import Moment
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.errors import Advice, CampaignError, DoubtError, Remedy
from wotcampaign.text import any_word, as_word, name_key, one_line, quoted

MOST = 9  # readings, each chosen by one key
_DEEPEST = 4  # doubts within doubts
_BETWEEN = "\x1f"  # a space to a pattern, but one that nobody types
_AS_TYPED = {"as_typed": True}


class Reading(NamedTuple):
    order: Order
    meaning: str  # what it would log
    sure: bool  # it needs no asking if it is the only one


class QuestionError(CampaignError):
    """Nothing is logged until one of the readings is chosen. Each has been tried, and would work."""

    def __init__(self, message: str, readings: list[Reading], *advice: Advice) -> None:
        super().__init__(message, *advice)
        self.readings = readings


def carry_out(file: CampaignFile, order: Order, key: str | None = None) -> Receipt:
    """With a `key`, however often it is sent it lands once."""
    try:
        with file.transaction() as tx:
            receipt = tx.once(key, lambda: run(tx, order))
            news = receipt.moments if not receipt.heading or order.name == "reveal" else []
            return receipt.advised(*_secrets_named(tx, receipt.moments), *_untold(tx, news))
    except DoubtError as doubt:
        return carry_out(file, settle(file, order, doubt), key)


def settle(
    stage: CampaignFile | Transaction, order: Order, doubt: DoubtError, earlier: tuple[Order, ...] = ()
) -> Order:
    """The only reading, or else a QuestionError. `earlier` are orders that will have been carried out by then."""
    errors: list[CampaignError] = []
    readings: dict[str, Reading] = {}
    for reading in _readings(stage, order, doubt, earlier, errors, _DEEPEST):
        readings.setdefault(reading.meaning, reading)
    found = list(readings.values())
    if len(found) == 1 and found[0].sure:
        return found[0].order
    raise QuestionError(doubt.message, found[:MOST], *doubt.advice) if found else next(iter(errors), doubt)


def run(tx: Transaction, order: Order) -> Receipt:
    arguments, options = order.command.bound(unmarked(order))
    command: Callable[..., Receipt] = resolve_name(order.command.function)
    try:
        return command(tx, *arguments, **options)
    except CampaignError as error:
        from wotcampaign.commands.slips import mended

        raise mended(error, order, tx.cast) from None


def _secrets_named(tx: Transaction, moments: list[Moment]) -> Iterator[Advice]:
    """Naming a secret character in the open may be a hint that was meant, so it is pointed out and not refused."""
    for moment in (moment for moment in moments if not moment.secret):
        if words := name_key(" ".join(prose(moment.event))):
            known = tx.public.characters
            for who in (who for who in tx.sheets.characters.values() if who.id not in known):
                if (name := name_key(who.name)) in words and any_word([name]).search(words):
                    if tx.history().entry(moment.id or 0).void:  # it is told of because it has just been taken out
                        break
                    yield f"{who.name} is a secret, and players can read this."
                    yield Remedy("keep it from them", f"hide {moment.id}", ready=True)
                    return


def _untold(tx: Transaction, moments: list[Moment]) -> Iterator[Advice]:
    """An NPC's sheet is hidden with no mark. Say so when it is new, and when a change may be meant for the story."""
    for moment in (moment for moment in moments if not moment.secret):
        event = moment.event
        if isinstance(event, CharacterAdded) and event.npc:
            yield "Players see an NPC's rolls, but never their sheet or its changes."
            return
        if isinstance(event, SheetChanged) and not event.in_the_story and tx.sheets.characters[event.character].npc:
            fallen = any((change.after or "").startswith("0/") for change in moment.changes)
            if fallen or moment.note:
                yield "Players do not see this, since it is on an NPC's sheet. A note would tell them."
                dead = f"character retire {as_word(moment.character or '')} --dead"
                yield from [Remedy("tell them of a death", dead, ready=True)] * fallen
                return


def _readings(
    stage: CampaignFile | Transaction,
    order: Order,
    doubt: DoubtError,
    earlier: tuple[Order, ...],
    errors: list[CampaignError],
    depth: int,
) -> Iterator[Reading]:
    for changes in doubt.readings:
        try:
            reading = order.changed(LOGGING, _unmarked_before(order) | changes)
            with stage.rehearsal() as tx:
                *_, receipt = (run(tx, each) for each in (*earlier, reading))
        except DoubtError as inner:
            if not depth:
                raise doubt from None  # to leave this reading out would make another look like the only one
            deeper = _readings(stage, reading, inner, earlier, errors, depth - 1)
            yield from (found._replace(sure=found.sure and doubt.sure_if_alone) for found in deeper)
        except CampaignError as error:
            errors.append(error)
        else:
            # Who would win is no part of the meaning, and may hang on dice that are not yet rolled.
            meanings = [_meaning(moment) for moment in receipt.moments[:5] if moment.type != "contest"]
            lead = "Let players read all of it. " * (doubt.readings == (_AS_TYPED,))
            lead += f"{reading.name.capitalize()}: " * bool(receipt.heading)
            yield Reading(reading, lead + ("; ".join(meanings) or "The chances"), doubt.sure_if_alone)


def _meaning(moment: Moment) -> str:
    roll = moment.roll
    text = (
        f"The program rolls for {moment.character}: {roll.attempt}" if roll and roll.source == "rolled" else moment.text
    )
    text += f" ({', '.join(roll.applied)})" if roll and roll.applied else ""
    label = moment.label or ("Note" if moment.type == "note" else "")
    words = one_line(f"{label}{': ' if label else ''}{text}{' — ' + moment.note if moment.note else ''}")
    return f"{'Secret. ' if moment.secret else ''}{words if len(words) < 160 else words[:100] + ' … ' + words[-50:]}"


def unmarked(order: Order) -> dict[str, Any]:
    """The parameters, after looking in each text for a mark of secrecy. One that is sure hides the command."""
    params = order.params
    for param in () if params.get("secret") or params.get("as_typed") else order.command.texts:
        name = str(param.name)
        several = isinstance(value := params[name], tuple)
        between = " " if param.type.name == "text" else _BETWEEN
        if not value or not (mark := find_mark(text := between.join(value) if several else value)):
            continue
        if not mark.rest.strip() and param.required:
            if text.isalpha():
                continue  # the condition Hidden
            mark = mark._replace(rest=text)
        rest = tuple(filter(None, map(str.strip, mark.rest.split(_BETWEEN)))) if several else mark.rest or None
        hidden = {"secret": True, name: rest}
        if "secret" not in params or name == "known":
            what = "--known" if name == "known" else f"what {order.name} logs"
            message = f"{quoted(mark.words)} may mean to hide it, but players always see {what}."
            raise DoubtError(message, _AS_TYPED)
        if mark.sure:
            return params | hidden
        message = f"{quoted(mark.words)} could be part of the text, or could mean to hide it."
        raise DoubtError(message, hidden, _AS_TYPED)
    return params


def _unmarked_before(order: Order) -> dict[str, Any]:
    """A reading starts from what the command was handed, in case a sure mark had already hidden it."""
    try:
        return unmarked(order)
    except DoubtError:
        return {}
