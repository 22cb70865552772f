"""The table on a port."""

import asyncio
import gc
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from wotcampaign.app.file import CampaignFile
from wotcampaign.web import guards
from wotcampaign.web.connections import Connection
from wotcampaign.web.hub import Hub
from wotcampaign.web.network import LOOPBACK, Public, listen, listen_beside
from wotcampaign.web.responses import not_found
from wotcampaign.web.routes import Routes
from wotcampaign.web.table import LiveTable
from wotcampaign.web.welcome import Welcome


def application(routes: list[Route], port: int, lan: str | None, public: Public | None) -> Starlette:
    # A site that points its own name at this computer still sends that name, and is turned away.
    names = [LOOPBACK, "localhost", *filter(None, (lan, public and public.name))]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=names)
    return Starlette(
        routes=routes,
        middleware=[Middleware(guards.ProxyPort, port, public), Middleware(guards.OwnPagesOnly), hosts],
        exception_handlers={404: not_found},
        max_body_size=guards.BODY,
    )


class LiveServer(uvicorn.Server):
    """Holds its port from the moment that it is made, and uses the campaign from its own thread until it stops."""

    def __init__(
        self, file: CampaignFile | Path, port: int, lan: str | None = None, public: Public | None = None
    ) -> None:
        """Given a folder and no campaign, it offers to start one there."""
        table = None if isinstance(file, Path) else LiveTable(file)
        self.sockets = listen(port, lan)
        self.port: int = self.sockets[0].getsockname()[1]
        if public:
            # The proxy gets the usual port and the GM moves, so the port that anyone would forward is the safe one.
            self.sockets += listen_beside(self.port)
        self.local = f"http://{LOOPBACK}:{self.sockets[-1].getsockname()[1]}"
        address = f"https://{public.host}" if public else f"http://{lan or LOOPBACK}:{self.port}"
        self._addresses = address, self.local if public and not public.gm else address, bool(lan or public)
        self._application, self._opened = partial(application, port=self.port, lan=lan, public=public), asyncio.Event()
        self.welcome = Welcome(file, lambda new: self._open(LiveTable(new))) if isinstance(file, Path) else None
        if table:
            self._open(table)
        elif self.welcome:
            self._app = self._application(self.welcome.routes())
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            http=Connection,
            access_log=False,  # addresses hold tokens
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            backlog=128,  # this many are accepted at a time, before any stalled one can be dropped
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def links(self) -> list[tuple[str, str]]:
        """The GM's link is by loopback, so that on this computer its token never crosses the network."""
        if self.welcome and not self._opened.is_set():
            return [("GM", f"{self.local}/seat/{self.welcome.token}/")]
        gm, table, *_ = self.hub.table.seats.values()
        return [(gm.name, self.local + gm.path), (table.name, self.routes.address + table.path)]

    def serve_until_stopped(self) -> None:
        gc.freeze()  # or now and then a tap waits while every module is searched for garbage
        with suppress(KeyboardInterrupt):
            self.run(self.sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._watching = asyncio.create_task(self._watch())
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if not self._opened.is_set():
            self._watching.cancel()
            return await super().shutdown(sockets)
        await self.hub.close()  # uvicorn waits for every response, and a stream would never end
        await super().shutdown(sockets)
        await self._watching
        if self.welcome and self.welcome.file:
            self.welcome.file.close()

    def _open(self, table: LiveTable) -> None:
        self.hub = Hub(table)
        self.routes = Routes(self.hub, *self._addresses)
        self._app = self._application(self.routes.routes())
        self._opened.set()

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    async def _watch(self) -> None:
        await self._opened.wait()
        await self.hub.watch()
