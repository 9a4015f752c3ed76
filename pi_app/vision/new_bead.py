"""Noticing that the bead has been swapped, and learning the new one from its ride on the disk."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.bead import BeadLook, blobs
from calibration.face import Comparison
from calibration.fit.bead import USUAL_RADIUS_PX, fit_look
from calibration.top_view import COARSE, COARSE_PLACES, grid
from pi_app.vision.bead_detector import (
    FAINT_STRENGTH,
    LIKELY_STRENGTH,
    SURE_STRENGTH,
    BeadDetector,
    BeadScores,
)
from pi_app.vision.locator import DiskView
from pi_app.vision.moment import Moment
from pi_app.vision.reader import BoardReader, DiskReading

STANDS_OUT = 2.0  # deviations; a bead of any colour has 4 or more, and an empty disk about 1
PLAINLY_KNOWN = 4.5  # in strength; an ivory bead scores up to 3 against a black one's look
WEAK_SHARE = 0.7  # of its usual strength
LEAST_GAIN = 1.0  # in strength, by which a new look must beat the known one
# As `_colour_distance` gives it; a steel bead under another lamp comes near this.
OTHER_COLOUR = 1.0
RELIT_SHADE, RELIT_HUE = 0.6, 0.4  # in log brightness, and between two channels' logs
FACE = 0.8  # of its radius
BLACK = 20  # grey levels; what is darker has no hue to speak of
RIDE_TOLERANCE = 0.06  # disk radii, which is about a bead's; its shadow draws a blob aside
LOOKS = 5  # sightings from which a new bead is learned
RIDE = 0.8  # radians that it must ride; glare and glints change within less


@dataclass(frozen=True, slots=True)
class _NewBeadSighting:
    view: Picture
    reading: DiskReading
    seen: complex
    """In the view."""
    place: complex
    """On the disk."""


class NewBeadDetector:
    """A detector of a swapped bead: a bead-sized thing with another look that rides the disk."""

    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        self._sightings: deque[_NewBeadSighting] = deque(maxlen=LOOKS)
        self._t = self._turn = 0.0
        self._usual_strength = PLAINLY_KNOWN
        """The strength of the known bead on its rides."""

    def step(
        self, moment: Moment, view: DiskView, reading: DiskReading, bead: complex | None
    ) -> None:
        """Collect sightings of whatever stays at one place on the disk."""
        sightings, gap, self._t = self._sightings, moment.t - self._t, moment.t
        sighting = None if moment.covered else self._sight(view, reading, bead)
        if not (
            sighting and sightings and abs(sighting.place - sightings[-1].place) < RIDE_TOLERANCE
        ):
            sightings.clear()
            self._turn, gap = 0.0, 0.0
        if sighting:
            sightings.append(sighting)
            self._turn += abs(moment.speed) * gap

    def learn(self, *, has_spare_time: bool) -> BeadLook | None:
        """Return a new bead's look once it has ridden far enough, or the kit's if that is back.

        The shaded side of a pale bead can pass for a dark one. So a followed bead that scores less
        than it did is examined too, but only when there is time (`has_spare_time`).
        """
        sightings, reader = self._sightings, self._reader
        if len(sightings) < LOOKS or self._turn < RIDE:
            return None
        shown = self._known_bead_strength()
        self._usual_strength = max(self._usual_strength, shown)
        if shown > LIKELY_STRENGTH and not (
            has_spare_time and shown < WEAK_SHARE * self._usual_strength
        ):
            return None
        pictures = [_enlarged(each.reading.comparison, each.view) for each in sightings]
        new, places = fit_look(pictures, [each.seen for each in sightings])
        as_kit, as_new = (self._strength_of(look, places) for look in (reader.kit.bead, new))
        self._turn, self._usual_strength = 0.0, max(shown, LIKELY_STRENGTH)
        is_back = _colour_distance(new, reader.kit.bead) < OTHER_COLOUR
        # Glare can wash out the kit's bead, whose own look then still fits it best.
        strength, to_beat = (
            (max(as_kit, as_new), shown) if is_back else (as_new, max(shown, as_kit))
        )
        if (
            strength <= max(SURE_STRENGTH, to_beat + LEAST_GAIN)
            or _colour_distance(new, reader.board.bead) < OTHER_COLOUR
        ):
            return None
        if shown > FAINT_STRENGTH and _colour(new).sum() < _colour(reader.board.bead).sum():
            return None  # this is the known bead's shadow, or its hole
        sightings.clear()
        self._usual_strength = strength
        return reader.kit.bead if is_back else new

    def _sight(
        self, view: DiskView, reading: DiskReading, bead: complex | None
    ) -> _NewBeadSighting | None:
        reader, at = self._reader, reading.placement
        if reader.disk.smear(at) > 2 * reader.board.bead.radius:
            return None
        if bead is not None:
            seen = reader.view_place(bead, at)
        else:
            bold = blobs(reading.comparison, USUAL_RADIUS_PX / COARSE)
            _, height, _, (x, y) = cv2.minMaxLoc(bold, reading.scores.visible)
            if height < STANDS_OUT:
                return None
            seen = complex(COARSE_PLACES[y, x])
        return _NewBeadSighting(view.full, reading, seen, reader.disk_place(seen, at))

    def _known_bead_strength(self) -> float:
        """Return the median strength of the sightings, scored as the known bead."""
        return median(_strength(each.reading.scores, each.seen) for each in self._sightings)

    def _strength_of(self, look: BeadLook, places: list[complex]) -> float:
        detector, readings = BeadDetector(look), (each.reading for each in self._sightings)
        scores = (detector.score(each.comparison, each.scores.visible) for each in readings)
        return median(map(_strength, scores, places))


def _colour(look: BeadLook) -> Array:
    inside = np.abs(grid(len(look.colours))) < FACE * look.radius
    return np.asarray(np.median(look.colours[inside].astype(np.float32), axis=0))


def _colour_distance(look: BeadLook, other: BeadLook) -> float:
    """Return how far two beads' colours differ, where 1 is what a change of lamp can cause."""
    change = np.log((_colour(look) + BLACK) / (_colour(other) + BLACK))
    return math.hypot(change.mean() / RELIT_SHADE, np.ptp(change) / RELIT_HUE)


def _strength(scores: BeadScores, place: complex) -> float:
    peak = scores.near(place)
    return peak.strength if peak else 0.0


def _enlarged(coarse: Comparison, view: Picture) -> Comparison:
    """Return a coarse comparison at the size of the full view that it was made from."""
    rest = coarse.expected, coarse.gain, coarse.trust, coarse.surprise
    return Comparison(view.astype(np.float32), *(cv2.resize(each, view.shape[:2]) for each in rest))
