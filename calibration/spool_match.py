"""Finding one loose spool in a small view, whatever the lamp, bare or under any marble.

Views here have one scale on every board: a marble's radius is MARBLE_PX.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import grid

MARBLE_PX = 5  # a spool's bore is then 3 pixels across
SIDE = 19  # pixels: a spool's top and the thread beside it
REACH = 6  # pixels searched each way, which is about 10 mm
WIDE = SIDE + 2 * REACH
RADII = np.abs(grid(SIDE, MARBLE_PX))
"""Each pixel's distance from the middle of a view, in marble radii."""
BEYOND_MARBLE = 1.15  # marble radii; blur carries a marble's colour this far
LEAST_COVERED, MOST_COVERED = 0.9, 1.4  # marble radii; a tilted camera sees a marble drawn out
BLACK = 0.25  # of a view's mean; in what is darker, colour is mostly noise
SHADING_PX = 7  # brightness that varies more slowly than this is the lamp's doing
# Brightness, then red against green, then blue against both. A shadow changes only the first.
_OPPONENTS = np.array([[0.6, 0.6, 0.6], [0, -1.2, 1.2], [1, -0.5, -0.5]], np.float32)


@dataclass(frozen=True, slots=True)
class SpoolMatch:
    likeness: float
    """A correlation, of which 1 is perfect."""
    shift: complex
    """In pixels, from the middle of the view."""
    pattern: int


def features(view: Picture) -> Array:
    """The view's hues and fine shading, which neither a lamp's colour nor its strength changes."""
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
        """`weights` says how much each pixel counts."""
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
        """The likeness at the shift and pattern of a match that other patterns made."""
        return float(self.likeness(cut(seen, match.shift))[0, 0, match.pattern])


def best_match(likeness: Array) -> SpoolMatch:
    row, column, pattern = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
    middle = len(likeness) // 2
    shift = complex(column - middle, row - middle)
    return SpoolMatch(float(likeness[row, column, pattern]), shift, pattern)


def cut(wide: Array, shift: complex) -> Array:
    """The SIDE-wide part of a wider view that lies at this shift from its middle."""
    margin = (len(wide) - SIDE) // 2
    top, left = margin + int(shift.imag), margin + int(shift.real)
    return wide[top : top + SIDE, left : left + SIDE].copy()


def middle_colour(colours: Array) -> Array:
    """The middle value of each channel, at a fraction of the cost of `np.median`."""
    return np.asarray(np.sort(colours, axis=0)[len(colours) // 2])
