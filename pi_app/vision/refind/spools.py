"""Learning the spools again from one picture of a board that has moved.

A spool that has gone round the board leans another way, and shows other thread. Its top, though,
is like that of the kit's spool that stood there. So the surroundings are taken from the picture,
and the top, bare or under a marble, from that spool.
"""

import cmath
from dataclasses import astuple, dataclass

import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import shrink
from calibration.spool_match import (
    BEYOND_MARBLE,
    MARBLE_PX,
    MOST_COVERED,
    RADII,
    REACH,
    WIDE,
    Patterns,
    best_match,
    cut,
    features,
    middle_colour,
)
from calibration.spools import FACE_SHARE, SIDE, Spools, spool_views, view_scale
from calibration.top_view import grid, project, sample, soften

MARBLE_HEIGHT = 3.0  # marble radii above the disk's face, about
COMMON_REACH = 9  # pixels by which all the spools together may be from where they are expected
TOP = 1.5  # marble radii
PLAINLY_BARE = 0.15  # in likeness, over any marble
LEAST_LIKENESS = 0.45  # with less, something hides the spool
_MIDDLE = (SIDE - 1) / 2 * (1 + 1j)


@dataclass(frozen=True, slots=True)
class SpoolRing:
    """Where the spools stand in a picture. All but the pose list them from 1 to 12."""

    pose: Array
    places: Array
    models: Array
    """The index of the kit's spool that stood nearest."""
    likeness: Array
    bare: Array
    """Whether it plainly bears no marble."""

    def with_twelve(self, spool: int) -> "SpoolRing":
        return SpoolRing(self.pose, *(np.roll(each, -spool) for each in astuple(self)[1:]))


class SpoolFinder:
    def __init__(self, kit: Spools, picture: Picture, kit_lean: complex) -> None:
        self._kit, self._picture, self._kit_lean = kit, picture, kit_lean
        self._kit_px = kit.marble_radius * view_scale(kit.places)
        self._marbles = {
            colour: self._aligned(view, kit.seated[-1]) for colour, view in kit.marbles.items()
        }
        self._bare = [self._aligned(*views) for views in zip(kit.bare, kit.seated, strict=True)]
        cover = ((1.1 - RADII) * MARBLE_PX).clip(0, 1)[..., None].astype(np.float32)
        marbles = [cut(self._for_matching(view), 0) for view in self._marbles.values()]
        self._tops = []
        for views in zip(self._bare, kit.seated, strict=True):
            bare, seated = (cut(self._for_matching(view), 0) for view in views)
            covered = [seated + cover * (marble - seated) for marble in marbles]
            self._tops.append(Patterns([bare, seated, *covered], RADII < TOP))

    def find(self, pose: Array, turn: float, lean: complex) -> SpoolRing:
        """Searches for them near where this turn of the base would put them."""
        kit, way = self._kit, cmath.rect(1, turn)
        stood, height = np.array(kit.places), MARBLE_HEIGHT * kit.marble_radius
        due = (stood - height * self._kit_lean) * way + height * lean
        models = np.abs(due[:, None] - stood).argmin(axis=1)
        around = grid(2 * (WIDE + 2 * COMMON_REACH), 2 * MARBLE_PX / kit.marble_radius)
        likeness = []
        for place, model in zip(due, models, strict=True):
            fine = sample(self._picture, project(pose, place + around)).astype(np.float32)
            likeness.append(self._tops[model].likeness(features(soften(shrink(fine, 2), 0.5))))
        # Each is loose, so it votes for all the shifts near its own.
        votes = soften((np.max(likeness, axis=3).clip(0) ** 4).sum(axis=0), 1.5)
        common = best_match(votes[REACH:-REACH, REACH:-REACH, None]).shift
        top, left = (COMMON_REACH + int(part) for part in (common.imag, common.real))
        near = np.array(likeness)[:, top : top + 2 * REACH + 1, left : left + 2 * REACH + 1]
        matches = [best_match(each) for each in near]
        best = near.max(axis=(1, 2))
        shifts = np.array([common + m.shift * (m.likeness > LEAST_LIKENESS) for m in matches])
        bare = best[:, 0] > np.maximum(best[:, 1:].max(axis=1) + PLAINLY_BARE, LEAST_LIKENESS)
        places = due + shifts / MARBLE_PX * kit.marble_radius
        return SpoolRing(pose, places, models, best.max(axis=1), bare)

    def learn(self, ring: SpoolRing) -> Spools:
        """Gives the spools as a kit would show them if it were made now, in the old kit's light."""
        kit, places = self._kit, tuple(map(complex, ring.places))
        offsets = grid(SIDE, view_scale(places) * kit.marble_radius)
        radii = np.abs(offsets)
        inside = ((MOST_COVERED - radii) / (MOST_COVERED - BEYOND_MARBLE)).clip(0, 1)[..., None]

        def rescaled(view: Array) -> Picture:
            return sample(view.astype(np.float32), offsets * self._kit_px + _MIDDLE)

        bare, seated = [], []
        for spool, seen in enumerate(spool_views(self._picture, ring.pose, places)):
            model = ring.models[spool]
            top, under = rescaled(self._bare[model]), rescaled(kit.seated[model])
            shown = (radii < TOP) & (ring.bare[spool] | (radii > BEYOND_MARBLE))
            like = top if ring.bare[spool] else under
            view = seen / middle_colour((seen[shown] + 4) / (like[shown] + 4))
            view = view if ring.likeness[spool] > LEAST_LIKENESS else top
            bare.append(view if ring.bare[spool] else view + inside * (top - view))
            seated.append(view + inside * (under - view))
        # The marbles are kept as they would look on spool 12, which now has another's light.
        face = radii < FACE_SHARE
        was, now = (
            middle_colour(view[face]) + 8 for view in (rescaled(kit.seated[-1]), seated[-1])
        )
        light = np.linalg.norm(now) / np.linalg.norm(was)
        marbles = {
            colour: (seated[-1] + inside * (light * rescaled(view) - seated[-1])).astype(np.float16)
            for colour, view in self._marbles.items()
        }
        views = {"bare": np.array(bare, np.float16), "seated": np.array(seated, np.float16)}
        return kit.model_copy(update={"places": places, "marbles": marbles, **views})

    def _for_matching(self, stored: Array) -> Picture:
        soft = soften(stored.astype(np.float32), 0.3 * self._kit_px / MARBLE_PX)
        return sample(soft, grid(WIDE, MARBLE_PX) * self._kit_px + _MIDDLE)

    def _aligned(self, stored: Array, like: Array) -> Picture:
        """A spool may have been knocked between the kit's pictures."""
        setting = (RADII > BEYOND_MARBLE) & (RADII < TOP + 0.3)
        patterns = Patterns([cut(self._for_matching(like), 0)], setting)
        shift = best_match(patterns.likeness(features(self._for_matching(stored)))).shift
        pixels = grid(SIDE, 1) + _MIDDLE + shift / MARBLE_PX * self._kit_px
        return sample(stored.astype(np.float32), pixels)
