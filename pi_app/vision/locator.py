"""Locating the disk in a picture: its own centre, its angle, and how it differs from the face."""

import cmath
import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.angle_reader import SURE_MARGIN, Bearing
from calibration.arrays import Array, Picture
from calibration.disk import DiskReader
from calibration.face import Comparison, Face, ring_means, shrink
from calibration.top_view import COARSE, COARSE_PIXELS_PER_RADIUS, similarity, soften
from pi_app.vision.registration import contrast, misplacement, ring_centre

MOST_STEPS = 4
# After a smaller step, the next would change nothing.
CONVERGED_STEP = 0.25 / COARSE_PIXELS_PER_RADIUS
LONGEST_EXPOSURE_S = 0.1  # a whole frame, of a webcam in evening light
EXPOSURE_SPEED = 1.5  # radians a second; slower, the blur is too slight to measure
POOR_FIT = 0.85  # in likeness; a face that is drawn with the right blur has more
SLOW_FRAME_S = 0.05  # a webcam is this slow only when it has lengthened its exposure
DEFOCUS_STEP, MOST_DEFOCUS = 0.5, 2.0  # coarse pixels; more leaves no angle to be read
# More defocus must fit this many times better, since blur always helps under another lamp.
BETTER_BLUR = 1.008
_INNER = np.s_[12:-12, 12:-12]


@dataclass(frozen=True, slots=True)
class DiskView:
    """The disk as cut from one picture."""

    full: Picture
    coarse: Picture
    markings: Array


@dataclass(frozen=True, slots=True)
class Placement:
    angle: float
    speed: float = 0.0
    centre: complex = 0j
    """The disk's centre, as a place in the view."""
    likeness: float = 0.0
    """How well the markings agree with the face when placed so, from -1 to 1."""
    markings: Array = field(default_factory=lambda: np.empty(0), compare=False, repr=False)
    """The face's markings, drawn at this placement."""
    growth: float = 0.0
    """The share by which the disk looks larger than drawn, as it does while a lens focuses."""


class DiskLocator:
    def __init__(self, face: Face, pose: Array, picture_size: tuple[int, int]) -> None:
        self._face = face
        self._reader = DiskReader(face, pose, picture_size, COARSE)
        self.renderer = self._reader.renderer
        self._rings = self.markings(shrink(ring_means(face.wood), COARSE))
        turning_evenly = ring_means(face.wood) * face.light + face.glare
        self._unturning = self.markings(shrink(turning_evenly, COARSE))
        self.reset(pose)

    def reset(self, pose: Array) -> None:
        """Forget all that was learned in play."""
        self.exposure_s, self.defocus = self._face.exposure_s, 0.0
        self.renderer.forget_light()
        self.aim(pose)

    def aim(self, pose: Array) -> None:
        self.pose = pose
        self._reader.aim(pose)

    def recentre(self, centre: complex, growth: float = 0) -> None:
        """Centre later views on this place in the present view, and widen them by `growth`."""
        self.aim(self.pose @ similarity(1 + growth, centre))

    def view(self, picture: Picture) -> DiskView:
        full = self._reader.view(picture)
        coarse = shrink(full, COARSE).astype(np.float32)
        return DiskView(full, coarse, self.markings(coarse))

    def markings(self, coarse: Picture) -> Array:
        return contrast(self.renderer.monochrome(coarse))

    def rough_centre(self, view: DiskView) -> complex:
        return ring_centre(view.markings, self._rings)

    def bearing(self, view: DiskView, speed: float) -> Bearing:
        return self._reader.bearing(view.full, speed, self.exposure_s)

    def refine(self, view: DiskView, at: Placement, steps: int = MOST_STEPS) -> Placement:
        for _ in range(steps):
            drawn = _defocused(self._drawn(at, self.exposure_s), self.defocus)
            shift, turn, growth, likeness = misplacement(view.markings, drawn)
            at = Placement(at.angle + turn, at.speed, at.centre + shift, likeness, drawn, growth)
            if abs(shift) + abs(turn) < CONVERGED_STEP:
                break
        return at

    def locate_at_rest(self, picture: Picture) -> tuple[DiskView, Placement] | None:
        """Locate a still disk from one picture alone. Return None if it is hidden."""
        pose = self.pose
        for start in (0j, self.rough_centre(self.view(picture))):
            self.aim(pose)
            self.recentre(start)
            # A match at the wrong pocket still finds the centre, so a second pass reads the angle.
            for _ in range(2):
                view = self.view(picture)
                bearing = self.bearing(view, 0)
                at = self.refine(view, Placement(bearing.angle))
                if bearing.margin >= SURE_MARGIN and abs(at.centre) < 2 * CONVERGED_STEP:
                    return view, at
                self.recentre(at.centre)
        return None

    def grain(self, at: Placement) -> Array:
        """Return the markings that turn. The rest, such as the rim, change with the lamp."""
        return np.asarray(at.markings - self._unturning)

    def compare(self, view: DiskView, at: Placement) -> Comparison:
        return self.renderer.compare(
            view.coarse, at.angle, at.speed, self.exposure_s, at.centre, self.defocus
        )

    def try_exposure(self, view: DiskView, at: Placement, exposure_s: float) -> Placement:
        """Adopt a far longer exposure if it fits better. In dim light it lasts the whole frame."""
        was, exposure_s = self.exposure_s, min(exposure_s, LONGEST_EXPOSURE_S)
        if (
            at.likeness > POOR_FIT
            or abs(at.speed) < EXPOSURE_SPEED
            or exposure_s < max(1.5 * was, SLOW_FRAME_S)
        ):
            return at
        self.exposure_s = exposure_s
        # A sharp face fits best at one end of the blur, which is too far from its middle to refine.
        starts = (at.angle + share * at.speed * exposure_s for share in (0, -0.3, 0.3))
        tries = (self.refine(view, replace(at, angle=angle), steps=2) for angle in starts)
        if (found := max(tries, key=lambda each: each.likeness)).likeness > at.likeness:
            return found
        self.exposure_s = was
        return at

    def fit_blur(self, view: DiskView, at: Placement, longest_s: float) -> bool:
        """Step the exposure and the focus toward this view's. Return whether either changed.

        A webcam changes both by itself, and a face drawn too sharp is full of false beads.
        """
        was = exposure_s, defocus = self.exposure_s, self.defocus
        drawn = {exposure_s: self._drawn(at, exposure_s)}
        if abs(at.speed) > EXPOSURE_SPEED:
            longer = min(exposure_s * 1.4 + 0.004, max(exposure_s, longest_s), LONGEST_EXPOSURE_S)
            drawn |= {each: self._drawn(at, each) for each in (exposure_s * 0.65, longer)}

        def likeness(blur: tuple[float, float]) -> float:
            predicted = _defocused(drawn[blur[0]], blur[1])[_INNER]
            shared = float(np.vdot(predicted, view.markings[_INNER]) / (cv2.norm(predicted) + 1e-6))
            return shared / math.pow(BETTER_BLUR, blur[1] / DEFOCUS_STEP)

        focuses = max(defocus - DEFOCUS_STEP, 0), min(defocus + DEFOCUS_STEP, MOST_DEFOCUS)
        others = [(each, defocus) for each in drawn] + [(exposure_s, each) for each in focuses]
        self.exposure_s, self.defocus = max(dict.fromkeys(others), key=likeness)
        return (self.exposure_s, self.defocus) != was

    def smear(self, at: Placement) -> float:
        return abs(at.speed) * self.exposure_s

    def turn_at(self, place: complex, at: Placement) -> complex:
        """Return how far the disk had turned when the shutter reached this place in the view."""
        return cmath.rect(1, at.angle + at.speed * self._reader.delay_at(place))

    def _drawn(self, at: Placement, exposure_s: float) -> Array:
        return contrast(self.renderer.shades(at.angle, at.speed, exposure_s, at.centre))


def _defocused(markings: Array, defocus: float) -> Array:
    return soften(markings, defocus) if defocus else markings
