"""Notes, scenes and threads."""

from wotcampaign import limits
from wotcampaign.app.history import Id
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.consequences import ThreadOpened, ThreadResolved
from wotcampaign.campaign.names import pick
from wotcampaign.campaign.narration import NoteWritten, SceneSet
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import check_name, check_note, check_text, is_number


@verb("note")
def note(tx: Transaction, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(NoteWritten(text=check_text(text, "note")), session, secret)])


@verb("scene")
def scene(tx: Transaction, title: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(SceneSet(title=check_name(title, "title", limits.TITLE)), session, secret)])


@verb("thread")
def open_thread(tx: Transaction, text: str, *, secret: bool = False, session: int | None = None) -> Receipt:
    return tx.receipt([tx.record(ThreadOpened(text=check_text(text, "thread")), session, secret)])


@verb("thread")
def resolve_thread(
    tx: Transaction, thread: Id, *, note: str | None = None, secret: bool = False, session: int | None = None
) -> Receipt:
    """Name the thread by its id, or by words in it."""
    threads, see = tx.sheets(session).threads, Remedy("see the open ones", "thread list")
    if thread == "last" and threads:
        origin = list(threads)[-1]
    elif is_number(str(thread).removeprefix("#")):
        origin = tx.history().entry(thread).origin
    else:
        by_text = {f"#{open.origin} {open.text}": open.origin for open in threads.values()}
        origin = by_text[pick(str(thread), by_text, "open thread", see)]
    if origin not in threads:
        raise CampaignError(f"#{origin} is not an open thread.", see)
    return tx.receipt([tx.record(ThreadResolved(thread=origin, note=check_note(note)), session, secret)])
