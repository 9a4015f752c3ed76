"""Telling cheaply whether anything has moved in a frame, and where."""

import math

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import fast_quantile
from calibration.top_view import grey, grid
from pi_app.vision.arm_finder import (
    BASE_FROM,
    NEAR_TO,
    PIXELS_PER_RADIUS,
    SIDE,
    ArmFinder,
    table_view,
    view_map,
)

LEAST_EDGE = 0.1  # change in log brightness against the neighbours; flicker bands stay under it
NOISES = 8  # times the median change; a dim room's noise reaches it in no pixel, or one
LIGHT_CHANGE = 0.17  # change in log brightness of the whole picture
BEAD_PIXELS = 2  # a bead is two or three pixels across
JOLT_PIXELS = 36  # a rolling marble changes about 20
FINGER_PIXELS = 16  # of moving edges just beyond the rim
QUIET_S = 1.0  # between looks for arms while nothing moves, to keep the remembered table fresh
_RADII = np.abs(grid(2 * SIDE, 2 * PIXELS_PER_RADIUS))
_BASE = (_RADII > BASE_FROM).astype(np.uint8)
_BY_RIM = _BASE & (_RADII < NEAR_TO)
_LOG = np.log(np.arange(256, dtype=np.float32) + 50)  # the offset quiets noise in the shadows


def log_shades(shades: Array) -> Array:
    """Return a grey picture's log brightness, in which a change of light only adds."""
    return cv2.LUT(shades, _LOG)


def find_motion(change: Array, least_edge: float, noises: float) -> Array:
    """Return a mask of where a change in log brightness has edges that stand above the noise."""
    # Lamps and the ring's glow are smooth; things have edges.
    edges = cv2.absdiff(change, cv2.blur(change, (9, 9)))
    return (edges > max(least_edge, noises * fast_quantile(edges[::5, ::5]))).view(np.uint8)


class MotionDetector:
    """A record of when something last moved on the disk and the base. It runs the arm finder."""

    def __init__(self, pose: Array, picture_size: tuple[int, int]) -> None:
        self.checked_at = self.disk_at = self.base_at = self._compared_at = -math.inf
        self.jolted_at = -math.inf
        """When much of the base last moved, as it does under a hand or when it is knocked."""
        self._fingers_at = -math.inf
        self.arms = ArmFinder(pose, picture_size)
        self.aim(pose)

    @property
    def hand_at(self) -> float:
        return self.arms.hand_at

    @property
    def near_at(self) -> float:
        """When an arm last moved just beyond the rim."""
        return max(self.arms.near_at, self._fingers_at)

    def aim(self, pose: Array) -> None:
        self._where = view_map(pose)
        self._before: Array | None = None

    def step(self, t: float, picture: Picture) -> None:
        """Compare each part with how it was when it last moved, so that slow movement adds up."""
        view = table_view(picture, self._where)
        self.checked_at = t
        by_rim = self._note_motion(t, log_shades(grey(view)))
        if self.base_at == t or t - self._compared_at > QUIET_S:
            self._compared_at = t
            self.arms.compare(t, view)
        # A hand of the base's own colour shows there only by its edges.
        if self.hand_at == t and by_rim >= FINGER_PIXELS:
            self._fingers_at = t

    def _note_motion(self, t: float, shades: Array) -> int:
        """Note what has moved, and return how many pixels moved just beyond the rim."""
        if self._before is None:
            self._before, self.disk_at, self.base_at = shades, t, t
            return 0
        change = shades - self._before
        moved = find_motion(change, LEAST_EDGE, NOISES)
        relit, on_base = abs(cv2.mean(change)[0]) > LIGHT_CHANGE, cv2.countNonZero(moved & _BASE)
        if relit or cv2.countNonZero(moved) - on_base >= BEAD_PIXELS:
            self.disk_at = t
            cv2.copyTo(shades, 1 - _BASE, self._before)
        if relit or on_base >= BEAD_PIXELS:
            self.base_at = t
            cv2.copyTo(shades, _BASE, self._before)
        if on_base >= JOLT_PIXELS:
            self.jolted_at = t
        return cv2.countNonZero(moved & _BY_RIM)
