"""Making sure of a pose. Twelve spools in a ring fit the landmarks at twelve angles."""

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.landmarks import INNER, PIXELS_PER_RADIUS, SIDE, Landmarks, base_view, grain
from calibration.top_view import grey, ring_places, sample

RINGS, SPOKES = 32, 384
SLACK = 6  # spokes, by which a pose that is a twelfth of a turn out may also be askew
# Shadows and glare stay with the lamp, so a turned board still agrees with itself a little.
SURE_LIKENESS = 0.36  # in place it is over 0.4, even under a moved lamp; turned, 0.33 at most
SURE_LEAD = 5.4  # times the likeness at any other angle: in place over 5.8, and turned under 4.2


def is_turned(landmarks: Landmarks, picture: Picture, pose: Array) -> bool:
    """Whether the base's grain, numerals and thread are not where they were."""
    bases = landmarks.base, base_view(grey(picture), pose)
    was, now = (ring_spectrum(grain(base), landmarks.patches.outer) for base in bases)
    around = np.roll(agreement(was, now), SLACK) / agreement(was, was)[0]
    here, elsewhere = around[: 2 * SLACK + 1].max(), around[2 * SLACK + 1 :].max()
    return bool(here < SURE_LIKENESS and here < SURE_LEAD * elsewhere)


def ring_spectrum(markings: Array, outer: float, centre: complex = 0) -> Array:
    """Whitened, since the spools and their shadows are bold, alike, and stay with the lamp."""
    rings = centre + ring_places(np.linspace(INNER, outer, RINGS), SPOKES)
    spectrum = np.fft.rfft(sample(markings, rings * PIXELS_PER_RADIUS + (SIDE - 1) / 2 * (1 + 1j)))
    return np.asarray(spectrum / np.sqrt(cv2.blur(np.abs(spectrum) ** 2, (3, 3)) + 1e-9))


def agreement(was: Array, now: Array) -> Array:
    """Gives how well two ring spectra agree if the base has turned by each number of spokes."""
    return np.fft.irfft((now * np.conj(was)).sum(axis=0))
