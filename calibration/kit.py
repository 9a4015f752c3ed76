"""A kit: the pictures and the clip from which a board is learned."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Self

from calibration.arrays import Picture
from calibration.pictures import read_picture, shrinks_to, shrunk, stated_size
from firmware.camera import Frame
from firmware.camera.video_files import Clip
from firmware.errors import TimediskError

BEAD_NUMBERS = (12, 3, 6, 9)
SPOOLS = range(1, 13)
LONGEST_SPIN_S = 60
MOST_SPIN_FRAMES = 600  # a longer spin is thinned to so many, since the fit holds them all
# HEIC and raw streams are listed so that they are refused by name, not reported as missing.
_PICTURES = (".heic", ".heif", ".jpeg", ".jpg", ".png")
_CLIPS = (".h264", ".h265", ".avi", ".mkv", ".mov", ".mp4")


class KitError(TimediskError):
    """One part of the kit must be made again."""

    def __init__(self, part: str, problem: str) -> None:
        super().__init__(part, problem)
        self.part = part
        """The file's name with no ending, such as `spin` or `bead-3`."""
        self.problem = problem

    def __str__(self) -> str:
        return f"The kit's {self.part}: {self.problem}"


class ShortSpinError(KitError):
    """The disk was found, but must be spun harder."""


@dataclass(frozen=True)
class Kit:
    files: dict[str, Path]
    size: tuple[int, int] | None = field(default=None, kw_only=True)
    """The size of the spin, to which larger pictures are shrunk."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Open the kit in a folder, and check that every part is there and can be used."""
        kit = cls.open_unfinished(folder)
        needed = ["empty", "spin", *(f"bead-{n}" for n in BEAD_NUMBERS)]
        walked = any(f"spool-{n}" in kit.files for n in SPOOLS[1:-1])
        needed += [f"spool-{n}" for n in (SPOOLS if walked else (1, 12))]
        if missing := [part for part in needed if part not in kit.files]:
            names = ", ".join(part + (".mp4" if part == "spin" else ".jpg") for part in missing)
            raise TimediskError(f"The kit in {folder} lacks {names}. Add that, or make a new kit.")
        return replace(kit, size=kit._common_size())

    def _common_size(self) -> tuple[int, int]:
        """Return the spin's size, after checking by their headers that the pictures suit it."""
        with closing(self._open_spin()) as clip:
            width, height = clip.size
        for part, path in self.files.items():
            if part == "empty" or part.startswith(("bead-", "spool-", "marble-")):
                wide, high = stated_size(path)
                if not shrinks_to((wide, high), (width, height)):
                    raise TimediskError(
                        f"{path} is {wide}x{high}, but the spin is {width}x{height}. Take the "
                        "pictures in the video's shape and no smaller, or give one video to "
                        "`timedisk try`."
                    )
        return width, height

    @classmethod
    def open_unfinished(cls, folder: Path) -> Self:
        """Open an unfinished kit, with whichever parts are there so far."""
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            raise TimediskError(
                f"The kit {folder} cannot be read: {error.strerror}. Give a kit's folder."
            ) from error
        files: dict[str, Path] = {}
        for path in paths:
            part = path.stem.lower()
            endings = _CLIPS if part == "spin" else _PICTURES
            if path.suffix.lower() in endings:
                # A converted copy is preferred to the original that was left beside it.
                rivals = path, files.get(part, path)
                files[part] = max(rivals, key=lambda each: endings.index(each.suffix.lower()))
        return cls(files)

    @property
    def colours(self) -> list[str]:
        return [part.removeprefix("marble-") for part in self.files if part.startswith("marble-")]

    def picture(self, part: str) -> Picture:
        picture = read_picture(self.files[part])
        return shrunk(picture, self.size) if self.size else picture

    def spin(self, wanted: Callable[[float], bool] = lambda t: True) -> Iterator[Frame]:
        clip = self._open_spin()
        stride = max(math.ceil(clip.frame_count / MOST_SPIN_FRAMES), 1)
        index = count(1)  # the filter is not called for the first frame
        for frame in clip.frames(lambda t: next(index) % stride == 0 and wanted(t)):
            _check_length(frame.t)  # some files do not state their length
            yield frame

    def _open_spin(self) -> Clip:
        clip = Clip(self.files["spin"])
        _check_length(clip.stated_s)
        return clip


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_SPIN_S:
        raise KitError("spin", f"it is over {LONGEST_SPIN_S} s long. Trim it to one spin.")
