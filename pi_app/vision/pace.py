"""Running the watcher as a slower machine would, to learn what it costs and when it calls."""

import time
from collections.abc import Callable, Iterable, Iterator

from firmware.camera import Frame
from pi_app.messages.observations import Observation
from pi_app.vision.watcher import Watcher


class PacedWatcher:
    """A watcher whose CPU time counts against the camera's clock. Only the newest frame waits."""

    def __init__(
        self, watcher: Watcher, slowdown: float, cpu_s: Callable[[], float] = time.process_time
    ) -> None:
        self._watcher, self._slowdown, self._cpu_s = watcher, slowdown, cpu_s
        self._free_at = 0.0
        self._waiting: Frame | None = None
        self.offered = self.seen = 0
        self.spent_s = 0.0

    def watch(self, frames: Iterable[Frame]) -> Iterator[tuple[float, Observation]]:
        """Yield each observation, with the time at which it was ready."""
        for frame in frames:
            self.offered += 1
            if self._waiting is not None and self._free_at < frame.t:
                yield from self._see(self._waiting)
            self._waiting = frame

    def _see(self, frame: Frame) -> list[tuple[float, Observation]]:
        before = self._cpu_s()
        observations = self._watcher.see(frame)
        cost_s = (self._cpu_s() - before) * self._slowdown
        self.seen, self.spent_s = self.seen + 1, self.spent_s + cost_s
        self._free_at = max(self._free_at, frame.t) + cost_s
        return [(self._free_at, observation) for observation in observations]
