"""Following the disk's centre, angle and speed from frame to frame."""

import cmath
import math
from dataclasses import replace
from itertools import cycle

import numpy as np

from calibration.angle_reader import SURE_MARGIN
from calibration.arrays import Array, Picture
from calibration.top_view import PIXELS_PER_RADIUS, project, shift_px, wrap
from pi_app.vision.locator import SLOW_FRAME_S, DiskLocator, DiskView, Placement

AS_EXPECTED = math.radians(4)  # a reading this near the forecast is no coincidence
COASTED = math.radians(12)  # friction alone can put it this far from the forecast
MEMORY_S = 0.5  # after this long unseen, a hand may have done anything to the disk
PUSH = 0.9  # radians a second gained; friction only ever takes speed away
SMOOTHING_S = 0.05  # over less, the angle's own jitter is a large share of the step
JOLT = 2.0  # radians a second by which a reading's assumed speed may be wrong
FASTEST_SPIN = 26.0  # radians a second: four turns, which is as hard as a hand can spin
GUESSES = (-7.0, 7.0, -14.0, 14.0)  # radians a second, at which to try a disk that was lost
LEAST_LIKENESS = 0.25  # half a disk under a hand gives 0.4, and a wrong place under 0.2
TOUCHED_SHARE = 0.81  # of the last likeness remains if a hand has come over the disk since
REREAD_S = 0.2  # under a hand, which could turn it by just one pocket between two looks
ROUTINE_S = 0.9  # between readings of a disk that coasts as foretold
ENOUGH_EVIDENCE = 1.5 * SURE_MARGIN  # what the margins of weak readings that agree must add up to
FURTHEST = 0.06  # disk radii from the base's middle; further, it is the board that has moved
SHIFTED = 0.015  # disk radii; the rings alone tell the centre no better
OFF_CENTRE = 0.006  # disk radii: half a pixel of the view in which the angle is read
BLUR_S, BLUR_STEPS = 0.8, 4  # between fits of the blur, and the most steps that one takes
OTHER_LIKENESS = 0.04  # a hunting autofocus changes the likeness this much in a look or two

Found = tuple[DiskView, Placement | None]


class SpinFollower:
    """A tracker of the disk. It often rereads the angle, as a forecast can be a pocket out."""

    def __init__(self, disk: DiskLocator) -> None:
        self._disk = disk
        self._last, self._seen_at = Placement(0.0), -math.inf
        self._read_at = self._touched_at = self._fitted_at = -math.inf
        self._slowest, self._evidence, self._fitted_likeness = math.inf, 0.0, 0.0
        self._guesses = cycle(GUESSES)
        self._base_pose, self._base_moved = disk.pose, False
        self.pushed = False
        """Whether the last reading showed that someone had spun the disk."""

    def follow(self, t: float, picture: Picture, *, touched: bool, frame_s: float = 0) -> Found:
        """Return the disk's view and placement, which is None if its angle is not sure.

        A disk that no hand has `touched` is assumed to have coasted. The camera takes a frame every
        `frame_s` seconds.
        """
        growth = 0.0 if touched else self._last.growth
        if max(abs(self._last.centre), abs(growth)) > OFF_CENTRE:
            self._disk.recentre(self._last.centre, growth)
            self._last = replace(self._last, centre=0j, growth=0.0)
        self._touched_at, self.pushed = t if touched else self._touched_at, False
        gap, last = t - self._seen_at, self._last
        forecast = (
            replace(last, angle=last.angle + last.speed * gap) if 0 < gap < MEMORY_S else None
        )
        view, found = self._find(t, picture, forecast)
        if found is None:
            return view, None
        if forecast:
            found = self._with_speed(view, found, gap)
        if self._base_moved and not touched:
            view, found = self._better_pose(picture, view, found)
        # After a jolt, a poor fit more likely means a wrong speed, unless the camera has slowed.
        if forecast and (abs(found.speed - forecast.speed) < JOLT or frame_s > SLOW_FRAME_S):
            found = self._with_blur(t, view, found, frame_s)
        self._last, self._seen_at = found, t
        if self._evidence < ENOUGH_EVIDENCE:
            return view, None
        if forecast:  # or else the speed is a guess
            speed = abs(found.speed)
            # One step may be a jump, as when the board is knocked. A change shows in two.
            lasting = min(speed, abs(last.speed)) if found.speed * last.speed > 0 else 0
            self.pushed = lasting > self._slowest + PUSH
            slowed_to = speed if touched else max(speed, abs(last.speed))
            self._slowest = speed if self.pushed else min(self._slowest, slowed_to)
        return view, found

    def follow_base(self, pose: Array) -> None:
        """Note the base's new pose, where a lost disk is sought. A disk in sight is not moved."""
        self._base_pose, self._base_moved = pose, True

    def rest(self, t: float) -> None:
        """Note that the disk is still, since the picture has not changed."""
        if t - self._seen_at < MEMORY_S:
            self._last, self._seen_at, self._slowest = replace(self._last, speed=0.0), t, 0.0
        self.pushed = False

    def _find(self, t: float, picture: Picture, forecast: Placement | None) -> Found:
        """Try the forecast, then a reading at the forecast's speed, and then a search."""
        view, touched = self._disk.view(picture), self._read_at <= self._touched_at
        lately_read = t - self._read_at < (REREAD_S if touched else ROUTINE_S)
        if forecast and lately_read and self._evidence >= ENOUGH_EVIDENCE:
            # Friction can put a forecast one pocket out, where the face fits nearly as well.
            least = (
                TOUCHED_SHARE * forecast.likeness if touched else forecast.likeness - OTHER_LIKENESS
            )
            if found := self._near(view, forecast, least):
                return view, found
        self._read_at, guess = t, forecast or Placement(0.0)
        bearing = self._disk.bearing(view, guess.speed)
        as_forecast = (
            forecast is not None and abs(wrap(bearing.angle - forecast.angle)) < AS_EXPECTED
        )
        if as_forecast or bearing.margin >= SURE_MARGIN:
            self._add_evidence(bearing.margin, agrees=as_forecast)
            if found := self._near(view, replace(guess, angle=bearing.angle)):
                return view, found
        return self._search(picture, view)

    def _add_evidence(self, margin: float, *, agrees: bool) -> None:
        sure = margin >= SURE_MARGIN
        self._evidence = (
            ENOUGH_EVIDENCE if sure else min(margin + agrees * self._evidence, ENOUGH_EVIDENCE)
        )

    def _near(self, view: DiskView, guess: Placement, least: float = 0) -> Placement | None:
        found = self._disk.refine(view, guess)
        there = abs(found.angle - guess.angle) < AS_EXPECTED
        return found if there and found.likeness > max(least, LEAST_LIKENESS) else None

    def _search(self, picture: Picture, view: DiskView) -> Found:
        """Search for a disk that was shifted, or is so fast that a rolling shutter bends it."""
        disk, pose = self._disk, self._disk.pose
        if shift_px(pose, self._base_pose) > FURTHEST * PIXELS_PER_RADIUS:
            disk.aim(self._base_pose)
        centre = disk.rough_centre(view if disk.pose is pose else disk.view(picture))
        if abs(centre) > SHIFTED:
            disk.recentre(centre)
        shifted = disk.pose is not pose
        centred = disk.view(picture) if shifted else view
        # Under a hand most searches fail, so the guesses are then spread over several looks.
        speeds = [next(self._guesses)] if self._touched_at == self._read_at else GUESSES
        bearings = {speed: disk.bearing(centred, speed) for speed in (0.0, *speeds)}
        speed, bearing = max(bearings.items(), key=lambda guess: guess[1].margin)
        worth_trying = bearing.margin > SURE_MARGIN / (2 if shifted else 6)
        if worth_trying and (found := self._near(centred, Placement(bearing.angle, speed))):
            self._add_evidence(bearing.margin, agrees=False)
            return centred, found
        disk.aim(pose)
        return view, None

    def _with_speed(self, view: DiskView, found: Placement, gap: float) -> Placement:
        """Return `found` with the speed that explains its angle: zero, or nearest the assumed."""
        turned = wrap(found.angle - self._last.angle)
        # A search's speed is a guess, and a whole turn more between looks would fit as well.
        coasted = abs(wrap(turned - self._last.speed * gap)) < COASTED
        assumed = self._last.speed if coasted else found.speed
        speed = assumed + wrap(turned - assumed * gap) / gap
        stopped = abs(turned) < AS_EXPECTED and abs(found.speed * gap) > 1
        change = -found.speed if stopped else speed - found.speed
        if abs(change) < JOLT:
            return replace(found, speed=found.speed + change * min(gap / SMOOTHING_S, 1))
        self._read_at = -math.inf  # one of the two angles may have been a pocket out
        if abs(found.speed + change) > FASTEST_SPIN:
            return found
        return self._disk.refine(view, replace(found, speed=found.speed + change), steps=1)

    def _with_blur(self, t: float, view: DiskView, found: Placement, frame_s: float) -> Placement:
        """Fit the blur now and then, and at once if the disk's look has changed."""
        changed = abs(found.likeness - self._fitted_likeness) > OTHER_LIKENESS
        if not changed and t - self._fitted_at < (
            BLUR_S if frame_s < SLOW_FRAME_S else 2 * frame_s
        ):
            return found
        found = self._disk.try_exposure(view, found, frame_s)
        # Under a hand, more blur is likelier a spin that is not yet read than a long exposure.
        longest_s = frame_s / 2 if self._touched_at == t and frame_s < SLOW_FRAME_S else math.inf
        for _ in range(BLUR_STEPS):
            if not self._disk.fit_blur(view, found, longest_s):
                break
            found = self._disk.refine(view, found, steps=1)
        self._fitted_at, self._fitted_likeness = t, found.likeness
        return found

    def _better_pose(
        self, picture: Picture, view: DiskView, found: Placement
    ) -> tuple[DiskView, Placement]:
        """Adopt the base's pose if it fits better, since a nudged camera sees another slant."""
        disk, pose, self._base_moved = self._disk, self._disk.pose, False
        centre, along = project(np.linalg.inv(self._base_pose) @ pose, np.array([0, 0.1]))
        disk.aim(self._base_pose)
        disk.recentre(centre)
        other_view, turn = disk.view(picture), cmath.phase(along - centre)
        other = disk.refine(other_view, replace(found, angle=found.angle + turn), steps=2)
        if other.likeness > disk.refine(view, found, steps=1).likeness:
            return other_view, other
        disk.aim(pose)
        return view, found
