"""Searching the base for a spilled bead, which may never show on the disk at all."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.face import Comparison, add_channels, as_colour, compare, relight, shrink
from calibration.top_view import (
    COARSE,
    COARSE_PIXELS_PER_RADIUS,
    TopView,
    grey,
    grid,
    project,
    ring_places,
    sample,
)
from pi_app.vision.moment import Moment
from pi_app.vision.reader import BoardReader

BEYOND_SPOOLS = 1.4  # times their distance: a little further than a base reaches
SPOOL_BERTH = 1.9  # marble radii; a marble, or the bore that it uncovers, is much like a bead
EARLIER_S = 0.8  # between the pictures kept from before a throw; an arm hides little of them all
THROW_S = 4.0  # a hand that comes to the turning disk later than this begins another throw
LET_GO_S = 0.15  # after a spin; no bead has been dropped and left the disk by then
RELEASE_PICTURES = 11  # kept from before the hand left; the bead can be off the table by then
SEARCH_S = 0.3  # between searches, once they have been gone through
STRONG = 1.6  # in a peak's strength
QUIET = 0.3  # of how much the bead's place has changed: the wood around it has changed less
ALIKE_AROUND = 12  # per cent of what is around may look like a bead; more is a fingertip's finger
DEEPEST_SHADOW = 0.35  # of the light, under a marble that has been set on a spool nearby
SHADES = 0.12, 2.5  # the light on the base over the disk's, when either lies in a head's shadow
CELL = 4  # pixels over which that is measured
SAME_HUE = 0.06  # radians between the wood's colour in such a shadow and in the light
SLEEVE_HUE = 0.08  # radians; the light on the base is within 0.03 of that on the disk
STAYED = 1.5  # bead radii between two searches
FURTHEST_ROLLING = 2.0  # disk radii; beyond the spools, one glimpse may be of a fingernail
FASTEST = 14.0  # disk radii a second; a bead flung off a hard spin makes about 10


@dataclass(frozen=True, slots=True)
class _BaseView:
    t: float
    picture: Picture
    pose: Array


class _Spot(NamedTuple):
    """Something that may be the bead."""

    t: float
    place: complex
    alone: bool = True
    """Whether nothing like it lies beside it, as a finger does beside its tip."""


class SpillDetector:
    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        board, spools = reader.board, reader.board.spools
        reach = BEYOND_SPOOLS * max(abs(place) for place in spools.places)
        self._side = 8 * math.ceil(reach * COARSE_PIXELS_PER_RADIUS / 4)
        places = grid(self._side, COARSE_PIXELS_PER_RADIUS)
        pixels, (width, height) = project(board.pose, places), reader.size
        shown = (abs(pixels.real / width - 0.5) < 0.48) & (abs(pixels.imag / height - 0.5) < 0.48)
        apart = np.min([np.abs(places - place) for place in spools.places], axis=0)
        open_base = (np.abs(places) > 1) & (apart > SPOOL_BERTH * spools.marble_radius)
        self._base = (shown & open_base).astype(np.uint8)
        self._in_kit = board.landmarks.shades_at(places)
        self._around = ring_places(np.array([3.0, 4.0, 5.0]) * board.bead.radius, 20).ravel()
        self._calm: _BaseView | None = None
        self._earlier: deque[_BaseView] = deque(maxlen=2)
        self._before: list[_BaseView] = []
        self._hand_at = self._pushed_at = -math.inf
        self.forget_throw()

    def forget_throw(self) -> None:
        self._views: list[Picture] = []
        self._unsearched: deque[_BaseView] = deque(maxlen=RELEASE_PICTURES)
        self._spots: deque[_Spot] = deque(maxlen=3 * RELEASE_PICTURES)
        self._thrown_at, self._searched_at, self._found = -math.inf, -math.inf, False

    def remember(self, t: float, picture: Picture, *, hands: bool) -> None:
        """Keeps a few pictures, which after a throw will show what is not new."""
        now = _BaseView(t, picture, self._reader.pose)
        if not self._earlier or t - self._earlier[-1].t > EARLIER_S:
            self._earlier.append(now)
        if not hands:
            self._calm = now

    def follow(self, moment: Moment, picture: Picture, crossing: complex | None) -> None:
        """Keeps the pictures in which the bead may be let go, to be searched if it is missing.

        `crossing` is the place in the view of what may be a bead on its way across the disk.
        """
        t, now = moment.t, _BaseView(moment.t, picture, self._reader.pose)
        at_disk = moment.covered and moment.turning
        self._hand_at = t if at_disk else self._hand_at
        self._pushed_at = t if moment.pushed and at_disk else self._pushed_at
        if moment.pushed or (at_disk and t - self._thrown_at > THROW_S):
            self._before = [each for each in (self._calm, *self._earlier) if each] + [now] * at_disk
            self.forget_throw()
            self._thrown_at = t
        elif LET_GO_S < t - self._pushed_at < math.inf:
            # The hand that spun may have hidden a bead that was lying there already.
            self._before, self._pushed_at = [*self._before, now], -math.inf
        elif t - self._hand_at < SEARCH_S:
            self._unsearched.append(now)
        elif t - self._hand_at > THROW_S:
            self._unsearched.clear()
        if moment.bead and moment.bead.clear and not moment.covered:
            self._unsearched.clear()  # it had not left the disk by then
        if crossing is not None:
            self._spots.append(_Spot(t, crossing))

    def search(self, t: float, picture: Picture, disk: Comparison) -> bool:
        """Says whether a new bead lies there, or has rolled away. Each call searches one picture.

        The disk shows the room's light against the kit's, in which the bead's colours are known.
        """
        if self._found or not self._before or self._pushed_at > -math.inf:
            return self._found
        if t - self._searched_at > SEARCH_S:
            self._searched_at, snapshot = t, _BaseView(t, picture, self._reader.pose)
        elif self._unsearched:
            snapshot = self._unsearched.pop()
        else:
            return False
        light = np.median(disk.gain[20:80:8, 20:80:8], axis=(0, 1))
        new = self._beads(snapshot, light)
        self._found = any(
            self._one_bead(*sorted([a, b], key=lambda each: each.t))
            for a in new
            for b in self._spots
        )
        self._spots += new
        return self._found

    def _one_bead(self, first: _Spot, second: _Spot) -> bool:
        """Whether one that lies still or rolls outward could have made both spots."""
        gap, way = second.t - first.t, abs(second.place - first.place)
        if way < STAYED * self._reader.board.bead.radius:
            return SEARCH_S <= gap < 3 * SEARCH_S and second.t == self._searched_at
        return (
            first.t < self._hand_at + SEARCH_S
            and first.alone
            and second.alone
            and gap < 2 * SEARCH_S
            and way < FASTEST * gap
            and abs(second.place) < FURTHEST_ROLLING
            and abs(second.place) - abs(first.place) > 0.2 * way
        )

    def _beads(self, snapshot: _BaseView, light: Array) -> list[_Spot]:
        self._views = self._views or [self._view(each) for each in self._before]
        seen, reader = self._view(snapshot), self._reader
        before, even = _most_alike(seen, self._views), np.ones(seen.shape[:2], np.float32)
        expected = cv2.transform(before, np.diag(1 / light))
        comparison = compare(seen, expected, even, self._base > 0, COARSE)
        # A shadow that stays dims the bead too, and only the kit shows that it is there.
        shade = relight(grey(before), self._in_kit, CELL) / float(light.mean())
        shade = as_colour(cv2.resize(np.clip(shade, *SHADES), even.shape))
        shaded = replace(comparison, gain=comparison.gain * shade)
        peaks = reader.detector.score(shaded, self._base, 2 * reader.board.bead.radius).peaks
        strong = (peak.place for peak in peaks if peak.strength > STRONG)
        spots = (self._spot(snapshot.t, comparison, place, light) for place in strong)
        return [spot for spot in spots if spot]

    def _spot(self, t: float, comparison: Comparison, place: complex, light: Array) -> _Spot | None:
        """Gives None unless this place has changed, and the bare base around it has not."""
        around = place + self._around
        places = np.append(around[np.abs(around) > 1.05], place)[None]
        pixels = places * COARSE_PIXELS_PER_RADIUS + (self._side - 1) / 2 * (1 + 1j)
        seen, before, gain = (
            sample(cv2.blur(view, (3, 3)), pixels)[0]
            for view in (comparison.seen, comparison.expected, comparison.gain)
        )
        # A sleeve passes for light, but for light of its own colour.
        if _off_hue(gain[-1], light) > SLEEVE_HUE or _is_shadow(seen, before[-1]):
            return None
        changes = np.linalg.norm(seen - before, axis=1)
        quiet, stands_out = QUIET * changes[-1], np.linalg.norm(seen[:-1] - seen[-1], axis=1)
        if not np.percentile(changes[:-1], 85) < quiet < np.median(stands_out):
            return None
        return _Spot(t, place, alone=bool(quiet < np.percentile(stands_out, ALIKE_AROUND)))

    def _view(self, snapshot: _BaseView) -> Picture:
        view = TopView(snapshot.pose, self._reader.size, side=self._side * COARSE, step=COARSE)
        return shrink(view.of(snapshot.picture), COARSE).astype(np.float32)


def _most_alike(seen: Picture, earlier: list[Picture]) -> Picture:
    """Pieces together, from the earlier views, the one that is most like this."""
    best, least = seen.copy(), np.full(seen.shape[:2], np.inf, np.float32)
    for view in earlier:
        relit = view * float(np.median((seen[::8, ::8, 1] + 1) / (view[::8, ::8, 1] + 1)))
        apart = cv2.blur(add_channels(cv2.absdiff(seen, relit)), (9, 9))
        cv2.copyTo(relit, (apart < least).view(np.uint8), best)
        least = np.minimum(apart, least)
    return best


def _is_shadow(seen: Array, before: Array) -> bool:
    """Says whether a marble's shadow has come or gone. The spot is the last of those `seen`."""
    spot, light = seen[-1], seen[-1] @ before / (before @ before + 1)
    lifted = light > 1 and spot.sum() < np.median(seen[:-1].sum(axis=1))
    return bool((lifted or DEEPEST_SHADOW < light < 1) and _off_hue(spot, before) < SAME_HUE)


def _off_hue(colour: Array, other: Array) -> float:
    """Gives the sine of the angle between two colours."""
    apart = np.linalg.norm(np.cross(colour, other))
    return float(apart / (np.linalg.norm(colour) * np.linalg.norm(other) + 1e-6))
