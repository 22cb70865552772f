"""The story between the rolls: notes and scenes."""

from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.sheets import Sheets


class NoteWritten(Event):
    type = "note"
    amends = ("text",)

    text: str  # Markdown

    @property
    def bears_on_sheets(self) -> bool:
        return False

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def tell(self, telling: Telling) -> str:
        return self.text


class SceneSet(Event):
    type = "scene"
    caption = "Scene"
    amends = ("title", "note")

    title: str

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        sheets.scene = self.title
        sheets.close_calls(entry.secret)

    def tell(self, telling: Telling) -> str:
        return self.title
