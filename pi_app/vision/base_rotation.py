"""Telling by how many spools the board has been turned. Twelve spools fit at twelve angles.

The evidence is the colours of the spools' thread, and the base's grain and numerals.
"""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.landmarks import FAINT_GRAIN, INNER, PIXELS_PER_RADIUS, SIDE, Landmarks, base_view
from calibration.pictures import size_of
from calibration.spool_finder import HOURS
from calibration.spools import Spools, numbering, spool_views
from calibration.top_view import disk_radius_px, grey, grid, lean, ring_places, sample_view

THREAD_FROM, THREAD_TO = 1.25, 3.2  # marble radii from a marble's centre
THREAD_SIDE = 0.6  # the cosine of how far round from the camera's side the thread is sought
PALE = 0.2  # in log colour, against the wood; a shadow or a lamp's tint makes less
HUE_SHARPNESS = 9  # a pixel counts for half at 22 degrees from its hue
SURE_THREAD_LEAD = 0.25  # in correlation; coloured thread leads by 0.55 as a rule
UNTURNED_THREAD = 0.2  # what lamp and camera add to the correlation at no turn
RINGS, SPOKES = 32, 384
SLACK = 4  # spokes, by which loose spools may mislead about the base's angle
CENTRES = grid(5, 33).ravel()  # about a pixel apart; the base's depth is only roughly known
BASE_DEPTH = 0.12  # disk radii below the disk's face, about
SPOOL_HEIGHT = 4.5  # marble radii from its foot to a seated marble's centre, about
SPOOL_WIDTH = 3.8  # marble radii, with its blurred edge
CHANCE = 6.0  # deviations; a wrong angle agrees by up to 5
SURE_GRAIN, SURE_GRAIN_LEAD = 7.0, 1.6  # deviations, and times the next; wood has 18 and 3
_MIDDLE = (SIDE - 1) / 2 * (1 + 1j)
_HUE = np.array([1, cmath.rect(1, math.tau / 3), cmath.rect(1, -math.tau / 3)], np.complex64)


@dataclass(frozen=True, slots=True)
class BaseRotation:
    spools: int
    """Spool 12 most likely stands at this number of the places that were given, or 0 for 12."""
    sure: bool


class BaseRotationFinder:
    def __init__(self, landmarks: Landmarks, pose: Array, spools: Spools | None = None) -> None:
        """Take the board as it was learned. The wizard may not know its spools yet."""
        self._landmarks, self._pose, self._spools = landmarks, pose, spools
        self._places = np.array(spools.places if spools else [])
        self._radius = spools.marble_radius if spools else 0.0

    def is_turned(self, picture: Picture, pose: Array) -> bool:
        """Return whether the base is, or may be, turned by whole spools from this pose."""
        return self.find(picture, pose, self._places) != BaseRotation(0, sure=True)

    def can_tell_by_thread(self, picture: Picture, pose: Array) -> bool:
        """Return whether the spools can be told apart by their thread."""
        return self._rotation_by_thread(picture, pose, self._places) is not None

    def find(self, picture: Picture, pose: Array, places: Array) -> BaseRotation:
        """Return the base's turn. `places` are the spools now, ordered by nearest learned spool."""
        if (by := self._rotation_by_thread(picture, pose, places)) is not None:
            return BaseRotation(by, sure=True)
        scores = self._grain_scores(picture, pose, places)
        # The table and the shadows do not turn, so only half of their vote for no turn counts.
        scores[0] = (scores[0] + CHANCE) / 2
        second, best = np.sort(scores)[-2:]
        sure = best > max(SURE_GRAIN, SURE_GRAIN_LEAD * second)
        return BaseRotation(int(scores.argmax()), bool(sure))

    def _rotation_by_thread(self, picture: Picture, pose: Array, places: Array) -> int | None:
        if self._spools is None:
            return None
        size, views = size_of(picture), spool_views(picture, pose, tuple(places))
        was = _threads(self._spools, self._spools.bare, _downwards(self._pose, size, self._places))
        now = _threads(self._spools, views, _downwards(pose, size, places))
        scores = np.array([np.vdot(was, np.roll(now, -by, 0)) / 12 for by in range(12)])
        scores[0] -= UNTURNED_THREAD
        second, best = np.sort(scores)[-2:]
        return int(scores.argmax()) if best - second > SURE_THREAD_LEAD else None

    def _grain_scores(self, picture: Picture, pose: Array, places: Array) -> Array:
        """Return the base's agreement at each of the twelve turns, in deviations of chance."""
        size, stood = size_of(picture), self._places
        [known] = self._spectra(self._landmarks.base, stood, lean(self._pose, size), np.zeros(1))
        spectra = self._spectra(base_view(grey(picture), pose), places, lean(pose, size), CENTRES)
        tried = np.fft.irfft((spectra * known.conj()).sum(axis=1))
        # A standard deviation that ignores the peaks.
        chance = 1.48 * np.median(np.abs(tried)) + 1e-9
        angle = cmath.phase(np.vdot(stood - stood.mean(), places)) if len(stood) else 0
        around = np.roll(tried.max(axis=0), SLACK - round(angle / math.tau * SPOKES))
        clockwise = around.reshape(12, -1)[:, : 2 * SLACK + 1].max(axis=1) / chance
        way = 1 if len(stood) and numbering(stood) == "clockwise" else -1
        return np.asarray(clockwise[way * np.arange(12)])

    def _spectra(self, base: Array, places: Array, leaning: complex, centres: Array) -> Array:
        """Return the whitened spectra of rings of the base's marks, about each of the centres."""
        shades = cv2.GaussianBlur(cv2.log(base.astype(np.float32) + 16), (3, 3), 0.5)
        marks = shades - cv2.medianBlur(shades, 5)  # this leaves lines, and no shadow's edge
        marks /= np.abs(marks) + FAINT_GRAIN
        down = -SPOOL_HEIGHT * self._radius * leaning
        for top in places:
            ends = np.array([top, top + down]) * PIXELS_PER_RADIUS + _MIDDLE
            head, foot = ((round(end.real), round(end.imag)) for end in ends)
            cv2.line(marks, head, foot, (0,), round(SPOOL_WIDTH * self._radius * PIXELS_PER_RADIUS))
        rings = ring_places(np.linspace(INNER, self._landmarks.patches.outer, RINGS), SPOKES)
        spectra = []
        for centre in centres - BASE_DEPTH * leaning:
            spectrum = np.fft.rfft(sample_view(marks, centre + rings, PIXELS_PER_RADIUS))
            spectrum[:, ::12] = 0  # what comes round twelve times fits at every turn
            spectra.append(spectrum / np.sqrt(cv2.blur(np.abs(spectrum) ** 2, (3, 3)) + 1e-9))
        return np.array(spectra)


def _downwards(pose: Array, size: tuple[int, int], places: Array) -> Array:
    """Return the direction in which each spool's side shows below its top."""
    # The lens is not known, but a usual one's focal length is about the picture's width.
    leaning = lean(pose, size) + places * disk_radius_px(pose) / max(size)
    return np.asarray(1e-9 - leaning)


def _threads(spools: Spools, views: Array, downwards: Array) -> Array:
    """Return how much more of each hue lies on each spool's side than on the others'."""
    offsets = grid(views.shape[1], spools.radius_px)
    beside = (np.abs(offsets) > THREAD_FROM) & (np.abs(offsets) < THREAD_TO)
    on_side = np.cos(np.angle(offsets[beside] / downwards[:, None])) > THREAD_SIDE
    ring = np.log(views[:, beside].astype(np.float32) + 16)
    colours = (ring - np.median(ring[:, ::4], axis=(0, 1))) @ _HUE
    strength = np.abs(colours) + 1e-6
    nearness = ((colours / strength)[..., None] * HOURS.astype(np.complex64)).real
    amounts = (strength - PALE).clip(0, 0.5)[..., None] * np.exp(HUE_SHARPNESS * (nearness - 1))
    hues = np.sqrt((amounts * on_side[..., None]).sum(axis=1) / on_side.sum(axis=1)[:, None])
    hues -= hues.mean(axis=0)
    return np.asarray(hues / np.sqrt((hues**2).sum(axis=1, keepdims=True) + 0.004))
