"""The disk in one picture: its angle, and how it differs from the empty disk."""

import cv2
import numpy as np

from calibration.angle_reader import PLACES, AngleReader, Bearing
from calibration.arrays import Array, Picture
from calibration.face import CELL, Comparison, Face, FaceRenderer, shrink
from calibration.top_view import (
    DISK_SIDE,
    PIXELS_PER_RADIUS,
    TopView,
    grey,
    grid,
    pixel,
    project,
    sample_view,
)

COVERED_CELLS = 30  # connected cells, of some 380; a moved lamp's glare spoils 20, a palm 60
_CELLS = np.abs(grid(DISK_SIDE // CELL, PIXELS_PER_RADIUS / CELL)) < 1


def is_covered(comparison: Comparison) -> bool:
    """Return whether a hand is over the disk. Unlike a shadow, it hides or tints the markings."""
    unexpected = shrink(cv2.threshold(comparison.surprise, 9, 1, cv2.THRESH_BINARY)[1]) > 0.5
    light = comparison.gain[CELL // 2 :: CELL, CELL // 2 :: CELL]
    hue = np.log(light[..., 2:] / light[..., :2])
    tinted = np.abs(hue - np.median(hue[_CELLS], axis=0)).max(axis=2) > 0.25
    _, pieces = cv2.connectedComponents(((unexpected | tinted) & _CELLS).view(np.uint8))
    # A coloured lamp tints the wood too, so a tint counts for less.
    sizes = np.bincount(pieces.ravel(), np.where(unexpected, 1, 0.25).ravel())[1:]
    return bool(sizes.max(initial=0) >= COVERED_CELLS)


def shutter_lag(pose: Array, places: Array, size: tuple[int, int], readout_s: float) -> Array:
    """Return how many seconds after the disk's centre the shutter reaches each of these places."""
    away = project(pose, places) - project(pose, 0)
    along = away.real if is_upright(size) else away.imag
    return np.asarray(along / min(size) * readout_s, np.float32)


def is_upright(size: tuple[int, int]) -> bool:
    """Return whether the picture is taller than wide, and so its shutter runs sideways."""
    return size[1] > size[0]


class DiskReader:
    def __init__(
        self, face: Face, pose: Array, picture_size: tuple[int, int], step: int = 1
    ) -> None:
        """Prepare to compare views that are `step` times smaller than those that `view` returns."""
        self._size, self._step = picture_size, step
        self._delay = delay = shutter_lag(pose, grid(), picture_size, face.readout_s)
        self._lag = sample_view(delay, PLACES)
        self._angle_reader = AngleReader(grey(face.wood.astype("float32")))
        self.renderer = FaceRenderer(face, delay, step)
        self.aim(pose)

    def aim(self, pose: Array) -> None:
        self._view = TopView(pose, self._size, step=self._step)

    def view(self, picture: Picture) -> Picture:
        return self._view.of(picture)

    def bearing(self, view: Picture, speed: float = 0, exposure_s: float = 0) -> Bearing:
        """Read the disk's angle. `speed` is in radians a second, and need only be rough."""
        smear = abs(speed) * exposure_s
        return self._angle_reader.read(grey(view), skew=self._lag * speed, smear=smear)

    def read_at_rest(self, picture: Picture) -> tuple[Bearing, Comparison]:
        """Return a still disk's angle, and how it differs from the empty disk at that angle."""
        view = self.view(picture)
        bearing = self.bearing(view)
        return bearing, self.renderer.compare(view, bearing.angle, speed=0, exposure_s=0)

    def delay_at(self, place: complex) -> float:
        x, y = pixel(place, DISK_SIDE)
        return float(self._delay[y, x])
