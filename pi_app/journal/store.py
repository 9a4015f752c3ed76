"""Reads the journal from both its copies, safely during play and with no write access."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from firmware.errors import NewerFormatError, TimediskError
from pi_app.journal import log, old_formats
from pi_app.journal.events import FORMAT, NO_NOTES, Notes, SavedGame
from pi_app.journal.log import NOTES

IN_MEMORY: dict[Path, dict[int, bytes]] = {}
"""For each journal that this process writes, the logs that may be ahead of the disk."""


class NewerJournalError(NewerFormatError):
    def __init__(self, path: Path | str, version: int) -> None:
        super().__init__(
            f"{path} was written by a newer timedisk (format {version}, and this one reads "
            f"{FORMAT}): upgrade timedisk, or give another --data-dir."
        )


@dataclass(frozen=True, slots=True)
class Damage:
    files: list[Path]
    whole: bool
    """Whether it is proven that the copies together still hold every event."""

    def __str__(self) -> str:
        loss = "Nothing is lost" if self.whole else "Some play may be lost"
        return f"{self.files[0]} is damaged. {loss}. `timedisk play` mends it when it next starts."


def beside(path: Path, name: str) -> Path:
    return path.with_name(f"{path.name}-{name}")


def log_file(folder: Path, number: int) -> Path:
    return folder / f"{number}.txt"


class Store:
    """The journal as it is now. Its methods raise `TimediskError` if it cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folders = (path, beside(path, "copy"))
        self.in_memory = dict(IN_MEMORY.get(path, {}))
        self.old_damage: list[Path] = []
        self.saved_size: int | None = None
        """The total bytes of logs saved, from a file that is kept apart from both copies."""
        with suppress(OSError, ValueError):  # read before the logs, so never ahead of them
            line = beside(path, "size").read_bytes()
            self.saved_size = int(line[9:]) if line == log.with_checksum(line[9:-1]) else None
        if (version := self.notes.format) > FORMAT:
            raise NewerJournalError(path, version)
        if path not in IN_MEMORY and (old := old_formats.read(path)):
            if old.version > old_formats.NEWEST:
                raise NewerJournalError(path.with_suffix(".sqlite"), old.version)
            self._import_old_games(old)

    @cached_property
    def notes(self) -> Notes:
        return Notes(log.decode(self.content(NOTES)))

    @cached_property
    def listings(self) -> list[dict[int, tuple[int, int]]]:
        """For each copy, by number, each log's size and the time of its last change."""
        listings: list[dict[int, tuple[int, int]]] = [{}, {}]
        for folder, listing in zip(self.folders, listings, strict=True):
            with suppress(OSError), os.scandir(folder) as files:  # `check` notices what is lacking
                for file in files:
                    if (stem := file.name.removesuffix(".txt")).isdecimal():
                        listing[int(stem)] = file.stat().st_size, file.stat().st_mtime_ns
        return listings

    @property
    def sizes(self) -> dict[int, int]:
        """By number, the size of each log's longer file."""
        numbers = set().union(*self.listings)
        return {n: max(listing.get(n, (0, 0))[0] for listing in self.listings) for n in numbers}

    @cached_property
    def numbers(self) -> list[int]:
        """The games' numbers, with the game that was last at the table at the end."""
        return sorted({*self.in_memory}.union(*self.listings) - {NOTES}, key=self.notes.rank)

    @property
    def copies_match(self) -> bool:
        """Whether both copies have files of the same sizes, and as much as has been saved."""
        first, second = ({n: size for n, (size, _) in each.items()} for each in self.listings)
        return first == second and sum(first.values()) >= (self.saved_size or 0)

    @property
    def kept_damaged(self) -> list[Path]:
        """The damaged files and folders that repairs have set aside."""
        return sorted(self.path.parent.glob(f"{self.path.name}*-damaged-*"))

    def stamp(self, number: int) -> tuple[int, ...]:
        """Return a fingerprint that changes whenever the game does."""
        first, second = self.listings
        held = zlib.crc32(self.in_memory.get(number, b""))
        return *first.get(number, ()), *second.get(number, ()), held

    def copies(self, number: int) -> list[bytes]:
        """Return a log's two files. One that cannot be read counts as empty."""
        copies, refusals = [], 0
        for folder in self.folders:
            try:
                copies.append(log_file(folder, number).read_bytes())
            except OSError as error:
                copies.append(b"")
                refusals += isinstance(error, PermissionError)
        if refusals == len(copies):
            raise TimediskError(
                f"Cannot read {self.path}: check its permissions, or give another --data-dir."
            )
        return copies

    def content(self, number: int) -> bytes:
        copies, held = self.copies(number), self.in_memory.get(number, b"")
        if all(map(held.startswith, copies)):
            return held
        return log.merge(number, [held, *copies]).content

    def game(self, number: int) -> SavedGame | None:
        return SavedGame.of(number, log.decode(self.content(number))) if number > NOTES else None

    def latest_games(self) -> Iterator[SavedGame]:
        """Yield the games that were not withdrawn, beginning with the last at the table."""
        return filter(None, map(self.game, reversed(self.numbers)))

    def outline(self, number: int) -> SavedGame | None:
        """Return a game without its lines, which is many times quicker."""
        copy = self.in_memory.get(number) or max(self.copies(number), key=len)
        others = b"\n".join(line for line in copy.splitlines() if b'", "line", "' not in line)
        return SavedGame.of(number, log.decode(b"".join(x for *_, x in log.valid_lines(others))))

    def is_intact(self, number: int, size: int) -> bool:
        first, second = self.copies(number)
        is_known = self.in_memory.get(number, b"").startswith(first)
        copies_match = first == second and len(first) == size
        return copies_match and (is_known or first == log.merge(number, [first]).content)

    def check(self, saved_size: int | None) -> Damage | None:
        """Check every log for damage. `saved_size` is needed to tell whether anything was lost."""
        files, whole = [*self.old_damage], not self.old_damage
        together, apart = 0, dict.fromkeys(self.folders, 0)
        for number in sorted(self.sizes):
            merged = log.merge(number, copies := self.copies(number))
            together += len(merged.content)
            whole &= not (merged.has_gap or merged.has_conflict)
            truth = self.content(number) if number in self.in_memory else merged.content
            for folder, copy in zip(self.folders, copies, strict=True):
                apart[folder] += min(len(copy), len(merged.content))
                if log.is_garbled(copy, truth, may_be_torn=saved_size is not None):
                    files.append(log_file(folder, number))
        files += [folder for folder, size in apart.items() if size < (saved_size or 0)]
        whole &= saved_size is not None and together >= saved_size
        return Damage(files, whole) if files else None

    def warnings(self, numbers: Iterable[int] | None = None) -> list[str]:
        """Return warnings of damage or unsaved play, for these games or else for all."""
        sizes = self.sizes
        looks_sound = numbers is not None and self.copies_match and not self.old_damage
        looks_sound = looks_sound and all(self.is_intact(n, sizes.get(n, 0)) for n in numbers or ())
        damage = None if looks_sound else self.check(self.saved_size)
        warnings = [str(damage)] if damage else []
        if self.path not in IN_MEMORY and os.path.lexists(beside(self.path, "unsaved")):
            warnings.append(
                "The table could not save some play, which is left out here. If the table is still "
                "running, make room on its disk, or download a backup from its page."
            )
        return warnings

    def _import_old_games(self, old: old_formats.OldJournal) -> None:
        """Add an old journal's games. A game whose number is taken gets the next free number.

        After a downgrade most of them are here already, and must not be added twice.
        """
        taken: dict[int, int] = {}

        def fits(number: int, content: bytes) -> bool:
            stored = self.content(number)
            moved = log.renumbered(content, number) if stored else b""
            return number not in taken and not log.merge(number, [stored, moved]).has_conflict

        others = count(1)
        for own, content in sorted(old.games.items()):
            taken[next(n for n in chain([own], others) if fits(n, content))] = own
        logs = old.logs(self.content(NOTES) or NO_NOTES, {own: n for n, own in taken.items()})
        self.in_memory, self.old_damage = logs, old.damaged
        del self.notes
