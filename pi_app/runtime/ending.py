"""Why a run of the program ends, and when."""

import math
from collections.abc import Callable
from dataclasses import dataclass

FINAL_SPEECH_S = 30.0
"""The longest that the program waits for speech to finish before it ends."""


@dataclass(slots=True)
class Ending:
    stopped: bool = False
    """A signal, or another call of `Program.stop`, ends the run at once."""
    finished: bool = False
    """There is nothing left to do but finish speaking."""
    shut_down: bool = False
    """The players chose to shut down."""
    restores: bool = False
    """A backup is put in place as the program closes."""
    restarts: bool = False
    """The program ends in order to be started again."""
    _latest: float = math.inf

    def has_come(self, now: float, until: Callable[[], bool], *, quiet: bool) -> bool:
        """Return whether the run is over. Once `until` has been true, it counts as finished."""
        if self._latest == math.inf and (self.finished or until()):
            self._latest = now + FINAL_SPEECH_S
        is_ending = self._latest < math.inf
        return self.stopped or (is_ending and (quiet or now >= self._latest))
