"""What every request must pass, and the headers that every response carries."""

import re
import time
from collections import Counter
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wotcampaign.web.network import LOOPBACK, Public

BODY = 128 * 1024  # bytes: room for the longest note in any script
UPLOAD = 4 * 2**20  # bytes, for a spreadsheet from the GM
REQUESTS, WINDOW = 100, 5  # requests in so many seconds, for each seat and for each address without one
STREAMS = 32  # open at once on one seat


def policy(sources: str, framed: bool = False) -> str:
    """Only a recap's preview is `framed`, and only by the table's own pages."""
    rest = f"base-uri 'none'; form-action 'none'; frame-ancestors '{'self' if framed else 'none'}'"
    return f"default-src 'none'; {sources}; img-src 'self' data:; {rest}"


_HEADERS = {
    "content-security-policy": policy("script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'"),
    "referrer-policy": "same-origin",  # a page's address holds its token, and a note may link to anywhere
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}
_FORWARDED = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}


class ProxyPort:
    """A proxy connects from loopback and may rewrite Host, so it is known by the port that it was given.

    Headers open nothing. On any other port, one that tells of a proxy shuts the request out.
    """

    def __init__(self, app: ASGIApp, port: int, public: Public | None) -> None:
        self.app, self.port, self.public = app, port, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, headers = self.app, MutableHeaders(scope=scope)
        if self.public and scope["server"][1] == self.port:
            scope["public"] = self.public
            if re.sub(r":\d+$", "", headers.get("host", "").lower()) in (LOOPBACK, "localhost", self.public.name):
                # As the browser asked it, so that Origin matches and no redirect leads a token on to plain http.
                scope["scheme"], headers["host"] = "https", self.public.host
        elif _FORWARDED.intersection(headers):
            advice = f"Point it at port {self.port}." if self.public else "The GM must start with --public-url."
            app = PlainTextResponse(f"No tunnel or proxy may come this way. {advice}", 403)
        await app(scope, receive, send)


def admits_gm(scope: Scope) -> bool:
    return "public" not in scope or scope["public"].gm


class OwnPagesOnly:
    """Another site may link to a seat, as a chat does. It may not post to one, read one or embed one."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = PlainTextResponse("Only the table's own pages may ask that.", 403) if _is_foreign(scope) else self.app
        await app(scope, receive, with_headers)


def _is_foreign(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    own = f"{scope['scheme']}://{headers.get('host')}"
    visiting = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("origin", own) != own or not (
        visiting or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock, self._window, self._counts = clock, 0.0, Counter[str]()

    def allows(self, who: str) -> bool:
        if (window := self.clock() // WINDOW) != self._window:
            self._window, self._counts = window, Counter()
        self._counts[who] += 1
        return self._counts[who] <= REQUESTS
