"""Telling a video file that is complete from one whose end is missing.

The stated length is no guide: a trimmed MOV counts hidden frames, and an MKV counts its sound.
"""

import os
from pathlib import Path
from typing import IO

_MATROSKA = b"\x1a\x45\xdf\xa3"
TAIL_BYTES = 4096


def is_complete(path: Path) -> bool:
    """Return whether this is an MP4, MOV, MKV or WebM file whose parts end where it does."""
    with path.open("rb") as file:
        part_size = _element_size if file.read(4) == _MATROSKA else _box_size
        size, end = file.seek(0, os.SEEK_END), 0
        while end < size:
            file.seek(end)
            end += part_size(file) or size - end
        file.seek(max(size - TAIL_BYTES, 0))
        # A download that was broken off may have its whole size, and end in zeros.
        return end == size and any(file.read())


def _box_size(file: IO[bytes]) -> int:
    """Return the size of an MP4 box, or 0 for one that runs to the end of the file."""
    size = int.from_bytes(file.read(8)[:4])
    return int.from_bytes(file.read(8)) if size == 1 else size


def _element_size(file: IO[bytes]) -> int:
    """Return the size of a top-level Matroska element. Leading zeros give its length's width."""
    head = file.read(12).ljust(12, b"\0")
    width = min(9 - head[4].bit_length(), 8)
    return 4 + width + int.from_bytes(head[4 : 4 + width]) % (1 << 7 * width)
