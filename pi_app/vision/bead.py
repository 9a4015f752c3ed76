"""Gathering the bead's evidence over frames, in the frame of the disk.

What turns with the disk and is not in its face adds up. Glare, shadows and noise do not.
"""

import cmath
import math
from collections import deque
from dataclasses import dataclass, field
from statistics import fmean

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import COARSE, COARSE_SIDE, coarse_pixel, grid, sample_view
from pi_app.vision.locator import DiskView, Placement
from pi_app.vision.moment import TURNING, BeadCandidate
from pi_app.vision.reader import BoardReader, DiskReading

AT_REST = 0.85  # bead radii of wander; its shadow alone makes it seem to circle on a turning disk
SLOWING_S = 0.13  # that a bead takes over its last radius, as it brakes evenly
LEAST_RADIUS = 0.042  # disk radii; a place is known no better for a smaller bead
FAINT = 0.55  # in a peak's strength; anything weaker is not worth following
BOLD = 2.0  # in strength: the bead, even in a single frame
STEADY = 1.4  # in mean strength: the bead, if it has shown in three looks
GATHERED = 0.95  # in mean strength: the bead, if it has ridden the disk for GATHERED_TURN
GATHERED_TURN = 0.8  # radians; glare and glints change within less
FAINT_SHARE, CLEAR_SHARE = 0.25, 0.36  # of its usual strength; blur and shade leave more
USUAL_RATE = 0.15
BESIDE_A_HAND = 0.8  # more strength is asked for, since its shadow and its edge can pass for much
LEAD = 0.5  # in mean strength, over the next best place
REMEMBERED = 8  # looks; over more, the blur has changed
PATCH = 7  # samples across the bead and half a radius around it
ALIKE = 0.6  # of its difference from the wood; moved by its radius, it differs by about all of that
LONGEST_GAP_S = 0.3  # between looks, unless nothing has moved
LONGEST_DIMMED_S = 0.6  # a fast disk has then brought it round into better light
LONGEST_HIDDEN_S = 1.0  # after this, it may have been moved


@dataclass
class _Track:
    """Something that has stayed at one place on the disk."""

    places: deque[tuple[float, complex]] = field(default_factory=lambda: deque(maxlen=60))
    strengths: deque[float] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    since: float = 0.0
    turn: float = 0.0
    misses: int = 0

    @classmethod
    def begin(cls, t: float, place: complex, strength: float) -> "_Track":
        track = cls(since=t)
        track.add(t, place, strength, 0)
        return track

    @property
    def place(self) -> complex:
        latest = [place for _, place in self.places][-REMEMBERED:]
        return sum(latest) / len(latest)

    @property
    def strength(self) -> float:
        return fmean(self.strengths)

    @property
    def seen_at(self) -> float:
        return self.places[-1][0]

    def add(self, t: float, place: complex, strength: float, slack: float) -> None:
        """Of the earlier places, those that it has since moved from are no part of its rest."""
        while self.places and abs((place + self.place) / 2 - self.places[0][1]) > slack:
            self.places.popleft()
            self.since = self.places[0][0] if self.places else t
        self.places.append((t, place))
        self.strengths.append(strength)
        self.misses = 0

    def first_miss(self) -> float:
        """Gives how far short of its place it was when first seen there, if that can be told."""
        first, *later = (place for _, place in self.places)
        return abs(first - sum(later) / len(later)) if later else math.inf

    def drift(self) -> float:
        """Gives its speed in disk radii a second, from its first half to its second."""
        places, half = list(self.places), len(self.places) // 2
        if not half:
            return 0.0
        steps = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(places, places[-half:], strict=False)]
        return abs(sum(step for _, step in steps)) / sum(seconds for seconds, _ in steps)


class BeadTracker:
    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        self._radius = max(reader.board.bead.radius, LEAST_RADIUS)
        self._tracks: list[_Track] = []
        self._t, self._was_turning = 0.0, False
        self._usual = 0.0
        """The strength of the bead at rest, tonight."""
        self._last: tuple[complex, DiskReading] | None = None
        self._in_view_s = np.zeros((COARSE_SIDE, COARSE_SIDE), np.float32)
        """How long each pixel has been in view since the disk stopped."""

    def step(self, t: float, reading: DiskReading) -> BeadCandidate | None:
        """Gives the likeliest of all that show in this frame."""
        gap, self._t = min(t - self._t, LONGEST_GAP_S), t
        turning = abs(reading.placement.speed) > TURNING
        # It may have stopped only just before this look.
        stopped_s, self._was_turning = 0.0 if self._was_turning else gap, turning
        candidate = self._likeliest(t, reading, abs(reading.placement.speed) * gap)
        self._last = (candidate.place, reading) if candidate and candidate.clear else None
        self._in_view_s += stopped_s if reading.hands is None else stopped_s * (1 - reading.hands)
        self._in_view_s *= not turning
        if candidate and candidate.clear and candidate.since < t - LONGEST_GAP_S:
            self._usual += USUAL_RATE * (candidate.strength - self._usual)
        return candidate

    def is_still_there(self, view: DiskView, at: Placement) -> bool:
        """Checks the last look's bead against a later frame, for a fraction of a look's cost."""
        if self._last is None:
            return False
        place, reading = self._last
        patch = grid(PATCH, PATCH / (3 * self._radius))

        def cut(coarse: Picture, where: Placement) -> Array:
            around = self._reader.above(place, where) + patch * cmath.rect(1, where.angle)
            return sample_view(coarse, around / COARSE)

        comparison = reading.comparison
        then, bare = (
            cut(each, reading.placement) for each in (comparison.seen, comparison.expected)
        )
        return cv2.norm(cut(view.coarse, at), then) < ALIKE * cv2.norm(then, bare)

    def _likeliest(self, t: float, reading: DiskReading, turn: float) -> BeadCandidate | None:
        self._tracks = [track for track in self._tracks if self._follow(t, track, reading, turn)]
        self._tracks += [
            _Track.begin(t, self._reader.beneath(peak.place, reading.placement), peak.strength)
            for peak in reading.scores.peaks
            if peak.strength > max(FAINT, FAINT_SHARE * self._usual)
        ]
        self._tracks = self._oldest_at_each_place(t)
        shown = sorted((track for track in self._tracks if track.seen_at == t), key=_merit)
        if not shown:
            return None
        *rivals, best = shown
        bar = BOLD if len(best.places) < 3 else STEADY if best.turn < GATHERED_TURN else GATHERED
        bar += 0 if reading.hands is None else BESIDE_A_HAND
        rival = max((track.strength for track in rivals if len(track.strengths) > 1), default=0)
        clear = best.strength > max(bar, rival + LEAD, CLEAR_SHARE * self._usual)
        x, y = coarse_pixel(self._reader.above(best.place, reading.placement))
        return BeadCandidate(
            best.place,
            best.since,
            best.strength,
            clear,
            slowing_s=SLOWING_S * math.sqrt(min(best.first_miss() / self._radius, 1)),
            drift=best.drift() / self._radius,
            bare_before_s=float(self._in_view_s[y, x]) - (t - best.since),
        )

    def _oldest_at_each_place(self, t: float) -> list[_Track]:
        kept: list[_Track] = []
        for track in self._tracks:
            shown = (each for each in kept if each.seen_at == t)
            if all(abs(track.place - each.place) > 2 * self._radius for each in shown):
                kept.append(track)
        return kept

    def _follow(self, t: float, track: _Track, reading: DiskReading, turn: float) -> bool:
        """Looks at its place again, and says whether it is still worth following."""
        at = reading.placement
        peak = reading.scores.near(self._reader.above(track.place, at))
        if peak is None:
            return t - track.seen_at < LONGEST_HIDDEN_S
        track.turn += turn
        if peak.strength > max(FAINT, 0.4 * track.strength):
            place = self._reader.beneath(peak.place, at)
            track.add(t, place, peak.strength, AT_REST * self._radius)
            return True
        # Glare or a shadow's edge can dim a bead for part of a turn, but not make it plain wood.
        track.misses += 1
        if track.misses < 3:
            track.strengths.append(peak.strength)
        established = len(track.places) > 2 * min(track.misses, 2) - 1
        return established and peak.strength > -1 and t - track.seen_at < LONGEST_DIMMED_S


def _merit(track: _Track) -> float:
    """One look proves less than several."""
    looks = len(track.strengths)
    return track.strength * looks / (looks + 0.4)
