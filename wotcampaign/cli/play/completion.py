"""Tab, in the console."""

from collections.abc import Iterator
from contextlib import suppress

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from wotcampaign.cli.workspace import Workspace
from wotcampaign.commands.completion import Completions
from wotcampaign.errors import CampaignError
from wotcampaign.text import as_word, visible


class LineCompleter(Completer):
    def __init__(self, root: click.Group, workspace: Workspace) -> None:
        self.root, self.workspace = root, workspace

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        with suppress(CampaignError):
            completions = Completions(self.root, self.workspace.file.history(), "help", "quit")
            for choice, typed in completions.of(document.text_before_cursor):
                yield Completion(as_word(choice), -len(typed), display=visible(choice))
