"""A session for the group's chat: its three files, and their post in Discord. Nothing is sent but by `post`."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from wotcampaign import files
from wotcampaign.app import discord, pages
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.view import View
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.reports.message import message
from wotcampaign.reports.picture import picture
from wotcampaign.reports.recap import COLOPHON
from wotcampaign.reports.templates import drawing

_LOCK = Lock()  # a second tap waits for the first, and so edits its post


class Shared(NamedTuple):
    session: int
    title: str
    files: dict[str, bytes]  # by name: the picture, the message and the page


class MaybePostedError(CampaignError):
    """Only someone who has looked in the channel can say whether to post `again`."""


class _Memory(BaseModel):
    """Each is filed under an event's fingerprint, so it outlasts renumbering and passes to no other campaign."""

    webhooks: dict[str, str] = {}
    posts: dict[str, discord.Message | None] = {}  # None from when one is sent until it is answered


def prepare(view: View, session: int | None = None, templates: Path | str | None = None) -> Shared:
    """By default, the latest session."""
    if not view.players:
        raise ValueError("only the players' view is shared")
    context = pages.session_context(view, session)
    with drawing(templates) as jinja:
        page = pages.signed(jinja.get_template("recap.html.j2").render(context))
        made = {"png": picture(jinja, context), "txt": message(context).encode(), "html": page}
    number, title = context["session"].number, context["session"].title
    return Shared(number, title, {f"session-{number}.{kind}": data for kind, data in made.items()})


def save(shared: Shared, folder: Path, replace: bool = False) -> list[Path]:
    paths = [folder / name for name in shared.files]
    for path in () if replace else paths:
        files.refuse_strangers(path, COLOPHON.encode())
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        with files.whole(path) as draft:
            draft.write_bytes(shared.files[path.name])
    return paths


def has_webhook(file: CampaignFile) -> bool:
    return _campaign(file) in _read(file).webhooks


def set_webhook(file: CampaignFile, url: str | None) -> None:
    """Remember one, or with None forget it. Its posts stay known, in case it is given again."""
    with _LOCK, _changing(file) as memory:
        if url is None:
            memory.webhooks.pop(_campaign(file), None)
        else:
            memory.webhooks[_campaign(file)] = discord.check_webhook(url)


def is_posted(file: CampaignFile, session: int) -> bool:
    """Through the webhook that is remembered."""
    memory = _read(file)
    return bool((url := memory.webhooks.get(_campaign(file))) and memory.posts.get(_key(file, url, session)))


def post(file: CampaignFile, shared: Shared, url: str | None = None, *, again: bool = False) -> bool:
    """Post it, or edit its earlier post and return True. A `url` takes the remembered one's place, unless it is dead.

    After a try that got no answer, only `again` makes a new post.
    """
    with _LOCK:
        url = _read(file).webhooks.get(_campaign(file)) if url is None else discord.check_webhook(url)
        if url is None:
            raise CampaignError("No webhook is remembered for this campaign.", Remedy("give one", "--discord URL"))
        with _changing(file) as memory:
            before, memory.webhooks[_campaign(file)] = memory.webhooks.get(_campaign(file)), url
        try:
            return _deliver(file, shared, url, again)
        except discord.DeadWebhookError:  # Discord bars those who keep trying one
            with _changing(file) as memory:
                del memory.webhooks[_campaign(file)]
                memory.webhooks |= {_campaign(file): before} if before and before != url else {}
            raise


def _deliver(file: CampaignFile, shared: Shared, url: str, again: bool) -> bool:
    key, posts, attached = _key(file, url, shared.session), _read(file).posts, dict(shared.files)
    text = attached.pop(f"session-{shared.session}.txt").decode().strip()
    if earlier := posts.get(key):
        try:
            if discord.edit(url, earlier, text, attached):
                return True
        except discord.UnansweredError as error:
            raise CampaignError(error.message, "The post may be as it was. It is safe to try again.") from None
    elif key in posts and not again:
        raise _maybe_posted("The last try at posting this session got no answer.")
    with _changing(file) as memory:
        memory.posts[key] = None  # first, so that not even a crash leads to a second post
    try:
        sent = discord.post(url, shared.title, text, attached)
    except discord.UnansweredError as error:
        raise _maybe_posted(error.message) from None
    except CampaignError:
        with _changing(file) as memory:
            del memory.posts[key]
        raise
    with _changing(file) as memory:
        memory.posts[key] = sent
    return False


def _maybe_posted(cause: str) -> MaybePostedError:
    return MaybePostedError(
        f"{cause} The post may have arrived, so it is not sent twice.",
        "Look in the channel. If it is there, it cannot be edited from here: delete it before you post another.",
        Remedy("post it anew", "--again"),
    )


def _campaign(file: CampaignFile) -> str:
    return file.history().row(1).hash


def _key(file: CampaignFile, url: str, session: int) -> str:
    history, (address, _, query) = file.history(), url.partition("?")
    # One webhook goes by several hosts and versions of the API, and can post to several threads.
    webhook = address.rstrip("/").split("/")[-2:], [part for part in query.split("&") if part.startswith("thread_id=")]
    return f"{sha256(repr(webhook).encode()).hexdigest()[:16]} {history.row(history.opening(session).origin).hash}"


def _path(file: CampaignFile) -> Path:
    return file.path.with_name(f"{file.path.name}.discord.json")


def _read(file: CampaignFile) -> _Memory:
    try:
        return _Memory.model_validate_json(_path(file).read_bytes())
    except FileNotFoundError:
        return _Memory()
    except (OSError, ValidationError) as error:
        cause = getattr(error, "strerror", "the file is damaged")
    # Out here, because the first error quotes the file.
    raise CampaignError(f"Cannot read {_path(file)}: {cause}.", "Delete it to forget the webhook and its posts.")


@contextmanager
def _changing(file: CampaignFile) -> Iterator[_Memory]:
    yield (memory := _read(file))
    with files.whole(_path(file), mode=0o600) as draft:
        draft.write_bytes(memory.model_dump_json(indent=1).encode())
