"""Saving a file so that a power cut leaves the old one or the new one, never half of either."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def save_atomically(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    with replacing(path, mode=mode) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path, *, mode: int = 0o666, make_folder: bool = True) -> Iterator[Path]:
    """Yield an empty file, which replaces `path` if the block ends without an error.

    Its permissions are `mode` less the umask, from the start.
    """
    if make_folder:
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode)
        yield draft
        _sync(draft, os.O_RDWR)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Flush a folder to the disk, since a rename in it is not durable until then."""
    if os.name == "posix":
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
