"""The table's addresses. All but the style sheet and the script begin with a seat's token."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from hashlib import sha256
from typing import Any, TypeVar

import segno
from markupsafe import Markup
from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.pages import recap
from wotcampaign.errors import CampaignError
from wotcampaign.web import guards
from wotcampaign.web.hub import Events, Hub
from wotcampaign.web.replies import Reply, said
from wotcampaign.web.screens import template
from wotcampaign.web.seats import Seat
from wotcampaign.web.table import NO_SEAT

T = TypeVar("T")
Endpoint = Callable[[Request], Awaitable[Response]]

_FIELDS = TypeAdapter(dict[str, str | list[str]])
_TOO_MANY = said(429, "Too many requests at once.", "Wait a few seconds.")


class Routes:
    def __init__(self, hub: Hub, address: str, gm_address: str, lan: bool) -> None:
        """The addresses are what the QR codes lead to, such as http://192.168.1.20:8556. With `lan`, phones can."""
        self.hub, self.address, self.gm_address, self.lan = hub, address, gm_address, lan
        self.throttle = guards.Throttle()
        self._reading = asyncio.Lock()

    def routes(self) -> list[Route]:
        seated = {"": self.page, "events": self.events, "code": self.code, "recaps/": self.recaps}
        return [
            Route("/live.css", _asset("live.css", "text/css")),
            Route("/live.js", _asset("live.js", "text/javascript")),
            *(Route(f"/seat/{{token}}/{path}", self._seated(view)) for path, view in seated.items()),
            Route("/seat/{token}/recaps/{number}", self._seated(self.recap)),
            Route("/seat/{token}/do/{action}", self._seated(self.act), methods=["POST"]),
        ]

    async def page(self, request: Request, seat: Seat) -> Response:
        screen = await self.hub.run(lambda: self.hub.table.screen(seat.token))
        if screen is None:
            return _refusal(request, NO_SEAT)
        return _page(seat.role, seat=seat, screen=screen, lan=self.lan)

    async def events(self, request: Request, seat: Seat) -> Response:
        if self.hub.watchers[seat.token] >= guards.STREAMS:
            return _refusal(request, _TOO_MANY)
        if request.method == "HEAD":  # a page whose stream has dropped asks whether its seat is still there
            return Response()
        return Events(self.hub, seat.token)

    async def act(self, request: Request, seat: Seat) -> Response:
        # No plain form can set this header, and another site's script would first have to be given leave.
        key, fields = request.headers.get("idempotency-key", ""), None
        with suppress(ValidationError, ClientDisconnect):
            fields = _FIELDS.validate_json(await request.body())
        if fields is None or not re.fullmatch(r"[0-9A-Za-z-]{8,64}", key):
            return _refusal(request, said(400, "Send a JSON object of text fields, with an Idempotency-Key header."))
        reply = await self.hub.run(lambda: self.hub.table.act(seat, request.path_params["action"], key, fields))
        await self.hub.refresh()
        return JSONResponse(reply.body, reply.status)

    async def code(self, request: Request, seat: Seat) -> Response:
        """On the seat's own address: when the GM turns the screen round, it shows no secret and no other token."""
        link = (self.gm_address if seat.role == "gm" else self.address) + seat.path
        code = segno.make(link, error="m", micro=False).svg_inline(omitsize=True, light="#fff", title="QR code")
        return _page("code", seat=seat, link=link, code=Markup(code), lan=self.lan)

    async def recaps(self, request: Request, seat: Seat) -> Response:
        sessions = await self._read(lambda file: file.view(players=True).sessions())
        return _page("recaps", seat=seat, sessions=sessions[::-1])

    async def recap(self, request: Request, seat: Seat) -> Response:
        number, gm = request.path_params["number"], seat.role == "gm" and "gm" in request.query_params

        def draw(file: CampaignFile) -> str | None:
            known = any(str(opening.session) == number for opening in file.view(players=True).sessions())
            return recap(file.view(not gm), int(number)).text if known else None

        if (text := await self._read(draw)) is None:
            return _refusal(request, said(404, "There is no such session."))
        # A recap is one file, so its style is inline. The policy admits that text and no other.
        styles = re.findall(r"<style>(.*?)</style>", text, re.DOTALL)
        hashes = " ".join(f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" for style in styles)
        return HTMLResponse(text, headers={"content-security-policy": guards.policy(f"style-src {hashes}")})

    async def _read(self, work: Callable[[CampaignFile], T]) -> T:
        """Long reads take turns on a connection of their own, so that no roll queues behind a recap."""

        def read() -> T:
            with closing(CampaignFile.open(self.hub.table.file.path)) as file:
                return work(file)

        async with self._reading:
            return await run_in_threadpool(read)

    def _seated(self, view: Callable[[Request, Seat], Awaitable[Response]]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            seat = self.hub.table.seats.get(request.path_params["token"])
            if seat and seat.role == "gm" and not guards.admits_gm(request.scope):
                seat = None  # as for a wrong token, so that nobody learns that this one is right
            if not self.throttle.allows(seat.key if seat else request.client.host if request.client else ""):
                return _refusal(request, _TOO_MANY)
            if seat is None:
                return _refusal(request, NO_SEAT)
            try:
                return await view(request, seat)
            except CampaignError as error:
                why = f"{error.message} {error.hint}" if seat.role == "gm" else "Tell the GM."
                return _refusal(request, said(503, "The campaign cannot be read just now.", why))

        return endpoint


async def not_found(request: Request, error: Exception) -> Response:
    return _refusal(request, NO_SEAT)


def _page(name: str, status: int = 200, **context: Any) -> Response:
    return HTMLResponse(template(f"{name}.html").render(context), status)


def _refusal(request: Request, reply: Reply) -> Response:
    if request.method == "POST":
        return JSONResponse(reply.body, reply.status)
    return _page("refusal", reply.status, **reply.body)


def _asset(name: str, kind: str) -> Endpoint:
    text = template(name).render()

    async def endpoint(request: Request) -> Response:
        return Response(text, media_type=kind)

    return endpoint
