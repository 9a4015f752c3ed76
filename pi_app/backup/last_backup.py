"""The note of when the table was last backed up, and to where."""

from datetime import datetime
from enum import StrEnum

from pydantic import AwareDatetime, BaseModel

from pi_app.storage.data_folder import DataFolder
from pi_app.storage.learned_file import LearnedFile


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


class LastBackup(LearnedFile):
    off_card: BackupMade | None = None
    on_card: BackupMade | None = None
    """This is set only if it is later than `off_card`."""


def read(folder: DataFolder) -> LastBackup:
    return LastBackup.load(folder.last_backup)


def note(folder: DataFolder, place: Place, at: datetime) -> None:
    """Record a backup. If the disk refuses, the page only shows an older one, which is safe."""
    made = BackupMade(at=at, place=place)
    if place is Place.CARD:
        last = LastBackup(off_card=read(folder).off_card, on_card=made)
    else:
        last = LastBackup(off_card=made)
    last.save(folder.last_backup)
