"""Options and argument types that commands share."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from wotcampaign.errors import CampaignError
from wotcampaign.lines.words import Prose

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from wotcampaign.campaign.names import Names
    from wotcampaign.campaign.sheets import Character

Function = Callable[..., Any]
Parameter = Callable[[Any], Any]  # what click.option and click.argument make
_ID_LIST = re.compile(r"(?!#?\d{1,3}(,\d{3})+,?$)(#?\d+,)+(#?\d+)?")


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

    def __init__(self, name: str, choices: Callable[["Names", "Character | None"], list[str]]) -> None:
        self.name, self.choices = name, choices

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        from wotcampaign.campaign.names import starting_with

        with suppress(CampaignError):
            names = ctx.obj.file.history().names(secret=bool(ctx.params.get("secret")))
            return [CompletionItem(name) for name in starting_with(incomplete, self.choices(names, None))]
        return []


def _everyone(names: "Names", who: "Character | None") -> list[str]:
    return [*names.sheets.character_names(), "party"]


def _held(kind: str) -> Named:
    return Named("change", lambda names, who: names.held(who, kind))


PROSE, TIME = Prose(), Time()
CHARACTER = Named("character", lambda names, who: names.sheets.character_names())
WHO = Named("who", _everyone)
TRAITS = Named("change", lambda names, who: names.traits(who))
POOLS, ITEMS, CONDITIONS = map(_held, ("pools", "items", "conditions"))
# The words of a roll, a call or a contest, which lines/reader.py reads.
WORDS = Named("words", lambda names, who: [*_everyone(names, who), *names.traits(who), *names.sheets.difficulties])
LINE = click.types.StringParamType()  # a whole line of the console's, which is read later
NEW_NAME = click.types.StringParamType()

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
note = click.option("--note", type=PROSE, help="A few words on what happened, or why.")
new = click.option("--new", is_flag=True, help="Accept a new name that looks like an old one.")
mod = click.option("--mod", metavar="N", help="A modifier added to the total, or tier steps such as +1tier.")
secret = click.option("--secret", is_flag=True, help="For the GM's eyes only.")
settings = click.argument("settings", metavar="KEY=VALUE...", nargs=-1, required=True)
answer = (
    click.option("--yes", is_flag=True, help="A mixed result was: Yes, but…"),
    click.option("--no", is_flag=True, help="A mixed result was: No, but…"),
)


def text(name: str = "text", metavar: str | None = None, required: bool = True) -> Parameter:
    return click.argument(name, metavar=metavar, nargs=-1, required=required, type=PROSE)


def several_ids(metavar: str, required: bool) -> Parameter:
    """`30, 31` and `32,25` are two. `1,234` may be one, so it is left to be refused."""

    def apart(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            id for word in words for id in (re.findall(r"[^,]+", word) if _ID_LIST.fullmatch(word) else [word])
        )

    return click.argument("ids", metavar=metavar, nargs=-1, required=required, callback=apart)


def words(metavar: str, required: bool = False) -> Parameter:
    return click.argument("words", metavar=metavar, nargs=-1, required=required, type=WORDS)


def one_session(help: str) -> Parameter:
    return click.option("--session", metavar="N", type=int, help=help)


earlier = one_session("Add it to an earlier session.")
placed = earlier, click.option("--after", metavar="ID", help="Put it in the story just after this event.")
records = secret, *placed  # for a function that `adds` to the story or the sheets
