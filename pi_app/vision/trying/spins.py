"""Finding where a disk coasts in a video, before anything is known of the board."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from calibration import aim
from calibration.arrays import Array, Picture
from calibration.pictures import from_jpeg, size_of
from calibration.top_view import grey, similarity
from firmware.camera import Frame
from pi_app.vision.calibrating.arms_in_pictures import runs_without_arm
from pi_app.vision.calibrating.spin_footage import (
    PLAIN_RIM,
    STEADY_STEPS,
    STEADY_WITHIN,
    Shot,
    lasting_motion,
    steady_centre,
)
from pi_app.vision.calibrating.stillness import LEAST_EDGE, NOISES
from pi_app.vision.motion import find_motion, log_shades

MOST_SHOTS = 450  # fifteen seconds; the fit needs only a coast's last two turns
FLOW_SIDE = 240  # pixels on the picture's shorter side; a mask has half as many
EARLIER_SHOTS = 3  # motion is judged against so many frames before, so that a slow arm shows
LEAST_TURN = math.radians(12)  # over the steady steps; picking up a bead turns the disk less
STOPPED_S = 0.7  # with no turn seen
LEAST_COAST_S = 0.8


def find_spins(frames: Iterable[Frame]) -> Iterator[list[Shot]]:
    """Yield the shots of each spin, from when the hand has left until a hand or a stop ends it."""
    shots, turning = deque[Shot](maxlen=MOST_SHOTS), _Turning()
    for frame in frames:
        moved = turning.step(frame.t, frame.pixels)
        shots.append(Shot.of(frame.t, frame.pixels, moved))
        if turning.centre is not None and frame.t - turning.until > STOPPED_S:
            yield from _coast(shots, turning)
            shots.clear()
            turning = _Turning()
    yield from _coast(shots, turning)


class _Turning:
    """A tracker of whether something in the picture keeps turning about one point."""

    def __init__(self) -> None:
        self.centre: complex | None = None
        """That point, in the pixels of a mask."""
        self.since = self.until = 0.0
        self._turns = deque[aim.Rotation](maxlen=STEADY_STEPS)
        self._times = deque[float](maxlen=STEADY_STEPS)
        self._earlier: deque[Array] = deque(maxlen=EARLIER_SHOTS)
        self._last: Array | None = None

    def step(self, t: float, picture: Picture) -> Array:
        """Take the next picture, and return the mask of what moved."""
        small = _shrink(grey(picture), FLOW_SIDE / min(size_of(picture)))
        shades = log_shades(_shrink(small, 0.5))
        before = self._earlier[0] if self._earlier else shades
        moved = find_motion(shades - before, LEAST_EDGE, NOISES)
        self._earlier.append(shades)
        last, self._last = self._last, small
        if last is not None and moved.any() and (turn := aim.turn_between(last, small, moved)):
            self._note(t, turn, size_of(small))
        return moved

    def _note(self, t: float, turn: aim.Rotation, size: tuple[int, int]) -> None:
        if self.centre is not None:
            if abs(turn.centre - 2 * self.centre) < 2 * STEADY_WITHIN * FLOW_SIDE:
                self.until = t
            return
        self._turns.append(turn)
        self._times.append(t)
        centre = steady_centre(self._turns, LEAST_TURN, FLOW_SIDE)
        if centre is not None and 0 < centre.real < size[0] and 0 < centre.imag < size[1]:
            self.centre, self.since, self.until = centre / 2, self._times[0], t


def _coast(shots: deque[Shot], turning: _Turning) -> Iterator[list[Shot]]:
    """Yield the longest run of these shots in which the disk turns with no arm, if there is one."""
    seen = [shot for shot in shots if turning.since <= shot.t <= turning.until]
    if turning.centre is None or not seen:
        return
    lasting = lasting_motion(seen)
    rows, columns = np.indices(lasting.shape)
    apart = np.abs(columns + 1j * rows - turning.centre)
    # The median limits the radius, since somebody who fidgets beside the board moves too.
    radius = min(np.percentile(apart[lasting], 97), 1.5 * np.median(apart[lasting]))
    scale = len(from_jpeg(seen[0].jpeg)) / len(lasting)
    pose = similarity(PLAIN_RIM * radius * scale, turning.centre * scale)

    def turned_s(run: list[Shot]) -> float:
        return run[-1].t - run[0].t if run[-1].t > turning.since else 0

    # The last turn seen may be a jump where the recording was paused.
    before = [shot for shot in shots if shot.t < turning.until]
    runs = runs_without_arm([shot.jpeg for shot in before], pose)[0] if before else []
    coast = max((before[run] for run in runs), key=turned_s, default=[])
    if coast and turned_s(coast) >= LEAST_COAST_S:
        yield coast


def _shrink(shades: Array, by: float) -> Array:
    return cv2.resize(shades, None, fx=by, fy=by, interpolation=cv2.INTER_AREA)
