"""Where a table keeps its files."""

import os
from pathlib import Path
from typing import Self

import platformdirs

from firmware.errors import TimediskError

SERVICE_FOLDER = Path("/var/lib/timedisk")


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.profile = path / "profile.json"
        self.kit = path / "kit"
        self.settings = path / "settings.toml"
        self.journal = path / "journal.sqlite"
        self.seats = path / "seats.json"
        self.parts = path / "parts.json"
        self.phrases = path / "phrases"
        self.voices = path / "voices"
        self.pairing = path / "pairing"
        self.doubts = path / "doubts"

    @classmethod
    def find(cls, chosen: Path | None) -> Self:
        """The folder asked for, else the installed service's, else this user's own."""
        if chosen:
            if os.path.isfile(chosen):  # noqa: PTH113 (Path.is_file raises if unreadable)
                raise TimediskError(f"{chosen} is a file. Give --data-dir a folder.")
            return cls(chosen)
        if os.path.isdir(SERVICE_FOLDER):  # noqa: PTH112 (Path.is_dir raises if unreadable)
            return cls(SERVICE_FOLDER)
        return cls(platformdirs.user_data_path("timedisk"))

    def read(self, name: str, most_bytes: int) -> bytes | None:
        """The start of a file that the players keep here, or None if there is none."""
        try:
            with (self.path / name).open("rb") as file:
                return file.read(most_bytes)
        except FileNotFoundError:
            return None
