"""Where a calibration is kept, and how a finished one takes the old one's place."""

import logging
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from calibration.layout import Layout
from calibration.profile_file import load_layout, read_profile, write_profile
from firmware.errors import TimediskError
from firmware.storage import save_atomically
from pi_app.messages.calibration_progress import STEPS, WizardProgress
from pi_app.storage.data_folder import DataFolder

_PART = re.compile(r"(empty|spin|bead-\d+|spool-\d+|marble-.+)\.\w+")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class CalibrationStore:
    profile: Path
    kit: Path

    @classmethod
    def of(cls, folder: DataFolder, profile: Path | None) -> Self:
        """Return the store for a profile. One that is not the table's own has its kit beside it."""
        if profile is None or profile == folder.profile:
            return cls(folder.profile, folder.kit)
        return cls(profile, profile.with_name(f"{profile.stem}-kit"))

    @property
    def draft(self) -> Path:
        """The wizard's unfinished kit, its progress, and at last the profile made from them."""
        return self.kit.with_name(f"{self.kit.name}.unfinished")

    def unfinished(self) -> WizardProgress | None:
        path = self.draft / "notes.json"
        try:
            progress = WizardProgress.model_validate_json(path.read_bytes()).upgraded()
        except FileNotFoundError:
            return None
        except (OSError, ValidationError):
            log.warning("timedisk: %s cannot be read, so calibration starts afresh.", path)
            return None
        return progress if set(progress.plan).issubset(STEPS) else None

    def save_progress(self, progress: WizardProgress, *, fresh: bool) -> None:
        if fresh:
            self._discard_draft()
        save_atomically(self.draft / "notes.json", progress.model_dump_json(indent=1).encode())

    def adopt(self, progress: WizardProgress) -> None:
        """Save the kit and profile. The draft is deleted last, so a power cut loses nothing."""
        layout, board = progress.layout, None
        if "trial" in progress.plan:
            drafted = read_profile(self.draft / "profile.json")
            facts = ("picture_size", "numbering", "marbles")
            seen = {fact: drafted["layout"][fact] for fact in facts}
            layout, board = Layout.model_validate(layout.model_dump() | seen), drafted["board"]
            wanted = {"empty", *progress.plan, *(f"marble-{colour}" for colour in layout.marbles)}
            parts = {part: path for part, path in _parts_in(self.draft).items() if part in wanted}
            self.keep_kit(parts, whole="spin" in progress.plan)
            for renamed in self.kit.glob("marble-*"):
                if renamed.stem not in wanted:
                    renamed.unlink()
        elif layout.picture_size:
            board = read_profile(self.profile)["board"]
        write_profile(self.profile, {"layout": layout.model_dump(mode="json"), "board": board})
        self._discard_draft()

    def keep_kit(self, parts: Mapping[str, Path], *, whole: bool) -> None:
        """Copy parts into the kit. If they are the `whole` kit, all its other parts are deleted."""
        if not whole and not self.kit.is_dir():
            return
        kept = {self.kit / f"{part}{path.suffix.lower()}": path for part, path in parts.items()}
        for copy, path in kept.items():
            if _PART.fullmatch(copy.name):
                save_atomically(copy, path.read_bytes())
        for part, old in _parts_in(self.kit).items():
            if self.kit / old.name.lower() not in kept and (whole or part in parts):
                old.unlink()

    def _discard_draft(self) -> None:
        if self.draft.exists():
            (self.draft / "notes.json").unlink(missing_ok=True)
            shutil.rmtree(self.draft)


def layout_if_any(profile: Path) -> Layout | None:
    """Return a profile's layout, or None if the profile is missing or cannot be used."""
    try:
        return load_layout(profile) if profile.exists() else None
    except (TimediskError, OSError) as error:
        log.warning("timedisk: %s", error)
        return None


def _parts_in(kit: Path) -> dict[str, Path]:
    return {path.stem: path for path in kit.iterdir() if _PART.fullmatch(path.name)}
