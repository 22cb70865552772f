"""What the terminal says when something has been logged."""

from collections.abc import Iterator

from wotcampaign.app.attempts import ContestOdds
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.transaction import Receipt
from wotcampaign.cli.chances import prospects
from wotcampaign.cli.moments import moment_lines
from wotcampaign.cli.output import INDENT, paint, print_json, program, say_all
from wotcampaign.commands.orders import Order
from wotcampaign.errors import CampaignError
from wotcampaign.text import one_line


def reply(file: CampaignFile, order: Order, receipt: Receipt) -> None:
    try:
        if order.params["as_json"]:
            return print_json(receipt.odds.brief() if receipt.odds and not receipt.moments else receipt.json())
        say_all(receipt_lines(receipt))
        opens = not receipt.heading and any(moment.event.opens_session for moment in receipt.moments)
        if opens and order.name != "session split":
            from wotcampaign.cli.sheets import brief

            say_all(brief(file.view()))
        elif order.name == "prep move":
            from wotcampaign.cli.sheets import prep_lines

            say_all(prep_lines(file.history().now))
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"It was logged, but the reply could not be written: {error.strerror}."
        raise CampaignError(message, "Do not repeat the command.") from error


def receipt_lines(receipt: Receipt) -> Iterator[str]:
    if receipt.heading:
        yield paint(f"{receipt.heading}:", "strong")
    yield from (moment_lines(moment, fanfare=not receipt.heading) for moment in receipt.moments)
    yield from (INDENT + paint(one_line(remark), "faint") for remark in receipt.worded(program()))
    if isinstance(odds := receipt.odds, ContestOdds):
        yield INDENT + paint(odds.sentence)
    elif odds:
        yield from prospects(odds)
