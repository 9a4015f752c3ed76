"""Finding all twelve spools by sight, from a marble on spools 12 and 1, or from none."""

from collections.abc import Iterable

import numpy as np

from calibration.arrays import Array, Picture
from calibration.base_change import base_of
from calibration.fit.spools import OpenPart, find_first_two, marble_views
from calibration.kit import KitError
from calibration.spool_finder import (
    MARBLE_PX,
    MARBLE_SHARE,
    MOST_OFF_CENTRE,
    RADII,
    Patterns,
    best_match,
    close_view,
    features,
    find_ring,
    median_colour,
)
from calibration.spools import SIDE, Spools, draw_marble, spool_views, view_scale
from calibration.top_view import disk_radius_px, grid, project

SHOWN_PARTS = ("spool-12", "spool-1")
CIRCLES = np.geomspace(1.2, 3, 32)  # disk radii
TOP = 0.85  # marble radii of each spool's top are compared; further out, its thread shows
LEAST_LIKENESS = 0.75  # a spool has 0.85 or more, and a numeral or a beast up to 0.7
# This many marble radii are copied to each spool, to include the blurred edge.
COPIED_RADII = 1.1
MARBLE_HEIGHT = 0.85  # marble radii from a spool's top to the middle of the marble in its bore


class UnseenSpoolError(KitError):
    """A spool cannot be found by sight, so a marble must be shown on every one."""


def sight_spools(open_part: OpenPart, colours: Iterable[str]) -> Spools:
    """Learn the spools from `empty`, `spool-12` and `spool-1`."""
    empty, *shown = map(open_part, ("empty", *SHOWN_PARTS))
    marbles, radius = find_first_two(*(base_of(*each) for each in (empty, *shown)))
    tops = _find_tops(*empty, marbles, radius)
    # A marble stands above its spool, so it appears shifted away from the point under the camera.
    # The lens is not known, but a usual one's focal length is about the picture's width.
    spread = MARBLE_HEIGHT * radius * disk_radius_px(empty[1]) / max(empty[0].shape)
    leaning = tops * (1 + spread)
    places = tuple((leaning + np.mean(marbles - leaning[[-1, 0]])).tolist())
    _check_in_view(places, *empty)
    bare = spool_views(*empty, places)
    twelve, radius_px = spool_views(*shown[0], places)[-1], radius * view_scale(places)
    top = np.abs(grid(SIDE, radius_px)) < 1
    light = np.array([median_colour(view[top]).sum() + 1 for view in bare])
    seated = [
        draw_marble(view, twelve * share, COPIED_RADII * radius_px)
        for view, share in zip(bare, light / light[-1], strict=True)
    ]
    return Spools(
        places=places,
        marble_radius=radius,
        bare=bare.astype(np.float16),
        seated=np.array(seated, np.float16),
        marbles=marble_views(open_part, colours, places),
    )


def guess_spools(picture: Picture, pose: Array) -> Spools:
    """Return the spools of a board that showed no marble, with the topmost one as 12.

    Their places are needed so that a moved marble is not mistaken for a spilled bead.
    """
    ring = find_ring(picture, pose, CIRCLES)
    places, radius = tuple(map(complex, ring)), MARBLE_SHARE * np.abs(ring - ring.mean()).mean()
    views = spool_views(picture, pose, places).astype(np.float16)
    return Spools(places=places, marble_radius=radius, bare=views, seated=views, marbles={})


def _find_tops(picture: Picture, pose: Array, marbles: Array, radius: float) -> Array:
    """Return the middle of the top of each spool, from 1 to 12. `marbles` are on 12 and 1."""
    circles = CIRCLES[np.abs(CIRCLES / abs(marbles[0]) - 1) < MOST_OFF_CENTRE]
    ring = find_ring(picture, pose, circles, through=marbles.tolist())
    twelve, one = (int(np.abs(ring - marble).argmin()) for marble in marbles)
    way = 1 if (one - twelve) % 12 == 1 else -1
    ring = ring[(twelve + way * np.arange(1, 13)) % 12]
    usual = np.median([close_view(picture, pose, top, radius, 0) for top in ring], axis=0)
    patterns, tops = Patterns([usual], RADII <= TOP), []
    for spool, near in enumerate(ring, start=1):
        match = best_match(patterns.likeness(features(close_view(picture, pose, near, radius))))
        if match.likeness < LEAST_LIKENESS:
            raise _unseen(spool)
        tops.append(near + match.shift / MARBLE_PX * radius)
    return np.array(tops, complex)


def _check_in_view(places: tuple[complex, ...], picture: Picture, pose: Array) -> None:
    height, width = picture.shape[:2]
    for spool, pixel in enumerate(project(pose, np.array(places)), start=1):
        if not (0 <= pixel.real < width and 0 <= pixel.imag < height):
            raise _unseen(spool)


def _unseen(spool: int) -> UnseenSpoolError:
    return UnseenSpoolError(
        "empty",
        f"spool {spool} cannot be found by sight. "
        "Add a picture of a marble on each spool, from spool-2.jpg to spool-11.jpg.",
    )
