"""Twelve sectors for numerals with nothing between them: on a flat face, or in an open trough."""

import math

import numpy as np

from calibration.arrays import Array
from calibration.face import Face
from calibration.pockets import Bays
from calibration.top_view import PIXELS_PER_RADIUS, ring_places, sample_view, soften

SPOKES = 720
HOUR = SPOKES // 12
RADII = np.arange(0.35, 0.97, 1 / PIXELS_PER_RADIUS)
NUMERAL_REACH = 0.25  # disk radii from the beads' ring; numerals may lie inside a trough's edge
MOST_UNEVEN = SPOKES * 4 // 360  # how far a hand-drawn numeral may lie from its even place
INKED_SHARE = 0.35  # of the ink in the numerals' boldest ring
EDGE_REACH = 0.16  # disk radii inside the numerals, within which a circle is the ring's edge
LEAST_EDGE = 0.015  # change in log colour from pixel to pixel; grain leaves a third of this
FLAT_MARGIN = 1.5  # bead radii inside the numerals; a bead that touches one is surely on it


def fit_sectors(face: Face, beads: list[complex], twelve: float, way: int, bead: float) -> Bays:
    """Fit twelve sectors. `twelve` is near that numeral's angle, and `way` is 1 for clockwise."""
    rings = np.log(sample_view(face.wood.astype(np.float32), ring_places(RADII, SPOKES)) + 10)
    usual = np.median(rings, axis=1)
    ink = np.linalg.norm(rings - usual[:, None], axis=2)
    ink = (ink - 2 * np.median(ink, axis=1, keepdims=True)).clip(0)  # less the grain

    # Only the numerals come round twelve times in a turn.
    beats = ink @ np.exp(12j * math.tau * np.arange(SPOKES) / SPOKES)
    near = np.abs(RADII - np.median(np.abs(beads))) < NUMERAL_REACH
    strength = np.convolve(np.abs(beats), np.ones(3), "same") * near
    inked = np.flatnonzero(strength >= INKED_SHARE * strength.max())
    off = np.angle(beats[inked].sum() * np.exp(-12j * twelve)) / 12
    numerals = _numerals(ink[inked].sum(axis=0), twelve + float(off), way)
    midways = np.angle(numerals + np.roll(numerals, 1))

    inner = _inner_radius(usual, float(RADII[inked[0]]), bead)
    # The bead was put on its numbers, so the sectors reach at least as far in as it lay.
    return Bays(frets=tuple(midways.tolist()), inner=min(inner, min(map(abs, beads)) - bead / 2))


def _numerals(ink: Array, twelve: float, way: int) -> Array:
    """Return the direction of each numeral, 1 to 12, as the middle of the ink near its hour."""
    even = round(twelve / math.tau * SPOKES) + way * HOUR * np.arange(1, 13)
    within = np.arange(-HOUR // 2 + 1, HOUR // 2)
    about = ink[(even[:, None] + within) % SPOKES]
    # Bold and faint strokes count alike, so that a bold one does not pull the middle aside.
    strokes = (about / (0.5 * about.max(axis=1, keepdims=True) + 1e-9) - 0.4).clip(0, 0.6)
    middles = strokes @ within / (strokes.sum(axis=1) + 1e-9)
    spokes = even + middles.clip(-MOST_UNEVEN, MOST_UNEVEN)
    return np.asarray(np.exp(1j * math.tau / SPOKES * spokes))


def _inner_radius(usual: Array, numerals_from: float, bead: float) -> float:
    """Return the sectors' inner radius: at an edge just inside the numerals, or where they end."""
    smooth = soften(usual.astype(np.float32)[:, None], 0.7)[:, 0]
    edges = np.linalg.norm(np.gradient(smooth, axis=0), axis=1)
    edges *= np.abs(RADII - numerals_from + EDGE_REACH / 2) < EDGE_REACH / 2
    # Wide numerals themselves look like an edge, but a bead that touches them lies inside it.
    edge = float(RADII[edges.argmax()]) if edges.max() >= LEAST_EDGE else numerals_from
    return min(edge, numerals_from - FLAT_MARGIN * bead)
