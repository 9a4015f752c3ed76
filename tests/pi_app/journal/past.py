"""Journals of many real games, as this release and the earlier ones store them."""

import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from functools import cache

from pi_app.games import registry
from pi_app.journal import log
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store, beside, log_file
from pi_app.messages.records import GameBegun, Played

NAMES = ("Ada", "Ben", "Zoë", "Cy", "Di", "Eve")
SCHEMA = """
CREATE TABLE events (
    game INTEGER NOT NULL, position INTEGER NOT NULL, at TEXT NOT NULL, kind TEXT NOT NULL,
    text TEXT NOT NULL, PRIMARY KEY (game, position)
) WITHOUT ROWID;
PRAGMA user_version = 1;
"""
AT = "2026-10-01T20:00:00+01:00"


@cache
def game(seed):
    """Return the heading and the lines of a game of three, played to its end."""
    dice = random.Random(seed)
    heading = f"players: {', '.join(dice.sample(NAMES, 3))}"
    match, lines = registry.read(heading), []
    while not match.over:
        state = match.state()
        who = "target" if state["phase"] == "target" else state["to_play"]
        lines.append(f"{who} {dice.randint(1, 12)}")
        match.play(lines[-1])
    return heading, lines


def write_past(path, games, kinds=10):
    """The games come round again after so many kinds, but a comment makes each sheet its own."""
    with closing(Journal(path)) as journal:
        for first in range(0, games, 100):
            records = []
            for number in range(first, min(first + 100, games)):
                heading, lines = game(number % kinds)
                records += [GameBegun(heading), Played(f"# {number}"), *map(Played, lines)]
            assert journal.write(0, records) == []


def copy_of(path):
    return beside(path, "copy")


def stored_files(path):
    """Return the games' files in the main copy."""
    return [log_file(path, number) for number in sorted(Store(path).numbers)]


def read_events(path):
    """Return every event, after its game's number and its position."""
    store = Store(path)
    logs = ((n, log.decode(store.content(n))) for n in (log.NOTES, *sorted(store.numbers)))
    return [(number, *each) for number, events in logs for each in enumerate(events)]


def write_as_the_second_release(path, sheets):
    """Write both copies. Each sheet is a heading and its lines."""
    with closing(sqlite3.connect(file := path.with_suffix(".sqlite"))) as database, database:
        database.executescript(f"PRAGMA synchronous = OFF; {SCHEMA}")
        database.execute("CREATE TABLE checksums (game INTEGER PRIMARY KEY, events, crc)")
        for number, (heading, lines) in enumerate(sheets, 1):
            texts = enumerate([heading, *lines])
            rows = [(number, n, AT, "line" if n else "heading", text) for n, text in texts]
            crc = zlib.crc32("".join("{1} {2} {3} {4}\n".format(*row) for row in rows).encode())
            database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("INSERT INTO checksums VALUES (?, ?, ?)", (number, len(rows), crc))
    shutil.copy(file, copy_of(path).with_suffix(".sqlite"))


def write_as_the_first_release(path, games, *, plug_pulled):
    """With the plug pulled, the file is one empty page and all the games are in its log."""
    live, path = path.with_name("live.sqlite"), path.with_suffix(".sqlite")
    with closing(sqlite3.connect(live)) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {SCHEMA}")
        for number in range(1, games + 1):
            heading, lines = game(number)
            for position, text in enumerate([heading, *lines]):
                kind = "line" if position else "heading"
                row = (number, position, AT, kind, text)
                database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
                database.commit()
        for ending in ("", "-wal", "-shm") if plug_pulled else ():
            shutil.copy(f"{live}{ending}", f"{path}{ending}")
    live.unlink() if plug_pulled else live.rename(path)
