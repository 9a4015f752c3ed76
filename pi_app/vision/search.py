"""Searching for a lost board while the frames go on, and asking which spool is twelve."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from calibration.arrays import Picture
from calibration.board import BoardModel
from calibration.kit import SPOOLS
from calibration.landmarks import realign
from pi_app.messages.observations import Advice, Advised, DropCalled, MarblesSeen, Observation
from pi_app.vision import refind
from pi_app.vision.reader import BoardReader
from pi_app.vision.refind import FoundBoard

CALM_S = 0.45  # after the last hand, so that no arm is learned as part of the base
RESTLESS_S = 4.0  # after which the search begins even if people have not kept still
RETRY_S = 30.0  # if nothing has moved; the board may be back in its cupboard

UNNUMBERED = MarblesSeen({}, hidden=frozenset(SPOOLS))


class BoardSearch:
    """A search for a lost board, done one piece a frame so that a slow machine never seems hung."""

    def __init__(self, reader: BoardReader) -> None:
        self._reader = reader
        self._steps: Iterator[FoundBoard | None] | None = None
        self._lost_at: float | None = None
        self._began_at = self._tried_at = -math.inf

    @property
    def is_first_try(self) -> bool:
        """Whether the first search since the board was lost is under way."""
        return self._steps is not None and self._tried_at == -math.inf

    def step(
        self, t: float, picture: Picture, jolted_at: float, *, lost: bool
    ) -> FoundBoard | None:
        """Do one piece of the search. `jolted_at` is when much of the base last moved."""
        if not lost:
            self._steps, self._lost_at, self._tried_at = None, None, -math.inf
            return None
        self._lost_at = t if self._lost_at is None else self._lost_at
        if self._steps is None:
            waited_s = t - max(self._lost_at, self._tried_at)
            changed = jolted_at >= self._began_at or self._tried_at == -math.inf
            calm = t - jolted_at > CALM_S
            if not (changed and (calm or waited_s > RESTLESS_S)) and waited_s < RETRY_S:
                return None
            self._steps, self._began_at = refind.search(self._reader.kit, picture), t
        found = None
        with suppress(StopIteration):  # the search has ended without a board
            if (found := next(self._steps)) is None:
                return None
        self._steps, self._tried_at = None, t
        if found is None or not _is_still_there(found.board, picture):
            return None
        return replace(found, numbered=False) if self._reader.numbers_in_doubt else found


def _is_still_there(board: BoardModel, picture: Picture) -> bool:
    """Return whether the board is where it was found, as it may have been moving then."""
    return realign(board.landmarks, picture, board.pose, far=False) is not None


class TwelveFinder:
    """A finder of spool 12, which is the spool on which the players set a marble when asked."""

    def __init__(self, found: FoundBoard) -> None:
        self.found = found
        self.spool: int | None = None
        """The guessed number of the spool that is really 12, once it has been shown."""
        self._bare_spools: set[int] = set()
        self._move_due = False

    def step(self, observation: Observation) -> list[Observation]:
        """Return what to report in an observation's place. Marbles wait until 12 is known."""
        self._move_due |= isinstance(observation, DropCalled)
        if not isinstance(observation, MarblesSeen):
            return [observation]
        newly_seated = self._bare_spools & observation.colours.keys()
        self._bare_spools = (
            self._bare_spools | (set(SPOOLS) - observation.hidden)
        ) - observation.colours.keys()
        if not newly_seated:
            return []
        if self._move_due or len(newly_seated) > 1:  # a move in play, and not an answer
            self._move_due = False
            return [Advised(Advice.SHOW_TWELVE)]
        self.spool = newly_seated.pop()
        return [Advised(Advice.TWELVE_FOUND)]
