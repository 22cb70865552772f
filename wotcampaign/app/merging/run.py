"""One merge: pair the events, decide each, and write the difference as one action."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from wotcampaign.app.corrections import follow_through
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.history import History
from wotcampaign.app.merging.conflicts import Conflict, decide
from wotcampaign.app.merging.pairs import NEW, SIDES, Pair, Pairs, Side
from wotcampaign.app.merging.sessions import numbered
from wotcampaign.app.merging.versions import ITSELF, VERB, Content, Copy, key_of, parting
from wotcampaign.app.sessions import renumber
from wotcampaign.app.transaction import Transaction
from wotcampaign.campaign.corrections import stranded
from wotcampaign.campaign.events import UNDONE, Entry, local_time
from wotcampaign.campaign.rolls import Roll
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.store.integrity import check_chain
from wotcampaign.text import counted, quoted

MOST_SHOWN = 5  # events on each side of a conflict


class MergeReport(NamedTuple):
    added: int  # events in the story, rolls among them
    rolls: int
    corrected: int
    conflicts: int  # all settled
    new_sessions: list[int]
    renumbered: dict[int, int]
    alike: list[int]  # new events that say just what one of this copy's does, in the same session

    def json(self) -> dict[str, Any]:
        return self._asdict()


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
            if not (parted := parting(ours.story.log, theirs.story.log)):
                message = f"{path} is another campaign, {theirs.now.name}, and no copy of this one."
                raise CampaignError(message, Remedy("get its rolls for import", "export --gm -o rolls.csv"))
            check_chain(other.database, parted)
            pairs = Pairs(Copy(ours, parted), Copy(theirs, parted))
            decide(pairs, word.ask)
            word.require_all(pairs, {"this": file.path.name, "other": Path(path).name})
            return _write(tx, pairs)._replace(conflicts=len(word.asked))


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
                told = [_told(pairs.copies[side].history, origin) for origin in own[:MOST_SHOWN]]
                told += [f"and {len(own) - MOST_SHOWN:,} more"] * (len(own) > MOST_SHOWN)
                lines += (f"    {side + ':' if not place else '':7}{words}" for place, words in enumerate(told))
        twins = any(pair.final.event.type == "character_added" and pair.origin > pairs.copies["this"].parted
                    for conflict in left for pair in conflict.pairs)  # fmt: skip
        raise CampaignError(
            "\n".join(lines),
            "Nothing was merged. What is not taken is kept in the raw log, and all else comes from both copies.",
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
    words = " ".join(" — ".join(filter(None, (moment.text, *more))).split())
    where = f"session {entry.session}, {entry.time:%Y-%m-%d %H:%M}{', secret' if entry.secret else ''}"
    return f"{words if len(words) <= 300 else words[:299] + '…'} ({where})"


def _write(tx: Transaction, pairs: Pairs) -> MergeReport:
    action, ours, numbers = tx.action, pairs.copies["this"], numbered(pairs)
    known = [pair for pair in pairs.values() if pair.origin < NEW and (_news(pair) or _is_altered(pair))]
    arriving = _arriving(pairs, known)
    for origin in ours.numbers.keys() - numbers.keys():  # first, to free their numbers
        old = ours.history.story.find(origin)
        action.revise(old, old._replace(void=pairs[origin].final.void))
    moved = {old: numbers[origin] for origin, old in ours.numbers.items() if numbers.get(origin, old) != old}
    renumber(tx, moved)
    ids = {pair.origin: id for id, pair in enumerate(arriving, action.last_id + 1)}

    def here(origin: int) -> int:
        return ids.get(origin, origin)

    later = [(pair, _news(pair)) for pair in known]
    for pair in arriving:
        # As it was first logged, when it could rest only on earlier events.
        (marks, first), *rest = pair.versions["other"]
        key = pairs.copies["other"].keys.get(pair.ids["other"])
        session = numbers.get(pair.final.opening, 0)
        action.record(
            first.event.relinked(here), session, first.secret, local_time(*first.time), key or key_of([*marks])
        )
        if rest or key or pair.final != first:
            later.append((pair, _news(pair)[0 if key else len(marks) :]))
    story, written = tx.history().story, []
    for pair, news in later:
        old, final = story.find(here(pair.origin)), pair.final
        is_theirs = bool(news) and not final.differences(pair.latest("other"))
        new = Entry(
            old.id, old.origin, numbers.get(final.opening, old.session), *final.time, final.secret, final.void,
            final.event.relinked(here),
        )  # fmt: skip
        written.append(action.revise(old, new, key_of(news if is_theirs else [*news, ITSELF])))
    story = tx.history().story
    written += (story.find(here(pair.origin)) for pair in arriving if pair.final.event.type != Roll.type)
    tx.refuse(
        list(stranded((entry for entry in written if not entry.void), story.find, set(numbers.values()).__contains__))
    )
    follow_through(tx, written)
    own = {_look(pair.final) for pair in pairs.values() if "other" not in pair.ids} - {None}
    live = [pair.final.event for pair in arriving if not pair.final.void]
    return MergeReport(
        added=len(live),
        rolls=sum(isinstance(event, Roll) for event in live),
        corrected=sum(bool(pair.final.differences(pair.latest("this"))) for pair in known),
        conflicts=0,
        new_sessions=[number for origin, number in numbers.items() if origin not in ours.numbers],
        renumbered=moved,
        alike=[ids[pair.origin] for pair in arriving if _look(pair.final) in own],
    )


def _look(content: Content) -> object:
    """The same for one thing that two people each wrote down."""
    event = content.event
    return None if content.void else (content.opening, event.subject(0), event.relinked(lambda origin: 0))


def _news(pair: Pair) -> list[str]:
    """The marks of the other copy's versions, unless its latest is known here."""
    ours, theirs = pair.marks("this"), pair.marks("other")
    return [mark for mark in theirs if mark not in ours] if theirs and theirs[-1] not in ours else []


def _is_altered(pair: Pair) -> bool:
    """If so a version is written, so that the other copy will follow it."""
    is_disputed = pair.taken and pair.marks("this")[-1] in pair.marks("other")
    return bool(
        pair.final.differences(pair.latest("this")) or (is_disputed and pair.final.differences(pair.latest("other")))
    )


def _arriving(pairs: Pairs, known: list[Pair]) -> list[Pair]:
    """The events that are new here, in their order. What was undone stays behind, unless something refers to it."""

    def stays(content: Content) -> bool:
        return content.void == UNDONE or bool(content.void and content.event.opens_session)

    found = {pair.origin: pair for pair in pairs.values() if pair.origin > NEW and not stays(pair.final)}
    waiting = [*known, *found.values()]

    def bring(origin: int) -> int:
        if origin > NEW and origin not in found:
            waiting.append(found.setdefault(origin, pairs[origin]))
        return origin

    while waiting:
        pair = waiting.pop()
        for content in (pair.final, *(version.content for version in pair.versions["other"][: pair.origin > NEW])):
            content.event.relinked(bring)
    return [found[origin] for origin in sorted(found)]
