"""Dated backups on a USB stick that has a folder called `timedisk`."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pi_app.backup.contents import Backup
from pi_app.backup.reading import BadBackupError, read_backup, read_manifest
from pi_app.backup.saving import write

FOLDER = "timedisk"
KEPT = 5
_DATED = re.compile(r"timedisk-([0-9]+)-[0-9]{4}-[0-9]{2}-[0-9]{2}\.zip")
"""The running number gives their order, since a Pi's clock may be wrong."""


def folders_on(disks: Iterable[Path]) -> list[Path]:
    """Return the folders that ask for backups. A disk that cannot be read has none."""
    return list(filter(os.path.isdir, (disk / FOLDER for disk in disks)))


def add(backup: Backup, folder: Path) -> bool:
    """Add the backup unless the latest there holds it all. Return whether it was added.

    Each file is written whole before any is deleted, so the stick may be pulled at any moment.
    Raises `OSError`.
    """
    dated = sorted(
        (int(match[1]), path) for path in folder.iterdir() if (match := _DATED.fullmatch(path.name))
    )
    last_number, latest = dated[-1] if dated else (0, None)
    if latest and _holds(latest, backup):
        return False
    for left_by_a_pull in folder.glob(".timedisk-*.draft"):
        left_by_a_pull.unlink()
    write(backup, folder / f"timedisk-{last_number + 1:04}-{backup.made.date()}.zip")
    for _, path in dated[: -(KEPT - 1)]:
        with suppress(OSError):  # the backup is made, and the next one tries again
            if _is_outdated(path, backup):
                path.unlink()
    return True


def _holds(path: Path, new: Backup) -> bool:
    with suppress(BadBackupError, OSError):
        if read_manifest(path).events >= new.journal.events:  # after a game, this spares reading it
            with read_backup(path) as old:
                return new.is_held_by(old)
    return False


def _is_outdated(path: Path, new: Backup) -> bool:
    """Return whether an old backup may be deleted.

    It is kept if it has another card's games, or a calibration or a sound that the table has lost.
    Changed settings or calibrations do not keep it, since play changes them often.
    """
    with suppress(BadBackupError), read_backup(path) as old:
        is_held = old.journal_is_held_by(new) and set(old.parts) <= set(new.parts)
        return is_held and old.sounds <= new.sounds
    return False
