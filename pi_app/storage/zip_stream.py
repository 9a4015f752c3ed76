"""Makes a ZIP file piece by piece, so that it needs little memory and no room on the disk."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import IO

PIECE_BYTES = 1 << 18
_PACKED = (".jpg", ".jpeg", ".png", ".mp4", ".mov")
"""These files are compressed already, so deflating them would only waste a Pi's time."""
_EARLIEST = (1980, 1, 1, 0, 0, 0)
"""ZIP has no earlier date, and a Pi's clock may say 1970."""

Opener = Callable[[], IO[bytes]]
"""Opens a file for reading."""


class _Pipe(io.RawIOBase):
    """A buffer that cannot seek, so that ZipFile never rewrites bytes that were already sent."""

    def __init__(self) -> None:
        self._waiting = bytearray()

    def write(self, piece: bytes) -> int:  # type: ignore[override]
        self._waiting += piece
        return len(piece)

    @property
    def is_full(self) -> bool:
        return len(self._waiting) >= PIECE_BYTES

    def drain(self) -> bytes:
        waiting, self._waiting = self._waiting, bytearray()
        return bytes(waiting)


def zipped(members: Mapping[str, Iterable[bytes]], made: datetime) -> Iterator[bytes]:
    """Yield a ZIP file of these members, each of which is given in pieces."""
    pipe, dated = _Pipe(), max(made.timetuple()[:6], _EARLIEST)
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name, dated)
            # Some readers cannot find the end of a stored member whose size comes after it.
            entry.compress_type = zipfile.ZIP_DEFLATED
            level = 0 if name.lower().endswith(_PACKED) else 6
            entry._compresslevel = level  # type: ignore[attr-defined]  # public from Python 3.13
            with archive.open(entry, "w") as member:
                for piece in content:
                    member.write(piece)
                    if pipe.is_full:
                        yield pipe.drain()
    yield pipe.drain()


def opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def pieces(file: Opener) -> Iterator[bytes]:
    with file() as opened:
        while piece := opened.read(PIECE_BYTES):
            yield piece
