"""Making a ZIP file piece by piece, so that it needs neither memory nor room on the disk."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

PIECE_BYTES = 1 << 18
_PACKED = (".jpg", ".jpeg", ".png", ".mp4", ".mov")
"""These would not shrink, and a Pi would take long to find that out."""

Opener = Callable[[], IO[bytes]]
"""Opens a file for reading."""


class _Pipe(io.RawIOBase):
    """Takes writes, and cannot seek, so ZipFile never goes back to what has been passed on."""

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


def zipped(members: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    """Yield a ZIP file of these members, each of which is given in pieces."""
    pipe = _Pipe()
    # Some readers cannot find the end of a member that is only stored, if its size comes after it.
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.compresslevel = 0 if name.lower().endswith(_PACKED) else 6
            with archive.open(name, "w") as member:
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
