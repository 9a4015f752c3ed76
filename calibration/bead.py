"""The bead's stored look, and filters for finding something of its size."""

import cv2
import numpy as np

from calibration.arrays import Array, Stored
from calibration.face import Comparison
from calibration.stored import StoredModel
from calibration.top_view import grid


class BeadLook(StoredModel):
    radius: float
    """In disk radii."""
    colours: Stored
    """A small view with the bead in its middle, highlight and all."""
    shadow: Stored
    """The share of the light that the bead's shadow takes from the wood around it."""


def disc(side: int, radius_px: float) -> Array:
    """Return a square mask with a soft-edged disc in its middle."""
    return np.clip((radius_px - np.abs(grid(side, 1))) / 1.5 + 0.5, 0, 1).astype(np.float32)


def blobs(comparison: Comparison, radius_px: float) -> Array:
    """Return how much more each bead-sized patch differs from the empty disk than its surround."""
    odd = cv2.sqrt(comparison.surprise)
    inner, outer = 2 * round(radius_px * 0.8) + 1, 2 * round(radius_px * 2.6) + 1
    return cv2.addWeighted(cv2.blur(odd, (inner, inner)), 1, cv2.blur(odd, (outer, outer)), -1.5, 0)


def subpixel_offset(scores: Array, best: int) -> float:
    """Return the offset from `best` to the top of a parabola through it and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return 0.0
    before, top, after = scores[best - 1 : best + 2].tolist()
    return float((after - before) / (2 * (2 * top - before - after) + 1e-9))
