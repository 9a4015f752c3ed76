"""Replaces several of the data folder's files at once, in a way that survives a power cut.

The new files are gathered in a folder, whose name then tells how far the swap has come:

    .swap-preparing   Nothing of the table's has been touched, and the folder can be deleted.
    .swap-clearing    The table's files are being moved into it.
    .swap-filling     The new files are being moved out of it.

Each step is a rename, and can be taken up again. Nothing of the table's is ever deleted.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from firmware.errors import TimediskError
from firmware.storage import save_atomically, sync_folder

_NEW, _OLD, _NAMES = "new", "old", "names.json"


class Swap:
    """Swaps new files into the data folder. The caller must hold the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._preparing = folder / ".swap-preparing"
        self._clearing = folder / ".swap-clearing"
        self._filling = folder / ".swap-filling"
        self.new = self._preparing / _NEW

    @property
    def is_begun(self) -> bool:
        return os.path.isdir(self._preparing) or self.is_half_done  # noqa: PTH112 (never raises)

    @property
    def is_half_done(self) -> bool:
        return any(map(os.path.isdir, (self._clearing, self._filling)))

    @contextmanager
    def preparing(self) -> Iterator[Path]:
        """Give an empty folder for the new files, which is deleted unless the block ends well."""
        self._discard()
        try:
            self.new.mkdir(parents=True)
            (self._preparing / _OLD).mkdir()
            yield self.new
        except BaseException:
            self._discard()
            raise

    def _discard(self) -> None:
        shutil.rmtree(self._preparing, ignore_errors=True)

    def carry_out(self, outdated: Iterable[Path]) -> Path | None:
        """Replace the files of the same names, and set aside the `outdated`. See `finish`."""
        names = sorted({path.name for path in (*outdated, *self.new.iterdir())})
        sync_folder(self.new)
        save_atomically(self._preparing / _NAMES, json.dumps(names).encode())
        self._advance(self._preparing, self._clearing)
        return self.finish()

    def finish(self) -> Path | None:
        """Finish the swap, or discard it if nothing has moved. Return the old files' folder."""
        self._discard()
        try:
            if self._clearing.exists():
                names = json.loads((self._clearing / _NAMES).read_bytes())
                _move(names, self._folder, self._clearing / _OLD)
                self._advance(self._clearing, self._filling)
            return self._fill() if self._filling.exists() else None
        except OSError as error:
            raise TimediskError(
                f"A restore into {self._folder} is half done, and cannot be finished ({error}). "
                "See that this user may write there: the next command will finish it."
            ) from error

    def _fill(self) -> Path | None:
        new, old, aside = self._filling / _NEW, self._filling / _OLD, None
        if new.exists():
            _move([path.name for path in new.iterdir()], new, self._folder)
        if old.exists() and any(old.iterdir()):
            names = (self._folder / f"replaced-{number}" for number in count(1))
            aside = old.rename(next(name for name in names if not name.exists()))
        shutil.rmtree(self._filling)
        return aside

    def _advance(self, stage: Path, next_stage: Path) -> None:
        stage.rename(next_stage)
        sync_folder(self._folder)


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).exists():
            (source / name).rename(target / name)
    sync_folder(target)
    sync_folder(source)
