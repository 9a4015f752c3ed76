"""The whole journal as one string of bytes, for a backup, and back."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from firmware.storage import save_atomically
from pi_app.journal import store
from pi_app.journal.events import StoredEvent, is_withdrawn
from pi_app.journal.recovery import read_or_recover

NAME = "journal.sqlite"


@dataclass(frozen=True, slots=True)
class Snapshot:
    content: bytes
    _games: dict[int, list[StoredEvent]]
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def take(cls, journal: Path) -> Self:
        """Read the journal, safely during play. Raises `TimediskError`."""
        (content, games), damage = read_or_recover(journal, _read)
        warnings = [f"{damage} The backup has all that could be rescued."] if damage else []
        return cls(content, games, warnings)

    @classmethod
    def read(cls, content: bytes) -> Self:
        """Check a snapshot of any released format. Raises `TimediskError`."""
        with tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, NAME)).write_bytes(content)
            return cls(*_read(path))

    @property
    def games(self) -> int:
        return sum(not is_withdrawn(events) for events in self._games.values())

    @property
    def events(self) -> int:
        return sum(map(len, self._games.values()))

    def games_missing_from(self, other: Self) -> list[int]:
        """Return the numbers of the games that another snapshot does not hold wholly."""
        return [n for n, own in self._games.items() if other._games.get(n, [])[: len(own)] != own]

    def install(self, journal: Path) -> None:
        """Write it as a new journal, where there is none. Raises `OSError`."""
        for path in (store.copy_of(journal), journal):
            save_atomically(path, self.content)


def files(journal: Path) -> list[Path]:
    """Return all that makes up the journal in its data folder."""
    patterns = ("journal.sqlite*", "journal-copy.sqlite*", "history-cache")
    return [path for pattern in patterns for path in journal.parent.glob(pattern)]


def now(_journal: Path) -> datetime:
    return datetime.now().astimezone()


def _read(path: Path) -> tuple[bytes, dict[int, list[StoredEvent]]]:
    games = defaultdict(list)
    with store.explaining(path), store.opened(path) as database:
        for number in database.check_all():
            games[number] = database.game(number)
        content = bytearray(database.serialize())
    content[18:20] = b"\1\1"  # it has no write-ahead log
    return bytes(content), dict(games)
