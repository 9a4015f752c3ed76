"""One SQLite file of games: the journal, its second copy, or the one in a backup."""

import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from firmware.errors import TimediskError
from firmware.storage import replacing
from pi_app.journal.events import Checksum, StoredEvent, is_withdrawn, rank
from pi_app.journal.salvage import Pages

SCHEMA_VERSION = 2
"""Format 2 has the same table as format 1, and four more kinds of event."""
LAST_CREDIBLE_VERSION = 100
"""A higher one is a flipped bit, not a newer release."""
SCHEMA = """
CREATE TABLE events (
    game INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- from 0
    at TEXT NOT NULL,           -- for people only: a Pi's clock jumps, so never sort by it
    kind TEXT NOT NULL,         -- 'line', 'heading', 'resumed', 'struck', 'restored', 'renamed'
    text TEXT NOT NULL,
    PRIMARY KEY (game, position)
) WITHOUT ROWID;
CREATE TRIGGER never_changed BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER never_removed BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
PRAGMA user_version = 1;
"""
ADDITIONS = """
CREATE TABLE checksums (
    game INTEGER PRIMARY KEY, events INTEGER NOT NULL, crc INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX resumptions ON events (game) WHERE kind = 'resumed';
"""
"""The first release's files lack these, and it passes over them."""
SIDE_FILES = ("-wal", "-shm")
"""The endings of the files that SQLite keeps beside a database in use."""
ALL_GAMES = range(-(2**63), 2**63 - 1)

_EVENT = "CAST(at AS TEXT), CAST(kind AS TEXT), CAST(text AS TEXT)"
_AMONG = "game >= ? AND game < ?"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_BAD_SECTOR = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR | 33 << 8)  # and IOERR_CORRUPTFS


class NewerJournalError(TimediskError):
    pass


class DamagedJournalError(TimediskError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause}): `timedisk play` mends it when it next starts."
        )


class Database:
    """Any method may raise DamagedJournalError, and `sqlite3.Error` if the disk is at fault."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        [(version,)] = self._rows("PRAGMA user_version")
        if SCHEMA_VERSION < version <= LAST_CREDIBLE_VERSION:
            raise NewerJournalError(
                f"{path} was written by a newer timedisk (format {version}, and this one reads "
                f"{SCHEMA_VERSION}): upgrade timedisk, or give another --data-dir."
            )
        self._tables = {name for (name,) in self._rows("SELECT name FROM sqlite_master")}
        if self._tables and not 1 <= version <= SCHEMA_VERSION:
            raise DamagedJournalError(path, "it is not a timedisk journal")
        if version and "events" not in self._tables:
            raise DamagedJournalError(path, "its table is gone")

    @classmethod
    @contextmanager
    def reading(cls, path: Path) -> Iterator[Self]:
        """Open it as it is now, and make no side files, which another user could not write.

        A file that is not there holds no games.
        """
        log = Path(f"{path}-wal")
        with ExitStack() as stack:
            if not path.exists():
                database = cls(path, stack.enter_context(closing(sqlite3.connect(":memory:"))))
                database._complete_schema()
                yield database
                return
            if not path.stat().st_size:  # SQLite would take it for new, and delete its log
                raise DamagedJournalError(path, "it has been emptied")
            if not log.exists():  # closed cleanly, so the one file has it all
                address = f"{path.absolute().as_uri()}?immutable=1"
            elif Path(f"{path}-shm").exists():
                address = f"{path.absolute().as_uri()}?mode=ro"
            else:  # copied in mid-play
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                for file in (path, log):
                    shutil.copyfile(file, scratch / file.name)
                address = (scratch / path.name).as_uri()
            connection = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            connection.execute("BEGIN")
            database = cls(path, connection)
            if not database._tables:
                raise DamagedJournalError(path, f"it is empty, and its games were in {log.name}")
            if "checksums" not in database._tables:
                database._check_log()
            yield database

    @classmethod
    def for_writing(cls, path: Path) -> Self:
        """Open it, or make it. Read it first: opening it thus gives up a damaged log for good."""
        if path.exists():
            with path.open("rb") as file:
                if file.read(20)[18:] not in (b"\1\1", b"\2\2"):  # else SQLite says "read-only"
                    raise DamagedJournalError(path, "its header is garbled")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            with cls.drafting(path) as draft:
                draft.install(path)
        with ExitStack() as on_failure:
            # Play must not wait on a lock: the backlog is written later.
            connection = on_failure.enter_context(closing(sqlite3.connect(path, timeout=0.2)))
            database = cls(path, connection)
            database._rows("PRAGMA journal_mode = WAL")
            database._rows("PRAGMA synchronous = FULL")
            if "checksums" not in database._tables:
                database.check_structure()
                database._complete_schema()
            on_failure.pop_all()
        return database

    @classmethod
    @contextmanager
    def drafting(cls, path: Path) -> Iterator[Self]:
        """Give a database with no games, in a passing file beside `path`."""
        draft = path.with_name(f".{path.name}.draft")
        draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                database = cls(path, connection)
                database._complete_schema()
                yield database
        finally:
            draft.unlink(missing_ok=True)

    def close(self) -> None:
        self._connection.close()

    def serialize(self) -> bytes:
        return self._connection.serialize()

    def last_number(self) -> int:
        [(last,)] = self._rows("SELECT CAST(coalesce(max(game), 0) AS INTEGER) FROM events")
        return int(last)

    def event_count(self) -> int:
        """Return how many events it says that it has, without reading them if that can be done."""
        quick = "checksums" in self._tables
        query = "total(events) FROM checksums" if quick else "count(*) FROM events"
        return int(self._rows(f"SELECT {query}")[0][0])

    def game(self, number: int) -> list[StoredEvent]:
        """Return a game's events, checked. There are none if there is no such game."""
        if number not in ALL_GAMES:
            return []
        rows = self._rows(f"SELECT position, {_EVENT} FROM events WHERE game = ?", number)
        events = [StoredEvent(*row[1:]) for row in rows]
        checksum = self.stored_checksums(range(number, number + 1)).get(number, Checksum())
        in_order = [row[0] for row in rows] == list(range(len(rows)))
        well_formed = all(event.is_well_formed for event in events[checksum.events :])
        if not (in_order and well_formed and checksum.matches(events)):
            raise DamagedJournalError(self.path, f"an event of game {number} is lost or garbled")
        return events

    def latest(self, count: int) -> list[tuple[int, list[StoredEvent]]]:
        """Return the games that were last at the table and not withdrawn, the latest first."""
        ranks = {n: rank(n, self.game(n)) for n in self._resumed(ALL_GAMES)}
        games: list[int] = []
        number = self.last_number()
        while number > 0 and len(games) < count:
            if (events := self.game(number)) and not is_withdrawn(events):
                games.append(number)
            query = "SELECT CAST(coalesce(max(game), 0) AS INTEGER) FROM events WHERE game < ?"
            number = min(self._rows(query, number)[0][0], number - 1)
        ranks = {number: (number, 0) for number in games} | ranks
        newest = sorted(ranks, key=ranks.__getitem__, reverse=True)[:count]
        return [(number, self.game(number)) for number in newest]

    def notes(self, numbers: range) -> Iterator[tuple[int, list[StoredEvent]]]:
        """Yield these games without their lines, and unchecked."""
        query = f"SELECT game, {_EVENT} FROM events WHERE {_AMONG} AND kind != 'line'"
        for number, rows in groupby(self._rows(query, numbers.start, numbers.stop), _first):
            events = (StoredEvent(*row[1:]) for row in rows)
            yield number, [event for event in events if event.is_well_formed]

    def stored_checksums(self, numbers: range = ALL_GAMES) -> dict[int, Checksum]:
        if "checksums" not in self._tables:
            return {}
        query = f"SELECT game, events, crc FROM checksums WHERE {_AMONG}"
        rows = self._rows(query, numbers.start, numbers.stop)
        if not all(type(game) is type(events) is int for game, events, _ in rows):
            raise DamagedJournalError(self.path, "a checksum is garbled")
        return {game: Checksum(events, crc) for game, events, crc in rows}

    def checksums(self) -> dict[int, Checksum]:
        """Return every game's checksum, and read only the games that have none stored yet."""
        stored = self.stored_checksums()
        if not stored:
            return self.check()
        older, newer = range(ALL_GAMES.start, min(stored)), range(max(stored), ALL_GAMES.stop)
        return self.check(older) | stored | self.check(newer)

    def check(self, numbers: range = ALL_GAMES) -> dict[int, Checksum]:
        """Read these games through, and return their checksums."""
        # This is `Checksum.of`, many times quicker.
        query = f"""
            SELECT game, count(*), min(position), max(position), CAST(
                group_concat(position || ' ' || at || ' ' || kind || ' ' || text, char(10)) AS BLOB
            ) FROM events WHERE {_AMONG} GROUP BY game"""
        found = {}
        with self._judging():
            for game, count, *ends, text in self._connection.execute(
                query, (numbers.start, numbers.stop)
            ):
                if type(game) is not int or game in found or ends != [0, count - 1] or not text:
                    raise DamagedJournalError(self.path, "an event is lost or garbled")
                found[game] = Checksum(count, zlib.crc32(text + b"\n"))
        for number, stored in self.stored_checksums(numbers).items():
            if stored != found.get(number) and len(self.game(number)) <= stored.events:
                raise DamagedJournalError(self.path, f"game {number} is out of place")
        if self._resumed(numbers) != self._resumed(numbers, indexed=False):
            raise DamagedJournalError(self.path, "its index is garbled")
        return found

    def check_structure(self) -> None:
        if self._rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedJournalError(self.path, "it fails SQLite's check")

    def check_all(self) -> dict[int, Checksum]:
        self.check_structure()
        return self.check()

    def extend(self, number: int, events: Sequence[StoredEvent]) -> None:
        """Add what it lacks of a whole game, and the game's checksum, until `commit`."""
        query = "SELECT coalesce(max(position) + 1, 0) FROM events WHERE game = ?"
        [(held,)] = self._rows(query, number)
        rows = [(number, n, *event) for n, event in enumerate(events) if n >= held]
        with self._judging():
            self._connection.execute(
                "REPLACE INTO checksums VALUES (?, ?, ?)", (number, *Checksum.of(events))
            )
            self._connection.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", rows)
        # Until it needs format 2, the first release can still read the file.
        if any(kind not in ("heading", "line") for *_, kind, _ in rows):
            self._rows(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def commit(self) -> bool:
        """Commit, and move it all from the log to the one file. False if a reader held that up."""
        with self._judging():
            self._connection.commit()
        [(busy, _, _)] = self._rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy

    def install(self, path: Path, *, at_the_last: Callable[[], object] = lambda: None) -> None:
        """Put a copy of this database in the place of `path`, just after `at_the_last`."""
        with replacing(path) as draft:
            with closing(sqlite3.connect(draft)) as copy, self._judging():
                copy.execute("PRAGMA journal_mode = OFF")
                self._connection.backup(copy)
            at_the_last()
            for ending in SIDE_FILES:  # or an old log would be replayed into the new file
                Path(f"{path}{ending}").unlink(missing_ok=True)

    def _resumed(self, numbers: range, *, indexed: bool = True) -> set[int]:
        if self._rows("PRAGMA user_version") == [(1,)]:
            return set()
        by_index = indexed and "resumptions" in self._tables
        source = "events INDEXED BY resumptions" if by_index else "events"
        kind = "kind" if by_index else "+kind"  # the sign keeps SQLite from the index
        query = f"SELECT game FROM {source} WHERE {_AMONG} AND {kind} = 'resumed'"
        return {game for (game,) in self._rows(query, numbers.start, numbers.stop)}

    def _complete_schema(self) -> None:
        with self._judging():
            self._connection.executescript(
                f"BEGIN; {'' if self._tables else SCHEMA} {ADDITIONS} COMMIT;"
            )
        self._tables |= {"events", "checksums", "resumptions"}

    def _check_log(self) -> None:
        """The first release left games in the log, which SQLite drops silently from a bad bit."""
        logged = {(row.game, row.position) for row in Pages(self.path).committed_rows()}
        query = "SELECT 1 FROM events WHERE game = ? AND position = ?"
        if not all(self._rows(query, *key) for key in logged):
            raise DamagedJournalError(self.path, "its write-ahead log is garbled")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._judging():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _judging(self) -> Iterator[None]:
        """Tell a fault of the file itself from one of the disk, its permissions or a lock."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
            garbled = isinstance(error, sqlite3.IntegrityError | sqlite3.DataError)
            if garbled or code & 0xFF in _DAMAGE or code in _BAD_SECTOR:
                raise DamagedJournalError(self.path, error) from error
            raise
        except UnicodeDecodeError as error:  # SQLite's own complaint quotes the garbled bytes
            raise DamagedJournalError(self.path, "its schema is garbled") from error


def _first(row: Sequence[int]) -> int:
    return row[0]
