"""Learning each marble in play, when it first comes to rest on a spool."""

import math
from collections.abc import Callable

from calibration.arrays import Array, Picture
from calibration.marbles import ALIKE_DISTANCE, name_if_new, nearest_colour
from pi_app.messages.observations import LookalikeSeen, MarbleLearned, MarblesSeen, Observation
from pi_app.vision.marbles import STEADY_S, MarbleWatcher
from pi_app.vision.reader import BoardReader
from pi_app.vision.spool_reader import SpoolReader, one_of_each

UNMOVED_FOR = 18  # moves by other marbles, which is a round of six players


class LearningMarbleWatcher(MarbleWatcher):
    def __init__(self, reader: BoardReader, *, keep: Callable[[str, Array | None], None]) -> None:
        """Watch the marbles, and call `keep` with the colour and view of each that is learned.

        `keep` is called with None for the view if the thing turns out not to be a marble.
        """
        super().__init__(reader)
        self._keep = keep
        self._examined_at: dict[int, float] = {}
        self._lookalikes: set[int] = set()
        """The spools whose marble has been reported as a lookalike."""
        self._no_marbles: set[int] = set()
        """The spools that still hold a thing that turned out not to be a marble."""
        self._unproven: dict[str, tuple[int, int]] = {}
        """For each new marble that has not moved on: its first spool, and the moves since."""

    def step(self, t: float, picture: Picture) -> list[Observation]:
        self._read_changed(t, picture)
        bare = {n for n, each in self._readings().items() if not each.colour}
        self._lookalikes -= bare
        self._no_marbles -= bare
        # This comes first, or a new marble would be reported as the known one that is likest.
        news = [each for number in self._due(t) for each in self._examine(t, picture, number)]
        before = self._reported_colours
        observations = super().step(t, picture)
        for seen in (each for each in observations if isinstance(each, MarblesSeen)):
            self._examined_at.clear()  # a marble may have lost its name to the true one
            self._forget_unmoved(t, picture, dict(seen.colours.items() - before.items()))
        return [*news, *observations]

    def _forget_unmoved(self, t: float, picture: Picture, arrivals: dict[int, str]) -> None:
        """Forget any new marble that nobody moves, since it may be a thimble or the like."""
        for colour, (first, moves) in list(self._unproven.items()):
            self._unproven[colour] = first, moves + sum(c != colour for c in arrivals.values())
            if any(c == colour and spool != first for spool, c in arrivals.items()):
                del self._unproven[colour]
            elif moves >= UNMOVED_FOR:
                del self._unproven[colour]
                self._no_marbles.add(first)
                self._change_marble(t, picture, colour, None)

    def _change_marble(self, t: float, picture: Picture, colour: str, view: Array | None) -> None:
        reader = self._reader
        spools = reader.board.spools.with_marble(colour, view)
        reader.board = reader.board.model_copy(update={"spools": spools})
        reader.spools = SpoolReader(spools)
        for n, spool in self._spools.items():
            if spool.reading is None or not spool.reading.is_plainly_bare:
                spool.take(t, self._read(picture, n))
        self._keep(colour, view)

    def _due(self, t: float) -> list[int]:
        """Return the spools that have come to rest, and are not plainly bare or accounted for."""
        told, due = self._reported_colours, []
        for number, spool in self._spools.items():
            reading, rested_at = spool.reading, spool.changed_at
            if reading and (reading.is_plainly_bare or told.get(number, "") == reading.colour):
                continue
            if reading and reading.colour and spool.sure_at < spool.since:
                rested_at = spool.since  # this reading is about to be accepted
            examined = self._examined_at.get(number, -math.inf) > spool.changed_at
            if t - rested_at >= STEADY_S and not examined and number not in self._no_marbles:
                due.append(number)
        return due

    def _examine(self, t: float, picture: Picture, number: int) -> list[Observation]:
        self._examined_at[number] = t
        reader, spools = self._reader, self._reader.spools.spools
        view = reader.spools.any_marble(picture, reader.pose, number, self._spools[number].near)
        if view is None:
            return []
        others = {n: reading for n, reading in self._readings().items() if n != number}
        elsewhere = set(one_of_each(others).values())
        if (colour := name_if_new(spools, view, elsewhere)) is None:
            apart, twin = nearest_colour(spools, view, spools.marbles)
            if apart >= ALIKE_DISTANCE or twin not in elsewhere or number in self._lookalikes:
                return []
            self._lookalikes |= {number, *(n for n in others if others[n].colour == twin)}
            return [LookalikeSeen(twin)]
        self._change_marble(t, picture, colour, view)
        self._unproven[colour] = number, 0
        return [MarbleLearned(colour)]
