"""Replaces a table's files with those of a backup."""

from pathlib import Path

from firmware.errors import TimediskError
from firmware.storage import replacing
from pi_app.backup import last_backup
from pi_app.backup.contents import FILE_CHECKS, Backup
from pi_app.backup.last_backup import Place
from pi_app.backup.reading import read_backup, unusable
from pi_app.journal import snapshot
from pi_app.settings import keep_password
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.lock import claim
from pi_app.storage.swap import Swap
from pi_app.storage.zip_stream import pieces


def restore(folder: DataFolder, path: Path) -> tuple[Backup, Path | None]:
    """Restore a backup. Return it, and the folder that keeps any files that it replaced."""
    try:
        with read_backup(path) as backup, claim(folder.path):
            unpack(folder, backup, str(path))
            return backup, put_in_place(folder)
    except OSError as error:
        raise TimediskError(
            f"{path} was not restored ({error}). See that it can be read, and that "
            f"{folder.path} has room and may be written."
        ) from error


def unpack(folder: DataFolder, backup: Backup, name: str) -> None:
    """Unpack for `put_in_place`, which is safe in play. Raises `OSError` and `BadBackupError`."""
    with Swap(folder.path).preparing() as path:
        unpacked = DataFolder(path)
        for file, opener in backup.files.items():
            with replacing(path / file) as draft, draft.open("wb") as out:
                out.writelines(pieces(opener))
            try:
                FILE_CHECKS.get(file, Path.stat)(path / file)
            except TimediskError as error:
                raise unusable(name, error) from error
        keep_password(unpacked.settings, of=folder.settings)
        backup.journal.install(unpacked.journal)
        last_backup.note(unpacked, Place.RESTORED, backup.made)


def put_in_place(folder: DataFolder) -> Path | None:
    """Swap the unpacked files in. The folder must be claimed, and its journal closed."""
    swap = Swap(folder.path)
    outdated = [*snapshot.files(folder.journal), folder.seats]
    if DataFolder(swap.new).profile.exists():  # the old kit does not match the new profile
        outdated += [folder.kit, CalibrationStore.of(folder, None).draft]
    return swap.carry_out(outdated)
