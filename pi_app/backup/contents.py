"""What a backup holds, and how it is taken from a table."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel

from calibration.profile_file import load_layout
from firmware.errors import TimediskError
from pi_app.journal import snapshot
from pi_app.journal.snapshot import JournalSnapshot
from pi_app.settings import check_parses, last_good, without_password
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.sound_files import MOST_FILES, UNPORTABLE, check_limits, shown_name, sound_files
from pi_app.storage.zip_stream import Opener, opener, pieces, zipped

VERSION = 2
"""A version 1 backup has its journal in SQLite, and lacks `games` and the `LEARNED_FILES`."""
MANIFEST = "timedisk-backup.json"

FILE_CHECKS: dict[str, Callable[[Path], object]] = {
    "settings.toml": check_parses,
    "profile.json": load_layout,
}
"""Each file's check, which raises `TimediskError` if it is damaged or from a newer release."""
LEARNED_FILES = ("seats.json", "parts.json")
"""The table learns these again in play, so a backup without them has lost nothing."""
PARTS = {
    "settings.toml": "the settings",
    "profile.json": "the calibration",
    "kit": "the calibration's pictures",
    "ficlets.toml": "the Ficlets board",
    "sounds": "the sounds",
}
"""What else a backup holds beside the games, and what people call it."""
FOLDERS = ("kit", "sounds")
_IN_A_FOLDER = re.compile(rf"({'|'.join(FOLDERS)})/[^./\\:\0][^/\\:\0]*")


class Stamp(BaseModel):
    format: Literal["timedisk backup"]
    version: int


class Manifest(Stamp):
    made: AwareDatetime
    games: int | None = None
    events: int
    files: list[str]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Backup:
    made: AwareDatetime
    journal: JournalSnapshot
    files: Mapping[str, Opener]
    """All but the journal, by their names in the data folder."""
    warnings: list[str]
    """The problems that kept files out of the backup, or changed what it holds."""

    @classmethod
    def of(cls, folder: DataFolder) -> Self:
        """Take a backup, safely while the table plays. Raises `OSError` and `TimediskError`."""
        journal = JournalSnapshot.take(folder.journal)
        files: dict[str, Opener] = {}
        warnings = list(journal.warnings)
        kit = sorted(f"kit/{path.name}" for path in folder.kit.glob("*"))
        for name in filter(may_be_in_backup, (*PARTS, *LEARNED_FILES, *kit)):
            if (path := folder.path / name).is_file():
                try:
                    FILE_CHECKS.get(name, Path.stat)(path)
                    file = _settings(path) if path == folder.settings else opener(path)
                    _digest_of(file)  # a bad sector must cost one file, not the backup
                except (TimediskError, OSError) as error:
                    warnings.append(f"{name} was left out of the backup. {error}")
                else:
                    files[name] = file
        files |= _sounds(folder, warnings)
        in_force = last_good(folder.settings)
        if folder.settings.name not in files and folder.settings.exists() and in_force.exists():
            with suppress(TimediskError):
                files[folder.settings.name] = _settings(in_force)
                warnings.append("The backup has the last settings that could be read.")
        return cls(snapshot.now(folder.journal).replace(microsecond=0), journal, files, warnings)

    @property
    def parts(self) -> list[str]:
        """The names in `PARTS` that this backup has."""
        return _parts_among(list(self.files))

    @property
    def sounds(self) -> set[bytes | None]:
        """A digest of each sound, whatever its name."""
        return {self._digest(name) for name in self.files if name.startswith("sounds/")}

    @property
    def is_empty(self) -> bool:
        return not (self.journal.events or self.parts)

    def parts_missing_from(self, other: "Backup") -> list[str]:
        """Return the parts that have a file which the other backup lacks, or has altered."""
        return _parts_among(
            [name for name in self.files if self._digest(name) != other._digest(name)]
        )

    def journal_is_held_by(self, other: "Backup") -> bool:
        own, others = self.journal, other.journal
        return not (own.games_missing_from(others) or own.has_notes_missing_from(others))

    def is_held_by(self, other: "Backup") -> bool:
        return self.journal_is_held_by(other) and not self.parts_missing_from(other)

    def zipped(self) -> Iterator[bytes]:
        """Yield the ZIP file in pieces. It needs no room on any disk."""
        manifest = Manifest(
            format="timedisk backup",
            version=VERSION,
            made=self.made,
            games=self.journal.games,
            events=self.journal.events,
            files=[snapshot.NAME, *self.files],
            warnings=self.warnings,
        )
        listing = manifest.model_dump_json(indent=1).encode()
        files = {name: pieces(file) for name, file in self.files.items()}
        members = {MANIFEST: [listing], snapshot.NAME: self.journal.pieces(), **files}
        return zipped(members, self.made)

    def _digest(self, name: str) -> bytes | None:
        return _digest_of(self.files[name]) if name in self.files else None


def may_be_in_backup(name: str) -> bool:
    """Return whether a backup may hold a file of this name, beside its journal."""
    return name in {*PARTS, *LEARNED_FILES} - {*FOLDERS} or _IN_A_FOLDER.fullmatch(name) is not None


def _sounds(folder: DataFolder, warnings: list[str]) -> dict[str, Opener]:
    """Return the sounds within the limits, so that a stray video cannot bloat the backup."""
    sounds: dict[str, Opener] = {}
    try:
        paths = sound_files(folder.sounds)
    except OSError as error:
        paths = []
        warnings.append(f"The sounds were left out of the backup. {error}")
    for place, path in enumerate(paths[: MOST_FILES + 1]):  # one warning does for all the rest
        name = UNPORTABLE.sub("_", shown_name(path))
        while f"sounds/{name}" in sounds:
            name = f"_{name}"
        try:
            check_limits(path.stat().st_size, place)
            if path.is_file():
                _digest_of(opener(path))
                sounds[f"sounds/{name}"] = opener(path)
        except (TimediskError, OSError) as error:
            warnings.append(f"sounds/{name} was left out of the backup. {error}")
    return sounds


def _settings(path: Path) -> Opener:
    """Return an opener of the settings without passwords, since backups get passed around."""
    content = without_password(path)
    return lambda: io.BytesIO(content)


def _parts_among(names: list[str]) -> list[str]:
    return [part for part in PARTS if any(name.partition("/")[0] == part for name in names)]


def _digest_of(file: Opener) -> bytes:
    digest = hashlib.sha256()
    for piece in pieces(file):
        digest.update(piece)
    return digest.digest()
