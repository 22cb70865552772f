"""The campaign and its seats, as the server uses them. All of this runs on one thread, away from the connections."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError, validate_call

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.live import player_roll
from wotcampaign.app.transaction import Receipt
from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import carry_out
from wotcampaign.errors import CampaignError, worded
from wotcampaign.web.replies import Reply, done, failed, said
from wotcampaign.web.screens import Screen, Screens
from wotcampaign.web.seats import Seat, Seats

NO_SEAT = said(404, "This link opens no seat.", "Ask the GM for a new code.")


class LiveTable:
    def __init__(self, file: CampaignFile) -> None:
        self.file, self._seats = file, Seats(file)
        self._screens = Screens(file, self._seats)
        self._reported: set[str] = set()

    def current(self) -> Screens:
        """Drawn again whenever any process has written to the log or to the seats."""
        drawn = self._screens
        if (drawn.tip, drawn.replacements, drawn.tokens) != (
            self.file.log.tip(),
            self.file.replacements,
            self._seats.tokens(),
        ):
            self._screens = Screens(self.file, self._seats, drawn)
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
    def seats(self) -> dict[str, Seat]:
        """As last seen. Any thread may read this."""
        return self._screens.seats

    def act(self, seat: Seat, name: str, key: str, fields: dict[str, Any]) -> Reply:
        """`key` is the browser's name for one tap: however often it arrives, it lands once."""
        order = None
        try:
            if seat.token not in self.current().seats:  # revoked while this waited its turn
                return NO_SEAT
            if (seat.role, name) == ("gm", "revoke"):
                return self._revoke(seat, str(fields.get("token")))
            if (seat.role, name) == ("player", "roll"):
                return done(self._roll(seat.character or 0, seat.signature + key, **fields))
            if seat.role != "gm" or not (order := Order.from_form(LOGGING, name, fields)):
                return said(403, "This seat cannot do that.")
            return done(carry_out(self.file, order, seat.signature + key))
        except ValidationError as error:
            first = error.errors()[0]
            return said(400, f"The form cannot be read. {first['loc'][0]!s:.40}: {first['msg']}.", "Check it.")
        except CampaignError as error:
            return failed(error, seat, order)

    @validate_call
    def _roll(self, character: int, key: str, /, trait: str, difficulty: int, dice: str | None = None) -> Receipt:
        """The character comes from the seat. A form cannot name one."""
        with self.file.transaction() as tx:
            return Receipt(
                [], heading=tx.once(key, lambda: player_roll(tx, character, trait, difficulty, dice)).heading
            )

    def _revoke(self, gm: Seat, token: str) -> Reply:
        """Named by its token, so that a retry cannot revoke the new link as well."""
        if (seat := self.current().seats.get(token)) is None:
            return said(200, "That link no longer works.")
        self._seats.revoke(seat)
        renewed = next(new for new in self.current().seats.values() if new.key == seat.key)
        moved = {"go": renewed.path} if seat == gm else {}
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
