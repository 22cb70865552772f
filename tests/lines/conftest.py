"""Two tables of fictional people, at which a line can be tried as often as a test likes."""

from typing import NamedTuple

import pytest

from tests.conftest import start
from wotcampaign import CampaignError
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import QuestionError, run, settle
from wotcampaign.commands.typed import arguments
from wotcampaign.errors import DoubtError


class Tried(NamedTuple):
    moments: tuple = ()
    readings: tuple = ()  # if it was asked about
    error: str = ""  # if it was refused

    @property
    def roll(self):
        return self.moments[0].event


class Table:
    def __init__(self, campaign):
        self.campaign, self.file = campaign, campaign._file

    def __call__(self, line):
        """What a console line would do. Nothing is kept."""
        try:
            return self.tried(Order.of(LOGGING, arguments(LOGGING, line, lambda: self.file.history().cast())))
        except CampaignError as error:
            return Tried(error=f"{error.message} {error.hint}")

    def tried(self, order):
        try:
            try:
                with self.file.transaction(dry_run=True) as tx:
                    return Tried(run(tx, order).moments) if order else Tried(error="It logs nothing.")
            except DoubtError as doubt:
                return self.tried(settle(self.file, order, doubt))
        except QuestionError as question:
            return Tried(readings=question.readings)

    def outcomes(self, line):
        """What it logs; or, if it is asked about, what each reading's line logs."""
        tried = self(line)
        assert not tried.error, (line, tried.error)
        return [self(reading.order.line()) for reading in tried.readings] or [tried]


@pytest.fixture
def wall(tmp_path):
    sheets = {
        "Mara": (None, {"Climbing": 12, "Bow": 16, "Stealth": 14, "Notice": 11}),
        "Jain": (None, {"Climbing": 20, "Sword": 15, "Notice": 12, "Persuasion": 9}),
        "Ysane": (None, {"Climbing": 9, "Lore": 19, "Channeling": 16, "Notice": 10}),
    }
    with start(tmp_path / "wall.wot", "The Wall", "wot", sheets) as campaign:
        campaign.add_character("Trolloc", {"Sword": 14, "Notice": 8}, npc=True)
        campaign.set_pools("party", "Health=10/10", "XP=0")
        for who, *changes in (("Mara", "Coin=14"), ("Jain", "Coin=5", "Health=8"), ("Trolloc", "Health=12/12")):
            campaign.set_pools(who, *changes)
        campaign.set_items("Mara", "Arrows=20", "Rope")
        campaign.set_items("Jain", "Torches=3")
        campaign.call("Climbing", 30)
        yield Table(campaign)


@pytest.fixture
def ford(tmp_path):
    sheets = {
        "Bran": (None, {"Body": "trained", "Wilds": "trained"}),
        "Tam": (None, {"Body": "expert", "Mind": "trained"}),
        "Kes": (None, {"Mind": "proficient", "Presence": "trained"}),
    }
    with start(tmp_path / "ford.wot", "The Ford", "tiers", sheets) as campaign:
        campaign.set_pools("party", "Grit=5/6", "XP=0")
        campaign.set_items("Kes", "Rations=4")
        campaign.call("Body", 11)
        yield Table(campaign)
