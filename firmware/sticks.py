"""Finding the USB sticks, and other disks, that the system has mounted."""

import os
import string
import sys
from pathlib import Path

MOUNT_FOLDERS = ("media", "run/media", "mnt", "Volumes")
"""An installed Pi mounts a stick as /media/timedisk/sda1. The rest are other systems' habits."""


def mounted() -> list[Path]:
    """Return where disks are mounted, without looking into any, so that none is woken."""
    if sys.platform == "win32":
        drives = (Path(f"{letter}:\\") for letter in string.ascii_uppercase[3:])
        return list(filter(os.path.isdir, drives))
    root = Path(os.environ.get("TIMEDISK_TEST_ROOT") or "/")
    return [disk for folder in MOUNT_FOLDERS for disk in _mounted_in(root / folder, levels=2)]


def _mounted_in(folder: Path, levels: int) -> list[Path]:
    if os.path.ismount(folder):
        return [folder]
    try:
        inside = sorted(folder.iterdir()) if levels else []
    except OSError:
        return []
    return [disk for each in inside for disk in _mounted_in(each, levels - 1)]
