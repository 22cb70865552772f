"""Reading a line now, to be logged later. It is rehearsed after the lines that come before it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile

import click

from wotcampaign.app import prep, sessions
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.prep import LinePrepared, LineTaken
from wotcampaign.campaign.sheets import Prepared
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Logs, Order, find_command
from wotcampaign.commands.running import QuestionError, run, settle, unmarked
from wotcampaign.commands.typed import arguments, split_command
from wotcampaign.errors import CampaignError, DoubtError, Remedy, TooSoonError
from wotcampaign.lines.outline import outline
from wotcampaign.lines.words import joined
from wotcampaign.text import check_text, counted, listed, quoted

_IDS = ("id", "ids", "roll", "thread", "after")  # the parameters that can name an event
_NEVER = ("prep", "next", "undo", "redo")


def add(tx: Transaction, *words: str, secret: bool = False) -> Receipt:
    """`words` are one typed line, or a shell's arguments."""
    with _asking("prep", "add"):
        return prep.keep(tx, [_prepared(tx, tx.sheets.prep.values(), words, secret)])


def edit(tx: Transaction, number: prep.Number, *words: str, secret: bool = False) -> Receipt:
    line = prep.numbered(tx, number)
    with _asking("prep", "edit", str(line.number)):
        earlier = list(takewhile(line.__ne__, tx.sheets.prep.values()))
        new = _prepared(tx, earlier, words, secret)
        if new.hidden or not line.hidden:
            return prep.reword(tx, line, new)
        receipt = prep.reword(tx, line, _prepared(tx, earlier, [new.text], secret=True))
    stays = "It stays secret.", Remedy("have it public, prepare it anew after", f"prep drop {line.number}")
    return receipt.advised(*stays)


@verb("prep")
def load(tx: Transaction, text: str, replace: bool = False, secret: bool = False) -> Receipt:
    """A file's lines, all or none. Those that are in the prep already stay as they are."""
    if replace and tx.sheets.prep:
        prep.drop(tx, "all")
    there, kept, skipped = Counter(line.text for line in tx.sheets.prep.values()), [], 0
    with _stage(tx, tx.sheets.prep.values()) as stage:
        for number, line, doubt in outline(text, lambda words: bool(split_command(LOGGING, words)[0])):
            try:
                if there[line]:
                    there[line], skipped = there[line] - 1, skipped + 1
                    continue
                kept.append(_rehearsed(stage, _read(stage, [line], secret), None if secret else line)[1])
                if doubt and not kept[-1].hidden:
                    raise CampaignError(f"It would be public, but {doubt}.", "Put secret before it, or change that.")
            except CampaignError as error:
                ways = [reading.order.line() for reading in error.readings] if isinstance(error, QuestionError) else []
                advice = (
                    ["\n  ".join([f"Write {'one of these' if ways[1:] else 'this'} in its place:", *ways])]
                    if ways
                    else error.advice
                )
                message = f"Line {number} ({line[:60]}): {error.message} None of the lines was kept."
                raise CampaignError(message, *advice) from None
    if not kept and not skipped:
        raise CampaignError("There is no line to prepare.", "Write one to a line, as you would in the console.")
    again = (f"In the prep already: {counted(skipped, 'line')}.", Remedy("start afresh", "--replace"))
    return prep.keep(tx, kept)._replace(advice=again if skipped else ())


@verb("next")
def play(
    tx: Transaction, number: prep.Number | None = None, instead: str | None = None, secret: bool = False
) -> Receipt:
    line = prep.numbered(tx, number)
    text = instead or line.text
    if split_command(LOGGING, text)[0][:1] != ["session"]:
        tx.require_play()  # or next week's scene would join last week's recap
    try:
        with _asking("prep", "play", str(line.number), "--as"), tx.rehearsal() as stage:
            _check_ids(stage, line)
            order, _ = _rehearsed(stage, _read(stage, [text], line.hidden or secret), text)
        tx.record(LineTaken(line=line.origin, played=True))
        receipt = run(tx, order)
    except CampaignError as error:
        error.message = f"Prep {line.number} ({line.text[:60]}): {error.message}"
        error.advice = tuple(part for part in error.advice if isinstance(part, str) or not part.is_option)
        if not isinstance(error, QuestionError):
            error.advice += (Remedy("change the line", f"prep edit {line.number} LINE"),)
        raise
    following = [f"Next is {each.number}: {each.text[:100]}" for each in tx.sheets.prep.values()]
    return receipt.advised(*(following[:1] or ["That was the last of the prep."]))


def _prepared(tx: Transaction, earlier: Iterable[Prepared], words: Sequence[str], secret: bool) -> LinePrepared:
    def after(lines: Iterable[Prepared]) -> LinePrepared:
        with _stage(tx, lines) as stage:
            order = _read(stage, words, secret)
            return _rehearsed(stage, order, words[0] if len(words) == 1 and not secret else None)[1]

    try:
        return after(earlier := list(earlier))
    except QuestionError:
        raise
    except CampaignError:
        with suppress(CampaignError):  # it may be meant in place of an earlier line: for if the miller lives
            return after(())
        raise


@contextmanager
def _stage(tx: Transaction, lines: Iterable[Prepared]) -> Iterator[Transaction]:
    """A session in play, in which these lines have been played as far as they can be. Nothing on it lasts."""
    lines = list(lines)
    with tx.rehearsal() as stage:
        (sessions.resume_session if stage.sheets.session_open else sessions.start_session)(stage)
        for line in lines:
            with suppress(CampaignError):
                run(stage, _read(stage, [line.text], line.hidden))
        yield stage


def _read(stage: Transaction, words: Sequence[str], secret: bool = False) -> Order:
    names, command = find_command(LOGGING, list(words))
    if len(words) > 1 and isinstance(command, Logs):
        given = [*names, *command.with_whole_name(stage.cast, list(words[len(names) :]))]
    else:
        given = arguments(LOGGING, check_text(words[0] if len(words) == 1 else joined(words), "line"), stage.cast)
    if (found := find_command(LOGGING, given))[0] and isinstance(group := found[1], click.Group):
        ways = listed((name for name, each in group.commands.items() if isinstance(each, Logs)), "or")
        raise CampaignError(f"{group.name} needs a second word.", f"Follow it with {ways}.")
    if not (order := Order.of(LOGGING, given)) or order.name.split()[0] in _NEVER:
        message = f"{quoted(' '.join(words))} adds nothing to the story or the sheets, so it cannot be prepared."
        raise CampaignError(message, Remedy("keep a reminder", "prep secret note TEXT"))
    if not secret:
        return order
    with suppress(DoubtError):  # a plain mark is no part of the words
        order = order._replace(params=unmarked(order))
    return order.changed(LOGGING, {"secret": True})


def _rehearsed(stage: Transaction, order: Order, line: str | None) -> tuple[Order, LinePrepared]:
    """The order with its doubts settled, and the line to keep for it: by default, one that spells it out."""
    ids = tuple(map(int, re.findall(r"'#?(\d{1,12})'", str([order.params.get(name) for name in _IDS]))))
    if any(id > stage.logged for id in ids):
        raise CampaignError(f"There is no event #{max(ids)}.", Remedy("see the ids", "log"))
    hidden = False
    try:
        order = order._replace(params=unmarked(order))
        hidden = any(moment.marked for moment in run(stage, order).moments)
    except DoubtError as doubt:
        return _rehearsed(stage, settle(stage, order, doubt), None)
    except TooSoonError:
        pass  # it is for after a call or a roll that is still to come
    hidden = "secret" in order.params and (hidden or order.params["secret"])
    return order, LinePrepared(text=check_text(line or order.line(), "line"), hidden=hidden, typed=ids, meant=ids)


def _check_ids(stage: Transaction, line: Prepared) -> None:
    event = stage.history().entry(line.origin).event
    for typed, meant in zip(event.typed, event.meant, strict=True) if isinstance(event, LinePrepared) else ():
        if typed != meant:
            raise CampaignError(f"It was prepared in another copy, whose #{typed} is #{meant} here.")


@contextmanager
def _asking(*command: str) -> Iterator[None]:
    """A question about the line is answered by this command, given the line that is meant."""
    try:
        yield
    except QuestionError as question:
        for place, reading in enumerate(question.readings):
            order = Order.of(LOGGING, [*command, *["--"] * (command[-1] != "--as"), reading.order.line()])
            question.readings[place] = reading._replace(order=order or reading.order)
        raise
