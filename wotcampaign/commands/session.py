"""Sessions."""

from click import Group, argument, option

from wotcampaign.commands import options
from wotcampaign.commands.orders import Logs

_title = options.text("title", required=False)
_who = argument("who", metavar="NAME", type=options.WHO), options.note, *options.placed

start = Logs(
    "start",
    "app.sessions.start_session",
    "Start the next session, and print a brief for it.",
    _title,
    option("--number", metavar="N", type=int, help="Its number. Default: the next."),
    option(
        "--absent", multiple=True, type=options.CHARACTER, help="Leave a character out of the party; repeat for more."
    ),
)
end = Logs("end", "app.sessions.end_session", "End the session. Notes and sheet changes still join it.")
resume = Logs("resume", "app.sessions.resume_session", "Carry on with the last session, after its end or a long pause.")
join = Logs("join", "app.sessions.join_session", "Bring in someone who was away. So does a roll of theirs.", *_who)
leave = Logs("leave", "app.sessions.leave_session", "Take someone out of the party for the rest of the session.", *_who)
summary = Logs(
    "summary",
    "app.sessions.summarise",
    "Write the summary that opens the session's recap.",
    options.text(),
    options.one_session("Summarise an earlier session."),
)
split = Logs(
    "split",
    "app.sessions.split_session",
    "Divide two evenings logged as one: a new session starts at event ID.",
    argument("id"),
    _title,
)
session = Group("session", [start, end, resume, join, leave, summary, split], help="Start, end and list sessions.")
