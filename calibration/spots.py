"""Finding what stands out on the disk at rest, before the bead's look is known."""

import cmath
from dataclasses import dataclass
from itertools import product

import numpy as np

from calibration.angle_reader import SURE_MARGIN
from calibration.arrays import Array, Picture
from calibration.disk import DiskReader, is_covered
from calibration.fit.bead import LEAST_BLOB, boldest_blobs
from calibration.top_view import grid

SPOTS = 4
SAME_POCKET = 0.15  # disk radii: about a bead's play in its pocket
OVER_GLINTS = 2.2  # times the faintest spot; a bead is over 3, and an empty disk's boldest 1.3
RIVAL_SHARE = 0.5  # of the boldest
SWAPPED_WITHIN = 0.4  # of the difference between bead and wood


@dataclass(frozen=True, slots=True)
class Spot:
    place: complex
    """Where it is on the disk."""
    boldness: float
    seen: Array
    expected: Array
    """The colour that should be there. `seen` is the colour that is."""


def spots_on(reader: DiskReader, picture: Picture) -> list[Spot] | None:
    """Return the boldest few spots on the numbers, in order, or None if the disk is hidden."""
    bearing, comparison = reader.read_at_rest(picture)
    if bearing.margin < SURE_MARGIN or is_covered(comparison):
        return None
    spots = []
    for x, y, boldness in boldest_blobs(comparison, SPOTS):
        seen, expected = (
            np.median(layer[y - 2 : y + 3, x - 2 : x + 3], axis=(0, 1))
            for layer in (comparison.seen, comparison.expected)
        )
        place = complex(grid()[y, x]) * cmath.rect(1, -bearing.angle)
        spots.append(Spot(place, boldness, seen, expected))
    return spots


def beads_among(spots: list[Spot]) -> list[complex]:
    """Return the places of the spots that are too bold to be glints."""
    if not spots:
        return []
    least = max(LEAST_BLOB, OVER_GLINTS * spots[-1].boldness, RIVAL_SHARE * spots[0].boldness)
    return [spot.place for spot in spots if spot.boldness >= least]


def bead_was_in_spin(spots: list[Spot]) -> bool:
    """Return whether the bead lay on the disk in the spin, and so was learned as wood.

    It is then missing at one spot and unexpected at another, with the two colours swapped.
    """

    def apart(one: Array, other: Array) -> float:
        return float(np.linalg.norm(one - other))

    return any(
        apart(bead.seen, ghost.expected) + apart(bead.expected, ghost.seen)
        < 2 * SWAPPED_WITHIN * min(apart(spot.seen, spot.expected) for spot in (bead, ghost))
        for bead, ghost in product(spots[:1], spots[1:])
    )
