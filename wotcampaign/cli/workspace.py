"""What the commands of one process work on: the campaign, opened when the first of them needs it."""

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from wotcampaign import files
from wotcampaign.cli.output import paint, say
from wotcampaign.errors import Advice, CampaignError, Remedy, UsageError, worded
from wotcampaign.text import as_word, listed

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile
    from wotcampaign.commands.orders import Order


class Workspace:
    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.when: datetime | None = None
        self.in_play = False  # `play` stays open while others may write
        self._opened = self._warned = 0
        self._file: CampaignFile | None = None

    @property
    def file(self) -> "CampaignFile":
        if self._file is None:
            from wotcampaign.app.file import CampaignFile

            self._file = CampaignFile.open(campaign_file(self.path) if self.path else _only_campaign())
            self._file.clock = lambda: self.when or datetime.now().astimezone()
            self._file.on_migration = lambda news: say(paint(news, "faint"), err=True)
            self._opened = self._warned = self._file.log.last_id() if self.in_play else 0
        return self._file

    @property
    def is_empty(self) -> bool:
        """Whether no campaign was named, and this folder has none."""
        return self.path is None and not _campaigns()

    def cast(self) -> list[str]:
        return self.file.history().cast()

    def submit(self, order: "Order") -> None:
        """Carry it out and show the reply. In a shell with someone at the keys, a doubt is asked about here."""
        from wotcampaign.cli.replies import reply
        from wotcampaign.commands.running import QuestionError, carry_out

        if self.in_play and "since" in order.params:
            order = order._replace(params=order.params | {"since": self._last_seen(order.name)})
        try:
            reply(self.file, order, carry_out(self.file, order))
        except UsageError as error:
            bare = order.name == "do"  # which nobody types in the console
            error.advice += (
                Remedy("see how it is typed", "help" if self.in_play and bare else f"{order.name} --help"),
            )
            raise
        except QuestionError as question:
            if self.in_play or order.params["as_json"] or not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise
            from wotcampaign.cli.asking import choose_reading

            self.submit(choose_reading(question, "wot"))

    def tell_of_replacements(self) -> bool:
        """Whether there was any. Ids are another file's now, so nothing in it counts as already seen."""
        self.file.follow()
        news = self.file.replacements
        for advice in news:
            say(paint(worded(advice), "partial"), err=True)
        if told := bool(news):
            self._opened = self._warned = 0
            news.clear()
        return told

    def move_to(self, path: Path) -> None:
        self.close()
        self.path = path

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _last_seen(self, verb: str) -> int:
        """Refuse once to take back someone else's action, or to follow one."""
        from wotcampaign.app.undo import actions_after, overtaken

        history = self.file.history()
        last, target = history.story.now, self.file.log.next_undo() if verb == "undo" else None
        actions = actions_after(history, max(last - 1, self._opened)) + [target or 0] * ((target or 0) > self._opened)
        if self._warned != last and (foreign := [action for action in actions if action not in self.file.own_actions]):
            self._warned = last
            raise overtaken(history, foreign[0], verb)
        return last


def campaign_file(typed: Path) -> Path:
    """`ford` is ford.wot, which commands find by themselves, and which Windows shows as `ford`."""
    return typed if typed.suffix or typed.is_file() or not typed.name else typed.with_suffix(".wot")


def _campaigns() -> list[Path]:
    return sorted(path for path in Path().glob("*.wot") if path.is_file() and not path.name.startswith("._"))


def _only_campaign() -> Path:
    found = _campaigns()
    if len(found) == 1:
        return found[0]
    name = "Name one with wot -c FILE, or set WOTCAMPAIGN."
    if found:
        raise CampaignError(f"This folder has several campaigns: {', '.join(map(str, found))}.", name, *_merges(found))
    start = Remedy(f"start one, where RULES is {listed(files.games(), 'or')}", "init FILE --name NAME --rules RULES")
    raise CampaignError("This folder has no campaign (*.wot).", name, start)


def _merges(paths: list[Path]) -> Iterator[Advice]:
    """A sync program's conflicted copy has the campaign's name and more, and begins with the same event."""
    from wotcampaign.app.file import CampaignFile

    originals: dict[object, Path] = {}
    for path in sorted(paths, key=lambda path: len(path.name)):
        with suppress(CampaignError), closing(CampaignFile.open(path)) as file:
            if (original := originals.setdefault(file.log.row(1), path)) != path:
                yield f"\n{path} is a copy of {original}."
                words = f"-c {as_word(str(original))} merge {as_word(str(path))}"
                yield f"To take it in, and then move it out of this folder: wot {words}"
