"""Options and argument types that commands share."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli.desk import Desk
from wotcampaign.cli.output import print_json
from wotcampaign.errors import CampaignError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from wotcampaign.app.base import Receipt
    from wotcampaign.campaign.sheets import Sheets

Command = Callable[..., Any]


class Prose(click.types.StringParamType):
    """Free text. In a `play` line it runs on, literally, to the next option."""

    name = "text"


class Time(click.ParamType[datetime]):
    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            time = datetime.now() if value == "now" else datetime.fromisoformat(str(value).strip())
            if 1900 < time.year < 9000:
                return time if time.tzinfo else time.astimezone()
        except (ValueError, OSError):
            pass
        self.fail(f'{value!r} is no time. Type it like 2026-03-01 or "2026-03-01 19:30".', param, ctx)


class Named(click.types.StringParamType):
    """Completes from the names in the campaign, in the shell and in the console alike."""

    def __init__(self, name: str, names: Callable[["Sheets"], list[str]]) -> None:
        self.name, self.names = name, names

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        from wotcampaign.campaign.names import starting_with

        with suppress(CampaignError):
            desk = ctx.obj or Desk(ctx.find_root().params.get("campaign"))
            return [CompletionItem(name) for name in starting_with(incomplete, self.names(desk.campaign.view().now))]
        return []


def _attempts(sheets: "Sheets") -> list[str]:
    return [*sheets.trait_names().values(), *sheets.difficulties]


def _held(kind: str) -> Named:
    return Named(
        "change",
        lambda sheets: sorted({held.name for c in sheets.characters.values() for held in getattr(c, kind).values()}),
    )


PROSE, TIME = Prose(), Time()
CHARACTER = Named("character", lambda sheets: sheets.character_names())
WHO = Named("who", lambda sheets: [*sheets.character_names(), "party"])
ATTEMPT = Named("trait", _attempts)
ANY_NAME = Named("name", lambda sheets: sheets.character_names() + _attempts(sheets))
TRAITS, POOLS, ITEMS, CONDITIONS = map(_held, ("traits", "pools", "items", "conditions"))

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
players = click.option("--players", is_flag=True, help="Show only what the players may see.")
note = click.option("--note", type=PROSE, help="A few words on what happened, or why.")
new = click.option("--new", is_flag=True, help="Accept a new name that looks like an old one.")
mod = click.option("--mod", metavar="N", default="0", help="A modifier added to the total.")


def one_session(help: str) -> Callable[[Command], Command]:
    return click.option("--session", metavar="N", type=int, help=help)


def records(command: Command) -> Command:
    """For a command that adds to the story or the sheets."""
    command = one_session("Add it to an earlier session.")(command)
    return click.option("--secret", is_flag=True, help="For the GM's eyes only.")(command)


def with_campaign(command: Command) -> Command:
    """Pass the open campaign as the first argument."""

    @wraps(command)
    def run(**options: Any) -> None:
        command(click.get_current_context().obj.campaign, **options)

    return run


def replies(command: Callable[..., "Receipt"]) -> Command:
    """Pass the campaign, and show the receipt that comes back."""

    @wraps(command)
    def run(campaign: Any, as_json: bool, **options: Any) -> None:
        reply(command(campaign, **options), as_json)

    return as_json(with_campaign(run))


def reply(receipt: "Receipt", as_json: bool, **more: Any) -> None:
    from wotcampaign.cli.moments import show_receipt

    try:
        if as_json:
            print_json(receipt.json() | more)
        else:
            show_receipt(receipt)
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"It was logged, but the reply could not be written: {error.strerror}."
        raise CampaignError(message, "Do not repeat the command.") from error
