"""What is declared in one place and relied on in another, which no import or type check ties together."""

import ast
import re
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest

import wotcampaign
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Logs
from wotcampaign.web import replies

PACKAGE = Path(wotcampaign.__file__).parent


def declared(group=LOGGING):
    for name in group.list_commands(None):
        command = group.get_command(click.Context(group), name)
        yield from declared(command) if isinstance(command, click.Group) else [command] * isinstance(command, Logs)


def calls(*patterns):
    trees = (ast.parse(path.read_text("utf-8")) for pattern in patterns for path in PACKAGE.glob(pattern))
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]


def words(node):
    """A literal's text, with X for what is filled in."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(str(part.value) if isinstance(part, ast.Constant) else "X" for part in parts)


@pytest.mark.parametrize("command", list(declared()), ids=lambda command: command.function)
def test_a_command_names_a_function_that_takes_its_parameters(command):
    arguments, options = command.bound({param.name: ("word",) for param in command.params})
    placing = ("secret", "session", "after")  # `adds` takes these for the function
    own = {name: value for name, value in options.items() if name not in placing}
    takes = signature(resolve_name(command.function))
    assert takes.bind_partial("tx", *arguments, **own).args[0] == "tx"


def test_each_remedy_that_a_page_words_for_itself_is_given_somewhere():
    given = [words(call.args[1]) for call in calls("**/*.py") if ast.unparse(call.func) == "Remedy"]
    assert [start for start in replies._ON_A_PAGE if not any(each.startswith(start) for each in given)] == []


def test_a_hint_on_how_to_type_is_marked_so_that_a_form_leaves_it_out():
    errors = (call for call in calls("campaign/*.py", "app/*.py", "text.py") if "Error" in ast.unparse(call.func))
    hints = [words(hint) for error in errors for hint in error.args[1:]]
    assert len(hints) > 100
    assert [hint for hint in hints if re.search(r"\w=|quotes|--\w|terminal", hint)] == []
