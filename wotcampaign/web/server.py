"""The table on a port."""

import asyncio
import socket
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from wotcampaign.app.file import CampaignFile
from wotcampaign.web import guards
from wotcampaign.web.hub import Hub
from wotcampaign.web.network import LOOPBACK, listen
from wotcampaign.web.routes import Routes, not_found
from wotcampaign.web.table import LiveTable


def application(routes: Routes, lan: str | None) -> Starlette:
    # A site that points its own name at this computer still sends that name, and is turned away.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost", lan or LOOPBACK])
    return Starlette(
        routes=routes.routes(),
        middleware=[Middleware(guards.OwnPagesOnly), hosts],
        exception_handlers={404: not_found},
        max_body_size=guards.BODY,
    )


class LiveServer(uvicorn.Server):
    """Holds its port from the moment that it is made, and uses the campaign from its own thread until it stops."""

    def __init__(self, file: CampaignFile, port: int, lan: str | None = None) -> None:
        self.hub = Hub(LiveTable(file))
        self.sockets = listen(port, lan)
        self.port: int = self.sockets[0].getsockname()[1]
        self.routes = Routes(self.hub, f"http://{lan or LOOPBACK}:{self.port}", lan is not None)
        config = uvicorn.Config(
            application(self.routes, lan),
            access_log=False,  # addresses hold tokens
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=500,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def links(self) -> list[tuple[str, str]]:
        """The GM's link is by loopback, so that on this computer its token never crosses the network."""
        gm, table, *_ = self.hub.table.seats.values()
        return [(gm.name, f"http://{LOOPBACK}:{self.port}{gm.path}"), (table.name, self.routes.address + table.path)]

    def serve_until_stopped(self) -> None:
        with suppress(KeyboardInterrupt):
            self.run(self.sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._watching = asyncio.create_task(self.hub.watch())
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.hub.close()  # uvicorn waits for every response, and a stream would never end
        await super().shutdown(sockets)
        await self._watching
