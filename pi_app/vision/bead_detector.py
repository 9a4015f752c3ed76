"""Scoring every place in a coarse view for how much likelier the bead is there than the wood.

The bead is recognised by its size and the spread of its colours. The positions of its highlight and
shadow are not used, since another lamp moves them.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.bead import BeadLook, disc, subpixel_offset
from calibration.face import Comparison, add_channels, as_colour, shrink
from calibration.top_view import COARSE, COARSE_PIXELS_PER_RADIUS, PIXELS_PER_RADIUS, grid

MOST_ODDS = 5.0  # in log odds for one pixel, so that a glint cannot outweigh a whole bead
LEAST_ODDS = -2.5  # a highlight, or the hole in a drilled bead, is of no colour that was learned
LEAST_COVER = 0.6  # of a pixel within the bead's outline
LEAST_SPREAD = np.array([28.0, 3.6, 3.6], np.float32)  # grey levels along each of _AXES
SOFTNESS = 0.55  # pixels of blur; errors in the drawn wood are finer than a bead, and average out
NEIGHBOURHOOD = (29, 29)  # pixels over which noise is measured; a bead is too small a part to count
CELL = 4  # pixels over which the wood's edges are summed
CLUTTERED = 1.5  # half the squared deviations, around a bead; its own shadow makes less
CORE = 0.87  # of the bead's radius; its outermost pixels are partly wood
PLAIN_WOOD = -0.5  # the best that bare wood scores in a picture where nothing is amiss
# Strengths that are perhaps, likely and surely the bead.
FAINT_STRENGTH, LIKELY_STRENGTH, SURE_STRENGTH = 0.55, 1.4, 2.0
PEAKS = 4  # the last is taken to show how well bare wood can score in this picture
LEARNING_RATE = 0.05
# Brightness, red against blue, and green against both. Shading errs mostly in the first.
_AXES = np.array([[1, 1, 1], [-1, 0, 1], [-1, 2, -1]], np.float32)
_AXES /= np.linalg.norm(_AXES, axis=1, keepdims=True)
_MEAN = np.full((1, 3), 1 / 3, np.float32)


@dataclass(frozen=True, slots=True)
class Peak:
    place: complex
    """In the view."""
    strength: float
    """Its mean log odds, less bare wood's best. A bold bead has 4, and a glint under 1."""
    expected_strength: float
    """The strength that the bead would have here, in this picture's blur and noise."""


class BeadScores:
    """How like the bead each place of one view is."""

    def __init__(
        self, odds: Array, expected_strength: Array, visible: Array, radius_px: float
    ) -> None:
        self.visible, self.odds = visible, odds
        """The mean log odds over a bead at each pixel."""
        self._middle = (len(odds) - 1) / 2 * (1 + 1j)
        left, found = odds.copy(), []
        for _ in range(PEAKS):
            _, best, _, pixel = cv2.minMaxLoc(left, visible)
            cv2.circle(left, pixel, round(3 * radius_px), (LEAST_ODDS,), -1)
            found.append((best, pixel))
        self._clutter = max(found[-1][0], PLAIN_WOOD)
        self.expected_strength = expected_strength - self._clutter
        """The strength that a bead would have at each pixel."""
        self.peaks = [
            self._peak(x, y)
            for best, (x, y) in found
            # A peak that goes on rising beyond the mask belongs to a marble or a hand.
            if self._clutter < best >= odds[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].max()
        ]
        """Strongest first."""

    def strengths(self, mask: Array) -> Array:
        return np.asarray(self.odds[mask] - self._clutter)

    def near(self, place: complex) -> Peak | None:
        """Return the best peak within a pixel of a place, or None if that place is hidden."""
        pixel = place * COARSE_PIXELS_PER_RADIUS + self._middle
        x, y = (min(max(round(part), 1), len(self.odds) - 2) for part in (pixel.real, pixel.imag))
        if not self.visible[y, x]:
            return None
        row, column = divmod(int(self.odds[y - 1 : y + 2, x - 1 : x + 2].argmax()), 3)
        return self._peak(x + column - 1, y + row - 1)

    def _peak(self, x: int, y: int) -> Peak:
        between = (subpixel_offset(self.odds[y], x), subpixel_offset(self.odds[:, x], y))
        right, down = (min(max(part, -0.5), 0.5) for part in between)
        place = (complex(x + right, y + down) - self._middle) / COARSE_PIXELS_PER_RADIUS
        return Peak(
            place, float(self.odds[y, x]) - self._clutter, float(self.expected_strength[y, x])
        )


class BeadDetector:
    def __init__(self, look: BeadLook) -> None:
        self._look = look
        self.radius_px = max(look.radius * COARSE_PIXELS_PER_RADIUS, 1.8)
        cover = disc(2 * math.ceil(self.radius_px) + 1, CORE * self.radius_px)
        self._kernel = cover / cover.sum()
        self._near, self._far = (2 * round(self.radius_px * radii) + 1 for radii in (1.9, 3.1))
        self.reset()

    def reset(self) -> None:
        """Go back to the bead as the kit showed it."""
        colours = cv2.blur(self._look.colours.astype(np.float32), (COARSE, COARSE))
        inside = np.abs(grid(len(colours))) < self._look.radius - 0.5 / PIXELS_PER_RADIUS
        shown = colours[inside] @ _AXES.T
        self._colour, self._variance = shown.mean(axis=0), shown.var(axis=0)

    @property
    def colour(self) -> Array:
        """Its mean blue, green and red, in the kit's light."""
        return np.asarray(self._colour @ _AXES)

    def learn(self, comparison: Comparison, place: complex) -> None:
        """Refine the bead's colours from a sharp view in which it surely lies at this place."""
        apart = np.abs(grid(len(comparison.seen), COARSE_PIXELS_PER_RADIUS) - place)
        inside = apart < (self.radius_px - 0.25) / COARSE_PIXELS_PER_RADIUS
        shown = (comparison.seen[inside] / comparison.gain[inside]) @ _AXES.T
        self._variance += LEARNING_RATE * (shown.var(axis=0) - self._variance)
        self._colour += LEARNING_RATE * (shown.mean(axis=0) - self._colour)

    def score(
        self,
        comparison: Comparison,
        visible: Array,
        streak: float = 0,
        handicap: Array | float = 0.0,
        defocus: float = 0,
    ) -> BeadScores:
        """Score every place in the mask `visible` for how like the bead it is.

        `streak` is how far the bead moves while the shutter is open, in disk radii. `handicap` is
        taken off the odds.
        """
        seen, wood = (
            cv2.transform(view / comparison.gain, _AXES)
            for view in (comparison.seen, comparison.expected)
        )
        soft_wood = cv2.GaussianBlur(wood, (3, 3), SOFTNESS)
        difference = cv2.GaussianBlur(seen, (3, 3), SOFTNESS) - soft_wood
        of_wood, as_wood = _wood_errors(difference * difference, wood, visible)

        cover = 1 / math.hypot(1, streak / (2 * self._look.radius))
        cover /= 1 + (defocus / self.radius_px) ** 2
        spread = (self._variance / 2 + LEAST_SPREAD**2) * cover**2
        of_bead = _plus(of_wood, spread)
        to_bead = _plus(soft_wood, -self._colour)
        weighted = to_bead / of_bead
        along, whole = add_channels(weighted * difference), add_channels(weighted * to_bead)
        share = np.clip(-along / (whole + 1e-3), LEAST_COVER * cover, 1.15)
        as_bead = (
            add_channels(difference * difference / of_bead) + share * (2 * along + share * whole)
        ) / 2
        wider = cv2.log(cv2.transform(of_bead / of_wood, _MEAN)) / 2
        # Cap the evidence against wood: beyond that, the rival to the bead is some other object.
        odds = np.maximum(np.minimum(as_wood - wider, MOST_ODDS) - 1.3 * as_bead, LEAST_ODDS)
        expected_strength = add_channels(to_bead * to_bead / of_wood) * (cover**2 / 2) - wider
        return BeadScores(
            cv2.filter2D(odds, -1, self._kernel) - self._clutter(as_wood) - handicap,
            cv2.filter2D(np.minimum(expected_strength, MOST_ODDS), -1, self._kernel) - handicap,
            visible,
            self.radius_px,
        )

    def _clutter(self, as_wood: Array) -> Array:
        """Return a penalty for places without plain wood around them, such as a fingernail."""
        strange = np.minimum(as_wood, MOST_ODDS)
        near, far = (
            cv2.boxFilter(strange, -1, (side, side), normalize=False)
            for side in (self._near, self._far)
        )
        around = (far - near) / (self._far**2 - self._near**2)
        return np.asarray(1.5 * np.maximum(around - CLUTTERED, 0))


def _wood_errors(squared: Array, wood: Array, visible: Array) -> tuple[Array, Array]:
    """Return the variance of bare wood in this picture, and half the squared deviations.

    The variance has a floor, and grows at the wood's edges and where nearby errors are large.
    """
    detail = wood - cv2.GaussianBlur(wood, (5, 5), 2)
    edges = cv2.GaussianBlur(shrink(detail * detail, CELL), (3, 3), 1.5)
    within = np.s_[CELL // 2 :: CELL, CELL // 2 :: CELL]
    errors, bold = (each[visible[within] > 0] for each in (squared[within], edges))
    if len(bold) > 20:
        order = np.argsort(bold[:, 0])
        plain, marked = order[: len(order) // 2], order[-len(order) // 4 :]
        floors = np.sort(errors[plain], axis=0)[int(0.85 * len(plain))] * 1.5 + 1.5
        slopes = np.sort(errors[marked] / (bold[marked] + 1), axis=0)[int(0.8 * len(marked))]
    else:
        floors = slopes = np.ones(3)
    by_cell = cv2.transform(edges, np.column_stack([np.diag(0.8 * slopes + 0.004), floors]))
    variance = cv2.resize(by_cell, visible.shape)
    deviations = add_channels(squared / variance)
    local = np.maximum(2 * cv2.blur(np.minimum(deviations, 9), NEIGHBOURHOOD), 1)
    return variance * as_colour(local), deviations / (2 * local)


def _plus(picture: Array, colour: Array) -> Array:
    """Add a colour to every pixel, several times faster than numpy's broadcasting does."""
    return cv2.transform(picture, np.column_stack([np.eye(3), colour]))
