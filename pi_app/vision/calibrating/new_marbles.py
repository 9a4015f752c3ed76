"""Learning each marble in play, when it first comes to rest on a spool."""

import logging
import math
from collections.abc import Callable
from pathlib import Path

from calibration.arrays import Array, Picture
from calibration.marbles import ALIKE, likest, name_if_new
from calibration.profile import Profile
from firmware.errors import TimediskError
from pi_app.messages.observations import LookalikeSeen, MarbleLearned, MarblesSeen, Observation
from pi_app.vision.marbles import STEADY_S, MarbleWatcher
from pi_app.vision.reader import BoardReader
from pi_app.vision.spool_reader import SpoolReader, SpoolReading, one_of_each

log = logging.getLogger(__name__)


class LearningMarbleWatcher(MarbleWatcher):
    def __init__(self, reader: BoardReader, *, keep: Callable[[str, Array], None]) -> None:
        """`keep` is given the colour and the view of each marble that is learned."""
        super().__init__(reader)
        self._keep = keep
        self._examined_at: dict[int, float] = {}
        self._lookalikes: set[int] = set()
        """The spools whose marble has been reported as one."""

    def step(self, t: float, picture: Picture) -> list[Observation]:
        self._read_changed(t, picture)
        self._lookalikes -= {n for n, each in self._readings().items() if not each.colour}
        # This comes first, or a new marble would be reported as the known one that is likest.
        news = [each for number in self._due(t) for each in self._examine(t, picture, number)]
        said = super().step(t, picture)
        if any(isinstance(each, MarblesSeen) for each in said):
            self._examined_at.clear()  # a marble may have lost its name to the true one
        return [*news, *said]

    def _readings(self) -> dict[int, SpoolReading]:
        return {n: each.reading for n, each in enumerate(self._spools, start=1) if each.reading}

    def _due(self, t: float) -> list[int]:
        """Return the spools that have come to rest, and are not plainly bare or accounted for."""
        told, due = self._told.colours if self._told else {}, []
        for number, spool in enumerate(self._spools, start=1):
            reading, rested_at = spool.reading, spool.changed_at
            if reading and (reading.is_plainly_bare or told.get(number, "") == reading.colour):
                continue
            if reading and reading.colour and spool.sure_at < spool.since:
                rested_at = spool.since  # it is about to be believed
            examined = self._examined_at.get(number, -math.inf) > spool.changed_at
            if t - rested_at >= STEADY_S and not examined:
                due.append(number)
        return due

    def _examine(self, t: float, picture: Picture, number: int) -> list[Observation]:
        self._examined_at[number] = t
        reader, spools = self._reader, self._reader.spools.spools
        view = reader.spools.any_marble(picture, reader.pose, number, self._spools[number - 1].near)
        if view is None:
            return []
        others = {n: reading for n, reading in self._readings().items() if n != number}
        elsewhere = set(one_of_each(others).values())
        if (colour := name_if_new(spools, view, elsewhere)) is None:
            apart, twin = likest(spools, view, spools.marbles)
            if apart >= ALIKE or twin not in elsewhere or number in self._lookalikes:
                return []
            self._lookalikes |= {number, *(n for n in others if others[n].colour == twin)}
            return [LookalikeSeen(twin)]
        spools = spools.with_marble(colour, view)
        reader.board = reader.board.model_copy(update={"spools": spools})
        reader.spools = SpoolReader(spools)
        for n, spool in enumerate(self._spools, start=1):
            if n == number or spool.reading is None or spool.reading.colour:
                spool.take(t, reader.spools.read_one(picture, reader.pose, n, spool.near))
        self._keep(colour, view)
        return [MarbleLearned(colour)]


def add_to_profile(path: Path, colour: str, view: Array) -> None:
    """Save a marble. If that fails it is known until the program ends, and then learned again."""
    try:
        profile = Profile.load(path)
        board, _ = profile.seen_by_camera()
        spools = board.spools.with_marble(colour, view)
        layout = profile.layout.model_copy(update={"marbles": tuple(spools.marbles)})
        Profile(layout=layout, board=board.model_copy(update={"spools": spools})).save(path)
    except TimediskError as error:
        log.warning("timedisk: %s", error)
