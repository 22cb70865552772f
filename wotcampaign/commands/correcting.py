"""Corrections. Each is a new event, and can itself be undone."""

from click import argument, option

from wotcampaign.commands import options
from wotcampaign.commands.options import CHARACTER, PROSE
from wotcampaign.commands.orders import Logs

_ids = options.several_ids("ID...", required=True)
# The log as a screen showed it, so that a roll that has just landed is not the one taken back.
_since = option("--since", type=int, hidden=True)

undo = Logs("undo", "app.undo.undo", "Take back the last command. Repeat it to go further back.", _since)
redo = Logs("redo", "app.undo.redo", "Bring back what undo took.", _since)
amend = Logs(
    "amend",
    "commands.slips.amend",
    """Correct an event, by default the last; or several in the same way.

    A roll is graded again under the house rules of its day, and from the sheet as it then was.""",
    argument("ids", metavar="[ID]...", nargs=-1),
    option("--character", type=CHARACTER, help="Whose roll or change it was."),
    option("--npc/--no-npc", default=None, help="A roller with no sheet; or make a character an NPC."),
    option("--trait", type=options.TRAITS, metavar="TRAIT", help="Of a roll, a call or a condition."),
    option("--difficulty", metavar="D", help="Of a roll; or of a call, with the rolls that answered it."),
    option("--dice", metavar="65421", help="A roll's dice."),
    option("--sum", metavar="N", help="A roll's sum."),
    option("--total", metavar="N", help="A roll's total."),
    option("--roll", is_flag=True, help="Have the program roll the dice that are needed."),
    option("--mod", metavar="N", help="A roll's modifier, or its tier steps."),
    option("--rating", metavar="R", help="A roll's rating or tier."),
    option("--outcome", metavar="KEY", help='A ruling that overrides the dice, with --reason; "none" withdraws it.'),
    option("--reason", type=PROSE, help="Why you ruled so."),
    *options.answer,
    option("--value", "values", metavar="CHANGE", multiple=True, help="What a change should have been: Health-=4."),
    option("--regrade", is_flag=True, help="Grade later rolls again from the amended sheet or rule."),
    option("--text", type=PROSE, help="The words of a note, scene, thread or description."),
    option("--title", type=PROSE, help="Of a session or a scene."),
    option("--name", type=PROSE, help="Of a character or the campaign."),
    option("--player", type=PROSE, help="Who plays a new character."),
    option("--absent", multiple=True, type=CHARACTER, help='Who missed a session; "" for nobody.'),
    option("--date", type=options.TIME, help="When it happened."),
    options.one_session("Move it to another session."),
    option("--after", metavar="ID", help="Move it to just after this event."),
    options.note,
    options.new,
    option("--secret", is_flag=True, help="Hide it as well."),
)
void = Logs("void", "app.corrections.void", "Strike events out of the story.", _ids)
restore = Logs("restore", "app.corrections.restore", "Bring back events that were voided.", _ids)
hide = Logs("hide", "app.corrections.hide", "Make events secret.", _ids)
reveal = Logs(
    "reveal", "app.corrections.reveal", "Let the players see secret events, or a secret character by name.", _ids
)
