"""Keeps connections that say nothing from crowding out the table."""

import asyncio
import time
from collections import Counter

from uvicorn.protocols.http.h11_impl import H11Protocol

STALLED = 128  # connections that the server waits on at once, well inside the system's limit on open files


class Connection(H11Protocol):
    """uvicorn waits for ever on half a request, and its own limit turns away whoever comes next, the GM included.

    Here the newcomer always gets in. Room is made by whoever keeps the server waiting on most connections.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.opened, self.source = time.perf_counter(), (self.server, self.client and self.client[0])
        stalled = [other for other in self.connections if isinstance(other, Connection) and other.stalled]
        if len(stalled) > STALLED:
            held = Counter(other.source for other in stalled)
            min(stalled, key=lambda other: (-held[other.source], other.opened)).transport.abort()

    @property
    def stalled(self) -> bool:
        """The other end has yet to send a whole request, or is not reading its answer."""
        answering = self.cycle and not (self.cycle.more_body or self.cycle.response_complete or self.flow.write_paused)
        return not (answering or self.transport.is_closing())
