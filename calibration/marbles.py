"""Naming a marble's colour, and finding its lookalikes."""

import colorsys
import math
from collections.abc import Collection

import numpy as np

from calibration.arrays import Array, Picture
from calibration.spools import FACE_SHARE, Spools, spool_views, tint, view_scale
from calibration.top_view import grid

ALIKE_DISTANCE = 1.6  # in units of `tint`, by which one marble varies; red and orange differ by 2.5
RELIT_DISTANCE = 2.2  # one marble under two lamps has differed by 2.0
SAME_MARBLE_DISTANCE = 0.4  # two pictures of one marble in one place differ by this much
BARE_LIKENESS = 0.97  # the bore shows through clear glass, but bent
MOST_RELIGHTING = 4.0

# Hue in degrees, saturation, and brightness against a spool's top. The ring can show them all.
_LOOKS = {
    "red": (0, 0.75, 0.9),
    "orange": (26, 0.8, 1.0),
    "yellow": (49, 0.8, 1.0),
    "green": (130, 0.65, 0.7),
    "turquoise": (180, 0.65, 0.8),
    "blue": (225, 0.72, 0.85),
    "purple": (282, 0.6, 0.75),
    "pink": (335, 0.4, 1.0),
    "brown": (22, 0.6, 0.4),
    "white": (40, 0.08, 1.05),
    "grey": (40, 0.05, 0.55),
    "black": (40, 0.1, 0.25),
}


def view_of_twelve(spools: Spools, picture: Picture, pose: Array) -> Array:
    """Return a view of spool 12, as it would be in the light in which the spools were learned."""
    views = spool_views(picture, pose, spools.places)
    gain = np.median((views + 4) / (spools.bare.astype(np.float32) + 4), axis=(0, 1, 2))
    return np.asarray(views[-1] / gain.clip(1 / MOST_RELIGHTING, MOST_RELIGHTING), np.float16)


def is_bare(spools: Spools, view: Array) -> bool:
    """Return whether this view of spool 12 certainly shows no marble."""
    seen, bare = (_face(spools, each).ravel() for each in (view, spools.bare[-1]))
    return bool(np.corrcoef(seen, bare)[0, 1] > BARE_LIKENESS)


def nearest_colour(spools: Spools, view: Array, others: dict[str, Array]) -> tuple[float, str]:
    """Return how far this marble is from the nearest of the others, and which that is."""
    own = tint(_face(spools, view))
    apart = [
        (float(np.linalg.norm(tint(_face(spools, other)) - own)), colour)
        for colour, other in others.items()
    ]
    return min(apart, default=(math.inf, ""))


def name_if_new(spools: Spools, view: Array, elsewhere: Collection[str]) -> str | None:
    """Return a name for this marble, unless it may be a known one or is too like one.

    It cannot be a marble that is seen `elsewhere`. It may be any other, under a different lamp.
    """
    absent = {colour: seen for colour, seen in spools.marbles.items() if colour not in elsewhere}
    names = colour_names(spools, view)
    if names[0] in absent or nearest_colour(spools, view, absent)[0] < RELIT_DISTANCE:
        return None
    if nearest_colour(spools, view, spools.marbles)[0] < ALIKE_DISTANCE:
        return None
    return next((name for name in names if name not in spools.marbles), None)


def colour_names(spools: Spools, view: Array) -> tuple[str, ...]:
    """Return the colours that the marble might be called, likeliest first."""
    blue, green, red = np.median(_face(spools, view), axis=0).tolist()
    hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
    wood = float(np.percentile(spools.bare.astype(np.float32).max(axis=3), 85))
    seen = _colour_point(360 * hue, saturation, brightness / wood)
    return tuple(sorted(_LOOKS, key=lambda name: math.dist(seen, _colour_point(*_LOOKS[name]))))


def _colour_point(hue: float, saturation: float, brightness: float) -> tuple[float, ...]:
    """Return a point in a colour space where brightness counts for little in a strong colour."""
    turn = math.radians(hue)
    shade = math.log(brightness + 0.05) * (0.55 - 0.5 * saturation)
    return saturation * math.cos(turn), saturation * math.sin(turn), shade


def _face(spools: Spools, view: Array) -> Array:
    face = np.abs(grid(len(view), view_scale(spools.places))) < FACE_SHARE * spools.marble_radius
    return np.asarray(view[face], np.float32)
