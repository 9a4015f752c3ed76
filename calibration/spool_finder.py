"""Finding spools: the ring of twelve by their roundness, and then each by its look.

The fit, the search for a moved board and play all use this. Close views have one scale on every
board: a marble's radius is MARBLE_PX.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import add_channels
from calibration.pictures import size_of
from calibration.top_view import TopView, grid, sample_view, similarity, soften

MARBLE_PX = 5  # a spool's bore is then 3 pixels across
SIDE = 19  # pixels: a spool's top and the thread beside it
REACH = 6  # pixels searched each way, which is about 10 mm
WIDE = SIDE + 2 * REACH
RADII = np.abs(grid(SIDE, MARBLE_PX))
"""Each pixel's distance from the middle of a view, in marble radii."""
BEYOND_MARBLE = 1.15  # marble radii; blur carries a marble's colour this far
LEAST_COVERED, MOST_COVERED = 0.9, 1.4  # marble radii; a tilted camera sees a marble drawn out
BLACK = 0.25  # of a view's mean; in what is darker, colour is mostly noise
SHADING_PX = 7  # brightness that varies more slowly than this comes from the lighting
RING_PX = 84  # pixels to the ring's radius in the searched view, so a marble's radius is over 4
MARBLE_SHARE = 0.052  # a marble's usual radius over the ring's: 8 mm in 155
MOST_OFF_CENTRE = 0.3  # of the ring's radius; tall spools lean away from a tilted camera
OFF_HOUR = 0.08  # of the ring's radius, by which a loose spool may stand off its hour
FAINTEST_EDGE = 0.03  # change in log brightness to a pixel; grain is fainter
HOURS = np.exp(-1j * math.tau * np.arange(1, 13) / 12)
"""From 1 to 12, counterclockwise as the game has them."""
# Brightness, then red against green, then blue against both. A shadow changes only the first.
_OPPONENTS = np.array([[0.6, 0.6, 0.6], [0, -1.2, 1.2], [1, -0.5, -0.5]], np.float32)


@dataclass(frozen=True, slots=True)
class SpoolMatch:
    likeness: float
    """A correlation, of which 1 is perfect."""
    shift: complex
    """In pixels, from the middle of the view."""
    pattern: int


def find_ring(
    picture: Picture, pose: Array, circles: Iterable[float], through: Sequence[complex] = ()
) -> Array:
    """Return the twelve roundest things in a ring, counterclockwise, with the topmost last.

    The ring's radius is one of `circles`, and it has a spool near each place in `through`.
    """
    rings = (_best_ring(picture, pose, circle, through) for circle in circles)
    return max(rings, key=lambda ring: ring[0])[1]


def _best_ring(
    picture: Picture, pose: Array, circle: float, through: Sequence[complex]
) -> tuple[float, Array]:
    """Return the score and the twelve places of the best ring of this radius."""
    scale, side = RING_PX / circle, 2 * round(RING_PX * (1 + MOST_OFF_CENTRE + OFF_HOUR))
    view = TopView(pose, size_of(picture), side=side, pixels_per_radius=scale).of(picture)
    places, slack = grid(side, scale), round(OFF_HOUR * RING_PX)
    roundness = _roundness(view) * (np.abs(places) > 1.1)
    nearby = soften(cv2.dilate(roundness, np.ones((slack, slack), np.uint8)), 1.5)
    centres = grid(21, 10 / (MOST_OFF_CENTRE * circle)).reshape(-1, 1, 1)
    twelves = -1j * circle * np.exp(1j * np.radians(np.arange(-15, 15, 2.5)))[:, None]
    rings = (centres + twelves * HOURS).reshape(-1, len(HOURS))
    scores = sample_view(nearby, rings, scale).mean(axis=1)
    for place in through:
        scores -= np.abs(rings - place).min(axis=1) > 2 * OFF_HOUR * circle
    near = (np.abs(places - hour) < OFF_HOUR * circle for hour in rings[scores.argmax()])
    return float(scores.max()), np.array([places[at][roundness[at].argmax()] for at in near])


def _roundness(view: Picture) -> Array:
    """Score each pixel by how well the edges near it run round it, as a bore's and a top's do."""
    logs = cv2.log(view.astype(np.float32) + 16)
    right, down = (cv2.Sobel(logs, -1, *way, ksize=1, scale=0.5) for way in ((1, 0), (0, 1)))
    # Each edge is taken at twice its angle, so that dark to light counts as light to dark does.
    real, imaginary, bold = (
        add_channels(part)
        for part in (right * right - down * down, 2 * right * down, right * right + down * down)
    )
    bold = bold + 3 * FAINTEST_EDGE**2
    reach = 1.5 * MARBLE_SHARE * RING_PX
    around = grid(2 * math.ceil(reach) + 1, 1)
    weights = (reach - np.abs(around)).clip(0, 1) * (around != 0) / (np.abs(around) + 1)
    kernel = (np.exp(2j * np.angle(around)) * weights / weights.sum()).astype(np.complex64)
    across: Array = cv2.filter2D(real / bold, -1, kernel.real.copy())
    return np.asarray(across + cv2.filter2D(imaginary / bold, -1, kernel.imag.copy()))


def close_view(
    picture: Picture, pose: Array, middle: complex, marble_radius: float, reach: int = REACH
) -> Picture:
    """Return the view about a place, with `reach` pixels to spare on each side."""
    side = SIDE + 2 * reach
    step = marble_radius / MARBLE_PX / 2  # sampled twice as finely and then shrunk, to lessen noise
    corner = middle - (side - 0.5) * step * (1 + 1j)
    warp = pose @ similarity(step, corner)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpPerspective(
        picture, warp, (2 * side, 2 * side), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    small = cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small.astype(np.float32), (3, 3), 0.5)


def features(view: Picture) -> Array:
    """Return the view's hues and fine shading, which a lamp's colour and strength do not change."""
    blue, green, red, _ = (1 / (mean + 1) for mean in cv2.mean(view))
    gains = np.array([[blue, 0, 0, BLACK], [0, green, 0, BLACK], [0, 0, red, BLACK]])
    seen = cv2.transform(cv2.log(cv2.transform(view, gains)), _OPPONENTS)
    shade = np.ascontiguousarray(seen[..., 0])
    # The edge of a hard shadow must not outweigh all the rest.
    seen[..., 0] = 0.6 * np.tanh(2.5 * (shade - cv2.blur(shade, (SHADING_PX, SHADING_PX))))
    return seen


class Patterns:
    """Some SIDE-wide views of one spool, to be correlated with a picture at every shift."""

    def __init__(self, views: list[Picture], weights: Array) -> None:
        """Prepare the views. `weights` says how much each pixel counts."""
        share = (weights / weights.sum()).astype(np.float32)[..., None]
        self._weights = np.repeat(share, 3)
        columns = []
        for seen in map(features, views):
            pattern = seen - (seen * share).sum(axis=(0, 1))
            columns.append(pattern * share / np.sqrt((pattern**2 * share).sum() + 1e-6))
        columns += [share * channel for channel in np.eye(3)]
        self._columns = np.array(columns, np.float32).reshape(len(columns), -1).T.copy()

    def likeness(self, seen: Array) -> Array:
        """Correlate with these features, giving rows x columns of shifts x patterns."""
        shifts = len(seen) - SIDE + 1
        # This is `sliding_window_view` without its checks, which take longer than a small search.
        shape, strides = (shifts, shifts, SIDE, SIDE, 3), (*seen.strides[:2], *seen.strides)
        windows = np.ndarray(shape, seen.dtype, seen, strides=strides).reshape(shifts**2, -1)
        sums, power = windows @ self._columns, (windows * windows) @ self._weights
        spread = np.sqrt(np.maximum(power - (sums[:, -3:] ** 2).sum(axis=1), 1e-4))
        return np.asarray(sums[:, :-3] / spread[:, None]).reshape(shifts, shifts, -1)

    def at(self, seen: Array, match: SpoolMatch) -> float:
        """Return the likeness at the shift and pattern index of a match made by other patterns."""
        return float(self.likeness(cut(seen, match.shift))[0, 0, match.pattern])


def best_match(likeness: Array) -> SpoolMatch:
    row, column, pattern = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
    middle = len(likeness) // 2
    shift = complex(column - middle, row - middle)
    return SpoolMatch(float(likeness[row, column, pattern]), shift, pattern)


def cut(wide: Array, shift: complex) -> Array:
    """Return the SIDE-wide part of a wider view that lies at this shift from its middle."""
    margin = (len(wide) - SIDE) // 2
    top, left = margin + int(shift.imag), margin + int(shift.real)
    return wide[top : top + SIDE, left : left + SIDE].copy()


def median_colour(colours: Array) -> Array:
    """Return the middle value of each channel, at a fraction of the cost of `np.median`."""
    return np.asarray(np.sort(colours, axis=0)[len(colours) // 2])
