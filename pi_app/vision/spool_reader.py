"""Reading whose marble sits on each spool in one picture."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.arrays import Array, Picture
from calibration.kit import SPOOLS
from calibration.spool_finder import (
    MARBLE_PX,
    RADII,
    REACH,
    WIDE,
    best_match,
    close_view,
    cut,
    features,
    median_colour,
)
from calibration.spools import FACE_SHARE, SHADE_SPREAD, SIDE, Spools, draw_marble, tint
from calibration.top_view import grey, grid, ring_places, sample_view
from pi_app.vision.spool_look import SAME_COLOUR, SpoolLook

PLAINLY_BARE = 0.85  # likeness, which nine bare spools in ten have
LEAST_BARE = 0.4  # under another lamp; a finger can have 0.7, so the bore must show as well
LEAST_BORE = 0.4  # of its depth in the kit
LEAST_SEATED = 0.5  # a marble under another lamp has 0.6 or more
LEAST_SETTING = 0.3  # and the spool round it 0.34 or more, which a marble carried past lacks
LEAST_UNKNOWN = 0.6  # likeness, for a marble whose markings are not known yet
SAME_HUE = 0.08  # in the channels' shares; white, yellow or red may be as bright as the wood
LEAST_LEAD = 0.06  # over the bare spool; a marble has 0.1 or more, and a deep shadow up to 0.02
# The greatest colour distance allowed at each likeness. A fingertip on a spool can have a likeness
# of 0.75, but is then 2 or more from any marble's colour.
LIKENESSES, MOST_DISTANCES = (0.72, 0.88), (1.8, 4.5)
MOST_SPREAD = 0.06  # of the ring beyond a marble may have its colour; a finger fills about 0.1
UNRIVALLED_DISTANCE = 2.5  # a colour distance that is allowed if every other colour is twice as far
_FACE = RADII < FACE_SHARE
_WITHIN_FACE = grid(len(RADII), 1) * FACE_SHARE / np.maximum(RADII, FACE_SHARE)
_RAYS = ring_places(np.arange(MARBLE_PX, WIDE // 2), 24).T


@dataclass(frozen=True, slots=True)
class SeatedMarbles:
    """The colour of the marble on each spool that has one, and the spools that are not seen."""

    colours: dict[int, str]
    hidden: frozenset[int]


@dataclass(frozen=True, slots=True)
class SpoolReading:
    """What one picture shows of one spool that nothing hides."""

    shift: complex
    """How far it stands from where it stood for the kit, in marble radii."""
    likeness: float
    distances: dict[str, float] = field(default_factory=dict)
    """The colour distance to each marble that may be on the spool. A bare spool has none."""

    @property
    def colour(self) -> str | None:
        return min(self.distances, key=self.distances.__getitem__, default=None)

    @property
    def is_plainly_bare(self) -> bool:
        return not self.distances and self.likeness > PLAINLY_BARE


class SpoolReader:
    def __init__(self, spools: Spools) -> None:
        self.spools = spools
        seated = [spools.for_matching(view) for view in spools.seated]
        marbles = {
            colour: spools.for_matching(spools.aligned(view, 11))
            for colour, view in spools.marbles.items()
        }
        self._tints = {colour: tint(view[_FACE]) for colour, view in marbles.items()}
        # Clear glass is known by its markings, and a marble under another lamp by colour alone.
        faces = [sample_view(view, _WITHIN_FACE, 1) for view in marbles.values()]
        faces += [median_colour(view[_FACE]) for view in marbles.values()]
        shown = grey(sample_view(seated[-1], _WITHIN_FACE, 1))[..., None] + 1
        self._shading = shown / np.median(shown[_FACE])
        # The marble that was shown on every spool tells how the kit's light differs between them.
        shades = np.array([tint(view[_FACE])[3] for view in seated])
        lit = np.exp((shades - shades[-1]) * SHADE_SPREAD).tolist()
        bare = [spools.for_matching(spools.aligned(view, n)) for n, view in enumerate(spools.bare)]
        self._looks = [
            SpoolLook(top, under, faces, share, spools.weights)
            for top, under, share in zip(bare, seated, lit, strict=True)
        ]

    def read(self, picture: Picture, pose: Array) -> SeatedMarbles:
        readings = {n: each for n in SPOOLS if (each := self.read_one(picture, pose, n))}
        colours = one_of_each(readings)
        bare = {spool for spool, reading in readings.items() if not reading.distances}
        return SeatedMarbles(colours, frozenset(SPOOLS) - bare - set(colours))

    def read_one(
        self, picture: Picture, pose: Array, spool: int, near: complex = 0, reach: int = REACH
    ) -> SpoolReading | None:
        """Read a spool within `reach` pixels of the shift `near`. Return None if it is unseen."""
        look = self._looks[spool - 1]
        wide = self._view(picture, pose, spool, near, reach)
        seen = features(wide)
        match = best_match(look.whole.likeness(seen))
        shift = near + match.shift / MARBLE_PX
        if not match.pattern:
            bare = match.likeness > PLAINLY_BARE or (
                match.likeness > LEAST_BARE and look.bore(cut(wide, match.shift)) > LEAST_BORE
            )
            return SpoolReading(shift, match.likeness) if bare else None
        if match.likeness < LEAST_SEATED or look.setting.at(seen, match) < LEAST_SETTING:
            return None
        distances = self._distances(look, cut(wide, match.shift), match.likeness)
        return SpoolReading(shift, match.likeness, distances) if distances else None

    def any_marble(
        self, picture: Picture, pose: Array, spool: int, near: complex = 0
    ) -> Array | None:
        """Return the marble that plainly sits on a spool, known or not, as a profile stores one."""
        look = self._looks[spool - 1]
        wide = self._view(picture, pose, spool, near, REACH)
        seen = features(wide)
        roughly = look.relit(cut(wide, best_match(look.setting.likeness(seen)).shift))
        # Only its colour is taken, since a pattern with its own markings would fit anything.
        colour = median_colour(roughly[_FACE]) / look.lit
        patterns = look.with_marbles([colour, colour * self._shading])
        likeness = patterns.likeness(seen)
        match = best_match(likeness)
        view = look.relit(cut(wide, match.shift))
        least = max(LEAST_UNKNOWN, likeness[..., 0].max() + LEAST_LEAD)
        if match.likeness < least or look.spread(view) > MOST_SPREAD:
            return None
        if look.setting.at(seen, replace(match, pattern=0)) < LEAST_SETTING:
            return None
        if _runs_outwards(self._view(picture, pose, spool, near + match.shift / MARBLE_PX, REACH)):
            return None
        marble = sample_view(view / look.lit, grid(SIDE, self.spools.radius_px), MARBLE_PX)
        return draw_marble(self.spools.bare[-1], marble, self.spools.radius_px).astype(np.float16)

    def _distances(self, look: SpoolLook, view: Picture, likeness: float) -> dict[str, float]:
        """Return the colour distance from the thing in this view to each marble that it may be."""
        view = look.relit(view)
        if look.spread(view) > MOST_SPREAD:
            return {}
        own = tint(view[_FACE] / look.lit)
        apart = {colour: math.dist(own, known) for colour, known in self._tints.items()}
        rival = sorted([*apart.values(), math.inf])[1]
        most = max(
            np.interp(likeness, LIKENESSES, MOST_DISTANCES), min(rival / 2, UNRIVALLED_DISTANCE)
        )
        return {colour: far for colour, far in apart.items() if far < most}

    def _view(
        self, picture: Picture, pose: Array, spool: int, near: complex, reach: int
    ) -> Picture:
        radius = self.spools.marble_radius
        middle = self.spools.places[spool - 1] + near * radius
        return close_view(picture, pose, middle, radius, reach)


def one_of_each(readings: Mapping[int, SpoolReading]) -> dict[int, str]:
    """Return each occupied spool's colour. Each colour is used once, the closest matches first."""
    colours: dict[int, str] = {}
    pairs = [
        (far, spool, name)
        for spool, reading in readings.items()
        for name, far in reading.distances.items()
    ]
    for _, spool, colour in sorted(pairs):
        if spool not in colours and colour not in colours.values():
            colours[spool] = colour
    return dict(sorted(colours.items()))


def _runs_outwards(wide: Picture) -> bool:
    """Return whether the colour of a view's middle runs out to its edge, as a finger's does."""
    colour, rays = median_colour(cut(wide, 0)[_FACE]) + 8, sample_view(wide, _RAYS, 1) + 8
    apart = np.abs(rays - colour).sum(axis=2) / colour.sum()
    hues_apart = np.abs(rays / rays.sum(axis=2, keepdims=True) - colour / colour.sum()).sum(axis=2)
    return bool(((apart < SAME_COLOUR) & (hues_apart < SAME_HUE)).all(axis=1).any())
