"""The lock that lets only one running program use a data folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

from firmware.errors import TimediskError


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold the folder until the block or the process ends, however it ends."""
    handle = _open_handle(folder)
    if handle is None:  # nothing can be stored there, so there is nothing to fight over
        yield
        return
    try:
        if not lock_descriptor(handle, blocking=False):
            raise TimediskError(
                f"Another timedisk is using {folder}: stop it (the installed one with "
                "`sudo systemctl stop timedisk`), or give this one another --data-dir."
            )
        yield
    finally:
        os.close(handle)


def _open_handle(folder: Path) -> int | None:
    with suppress(OSError):  # the journal meets the same error, and reports it
        folder.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            return os.open(folder / "lock", os.O_RDWR | os.O_CREAT)
        return os.open(folder, os.O_RDONLY)  # needs no file, so a read-only disk will do
    return None
