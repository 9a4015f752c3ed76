"""Learning the spools again from one picture of a board that has moved.

Once the board has turned, each spool leans another way and shows other thread. Its top still looks
like that of the kit's spool that stood in its place. So the surroundings are taken from the
picture, and the top, bare or under a marble, from that spool of the kit.
"""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Picture
from calibration.spool_finder import (
    BEYOND_MARBLE,
    MARBLE_PX,
    MOST_COVERED,
    RADII,
    Patterns,
    best_match,
    close_view,
    features,
    find_ring,
    median_colour,
)
from calibration.spools import SIDE, Spools, numbering, spool_views, view_scale
from calibration.top_view import grid

CIRCLES = np.array([0.95, 0.98, 1, 1.02, 1.05])  # of the kit's; a nearer camera widens the ring
TOP = 1.3  # marble radii; beyond this lies thread, which is another spool's
PLAINLY_BARE = 0.15  # in likeness, over any marble
LEAST_LIKENESS = 0.45  # with less, something hides the spool


@dataclass(frozen=True, slots=True)
class FoundSpool:
    place: complex
    model: int
    """The index of the kit's spool whose top it has."""
    likeness: float
    bare: bool
    """Whether it plainly bears no marble."""


def find_spools(kit: Spools, picture: Picture, pose: Array) -> list[FoundSpool]:
    """Return the twelve spools, in the order of the kit's spools that stood nearest."""
    stood = np.array(kit.places)
    ring = find_ring(picture, pose, CIRCLES * np.abs(stood - stood.mean()).mean())
    ring = ring if numbering(ring) == numbering(stood) else ring[::-1]
    ring = max((np.roll(ring, by) for by in range(12)), key=lambda each: np.vdot(stood, each).real)
    cover = ((1.1 - RADII) * MARBLE_PX).clip(0, 1)[..., None].astype(np.float32)
    marbles = [kit.for_matching(kit.aligned(view, 11)) for view in kit.marbles.values()]
    found = []
    for model, near in enumerate(ring):
        bare = kit.for_matching(kit.aligned(kit.bare[model], model))
        seated = kit.for_matching(kit.seated[model])
        covered = [seated + cover * (marble - seated) for marble in marbles]
        seen = features(close_view(picture, pose, near, kit.marble_radius))
        likeness = Patterns([bare, seated, *covered], RADII < TOP).likeness(seen)
        match, (as_bare, *as_covered) = best_match(likeness), likeness.max(axis=(0, 1))
        shift = match.shift / MARBLE_PX * kit.marble_radius * (match.likeness > LEAST_LIKENESS)
        plainly_bare = as_bare > max(max(as_covered) + PLAINLY_BARE, LEAST_LIKENESS)
        found.append(FoundSpool(complex(near + shift), model, match.likeness, plainly_bare))
    return found


def learn_spools(kit: Spools, found: list[FoundSpool], picture: Picture, pose: Array) -> Spools:
    """Return the spools as a kit would show them if it were made now, in the old kit's light."""
    places = tuple(spool.place for spool in found)
    radius_px = view_scale(places) * kit.marble_radius
    radii = np.abs(grid(SIDE, radius_px))
    inside = ((MOST_COVERED - radii) / (MOST_COVERED - BEYOND_MARBLE)).clip(0, 1)[..., None]
    seen = spool_views(picture, pose, places)
    tops = [kit.rescaled(kit.aligned(kit.bare[s.model], s.model), radius_px) for s in found]
    # A marble hides too much of a top to measure the light, so use that on the bare spools.
    lights = np.array(
        [
            median_colour(((view + 4) / (top + 4))[radii < 1])
            for view, top in zip(seen, tops, strict=True)
        ]
    )
    plain = np.array([spool.bare for spool in found])
    lights[~plain] = np.median(lights[plain] if plain.any() else lights, axis=0)
    bare, seated = [], []
    for spool, view, top in zip(found, seen / lights[:, None, None], tops, strict=True):
        under = kit.rescaled(kit.seated[spool.model], radius_px)
        view = view if spool.likeness > LEAST_LIKENESS else top
        bare.append(view if spool.bare else view + inside * (top - view))
        seated.append(view + inside * (under - view))
    return Spools(
        places=places,
        marble_radius=kit.marble_radius,
        bare=np.array(bare, np.float16),
        seated=np.array(seated, np.float16),
        marbles={},
    ).with_marbles_of(kit, same_seated=True)
