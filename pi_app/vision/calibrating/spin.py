"""Filming the spin, and judging from it how the camera is aimed."""

import math
from collections import deque

import numpy as np

from calibration import aim
from calibration.arrays import Array, Picture
from calibration.clarity import has_glare
from calibration.kit import KitError, ShortSpinError
from calibration.pictures import from_jpeg, size_of
from calibration.top_view import grey, similarity
from pi_app.messages.calibration_tasks import Fault, Mistake, TaskDone, TaskResult
from pi_app.vision.calibrating.arms_in_pictures import runs_without_arm
from pi_app.vision.calibrating.draft_kit import DraftKit
from pi_app.vision.calibrating.spin_footage import (
    PLAIN_RIM,
    STEADY_STEPS,
    Shot,
    lasting_motion,
    steady_centre,
)
from pi_app.vision.calibrating.stillness import Stillness, thumbnail

MOST_SHOTS = 300  # twenty seconds, and as many megabytes
FLOW_ROWS = 240
LEAST_TURN = math.radians(15)  # over the steady steps; taking the bead off turns the disk less
GLARE_SHOTS = 12
_SIDES = {
    Fault.CUT_OFF_NEAR: 1,
    Fault.CUT_OFF_FAR: -1,
    Fault.CUT_OFF_RIGHT: -1j,
    Fault.CUT_OFF_LEFT: 1j,
}


class SpinFilm:
    """The footage since the table was last still, as JPEGs: raw frames would fill a Pi's memory."""

    def __init__(self, stillness: Stillness) -> None:
        self.pose: Array | None = None
        """The disk's rough pose, once something has been seen to turn."""
        self._stillness = stillness
        self._shots: deque[Shot] = deque(maxlen=MOST_SHOTS)
        self._turns: deque[aim.Rotation] = deque(maxlen=STEADY_STEPS)
        self._before: Array | None = None
        self._seen_from = 0.0

    def add(self, t: float, picture: Picture) -> None:
        self._shots.append(Shot.of(t, picture, self._stillness.moved))
        if self.pose is None:
            self._follow(picture)

    def _follow(self, picture: Picture) -> None:
        small, factor = thumbnail(picture, FLOW_ROWS)
        before, self._before = self._before, small
        turn = None if before is None else aim.turn_between(before, small, self._stillness.moved)
        if turn is None:
            self._turns.clear()
            return
        self._turns.append(turn)
        if (centre := steady_centre(self._turns, LEAST_TURN, len(small))) is not None:
            self._seen_from = self._shots[-STEADY_STEPS].t
            self.pose = self._outline(centre * factor)

    def _outline(self, centre: complex) -> Array:
        """Return the pose of a circle round what keeps moving."""
        lasting = lasting_motion(shot for shot in self._shots if shot.t >= self._seen_from)
        distances = self._stillness.radii(similarity(1, centre))[lasting]
        return similarity(PLAIN_RIM * max(float(np.percentile(distances, 97)), 1), centre)

    def fit_spin(self, draft_kit: DraftKit) -> TaskResult:
        assert self.pose is not None
        self.pose = self._outline(complex(*self.pose[:2, 2]))
        shots, seat = self._coast(self.pose)
        fps = (len(shots) - 1) / (shots[-1].t - shots[0].t)
        draft_kit.keep_spin((from_jpeg(shot.jpeg) for shot in shots), round(fps, 2))
        try:
            pose, learned = draft_kit.disk().pose, True
        except KitError as error:
            pose, learned = self.pose, False
            why = Fault.SHORT_SPIN if isinstance(error, ShortSpinError) else Fault.UNCLEAR_DISK
        some = [grey(from_jpeg(shot.jpeg)) for shot in shots[:: len(shots) // GLARE_SHOTS + 1]]
        fault = _aim_fault(pose, size_of(some[0]), seat)
        fault = fault or (Fault.GLARE if has_glare(some, pose) else None)
        if fault:
            return Mistake(fault, bearable=learned)
        return TaskDone() if learned else Mistake(why)

    def _coast(self, pose: Array) -> tuple[list[Shot], complex | None]:
        """Return the shots since the hand left, and the side of the picture from which it came."""
        shots = list(self._shots)
        runs, seat = runs_without_arm([shot.jpeg for shot in shots], pose)
        start = max(runs, key=lambda run: run.stop - run.start, default=slice(0, 0)).start
        if not seat and len(shots) < MOST_SHOTS:
            # If the hand was filmed but never crossed the base, it came from a side that is cut
            # off.
            seat = -complex(self._stillness.places(pose).mean())
        return shots[min(start, len(shots) - STEADY_STEPS) :], seat


def _aim_fault(pose: Array, size: tuple[int, int], seat: complex | None) -> Fault | None:
    if aim.is_too_near(pose, size):
        return Fault.TOO_NEAR
    if aim.is_too_far(pose):
        return Fault.TOO_FAR
    if not (cut := aim.overhang(pose, size)):
        return None
    # The side is named from the player's seat, since nobody knows which way up the picture is.
    if not seat:
        return Fault.CUT_OFF
    return max(_SIDES, key=lambda side: (cut / (seat * _SIDES[side])).real)
