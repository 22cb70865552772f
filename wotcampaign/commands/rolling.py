"""Calls and rolls."""

from click import option

from wotcampaign.commands.options import TRAITS, mod, new, note, records, words
from wotcampaign.commands.orders import Logs

_what = (
    option("--trait", type=TRAITS, metavar="TRAIT", help="The trait, where the words give none."),
    option("--difficulty", metavar="D", help="The difficulty, likewise."),
)
_rolls = (
    option("--dice", metavar="65421", help="The five dice from the table."),
    option("--sum", metavar="N", help="The sum of the dice that count."),
    option("--total", metavar="N", help="The total, with rating and modifiers."),
    *_what,
    mod,
    option("--rating", metavar="R", help="Use this rating or tier, not the sheet's."),
    option("--npc", is_flag=True, help="Take the name as typed, for someone with no sheet."),
    *(note, *records),
)

call = Logs(
    "call",
    "commands.clauses.call",
    "Call a difficulty, and see the party's chances.\n\nRolls answer it until the next call, scene or session.",
    words("[TRAIT] DIFFICULTY"),
    option("--close", is_flag=True, help="Close the open call instead."),
    *(*_what, new, note, *records),
)
roll = Logs(
    "roll",
    "commands.clauses.roll",
    """Log a roll. With no dice given, the program rolls.

    What is left out comes from the open call. A difficulty given here binds only this roll.
    For CHARACTER, "party" has the program roll for everyone at the table.""",
    words("CHARACTER [TRAIT] [DIFFICULTY]", required=True),
    *_rolls,
)
do = Logs(
    "do",
    "commands.clauses.do",
    """Log a line of the console's: mara 65211, or jain health-3.

    In the console, a line that starts with no command is this one. The program never rolls unasked.""",
    words("WORDS..."),
    *_rolls,
)
group = Logs(
    "group",
    "commands.clauses.group",
    """Answer the open call for several characters in one line.

    DICE is 65421, =34 for a total, or "roll". With no names, the program rolls for the whole party.""",
    words("[NAME DICE]..."),
    *(mod, note, *records),
)
oppose = Logs(
    "oppose",
    "commands.clauses.oppose",
    """Set two characters against each other: the higher total wins.

    A tie changes nothing. Give dice or =TOTAL for both sides, or the program rolls for both.
    A modifier such as +2 goes after that side's trait.""",
    words("NAME TRAIT [DICE] NAME [TRAIT] [DICE]", required=True),
    option("--rating", metavar="R", help="The second is an NPC with no sheet, and this rating."),
    option("--odds", is_flag=True, help="Show the chances and log nothing."),
    *(note, *records),
)
