"""What each seat shows at one moment, as pieces of HTML."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from jinja2 import Template
from markupsafe import Markup

from wotcampaign.app import Campaign
from wotcampaign.app.live import Snapshot
from wotcampaign.campaign.calls import answered_call
from wotcampaign.campaign.facts import changes, facts
from wotcampaign.campaign.telling import Moment
from wotcampaign.reports.templates import builtin
from wotcampaign.web.seats import Seat, Seats


class Screen(NamedTuple):
    regions: dict[str, Markup]  # by the id of the element that holds each
    feed: dict[int, Markup]  # newest first, by origin; the origins stay on the server


class Screens:
    """The table at one length of the log. Players' screens are drawn from `public` and from nothing else."""

    def __init__(self, campaign: Campaign, seats: Seats, earlier: "Screens | None" = None) -> None:
        self._campaign = campaign
        self._kept: dict[Any, tuple[tuple[Any, ...], Markup]] = earlier._kept if earlier else {}
        # Read first: if a write slips in, all this is merely drawn again.
        self.last_id, self.tokens = campaign.last_id(), seats.tokens()
        self.public = campaign.snapshot(players=True)
        self.seats = seats.open(self.public.sheets)
        self._drawn: dict[Seat, Screen] = {}

    def of(self, seat: Seat) -> Screen:
        if seat not in self._drawn:
            draw = {"gm": self._gm, "table": self._table, "player": self._player}[seat.role]
            self._drawn[seat] = draw(seat)
        return self._drawn[seat]

    @cached_property
    def _shared(self) -> Screen:
        return _common(self.public, gm=False)

    def _table(self, seat: Seat) -> Screen:
        draw, now = _macros("table"), self.public
        return self._with(self._shared, stage=draw.stage(now), party=self._unless_same(draw.party, now.sheets.party))

    def _player(self, seat: Seat) -> Screen:
        draw, who = _macros("player"), self.public.sheets.characters[seat.character or 0]
        return self._with(self._shared, stage=draw.stage(self.public, who), sheet=draw.own_sheet(who))

    def _gm(self, seat: Seat) -> Screen:
        draw, now = _macros("gm"), self._campaign.snapshot()
        sheets, known = now.sheets, self.public.sheets.characters
        answered = [call for call in sheets.calls if call.trait and answered_call(sheets, call.trait) == call]
        untold = {
            id: () if who == (true := sheets.characters.get(id)) else changes(facts(who), facts(true))
            for id, who in known.items()
        }
        seats = [s for s in self.seats.values() if s.character is None or known[s.character].status == "active"]
        return self._with(
            _common(now, gm=True),
            tools=draw.tools(self.last_id, self._not_theirs(seat, now)),
            stage=draw.stage(now, answered),
            desk=_macros("desk").desk(sheets),
            party=self._unless_same(draw.party, sheets.characters, untold),
            seats=self._unless_same(draw.seats, seats),
        )

    def _unless_same(self, draw: Callable[..., Markup], *values: Any) -> Markup:
        """Most writes change no sheet, and a long campaign has many."""
        if draw not in self._kept or self._kept[draw][0] != values:
            self._kept[draw] = values, draw(*values)
        return self._kept[draw][1]

    def _not_theirs(self, seat: Seat, now: Snapshot) -> str | None:
        """Words for what Undo would take back, if it was logged from somewhere else."""
        action = self._campaign.next_undo()
        if action is None or self._campaign.key_of(action).startswith(seat.signature):
            return None
        return next((moment.text for moment in now.recent if moment.entry.id == action), "The last change")

    @staticmethod
    def _with(screen: Screen, **regions: Markup) -> Screen:
        return screen._replace(regions=screen.regions | regions)


def template(name: str) -> Template:
    return builtin().get_template(f"live/{name}.j2")


def _common(now: Snapshot, gm: bool) -> Screen:
    draw = _macros("common")
    feed = {moment.entry.origin: _item(moment, gm) for moment in reversed(now.recent)}
    return Screen({"heading": draw.heading(now.sheets), "earlier": draw.earlier(now, gm)}, feed)


@lru_cache(maxsize=256)
def _item(moment: Moment, gm: bool) -> Markup:
    """Of all the moments on a screen, a write usually changes one."""
    return Markup(_macros("gm" if gm else "common").item(moment))


@cache
def _macros(name: str) -> Any:
    return template(f"parts/{name}.html").module
