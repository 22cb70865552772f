"""The table's addresses. All but the style sheet and the script begin with a seat's token."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from typing import TypeVar

import segno
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from wotcampaign.app.file import CampaignFile
from wotcampaign.errors import CampaignError
from wotcampaign.web import guards, handouts, leaves, posting
from wotcampaign.web.hub import Events, Hub
from wotcampaign.web.replies import NOT_ALLOWED, said, sentences
from wotcampaign.web.responses import UNREADABLE, Endpoint, answer, assets, download, handout, page, tap_of
from wotcampaign.web.seats import Seat
from wotcampaign.web.switches import SWITCHES
from wotcampaign.web.table import NO_SEAT

T = TypeVar("T")
View = Callable[[Request, Seat], Awaitable[Response]]

_TOO_MANY = said(429, "Too many requests at once.", "Wait a few seconds.")
_NO_PAGE = said(404, "There is no such page.", "The story may have been corrected since.", back="../")


class Routes:
    def __init__(self, hub: Hub, address: str, gm_address: str, lan: bool) -> None:
        """The addresses are what the QR codes lead to, such as http://192.168.1.20:8556. With `lan`, phones can."""
        self.hub, self.address, self.gm_address, self.lan = hub, address, gm_address, lan
        self.throttle, self._chronicle = guards.Throttle(), handouts.Chronicle()
        self._reading = defaultdict[bool, asyncio.Lock](asyncio.Lock)

    def routes(self) -> list[Route]:
        anyones = {"": self.page, "events": self.events, "code": self.code}
        public = {"recaps/": self.recaps, "recaps/{number}.png": self.picture, "recaps/{number}": self.recap}
        public |= {"chronicle/{name}": self.chronicle}
        gms: dict[str, View] = {name: partial(self.leaf, name) for name in leaves.LEAVES}
        gms |= {name: partial(self.editor, name) for name in leaves.EDITORS} | {"download/{name}": self.download}
        views = anyones | {path: self._shareable(view) for path, view in public.items()}
        views |= {path: _for_the_gm(view) for path, view in gms.items()}
        upload = self._seated(_for_the_gm(partial(self.act, action="character import")))
        return [
            *assets(),
            *(Route(f"/seat/{{token}}/{path}", self._seated(view)) for path, view in views.items()),
            Route("/seat/{token}/do/character import", upload, methods=["POST"], max_body_size=guards.UPLOAD),
            Route("/seat/{token}/do/share", self._seated(_for_the_gm(self.share)), methods=["POST"]),
            Route("/seat/{token}/do/{action}", self._seated(self.act), methods=["POST"]),
        ]

    async def page(self, request: Request, seat: Seat) -> Response:
        screen = await self.hub.run(lambda: self.hub.table.screen(seat.token))
        return page(seat.role, seat=seat, screen=screen) if screen else answer(request, NO_SEAT)

    async def events(self, request: Request, seat: Seat) -> Response:
        if self.hub.watchers[seat.token] >= guards.STREAMS:
            return answer(request, _TOO_MANY)
        if request.method == "HEAD":  # a page whose stream has dropped asks whether its seat is still there
            return Response()
        return Events(self.hub, seat.token)

    async def act(self, request: Request, seat: Seat, action: str = "") -> Response:
        if not (tap := await tap_of(request)):
            return answer(request, UNREADABLE)
        reply = await self.hub.run(partial(self.hub.table.act, seat, action or request.path_params["action"], *tap))
        await self.hub.refresh()
        return answer(request, reply)

    async def share(self, request: Request, seat: Seat) -> Response:
        if not (tap := await tap_of(request)):
            return answer(request, UNREADABLE)
        return answer(request, await run_in_threadpool(self._apart, partial(posting.post, fields=tap[1])))

    async def code(self, request: Request, seat: Seat) -> Response:
        """On the seat's own address: when the GM turns the screen round, it shows no secret and no other token."""
        link = (self.gm_address if seat.role == "gm" else self.address) + seat.path
        code = segno.make(link, error="m", micro=False).svg_inline(omitsize=True, light="#fff", title="QR code")
        return page("code", seat=seat, link=link, code=Markup(code), lan=self.lan)

    async def leaf(self, name: str, request: Request, seat: Seat) -> Response:
        table = self.hub.table
        if (screen := await self.hub.run(lambda: table.screen(seat.token))) is None:
            return answer(request, NO_SEAT)
        seating = {"seats": list(table.seats.values()), "lan": self.lan, "switches": SWITCHES, "off": table.off}

        def draw(file: CampaignFile) -> Response:
            values = leaves.values(leaves.LEAVES[name], file, request.query_params)
            return page(f"leaves/{name}", leaf=name, seat=seat, screen=screen, **seating, **values)

        return await self._read(seat, draw)

    async def editor(self, name: str, request: Request, seat: Seat) -> Response:
        def draw() -> Response:
            values = leaves.values(leaves.EDITORS[name], self.hub.table.file, request.query_params)
            return page(f"editors/{name}", **values)

        return await self.hub.run(draw)

    async def download(self, request: Request, seat: Seat) -> Response:
        found = await self._read(seat, lambda file: handouts.for_the_gm(file, request.path_params["name"]))
        return download(*found) if found else answer(request, _NO_PAGE)

    async def recaps(self, request: Request, seat: Seat) -> Response:
        sessions = await self._read(seat, lambda file: file.view(players=True).sessions())
        return page("recaps", seat=seat, sessions=sessions[::-1])

    async def recap(self, request: Request, seat: Seat) -> Response:
        text = await self._read(seat, lambda file: handouts.recap(file, request.path_params["number"]))
        return handout(text, bare="bare" in request.query_params) if text else answer(request, _NO_PAGE)

    async def picture(self, request: Request, seat: Seat) -> Response:
        data = await self._read(seat, lambda file: handouts.shared(file, request.path_params["number"], "png"))
        return Response(data, media_type="image/png") if data else answer(request, _NO_PAGE)

    async def chronicle(self, request: Request, seat: Seat) -> Response:
        name = request.path_params["name"]
        if (text := await self._read(seat, lambda file: self._chronicle.page(file, name))) is None:
            return answer(request, _NO_PAGE)
        return handout(text) if name.endswith(".html") else Response(text, media_type="text/javascript")

    async def _read(self, seat: Seat, work: Callable[[CampaignFile], T]) -> T:
        """Long reads have a connection of their own, so that no roll queues behind a recap; nor the GM, a player."""
        async with self._reading[seat.role == "gm"]:
            return await run_in_threadpool(self._apart, work)

    def _apart(self, work: Callable[[CampaignFile], T]) -> T:
        with closing(CampaignFile.open(self.hub.table.file.path)) as file:
            return work(file)

    def _shareable(self, view: View) -> View:
        """A page that invites sending on is never at the GM's address. The big screen's can change nothing."""

        async def at_a_harmless_address(request: Request, seat: Seat) -> Response:
            if seat.role != "gm":
                return await view(request, seat)
            _, screen, *_ = self.hub.table.seats.values()
            return RedirectResponse(request.url.path.replace(seat.token, screen.token))

        return at_a_harmless_address

    def _seated(self, view: View) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            seat = self.hub.table.seats.get(request.path_params["token"])
            if seat and seat.role == "gm" and not guards.admits_gm(request.scope):
                seat = None  # as for a wrong token, so that nobody learns that this one is right
            if not self.throttle.allows(seat.key if seat else request.client.host if request.client else ""):
                return answer(request, _TOO_MANY)
            if seat is None:
                return answer(request, NO_SEAT)
            try:
                return await view(request, seat)
            except CampaignError as error:
                if seat.role == "gm":
                    return answer(request, said(409, error.message, sentences(error.advice), back="./"))
                return answer(request, said(503, "The campaign cannot be read just now.", "Tell the GM."))

        return endpoint


def _for_the_gm(view: View) -> View:
    async def guarded(request: Request, seat: Seat) -> Response:
        return await view(request, seat) if seat.role == "gm" else answer(request, NOT_ALLOWED)

    return guarded
