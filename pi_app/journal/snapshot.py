"""Writes the whole journal as one file for a backup, and reads it back."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import IO, Self

from firmware import computer
from firmware.errors import TimediskError
from pi_app.journal import log, old_formats, writer
from pi_app.journal.events import FORMAT, NO_NOTES, Notes
from pi_app.journal.log import NOTES, WITHDRAWN
from pi_app.journal.store import NewerJournalError, Store, beside, log_file

NAME = "journal.txt"
_number = itemgetter(0)


@dataclass(frozen=True, slots=True)
class JournalSnapshot:
    _logs: dict[int, bytes]
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def take(cls, journal: Path) -> Self:
        """Read the journal, with whatever this process could not save. Raises `TimediskError`."""
        store = Store(journal)
        logs = {number: store.content(number) for number in (NOTES, *sorted(store.numbers))}
        return cls({NOTES: NO_NOTES} | {n: logs[n] for n in logs if logs[n]}, store.warnings())

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        """Read and check a snapshot of any released format. Raises `TimediskError`."""
        first = file.readline()
        if first.startswith(old_formats.MAGIC):
            old = old_formats.parse(Path(NAME), first + file.read())
            version, newest, is_intact = old.version, old_formats.NEWEST, not old.damaged
            snapshot = cls(old.logs(NO_NOTES, moved={}) if is_intact else {})
        else:  # a game at a time, since years of play would fill a small Pi's memory
            lines = chain.from_iterable(map(log.valid_lines, chain([first], file)))
            logs = ((n, b"".join(each[2] for each in own)) for n, own in groupby(lines, _number))
            snapshot = cls({n: log.merge(n, [own]).content for n, own in logs})
            version, newest = Notes(log.decode(snapshot._logs.get(NOTES, b""))).format, FORMAT
            file.seek(0)
            is_whole = all(file.read(len(piece)) == piece for piece in snapshot.pieces())
            is_intact = is_whole and not file.read(1)
        if version > newest:
            raise NewerJournalError("The journal", version)
        if not is_intact:
            raise TimediskError("The journal is damaged.")
        return snapshot

    def pieces(self) -> list[bytes]:
        """Return the file in pieces: each log, then the total size, which reveals truncation."""
        logs = self._logs.values()
        return [*logs, b"end %d\n" % sum(map(len, logs))]

    @property
    def games(self) -> int:
        last_lines = (own.splitlines()[-1] for n, own in self._logs.items() if n != NOTES)
        return sum(log.decode(line)[0].text != WITHDRAWN for line in last_lines)

    @property
    def events(self) -> int:
        return sum(own.count(b"\n") for number, own in self._logs.items() if number != NOTES)

    def games_missing_from(self, other: Self) -> list[int]:
        """Return the numbers of the games that another snapshot does not hold wholly."""
        games = self._logs.keys() - {NOTES}
        return sorted(n for n in games if not other._logs.get(n, b"").startswith(self._logs[n]))

    def has_notes_missing_from(self, other: Self) -> bool:
        """Return whether it has a rename, a merge or a mended date that the other lacks."""
        return not self._notes() <= other._notes()

    def _notes(self) -> Counter[tuple[str, str]]:
        notes = log.decode(self._logs.get(NOTES, b""))
        return Counter((kind, text) for _, kind, text in notes if kind != "format")

    def install(self, journal: Path) -> None:
        """Write it as a new journal, where there is none. Raises `OSError`."""
        for folder in (journal, beside(journal, "copy")):
            for number, content in self._logs.items():
                writer.write_log(log_file(folder, number), content, aside=folder)
        writer.record_size(journal, sum(map(len, self._logs.values())))


def files(journal: Path) -> list[Path]:
    """Return all that makes up the journal in its data folder."""
    own = [journal, *(beside(journal, name) for name in ("copy", "size", "unsaved", "results"))]
    old = [*old_formats.files(journal), journal.with_name("history-cache")]
    return list(filter(os.path.lexists, [*own, *old]))


def now(journal: Path) -> datetime:
    """Return the time, as a phone has told it if the computer's clock is not set."""
    if not computer.is_clock_set() and (uptime := computer.uptime()):
        with suppress(TimediskError, KeyError):
            booted = Store(journal).notes.boots[uptime[0]]
            return datetime.fromtimestamp(booted + uptime[1]).astimezone()
    return datetime.now().astimezone()
