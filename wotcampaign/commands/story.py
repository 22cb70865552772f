"""The story between the rolls."""

from click import Group, argument, option

from wotcampaign.commands.options import answer, records, several_ids, text
from wotcampaign.commands.orders import Logs

note = Logs("note", "app.story.note", "Write a note, in Markdown.", text(), *records)
scene = Logs("scene", "app.story.scene", "Begin a scene. It closes the open call.", text("title"), *records)
cost = Logs(
    "cost",
    "app.consequences.cost",
    """Give a roll its cost or consequence, as an open thread.

    By default the roll is this session's latest omen, or its latest roll that was no success.
    With --yes or --no it is the latest mixed result. In the console: yes but TEXT, or no but TEXT.""",
    text(),
    option("--roll", metavar="ID", help="The roll that it follows from."),
    *answer,
    *records,
)
boon = Logs(
    "boon",
    "app.consequences.boon",
    "Say what a critical success, or five sixes, gave.\n\nBy default the roll is this session's latest of those.",
    text(),
    option("--roll", metavar="ID", help="The roll that earned it."),
    *records,
)
add = Logs("add", "app.story.open_thread", "Open a thread that follows from no roll.", text(), *records)
resolve = Logs(
    "resolve",
    "app.story.resolve_thread",
    "Resolve a thread, named by its id or a word in it, and say how.",
    argument("thread"),
    text("how", required=False),
    *records,
)
thread = Group("thread", [add, resolve], help="Open, resolve and list the story's loose threads.")
star = Logs(
    "star",
    "commands.adapters.star",
    "Put a moment, by default the last, among the recap's highlights.",
    several_ids("[ID]...", required=False),
    option("--remove", is_flag=True, help="Take the star away."),
)
