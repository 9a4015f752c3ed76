"""The stored look of the spools and the marbles."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from calibration.arrays import Array, Picture, Stored
from calibration.layout import Numbering
from calibration.spool_finder import (
    BEYOND_MARBLE,
    MARBLE_PX,
    MOST_COVERED,
    RADII,
    WIDE,
    Patterns,
    best_match,
    features,
    median_colour,
)
from calibration.stored import StoredModel
from calibration.top_view import PIXELS_PER_RADIUS, grid, project, sample, sample_view, soften

SIDE = 32  # pixels: a spool's top and a little of the base
WIDE_CIRCLE = 2.4  # disk radii; spools farther out are too large for SIDE at the disk's scale
USUAL_CIRCLE = 1.4
FACE_SHARE = 0.72  # of a marble's radius; nearer its edge, what lies behind it shows
# In marble radii. Pixels near this count less, since the base stays when a spool is knocked.
SPOOL_SHARE = 1.9
HUE_SPREAD = 0.07  # radians between two sights of one marble
SHADE_SPREAD = 0.3  # log brightness between two sights of one marble; a moved lamp makes it large
_MIDDLE = (SIDE - 1) / 2 * (1 + 1j)


class Spools(StoredModel):
    places: tuple[complex, ...]
    """Where a marble appears on each, from 1 to 12."""
    marble_radius: float
    bare: Stored
    """A small view of each with no marble."""
    seated: Stored
    """The same views, with the one marble that was shown on every spool."""
    marbles: dict[str, Stored]
    """Each marble on spool 12, by colour."""

    def with_marble(self, colour: str, view: Array | None) -> Self:
        """Return a copy that has this view of the marble, or lacks the marble if `view` is None."""
        marbles = {**self.marbles, colour: view}
        known = {name: each for name, each in marbles.items() if each is not None}
        return self.model_copy(update={"marbles": known})

    def with_marbles_of(self, other: "Spools", *, same_seated: bool = False) -> Self:
        """Add the marbles that only another fit knows, as they would look on this spool 12.

        The change of light is measured on the spool's top. If both fits used the same marble
        (`same_seated`), it is measured on that, which is more exact.
        """
        radii, twelve = np.abs(grid(SIDE, self.radius_px)), self.seated[-1].astype(np.float32)
        inside = ((MOST_COVERED - radii) / (MOST_COVERED - BEYOND_MARBLE)).clip(0, 1)[..., None]

        def colour_of(fit: Spools) -> Array:
            view = fit.seated[-1] if same_seated else fit.bare[-1]
            return median_colour(fit.rescaled(view, self.radius_px)[radii < 1]) + 8

        now, was = colour_of(self), colour_of(other)
        light = np.linalg.norm(now) / np.linalg.norm(was) if same_seated else now / was
        marbles = {}
        for colour, view in other.marbles.items():
            relit = light * other.rescaled(other.aligned(view, 11), self.radius_px)
            marbles[colour] = (twelve + inside * (relit - twelve)).astype(np.float16)
        return self.model_copy(update={"marbles": marbles | self.marbles})

    @property
    def radius_px(self) -> float:
        """A marble's radius in the stored views."""
        return self.marble_radius * view_scale(self.places)

    @property
    def weights(self) -> Array:
        """How much each pixel of a close view belongs to the spool."""
        offsets = grid(len(RADII), MARBLE_PX / self.radius_px)
        stored = np.maximum(abs(offsets.real), abs(offsets.imag)) < SIDE / 2
        return np.asarray((SPOOL_SHARE - RADII).clip(0, 1) * stored)

    def rescaled(self, view: Array, radius_px: float, side: int = SIDE) -> Picture:
        """Return a stored view, scaled so that a marble has this radius."""
        return sample_view(view.astype(np.float32), grid(side, radius_px), self.radius_px)

    def for_matching(self, view: Array, side: int = len(RADII)) -> Picture:
        """Return a stored view as a close view."""
        soft = soften(view.astype(np.float32), 0.3 * self.radius_px / MARBLE_PX)
        return self.rescaled(soft, MARBLE_PX, side)

    def aligned(self, view: Array, index: int) -> Picture:
        """Shift a stored view onto `seated[index]`. A spool may be knocked between pictures."""
        setting = self.weights * (RADII > BEYOND_MARBLE)
        patterns = Patterns([self.for_matching(self.seated[index])], setting)
        shift = best_match(patterns.likeness(features(self.for_matching(view, WIDE)))).shift
        pixels = grid(SIDE, 1) + _MIDDLE + shift / MARBLE_PX * self.radius_px
        return sample(view.astype(np.float32), pixels)


def numbering(places: Array | Sequence[complex]) -> Numbering:
    """Return which way these places run in the picture."""
    steps = np.sin(np.angle(np.roll(places, -1) / places))
    return "clockwise" if steps.sum() > 0 else "counterclockwise"


def view_scale(places: tuple[complex, ...]) -> float:
    """Return the pixels to a disk's radius in the stored views of these spools."""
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
    """Return the median colour of a marble's face, in units of how much one marble varies."""
    colour = median_colour(face) + 8  # the offset steadies the hue of a black marble
    shade = float(np.linalg.norm(colour))
    return np.append(colour / shade / HUE_SPREAD, math.log(shade) / SHADE_SPREAD)
