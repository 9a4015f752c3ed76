"""Following each spool by itself, and reporting the marbles when they have changed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.kit import SPOOLS
from calibration.spool_finder import REACH
from calibration.top_view import grid, project, sample
from pi_app.messages.observations import MarblesSeen, Observation
from pi_app.vision.reader import BoardReader
from pi_app.vision.spool_reader import SpoolReading, one_of_each

STEADY_S = 0.45  # a marble that is counted along the spools touches each for less
LIFTED_S = 1.2  # about how long a marble is carried, so its lift and landing make one report
RESTING_S = 0.7  # until a spool under something still is hidden; pictures stop after a second
HIDDEN_S = 1.5  # the same under something that moves; a passing arm is not worth a report
RETRY_S = 1.5  # between searches for a spool that is not seen
SEARCH_S = 0.14  # between pictures for each search that is allowed, so play is never held up
# With less likeness, a knocked spool might pass for a marble, so it is searched for.
PLAIN_LIKENESS = 0.8
THUMBNAIL = 6  # cells across a spool
THUMBNAIL_RADII = 3.0  # its width in marble radii
FINENESS = 3  # samples across a cell, against noise
LEAST_CHANGE = 0.2  # in any cell, as a share of the thumbnail's brightness; a marble makes over 0.4
BLACK = 16  # grey levels; in a darker thumbnail, noise would pass for change
MOST_FOLLOWED = 1.0  # marble radii; the search then still takes in the spool's first place


@dataclass(slots=True)
class _Spool:
    reading: SpoolReading | None = None
    """The latest, or None if the spool was hidden."""
    since: float = -math.inf
    """When the readings began to say what they say now."""
    changed_at: float = -math.inf
    """When its pixels last changed."""
    searched_at: float = -math.inf
    sure_at: float = -math.inf
    """When it was last in view and steady."""
    near: complex = 0
    had_marble: bool = False
    hidden: bool = False

    def take(self, t: float, reading: SpoolReading | None) -> None:
        if not self.agrees_with(reading):
            self.since = t
        self.reading = reading

    def agrees_with(self, reading: SpoolReading | None) -> bool:
        return bool(reading and self.reading and reading.colour == self.reading.colour)

    def needs_search(self, t: float) -> bool:
        """Return whether the spool is not seen where it was, and no passing hand explains that."""
        newly_still = self.searched_at < self.changed_at < t
        return not self.reading and (
            newly_still or t - max(self.searched_at, self.sure_at) > RETRY_S
        )

    def settle(self, t: float) -> SpoolReading | None:
        """Return the reading, if it has held for long enough to be believed."""
        reading = self.reading
        if reading is None or t == self.since:
            resting = reading is None and t - self.changed_at >= RESTING_S
            self.hidden |= resting or t - self.sure_at >= HIDDEN_S
            return None
        if t - self.since < (LIFTED_S if self.had_marble and not reading.colour else STEADY_S):
            return None
        self.near = reading.shift * MOST_FOLLOWED / max(abs(reading.shift), MOST_FOLLOWED)
        self.sure_at, self.had_marble, self.hidden = t, bool(reading.colour), False
        return reading


class MarbleWatcher:
    """A watcher of the spools, stepped at any rate. It rereads only those whose pixels changed."""

    def __init__(self, reader: BoardReader) -> None:
        spools = reader.board.spools
        self._reader = reader
        self._spools = {number: _Spool() for number in SPOOLS}
        side = THUMBNAIL * FINENESS
        around = grid(side, side / THUMBNAIL_RADII) * spools.marble_radius
        self._places = np.vstack([place + around for place in spools.places])
        self._aim = reader.pose, project(reader.pose, self._places)
        self._last_read = np.full((len(spools.places), THUMBNAIL**2, 3), np.inf, np.float32)
        self._reported: MarblesSeen | None = None
        self._began = self._stepped_at = -math.inf

    def step(self, t: float, picture: Picture) -> list[Observation]:
        self._read_changed(t, picture)
        self._search(t, picture)
        if self._stepped_at == -math.inf:
            self._began = t
        self._stepped_at = t
        if t - self._began < STEADY_S or (seen := self._make_report(t)) == self._reported:
            return []
        if (
            self._reported
            and seen.colours != self._reported.colours
            and self._board_turned(picture)
        ):
            return []
        self._reported = seen
        return [seen]

    @property
    def _reported_colours(self) -> Mapping[int, str]:
        return self._reported.colours if self._reported else {}

    def _readings(self) -> dict[int, SpoolReading]:
        return {n: each.reading for n, each in self._spools.items() if each.reading}

    def _board_turned(self, picture: Picture) -> bool:
        """Return whether the marbles only seem to have moved, because the board may have turned."""
        reader = self._reader
        if reader.numbers_in_doubt or reader.rotation_finder.is_turned(picture, reader.pose):
            return True
        now = one_of_each(self._readings())
        was = {colour: spool for spool, colour in self._reported_colours.items()}
        steps = [(spool - was[colour]) % 12 for spool, colour in now.items() if colour in was]
        if len(steps) == len(was) > 1 and steps[0] and len(set(steps)) == 1:
            reader.numbers_in_doubt = not reader.rotation_finder.can_tell_by_thread(
                picture, reader.pose
            )
        return reader.numbers_in_doubt

    def _read_changed(self, t: float, picture: Picture) -> None:
        """Look at each spool whose pixels have changed, but only where it last stood."""
        thumbnails = self._thumbnails(picture)
        changes = np.abs(thumbnails - self._last_read).max(axis=(1, 2))
        for index in np.flatnonzero(changes > LEAST_CHANGE).tolist():
            spool = self._spools[index + 1]
            if spool.sure_at == self._stepped_at:
                spool.sure_at = t  # the last picture may be seconds old
            reading = self._read(picture, index + 1, reach=1)
            trusted = reading and (reading.likeness > PLAIN_LIKENESS or spool.agrees_with(reading))
            spool.take(t, reading if trusted else None)
            spool.changed_at, self._last_read[index] = t, thumbnails[index]

    def _search(self, t: float, picture: Picture) -> None:
        due = [(one.searched_at, n) for n, one in self._spools.items() if one.needs_search(t)]
        most = math.ceil(min((t - self._stepped_at) / SEARCH_S, len(due)))
        for _, number in sorted(due)[:most]:
            self._spools[number].take(t, self._read(picture, number))
            self._spools[number].searched_at = t

    def _read(self, picture: Picture, number: int, reach: int = REACH) -> SpoolReading | None:
        near = self._spools[number].near
        return self._reader.spools.read_one(picture, self._reader.pose, number, near, reach)

    def _thumbnails(self, picture: Picture) -> Array:
        """Return a thumbnail of each spool, divided by its brightness to cancel flicker."""
        if self._aim[0] is not self._reader.pose:
            self._aim = self._reader.pose, project(self._reader.pose, self._places)
        size = (THUMBNAIL, THUMBNAIL * len(self._spools))
        cells = cv2.resize(sample(picture, self._aim[1]), size, interpolation=cv2.INTER_AREA)
        shades = cells.reshape(self._last_read.shape).astype(np.float32)
        return np.asarray(shades / (shades.mean(axis=(1, 2), keepdims=True) + BLACK))

    def _make_report(self, t: float) -> MarblesSeen:
        sure = {n: reading for n, spool in self._spools.items() if (reading := spool.settle(t))}
        colours = one_of_each(sure)
        unnamed = {number for number in sure.keys() - colours.keys() if sure[number].distances}
        kept = {
            number: colour
            for number, colour in self._reported_colours.items()
            if (number not in sure or number in unnamed) and colour not in colours.values()
        }
        hidden = unnamed | {number for number, spool in self._spools.items() if spool.hidden}
        return MarblesSeen(dict(sorted((kept | colours).items())), frozenset(hidden))
