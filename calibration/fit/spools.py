"""Finding the twelve spools by the marble that was moved round them."""

import cmath
import math
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.base_change import LEAST_CHANGE, BaseChange, base_of, new_pixels
from calibration.bead import disc
from calibration.kit import SPOOLS, KitError
from calibration.spools import Spools, numbering, spool_views
from calibration.top_view import PIXELS_PER_RADIUS, grid, sample_view, wrap

RADII_PX = np.arange(4.0, 11.0, 0.5)
USUAL_CIRCLE = 1.5  # disk radii; a wider circle of spools means a smaller disk, so larger marbles
CLOSE_SIDE = 61  # pixels about one marble
HOUR = math.tau / 12
OFF_HOUR = math.radians(17)  # spools stand 30 degrees apart
BARE_VIEWS = 5  # enough to outvote a stray shadow, and odd, so that two places are never blended

OpenPart = Callable[[str], tuple[Picture, Array]]
"""A function that returns one picture of the kit by its name, with its pose."""


def fit_spools(open_part: OpenPart, colours: Iterable[str]) -> Spools:
    """Learn the spools from `empty` and a picture of the marble on each."""
    parts = ["empty", *(f"spool-{spool}" for spool in SPOOLS)]
    empty, *views = (base_of(*open_part(part)) for part in parts)
    found, radius = find_spools(views, empty)
    places = tuple(found)
    seen = np.array([spool_views(*open_part(part), places) for part in parts], np.float32)
    return Spools(
        places=places,
        marble_radius=radius,
        bare=np.array([_bare(seen[:, n - 1], n) for n in SPOOLS], np.float16),
        seated=np.array([seen[n, n - 1] for n in SPOOLS], np.float16),
        marbles=marble_views(open_part, colours, places),
    )


def marble_views(
    open_part: OpenPart, colours: Iterable[str], places: tuple[complex, ...]
) -> dict[str, Array]:
    return {
        colour: spool_views(*open_part(f"marble-{colour}"), places)[-1].astype(np.float16)
        for colour in colours
    }


def find_spools(views: list[Picture], empty: Picture) -> tuple[list[complex], float]:
    """Return the marble's place in each spool's view, and its radius."""
    # The marble is on a spool in one picture only, so it differs from the pictures before and
    # after. A knocked spool or a moved beast stays put, so it differs from only one of them.
    series = [empty, *views, views[-3]]
    around = {n: [series[n], series[n - 1], series[n + 1]] for n in SPOOLS}
    changes = [BaseChange(view, others) for view, *others in around.values()]
    hours = _hours([change.boldest() for change in changes])
    zoom = max(float(np.abs(hours).mean()) / USUAL_CIRCLE, 1)
    places = [changes[n - 1].boldest([hours[n - 1]], OFF_HOUR, zoom) for n in SPOOLS]
    return _refine_places({n: (places[n - 1], around[n]) for n in SPOOLS}, zoom)


def find_first_two(empty: Picture, twelve: Picture, one: Picture) -> tuple[Array, float]:
    """Return the marble's places on spools 12 and 1, and its radius."""
    views = [twelve, empty, one], [one, empty, twelve]
    on_twelve, on_one = (BaseChange(view, others) for view, *others in views)
    zoom = max(abs(on_twelve.boldest()) / USUAL_CIRCLE, 1)
    first = on_twelve.boldest(zoom=zoom)
    second = on_one.boldest([first * cmath.rect(1, way * HOUR) for way in (-1, 1)], OFF_HOUR, zoom)
    places, radius = _refine_places({12: (first, views[0]), 1: (second, views[1])}, zoom)
    return np.array(places), radius


def _refine_places(
    found: dict[int, tuple[complex, list[Picture]]], zoom: float
) -> tuple[list[complex], float]:
    """Refine each spool's place, given with its view and two others, and find the radius."""
    places, outlines = [], []
    for spool, (place, views) in found.items():
        places.append(place)
        around = place + grid(CLOSE_SIDE) * zoom
        close = new_pixels(*(sample_view(view, around) for view in views))
        if _middle(close, 7).mean() < LEAST_CHANGE:
            raise KitError(
                f"spool-{spool}",
                f"no marble shows on spool {spool}. Set it there, with the whole board in view.",
            )
        outlines.append(_outlines(close))
    best = int(np.sum([each.max(axis=(1, 2)) for each in outlines], axis=0).argmax())
    shifts = [grid(7).ravel()[each[best].argmax()] * zoom for each in outlines]
    return np.add(places, shifts).tolist(), float(RADII_PX[best]) * zoom / PIXELS_PER_RADIUS


def _bare(views: Array, seated: int) -> Array:
    """Return one spool with no marble, from the views most like the one with the marble on it."""
    others = np.delete(views, seated, axis=0)
    apart = np.abs(others - views[seated]).sum(axis=(1, 2, 3))
    return np.asarray(np.median(others[np.argsort(apart)[:BARE_VIEWS]], axis=0))


def _middle(close: Array, side: int) -> Array:
    margin = (CLOSE_SIDE - side) // 2
    return close[margin:-margin, margin:-margin]


def _hours(places: list[complex]) -> list[complex]:
    """Return where each spool should be, going by most of the others."""
    way = 1 if numbering(places) == "clockwise" else -1
    turns = np.exp(1j * way * np.arange(12) * HOUR)
    firsts = np.array(places) / turns
    usual = firsts[np.abs(firsts[:, None] - firsts).sum(axis=1).argmin()]
    # Tall spools lean away from a tilted camera, which shifts their whole ring.
    near = np.array([abs(wrap(cmath.phase(first / usual))) < 1.3 * OFF_HOUR for first in firsts])
    terms = np.column_stack([turns, np.ones(12)])
    return (terms @ np.linalg.lstsq(terms[near], np.array(places)[near], rcond=None)[0]).tolist()  # type: ignore[no-any-return]


def _outlines(close: Array) -> Array:
    """Score how well a disc of each of RADII_PX fits the change, at 7 x 7 places in its middle."""
    patch = _middle(close, 37)
    patch = (patch / (0.6 * np.percentile(patch, 96) + 1)).clip(0, 1).astype(np.float32)
    fits = []
    for radius_px in RADII_PX:
        inside = disc(31, radius_px)
        rim = disc(31, radius_px + 2.5) - inside
        weights = (inside / inside.sum() - rim / rim.sum()).astype(np.float32)
        fits.append(cv2.matchTemplate(patch, weights, cv2.TM_CCORR))
    return np.array(fits)
