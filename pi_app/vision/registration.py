"""Placing the disk in a view to a fraction of a pixel, by its own markings."""

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.bead import subpixel_offset
from calibration.face import fast_quantile
from calibration.top_view import COARSE_PIXELS_PER_RADIUS, COARSE_PLACES

REACH = 5  # coarse pixels searched for the centre: a ninth of the radius, or over a centimetre
_INSIDE = np.flatnonzero(np.abs(COARSE_PLACES) < 0.96)  # the rim's shadow moves with the lamp
# Three points would understate the slope of a fine line, and each step would overshoot.
_SLOPE = np.array([[1, -8, 0, 8, -1]], np.float32) / 12 * COARSE_PIXELS_PER_RADIUS
_X, _Y = (part.ravel()[_INSIDE] for part in (COARSE_PLACES.real, COARSE_PLACES.imag))


def contrast(shades: Array) -> Array:
    """Return the markings of a coarse grey view, with the lighting taken out."""
    own, around = cv2.GaussianBlur(shades, (3, 3), 0), cv2.GaussianBlur(shades, (7, 7), 3)
    return np.asarray((own - around) / (own + around + 8) * 2)


def misplacement(seen: Array, drawn: Array) -> tuple[complex, float, float, float]:
    """Take one Gauss-Newton step from the markings as drawn to those seen.

    Return the shift in disk radii, the turn, the growth, and how alike the two are, from -1 to 1.
    """
    right, down = (cv2.filter2D(drawn, -1, way).ravel()[_INSIDE] for way in (_SLOPE, _SLOPE.T))
    shown, predicted = seen.ravel()[_INSIDE], drawn.ravel()[_INSIDE]
    # The last term lets the markings be fainter or bolder than they were in the kit.
    slopes = np.array([right, down, _X * down - _Y * right, _X * right + _Y * down, predicted])
    error = shown - predicted
    squared = error * error
    trusted = slopes / (1 + squared / (9 * fast_quantile(squared[::7], 0.6) + 1e-5))
    normal = trusted @ slopes.T
    x, y, turn, growth, _ = np.linalg.solve(
        normal + np.diag(0.01 * normal.diagonal() + 1e-6), trusted @ error
    )
    likeness = shown @ predicted / (np.sqrt((shown @ shown) * (predicted @ predicted)) + 1e-9)
    return -complex(x, y), -float(turn), -float(growth), float(likeness)


def ring_centre(seen: Array, rings: Array) -> complex:
    """Find the centre with no angle known. `rings` are the markings averaged over a turn."""
    inside = rings * (np.abs(COARSE_PLACES) < 1.02)
    likeness = cv2.matchTemplate(seen, inside[REACH:-REACH, REACH:-REACH], cv2.TM_CCORR)
    _, _, _, (x, y) = cv2.minMaxLoc(likeness)
    found = complex(x + subpixel_offset(likeness[y], x), y + subpixel_offset(likeness[:, x], y))
    return (found - REACH * (1 + 1j)) / COARSE_PIXELS_PER_RADIUS
