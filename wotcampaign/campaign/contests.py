"""Two rolls set against each other: the higher total wins, and a tie changes nothing."""

from wotcampaign.campaign.events import Entry, Event, Telling
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets


class Contest(Event):
    type = "contest"
    amends = ("note",)
    ids = ("rolls",)

    rolls: tuple[int, int]

    @property
    def bears_on_sheets(self) -> bool:
        return False

    @property
    def needs(self) -> tuple[int, ...]:
        return self.rolls

    @property
    def answers(self) -> tuple[int, ...]:
        return self.rolls

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def label(self, telling: Telling) -> str:
        return "Contest"

    def tell(self, telling: Telling) -> str:
        sides = [roll for origin in self.rolls if isinstance(roll := telling.find(origin).event, Roll)]
        (one, first), (other, second) = ((roll.roller(telling.now), roll.total) for roll in sides)
        if first is None or second is None:
            return f"{one} against {other}"
        if first == second:
            return f"{one} and {other} tie at {first}: nothing changes"
        return (
            f"{one} beats {other}, {first} to {second}"
            if first > second
            else f"{other} beats {one}, {second} to {first}"
        )
