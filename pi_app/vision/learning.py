"""Learning during play: tonight's light, and how the bead looks."""

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.top_view import COARSE_PIXELS_PER_RADIUS, COARSE_PLACES, coarse_pixel, wrap
from pi_app.vision.bead_detector import LIKELY_STRENGTH
from pi_app.vision.moment import Moment
from pi_app.vision.reader import BoardReader, DiskReading
from pi_app.vision.trail import Trail

LEAST_TURN = 0.25  # radians between two updates, so that each sees different wood at a pixel
LIGHT_RATE = 0.25  # of the error at each update; a lamp or a head's shadow is learned in one spin
FACE_SHARE = 0.5  # of that rate; the face has three unknowns for each pixel, and changes less
# Pixels with this much surprise are learned slowly, so a faint bead is not learned as light.
HIGH_SURPRISE = 15.0
LONGEST_HAND_S = 3.0  # over a turning disk; what stays longer is a shadow that passed for one
RIDE_LOOKS = 5  # looks from which the bead's offset is worked out
RIDE_MISFIT = 0.3  # bead radii; a bead that is further from a circle about the centre was moving
RIDING_S = 0.15  # at one place on the disk; at low speed, a decoy stays there nearly as long
DECOY_RATE = 0.25
OFFSET_RATE = 0.6
# Near the centre the wood hardly moves, so the wood and the light cannot be told apart there.
_SWEEP = np.minimum(np.abs(COARSE_PLACES) / 0.4 + 0.1, 1)


class Learner:
    def __init__(self, reader: BoardReader) -> None:
        self._reader, self._radius = reader, reader.board.bead.radius
        self._t = self._angle = self._covered_s = 0.0
        self._ride: list[tuple[complex, complex]] = []
        """How far the disk had turned at each look, and where the called bead was then seen."""

    def step(
        self, moment: Moment, reading: DiskReading, bead: Trail | None, *, called: bool
    ) -> None:
        """Learn from a turning disk with no hand on it. A `called` bead is at rest and known."""
        reader, at = self._reader, reading.placement
        gap, self._t = min(moment.t - self._t, LONGEST_HAND_S / 10), moment.t
        self._covered_s = self._covered_s + gap * moment.turning if moment.covered else 0.0
        if moment.covered or not called:
            self._ride = []
        if moment.covered and self._covered_s < LONGEST_HAND_S:
            return
        if moment.pushed or not moment.turning or abs(wrap(at.angle - self._angle)) < LEAST_TURN:
            return
        self._angle = at.angle
        rate = LIGHT_RATE / (1 + reading.comparison.surprise / HIGH_SURPRISE)
        decoy_rate = DECOY_RATE * _SWEEP
        if bead and (called or moment.t - bead.rest(self._radius).since > RIDING_S):
            seen = reader.view_place(bead.place, at)
            reach = round(3 * self._radius * COARSE_PIXELS_PER_RADIUS)
            for each in (rate, decoy_rate):
                cv2.circle(each, coarse_pixel(seen), reach, (0,), -1)
            if called and not moment.covered:
                self._learn_from_bead(reading, seen, rate)
        reader.disk.renderer.learn_light(reading.comparison, rate * _SWEEP)
        shown = np.maximum(reading.scores.odds + reader.decoys, 0)
        reader.decoys += decoy_rate * (shown - reader.decoys)

    def _learn_from_bead(self, reading: DiskReading, near: complex, rate: Array) -> None:
        """Learn the bead's offset and colours, and the face, which is bare apart from the bead."""
        reader, at = self._reader, reading.placement
        if (peak := reading.scores.near(near)) is None or peak.strength < LIKELY_STRENGTH:
            return
        self._ride.append((reader.disk.turn_at(peak.place, at), peak.place - at.centre))
        if len(self._ride) == RIDE_LOOKS:
            self._learn_offset(*np.array(self._ride).T)
            self._ride = []
        if reader.disk.smear(at) < 2 * self._radius:
            reader.detector.learn(reading.comparison, peak.place)
            reader.disk.renderer.learn_face(reading.comparison, at.angle, rate * FACE_SHARE)

    def _learn_offset(self, turns: Array, seen: Array) -> None:
        """Learn the bead's offset from the middle of the circle in which a resting bead is seen."""
        terms = np.column_stack([turns, np.ones(len(turns))])
        place, offset = np.linalg.lstsq(terms, seen, rcond=None)[0]
        misfit = np.abs(turns * place + offset - seen).max() / self._radius
        change, spread = offset - self._reader.bead_offset, 1 - abs(turns.mean()) ** 2
        if misfit < RIDE_MISFIT and abs(change) < 1.2 * self._radius:
            self._reader.bead_offset += complex(OFFSET_RATE * spread * change)
