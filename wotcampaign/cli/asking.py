"""Asking which of several things was meant, for the price of one key."""

from collections.abc import Sequence

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from wotcampaign.cli.output import paint, say
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import QuestionError
from wotcampaign.errors import worded


class Unanswered(click.Abort):
    def __init__(self, typed: str | None) -> None:
        self.typed = typed  # the start of the next line; None to go back to this one


def choose_reading(question: QuestionError, program: str = "") -> Order:
    options = [(reading.meaning, reading.order.line(program)) for reading in question.readings]
    return question.readings[choose(f"{question.message} {worded(question.advice, program)}".strip(), options)].order


def choose(question: str, options: Sequence[tuple[str, str]]) -> int:
    """Each option is what it means, and how it could have been typed."""
    say(paint(question, "partial"))
    for number, (meaning, line) in enumerate(options, 1):
        say(f"  {paint(number, 'strong')}   {paint(meaning)}")
        if line and len(line) < 200 and "\n" not in line:
            say(f"      {paint(line, 'faint')}")
    keys = KeyBindings()

    @keys.add(Keys.Any)
    @keys.add(Keys.BracketedPaste)
    @keys.add("escape", eager=True)
    @keys.add("c-c")
    @keys.add("c-d")
    @keys.add("up")
    @keys.add("backspace")
    def pressed(event: KeyPressEvent) -> None:
        if event.app.is_done:
            return
        if event.data.isdecimal() and len(event.data) == 1:
            if 0 < int(event.data) <= len(options):
                event.app.exit(result=event.data)
        elif event.key_sequence[0].key in (Keys.Escape, Keys.Up, Keys.Backspace):
            event.app.exit(exception=Unanswered(None))
        else:  # the GM has gone on to the next line
            event.app.exit(exception=Unanswered(event.data if event.data[:1].isprintable() else ""))

    keys.add("enter")(lambda event: None)  # a stray one must neither choose nor throw the line away
    numbers = "1" if len(options) == 1 else f"1 {'or' if len(options) == 2 else 'to'} {len(options)}"
    prompt = PromptSession[str](f"Press {numbers}, or Esc to go back: ", key_bindings=keys, erase_when_done=True)
    prompt.app.ttimeoutlen = 0.05
    try:
        return int(prompt.prompt()) - 1
    except Unanswered:
        say(paint("Nothing was logged.", "failure"))
        raise
