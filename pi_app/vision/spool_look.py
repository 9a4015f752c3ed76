"""How one spool looked for the kit, bare and under each marble."""

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.spool_finder import (
    LEAST_COVERED,
    MARBLE_PX,
    MOST_COVERED,
    RADII,
    Patterns,
    median_colour,
)
from calibration.top_view import grey

BORE_SHOWS = 1.0  # marble radii; the bore lies within this, though the marble leans off it
SAME_COLOUR = 0.2  # of its brightness, by which a finger varies along its length
FINGER_SHARE = 0.3  # of the ring beyond a marble, at most


class SpoolLook:
    """How one spool looked for the kit. Pattern 0 is the bare spool, and the rest bear marbles."""

    def __init__(
        self, bare: Picture, seated: Picture, faces: list[Picture], lit: float, weights: Array
    ) -> None:
        """Make the patterns of a spool that gets `lit` times the light of spool 12.

        Each of `faces` is a marble's colour, or a view filled with it, as lit on spool 12.
        """
        cover = _cover(bare, seated)
        self.lit, self._bare, self._cover, self._weights = lit, bare, cover, weights
        views = self._views(faces)
        self._around = (weights > 0) & (cover < 0.3) & (RADII > 1)
        self._beyond = (weights > 0) & (RADII > MOST_COVERED)
        self.whole = Patterns(views, weights)
        self.setting = Patterns(views, self._around)
        hollows = _hollows(bare) * (RADII < BORE_SHOWS)
        self._bore = hollows > 0.6 * hollows.max()
        self._bore_depth = float(hollows.max()) + 1e-6

    def with_marbles(self, faces: list[Picture]) -> Patterns:
        """Return the patterns of the spool bare, and then under each of these marbles."""
        return Patterns(self._views(faces), self._weights)

    def _views(self, faces: list[Picture]) -> list[Picture]:
        bare, cover = self._bare, self._cover[..., None]
        return [bare, *(bare + cover * (self.lit * face - bare) for face in faces)]

    def bore(self, view: Picture) -> float:
        """Return how dark the bore shows, as a share of what it was for the kit."""
        return float(_hollows(view)[self._bore].max(initial=0)) / self._bore_depth

    def relit(self, view: Picture) -> Picture:
        """Return the view in the kit's light, going by the spool round the marble."""
        light = median_colour((view[self._around] + 4) / (self._bare[self._around] + 4))
        return np.asarray(view / light)

    def spread(self, view: Picture) -> float:
        """Return the share of the ring beyond a marble that has its colour, as under a finger."""
        ring, bare = view[self._beyond], self._bare[self._beyond]
        colour = median_colour(view[RADII < LEAST_COVERED])
        gains = (ring.sum(axis=1) + 1) / (bare.sum(axis=1) + 1)
        # Beyond a shadow's edge the ring may be brighter, but over more of it than a finger fills.
        brightest = np.sort(gains)[::-1][int(FINGER_SHARE * len(gains)) :].max(initial=1)
        relit = bare * np.minimum(gains, brightest)[:, None]
        from_marble, from_bare = (np.abs(ring - each).sum(axis=1) for each in (colour, relit))
        slack = SAME_COLOUR * colour.sum()
        taken = (from_marble < slack) & (2 * from_marble + slack / 2 < from_bare)
        return float(taken.sum() / max(len(ring), 1))


def _hollows(view: Picture) -> Array:
    """Return how much darker each pixel is than all sides of it. A shadow's edge scores 0."""
    square = np.ones((MARBLE_PX, MARBLE_PX), np.uint8)
    return cv2.morphologyEx(np.log(grey(view) + 2), cv2.MORPH_BLACKHAT, square)


def _cover(bare: Picture, seated: Picture) -> Array:
    """Return how much of each pixel a marble covers."""
    change = np.linalg.norm(seated - bare, axis=2)
    changed = change / (np.median(change[RADII < LEAST_COVERED]) + 1)
    least = ((LEAST_COVERED - RADII) * MARBLE_PX).clip(0, 1)
    most = ((MOST_COVERED - RADII) * MARBLE_PX).clip(0, 1)
    return np.asarray(changed.clip(least, most), np.float32)
