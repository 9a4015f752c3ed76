"""Tells cheaply whether anything has moved in a frame, where, and whether it was a hand."""

import math

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import middle_value
from calibration.top_view import grey, grid, project, sample
from pi_app.vision import arm_finder

SIDE = 2 * arm_finder.SIDE
PIXELS_PER_RADIUS = (
    2 * arm_finder.PIXELS_PER_RADIUS
)  # a bead is two or three pixels across, and a finger four
LEAST_EDGE = 0.1  # change in log brightness against the neighbours; flicker bands stay under it
NOISES = 8  # times the median change; a dim room's noise reaches it in no pixel, or one
RELIT = 0.17  # change in log brightness of the whole picture
BEAD_PIXELS = 2
HAND_PIXELS = 36  # a rolling marble changes about 20, and the outline of a slow hand 50
ARM_PIXELS = 6
_PLACES = grid(SIDE, PIXELS_PER_RADIUS)
_BASE = (np.abs(_PLACES) > 1.12).astype(np.uint8)
_NEAR = _BASE & (np.abs(_PLACES) < 1.3)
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
    """Keeps when something last moved on the disk and on the base, and when that was a hand."""

    def __init__(self, pose: Array, picture_size: tuple[int, int]) -> None:
        self.checked_at = self.disk_at = self.base_at = self.hand_at = -math.inf
        self.near_at = -math.inf
        """When something last moved just outside the rim, as an arm at the disk must."""
        self.aim(pose)
        pixels, (width, height) = self._where[::2, ::2], picture_size
        inside = (abs(pixels.real / width - 0.5) < 0.5) & (abs(pixels.imag / height - 0.5) < 0.5)
        self.arm_finder = arm_finder.ArmFinder(inside)

    def aim(self, pose: Array) -> None:
        self._where = project(pose, _PLACES).astype(np.complex64)
        self._before: Array | None = None

    def step(self, t: float, picture: Picture) -> None:
        """Compares each part with how it was when it last moved, so that slow movement adds up."""
        view = sample(picture, self._where)
        shades = log_shades(grey(view))
        self.arm_finder.compare(t, cv2.resize(view, None, fx=0.5, fy=0.5))
        self.checked_at = t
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
        if on_base >= HAND_PIXELS:
            self.hand_at = t
        if cv2.countNonZero(moved & _NEAR) >= ARM_PIXELS:
            self.near_at = t
