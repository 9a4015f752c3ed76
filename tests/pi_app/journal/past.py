"""Journals of many real games, as this release and the first one store them."""

import random
import shutil
import sqlite3
from contextlib import closing
from functools import cache

from pi_app.games import registry
from pi_app.journal.database import SCHEMA
from pi_app.journal.journal import Journal
from pi_app.messages.records import GameBegun, Played

NAMES = ("Ada", "Ben", "Zoë", "Cy", "Di", "Eve")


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


def stored_files(path):
    return [path]


def write_as_the_first_release(path, games, *, plug_pulled):
    """With the plug pulled, the file is one empty page and all the games are in its log."""
    live = path.with_name("live.sqlite")
    with closing(sqlite3.connect(live)) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {SCHEMA}")
        for number in range(1, games + 1):
            heading, lines = game(number)
            for position, text in enumerate([heading, *lines]):
                kind = "line" if position else "heading"
                row = (number, position, "2026-10-01T20:00:00+01:00", kind, text)
                database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
                database.commit()
        for ending in ("", "-wal", "-shm") if plug_pulled else ():
            shutil.copy(f"{live}{ending}", f"{path}{ending}")
    live.unlink() if plug_pulled else live.rename(path)
