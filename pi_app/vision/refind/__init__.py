"""Finding a learned board again from one picture, wherever it has been put and however turned.

The disk gives the pose, and the thread or the base gives the turn. The result is a model like one
from a new kit. Its axes stay fixed to the lamp, so the spools of a turned board get new places.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Picture
from calibration.board import BoardModel
from calibration.landmarks import choose_landmarks
from calibration.pictures import size_of
from calibration.spools import Spools
from calibration.top_view import project, similarity
from pi_app.vision.base_rotation import BaseRotationFinder
from pi_app.vision.refind.disk import find_disk
from pi_app.vision.refind.spools import FoundSpool, find_spools, learn_spools

FOUND_LIKENESS = 0.5  # the spools' median
_RIM = np.exp(1j * np.arange(24) * math.tau / 24)


@dataclass(frozen=True, slots=True)
class FoundBoard:
    board: BoardModel
    """The spools' numbers in this model are a guess, unless `numbered` is true."""
    numbered: bool
    whole: bool
    """Whether all the spools are in the picture."""
    _kit: Spools
    _spools: list[FoundSpool]
    _picture: Picture

    def spools_with_twelve(self, spool: int) -> Spools:
        """Return the spools renumbered, so that the one now numbered `spool` becomes 12."""
        found = self._spools[spool:] + self._spools[:spool]
        return learn_spools(self._kit, found, self._picture, self.board.pose)


Search = Generator[None, None, FoundBoard | None]


def search(kit: BoardModel, picture: Picture) -> Search:
    """Find the board, or return None unless the whole disk and most spools are in the picture.

    It yields between pieces of the work, so that a watcher can do one for each frame.
    """
    pose = yield from find_disk(kit.face, kit.pose, picture)
    size = size_of(picture)
    if pose is None or not _in_picture(project(pose, _RIM), size):
        return None
    yield
    found = find_spools(kit.spools, picture, pose)
    yield
    places, stood = np.array([spool.place for spool in found]), np.array(kit.spools.places)
    turn = BaseRotationFinder(kit.landmarks, kit.pose, kit.spools).find(picture, pose, places)
    found = found[turn.spools :] + found[: turn.spools]
    if turn.sure:  # the board may have turned, or else the camera and so the whole picture
        yield
        way = complex(np.vdot(stood - stood.mean(), np.roll(places, -turn.spools)))
        rolled = pose @ similarity(way / abs(way))
        ways = (pose, found), (rolled, find_spools(kit.spools, picture, rolled))
        pose, found = max(ways, key=lambda way: sum(spool.likeness for spool in way[1]))
    if np.median([spool.likeness for spool in found]) < FOUND_LIKENESS:
        return None
    spools = learn_spools(kit.spools, found, picture, pose)
    landmarks = choose_landmarks(picture, pose)
    board = kit.model_copy(update={"pose": pose, "landmarks": landmarks, "spools": spools})
    whole = _in_picture(project(pose, np.array(spools.places)), size)
    return FoundBoard(board, turn.sure, whole, kit.spools, found, picture)


def find_again(kit: BoardModel, picture: Picture) -> FoundBoard | None:
    """Run a whole `search` at once, and return its result."""
    steps = search(kit, picture)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        found: FoundBoard | None = done.value
        return found


def _in_picture(pixels: Array, size: tuple[int, int]) -> bool:
    places = np.column_stack([pixels.real, pixels.imag])
    return bool(((places > 0) & (places < size)).all())
