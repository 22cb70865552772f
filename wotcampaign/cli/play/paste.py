"""Several lines at once, as a paste gives them. A block is logged whole or not at all."""

from itertools import takewhile

from wotcampaign.campaign.marks import find_mark
from wotcampaign.cli.asking import choose, choose_reading
from wotcampaign.cli.play.evening import Evening
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import QuestionError, run, settle
from wotcampaign.errors import CampaignError, DoubtError
from wotcampaign.lines.spellings import A_CHANGE, A_THROW
from wotcampaign.text import counted

_WRITING = (
    "note",
    "session summary",
    "character describe",
    "cost",
    "boon",
    "thread add",
)  # these can run to paragraphs


def is_writing(evening: Evening, line: str) -> bool:
    names, rest, _ = evening.command_of(line)
    return is_writing(evening, rest) if names == ["prep", "add"] else " ".join(names) in _WRITING


def split_block(evening: Evening, block: str) -> list[str]:
    """The block's commands. A paragraph that is no command belongs to the writing before it."""
    lines = [line.rstrip() for line in block.strip().split("\n")]
    commands: list[str] = []
    for place, line in enumerate(lines):
        open_writing = bool(commands) and is_writing(evening, commands[-1])
        if open_writing and not _is_command(evening, line):
            commands[-1] += "\n" + line
        elif open_writing and _is_secret(evening, commands[-1]) and not _is_secret(evening, line):
            # "Note that she lies" may be the next paragraph, and must not become a public note.
            rest = counted(len(list(filter(None, lines[place:]))), "line")
            options = [(f"The secret goes on for the last {rest}", ""), (f"A command of its own: {line[:100]}", "")]
            if choose("The paste goes on after a secret.", options) == 0:
                return [*commands[:-1], "\n".join([commands[-1], *lines[place:]])]
            commands.append(line)
        elif line:
            commands.append(line)
    commands = _all_prep(evening, commands)
    if len(commands) > 1 and not any(_is_command(evening, command) for command in commands):
        return ["\n".join(lines)]  # all prose: one question, not one for each paragraph
    return [command.strip() for command in commands]


def rehearse(evening: Evening, lines: list[str]) -> list[Order | str]:
    """Try the lines and settle their doubts, as far as the first that cannot be tried without being done."""
    file, settled = evening.workspace.file, list[Order | str]()
    for number, line in enumerate(lines, 1):
        earlier = tuple(step for step in settled if isinstance(step, Order))
        try:
            with file.rehearsal() as tx:
                for step in earlier:
                    run(tx, step)
                if (order := evening.order_of(line)) and "since" in order.params:
                    return [*settled, *lines[number - 1 :]]
                if order:
                    run(tx, order)
        except DoubtError as doubt:
            assert order
            try:
                order = settle(file, order, doubt, earlier)
            except QuestionError as question:
                question.message = f"Line {number}: {question.message}"
                order = choose_reading(question)
        except CampaignError as error:
            error.message = f"Line {number} ({line[:60]}): {error.message} Nothing of the paste was logged."
            raise
        settled.append(order or line)
    return settled


def _all_prep(evening: Evening, commands: list[str]) -> list[str]:
    """Where only the first lines say prep, the others may be next week's too."""
    names = [evening.command_of(command)[0][:2] for command in commands]
    first = next((at for at, name in enumerate(names) if name in (["prep"], ["prep", "add"])), len(names))
    later = takewhile(
        lambda at: names[at] not in (["session", "start"], ["next"], ["prep", "play"]), range(first, len(names))
    )
    if not (plain := [at for at in later if names[at][:1] != ["prep"] and not commands[at].startswith("#")]):
        return commands
    options = [("Prepare them too", ""), ("Log them now", "")]
    if choose(f"After prep, the paste has {counted(len(plain), 'line')} without that word.", options):
        return commands
    return [f"prep {command}" if at in plain else command for at, command in enumerate(commands)]


def _is_command(evening: Evening, line: str) -> bool:
    if evening.command_of(line)[0] or line.lower() in ("help", "quit", "exit"):
        return True
    first = "".join(takewhile(str.isalpha, evening.command_of(line)[1]))
    return bool(first and (A_THROW.search(line) or A_CHANGE.search(line)) and evening.knows(first))


def _is_secret(evening: Evening, line: str) -> bool:
    _, rest, secret = evening.command_of(line)
    return secret or find_mark(rest) is not None
