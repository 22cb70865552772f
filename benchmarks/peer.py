"""The same rolls in the eventsourcing library on SQLite, counted by the same Tally, as its docs advise."""

from dataclasses import fields
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import Transcoder, Transcoding
from eventsourcing.system import NotificationLogReader
from pydantic import TypeAdapter

from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.tally import Tally
from wotcampaign.store.checkpoints import INTERVAL

ID = uuid5(NAMESPACE_URL, "campaign")


class PeerCampaign(Aggregate):
    class Rolled(Aggregate.Event):
        session: int
        character: int
        npc: str | None
        trait: str
        rating: int
        source: str
        dice: list[int]
        difficulty: int
        sum: int
        total: int
        margin: int
        outcome: str
        omen: str | None
        automatic: bool
        odds: list[int]
        mean: int
        variance: int
        ruling: str | None
        note: str | None
        veiled = False  # as in a Roll, it is never stored

        def apply(self, campaign: Any) -> None:
            campaign.tally.count(self, self.session)

    def __init__(self) -> None:
        self.tally = Tally()

    @staticmethod
    def create_id() -> UUID:
        return ID


FIELDS = [field.name for field in fields(PeerCampaign.Rolled) if field.name in Roll.model_fields]


class TallyAsDict(Transcoding):
    type, name = Tally, "tally"
    adapter = TypeAdapter(Tally)

    def encode(self, tally: Tally) -> Any:
        return self.adapter.dump_python(tally)

    def decode(self, data: Any) -> Tally:
        return self.adapter.validate_python(data)


class Peer(Application):
    log_section_size = 1000

    def __init__(self, path: Path) -> None:
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})

    def register_transcodings(self, transcoder: Transcoder) -> None:
        super().register_transcodings(transcoder)
        transcoder.register(TallyAsDict())

    def append(self, rolls: list[dict[str, Any]]) -> None:
        campaign = PeerCampaign()
        for roll in rolls:
            campaign.trigger_event(PeerCampaign.Rolled, **roll)
        self.save(campaign)

    def get(self, rolls: int | None = None) -> Tally:
        return self.repository.get(ID, version=rolls and rolls + 1).tally

    def read(self) -> Tally:
        tally = Tally()
        for notification in NotificationLogReader(self.notification_log, 1000).read(start=2):
            event = self.mapper.to_domain_event(notification)
            tally.count(event, event.session)
        return tally


class SnapshottingPeer(Peer):
    snapshotting_intervals = {PeerCampaign: INTERVAL}  # noqa: RUF012
