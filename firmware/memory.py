"""Keeping freed memory for the next frame, and giving it back when the work changes."""

import ctypes
import platform

LARGEST_REUSED = 16_000_000  # bytes; more than any frame, and under the 32 MiB that glibc heeds
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
"""An environment setting by which threads share one heap, and so reuse each other's memory."""


def keep_freed_memory() -> None:
    """Make glibc keep large freed blocks. Call this once in a process that works on pictures.

    glibc returns large blocks to the kernel, so each frame's arrays would fault in anew. Its limit
    for "large" rises to the largest block freed so far (mallopt(3), M_MMAP_THRESHOLD). The block
    made here is never touched, so it costs nothing, with glibc or without.
    """
    bytes(LARGEST_REUSED)


def release_freed_memory() -> None:
    """Return the heap's free gaps to the kernel, since arrays of other sizes cannot use them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
