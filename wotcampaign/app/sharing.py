"""A session for the group's chat: its three files, and their post in Discord. Nothing is sent but by `post`."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from wotcampaign import files
from wotcampaign.app import discord, pages
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.view import View
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.reports.message import message
from wotcampaign.reports.picture import picture
from wotcampaign.reports.recap import COLOPHON
from wotcampaign.reports.templates import drawing
from wotcampaign.text import listed

_LOCK = Lock()  # a second tap waits for the first, and so edits its post


class Shared(NamedTuple):
    session: int
    title: str
    files: dict[str, bytes]  # by name: the picture, the message and the page
    story: str  # a digest of what they tell
    is_empty: bool
    templates: Path | str | None


class Posted(NamedTuple):
    session: int
    title: str
    edited: bool
    refreshed: list[int]  # other sessions, whose posts were out of date

    @property
    def words(self) -> str:
        name = f"session {self.session}" + f", {self.title}," * (self.title != f"Session {self.session}")
        others = f" Also brought up to date: {listed(f'session {number}' for number in self.refreshed)}."
        told = f"Edited the post of {name} in Discord." if self.edited else f"Posted {name} in Discord."
        return told + others * bool(self.refreshed)


class MaybePostedError(CampaignError):
    """Only someone who has looked in the channel can say whether to post `again`."""


class _Memory(BaseModel):
    """Each is filed under an event's fingerprint, so it outlasts renumbering and passes to no other campaign."""

    webhooks: dict[str, str] = {}
    posts: dict[str, discord.Message | None] = {}  # None from when one is sent until it is answered
    stories: dict[str, str] = {}  # what each post tells


def prepare(view: View, session: int | None = None, templates: Path | str | None = None) -> Shared:
    """By default, the latest session."""
    if not view.players:
        raise ValueError("only the players' view is shared")
    context = pages.session_context(view, session)
    with drawing(templates) as jinja:
        page = pages.signed(jinja.get_template("recap.html.j2").render(context))
        made = {"png": picture(jinja, context), "txt": message(context).encode(), "html": page}
    number, title = context["session"].number, context["session"].title
    named = {f"session-{number}.{kind}": data for kind, data in made.items()}
    is_empty = not (context["chapter"].scenes or context["session"].summary)
    return Shared(number, title, named, _story(context), is_empty, templates)


def save(shared: Shared, folder: Path, replace: bool = False) -> list[Path]:
    paths = [folder / name for name in shared.files]
    for path in () if replace else paths:
        files.refuse_strangers(path, COLOPHON.encode())
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        files.write(path, [shared.files[path.name]])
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


def post(file: CampaignFile, shared: Shared, url: str | None = None, *, again: bool = False) -> Posted:
    """Post it or edit its post, and edit any other that is out of date, since a `hide` can reach any session.

    A `url` takes the remembered one's place, unless it is dead.
    After a try that got no answer, only `again` makes a new post.
    """
    with _LOCK:
        url = _read(file).webhooks.get(_campaign(file)) if url is None else discord.check_webhook(url)
        if url is None:
            raise CampaignError("No webhook is remembered for this campaign.", Remedy("give one", "--discord URL"))
        with _changing(file) as memory:
            before, memory.webhooks[_campaign(file)] = memory.webhooks.get(_campaign(file)), url
        try:
            refreshed = list(_refresh(file, url, shared))  # first, since they may hold a secret
            return Posted(shared.session, shared.title, _deliver(file, shared, url, again), refreshed)
        except discord.DeadWebhookError:  # Discord bars those who keep trying one
            with _changing(file) as memory:
                del memory.webhooks[_campaign(file)]
                memory.webhooks |= {_campaign(file): before} if before and before != url else {}
            raise


def _refresh(file: CampaignFile, url: str, shared: Shared) -> Iterator[int]:
    view, memory = file.view(players=True), _read(file)
    for number in (opening.session for opening in view.sessions() if opening.session != shared.session):
        key = _key(file, url, number)
        is_stale = memory.posts.get(key) and memory.stories.get(key) != _story(pages.session_context(view, number))
        if is_stale and _edit(file, prepare(view, number, shared.templates), url):
            yield number


def _edit(file: CampaignFile, shared: Shared, url: str) -> bool:
    """False if it has no post, or someone has deleted it."""
    if not (earlier := _read(file).posts.get(key := _key(file, url, shared.session))):
        return False
    try:
        edited = discord.edit(url, earlier, *_parts(shared))
    except discord.UnansweredError as error:
        raise CampaignError(error.message, "The post may be as it was. It is safe to try again.") from None
    with _changing(file) as memory:
        memory.stories[key] = shared.story
        if not edited:
            del memory.posts[key]
    return edited


def _deliver(file: CampaignFile, shared: Shared, url: str, again: bool) -> bool:
    if _edit(file, shared, url):
        return True
    if (key := _key(file, url, shared.session)) in _read(file).posts and not again:
        raise _maybe_posted("The last try at posting this session got no answer.")
    if shared.is_empty:
        other = Remedy("post another session", "share SESSION --post")
        raise CampaignError(f"Session {shared.session} has nothing for players yet, so it was not posted.", other)
    with _changing(file) as memory:
        memory.posts[key] = None  # first, so that not even a crash leads to a second post
    try:
        sent = discord.post(url, shared.title, *_parts(shared))
    except discord.UnansweredError as error:
        raise _maybe_posted(error.message) from None
    except CampaignError:
        with _changing(file) as memory:
            del memory.posts[key]
        raise
    with _changing(file) as memory:
        memory.posts[key], memory.stories[key] = sent, shared.story
    return False


def _parts(shared: Shared) -> tuple[str, dict[str, bytes]]:
    attached = dict(shared.files)
    return attached.pop(f"session-{shared.session}.txt").decode().strip(), attached


def _story(context: dict[str, Any]) -> str:
    """A digest of what a post tells. The rest of a chapter is worked out from these parts of it."""
    chapter = context["chapter"]
    people = chapter.before, chapter.after, chapter.cast, chapter.absent
    parts = chapter.moments, people, chapter.threads, chapter.milestones, chapter.awards, context["previously"]
    return sha256(to_json(parts)).hexdigest()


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
    files.write(_path(file), [memory.model_dump_json(indent=1).encode()], mode=0o600)
