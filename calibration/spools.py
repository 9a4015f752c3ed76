"""The stored look of the spools and the marbles."""

import math
from typing import Self

import numpy as np

from calibration.arrays import Array, Picture, Stored
from calibration.spool_match import (
    middle_colour,
)
from calibration.stored import StoredModel
from calibration.top_view import PIXELS_PER_RADIUS, grid, project, sample, soften

SIDE = 32  # pixels: a spool's top and a little of the base
WIDE_CIRCLE = 2.4  # disk radii; spools farther out are too large for SIDE at the disk's scale
USUAL_CIRCLE = 1.4
FACE_SHARE = 0.72  # of a marble's radius; nearer its edge, what lies behind it shows
HUE_SPREAD = 0.07  # radians between two sights of one marble
SHADE_SPREAD = 0.3  # and their difference in log brightness, which a moved lamp makes large


class Spools(StoredModel):
    places: tuple[complex, ...]
    """Where a marble appears on each, from 1 to 12."""
    marble_radius: float
    bare: Stored
    """A small view of each with no marble."""
    seated: Stored
    """And with the one marble that went round them all."""
    marbles: dict[str, Stored]
    """Each marble on spool 12, by colour."""

    def with_marble(self, colour: str, view: Array) -> Self:
        return self.model_copy(update={"marbles": {**self.marbles, colour: view}})


def view_scale(places: tuple[complex, ...]) -> float:
    """The pixels to a disk's radius in the stored views of these spools."""
    circle = float(np.abs(places).mean())
    return PIXELS_PER_RADIUS * (USUAL_CIRCLE / circle if circle > WIDE_CIRCLE else 1)


def spool_views(picture: Picture, pose: Array, places: tuple[complex, ...]) -> Array:
    around = grid(SIDE, view_scale(places))
    pixels = project(pose, np.vstack([place + around for place in places]))
    return soften(sample(picture, pixels).astype(np.float32), 0.7).reshape(-1, SIDE, SIDE, 3)


def draw_marble(bare: Array, marble: Array, radius_px: float) -> Array:
    """Return a stored view of a bare spool, with the marble of another view drawn on it."""
    cover = (radius_px + 0.5 - np.abs(grid(SIDE, 1))).clip(0, 1)[..., None]
    return np.asarray(bare + cover * (marble - bare))


def tint(face: Array) -> Array:
    """One colour for a marble's face, in units of how much it varies. Highlights drop out."""
    colour = middle_colour(face) + 8  # black has no hue to speak of
    shade = float(np.linalg.norm(colour))
    return np.append(colour / shade / HUE_SPREAD, math.log(shade) / SHADE_SPREAD)
