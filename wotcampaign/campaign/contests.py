"""Two rolls set against each other: the higher total wins, and a tie changes nothing."""

from wotcampaign.campaign.events import Entry, Event, Telling, ids_in
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets


class Contest(Event):
    type = "contest"
    caption = "Contest"
    amends = ("note",)
    ids = ("rolls",)
    needs = answers = ids_in("rolls")

    rolls: tuple[int, int]

    @property
    def bears_on_sheets(self) -> bool:
        return False

    def apply(self, sheets: Sheets, entry: Entry) -> None:
        pass

    def tell(self, telling: Telling) -> str:
        sides = [roll for origin in self.rolls if isinstance(roll := telling.find(origin).event, Roll)]
        (one, first), (other, second) = ((roll.roller(telling.now), roll.total) for roll in sides)
        if first is None or second is None:
            return f"{one} against {other}"
        if first == second:
            return f"{one} and {other} tie at {first}: nothing changes"
        winner, loser = (one, other) if first > second else (other, one)
        return f"{winner} beats {loser}, {max(first, second)} to {min(first, second)}"
