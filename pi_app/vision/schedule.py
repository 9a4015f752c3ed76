"""Choosing the frames that are worth using, so that each gets only the work that it needs."""

import math

# Seconds between the frames that are used at all.
SETTLING_FRAME_S = 1 / 15  # a bead is coming to rest, and the time at which it did so matters
THROW_FRAME_S = 0.1
IDLE_FRAME_S = 0.135
# Seconds between looks at the disk's angle, and between searches for the bead, with no throw open.
MOVING_S = 0.24
COASTING_S = 0.36
STILL_S = 4.0
READ_S = 0.5


class Schedule:
    def __init__(self) -> None:
        self.frame_s = 1.0
        """The time between the camera's frames."""
        self.used_at = self.looked_at = self.read_at = self._offered_at = -math.inf
        self._look_s = 0.0
        """The time between the last two looks. On a slow machine it is how long a look takes."""

    def wants(self, t: float, pause_s: float, due_at: float) -> bool:
        """Return whether to use a frame: the nearest to a pause's end, or the first when due."""
        if t > self._offered_at:
            self.frame_s, self._offered_at = min(t - self._offered_at, 1.1 * self.frame_s), t
        if self.used_at < due_at < t + self._look_s:
            return t >= due_at  # on a slow machine, a look just before would put off the call
        return t - self.used_at >= pause_s - 0.55 * self.frame_s

    def note_look(self, t: float) -> None:
        self._look_s, self.looked_at = min(t - self.looked_at, MOVING_S), t
