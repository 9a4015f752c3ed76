"""Telling how far the base has been turned, by its grain.

The spools lean, and the shadows fall, the same way however it is turned. They would vote for no
turn at all, so they are left out of the kit's view.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board import BoardModel
from calibration.landmarks import PIXELS_PER_RADIUS, SIDE, grain
from calibration.top_view import grid, soften
from pi_app.vision.base_turn import SPOKES, agreement, ring_spectrum

STEP = 0.025  # disk radii between the centres that are tried, which is about a pixel
CENTRES = 9  # each way; the disk may sit elsewhere, and the base lies an unknown depth below it
BASE_DEPTH = 0.12  # disk radii below the disk's face, about
SPOOL_WIDTH = 1.8  # marble radii from its axis
SPOOL_DEPTHS = (0, 2, 4)  # marble radii below a marble's centre, down to the spool's foot
BOLD = 0.06  # in log brightness: a shadow's edge has more, and grain less
RIVAL_SPOKES = SPOKES // 24  # half a spool: a peak further off is another answer
SURE_LEAD = 2.5  # times the agreement at any other angle; a base of other grain has up to 2.1
SURE_DEVIATIONS = 11.0  # of chance agreement; a base of other grain has up to 9


@dataclass(frozen=True, slots=True)
class Turn:
    angle: float
    sure: bool


def find_turn(kit: BoardModel, now: Array, lean_was: complex, lean_now: complex) -> Turn:
    """`now` is a grey view of the base like the kit's. The leans are as `lean` gives them."""
    outer, markings = kit.landmarks.patches.outer, grain(now)
    known = ring_spectrum(_bare_grain(kit, lean_was), outer, -BASE_DEPTH * lean_was)
    centres = grid(CENTRES, 1 / STEP).ravel() - BASE_DEPTH * lean_now
    tried = np.array([agreement(known, ring_spectrum(markings, outer, at)) for at in centres])
    scores = tried.max(axis=0)
    best = int(scores.argmax())
    rival = np.roll(scores, -best)[RIVAL_SPOKES:-RIVAL_SPOKES].max()
    sure = scores[best] > max(SURE_LEAD * rival, SURE_DEVIATIONS * tried.std())
    return Turn(best * math.tau / SPOKES, bool(sure))


def _bare_grain(kit: BoardModel, lean: complex) -> Array:
    base, radius = kit.landmarks.base, kit.spools.marble_radius
    axes = [top - depth * radius * lean for top in kit.spools.places for depth in SPOOL_DEPTHS]
    places = grid(SIDE, PIXELS_PER_RADIUS)
    apart = np.min([np.abs(places - np.complex64(each)) for each in axes], axis=0) / radius
    shades = cv2.log(base.astype(np.float32) + 16)
    bold = soften(np.abs(soften(shades, 1.5) - soften(shades, 4)), 1.5)
    weights = (2 * (apart - SPOOL_WIDTH)).clip(0, 1) / (1 + (bold / BOLD) ** 4)
    return np.asarray(grain(base) * weights, np.float32)
