"""Keeps freed memory for the next frame, and gives it back when the work changes."""

import ctypes
import platform

LARGEST_REUSED = 16_000_000  # bytes; more than any frame, and under the 32 MiB that glibc heeds
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
"""For a process's environment. glibc would keep what each thread frees for that thread alone."""


def keep_freed_memory() -> None:
    """Call once in a process that works on pictures.

    glibc gives large freed blocks back to the kernel, so each frame's arrays fault in anew. What
    it calls large rises to the largest block freed so far (mallopt(3), M_MMAP_THRESHOLD). This
    one is never touched, so it costs nothing, with glibc or without.
    """
    bytes(LARGEST_REUSED)


def release_freed_memory() -> None:
    """Give the kernel the gaps in the heap, which arrays of other sizes could not use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
