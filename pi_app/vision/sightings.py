"""Turning the reading of one frame into evidence: where the bead may be, and where the hand is."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.bead import blobs
from calibration.top_view import COARSE_PIXELS_PER_RADIUS, COARSE_PLACES, coarse_pixel
from pi_app.vision.bead_detector import Peak
from pi_app.vision.hands import HIGH_SURPRISE
from pi_app.vision.moment import HandReach, Moment, Sighting

if TYPE_CHECKING:
    from pi_app.vision.reader import BoardReader, DiskReading

SHARES, ODDS = (-0.3, 0.0, 0.17, 0.35, 0.75), (-2.5, -1.0, 0.0, 0.7, 3.5)
"""A place's log odds, by its strength as a share of what a bead would have there."""
# Where a bead would show with less strength than these, a look proves less.
LEAST_EXPECTED, PLAIN_EXPECTED = 1.5, 3.5
HEIGHTS, HEIGHT_ODDS = (3.0, 6.0, 12.0), (-2.5, 1.3, 2.6)
"""The least log odds of a spot of any colour, by how many deviations it stands out."""
STARK_DEVIATIONS = HEIGHTS[1]
BY_HAND_ODDS = 0.5  # a fingernail can look just like the bead
# Within this many disk radii of an arm at the rim, a spot may be a finger, so its odds are capped.
FINGERTIPS, RIM_ODDS = 0.45, 1.4
ACROSS = 1.7  # disk radii between two places at which arms cross the rim
LARGEST_BEAD = 6.5  # in its own areas, with its shadow; a larger spot is part of a hand
LONGEST_STREAK = 4.0  # bead radii of blur at the rim; a longer one hardly shows where the bead is
AXLE = 0.06  # disk radii; its head stays put when the disk shifts, and is much like a bead
GLINT = 0.11  # disk radii, within which another lamp makes the axle glint
LEAST_ODDS, LEAD = 0.5, 1.3  # of the bead in a single picture, and over the next place
RIM_MARGIN = 0.7  # bead radii from the disk's edge, within which a bead would fall off
SHADOW = 0.15  # disk radii from a bead to the middle of its shadow, at most
FINGERS = 0.12  # disk radii beyond a hand's outline, in which its thin fingers may be
OVER = 0.55  # disk radii from the centre, within which a hand comes to drop the bead

_SOME = np.flatnonzero(np.abs(COARSE_PLACES) < 0.95)[::23]
_MIDDLE = np.flatnonzero(np.abs(COARSE_PLACES) < OVER)[::3]
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_AXLE, _OFF_AXLE = np.abs(COARSE_PLACES) <= AXLE, (np.abs(COARSE_PLACES) > GLINT).view(np.uint8)
_REACH = np.ones((2 * round(FINGERS * COARSE_PIXELS_PER_RADIUS) + 1,) * 2, np.uint8)


class Sightings:
    def __init__(self, reader: BoardReader, reading: DiskReading, arms: Array | None) -> None:
        """Take a reading, and where `arms` cross the rim (None if none has moved there lately)."""
        self._reader, self._reading, self._arms = reader, reading, arms
        self._fingers = None if reading.hands is None else cv2.dilate(reading.hands, _REACH)
        self._radius_px = reader.detector.radius_px
        self._streak = reader.disk.smear(reading.placement) * COARSE_PIXELS_PER_RADIUS
        self._sharpness = min(LONGEST_STREAK * self._radius_px / max(self._streak, 1), 1) ** 2
        self._heights = cv2.dilate(blobs(reading.comparison, self._radius_px), _NEIGHBOURS)
        self._looked_at: dict[tuple[int, int], Sighting | None] = {}

    def moment(self, t: float, *, pushed: bool) -> Moment:
        scores = self._reading.scores
        peaks = list(scores.peaks)
        _, height, _, (x, y) = cv2.minMaxLoc(self._heights, scores.visible & _OFF_AXLE)
        stark = scores.near(complex(COARSE_PLACES[y, x])) if height > STARK_DEVIATIONS else None
        if stark and all(abs(stark.place - each.place) > FINGERS for each in peaks):
            peaks.append(stark)
        plain = np.clip(scores.expected_strength.ravel()[_SOME] / PLAIN_EXPECTED, 0, 1)
        if self._fingers is not None:
            plain *= 1 - self._fingers.ravel()[_SOME]
        sightings = [self._sighting(peak) for peak in peaks if peak is stark or _shows(peak)]
        fingers = HandReach.AT_RIM if any(each.by_hand for each in sightings) else HandReach.AWAY
        return Moment(
            t,
            hand=max(self._hand(), fingers),
            speed=self._reading.placement.speed,
            pushed=pushed,
            sightings=tuple(each for each in sightings if each.odds > 0),
            look_at=self._look_at,
            arm_at_rim=self._arms is not None and len(self._arms) > 0,
            in_view=self._sharpness * float(plain.mean()),
        )

    def lone_bead(self) -> tuple[complex | None, bool]:
        """Return the bead's place in a single picture, or None, and whether that is certain."""
        scores, rim = self._reading.scores, 1 - RIM_MARGIN * self._reader.board.bead.radius
        # No bead rests on the very rim, but the shadow of a marble may reach it.
        sightings = [
            replace(each, odds=each.odds / 3) if abs(each.place) > rim else each
            for each in self.moment(0, pushed=False).sightings
        ]
        # What lies in a pocket is likelier the bead than what shows beside the axle.
        best = max(sightings, key=lambda each: each.odds - (abs(each.place) < GLINT), default=None)
        if best is None or best.odds < LEAST_ODDS:
            on_axle = scores.strengths(_AXLE).max() > SHARES[-2] * PLAIN_EXPECTED
            return 0j if on_axle else None, False
        rivals = (each.odds for each in sightings if abs(each.place - best.place) > SHADOW)
        doubts = 1 + (self._fingers is not None) + (abs(best.place) < GLINT)
        return best.place, best.odds - max(rivals, default=0) > doubts * LEAD

    def _look_at(self, place: complex) -> Sighting | None:
        seen = self._reader.view_place(place, self._reading.placement)
        if (pixel := coarse_pixel(seen)) not in self._looked_at:
            peak = self._reading.scores.near(seen)
            self._looked_at[pixel] = self._sighting(peak) if peak else None
        return self._looked_at[pixel]

    def _sighting(self, peak: Peak) -> Sighting:
        x, y = coarse_pixel(peak.place)
        odds = float(
            np.interp(peak.strength / max(peak.expected_strength, LEAST_EXPECTED), SHARES, ODDS)
        )
        odds *= min(max(peak.expected_strength, 0) / PLAIN_EXPECTED, 1)
        odds *= 1 if odds > 0 else min(max((self._reading.placement.likeness - 0.55) / 0.3, 0.3), 1)
        # A lamp can give the bead any colour, and so can a swap.
        if abs(peak.place) > GLINT:
            odds = max(odds, float(np.interp(self._heights[y, x], HEIGHTS, HEIGHT_ODDS)))
        odds *= self._sharpness
        if by_hand := self._is_by_hand(x, y):
            odds = min(max(odds, -BY_HAND_ODDS), BY_HAND_ODDS)
        elif self._is_by_arm(peak.place):
            odds = min(odds, RIM_ODDS)
        return Sighting(self._reader.disk_place(peak.place, self._reading.placement), odds, by_hand)

    def _is_by_hand(self, x: int, y: int) -> bool:
        """Return whether a pixel lies in something larger than a bead, or beside a hand."""
        if self._fingers is None and self._arms is None:
            return False
        labels, areas = self._strange_pieces
        label = labels[y - 1 : y + 2, x - 1 : x + 2].max(initial=0)
        radius = self._radius_px
        if label and areas[label] > radius * (LARGEST_BEAD * math.pi * radius + 4 * self._streak):
            return True
        alone = label and self._heights[y, x] > STARK_DEVIATIONS / 2
        return self._fingers is not None and bool(self._fingers[y, x]) and not alone

    @cached_property
    def _strange_pieces(self) -> tuple[Array, Array]:
        strange = (self._reading.comparison.surprise > HIGH_SURPRISE).view(np.uint8)
        labels = cv2.connectedComponents(cv2.dilate(strange, np.ones((2, 2), np.uint8)))[1]
        return labels, np.bincount(labels.ravel())

    def _is_by_arm(self, place: complex) -> bool:
        return self._arms is not None and bool((np.abs(self._arms - place) < FINGERTIPS).any())

    def _hand(self) -> HandReach:
        mask, arms = self._reading.hands, self._arms
        if mask is None:
            return HandReach.AWAY if arms is None else HandReach.NEAR
        if not mask.ravel()[_MIDDLE].any():
            return HandReach.AT_RIM
        touching = (
            at for at in ([] if arms is None else arms) if mask[coarse_pixel(0.9 * at)[::-1]]
        )
        ends = np.fromiter(touching, complex)
        return (
            HandReach.ACROSS
            if np.abs(ends[:, None] - ends).max(initial=0) > ACROSS
            else HandReach.OVER
        )


def _shows(peak: Peak) -> bool:
    return peak.strength > SHARES[ODDS.index(0)] * max(peak.expected_strength, LEAST_EXPECTED)
