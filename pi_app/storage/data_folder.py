"""Where a table keeps its files."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

import platformdirs

from firmware.errors import TimediskError
from pi_app.storage.lock import claim
from pi_app.storage.swap import Swap

SERVICE_FOLDER = Path("/var/lib/timedisk")

log = logging.getLogger(__name__)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.profile = path / "profile.json"
        self.kit = path / "kit"
        self.settings = path / "settings.toml"
        self.journal = path / "journal"
        self.seats = path / "seats.json"
        self.parts = path / "parts.json"
        self.last_backup = path / "last-backup.json"
        self.phrases = path / "phrases"
        self.sounds = path / "sounds"
        self.sound_cache = self.phrases / "sounds"
        self.voices = path / "voices"
        self.pairing = path / "pairing"
        self.doubts = path / "doubts"

    @classmethod
    def find(cls, chosen: Path | None) -> Self:
        """Return the folder asked for, else the installed service's, else this user's own.

        An interrupted restore is first finished or discarded, so that the files are consistent.
        """
        if chosen and os.path.isfile(chosen):  # noqa: PTH113 (Path.is_file raises if unreadable)
            raise TimediskError(f"{chosen} is a file. Give --data-dir a folder.")
        is_installed = os.path.isdir(SERVICE_FOLDER)  # noqa: PTH112 (as above)
        path = chosen or (
            SERVICE_FOLDER if is_installed else platformdirs.user_data_path("timedisk")
        )
        _settle_restore(path)
        return cls(path)

    def read(self, name: str, most_bytes: int) -> bytes | None:
        """Return up to `most_bytes` of a file in the folder, or None if there is no such file."""
        try:
            with (self.path / name).open("rb") as file:
                return file.read(most_bytes)
        except FileNotFoundError:
            return None


def _settle_restore(folder: Path) -> None:
    swap = Swap(folder)
    if swap.is_half_done:
        with claim(folder):
            swap.finish()
        log.warning("timedisk: A restore into %s had been cut off, and is now finished.", folder)
    elif swap.is_begun:
        with suppress(TimediskError), claim(folder):  # whoever has the folder is still unpacking
            swap.finish()
            log.warning("timedisk: A restore into %s was cut off, and changed nothing.", folder)
