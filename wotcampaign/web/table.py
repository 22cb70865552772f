"""The campaign and its seats, as the server uses them. All of this runs on one thread, away from the connections."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from wotcampaign.app.file import CampaignFile
from wotcampaign.errors import CampaignError, worded
from wotcampaign.web import gm, player
from wotcampaign.web.forms import Fields, text
from wotcampaign.web.replies import NOT_ALLOWED, Reply, failed, said
from wotcampaign.web.screens import Screen, Screens
from wotcampaign.web.seats import Seat, Seats
from wotcampaign.web.switches import SWITCHES, Switches

NO_SEAT = said(404, "This link opens no seat.", "Ask the GM for a new code.")
BEGUN = said(200, "The campaign has begun.", go="party")


class LiveTable:
    def __init__(self, file: CampaignFile) -> None:
        self.file, self._seats = file, Seats(file)
        self._switches = Switches(file.path)
        self._screens = Screens(file, self._seats, self._switches.off())
        self._reported: set[str] = set()

    def current(self) -> Screens:
        """Drawn again whenever any process has written to the log, the seats or the switches."""
        drawn, off = self._screens, self._switches.off()
        now = self.file.log.tip(), self.file.replacements, self._seats.tokens(), off
        if (drawn.tip, drawn.replacements, drawn.tokens, drawn.off) != now:
            self._screens = Screens(self.file, self._seats, off, drawn)
            for news in self._screens.replacements[len(drawn.replacements) :]:
                logging.getLogger(__name__).warning("%s", worded(news, "wot"))
        return self._screens

    def screen(self, token: str) -> Screen | None:
        now = self.current()
        return now.of(now.seats[token]) if token in now.seats else None

    def look(self, tokens: Iterable[str]) -> dict[str, Screen]:
        """The screens that can be drawn. Leaving one out ends its streams: a stale screen must not look live."""
        screens = {}
        with self._reporting():
            now = self.current()
            for token in now.seats.keys() & tokens:
                with self._reporting():  # one by one, or trouble with a secret would show on the players' screens
                    screens[token] = now.of(now.seats[token])
        return screens

    @property
    def off(self) -> frozenset[str]:
        """What players may not do, as last seen."""
        return self._screens.off

    @property
    def seats(self) -> dict[str, Seat]:
        """As last seen. Any thread may read this."""
        return self._screens.seats

    def act(self, seat: Seat, name: str, key: str, fields: Fields) -> Reply:
        """`key` is the browser's name for one tap: however often it arrives, it lands once."""
        try:
            now = self.current()
            if seat.token not in now.seats:  # revoked while this waited its turn
                return NO_SEAT
            match seat.role, name:
                case "gm", "revoke":
                    return self._revoke(seat, text(fields, "token"))
                case "gm", "switch" if (switch := text(fields, "name")) in SWITCHES:
                    self._switches.turn(switch, on := "on" in fields)
                    return said(200, f"Players {'may' if on else 'may not'} {SWITCHES[switch].lower()}.")
                case "gm", "start":  # sent again from the page that began it
                    return BEGUN
                case "gm", _:
                    return gm.act(self.file, name, seat.signature + key, fields)
                case "player", _:
                    return player.act(self.file, seat, name, seat.signature + key, fields, now.off)
            return NOT_ALLOWED
        except CampaignError as error:
            return failed(error) if seat.role == "gm" else said(503, "That could not be saved.", "Tell the GM.")

    def _revoke(self, asker: Seat, token: str) -> Reply:
        """Named by its token, so that a retry cannot revoke the new link as well."""
        if (seat := self.current().seats.get(token)) is None:
            return said(200, "That link no longer works.")
        self._seats.revoke(seat)
        renewed = next(new for new in self.current().seats.values() if new.key == seat.key)
        moved = {"go": f"../{renewed.token}/seats"} if seat == asker else {}
        return said(200, f"{seat.name}: the old link no longer works.", "Show the new code.", **moved)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Tell the terminal of each trouble once, however often it is met."""
        try:
            yield
        except Exception as error:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                logging.getLogger(__name__).error("%s", error, exc_info=not isinstance(error, CampaignError))
