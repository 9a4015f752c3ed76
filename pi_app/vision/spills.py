"""Searching the base for a spilled bead, which may never show on the disk at all."""

import math
from collections import deque
from operator import attrgetter
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import Comparison, add_channels, compare, shrink, steepness
from calibration.top_view import COARSE, COARSE_PIXELS_PER_RADIUS, TopView, grid, project
from pi_app.vision.moment import HandReach, Moment
from pi_app.vision.reader import BoardReader

ONE_SPOT, ROLLING_SPOTS, LYING_SPOTS = 10.0, 1500.0, 5000.0
"""How many times likelier a spill is, given one new spot, a rolling pair or a lying pair."""
OTHER_COLOUR = 0.1  # times that, for each spot that is unlike the bead; a lamp can make it so
NOT_OUTWARD = 0.05  # times that, for a bead that rolls along the rim or back toward it
BEYOND_SPOOLS = 1.4  # times their distance: a little further than a base reaches
SPOOL_MARGIN = 1.9  # marble radii; a marble, or the bore that it uncovers, is much like a bead
EARLIER_S = 0.8  # between the pictures kept from before a throw; an arm hides little of them all
THROW_S = 4.0  # a hand that comes to the turning disk later than this begins another throw
LET_GO_S = 0.15  # after a spin; no bead has been dropped and left the disk by then
BARE_S, SEARCH_S = 0.2, 3.0  # the search begins and ends this long after the hand leaves the middle
RELEASE_PICTURES = 10  # kept from before the search, by when the bead can be off the table
NOISE, SLIP = 12.0, 0.1  # the least variance, and the share that an edge's steepness adds to it
STARK_DEVIATIONS = 8.0  # deviations by which a spot must stand out
# Bead radii across a spot with its shadow, and to anything else that is new.
WIDEST, CLEAR_AROUND = 7.0, 1.5
NEARER = 0.75  # of the way from what lay there before to the bead's colour, at most
DEEPEST_SHADOW, SHADOW_TINT = 0.35, 0.1  # of the light, beside a marble that is set on a spool
FEW_THINGS = 3  # the bead, an arm and a marble
BESIDE_SPOOL = 0.25  # disk radii
MOST_DRIFT = 1.5  # bead radii between two spots
FASTEST_SPILL = 7.0  # disk radii a second, over the base
LONGEST_GAP_S = 0.6  # between two spots of one bead


class _KeptPicture(NamedTuple):
    t: float
    picture: Picture
    pose: Array


class _Spot(NamedTuple):
    """A small, isolated thing that is new on the base."""

    t: float
    place: complex
    likeness: float


class SpillFinder:
    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        board, spools = reader.board, reader.board.spools
        self._spool_ring = max(abs(place) for place in spools.places)
        reach = BEYOND_SPOOLS * self._spool_ring
        self._side = 8 * math.ceil(reach * COARSE_PIXELS_PER_RADIUS / 4)
        self._places = places = grid(self._side, COARSE_PIXELS_PER_RADIUS)
        pixels, (width, height) = project(board.pose, places), reader.size
        shown = (abs(pixels.real / width - 0.5) < 0.48) & (abs(pixels.imag / height - 0.5) < 0.48)
        apart = np.min([np.abs(places - place) for place in spools.places], axis=0)
        self._off_disk = np.abs(places) > 1.04
        self._base = shown & self._off_disk & (apart > SPOOL_MARGIN * spools.marble_radius)
        self._earlier: deque[_KeptPicture] = deque(maxlen=3)
        self._begin_throw([], -math.inf)

    def forget_throw(self) -> None:
        """Treat whatever lies on the base by now as old."""
        self._earlier.clear()
        self._begin_throw([], -math.inf)

    def _begin_throw(self, before: list[_KeptPicture], t: float) -> None:
        self._before, self._odds = before, 1.0
        self._thrown_at = self._pushed_at = self._hand_at = t
        self._views: list[Picture] = []
        self._unsearched: deque[_KeptPicture] = deque(maxlen=RELEASE_PICTURES)
        self._spots: list[_Spot] = []

    def remember(self, t: float, picture: Picture) -> None:
        """Keep a few recent pictures, to show after a throw what was already there."""
        if not self._earlier or t - self._earlier[-1].t > EARLIER_S:
            self._earlier.append(_KeptPicture(t, picture, self._reader.pose))

    def follow(self, moment: Moment, picture: Picture, *, bead_in_view: bool) -> None:
        """Keep the pictures in which the bead may leave the disk, to search if it is missing."""
        t, now = moment.t, _KeptPicture(moment.t, picture, self._reader.pose)
        at_disk = moment.covered and moment.turning
        if moment.pushed or (at_disk and t - self._thrown_at > THROW_S):
            self._begin_throw([*self._earlier, now], t)
        elif LET_GO_S < t - self._pushed_at < math.inf:
            # The hand that spun may have hidden a bead that was lying there already.
            self._before, self._pushed_at = [*self._before, now], -math.inf
        elif bead_in_view and not moment.covered:
            self._unsearched.clear()
        elif t - self._hand_at < SEARCH_S:
            self._unsearched.append(now)
        if self._before and (bead_in_view or moment.hand >= HandReach.OVER):
            self._hand_at = t

    def is_due(self, t: float) -> bool:
        """Return whether the disk has lately been left bare, and no bead has been found yet."""
        return BARE_S < t - self._hand_at < SEARCH_S and self._odds < LYING_SPOTS

    def search(self, disk: Comparison) -> float:
        """Search the newest and the oldest waiting picture, and return the factor on the odds.

        `disk` gives the room's light against the kit's, in which the bead's colour is known.
        """
        colour = self._reader.detector.colour * np.median(disk.gain[20:80:8, 20:80:8], axis=(0, 1))
        before = self._odds
        for take in (self._unsearched.pop, self._unsearched.popleft)[: len(self._unsearched)]:
            for spot in self._find_spots(take(), colour):
                pairs = (
                    other.likeness * self._pair_odds(*sorted([spot, other], key=attrgetter("t")))
                    for other in self._spots
                    if other.t != spot.t
                )
                self._odds = max(self._odds, spot.likeness * max(ONE_SPOT, *pairs, 0))
                self._spots.append(spot)
        return self._odds / before

    def _find_spots(self, snapshot: _KeptPicture, colour: Array) -> list[_Spot]:
        self._views = self._views or [self._view(each) for each in self._before]
        seen, radius = self._view(snapshot), self._reader.detector.radius_px
        before = _most_alike(seen, self._views)
        comparison = compare(seen, before, NOISE + SLIP * steepness(before), self._base, COARSE)
        core, margin = (round(1.4 * radius),) * 2, round(CLEAR_AROUND * radius)
        deviations = cv2.blur(cv2.sqrt(comparison.surprise) * self._off_disk, core)
        changed = cv2.dilate(
            (deviations > STARK_DEVIATIONS / 2).view(np.uint8),
            np.ones((2 * margin + 1,) * 2, np.uint8),
        )
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(changed)
        things, spots = np.unique(labels[(deviations > STARK_DEVIATIONS) & self._base]), []
        # Where many things have been moved, one of them may well pass for the bead.
        rarity = min(FEW_THINGS / max(len(things), 1), 1) ** 4
        for left, top, width, height, _ in boxes[things]:
            box = np.s_[top : top + height, left : left + width]
            at = np.unravel_index(deviations[box].argmax(), (height, width))
            if max(width, height) < WIDEST * radius + 2 * margin and self._base[box][at]:
                middle = deviations[box] > deviations[box][at] / 2
                now, then = (
                    cv2.blur(each[box], core)[middle] for each in (seen, comparison.expected)
                )
                likeness = rarity * (1 if _is_like(colour, now, then) else OTHER_COLOUR)
                spots.append(_Spot(snapshot.t, complex(self._places[box][at]), likeness))
        return spots

    def _pair_odds(self, first: _Spot, second: _Spot) -> float:
        """Return the odds that two successive spots are one bead, lying still or rolling."""
        gap_s, way = second.t - first.t, abs(second.place - first.place)
        if way < MOST_DRIFT * self._reader.board.bead.radius:
            on_base = abs(first.place) < self._spool_ring + BESIDE_SPOOL  # or else it is a beast
            return LYING_SPOTS * (on_base and gap_s < LONGEST_GAP_S)
        heading = 1 if abs(second.place) > abs(first.place) else NOT_OUTWARD
        return ROLLING_SPOTS * heading * (gap_s < LONGEST_GAP_S / 2 and way < FASTEST_SPILL * gap_s)

    def _view(self, snapshot: _KeptPicture) -> Picture:
        view = TopView(snapshot.pose, self._reader.size, side=self._side * COARSE, step=COARSE)
        return shrink(view.of(snapshot.picture), COARSE).astype(np.float32)


def _is_like(colour: Array, now: Array, then: Array) -> bool:
    """Return whether some of these pixels now have the bead's colour, and not only a shadow."""
    misses = [np.linalg.norm(each - colour, axis=1) for each in (now, then)]
    light = (now + 1) / (then + 1)
    shaded = (DEEPEST_SHADOW < light.min() <= light.max() < 1) and np.ptp(
        light.mean(0)
    ) < SHADOW_TINT
    return bool((misses[0] < NEARER * misses[1]).any()) and not shaded


def _most_alike(seen: Picture, earlier: list[Picture]) -> Picture:
    """Return a composite of the earlier views, taking each part from the one most like `seen`."""
    best, least = seen.copy(), np.full(seen.shape[:2], np.inf, np.float32)
    for view in earlier:
        relit = view * float(np.median((seen[::8, ::8, 1] + 1) / (view[::8, ::8, 1] + 1)))
        apart = cv2.blur(add_channels(cv2.absdiff(seen, relit)), (9, 9))
        cv2.copyTo(relit, (apart < least).view(np.uint8), best)
        least = np.minimum(apart, least)
    return best
