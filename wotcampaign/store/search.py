"""Full-text search over what the GM wrote."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from wotcampaign.campaign.events import LAST, Entry
from wotcampaign.store.database import Database
from wotcampaign.store.log import PAGE
from wotcampaign.store.schema import TOKENIZER
from wotcampaign.store.story import Story
from wotcampaign.text import name_key

# A ruling's reason and a description are left out: players may get the event without them,
# and a match would give the words away.
_WORDS = ("title", "text", "summary", "note")
# Thai, Japanese and Chinese put no spaces between words, so each letter is indexed as a word.
_UNSPACED = "([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])"


def write_passages(database: Database, live: list[Entry], replaced: list[Entry]) -> None:
    if gone := [(position, text) for position, _, text in _passages(replaced)]:
        database.each("INSERT INTO passages_fts (passages_fts, rowid, text) VALUES ('delete', ?, ?)", gone)
        database.each("DELETE FROM passages WHERE position = ?", [row[:1] for row in gone])
    if rows := _passages(live):
        database.insert("passages", rows)
        database.insert("passages_fts (rowid, text)", [(position, text) for position, _, text in rows])


@contextmanager
def makeshift_index(story: Story) -> Iterator[None]:
    """In place of tables that cannot be believed. It lives outside the file, which may be read-only."""
    database = story.log.database
    database.query("CREATE TEMP TABLE passages (position INTEGER PRIMARY KEY, event_id, text)")
    database.query(f"CREATE VIRTUAL TABLE temp.passages_fts USING fts5 (text, tokenize='{TOKENIZER}')")
    try:
        entries = Story(story.log, story.now).entries()
        while page := list(islice(entries, PAGE)):
            write_passages(database, page, [])
        yield
    finally:
        for table in ("passages", "passages_fts"):
            database.query(f"DROP TABLE temp.{table}")


def search(story: Story, text: str) -> Iterator[Entry]:
    """Entries with a word starting with each word of `text`, latest first. Ranking would depend on secret rows."""
    words = [word for word in text.replace("\0", " ").split() if any(map(str.isalnum, word))]
    query = " ".join('"{}"*'.format(_indexed(word).replace('"', '""')) for word in words)
    sql = """SELECT position, event_id FROM passages_fts JOIN passages ON position = passages_fts.rowid
             WHERE passages_fts MATCH ? AND passages_fts.rowid < ? ORDER BY passages_fts.rowid DESC LIMIT 100"""
    before = 2**62
    while query and (page := story.log.database.query(sql, (query, before))):
        found = [story.log.latest(origin, story.known) for _, origin in page if origin <= story.known]
        yield from story.seen([entry for entry in found if not entry.void])
        before = page[-1][0]


def _passages(entries: list[Entry]) -> list[tuple[int, int, str]]:
    rows = []
    for entry in entries:
        fields = vars(entry.event)
        if not entry.void and (words := list(filter(None, map(fields.get, _WORDS)))):
            session, place = entry.position
            rows.append((session * LAST + place, entry.origin, _indexed(" ".join([*words, fields.get("trait") or ""]))))
    return rows


def _indexed(text: str) -> str:
    return text.strip() if text.isascii() else re.sub(_UNSPACED, r" \1 ", name_key(text))
