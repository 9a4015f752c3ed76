"""Blanking the room around the board, in footage that is kept."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import size_of
from calibration.top_view import project

SHOWN = 1.5
"""Times the spools' distance from the centre: enough for the corners of a square base."""
BLANK = 1.7
"""Nothing shows beyond this. The picture fades out, since an edge might be taken for an arm's."""
GREY = 110
_COARSE = 8  # the fade is smooth, so it is worked out at every eighth pixel


class Blanker:
    """Blanks all but one board. It costs nothing until it is used, since few calls are kept."""

    def __init__(self, pose: Array, spools: Sequence[complex]) -> None:
        self._pose = pose.copy()
        self._reach = float(np.median(np.abs(spools)))
        self._shown: Array | None = None

    def blank(self, picture: Picture) -> Picture:
        if self._shown is None:
            self._shown = self._share_shown(size_of(picture))
        return cv2.blendLinear(picture, np.full_like(picture, GREY), self._shown, 1 - self._shown)

    def _share_shown(self, size: tuple[int, int]) -> Array:
        across, down = (np.linspace(0, side, side // _COARSE + 1) for side in size)
        places = project(np.linalg.inv(self._pose), across + 1j * down[:, None])
        shown = np.interp(np.abs(places) / self._reach, [SHOWN, BLANK], [1, 0])
        return cv2.resize(shown.astype(np.float32), size)
