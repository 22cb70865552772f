"""Notes, scenes and threads."""

from wotcampaign import limits
from wotcampaign.app.history import Id
from wotcampaign.app.places import adds
from wotcampaign.app.transaction import Receipt, Transaction
from wotcampaign.campaign.consequences import ThreadOpened, ThreadResolved
from wotcampaign.campaign.names import pick
from wotcampaign.campaign.narration import NoteWritten, SceneSet
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import check_name, check_note, check_text, is_number


@adds("note")
def note(tx: Transaction, text: str) -> Receipt:
    return _after_hours(tx, tx.log(NoteWritten(text=check_text(text, "note"))))


@adds("scene")
def scene(tx: Transaction, title: str) -> Receipt:
    receipt = _after_hours(tx, tx.log(SceneSet(title=check_name(title, "title", limits.TITLE))))
    return receipt.advised("Only its title is secret. Mark each line in it as well.") if tx.secret else receipt


@adds("thread")
def open_thread(tx: Transaction, text: str) -> Receipt:
    return tx.log(ThreadOpened(text=check_text(text, "thread")))


@adds("thread")
def resolve_thread(tx: Transaction, thread: Id, note: str | None = None) -> Receipt:
    """Name the thread by its id, or by words in it."""
    threads, see = tx.sheets.threads, Remedy("see the open ones", "thread list")
    if thread == "last" and threads:
        origin = list(threads)[-1]
    elif is_number(str(thread).removeprefix("#")):
        origin = tx.history().entry(thread).origin
    else:
        by_text = {f"#{open.origin} {open.text}": open.origin for open in threads.values()}
        origin = by_text[pick(str(thread), by_text, "open thread", see)]
    if origin not in threads:
        raise CampaignError(f"#{origin} is not an open thread.", see)
    return tx.log(ThreadResolved(thread=origin, note=check_note(note)))


def _after_hours(tx: Transaction, receipt: Receipt) -> Receipt:
    """It may be next week's."""
    if tx.secret or tx.cursor is not None or tx.sheets.session_open:
        return receipt
    said = f"It joins the recap of session {tx.sheets.session}, which has ended."
    return receipt.advised(said, Remedy("keep it for next time, undo and then", "prep add LINE"))
