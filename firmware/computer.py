"""Facts about this boot: its age, whether its clock is set, and whether its files will last."""

import ctypes
import re
import sys
from contextlib import suppress
from pathlib import Path

PROC = Path("/proc")
_TIME_ERROR = 5
"""What adjtimex(2) returns until a time server has set the clock."""
_TIMEX_BYTES = 512
"""More than `struct timex` takes. With all of it zero, the call changes nothing."""


def uptime() -> tuple[str, int] | None:
    """Return this boot's id and its age in seconds, or None on any system but Linux."""
    with suppress(OSError):
        boot = (PROC / "sys/kernel/random/boot_id").read_text().strip()
        return boot, round(float((PROC / "uptime").read_text().split()[0]))
    return None


def is_clock_set() -> bool:
    """Return whether the time can be believed. A Pi forgets it whenever it is switched off."""
    if sys.platform != "linux":
        return True
    return bool(
        ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES)) != _TIME_ERROR
    )


def forgets_at_power_off(path: Path) -> bool:
    """Return whether a path is on an overlay that keeps its changes in memory.

    That is raspi-config's overlay file system. A container's overlay keeps them on a disk.
    """
    with suppress(OSError, IndexError):
        kind, options = _mount_of(path)
        if kind == "overlay" and (upper := re.search("upperdir=([^,]+)", options)):
            # Before Bookworm, the upper layer's own mount is out of sight.
            booted_so = "boot=overlay" in (PROC / "cmdline").read_text().split()
            return booted_so or _mount_of(Path(upper[1]))[0] == "tmpfs"
    return False


def _mount_of(path: Path) -> list[str]:
    """Return the type and the options of the file system that holds a path."""
    mounts = (line.split() for line in (PROC / "mounts").read_text(errors="replace").splitlines())
    path = path.resolve()
    above = [mount for mount in mounts if path.is_relative_to(mount[1].replace(r"\040", " "))]
    return sorted(above, key=lambda mount: len(mount[1]))[-1][2:4]
