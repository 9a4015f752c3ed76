"""Finding hands over the disk. The grain shows through a shadow, but not through a hand."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.face import Comparison, fast_quantile
from calibration.top_view import COARSE_PIXELS_PER_RADIUS, COARSE_PLACES
from pi_app.vision.locator import DiskLocator, DiskView, Placement

WINDOW = (5, 5)  # pixels over which grain is compared: about a finger's width
FAINTEST_GRAIN = 0.012  # of the light; a camera's compression can smooth away what is fainter
OTHER_HUE = 0.2  # in the log of one colour over another; the light in a shadow differs by less
HIGH_SURPRISE = 16  # in surprise: four deviations
FINGER = 4.5  # in beads' areas; unlike a bead's blur and shadow, a finger crosses the rim
FINGERTIP = 0.7  # in beads' areas, on each side of the rim
PALM = 18  # in beads' areas
# The share of a hand's area with no grain, even over paint; a shadow has far less.
LEAST_LOST = 0.12
HAND_MARGIN = 1.4  # bead radii kept clear around a hand
_RADII = np.abs(COARSE_PLACES)
_IN_VIEW, _BEYOND, _ON_DISK = _RADII < 1.13, _RADII > 1.08, _RADII < 0.97
_INNER, _WRIST = _RADII < 0.85, np.ones((7, 7), np.uint8)
_SOME = np.flatnonzero(_ON_DISK)[::11]
_HUES = np.array([[-1, 0, 1], [0, -1, 1]], np.float32)


def find_hands(
    disk: DiskLocator,
    view: DiskView,
    at: Placement,
    comparison: Comparison,
    bead_radius: float,
    *,
    reaching: bool,
) -> Array | None:
    """Return the mask of where a bead would touch a hand, or None if no hand is on the disk.

    Fingertips count only if an arm is `reaching` in, since another lamp's shading is as large.
    """
    radius_px = max(bead_radius * COARSE_PIXELS_PER_RADIUS, 2.2)
    bead_area = math.pi * radius_px**2
    lost, kept = _grain(view.markings, disk.grain(at))
    if np.count_nonzero(lost) < bead_area / 3:
        return None
    # Compare with both drawings: the kit's lacks tonight's lamp, and the learned one may be stale.
    _, kept_tonight = _grain(view.markings, disk.markings(comparison.expected))
    lost, kept = lost & ~kept_tonight, kept | kept_tonight
    foreign = (
        lost | ((_tinted(comparison) | (comparison.surprise > HIGH_SURPRISE)) & ~kept)
    ) & _IN_VIEW
    joined = cv2.medianBlur(foreign.view(np.uint8), 3)
    labels = cv2.connectedComponents(joined)[1]
    hidden = np.zeros_like(joined)
    for label in np.flatnonzero(np.bincount(labels.ravel())[1:] > FINGER * bead_area) + 1:
        piece = labels == label
        on_disk, beyond, grainless = (
            np.count_nonzero(piece & part) / bead_area for part in (_ON_DISK, _BEYOND, lost)
        )
        if reaching:
            large = on_disk > PALM or min(on_disk, beyond) > FINGERTIP
        else:  # another lamp's glare has no arm, and its shadow at the rim is narrow
            thick = cv2.morphologyEx(piece.view(np.uint8), cv2.MORPH_OPEN, _WRIST).view(bool)
            large = on_disk > PALM and (thick & ~_ON_DISK).any() and (thick & _INNER).any()
        if large and grainless > LEAST_LOST * on_disk:
            # The gaps between fingers pass for beads too.
            outline = cv2.convexHull(cv2.findNonZero(piece.view(np.uint8)))
            cv2.fillConvexPoly(hidden, outline, (1,))
            cv2.polylines(hidden, [outline], True, (1,), 2 * round(HAND_MARGIN * radius_px) + 1)
    return hidden if hidden.any() else None


def _grain(seen: Array, predicted: Array) -> tuple[Array, Array]:
    """Return masks of where the markings are lost and where they show. Plain wood is in neither."""
    shared, grain, shown = (
        cv2.GaussianBlur(each, WINDOW, 2.5)
        for each in (seen * predicted, predicted * predicted, seen * seen)
    )
    marked = (grain > FAINTEST_GRAIN**2) & _ON_DISK
    return marked & (shared < 0.3 * grain), marked & (shared > np.maximum(0.6 * grain, 0.4 * shown))


def _tinted(comparison: Comparison) -> Array:
    light = cv2.log(comparison.gain * (comparison.seen + 12) / (np.abs(comparison.expected) + 12))
    hues = (cv2.transform(light, weights[None]) for weights in _HUES)
    blue, green = (np.abs(hue - fast_quantile(hue.ravel()[_SOME])) for hue in hues)
    return np.asarray(np.maximum(blue, green) > OTHER_HUE)
