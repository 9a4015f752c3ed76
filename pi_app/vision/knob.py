"""Finding the shadow of a knob on the axle, which under another lamp can look like a bead."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.face import Comparison
from calibration.top_view import COARSE_PIXELS_PER_RADIUS, COARSE_PLACES, COARSE_SIDE, grey

REACH = 0.55  # disk radii: the shadow of a 30 mm knob, under a lamp 30 degrees above the table
KNOB = 0.13  # disk radii; its shadow begins within this of the centre
WIDEST = np.ones((15, 15), np.uint8)  # pixels; a wider shadow is a head's, and passes for light
SHADED = 0.75  # of the light beside it
LEAST_AREA = 2.0  # in beads' areas; a dark bead by the axle covers 1.6, with its own shadow

_EDGE = COARSE_SIDE // 2 - round(REACH * COARSE_PIXELS_PER_RADIUS)
_MIDDLE = np.s_[_EDGE:-_EDGE, _EDGE:-_EDGE]
_AT_KNOB = np.abs(COARSE_PLACES)[_MIDDLE] < KNOB


def knob_shadow(comparison: Comparison, bead_radius: float) -> Array | None:
    """Return the mask of a narrow shadow that runs out from the centre and was not in the kit."""
    seen, in_kit = (
        grey(comparison.seen[_MIDDLE]),
        grey(comparison.expected[_MIDDLE] / comparison.gain[_MIDDLE]),
    )
    shaded = _darker_than_around(seen) & _darker_than_around(seen / (np.abs(in_kit) + 2))
    if not shaded[_AT_KNOB].any():
        return None
    _, labels = cv2.connectedComponents(shaded.view(np.uint8), connectivity=4)
    shadow = np.isin(labels, labels[shaded & _AT_KNOB])
    bead_area = math.pi * (bead_radius * COARSE_PIXELS_PER_RADIUS) ** 2
    if np.count_nonzero(shadow) < LEAST_AREA * bead_area:
        return None
    mask = np.zeros(comparison.trust.shape, np.uint8)
    mask[_MIDDLE] = cv2.dilate(shadow.view(np.uint8), np.ones((3, 3), np.uint8))
    return mask


def _darker_than_around(shades: Array) -> Array:
    return np.asarray(shades < SHADED * cv2.morphologyEx(shades, cv2.MORPH_CLOSE, WIDEST))
