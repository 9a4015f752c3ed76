"""Writes each log to both copies of the journal, and repairs a copy from the other or memory."""

import errno
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from firmware.storage import replacing, sync_folder
from pi_app.journal import log, old_formats
from pi_app.journal.store import Damage, Store, beside, log_file

CHECKED_AT_ONCE = 50
"""Old games are checked in batches of this size, so that neither the start nor play waits."""


class Writer:
    def __init__(self, store: Store, before_long_work: Callable[[], None]) -> None:
        self._path, self._before_long_work = store.path, before_long_work
        self._due = {folder: set(store.in_memory) for folder in store.folders}
        """For each copy, the logs that may be out of date in it."""
        self._sizes = store.sizes
        self._saved_size = store.saved_size
        self._old_files = old_formats.files(store.path)
        self._failing = self._is_written = False
        """The first save writes the size even with nothing new, and so finds a read-only disk."""
        self.unchecked = sorted(self._sizes)
        self.aside = _unused_folder(store.path, "damaged")
        """Where damaged files are kept."""
        self._old_is_damaged = bool(store.old_damage)
        self._copies_match = store.copies_match

    @property
    def unsaved(self) -> set[int]:
        """The logs whose latest events are in neither copy."""
        return set.intersection(*self._due.values())

    def note_change(self, number: int) -> None:
        for due in self._due.values():
            due.add(number)

    def find_damage(self, store: Store, *, more: bool) -> Damage | None:
        """Check the logs that are about to be added to, and with `more`, some old ones too.

        If anything is amiss, all are checked, and the next `save` mends them.
        """
        if self._failing:  # the copies are known to be behind
            return None
        some = self.unchecked[-CHECKED_AT_ONCE:] if more else []
        del self.unchecked[len(self.unchecked) - len(some) :]
        if self._copies_match and all(
            store.is_intact(number, self._sizes.get(number, 0)) for number in {*some, *self.unsaved}
        ):
            return None
        self._before_long_work()
        damage = store.check(self._saved_size)
        self._sizes, self.unchecked, self._copies_match = store.sizes, [], True
        self._is_written = False
        self.aside = _unused_folder(self._path, "damaged")
        for number in {*self._sizes, *store.in_memory}:
            if number in store.in_memory or not store.is_intact(number, self._sizes[number]):
                self.note_change(number)
        return damage

    def save(self, store: Store, played: set[int]) -> None:
        """Bring each copy up to date if it can be. Raises `OSError` unless both are."""
        if self._is_written and not any(self._due.values()):
            return
        errors: dict[Path, OSError] = {}
        if self._old_files:
            self._before_long_work()
        for number in sorted(set.union(*self._due.values())):
            folders = [f for f, due in self._due.items() if number in due and f not in errors]
            content = store.content(number) if folders else b""  # once, as closing a gap renumbers
            for folder in folders:
                try:
                    write_log(log_file(folder, number), content, self.aside)
                except OSError as error:
                    errors[folder] = error
                else:
                    self._sizes[number] = len(content)
                    self._due[folder].remove(number)
        self._failing, self._is_written = True, False
        marker = beside(self._path, "unsaved")  # it is empty, so a full disk has room for it
        with suppress(OSError):
            marker.touch() if played & self.unsaved else marker.unlink(missing_ok=True)
        self._record_size()
        if errors:
            raise next(iter(errors.values()))
        self._retire_old_files()
        self._failing, self._is_written = False, True

    def _record_size(self) -> None:
        size, before = sum(self._sizes.values()), self._saved_size
        self._saved_size = size
        try:
            record_size(self._path, size)
        except OSError:
            if size != before:  # an old size would hide that a copy has fallen behind
                with suppress(OSError):
                    beside(self._path, "size").unlink()
            raise

    def _retire_old_files(self) -> None:
        if self._old_files:
            kept = self.aside if self._old_is_damaged else _unused_folder(self._path, "old")
            for file in filter(Path.exists, self._old_files):
                _move(file, kept)
            shutil.rmtree(self._path.with_name("history-cache"), ignore_errors=True)
            self._old_files = []


def write_log(file: Path, content: bytes, aside: Path) -> None:
    """Write a log's content to its file and sync it. A garbled file is moved under `aside`."""
    try:
        found = file.read_bytes() if file.exists() else b""
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        found = b"a worn-out sector\n"
    if not content.startswith(found):
        with replacing(file) as draft:
            draft.write_bytes(content)
            if log.is_garbled(found, content):
                _move(file, aside / file.parent.name)
        return
    if not file.parent.exists():
        file.parent.mkdir(parents=True)
        sync_folder(file.parent.parent)
    with file.open("ab") as appending:
        appending.write(content[len(found) :])
        appending.flush()
        os.fsync(appending.fileno())
    if not found:
        sync_folder(file.parent)


def record_size(journal: Path, size: int) -> None:
    """Record the journal's size. It is overwritten in place, which works on a full disk."""
    path = beside(journal, "size")
    with path.open("r+b" if path.exists() else "wb") as file:
        file.write(log.with_checksum(b"%d" % size))
        file.truncate()
        os.fsync(file.fileno())


def _move(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    file.replace(folder / file.name)


def _unused_folder(journal: Path, purpose: str) -> Path:
    folders = (beside(journal, f"{purpose}-{number}") for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))
