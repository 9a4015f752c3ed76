"""The places at which the bead was seen, and what they say of its heading and its rest."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from pi_app.vision.moment import Sighting

LONGEST = 72  # sightings: over four seconds of them, for which a creeping bead is watched
AVERAGED = 6  # sightings, for a resting place
AT_REST = 0.85  # bead radii of wander; its shadow alone makes it seem to circle on a turning disk
OUTWARD_SHARE = 0.5  # of a move toward or from the rim, which leads to no other number
SLOWING_S = 0.22  # that a bead can take over its last radius, as it brakes evenly
JITTER = 0.15  # bead radii in each step that are noise
REBOUND = 0.8  # bead radii travelled beyond the straight line; a still bead's jitter is less
NEAR_RIM = 0.85  # disk radii; from here, the next look finds a bead that rolls outward off the disk
LEAST_STEP, LONGEST_STEP_S = 0.05, 0.25  # disk radii and seconds between sightings, for a heading

Run = list[tuple[float, complex]]


@dataclass(frozen=True, slots=True)
class RestingPlace:
    place: complex
    since: float
    drift: float
    """How fast the bead has crept within this place, in bead radii a second."""


@dataclass(frozen=True, slots=True)
class Trail:
    sightings: tuple[tuple[float, Sighting], ...] = ()
    """The sightings with their times, oldest first."""

    def __bool__(self) -> bool:
        return bool(self.sightings)

    @property
    def t(self) -> float:
        return self.sightings[-1][0] if self.sightings else -math.inf

    @property
    def last(self) -> Sighting:
        return self.sightings[-1][1]

    @property
    def start(self) -> complex:
        return self.sightings[0][1].place

    @property
    def place(self) -> complex:
        return self.last.place

    def place_at(self, t: float) -> complex:
        """Return where the bead was last seen by that time, or infinity if it had not been seen."""
        return next((each.place for at, each in reversed(self.sightings) if at <= t), math.inf)

    def with_sighting(self, t: float, sighting: Sighting) -> "Trail":
        return Trail((*self.sightings[1 - LONGEST :], (t, sighting)))

    @property
    def is_leaving(self) -> bool:
        """Whether the bead was rolling outward at the rim when it was last seen."""
        radius = abs(self.place)
        return radius > NEAR_RIM and any(
            self.t - t < LONGEST_STEP_S and radius - abs(earlier.place) > LEAST_STEP
            for t, earlier in self.sightings[-3:-1]
        )

    def rebounded_since(self, inside: Callable[[complex], bool], bead_radius: float) -> float:
        """Return when the bead entered its pocket if it has rebounded there, or else infinity."""
        run = self._latest(inside)
        way = sum(max(abs(b - a) - JITTER * bead_radius, 0) for (_, a), (_, b) in pairwise(run))
        return run[0][0] if way - abs(self.place - run[0][1]) > REBOUND * bead_radius else math.inf

    def rest(self, bead_radius: float) -> RestingPlace:
        near = self._latest(lambda place: abs(place - self.place) < AT_REST * bead_radius)
        mean = _mean(near[-AVERAGED:])

        def miss(place: complex) -> float:
            way = (place - mean) * abs(mean) / (mean or 1) / bead_radius
            return math.hypot(way.real * OUTWARD_SHARE, way.imag)

        run = self._latest(lambda place: miss(place) < AT_REST)
        (since, first), half = run[0], len(run) // 2
        if not half:
            return RestingPlace(mean, since + SLOWING_S, 0.0)
        seconds = sum(b[0] - a[0] for a, b in zip(run, run[-half:], strict=False)) / half
        drift = abs(_mean(run[-half:]) - _mean(run[:half])) / seconds / bead_radius
        return RestingPlace(mean, since + SLOWING_S * math.sqrt(min(miss(first), 1)), drift)

    def _latest(self, passes: Callable[[complex], bool]) -> Run:
        """Return the last sighting, and those just before it whose places all pass a test."""
        run = [(self.t, self.place)]
        for t, sighting in reversed(self.sightings[:-1]):
            if not passes(sighting.place):
                break
            run.append((t, sighting.place))
        return run[::-1]


def _mean(run: Run) -> complex:
    return sum(place for _, place in run) / len(run)
