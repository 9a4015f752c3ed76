"""Telling whether anything is moving, before the board has been learned."""

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import grey, project
from pi_app.vision.motion import find_motion, log_shades

ROWS = 120  # about; a bead is then two pixels across, and noise is averaged away
LEAST_EDGE = 0.06  # in log brightness, against the neighbours
NOISES = 9  # times the median change, which is six standard deviations of noise
LEAST_PIXELS = 3
LIGHT_CHANGE = 0.15  # in log brightness, over the whole picture
BOARD_REACH = 1.9  # disk radii; further out, people may fidget as they like


def thumbnail(picture: Picture, rows: int) -> tuple[Array, int]:
    """Return a small grey picture, and the whole factor by which it is smaller."""
    factor = max(round(len(picture) / rows), 1)
    height, width = (side // factor for side in picture.shape[:2])
    shades = grey(picture[: height * factor, : width * factor])
    return cv2.resize(shades, (width, height), interpolation=cv2.INTER_AREA), factor


class Stillness:
    def __init__(self) -> None:
        self.moved_at = 0.0
        self.movements = 0
        self.moved: Array = np.zeros((1, 1), np.uint8)
        """A small mask of what moved at the last look."""
        self.factor = 1
        """How many of the picture's pixels one of the mask's spans."""
        self._before: Array | None = None
        self._board: Array | None = None

    def restrict_to(self, pose: Array | None) -> None:
        """Watch only the board that has this pose, or the whole picture if `pose` is None."""
        self._board = None if pose is None else (self.radii(pose) < BOARD_REACH).astype(np.uint8)

    def places(self, pose: Array) -> Array:
        """Return the place on the board of each of the mask's pixels."""
        rows, columns = np.indices(self.moved.shape)
        return project(np.linalg.inv(pose), (columns + 1j * rows + 0.5 + 0.5j) * self.factor)

    def radii(self, pose: Array) -> Array:
        return np.asarray(np.abs(self.places(pose)))

    def step(self, t: float, picture: Picture) -> None:
        """Compare with the last picture in which something moved, so that slow movement adds up."""
        small, self.factor = thumbnail(picture, ROWS)
        shades = log_shades(small)
        if self._before is None:
            self._before, self.moved, self.moved_at = shades, np.zeros_like(small), t
            return
        change = shades - self._before
        self.moved = find_motion(change, LEAST_EDGE, NOISES)
        if self._board is not None:
            self.moved &= self._board
        if cv2.countNonZero(self.moved) >= LEAST_PIXELS or abs(cv2.mean(change)[0]) > LIGHT_CHANGE:
            self._before, self.moved_at = shades, t
            self.movements += 1
