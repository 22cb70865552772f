"""Arriving late, and going early."""

from wotcampaign.campaign.events import Entry, Telling
from wotcampaign.campaign.sheet_changes import SheetChanged
from wotcampaign.campaign.sheets import Character, Sheets


class PresenceChanged(SheetChanged):
    type = "presence_changed"
    amends = ("character", "note")
    details = ("present",)
    can_be_secret = False

    present: bool

    @property
    def fact(self) -> None:
        return None  # it lasts only for the evening, so two copies cannot disagree for long

    def change(self, character: Character, sheets: Sheets, entry: Entry) -> None:
        sheets.mark(character.id, self.present)

    def tell(self, telling: Telling) -> str:
        return f"{self.concerns(telling)} {'arrives' if self.present else 'leaves for the evening'}"
