"""What the terminal says when something has been logged."""

from wotcampaign.app.attempts import Chances, ContestOdds
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.transaction import Receipt
from wotcampaign.cli.moments import INDENT, show_moment
from wotcampaign.cli.output import paint, print_json, program, say
from wotcampaign.commands.orders import Order
from wotcampaign.errors import CampaignError
from wotcampaign.rules.odds import percent


def reply(file: CampaignFile, order: Order, receipt: Receipt) -> None:
    try:
        if order.params["as_json"]:
            return print_json(receipt.odds.brief() if receipt.odds and not receipt.moments else receipt.json())
        show_receipt(receipt)
        if (
            order.name != "session split"
            and not receipt.heading
            and any(m.event.opens_session for m in receipt.moments)
        ):
            from wotcampaign.cli.sheets import show_brief

            show_brief(file.view())
        elif order.name == "prep move":
            from wotcampaign.cli.sheets import show_prep

            show_prep(file.history().now)
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"It was logged, but the reply could not be written: {error.strerror}."
        raise CampaignError(message, "Do not repeat the command.") from error


def show_receipt(receipt: Receipt) -> None:
    if receipt.heading:
        say(paint(f"{receipt.heading}:", "strong"))
    for moment in receipt.moments:
        show_moment(moment, fanfare=not receipt.heading)
    for remark in receipt.worded(program()):
        say(INDENT + paint(" ".join(remark.split()), "faint"))
    if isinstance(odds := receipt.odds, ContestOdds):
        wins, ties, losses = (percent(count, odds.out_of) for count in (odds.wins, odds.ties, odds.losses))
        say(INDENT + paint(f"Chances: {odds.first} {wins}, a tie {ties}, {odds.second} {losses}."))
    elif isinstance(odds, Chances):
        from wotcampaign.cli.chances import show_prospects

        show_prospects(odds)
