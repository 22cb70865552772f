"""Characters and their sheets."""

from click import Group, argument, option

from wotcampaign.commands import options
from wotcampaign.commands.options import PROSE, new, records, text
from wotcampaign.commands.orders import Logs, as_typed

_who, _why = argument("who", type=options.WHO), (options.note, *records)


def _changes(kind: options.Named, *own: options.Parameter) -> tuple[options.Parameter, ...]:
    return _who, argument("changes", metavar="CHANGE...", nargs=-1, required=True, type=kind), *own, *_why, as_typed


add = Logs(
    "add",
    "commands.adapters.add_character",
    "Add a character: Mara Climbing=12, or Bran Body=trained.\n\nA pool can be given too: Health=10/10.",
    argument("name", type=options.NEW_NAME),
    argument("traits", metavar="[TRAIT=VALUE]...", nargs=-1, type=options.TRAITS),
    option("--pool", "pools", multiple=True, type=options.POOLS, help="A pool or a counter, and no trait: Luck=3."),
    option("--player", type=PROSE, metavar="NAME", help="Who plays them."),
    option("--npc", is_flag=True, help="The GM's character: players do not see the sheet."),
    option("--description", type=PROSE, help="A line or two about them. An NPC's is yours alone."),
    option("--known", type=PROSE, help="What players know of an NPC."),
    option("--count", metavar="N", type=int, help="Add NAME 1 to NAME N, all alike."),
    option("--several", is_flag=True, help="NAME is several names, with commas between."),
    *(new, *_why, as_typed),
)
traits = Logs(
    "set",
    "commands.adapters.set_traits",
    "Change traits: Climbing=14, Climbing+=2, Body=expert.\n\nClimbing=none takes a skill off the sheet.",
    *_changes(options.TRAITS, new),
)
pool = Logs(
    "pool",
    "commands.adapters.set_pools",
    """Change pools and counters: Health=12/12, Health-=3, XP+=50.

    Health=max is a rest. Coin=none takes one off the sheet. A pool with a maximum stays between 0 and that maximum.
    A counter has none, and may go below zero.""",
    *_changes(options.POOLS, new),
)
item = Logs(
    "item",
    "commands.adapters.set_items",
    'Change items: Rope, Arrows=20, Arrows-=1, "Silver key=0".',
    *_changes(options.ITEMS, new),
)
condition = Logs(
    "condition",
    "commands.adapters.set_conditions",
    """Add or lift conditions: Wounded=-2, Cursed=-4tiers, Wanted.

    A modifier or a tier step bears on rolls until it is lifted, with Cursed=none.""",
    *_changes(
        options.CONDITIONS,
        option("--trait", type=options.TRAITS, metavar="TRAIT", help="Bear on this trait alone."),
        option("--lift", is_flag=True, help="Lift the named conditions; the same as NAME=none."),
    ),
)
rename = Logs(
    "rename",
    "app.characters.rename_character",
    "Rename a character. Their history comes with them.",
    argument("old", type=options.CHARACTER),
    text("new", metavar="NEW"),
    *_why,
)
describe = Logs(
    "describe", "app.characters.describe_character", "Write a character's description.", _who, text(), *_why
)
known = Logs(
    "known",
    "app.characters.make_known",
    "Say what players know of an NPC, for the who's who.\n\nAn NPC's description stays yours alone.",
    _who,
    text(),
    *records,
)
player = Logs(
    "player", "app.characters.set_player", "Say who plays a character from now on.", _who, text("name", "PLAYER"), *_why
)
retire = Logs(
    "retire",
    "commands.adapters.retire_character",
    "Take a character out of the party. Their history stays.",
    _who,
    option("--dead", is_flag=True, help="They died."),
    option("--return", "back", is_flag=True, help="They are back in play."),
    *_why,
)
character = Group(
    "character",
    [add, traits, pool, item, condition, rename, describe, known, player, retire],
    help="""Add characters, and change or show their sheets.

    WHO is a name, several with commas between, "trollocs" for Trolloc 1, Trolloc 2 and so on,
    or "party": the players' characters who are not absent.""",
)
