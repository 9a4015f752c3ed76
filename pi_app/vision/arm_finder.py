"""Finds the arms in a small view of the table, by comparing it with the table as it was at rest."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.face import middle_value
from calibration.top_view import sample

SIDE, PIXELS_PER_RADIUS = 64, 13  # out to the forearm, which is then about seven pixels wide
STEADY_S = 2.0  # what stays so long is part of the table; an arm at work pauses for less
OTHER_SHADE = 0.2  # in log brightness; flicker and a dim room's noise stay under it
OTHER_HUE = 0.08  # in the log of one colour over another
SHADOW_TINT = 0.25  # so much more of that for each unit of shade, since other lamps light a shadow
SHADOW_WEIGHT = 0.4  # of what differs only as a shadow would, since a grey sleeve does so too
FILLED = 0.3  # the mean weight across an arm's width, above which an arm lies there
LEAST_LENGTH = 0.2  # disk radii of full weight; less is a marble or a beast that has been moved
SHOULDER = 6.0  # disk radii from the centre, where the lines of one person's arm meet
ARM_WIDTH = 9  # pixels
VIEWS_KEPT = 24  # three seconds' worth
MOST_ARMS = 3  # the thrower's, one that counts a marble on, and one that leans
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)  # the offset quiets noise in the dark
_SHADE_AND_HUES = np.array([[1 / 3, 1 / 3, 1 / 3], [-1, 0, 1], [1, -2, 1]], np.float32)
# Each row is a line on which an arm may lie, from one shoulder to the disk and beyond it.
_ALONG, _STEP = np.linspace(3.3, -1.8, 35, retstep=True)
_SEATS = np.repeat(np.exp(1j * np.arange(48) * math.tau / 48), 9)
_ASIDE = np.tile(np.linspace(-1, 1, 9), 48)
_LINES = _SEATS[:, None] * (_ALONG + 1j * _ASIDE[:, None] * (1 - _ALONG / SHOULDER))
_PIXELS = (_LINES * PIXELS_PER_RADIUS + (SIDE - 1) / 2 * (1 + 1j)).astype(np.complex64)


@dataclass(frozen=True, slots=True)
class ArmView:
    t: float
    colours: Array
    """Log brightness and two log ratios of colours, with any change of the lamp taken out."""
    weights: Array
    """How surely each pixel shows something that is not the table, from 0 to 1."""
    changed: Array
    """The mask of what has changed since the view before."""


@dataclass(frozen=True, slots=True)
class Arm:
    seat: complex
    """The direction of its shoulder, of length 1."""
    fingertips: complex
    clarity: float
    """How plainly its forearm shows, from 0 to 1."""
    colours: Array
    """From the fingertips outward, against the table's mean colour. NaN where it may be shadow."""


class ArmFinder:
    def __init__(self, in_picture: Array) -> None:
        """`in_picture` is the mask of the part of a view that the camera sees."""
        self.views: deque[ArmView] = deque(maxlen=VIEWS_KEPT)
        """The latest, the oldest first. Whoever has used one takes it out."""
        self._table = np.zeros((SIDE, SIDE, 3), np.float32)
        self._steady = self._table.copy()
        """Each pixel as it was when it last changed."""
        self._changed_at = np.full((SIDE, SIDE), -math.inf)
        self._in_picture = in_picture.astype(np.uint8)
        self._seen = sample(np.pad(self._in_picture, 1), _PIXELS + (1 + 1j)).astype(np.float32)
        forearm = self._seen * (np.abs(_LINES) > 1.05) * (_ALONG > 0)
        self._forearm = forearm / np.maximum(forearm.sum(1, keepdims=True), 3) / (1 - FILLED)

    def compare(self, t: float, pixels: Array) -> ArmView:
        """Compare a view with the table, and remember as the table whatever has come to stay."""
        view = _shade_and_hues(pixels)
        if not self._table.any():
            self._table[:] = self._steady[:] = view
        light = [
            middle_value(each) for each in cv2.split(view[2::5, 2::5] - self._table[2::5, 2::5])
        ]
        view = cv2.subtract(view, np.array([*light, 0]))
        changed = _weights(view, self._steady) > 0
        cv2.copyTo(view, changed.view(np.uint8), self._steady)
        self._changed_at[changed] = t
        cv2.copyTo(view, (self._changed_at < t - STEADY_S).view(np.uint8), self._table)
        self.views.append(ArmView(t, view, cv2.medianBlur(_weights(view, self._table), 3), changed))
        return self.views[-1]

    def arms(self, view: ArmView, within: Array) -> Iterator[Arm]:
        """Yield the arms that lie `within` a mask of the view, the longest and plainest first."""
        evidence = cv2.GaussianBlur(view.weights * within, (ARM_WIDTH, ARM_WIDTH), 0) - FILLED
        colours = view.colours - np.float32(cv2.mean(self._table, self._in_picture)[:3])
        for _ in range(MOST_ARMS):
            lines = sample(evidence, _PIXELS) * self._seen
            lengths = np.cumsum(lines, axis=1) * -_STEP
            clarities = np.maximum(np.einsum("ij,ij->i", lines, self._forearm), 0)
            line = (lengths.max(axis=1) * clarities**2).argmax()
            tip = lengths[line].argmax()
            if lengths[line, tip] < LEAST_LENGTH or not clarities[line]:
                return
            along = sample(colours, _PIXELS[line, None, tip::-1])[0]
            along[lines[line, tip::-1] < SHADOW_WEIGHT] = np.nan
            yield Arm(_SEATS[line], _LINES[line, tip], clarities[line], along)
            # Another arm may cross this one, so its place counts hardly at all against the next.
            ends = [(round(each.real), round(each.imag)) for each in _PIXELS[line, [0, tip]]]
            cv2.line(evidence, ends[0], ends[1], (-FILLED / 6,), ARM_WIDTH * 4 // 3)


def _shade_and_hues(pixels: Array) -> Array:
    return cv2.transform(cv2.LUT(pixels, _LOG), _SHADE_AND_HUES)


def _weights(view: Array, earlier: Array) -> Array:
    shade, warmth, pink = cv2.split(cv2.absdiff(view, earlier))
    tinted = cv2.magnitude(warmth, pink) > OTHER_HUE + SHADOW_TINT * shade
    return np.maximum(tinted, (shade > OTHER_SHADE) * np.float32(SHADOW_WEIGHT))
