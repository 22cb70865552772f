"""Requests read and responses made, the same way at every address."""

import re
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from wotcampaign.web import guards
from wotcampaign.web.forms import Fields
from wotcampaign.web.replies import Reply, said
from wotcampaign.web.screens import template
from wotcampaign.web.table import NO_SEAT

Endpoint = Callable[[Request], Awaitable[Response]]

UNREADABLE = said(400, "Send a JSON object of text fields, with an Idempotency-Key header.")
_FIELDS = TypeAdapter(Fields)


async def tap_of(request: Request) -> tuple[str, Fields] | None:
    """Its key and its fields. No plain form can set that header, and another site's script would need leave to."""
    with suppress(ValidationError, ClientDisconnect):
        fields, key = _FIELDS.validate_json(await request.body()), request.headers.get("idempotency-key", "")
        return (key, fields) if re.fullmatch(r"[0-9A-Za-z-]{8,64}", key) else None
    return None


def page(name: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(template(f"{name}.html").render(values), status)


def answer(request: Request, reply: Reply) -> Response:
    """For a form, or else as a page. One that finds no seat looks again: the GM may only have hidden it for now."""
    if request.method == "POST":
        return JSONResponse(reply.body, reply.status)
    response = page("refusal", reply.status, **reply.body)
    if reply is NO_SEAT or reply.status in (429, 503):
        response.headers["refresh"] = "3"
    return response


async def not_found(request: Request, error: Exception) -> Response:
    return answer(request, NO_SEAT)


def handout(text: str, bare: bool = False) -> Response:
    """A page that is one file, so its style and script are inline. The policy admits those texts and no others."""
    if not bare:
        text = text.replace("<body>", f"<body>{template('way_back.html').render()}", 1)
    styles, scripts = (
        " ".join(f"'sha256-{b64encode(sha256(part.encode()).digest()).decode()}'" for part in parts)
        for parts in (re.findall(rf"<{tag}>(.*?)</{tag}>", text, re.DOTALL) for tag in ("style", "script"))
    )
    sources = f"style-src {styles}" + (f"; script-src 'self' {scripts}" if scripts else "")
    return HTMLResponse(text, headers={"content-security-policy": guards.policy(sources, framed=bare)})


def download(name: str, data: bytes) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


def assets() -> list[Route]:
    return [_asset("live.css", "text/css"), _asset("live.js", "text/javascript")]


def _asset(name: str, kind: str) -> Route:
    text = template(name).render()

    async def endpoint(request: Request) -> Response:
        return Response(text, media_type=kind)

    return Route(f"/{name}", endpoint)
