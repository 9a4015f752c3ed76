"""A first guess at the disk in the spin: an ellipse round the pixels that keep changing."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.face import fast_quantile
from calibration.top_view import similarity, soften

MAP_ROWS = 120  # on the picture's shorter side; a disk is then 35 pixels across or more
MAP_FRAMES = 48  # enough for a median; more only cost time and memory
LEAST_CHANGE = 1.0  # grey levels between frames; less is compression and noise
LEAST_TURNING = 6  # frames
LEAST_AREA = 100  # pixels of a map
MARKED_SHARE = 0.3  # of the change in the busiest places


@dataclass(frozen=True)
class Outline:
    pose: Array
    """The ellipse's pose, in the frames' pixels."""
    turning: Array
    """For each frame, whether anything moves in it."""
    changing: Array
    """The pixels that keep changing, as complex numbers."""
    cut_off: bool
    """Whether the ellipse's shape runs into the picture's edge."""


def enlarge(factor: float) -> Array:
    """Return the homography from a picture's pixels to those of one `factor` times as wide."""
    return similarity(factor, (factor - 1) / 2 * (1 + 1j))


def outlines(frames: list[Array]) -> list[Outline]:
    """Guess the disk's outline from grey frames, likeliest first. Empty if nothing turns."""
    scale = MAP_ROWS / min(frames[0].shape)

    def change(now: Array, other: Array) -> Array:
        apart = cv2.absdiff(now, other)
        small = cv2.resize(apart, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        usual = fast_quantile(small[::4, ::4])
        return cv2.subtract(small, np.full_like(small, usual))  # flicker and noise

    changes = [change(*pair) for pair in zip(frames, frames[1:] + frames[-2:-1], strict=True)]
    busy = np.array([np.maximum(each, LEAST_CHANGE).mean() - LEAST_CHANGE for each in changes])
    turning = busy > 0.25 * np.percentile(busy, 70)
    moving = np.flatnonzero(turning)
    if len(moving) < LEAST_TURNING:
        return []

    def lasting() -> Array:
        """Map the median change, which leaves out a passing hand but not grain or numerals."""
        some = moving[:: len(moving) // MAP_FRAMES + 1]
        return np.median([soften(changes[i].astype(np.float32), 1.5) for i in some], axis=0)

    def swept() -> Array:
        """Map the greatest change after the hand has gone, for a disk with few marks."""
        coasting = moving[len(moving) // 4 :]
        most = np.zeros_like(changes[0])
        for i in coasting:
            np.maximum(most, changes[i], out=most)
        return soften(most.astype(np.float32), 1.0)

    guesses = []
    for measure in (lasting, swept):
        if (found := _ellipse(measure())) is not None:
            pose, changing, cut_off = found
            changing = (changing + 0.5 + 0.5j) / scale
            guesses.append(Outline(enlarge(1 / scale) @ pose, turning, changing, cut_off))
    return guesses


def _ellipse(change: Array) -> tuple[Array, Array, bool] | None:
    """Return the largest changing shape's pose, all changing pixels, and whether it is cut off."""
    if change.max() < LEAST_CHANGE:
        return None
    marked = (change > MARKED_SHARE * np.percentile(change, 99)).astype(np.uint8)
    joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    shapes, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    hull = max((cv2.convexHull(shape) for shape in shapes), key=cv2.contourArea)
    moments = cv2.moments(hull)
    if moments["m00"] < LEAST_AREA:
        return None
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    lengths, axes = np.linalg.eigh(spread / moments["m00"])
    pose = np.eye(3)
    pose[:2, :2] = axes @ np.diag(2 * np.sqrt(lengths)) @ axes.T
    pose[:2, 2] = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    rows, columns = np.nonzero(marked)
    left, top, width, height = cv2.boundingRect(hull)
    room = min(left, top, change.shape[1] - left - width, change.shape[0] - top - height)
    return pose, columns + 1j * rows, room == 0
