"""One merge: pair the events, decide each, and write the difference as one action."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.history import History
from wotcampaign.app.merging.conflicts import ADDED_TWICE, Conflict, decide
from wotcampaign.app.merging.pairs import SIDES, Pairs, Side
from wotcampaign.app.merging.versions import VERB, Copy, parting
from wotcampaign.app.merging.writing import MergeReport, write
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.store.integrity import check_chain
from wotcampaign.text import counted, first_few, one_line, quoted

MOST_SHOWN = 5  # events on each side of a conflict


def merge(
    file: CampaignFile, path: Path | str, *, take: str | Iterable[str] = (), dry_run: bool = False
) -> MergeReport:
    """`take` settles conflicts: "this" or "other" for them all, or "12=other" for one."""
    word = _Word([take] if isinstance(take, str) else take)
    with closing(CampaignFile.open(path)) as other:
        theirs = other.history()
        other.log.require_known_types()
        with file.transaction(VERB, dry_run) as tx:
            ours = tx.history()
            if not (parted := parting(ours, theirs)):
                message = f"{path} is another campaign, {theirs.now.name}, and no copy of this one."
                raise CampaignError(message, Remedy("get its rolls for import", "export --gm -o rolls.csv"))
            check_chain(other.database, parted)
            pairs = Pairs(Copy(ours, parted), Copy(theirs, parted))
            decide(pairs, word.ask)
            word.require_all(pairs, {"this": file.path.name, "other": Path(path).name})
            return write(tx, pairs)._replace(conflicts=len(word.asked))


class _Word:
    """What the GM has said to take."""

    def __init__(self, take: Iterable[str]) -> None:
        self.asked: dict[int, Conflict] = {}
        self._sides: dict[int | None, Side] = {}
        for text in take:
            id, _, side = text.lower().lstrip("#").rpartition("=")
            if side not in SIDES or not (id.isdecimal() or not id) or len(id) > 15:
                raise CampaignError(f"{quoted(text)} names no copy.", "Give this or other; or for one event, 12=other.")
            self._sides[int(id) if id else None] = side

    def ask(self, conflict: Conflict) -> Side:
        self.asked.setdefault(conflict.id, conflict)
        return self._sides.get(conflict.id) or self._sides.get(None, "this")

    def require_all(self, pairs: Pairs, names: dict[Side, str]) -> None:
        for id in self._sides.keys() - self.asked.keys() - {None}:
            raise CampaignError(f"There is no conflict at #{id}.", "Leave it out, to see the conflicts.")
        left = [] if None in self._sides else [each for id, each in self.asked.items() if id not in self._sides]
        if not left:
            return
        lines = [f"{names['this']} (this) and {names['other']} (other) have {counted(len(left), 'conflict')}:"]
        for id, cause, involved in left:
            lines.append(f"  #{id} {cause}.")
            for side in SIDES:
                own = [pair.ids[side] for pair in involved if side in pair.ids]
                history = pairs.copies[side].history
                told = first_few((_told(history, origin) for origin in own), len(own), MOST_SHOWN)
                lines += (f"    {side + ':' if not place else '':7}{words}" for place, words in enumerate(told))
        twins = any(conflict.cause == ADDED_TWICE for conflict in left)
        raise CampaignError(
            "\n".join(lines),
            "Nothing was merged yet. Whichever you take, everything else comes from both copies.",
            "If two characters only share a name, rename one first." * twins,
            Remedy("settle them all", "--take this or --take other"),
            Remedy("settle one", f"--take {left[0].id}=other"),
        )


def _told(history: History, origin: int) -> str:
    entry = history.story.find(origin)
    if entry.void:
        return "struck out"
    [moment] = history.told([entry])
    more = (moment.note, *(vars(entry.event).get(name) for name in ("summary", "description")))
    words = one_line(" — ".join(filter(None, (moment.text, *more))), 300)
    where = f"session {entry.session}, {entry.time:%Y-%m-%d %H:%M}{', secret' if entry.secret else ''}"
    return f"{words} ({where})"
