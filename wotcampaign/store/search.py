"""Full-text search over what the GM wrote."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from wotcampaign.campaign.events import Entry
from wotcampaign.campaign.places import LAST
from wotcampaign.store.database import Database
from wotcampaign.store.log import PAGE
from wotcampaign.store.schema import TOKENIZER
from wotcampaign.store.story import Story
from wotcampaign.text import UNSPACED, name_key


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


def all_of(story: Story, text: str) -> Iterator[Entry]:
    """Entries with a word starting with each word of `text`, latest first. Ranking would depend on secret rows."""
    words = [word for word in text.replace("\0", " ").split() if any(map(str.isalnum, word))]
    either = (f"{_phrase(word)}*" + f" OR {_phrase(word[:-1])}" * (word[3:][-1:] in ("s", "S")) for word in words)
    return _found(story, " AND ".join(f"({each})" for each in either), "DESC")  # trollocs finds Trolloc


def any_of(story: Story, phrases: list[str], order: str) -> Iterator[Entry]:
    return _found(story, " OR ".join(map(_phrase, phrases)), order)


def _found(story: Story, query: str, order: str) -> Iterator[Entry]:
    beyond, reached, last = ("<", 2**62, 0) if order == "DESC" else (">", -1, 0)
    sql = f"""SELECT position, event_id FROM passages_fts JOIN passages ON position = passages_fts.rowid
              WHERE passages_fts MATCH ? AND passages_fts.rowid {beyond} ?
              ORDER BY passages_fts.rowid {order} LIMIT 100"""
    while query and (page := story.log.database.query(sql, (query, reached))):
        for position, origin in page:
            if origin != last and origin <= story.known and not (entry := story.log.latest(origin, story.known)).void:
                for seen in story.seen([entry]):
                    # A match on what was taken out of it would give those words away.
                    if not position % 2 or seen.event is entry.event:
                        last = origin
                        yield seen
        reached = page[-1][0]


def _passages(entries: list[Entry]) -> list[tuple[int, int, str]]:
    """An event's open words at an even position, and all its words at the odd one after, if it has more."""
    rows = []
    for entry in entries:
        words, more = ([], []) if entry.void else entry.event.words()
        if words:
            rows.append((entry.session * LAST + 2 * entry.origin, entry.origin, _indexed(" ".join(words))))
        if more:
            rows.append((entry.session * LAST + 2 * entry.origin + 1, entry.origin, _indexed(" ".join(words + more))))
    return rows


def _phrase(words: str) -> str:
    return '"{}"'.format(_indexed(words).replace('"', '""').replace("\0", " "))


def _indexed(text: str) -> str:
    """Where words have no spaces between them, each letter is indexed as a word."""
    return text.strip() if text.isascii() else re.sub(f"([{UNSPACED}])", r" \1 ", name_key(text))
