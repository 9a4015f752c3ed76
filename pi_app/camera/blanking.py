"""Blanking the room around the board, in footage that is kept."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import size_of
from calibration.top_view import project

SHOWN_REACH = 1.5
"""Times the spools' distance from the centre: enough for the corners of a square base."""
BLANK_REACH = 1.7
"""Nothing shows beyond this. The picture fades out, since an edge might be taken for an arm's."""
GREY = 110
_COARSE = 8  # the fade is smooth, so it is worked out at every eighth pixel


class Blanker:
    """A filter that blanks all but the board. It makes its mask on first use, which is rare."""

    def __init__(self, pose: Array, spools: Sequence[complex]) -> None:
        self._pose = pose.copy()
        self._reach = float(np.median(np.abs(spools)))
        self._shown: Array | None = None

    def blank(self, picture: Picture) -> Picture:
        if self._shown is None:
            self._shown = self._share_shown(size_of(picture))
        shown = cv2.resize(self._shown, size_of(picture))
        faded = cv2.multiply(picture, shown, scale=1 / 255)
        return cv2.addWeighted(faded, 1, shown, -GREY / 255, GREY, dst=faded)

    def _share_shown(self, size: tuple[int, int]) -> Array:
        """Return a small picture that is white where all is shown, and black where nothing is."""
        across, down = (np.linspace(0, side, side // _COARSE + 1) for side in size)
        places = project(np.linalg.inv(self._pose), across + 1j * down[:, None])
        shown = np.interp(np.abs(places) / self._reach, [SHOWN_REACH, BLANK_REACH], [255, 0])
        return np.dstack([shown.round().astype(np.uint8)] * 3)
