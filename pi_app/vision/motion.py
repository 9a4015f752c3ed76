"""Tells cheaply whether anything has moved in a frame, and where."""

import math

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import middle_value
from calibration.top_view import grey, grid
from pi_app.vision.arm_finder import PIXELS_PER_RADIUS, SIDE, ArmFinder, table_view, view_map

LEAST_EDGE = 0.1  # change in log brightness against the neighbours; flicker bands stay under it
NOISES = 8  # times the median change; a dim room's noise reaches it in no pixel, or one
RELIT = 0.17  # change in log brightness of the whole picture
BEAD_PIXELS = 2  # a bead is two or three pixels across
JOLT_PIXELS = 36  # a rolling marble changes about 20
QUIET_S = 1.0  # between looks for arms while nothing moves, by which the table is remembered
_BASE = (np.abs(grid(2 * SIDE, 2 * PIXELS_PER_RADIUS)) > 1.12).astype(np.uint8)
_LOG = np.log(np.arange(256, dtype=np.float32) + 50)  # the offset quiets noise in the shadows


def log_shades(shades: Array) -> Array:
    """Return a grey picture's log brightness, in which a change of light only adds."""
    return cv2.LUT(shades, _LOG)


def find_motion(change: Array, least_edge: float, noises: float) -> Array:
    """Return a mask of where a change in log brightness has edges that stand above the noise."""
    # Lamps and the ring's glow are smooth; things have edges.
    edges = cv2.absdiff(change, cv2.blur(change, (9, 9)))
    return (edges > max(least_edge, noises * middle_value(edges[::5, ::5]))).view(np.uint8)


class MotionDetector:
    """Keeps when something last moved on the disk and on the base, and has arms looked for."""

    def __init__(self, pose: Array, picture_size: tuple[int, int]) -> None:
        self.checked_at = self.disk_at = self.base_at = self._compared_at = -math.inf
        self.jolted_at = -math.inf
        """When much of the base last moved, as it does under a hand or when it is knocked."""
        self.arms = ArmFinder(pose, picture_size)
        self.aim(pose)

    @property
    def hand_at(self) -> float:
        return self.arms.hand_at

    @property
    def near_at(self) -> float:
        return self.arms.near_at

    def aim(self, pose: Array) -> None:
        self._where = view_map(pose)
        self._before: Array | None = None

    def step(self, t: float, picture: Picture) -> None:
        """Compares each part with how it was when it last moved, so that slow movement adds up."""
        view = table_view(picture, self._where)
        self.checked_at = t
        self._note_motion(t, log_shades(grey(view)))
        if self.base_at == t or t - self._compared_at > QUIET_S:
            self._compared_at = t
            self.arms.compare(t, view)

    def _note_motion(self, t: float, shades: Array) -> None:
        if self._before is None:
            self._before, self.disk_at, self.base_at = shades, t, t
            return
        change = shades - self._before
        moved = find_motion(change, LEAST_EDGE, NOISES)
        relit, on_base = abs(cv2.mean(change)[0]) > RELIT, cv2.countNonZero(moved & _BASE)
        if relit or cv2.countNonZero(moved) - on_base >= BEAD_PIXELS:
            self.disk_at = t
            cv2.copyTo(shades, 1 - _BASE, self._before)
        if relit or on_base >= BEAD_PIXELS:
            self.base_at = t
            cv2.copyTo(shades, _BASE, self._before)
        if on_base >= JOLT_PIXELS:
            self.jolted_at = t
