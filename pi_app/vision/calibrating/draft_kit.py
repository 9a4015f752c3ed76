"""The kit that is being gathered, and what has been fitted to it so far.

All state is kept in the files, so nothing is lost if the camera's process is replaced. Whatever the
new kit lacks is taken from the old profile, so one part can be relearned alone.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from calibration import fit
from calibration.arrays import Array, Picture
from calibration.bead import BeadLook
from calibration.board import BoardModel
from calibration.kit import BEAD_NUMBERS, SPOOLS, Kit
from calibration.layout import Numbering
from calibration.marbles import view_of_twelve
from calibration.pictures import size_of, write_picture
from calibration.pockets import Bays, Cups
from calibration.profile import Profile
from calibration.spools import Spools
from firmware.camera.video_files import ClipWriter
from pi_app.vision.base_rotation import BaseRotationFinder
from pi_app.vision.calibrating.profile_updates import with_old_learning

Fitted = TypeVar("Fitted")

BEAD_PARTS = tuple(f"bead-{number}" for number in BEAD_NUMBERS)
SPOOL_PARTS = tuple(f"spool-{spool}" for spool in SPOOLS)


class DraftKit:
    def __init__(self, profile: Path, draft: Path) -> None:
        self.profile = profile
        self._draft = draft
        self._fitted: dict[str, tuple[object, Any]] = {}

    @property
    def kit(self) -> Kit:
        return Kit.open_unfinished(self._draft) if self._draft.is_dir() else Kit({})

    def keep(self, part: str, picture: Picture) -> None:
        write_picture(self._draft / f"{part}.jpg", picture)

    def keep_spin(self, pictures: Iterable[Picture], fps: float) -> None:
        """Begin a new kit with this clip of the spin, whose last picture becomes `empty`."""
        for path in self.kit.files.values():
            path.unlink()
        self._draft.mkdir(parents=True, exist_ok=True)
        rough = self._draft.absolute() / ".spin.mp4"
        with closing(ClipWriter(rough, fps, cure="Make room on the disk.")) as writer:
            for picture in pictures:
                writer.write(picture)
        with rough.open("rb+") as clip:
            os.fsync(clip.fileno())
        rough.replace(self._draft / "spin.mp4")
        self.keep("empty", picture)

    def remember(self, name: str, parts: Iterable[str], work: Callable[[], Fitted]) -> Fitted:
        """Return the work's result, cached until the spin or one of these parts changes."""
        files = self.kit.files
        found = [files[part].stat() for part in ("spin", *parts) if part in files]
        stamp = [(file.st_ino, file.st_mtime_ns, file.st_size) for file in found]
        if name not in self._fitted or self._fitted[name][0] != stamp:
            self._fitted[name] = stamp, work()
        fitted: Fitted = self._fitted[name][1]
        return fitted

    def disk(self) -> fit.Disk:
        if "spin" in self.kit.files:
            return self.remember("disk", (), lambda: fit.learn_disk(self.kit))
        return self.old_disk()

    def old_disk(self) -> fit.Disk:
        board, size = self._old()
        return fit.Disk(size, board.pose, board.landmarks, board.face)

    def find_board(self, picture: Picture, disk: fit.Disk) -> Array | None:
        pose = disk.find(picture) if size_of(picture) == disk.picture_size else None
        turn = BaseRotationFinder(disk.landmarks, disk.pose)
        return None if pose is None or turn.is_turned(picture, pose) else pose

    def open(self, part: str) -> tuple[Picture, Array]:
        return self.disk().open(self.kit, part)

    def bead(self) -> tuple[BeadLook, Cups | Bays]:
        if self._has_any(BEAD_PARTS):
            return self.remember("bead", BEAD_PARTS, lambda: fit.learn_bead(self.kit, self.disk()))
        board, _ = self._old()
        return board.bead, board.pockets

    def spools(self) -> Spools:
        """Return the spools. Their `marbles` are not to be relied on."""
        if not self._has_any(SPOOL_PARTS):
            return self._old()[0].spools
        files = self.kit.files
        bare = Kit({part: files[part] for part in ("empty", *SPOOL_PARTS) if part in files})
        return self.remember("spools", SPOOL_PARTS, lambda: fit.learn_spools(bare, self.disk()))

    def marble(self, colour: str) -> Array:
        part = f"marble-{colour}"
        if part not in self.kit.files:
            return self._old()[0].spools.marbles[colour]
        return self.remember(
            part, (part, *SPOOL_PARTS), lambda: view_of_twelve(self.spools(), *self.open(part))
        )

    def save_profile(self, colours: tuple[str, ...], numbering: Numbering) -> Profile:
        """Save all that was learned as the draft's profile."""
        marbles = {colour: self.marble(colour) for colour in colours}
        spools = self.spools().model_copy(update={"marbles": marbles})
        profile = fit.assemble(self.disk(), *self.bead(), spools)
        if "spin" in self.kit.files:
            profile = with_old_learning(profile, self.profile, self.kit.picture("empty"))
        # The players' answer overrides the picture, which may be mirrored.
        layout = profile.layout.model_copy(update={"numbering": numbering})
        profile = profile.model_copy(update={"layout": layout})
        profile.save(self._draft / "profile.json")
        return profile

    def _has_any(self, parts: tuple[str, ...]) -> bool:
        return not self.kit.files.keys().isdisjoint(parts)

    def _old(self) -> tuple[BoardModel, tuple[int, int]]:
        return self.remember("old", (), lambda: Profile.load(self.profile).seen_by_camera())
