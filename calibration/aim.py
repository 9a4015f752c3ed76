"""Checks of the camera's aim before a board is known. The disk is found by its turning."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.top_view import circle, disk_radius_px, project

SPOOLS_REACH = 1.5  # disk radii; the marbles on the nearest spools of any board stand this far out
LEAST_RADIUS_PX = 70  # the smallest likely bead, a 30th of the disk, is then under 5 pixels across
LEAST_BEAD_PX = 7.5  # across, with a pixel or two of blur; in less, highlight and shadow merge
LEAST_POINTS = 8
LEAST_TURN = math.radians(0.3)  # the centre of a smaller turn cannot be located
_SPOOLS = SPOOLS_REACH * circle(48)


@dataclass(frozen=True, slots=True)
class Rotation:
    angle: float
    centre: complex
    """The point that it turned about, in pixels."""


def turn_between(before: Array, after: Array, mask: Array) -> Rotation | None:
    """Return how the things in a mask of any size turned between two grey pictures, or None."""
    where = cv2.resize(mask, before.shape[::-1], interpolation=cv2.INTER_NEAREST)
    was = cv2.goodFeaturesToTrack(before, 60, 0.05, 4, mask=where)
    if was is None or len(was) < LEAST_POINTS:
        return None
    now, followed, _ = cv2.calcOpticalFlowPyrLK(before, after, was, was.copy(), winSize=(11, 11))
    # Points on glare and on still things are tracked too, and would outvote those that turn.
    moved = (followed.ravel() > 0) & (np.linalg.norm(now - was, axis=2).ravel() > 0.2)
    if moved.sum() < LEAST_POINTS:
        return None
    move, agreeing = cv2.estimateAffinePartial2D(was[moved], now[moved], ransacReprojThreshold=1)
    if move is None or agreeing.sum() < LEAST_POINTS:
        return None
    turn, shift = complex(*move[:, 0]), complex(*move[:, 2])
    angle = cmath.phase(turn)
    return Rotation(angle, shift / (1 - turn)) if abs(angle) > LEAST_TURN else None


def is_too_far(pose: Array) -> bool:
    return disk_radius_px(pose) < LEAST_RADIUS_PX


def is_too_far_for(bead_radius: float, pose: Array) -> bool:
    return 2 * bead_radius * disk_radius_px(pose) < LEAST_BEAD_PX


def is_too_near(pose: Array, size: tuple[int, int]) -> bool:
    """Return whether the spools would not fit in the picture, wherever the board lay."""
    ring = project(pose, _SPOOLS)
    return bool(np.ptp(ring.real) > size[0] or np.ptp(ring.imag) > size[1])


def overhang(pose: Array, size: tuple[int, int], places: Array | None = None) -> complex:
    """Return how far, and which way, the spools (or these places) overflow the picture."""
    pixels = project(pose, _SPOOLS if places is None else places)
    across, down = (
        min(along.min(), 0) + max(along.max() - end, 0)
        for along, end in zip((pixels.real, pixels.imag), size, strict=True)
    )
    return complex(across, down)
