"""The raw log as JSON Lines, out and back in without loss."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader, TextIOWrapper
from itertools import islice
from json import detect_encoding
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from wotcampaign import files, limits
from wotcampaign.campaign.catalog import EVENTS
from wotcampaign.campaign.events import LIVE, UNDONE, VOIDED, local_time
from wotcampaign.campaign.places import FIRST
from wotcampaign.campaign.sessions import CampaignStarted
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.rules.outcomes import OUTCOMES
from wotcampaign.store.database import FORMAT, UPGRADE, Database
from wotcampaign.store.integrity import chained
from wotcampaign.store.log import PAGE, Log, Row, link
from wotcampaign.text import listed

EXPORTED = Remedy("write a log that can be restored", "export -o log.jsonl")
_EDITED = "Use an untouched export.", Remedy("accept one that you mended on purpose", "--rechain")
_GAP = "Ids must run on without a gap: put a copy of a note's line there, with that id, origin, action and place."
MEND = "Mend its line, then try again."
# A version must replace one of its own origin and kind.
_ASTRAY = """SELECT e.id FROM events e LEFT JOIN events old ON old.id = e.replaces
             WHERE e.replaces IS NOT NULL AND (old.origin IS NOT e.origin OR old.type IS NOT e.type)"""


def export_lines(log: Log) -> Iterator[bytes]:
    """The payload is copied as stored, so even an event that cannot be read comes out."""
    last = log.last_id()
    for row in log.rows(0, last):
        envelope = row._asdict()
        data = envelope.pop("data")
        if row.id == 1:  # lets a restore notice a file that was cut short
            envelope |= {"format": log.least_format(), "events": last}
        yield b'%s,"data":%s}\n' % (to_json(envelope)[:-1], data.encode())


def restore(database: Database, file: BufferedReader, rechain: bool) -> None:
    """Fill an empty log. With `rechain`, the events are taken as they stand and hashed afresh."""
    header: dict[str, Any] = {}
    text = TextIOWrapper(file, detect_encoding(file.peek(4)))
    rows = _read(iter(partial(text.readline, limits.FILE), ""), header)
    rows = map(_sound, chained(_relinked(rows), (_GAP,))) if rechain else chained(rows, _EDITED)
    while page := list(islice(rows, PAGE)):
        database.insert("events", page)
    count = Log(database).last_id()
    if header.get("type") != "campaign_started":
        raise CampaignError("The log does not begin with a campaign's start.", EXPORTED)
    if astray := database.value(_ASTRAY):
        raise CampaignError(f"Event #{astray} does not fit the events before it.", MEND)
    if count != header.get("events") and not rechain:
        raise CampaignError(f"The log has {count:,} events, and its first line says {header.get('events')}.", *_EDITED)


def _read(lines: Iterable[str], header: dict[str, Any]) -> Iterator[Row]:
    adapter = TypeAdapter(Row)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = dict(from_json(line))
            if not header:
                header |= fields
                if int(fields.get("format", FORMAT)) > FORMAT:
                    raise CampaignError(f"The log has format {fields['format']}, newer than this program's.", *UPGRADE)
            fields["data"] = to_json(fields["data"]).decode()
            yield adapter.validate_python({name: fields[name] for name in Row._fields})
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise CampaignError(f"Line {number} is not an event ({_cause(error)}).", EXPORTED) from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return f"no {error}" if isinstance(error, KeyError) else str(error)


def _sound(row: Row) -> Row:
    """No hash vouches for a line that was mended by hand."""
    try:
        event = EVENTS[row.type].model_validate_json(row.data)
        local_time(row.at, row.utc_offset)
    except (ValueError, KeyError, OverflowError) as error:
        raise CampaignError(f"Event #{row.id} cannot be read ({_cause(error)}).", MEND) from None
    fits = {
        "action": 0 < row.action <= row.id,
        "reverts": row.reverts is None or 1 < row.reverts < row.action,
        "origin": row.origin == row.id if row.replaces is None else 0 < row.origin <= row.replaces < row.id,
        "session": 0 <= row.session < 2**20,
        "place": row.place == event.usual_place(row.origin)
        or (not event.opens_session and FIRST < row.place < row.id and row.place % 1 > 0),
        "void": row.void in ((LIVE,) if row.origin == 1 else (LIVE, VOIDED, UNDONE)),
        "secret": row.secret in ((0,) if event.opens_session else (0, 1)),
        "dice": set(getattr(event, "dice", ())) <= set(range(1, 7)) and len(getattr(event, "dice", ())) in (0, 5),
        "outcome": getattr(event, "outcome", None) in (None, *OUTCOMES),
        "rules": not isinstance(event, CampaignStarted) or bool(event.ruleset) or event.rules in files.games(),
    }
    if wrong := [name for name, holds in fits.items() if not holds]:
        raise CampaignError(f"Event #{row.id} cannot be right: check its {listed(wrong)}.", MEND)
    return row


def _relinked(rows: Iterable[Row]) -> Iterator[Row]:
    previous = ""
    for row in rows:
        previous = link(previous, row[:-1])
        yield row._replace(hash=previous)
