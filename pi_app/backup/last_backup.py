"""The note of when the table was last backed up, and to where."""

from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from firmware.storage import save_atomically
from pi_app.storage.data_folder import DataFolder


class Place(StrEnum):
    STICK = "stick"
    DOWNLOAD = "download"
    DISK = "disk"
    """A file on another disk than the data folder's."""
    CARD = "card"
    """A file on the data folder's own disk, which is lost if that disk fails."""
    RESTORED = "restored"
    """The backup from which the table was restored."""


class BackupMade(BaseModel):
    at: AwareDatetime
    place: Place


class LastBackup(BaseModel):
    version: Literal[1] = 1
    off_card: BackupMade | None = None
    on_card: BackupMade | None = None
    """This is set only if it is later than `off_card`."""


def read(folder: DataFolder) -> LastBackup:
    try:
        return LastBackup.model_validate_json(folder.last_backup.read_bytes())
    except (OSError, ValidationError):
        return LastBackup()


def note(folder: DataFolder, place: Place, at: datetime) -> None:
    """Record a backup. If the disk refuses, the page only shows an older one, which is safe."""
    made = BackupMade(at=at, place=place)
    if place is Place.CARD:
        last = LastBackup(off_card=read(folder).off_card, on_card=made)
    else:
        last = LastBackup(off_card=made)
    with suppress(OSError):
        save_atomically(folder.last_backup, last.model_dump_json().encode())
