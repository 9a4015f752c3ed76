"""Telling which arm over the table threw the bead: its side, and its skin and sleeve colours."""

import cmath
import math
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.arrays import Array
from pi_app.messages.observations import DropCalled, Observation
from pi_app.vision.arm_finder import ArmFinder, SeenArm
from pi_app.vision.moment import Moment

SPIN_S = 1.3  # the bead is taken up within so long before the spin, and let go as soon after it
FALL_S = 0.4  # a bead that shows sooner after the spin was on the disk before it
AT_DISK = (0.9, 1.3)  # disk radii; fingertips count fully within the first, and least beyond both
AT_SPOOLS = 0.1  # the weight of fingertips beyond AT_DISK
HAND = 0.7  # disk radii from the fingertips to where the bead first shows
SAME_ARM = math.radians(30)  # between two looks at one arm
BACK_OF_HAND = slice(1, 8)  # of an arm's colours: 0.2 to 1.4 disk radii from the fingertips
SCATTER = np.array([0.08, 0.02, 0.02])  # by which one person's shade and two hues vary
SAME_COLOUR = 6.0  # in units of SCATTER; skin and sleeve are twice as far apart
LEAST_SAMPLES = 4  # of one colour; fewer may be a marble or a spool


@dataclass(slots=True)
class _Throw:
    pushed_at: float = -math.inf
    released_at: float = math.inf
    bead: complex = 0j
    """Where the bead first showed."""
    arms: list[tuple[float, SeenArm]] = field(default_factory=list)
    """Each look at an arm, with how strongly it suggests that this arm threw."""


class ArmTracker:
    """A tracker of the arms over the table, which tells the one that threw the bead.

    That arm has its fingers on the disk during the spin, and near the bead as it falls. Each view
    is weighed a little late, when it is known whether a spin or a drop followed it.
    """

    def __init__(self, finder: ArmFinder) -> None:
        self._finder = finder
        self._views = finder.views
        self._throw, self._earlier = _Throw(), _Throw()
        self._t = self._bead_at = -math.inf
        self._side: float | None = None
        self._sleeve: tuple[float, ...] | None = None

    def step(self, moment: Moment, bead: complex | None) -> None:
        """Take in one frame. `bead` is where a newly thrown bead shows in the view, if it does."""
        t, throw = moment.t, self._throw
        if moment.pushed:
            if t - throw.pushed_at > SPIN_S:
                self._earlier, self._throw = throw, _Throw()
            self._throw.pushed_at, self._throw.released_at = t, math.inf
        elif bead is not None:
            if throw.pushed_at == -math.inf and t - self._bead_at > SPIN_S:
                self._throw = throw = _Throw()  # on a disk that still turns from the last drop
            if throw.pushed_at + FALL_S < t < throw.released_at:
                throw.released_at, throw.bead = t, bead
            self._bead_at = t
        self._t = t
        while self._views and self._views[0].t < self._views[-1].t - SPIN_S:
            self._weigh_oldest_view()

    def with_side(self, observation: Observation) -> Observation:
        """Add the thrower's side and sleeve to a call. A revised call keeps the earlier ones."""
        if not isinstance(observation, DropCalled):
            return observation
        if not observation.revises:
            self._side, self._sleeve = _thrower(self._take_called_throw().arms)
        return replace(observation, side=self._side, sleeve=self._sleeve)

    def _take_called_throw(self) -> _Throw:
        throw, self._earlier = self._earlier, _Throw()
        if throw.arms and self._t - self._throw.pushed_at < FALL_S:
            return throw  # this throw was not called until the next spin began
        while self._views:
            self._weigh_oldest_view()
        throw, self._throw = self._throw, _Throw()
        return throw

    def _weigh_oldest_view(self) -> None:
        view, throw = self._views.popleft(), self._throw
        spinning = abs(view.t - throw.pushed_at) < SPIN_S
        releasing = view.t > throw.released_at - SPIN_S
        if view.t > throw.released_at or not (spinning or releasing):
            return
        for arm in self._finder.arms(view):
            at_disk = np.interp(abs(arm.fingertips), AT_DISK, (1, AT_SPOOLS))
            at_bead = math.exp(-((abs(arm.fingertips - throw.bead) / HAND) ** 2))
            throw.arms.append((arm.clarity * (spinning * at_disk + releasing * at_bead), arm))


def _thrower(arms: list[tuple[float, SeenArm]]) -> tuple[float | None, tuple[float, ...] | None]:
    """Return the side and the colours of the arm that has the most weight."""
    if not arms:
        return None, None
    weights, seats = np.array([w for w, _ in arms]), np.array([arm.seat for _, arm in arms])
    apart = np.abs(np.angle(seats[:, None] / seats))
    same = apart[(np.exp(-2 * (apart / SAME_ARM) ** 2) @ weights).argmax()] < SAME_ARM
    side = cmath.phase((weights * same) @ seats)
    # A neighbour's arm may come from the same side, but it has less weight.
    plain = same & (weights > weights[same].max() / 3)
    return side, _colours([arms[index][1] for index in np.flatnonzero(plain)])


def _colours(looks: list[SeenArm]) -> tuple[float, ...] | None:
    """Return the skin's colour as three numbers, and then the sleeve's if it was in view."""
    skin = _commonest(np.vstack([arm.colours[BACK_OF_HAND] for arm in looks]) / SCATTER)
    if not skin:
        return None
    beyond = np.vstack([arm.colours[BACK_OF_HAND.stop :] for arm in looks]) / SCATTER
    return skin + _commonest(beyond[np.linalg.norm(beyond - skin, axis=1) > 2 * SAME_COLOUR])


def _commonest(colours: Array) -> tuple[float, ...]:
    """Return the colour that most of these share, or nothing if there is no such colour."""
    colours = colours[np.isfinite(colours[:, 0])]
    alike = np.linalg.norm(colours[:, None] - colours, axis=2) < SAME_COLOUR
    counts = alike.sum(axis=1)
    if counts.max(initial=0) < max(LEAST_SAMPLES, len(colours) / 2):
        return ()
    return tuple(round(float(each), 2) for each in colours[alike[counts.argmax()]].mean(axis=0))
