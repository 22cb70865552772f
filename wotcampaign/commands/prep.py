"""Lines kept for later."""

from click import Context, Group, argument, option

from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

_number = argument("number", metavar="N")
_line = (
    argument("line", metavar="LINE", nargs=-1, required=True, type=options.LINE),
    option("--secret", is_flag=True, help="Log it in secret when it is played."),
)


class _Prep(Group):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        """`prep LINE` is `prep add LINE`, and `prep` is `prep list`."""
        if ctx.resilient_parsing or (args and args[0] in (*self.commands, "--help", "-h")):
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, ["list" if args in ([], ["--json"]) else "add", *args])


add = Logs(
    "add",
    "commands.preparing.add",
    """Keep a line of the console's for later: "note The water runs red."

    It is tried now, and refused if it cannot be read. Once played it is public, unless it says secret.""",
    *_line,
)
play = Logs(
    "play",
    "commands.preparing.play",
    "Log a prepared line here and now: by default, the first.",
    argument("number", metavar="[N]", required=False),
    option("--as", "instead", metavar="LINE", help="Log this in its place."),
    options.secret,
)
edit = Logs("edit", "commands.preparing.edit", "Put another line in the place of line N.", _number, *_line)
move = Logs(
    "move", "app.prep.move", "Move line N to where line TO is, and number them all afresh.", _number, argument("to")
)
drop = Logs(
    "drop",
    "app.prep.drop",
    'Take lines out of the prep, by number or "all".',
    argument("numbers", metavar="N...", nargs=-1, required=True),
)
prep = _Prep(
    "prep",
    [add, play, edit, move, drop],
    help="""Keep lines for later, and play them when the moment comes.

    They are for your eyes only until then. In the console: prep scene The ford, and later: next.""",
)
play_next = Logs("next", "commands.preparing.play", "Play the first prepared line.", options.secret)
