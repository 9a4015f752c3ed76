"""Learning the bead's size and look from the four pictures of it."""

import cmath
import itertools
import math
from collections.abc import Iterator

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.bead import BeadLook, blobs, disc, subpixel_offset
from calibration.face import Comparison
from calibration.kit import BEAD_NUMBERS, KitError
from calibration.spools import numbering
from calibration.top_view import PIXELS_PER_RADIUS, grey, grid, sample_view, soften, wrap

USUAL_RADIUS_PX = 4.0
PATCH_RADII = 1.9  # the bead's look takes in the wood around it, where its shadow falls
SEARCH = 3  # pixels by which a shadow or a numeral can pull a blob off the bead
RADII_PX = np.arange(2.4, 7.6, 0.2)
LEAST_BLOB = 0.9  # standard deviations; an empty disk stays under half of this
OFF_QUARTER = math.radians(21)  # from where the other three put it; a pocket is 30 degrees wide
_NUMBER_RING = ((np.abs(grid()) > 0.45) & (np.abs(grid()) < 1)).astype(np.uint8)


def fit_bead(pictures: list[Comparison], angles: list[float]) -> tuple[BeadLook, list[complex]]:
    """Return the bead's look, and where on the disk it lay for each of BEAD_NUMBERS."""
    turns = [cmath.rect(1, angle) for angle in angles]
    options = [_blobs(*each) for each in zip(pictures, BEAD_NUMBERS, strict=True)]

    def merit(chosen: tuple[tuple[complex, float], ...]) -> float:
        on_disk = [place / turn for (place, _), turn in zip(chosen, turns, strict=True)]
        square = max(map(abs, _off_quarters(on_disk))) < OFF_QUARTER
        return sum(math.log(height) for _, height in chosen) + square

    places = [place for place, _ in max(itertools.product(*options), key=merit)]
    look, places = fit_look(pictures, places)
    on_disk = [place / turn for place, turn in zip(places, turns, strict=True)]
    _check_quarters(on_disk)
    return look, on_disk


def fit_look(pictures: list[Comparison], places: list[complex]) -> tuple[BeadLook, list[complex]]:
    """Return the look of what lies near these places in the views, and just where it lies."""
    for _ in range(4):
        places, look = _look(pictures, places)
        places = [_best_place(look, *each) for each in zip(pictures, places, strict=True)]
    return look, places


def boldest_blobs(comparison: Comparison, count: int) -> Iterator[tuple[int, int, float]]:
    """Yield the column, row and height of the bead-sized blobs on the numbers, boldest first."""
    bold = blobs(comparison, USUAL_RADIUS_PX)
    for _ in range(count):
        _, height, _, (x, y) = cv2.minMaxLoc(bold, _NUMBER_RING)
        cv2.circle(bold, (x, y), round(3 * USUAL_RADIUS_PX), (0,), -1)
        yield x, y, height


def _blobs(comparison: Comparison, number: int) -> list[tuple[complex, float]]:
    boldest = boldest_blobs(comparison, 3)
    found = [(complex(grid()[y, x]), max(height, 0.01)) for x, y, height in boldest]
    if found[0][1] < LEAST_BLOB:
        raise KitError(
            f"bead-{number}",
            f"no bead shows on the numbers. Put it on {number}, or use one that stands out more.",
        )
    return found


def _off_quarters(on_disk: list[complex]) -> list[float]:
    """Return each bead's angle from where the other three, by their median, would put it."""
    way = 1j if numbering(on_disk) == "clockwise" else -1j
    twelves = [place / way**quarter for quarter, place in enumerate(on_disk)]
    gaps = np.array([[wrap(cmath.phase(this / other)) for other in twelves] for this in twelves])
    return [float(np.median(np.delete(row, own))) for own, row in enumerate(gaps)]


def _check_quarters(on_disk: list[complex]) -> None:
    """Raise `KitError` if a bead is far from its quarter. Pockets check each more finely later."""
    offs = np.abs(_off_quarters(on_disk))
    if offs.max() > 2 * OFF_QUARTER:
        raise misplaced(BEAD_NUMBERS[int(offs.argmax())])


def misplaced(number: int) -> KitError:
    return KitError(f"bead-{number}", f"the bead is not on {number}. Put it there, and try again.")


def _look(pictures: list[Comparison], places: list[complex]) -> tuple[list[complex], BeadLook]:
    """Find the bead's outline in all the pictures, and take its look from within that."""
    side = 2 * math.ceil(RADII_PX[-1] * PATCH_RADII) + 1
    seen, wood = _patches(pictures, places, side)
    shift, radius_px = _outline(seen, wood)
    places = [place + shift / PIXELS_PER_RADIUS for place in places]
    seen, wood = _patches(pictures, places, 2 * math.ceil(radius_px * PATCH_RADII) + 1)
    shadow = 1 - np.median([grey(a) / (grey(b) + 1) for a, b in zip(seen, wood, strict=True)], 0)
    return places, BeadLook(
        radius=radius_px / PIXELS_PER_RADIUS,
        colours=seen.mean(axis=0),
        shadow=soften(shadow.clip(0, 0.8), 0.8),
    )


def _best_place(look: BeadLook, comparison: Comparison, near: complex) -> complex:
    """Return the nearby place at which a drawn bead best explains the view."""
    side = len(look.colours)
    [seen], [wood] = _patches([comparison], [near], side + 2 * SEARCH)
    trust = sample_view(comparison.trust, near + grid(side + 2 * SEARCH))
    cover = disc(side, look.radius * PIXELS_PER_RADIUS)[..., None]
    helps = np.empty((2 * SEARCH + 1,) * 2)
    for row, column in np.ndindex(helps.shape):
        patch = np.s_[row : row + side, column : column + side]
        difference = seen[patch] - wood[patch]
        left = difference - cover * (look.colours - wood[patch])
        helps[row, column] = (trust[patch] * (difference**2 - left**2).sum(axis=2)).sum()
    row, column = divmod(int(helps.argmax()), len(helps))
    best = complex(
        column + subpixel_offset(helps[row], column), row + subpixel_offset(helps[:, column], row)
    )
    return near + (best - SEARCH * (1 + 1j)) / PIXELS_PER_RADIUS


def _patches(pictures: list[Comparison], places: list[complex], side: int) -> tuple[Array, Array]:
    seen, wood = [], []
    for comparison, place in zip(pictures, places, strict=True):
        seen.append(sample_view(comparison.seen / comparison.gain, place + grid(side)))
        wood.append(sample_view(comparison.expected / comparison.gain, place + grid(side)))
    return np.array(seen), np.array(wood)


def _outline(seen: Array, wood: Array) -> tuple[complex, float]:
    """Return the shift and radius of the bead itself, without its shadow."""
    # A shadow dims the wood by up to about half, and leaves its hue.
    dimmed = ((seen * wood).sum(axis=3) / ((wood * wood).sum(axis=3) + 1)).clip(0.62, 1)
    unexplained = np.linalg.norm(seen - dimmed[..., None] * wood, axis=3)
    difference = np.linalg.norm(seen - wood, axis=3)
    covered = np.mean(
        [(each / np.percentile(each, 97)).clip(0, 1) for each in unexplained + 0.25 * difference],
        axis=0,
    ).astype(np.float32)
    best = (-math.inf, 0j, 0.0)
    for radius_px in RADII_PX:
        inside = disc(len(covered), radius_px)
        rim = disc(len(covered), radius_px + 2.5) - inside
        contrast = cv2.filter2D(covered, -1, inside / inside.sum() - rim / rim.sum())
        middle = len(covered) // 2
        near = contrast[middle - 3 : middle + 4, middle - 3 : middle + 4] * radius_px**0.3
        _, height, _, (x, y) = cv2.minMaxLoc(near.astype(np.float32))
        if height > best[0]:
            best = height, complex(x - 3, y - 3), float(radius_px)
    return best[1], best[2]
