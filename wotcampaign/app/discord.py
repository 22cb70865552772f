"""Talking to a Discord webhook. Its address is a secret, so nothing raised or logged here holds it."""

import json
import logging
import time
from mimetypes import guess_type
from typing import Any, NamedTuple

import httpx

from wotcampaign.errors import CampaignError

TIMEOUT = 30.0  # seconds, for each step of a request
PATIENCE = 120.0  # seconds of rate limits to wait out
_DELETED = (10003, 10008)  # the codes for an unknown thread and an unknown message
_NEEDS_THREAD = 220001
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_WHERE = "In the channel's settings, choose Integrations, Webhooks, and Copy Webhook URL."

logging.getLogger("httpx").setLevel(logging.WARNING)  # below that, it logs each address


class Message(NamedTuple):
    id: str
    thread: str | None = None  # the one that was opened for it, in a forum


class UnansweredError(CampaignError):
    """It was sent, and there is no telling whether it arrived."""


class DeadWebhookError(CampaignError):
    pass


def check_webhook(url: str) -> str:
    try:
        address = httpx.URL(url := url.strip().strip("<>\"'"))
    except (httpx.InvalidURL, ValueError):
        address = httpx.URL()
    if not address.host or not (address.scheme == "https" or (address.scheme == "http" and address.host in _LOOPBACK)):
        raise CampaignError("That is not a webhook's address, which starts with https.", _WHERE)
    if address.host.endswith(("discord.com", "discordapp.com", "discord.gg")) and "/webhooks/" not in address.path:
        raise CampaignError("That is a link to a channel or a server, and not a webhook's address.", _WHERE)
    return url


def post(url: str, title: str, text: str, files: dict[str, bytes]) -> Message:
    reply = _send("POST", address := httpx.URL(url).copy_merge_params({"wait": "true"}), text, files)
    if in_forum := _field(reply, "code") == _NEEDS_THREAD:
        reply = _send("POST", address, text, files, thread_name=title[:100])
    _check(reply)
    if not (id := str(_field(reply, "id"))).isdecimal():
        raise UnansweredError("That address answered, but not as a Discord webhook does.")
    return Message(id, str(_field(reply, "channel_id")) if in_forum else None)


def edit(url: str, message: Message, text: str, files: dict[str, bytes]) -> bool:
    """Replace its words and its files. False if someone has deleted it."""
    address = httpx.URL(url)
    address = address.copy_with(path=f"{address.path.rstrip('/')}/messages/{message.id}")
    reply = _send(
        "PATCH", address.copy_merge_params({"thread_id": message.thread} if message.thread else {}), text, files
    )
    if _field(reply, "code") in _DELETED:
        return False
    _check(reply)
    return True


def _send(method: str, address: httpx.URL, text: str, files: dict[str, bytes], **more: str) -> httpx.Response:
    """Only what a rate limit has turned away is sent again."""
    # On an edit, any file that `attachments` does not list is removed.
    attachments = [{"id": place, "filename": name} for place, name in enumerate(files)]
    payload = {"content": text, "allowed_mentions": {"parse": []}, "attachments": attachments, **more}
    parts = {f"files[{place}]": (name, files[name], guess_type(name)[0]) for place, name in enumerate(files)}
    waited = 0.0
    while True:
        reply = _request(method, address, data={"payload_json": json.dumps(payload)}, files=parts)
        if reply.status_code != httpx.codes.TOO_MANY_REQUESTS:
            return reply
        if not (waited := waited + (wait := _retry_after(reply))) <= PATIENCE:
            raise CampaignError("Discord is limiting how often this webhook may post.", "Try again later.")
        time.sleep(wait)


def _request(method: str, address: httpx.URL, **body: Any) -> httpx.Response:
    try:
        return httpx.request(method, address, timeout=TIMEOUT, trust_env=address.host not in _LOOPBACK, **body)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        error = CampaignError("Cannot reach Discord, so nothing was sent.", "Check the connection, and try again.")
    except httpx.HTTPError:
        error = UnansweredError("Discord did not answer.")
    raise error  # out here, so that it does not carry the client's own error, which holds the address


def _retry_after(reply: httpx.Response) -> float:
    try:
        return max(float(_field(reply, "retry_after") or reply.headers["Retry-After"]), 0.1)
    except (KeyError, TypeError, ValueError):
        return 5


def _check(reply: httpx.Response) -> None:
    status = reply.status_code
    if reply.is_server_error:
        raise UnansweredError(f"Discord had a fault of its own (error {status}).")
    if status in (httpx.codes.UNAUTHORIZED, httpx.codes.NOT_FOUND):
        raise DeadWebhookError(
            "Discord does not know that webhook: it was deleted, or its address is cut short.", _WHERE
        )
    if status == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
        raise CampaignError(
            "Discord refused the post: its files are too large.", "Send the picture and the message by hand."
        )
    if not reply.is_success:
        reason = str(_field(reply, "message") or "no reason given")
        for part in filter(lambda part: len(part) > 8, reply.request.url.path.split("/")):
            reason = reason.replace(part, "…")
        raise CampaignError(
            f"Discord refused the post (error {status}): {reason[:200]}.", "Check the webhook and its channel's rules."
        )


def _field(reply: httpx.Response, name: str) -> Any:
    try:
        return reply.json().get(name)
    except (ValueError, AttributeError):  # a proxy's page, perhaps
        return None
