"""Whether pictures are fit to learn from: bright enough, sharp, and free of glare."""

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.top_view import project, ring_places, sample, soften

DARKEST = 50  # grey levels that the brightest twentieth must reach; a lit board gives over 150
FAINTEST_EDGE = 1.5  # grey levels to a pixel; noise stays well below, a board's edges well above
# A share of the picture's height: 2.3 pixels in 576, at which a bead's edge blurs into its middle.
MOST_BLUR = 0.004
BURNT = 245  # grey levels
MOST_GLARE = 0.04  # of the ring of numbers; that is half a pocket, which is enough to hide a bead
_NUMBERS = ring_places(np.linspace(0.6, 0.95, 10), 120)


def is_dark(shades: Array) -> bool:
    return float(np.percentile(shades[::4, ::4], 95)) < DARKEST


def is_blurred(shades: Array) -> bool:
    blur = blur_in_pixels(shades)
    return blur is None or blur > MOST_BLUR * len(shades)


def blur_in_pixels(shades: Array) -> float | None:
    """Estimate the blur from how much a further blur flattens the steepest edges.

    An edge's steepness is inversely proportional to its total blur, whatever its contrast. Return
    None if the picture has no edge.
    """

    def steepest(sigma: float) -> float:
        smooth = soften(shades.astype(np.float32), sigma)
        slopes = cv2.magnitude(*(cv2.Sobel(smooth, -1, dx, 1 - dx) for dx in (0, 1))) / 8
        return float(np.percentile(np.asarray(slopes, np.float32), 99.8))

    slight, more = 1.5, 3.0
    before, after = steepest(slight), steepest(more)
    if after < FAINTEST_EDGE:
        return None
    ratio = max((before / after) ** 2, 1.01)
    return float(np.sqrt(max((more**2 - ratio * slight**2) / (ratio - 1), 0)))


def has_glare(spin: list[Array], pose: Array) -> bool:
    """Return whether too much of the ring of numbers is burnt white in every frame of a spin."""
    darkest = np.min([sample(shades, project(pose, _NUMBERS)) for shades in spin], axis=0)
    return bool((darkest >= BURNT).mean() > MOST_GLARE)
