"""Reads formats 1 and 2, which were `journal.sqlite` and perhaps a second copy of it."""

import os
import re
import sqlite3
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from firmware.errors import TimediskError
from pi_app.journal import log
from pi_app.journal.log import StoredEvent

NEWEST = 2
LAST_CREDIBLE_VERSION = 100
"""A higher version number is taken for a flipped bit, and not for a newer release."""
MAGIC = b"SQLite format 3\0"

# SQLite's documented layout, for a table WITHOUT ROWID on pages of the default size.
_PAGE, _WAL_HEADER, _FRAME = 4096, 32, 24 + 4096
_MOST_ON_A_PAGE, _LEAST = 1002, 489
"""A longer row keeps at least so many bytes on its page, and the rest on a chain of others."""
_CELL = re.compile(rb"([\x80-\xff]{0,2}[\0-\x7f])([\6-\10])([\1-\3\10\11]{2})\x3f([\x15-\x1d])")
"""A row's size, its header's size, and the types of its game, position, time and kind."""
_AT = len("2026-10-01T20:00:00+01:00")
_TEXTS = {
    "heading": re.compile(r".*", re.DOTALL),
    "line": re.compile(r".*", re.DOTALL),
    "resumed": re.compile(r"[0-9]+ [0-9]+"),
    "struck": re.compile(""),
    "restored": re.compile(""),
    "renamed": re.compile(r".+\n.+"),
}

_Row = tuple[int, int, str, str, str]


@dataclass(slots=True)
class OldJournal:
    version: int = NEWEST
    games: dict[int, bytes] = field(default_factory=dict)
    """By number, each game as a log."""
    damaged: list[Path] = field(default_factory=list)

    def logs(self, notes: bytes, moved: Mapping[int, int]) -> dict[int, bytes]:
        """Return the games' logs, renumbered by `moved`, and `notes` plus the old journal's."""
        known = set(log.decode(notes))
        lacking = [note for note in self._notes(moved) if note not in known]
        games = ((moved.get(number, number), own) for number, own in self.games.items())
        notes = log.extended(log.NOTES, notes, *lacking)
        return {log.NOTES: notes} | {number: log.renumbered(own, number) for number, own in games}

    def _notes(self, moved: Mapping[int, int]) -> Iterator[StoredEvent]:
        ranks, names = [], {}
        for number, content in sorted(self.games.items()):
            if b'"resumed"' in content or b'"person"' in content:
                for at, kind, text in log.decode(content):
                    if kind == "resumed":
                        ranks.append(([*map(int, text.split())], at, moved.get(number, number)))
                    elif kind == "person" and "#" in (name := text.partition("\n")[2]):
                        names[name] = at
        for (newest, _), at, number in sorted(ranks):
            yield StoredEvent(at, "resumed", f"{number}\n{moved.get(newest, newest)}")
        for name, at in names.items():  # or else "Ann #2" would be read as an identity of Ann's
            yield StoredEvent(at, "named", f"{name}\n{name}")


def files(path: Path) -> list[Path]:
    """Return the files of the old formats that stand beside a journal, with their side files.

    Each database comes before its write-ahead log, so that it is moved first. One that was left
    behind without its log would seem damaged.
    """
    names = [f"{path.name}{copy}.sqlite" for copy in ("-copy", "")]
    every = (path.with_name(name + end) for name in names for end in ("", "-wal", "-shm"))
    return list(filter(os.path.isfile, every))


def read(path: Path) -> OldJournal | None:
    """Return all that can be recovered from the old files, if any. Raises `TimediskError`."""
    copies = []
    for file in (file for file in reversed(files(path)) if file.suffix == ".sqlite"):
        try:
            wal = Path(f"{file}-wal")
            copies.append(parse(file, file.read_bytes(), wal.read_bytes() if wal.exists() else b""))
        except OSError as error:
            raise TimediskError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not copies:
        return None
    old = OldJournal(copies[0].version, {}, [file for copy in copies for file in copy.damaged])
    copies.sort(key=lambda copy: bool(copy.damaged))
    for number in {number for copy in copies for number in copy.games}:
        if content := log.merge(number, [c.games.pop(number, b"") for c in copies]).content:
            old.games[number] = content
    return old


def parse(file: Path, content: bytes, wal: bytes = b"") -> OldJournal:
    """Read one database. If it is damaged, its games may have gaps."""
    frames = [wal[at : at + _FRAME] for at in range(_WAL_HEADER, len(wal) - _FRAME + 1, _FRAME)]
    frames = [frame for frame in frames if frame[8:16] in (wal[16:24], frames[0][8:16])]  # salts
    with suppress(sqlite3.Error, ValueError, MemoryError):
        return _read_if_intact(_checkpointed(content, wal, frames))
    pages = [content[at : at + _PAGE] for at in range(0, len(content), _PAGE)]
    logged = [(int.from_bytes(frame[:4]), frame[-_PAGE:]) for frame in frames]
    found = Counter(_rows_on_pages([*enumerate(pages, 1), *logged]))
    commonest = {row[:2]: row for row, _ in reversed(found.most_common())}
    rows = (row for _, row in sorted(commonest.items()) if _is_well_formed(row))
    games = {number: _as_log(number, own) for number, own in groupby(rows, lambda row: row[0])}
    return OldJournal(games=games, damaged=[file])


def _checkpointed(content: bytes, wal: bytes, frames: list[bytes]) -> bytearray:
    """Apply the write-ahead log in memory, since SQLite would need to write files to do it."""
    image, pages, sums = bytearray(content), {}, wal[24:32]
    for frame in frames:
        first, second = struct.unpack(">II", sums)
        for x, y in struct.iter_unpack(">II" if wal[3] & 1 else "<II", frame[:8] + frame[24:]):
            first = (first + x + second) & 0xFFFFFFFF
            second = (second + y + first) & 0xFFFFFFFF
        if (sums := frame[16:24]) != struct.pack(">II", first, second):
            raise ValueError("the log is garbled")
        number, pages_after_commit = struct.unpack_from(">II", frame)
        pages[number] = frame[24:]
        if pages_after_commit:
            image += bytes(max(pages_after_commit * _PAGE - len(image), 0))
            for number, page in pages.items():
                image[(number - 1) * _PAGE : number * _PAGE] = page
            pages.clear()
    image[18:20] = b"\1\1"  # it needs no log any more
    return image


def _read_if_intact(image: bytearray) -> OldJournal:
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(image)
        old = OldJournal(database.execute("PRAGMA user_version").fetchone()[0])
        if NEWEST < old.version <= LAST_CREDIBLE_VERSION:
            return old
        sound = database.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        checksums = {}
        with suppress(sqlite3.OperationalError):  # format 1 has none
            checksums = {row[0]: row[1:] for row in database.execute("SELECT * FROM checksums")}
        for number, own in groupby(database.execute("SELECT * FROM events"), lambda row: row[0]):
            rows, (count, crc) = list(own), checksums.pop(number, (0, 0))
            text = "".join(" ".join(map(str, row[1:])) + "\n" for row in rows[: int(count)])
            sound &= zlib.crc32(text.encode()) == crc and number not in old.games
            if not all(row[1] == n and _is_well_formed(row) for n, row in enumerate(rows)):
                raise ValueError("an event is lost or garbled")
            old.games[number] = _as_log(number, rows)
    if checksums or not (sound and 1 <= old.version <= NEWEST):
        raise ValueError("it fails its checks")
    return old


def _rows_on_pages(pages: list[tuple[int, bytes]]) -> Iterator[_Row]:
    """Yield the rows on each SQLite page, even if other pages are damaged."""
    newest = dict(pages)
    for _, page in pages:
        header, child = (12, 4) if page[:1] == b"\2" else (8, 0)
        for at in range(header, min(header + 2 * int.from_bytes(page[3:5]), len(page)), 2):
            if not (cell := _CELL.match(page, int.from_bytes(page[at : at + 2]) + child)):
                continue
            size, start = _varint(cell[1]), cell.end(1)
            here = size if size <= _MOST_ON_A_PAGE else _LEAST + (size - _LEAST) % (_PAGE - 4)
            end = start + (here if here <= _MOST_ON_A_PAGE else _LEAST)
            record, link = page[start:end], page[end : end + 4]
            while len(record) < size and (more := newest.get(int.from_bytes(link), b""))[4:]:
                record, link = record + more[4:], more[:4]
            body, numbers = record[cell[2][0] : size], []
            for width in cell[3]:  # 8 and 9 stand for the numbers 0 and 1
                numbers.append(width - 8 if width >= 8 else int.from_bytes(body[:width]))
                body = body if width >= 8 else body[width:]
            text = _AT + (cell[4][0] - 13) // 2
            if len(record) >= size:
                texts = (body[:_AT], body[_AT:text], body[text:])
                when, kind, what = (each.decode(errors="replace") for each in texts)
                yield numbers[0], numbers[1], when, kind, what


def _varint(encoded: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(encoded)))


def _is_well_formed(row: _Row) -> bool:
    typed = tuple(map(type, row)) == (int, int, str, str, str)
    return typed and row[0] > 0 and row[3] in _TEXTS and bool(_TEXTS[row[3]].fullmatch(row[4]))


def _as_log(number: int, rows: Iterable[_Row]) -> bytes:
    """Encode a game's rows as a log. An old `renamed` event becomes a `person` event."""
    events = (
        (position, StoredEvent(at, "person" if kind == "renamed" else kind, text))
        for _, position, at, kind, text in rows
    )
    return log.encode(number, events)
