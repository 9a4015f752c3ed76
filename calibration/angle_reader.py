"""Reading the disk's angle from its grain and numerals."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.top_view import ring_places, sample_view, wrap

SPOKES = 384
RINGS = np.linspace(0.22, 0.97, 36)
PLACES = ring_places(RINGS, SPOKES).astype(np.complex64)
SHADE_SPOKES = 41  # wider than a pocket; slower changes round a ring come from the lighting
RIVAL_SPOKES = 16  # half a pocket; a peak further off than this counts as a different angle
SURE_MARGIN = 3.0  # standard deviations; a covered disk leads by under 2, a bare one by 6 to 30
# This raises a faint painted face's margin from 3 to 9, and lowers a bold one's by a quarter.
LEAK_WEIGHT = 30
RING_EDGE = 0.03  # change in log brightness from ring to ring at which a ring counts for half
_SIXTHS_SHORTFALL = 1.08  # deviations from a mean of five understate the spread by this much
_HARMONICS = np.arange(SPOKES // 2 + 1)


@dataclass(frozen=True, slots=True)
class Bearing:
    angle: float
    margin: float
    """The lead over the next-best angle, in standard deviations of chance agreement."""


def markings(rings: Array) -> Array:
    """Return unwrapped grey rings with the lighting taken out."""
    shade = cv2.blur(np.hstack([rings[:, -20:], rings, rings[:, :20]]), (SHADE_SPOKES, 1))
    return np.asarray(rings / (shade[:, 20:-20] + 4) - 1)


def peak(scores: Array) -> Bearing:
    """Return the angle with the best of a full circle of scores, and its lead over the next."""
    count = len(scores)
    best = int(scores.argmax())
    around = np.concatenate([scores[best:], scores[:best]])
    before, top, after = around[-1], around[0], around[1]
    between = (after - before) / (2 * (2 * top - before - after) + 1e-12)
    rivals = np.s_[RIVAL_SPOKES * count // SPOKES : -RIVAL_SPOKES * count // SPOKES]
    # Identical pockets add the same score at every sixth of a turn, so that is not noise.
    sixths = around.reshape(6, -1)
    chance = (sixths - sixths[1:].mean(axis=0)).ravel()[rivals].std() * _SIXTHS_SHORTFALL
    margin = (top - around[rivals].max()) / (chance + 1e-12)
    return Bearing(wrap(float(best + between) * math.tau / count), float(margin))


def _split_repeating(rings: Array) -> tuple[Array, Array]:
    """Split rings into what repeats every sixth of a turn, as painted pockets do, and the rest."""
    sixths = rings.reshape(len(rings), 6, -1)
    alike = sixths.mean(axis=1, keepdims=True)
    return alike, sixths - alike


class AngleReader:
    def __init__(self, face: Array) -> None:
        """Prepare to match against `face`, a grey view of the disk at angle 0."""
        rings = sample_view(face, PLACES)
        known = markings(rings)
        # Markings are clipped, so that a hand's bold edge counts for no more than the grain. What
        # does not repeat has its own limit, or a bead would outweigh faint numerals among bold
        # sectors.
        self._limits = [
            (2 * part.std(axis=(1, 2), keepdims=True) + 0.01).astype(np.float32)
            for part in _split_repeating(known)
        ]
        spectrum = np.fft.rfft(self._clipped(known))
        # Twelve like pockets match at twelve angles. Whitening stresses how they differ.
        power = cv2.blur(np.abs(spectrum) ** 2, (1, 5))
        usual = cv2.blur(power, (25, 1))
        floor = 0.1 * np.median(usual) + 1e-6  # plain paint leaves most rings with no power at all
        # A side lamp shades pockets by their angle, which leaks into the harmonics next to theirs.
        leaked = LEAK_WEIGHT * cv2.blur(power, (3, 1))
        # A ring that lies on a circular edge mostly shows the centre's error, so it counts less.
        weights = RINGS / (1 + (np.gradient(np.log(rings.mean(axis=1) + 4)) / RING_EDGE) ** 2)
        self._match_filter = (
            np.conj(spectrum) * weights[:, None] / (power + leaked + usual + floor) ** 0.75
        )
        self._match_filter[:, :2] = 0

    def read(self, view: Array, *, skew: Array | None = None, smear: float = 0) -> Bearing:
        """Return the disk's angle in a grey view.

        `skew` is how far each of PLACES turned under a rolling shutter. `smear` is motion blur.
        """
        places = PLACES if skew is None else PLACES + 1j * PLACES * skew
        seen = self._clipped(markings(sample_view(view, places).astype(np.float32)))
        agreement = (np.fft.rfft(seen) * self._match_filter).sum(axis=0)
        return peak(np.fft.irfft(agreement * np.sinc(_HARMONICS * smear / math.tau)))

    def _clipped(self, rings: Array) -> Array:
        alike, unlike = (
            np.minimum(np.maximum(part, -limit), limit)
            for part, limit in zip(_split_repeating(rings), self._limits, strict=True)
        )
        return np.asarray(alike + unlike).reshape(rings.shape)
