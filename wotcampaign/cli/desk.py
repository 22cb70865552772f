"""The GM's desk: which campaign the commands work on, opened when the first of them needs it."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from wotcampaign.errors import CampaignError

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt


class Desk:
    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.when: datetime | None = None
        self.shared = False  # true in `play`, which stays open while others may write
        self._opened = self._warned = 0
        self._campaign: Campaign | None = None

    @property
    def campaign(self) -> "Campaign":
        if self._campaign is None:
            from wotcampaign.app import Campaign

            self._campaign = Campaign.open(self.path or _only_campaign())
            self._campaign.clock = lambda: self.when or datetime.now().astimezone()
            self._opened = self._warned = self._campaign.last_id() if self.shared else 0
        return self._campaign

    def revert(self, verb: str) -> "Receipt":
        """Undo or redo. In `play`, refuse once if it would take back someone else's action, or follow one."""
        campaign = self.campaign
        last, target = campaign.last_id(), campaign.next_undo() if verb == "undo" else None
        if self.shared and self._warned != last:
            actions = campaign.actions(after=max(last - 1, self._opened)) + (
                [target] if target and target > self._opened else []
            )
            if foreign := [action for action in actions if action not in campaign.own_actions]:
                self._warned = last
                raise campaign.overtaken(foreign[0], verb)
        return (campaign.undo if verb == "undo" else campaign.redo)(last if self.shared else None)

    def move_to(self, path: Path) -> None:
        self.close()
        self.path = path

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()
            self._campaign = None


def _only_campaign() -> Path:
    found = sorted(path for path in Path().glob("*.wot") if path.is_file() and not path.name.startswith("._"))
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(map(str, found))
        raise CampaignError(
            f"This folder has several campaigns: {names}.", "Choose one with wot -c FILE, or set WOTCAMPAIGN."
        )
    raise CampaignError(
        "This folder has no campaign (*.wot).",
        "Name one with wot -c FILE, or start one with: init FILE --name NAME --rules wot",
    )
