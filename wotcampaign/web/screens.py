"""What each seat shows at one moment, as pieces of HTML."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from jinja2 import Template
from markupsafe import Markup

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.live import Snapshot, snapshot
from wotcampaign.campaign.calls import answered_call
from wotcampaign.campaign.facts import changes, facts
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import worded
from wotcampaign.reports.templates import builtin
from wotcampaign.web.seats import Seat, Seats


class Screen(NamedTuple):
    regions: dict[str, Markup]  # by the id of the element that holds each
    feed: dict[bytes, Markup]  # newest first


class Screens:
    """The table at one length of the log. Players' screens are drawn from `public` and from nothing else."""

    def __init__(self, file: CampaignFile, seats: Seats, earlier: "Screens | None" = None) -> None:
        self._file = file
        self._kept: dict[Any, tuple[tuple[Any, ...], Markup]] = earlier._kept if earlier else {}
        # Read first: if a write slips in, all this is merely drawn again.
        self.tip, self.replacements, self.tokens = file.log.tip(), list(file.replacements), seats.tokens()
        self.public = snapshot(history := file.history(players=True))
        self.seats, self._known = seats.open(history), history.now.copy().characters
        # A seat holds its character's id, and the players' sheets do not. They are in the same order.
        players = (seat for seat in self.seats.values() if seat.character)
        self._sheets = dict(zip(players, self.public.sheets.characters.values(), strict=True))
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
        draw, who = _macros("player"), self._sheets[seat]
        return self._with(self._shared, stage=draw.stage(self.public, who), sheet=draw.own_sheet(who))

    def _gm(self, seat: Seat) -> Screen:
        draw, now = _macros("gm"), snapshot(self._file.history())
        sheets, known = now.sheets, self._known
        answered = [call for call in sheets.calls if call.trait and answered_call(sheets, call.trait) == call]
        untold = {
            id: () if who == (true := sheets.characters.get(id)) else changes(facts(who), facts(true))
            for id, who in known.items()
        }
        seats = [s for s in self.seats.values() if s.character is None or known[s.character].status == "active"]
        return self._with(
            _common(now, gm=True),
            tools=draw.tools(self.tip[0], self._not_theirs(seat)),
            notice=draw.notice([worded(news, "wot") for news in self.replacements if len(news) > 1][-3:]),
            stage=draw.stage(now, answered),
            desk=_macros("forms").forms(sheets, self.public.sheets),
            party=self._unless_same(draw.party, sheets.characters, untold),
            seats=self._unless_same(draw.seats, seats),
        )

    def _unless_same(self, draw: Callable[..., Markup], *values: Any) -> Markup:
        """Most writes change no sheet, and a long campaign has many."""
        if draw not in self._kept or self._kept[draw][0] != values:
            self._kept[draw] = values, draw(*values)
        return self._kept[draw][1]

    def _not_theirs(self, seat: Seat) -> str | None:
        """Words for what Undo would take back, if it was logged from somewhere else."""
        action, history = self._file.log.next_undo(), self._file.history()
        if action is None or ((row := history.row(action)).key or "").startswith(seat.signature):
            return None
        told = [] if row.void else history.told([history.story.log.version(action)])
        return told[0].text if told else "The last change"

    @staticmethod
    def _with(screen: Screen, **regions: Markup) -> Screen:
        return screen._replace(regions=screen.regions | regions)


def template(name: str) -> Template:
    return builtin().get_template(f"live/{name}.j2")


def _common(now: Snapshot, gm: bool) -> Screen:
    draw = _macros("common")
    feed = {key: _item(moment, gm) for key, moment in reversed(now.feed.items())}
    return Screen({"heading": draw.heading(now.sheets), "earlier": draw.earlier(now, gm)}, feed)


@lru_cache(maxsize=256)
def _item(moment: Moment, gm: bool) -> Markup:
    """Of all the moments on a screen, a write usually changes one."""
    return Markup(_macros("gm" if gm else "common").item(moment))


@cache
def _macros(name: str) -> Any:
    return template(f"parts/{name}.html").module
