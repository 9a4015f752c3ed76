"""Writes a backup to a file, but never over an older backup that holds more."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from firmware.errors import TimediskError
from firmware.storage import replacing
from pi_app.backup import last_backup
from pi_app.backup.contents import PARTS, Backup
from pi_app.backup.last_backup import Place
from pi_app.backup.reading import BadBackupError, read_backup
from pi_app.storage.data_folder import DataFolder


@dataclass(frozen=True, slots=True)
class SavedBackup:
    backup: Backup
    path: Path
    only_in_older: list[str]
    """What only the existing file holds. If there is any, the backup was written beside it."""


def save(folder: DataFolder, path: Path) -> SavedBackup:
    """Write a backup as `path`, or beside it if that would lose anything."""
    if not path.parent.is_dir():  # making it would put a backup meant for a stick on the card
        raise TimediskError(f"There is no folder {path.parent}. Check the name, or mount the disk.")
    if path.is_dir():
        raise TimediskError(f"{path} is a folder. Give a file's name, as {path / 'table.zip'}.")
    try:
        backup = Backup.of(folder)
        if backup.is_empty:
            raise TimediskError(f"{folder.path} has nothing to back up. Check --data-dir.")
        try:
            only_in_older = _only_in(path, backup)
        except BadBackupError as error:
            raise TimediskError(
                f"{path} is there already, and is no backup that can be read: choose another name."
            ) from error
        target = _place_beside(path, backup) if only_in_older else path
        write(backup, target)
        on_the_card = target.stat().st_dev == folder.path.stat().st_dev
    except OSError as error:
        raise TimediskError(
            f"No backup was made as {path} ({error}). See that there is room, and that this user "
            f"may write there and read {folder.path}."
        ) from error
    last_backup.note(folder, Place.CARD if on_the_card else Place.DISK, backup.made)
    return SavedBackup(backup, target, only_in_older)


def write(backup: Backup, path: Path) -> None:
    """Write a backup's file whole or not at all. Raises `OSError`."""
    with replacing(path, make_folder=False) as draft, draft.open("wb") as file:
        file.writelines(backup.zipped())


def _only_in(path: Path, new: Backup) -> list[str]:
    """Return, in words, what would be lost if the new backup took this file's place."""
    if not path.exists() or not path.stat().st_size:
        return []
    with read_backup(path) as old:
        lost = [PARTS[part] for part in old.parts_missing_from(new)]
        if games := len(old.journal.games_missing_from(new.journal)):
            lost.append(f"{games} game{'s' * (games > 1)}")
        elif old.journal.has_notes_missing_from(new.journal):
            lost.append("the players' names or the games' dates")
        return lost


def _place_beside(path: Path, new: Backup) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if _may_replace(name, new))


def _may_replace(path: Path, new: Backup) -> bool:
    try:
        return not path.is_dir() and not _only_in(path, new)
    except (BadBackupError, PermissionError):
        return False
