"""Finding the arms in a small view of the table, by comparing it with the table at rest."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import circle, grid, project, sample

SIDE, PIXELS_PER_RADIUS = 64, 13  # out to the forearm, which is then about seven pixels wide
BASE_FROM, NEAR_TO = 1.12, 1.35  # disk radii; an arm at the disk must cross the ring between
STEADY_S = 2.0  # what stays so long is part of the table; an arm at work pauses for less
OTHER_SHADE = 0.2  # in log brightness; flicker and a dim room's noise stay under it
OTHER_HUE = 0.08  # in the log of one colour over another
NOISES = 4.5  # times the span of the middle quarter of the hues' changes: three deviations
SHADOW_TINT = 0.25  # hue change allowed per unit of shade, since other lamps tint a shadow
SHADOW_WEIGHT = 0.4  # for a pixel that differs only in shade: a shadow, or a grey sleeve
FILLED = 0.3  # the mean weight across an arm's width, above which an arm lies there
LEAST_LENGTH = 0.2  # disk radii of full weight; less is a marble or a beast that has been moved
ARM_PIXELS = 6  # pixels that change when an arm moves; a third of them may be just beyond the rim
SHOULDER = 6.0  # disk radii from the centre, where the lines of one person's arm meet
ARM_WIDTH = 9  # pixels
VIEWS_KEPT = 24  # three seconds' worth
MOST_ARMS = 3  # the thrower's, one that moves a marble, and one that leans on the table
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)  # the offset quiets noise in the dark
_SHADE_AND_HUES = np.array([[1 / 3, 1 / 3, 1 / 3], [-1, 0, 1], [1, -2, 1]], np.float32)
_PLACES = grid(SIDE, PIXELS_PER_RADIUS)
_BASE = (np.abs(_PLACES) > BASE_FROM).view(np.uint8)
_NEAR = _BASE & (np.abs(_PLACES) < NEAR_TO)
_RIM = circle(36)
_RIM_PIXELS = 1.3 * PIXELS_PER_RADIUS * _RIM[None] + (SIDE - 1) / 2 * (1 + 1j)
_WRIST = np.ones((3, 3), np.uint8)  # a marble is narrower
# Each row is a line on which an arm may lie, from one shoulder to the disk and beyond it.
_ALONG, _STEP = np.linspace(3.2, -1.8, 26, retstep=True)
_RUNNING_SUM = np.triu(np.full((len(_ALONG),) * 2, -_STEP, np.float32))
_SEATS = np.repeat(circle(36), 9)
_ASIDE = np.tile(np.linspace(-1.3, 1.3, 9), 36)
_LINES = _SEATS[:, None] * (_ALONG + 1j * _ASIDE[:, None] * (1 - _ALONG / SHOULDER))
_PIXELS = (_LINES * PIXELS_PER_RADIUS + (SIDE - 1) / 2 * (1 + 1j)).astype(np.complex64)


@dataclass(frozen=True, slots=True)
class ArmView:
    t: float
    colours: Array
    """Log brightness and two log ratios of colours, with any change of the lamp taken out."""
    weights: Array
    """How surely each pixel shows something that is not the table, from 0 to 255."""


@dataclass(frozen=True, slots=True)
class SeenArm:
    seat: complex
    """The direction of its shoulder, of length 1."""
    fingertips: complex
    clarity: float
    """How plainly its forearm shows, from 0 to 1."""
    colours: Array
    """From the fingertips outward, against the table's mean colour. NaN where it may be shadow."""


class ArmFinder:
    def __init__(self, pose: Array, picture_size: tuple[int, int]) -> None:
        self.hand_at = self.near_at = -math.inf
        """When an arm last moved over the table, and when one last moved just beyond the rim."""
        self.views: deque[ArmView] = deque(maxlen=VIEWS_KEPT)
        """The latest views, oldest first. The caller removes each one that it has used."""
        self._table: Array | None = None
        self._arms: Array = np.zeros_like(_BASE)
        self._changed_at = np.full((SIDE, SIDE), -math.inf)
        x, y = cv2.split(view_map(pose)[::2, ::2])
        width, height = picture_size
        self._in_picture = ((x >= 0) & (x < width) & (y >= 0) & (y < height)).view(np.uint8)
        self._base = _BASE & self._in_picture
        self._seen = sample(np.pad(self._in_picture, 1), _PIXELS + (1 + 1j)).astype(np.float32)
        forearm = self._seen * (np.abs(_LINES) > 1.05) * (_ALONG > 0)
        self._forearm = forearm / np.maximum(forearm.sum(1, keepdims=True), 3) / (1 - FILLED)

    @property
    def reaching(self) -> complex | None:
        """The middle of the arms in the last view, if one lay just beyond the rim."""
        no_shadow = self.views[-1].weights[self._arms & _NEAR > 0] == 255
        if len(no_shadow) < 2 * ARM_PIXELS or no_shadow.mean() < 1 / 3:
            return None
        return complex(_PLACES[self._arms > 0].mean())

    def at_rim(self) -> Array:
        """Return the directions, of length 1, in which the last view showed an arm at the rim."""
        return np.asarray(_RIM[sample(self._arms, _RIM_PIXELS)[0] > 0])

    def compare(self, t: float, table_view: Picture) -> None:
        """Compare a view with the remembered table, and add to that whatever has stopped moving."""
        view = cv2.transform(cv2.LUT(cv2.resize(table_view, (SIDE, SIDE)), _LOG), _SHADE_AND_HUES)
        if self._table is None:
            self._table, self._when_changed = view.copy(), view.copy()
        changes = (view[2::5, 2::5] - self._table[2::5, 2::5]).reshape(-1, 3)
        lower, light, upper = np.sort(changes, axis=0)[len(changes) // 8 * np.array([3, 4, 5])]
        view = cv2.subtract(view, np.array([*light, 0], float))
        other_hue = max(OTHER_HUE, NOISES * float(upper[2] - lower[2]))
        unchanged = np.array([OTHER_SHADE, 1.5 * other_hue, 1.5 * other_hue])
        changed = cv2.inRange(cv2.absdiff(view, self._when_changed), np.zeros(3), unchanged) == 0
        cv2.copyTo(view, changed.view(np.uint8), self._when_changed)
        self._changed_at[changed] = t
        cv2.copyTo(view, (self._changed_at < t - STEADY_S).view(np.uint8), self._table)

        shade, warmth, pink = cv2.split(cv2.absdiff(view, self._table))
        tinted = cv2.scaleAdd(shade, -SHADOW_TINT, cv2.magnitude(warmth, pink)) > other_hue
        weights = cv2.addWeighted(
            tinted.view(np.uint8), 255, (shade > OTHER_SHADE).view(np.uint8), 255 * SHADOW_WEIGHT, 0
        )
        self.views.append(ArmView(t, view, weights := cv2.medianBlur(weights, 3)))
        arms = cv2.morphologyEx(cv2.min(weights, self._base), cv2.MORPH_OPEN, _WRIST)
        moved, self._arms = (arms | self._arms) & changed, arms
        if cv2.countNonZero(moved) >= ARM_PIXELS:
            self.hand_at = t
        if cv2.countNonZero(moved & _NEAR) >= ARM_PIXELS / 3:
            self.near_at = t

    def arms(self, view: ArmView) -> Iterator[SeenArm]:
        """Yield the arms that lay in an earlier view, the plainest first.

        Anything that has not moved since is left out, such as a head's shadow or a leaning hand.
        """
        assert self._table is not None
        weights = view.weights * (self._changed_at > view.t) * np.float32(1 / 255)
        evidence = cv2.GaussianBlur(weights, (ARM_WIDTH, ARM_WIDTH), 0) - FILLED
        for _ in range(MOST_ARMS):
            if cv2.minMaxLoc(evidence, self._base)[1] <= 0:
                return
            lines = sample(evidence, _PIXELS) * self._seen
            lengths = lines @ _RUNNING_SUM
            clarities = np.maximum(np.einsum("ij,ij->i", lines, self._forearm), 0)
            line, tip = divmod((lengths * clarities[:, None] ** 2).argmax(), len(_ALONG))
            if lengths[line, tip] < LEAST_LENGTH or not clarities[line]:
                return
            colours = sample(view.colours, _PIXELS[line, None, tip::-1])[0]
            colours[lines[line, tip::-1] < SHADOW_WEIGHT] = np.nan
            colours -= cv2.mean(self._table, self._in_picture)[:3]
            yield SeenArm(_SEATS[line], _LINES[line, tip], clarities[line], colours)
            # Erase this arm, but with only a slight penalty, since another arm may cross it.
            ends = [(round(each.real), round(each.imag)) for each in _PIXELS[line, [0, tip]]]
            cv2.line(evidence, ends[0], ends[1], (-FILLED / 6,), ARM_WIDTH * 4 // 3)


def view_map(pose: Array) -> Array:
    """Return the picture's column and row for each pixel of a `table_view`."""
    pixels = project(pose, grid(2 * SIDE, 2 * PIXELS_PER_RADIUS))
    return np.dstack([pixels.real, pixels.imag]).round().astype(np.int16)


def table_view(picture: Picture, where: Array) -> Picture:
    """Return the table from above, by a `view_map`. The finder halves it, which quiets noise."""
    return cv2.remap(picture, where, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
