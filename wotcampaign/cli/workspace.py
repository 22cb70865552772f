"""What the commands of one process work on: the campaign, opened when the first of them needs it."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from wotcampaign import files
from wotcampaign.errors import CampaignError, Remedy, UsageError
from wotcampaign.text import listed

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

            self._file = CampaignFile.open(self.path or _only_campaign())
            self._file.clock = lambda: self.when or datetime.now().astimezone()
            self._opened = self._warned = self._file.log.last_id() if self.in_play else 0
        return self._file

    def submit(self, order: "Order") -> None:
        """Carry it out and show the reply. In a shell with someone at the keys, a doubt is asked about here."""
        from wotcampaign.cli.replies import reply
        from wotcampaign.commands.running import QuestionError, carry_out

        if self.in_play and "since" in order.params:
            order = order._replace(params=order.params | {"since": self._last_seen(order.name)})
        try:
            reply(self.file, order, carry_out(self.file, order))
        except UsageError as error:
            error.advice += (Remedy("see how it is typed", f"{order.name} --help"),)
            raise
        except QuestionError as question:
            if self.in_play or order.params["as_json"] or not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise
            from wotcampaign.cli.asking import choose_reading

            self.submit(choose_reading(question, "wot"))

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


def _only_campaign() -> Path:
    found = sorted(path for path in Path().glob("*.wot") if path.is_file() and not path.name.startswith("._"))
    if len(found) == 1:
        return found[0]
    name = "Name one with wot -c FILE, or set WOTCAMPAIGN."
    if found:
        raise CampaignError(f"This folder has several campaigns: {', '.join(map(str, found))}.", name)
    start = Remedy(f"start one, where RULES is {listed(files.games(), 'or')}", "init FILE --name NAME --rules RULES")
    raise CampaignError("This folder has no campaign (*.wot).", name, start)
