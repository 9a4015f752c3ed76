"""Drives the loop in one thread, on a clock that jumps to whatever is due next."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from pi_app.messages.inputs import Tick
from pi_app.messages.part import Part, Posted, earliest, is_due
from pi_app.runtime.core import Core, TakeCharge

MOST_STEPS_AT_ONCE = 10_000
"""A part that is still due after this many ticks at one instant is taken to be stuck."""


class SimulatedClock:
    def __init__(self, core: Core, parts: Sequence[Part]) -> None:
        self.now = 0.0
        self._core = core
        self._parts = parts

    def post(self, message: Posted | TakeCharge) -> None:
        """Give the loop a message now, and let all that follows from it happen."""
        inbox = deque([message])
        while inbox:
            for output in self._core.step(self.now, inbox.popleft()):
                for part in self._parts:
                    inbox += part.step(self.now, output)

    def advance(self, seconds: float) -> None:
        self.run_until(lambda: False, within=seconds)

    def run_until(self, done: Callable[[], bool], *, within: float = math.inf) -> bool:
        """Run until `done`, and return False if the time ran out first."""
        end = self.now + within
        steps_at_once = 0
        while not done():
            due = earliest(part.deadline() for part in (*self._parts, self._core))
            if due is None or due > end:
                self.now = end
                return False
            steps_at_once = 0 if due > self.now else steps_at_once + 1
            if steps_at_once > MOST_STEPS_AT_ONCE:
                late = [p for p in (*self._parts, self._core) if is_due(p.deadline(), self.now)]
                raise RuntimeError(f"Time stands still at {self.now} s for {late}")
            self.now = max(self.now, due)
            self._tick()
        return True

    def _tick(self) -> None:
        for part in self._parts:
            if is_due(part.deadline(), self.now):
                for message in part.step(self.now, Tick()):
                    self.post(message)
        if is_due(self._core.deadline(), self.now):
            self.post(Tick())
