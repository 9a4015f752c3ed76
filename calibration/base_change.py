"""Finding a marble before the spools are known, by comparing views of the base."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import add_channels
from calibration.pictures import size_of
from calibration.top_view import PIXELS_PER_RADIUS, TopView, grid, soften

SIDE = 612  # pixels: spools may stand three radii out, and lean farther
STEP = 2  # every other pixel is enough to find a marble
LEAST_CHANGE = 8  # grey levels over a marble's face; clear glass gives about twice this
LEAST_SHARE = 0.35  # of the boldest spot; a marble's shadow, on the spool beside it, is fainter
_PLACES = grid(SIDE // STEP, PIXELS_PER_RADIUS / STEP)
_BASE = (np.abs(_PLACES) > 1.1) & (np.abs(_PLACES) < 3.45)


def base_of(picture: Picture, pose: Array) -> Picture:
    return TopView(pose, size_of(picture), side=SIDE).of(picture)


class BaseChange:
    """The parts of a view of the base that differ from every one of some other views."""

    def __init__(self, view: Picture, others: Iterable[Picture]) -> None:
        views = view, *others
        small = (cv2.resize(each, _PLACES.shape, interpolation=cv2.INTER_AREA) for each in views)
        self._change = new_pixels(*small)

    def boldest(self, near: Sequence[complex] = (), reach: float = 0, zoom: float = 1) -> complex:
        """Return the place of the boldest spot, anywhere or near one of these places.

        `reach` is a share of the place's distance from the centre. `zoom` is the marble's size
        against a usual one.
        """
        return complex(_PLACES.flat[self._spots(near, reach, zoom).argmax()])

    def marble(self, near: Sequence[complex] = (), reach: float = 0) -> complex | None:
        """Return the same as `boldest`, or None if that spot is too faint to be a marble."""
        least = max(LEAST_CHANGE, LEAST_SHARE * self._spots().max())
        return self.boldest(near, reach) if self._spots(near, reach).max() >= least else None

    def _spots(self, near: Sequence[complex] = (), reach: float = 0, zoom: float = 1) -> Array:
        within = [np.abs(_PLACES - place) < reach * abs(place) for place in near] or [_BASE]
        spots = soften(self._change, 1.5 * zoom) - soften(self._change, 4.5 * zoom)
        return np.asarray(spots * (_BASE & np.any(within, axis=0)))


def new_pixels(view: Picture, *others: Picture) -> Array:
    """Return how much each pixel differs from the nearest other view. Shadows count for little."""
    shown = view.astype(np.float32)
    return np.asarray(np.min([_change(shown, each.astype(np.float32)) for each in others], axis=0))


def _change(view: Picture, bare: Picture) -> Array:
    gain = np.median((bare[::8, ::8] + 4) / (view[::8, ::8] + 4), axis=(0, 1))
    view = cv2.transform(view, np.diag(gain))
    seen, both, known = (add_channels(a * b) for a, b in ((view, view), (view, bare), (bare, bare)))
    dimmed = (both / (known + 1)).clip(0.6, 1)
    unexplained, whole = (
        np.sqrt(np.abs(seen - 2 * by * both + by**2 * known)) for by in (dimmed, 1)
    )
    return np.asarray(unexplained + 0.15 * whole)
