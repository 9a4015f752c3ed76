"""Finding a learned board again from one picture, wherever it has been put and however turned.

The disk gives the pose, and the thread or the base gives the turn. The result is a model like one
from a new kit. Its axes stay fixed to the lamp, so the spools of a turned board get new places.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.aim import overhang
from calibration.arrays import Picture
from calibration.board import BoardModel
from calibration.landmarks import choose_landmarks
from calibration.pictures import size_of
from calibration.spools import Spools
from calibration.top_view import circle, similarity
from pi_app.vision.base_rotation import BaseRotationFinder
from pi_app.vision.refind.disk import find_disk
from pi_app.vision.refind.spools import FoundSpool, find_spools, learn_spools

FOUND_LIKENESS = 0.5  # the spools' median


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


def search(kit: BoardModel, picture: Picture) -> Iterator[FoundBoard | None]:
    """Yield the board, if the whole disk and most spools are in the picture.

    It yields None between pieces of the work, so that a watcher can do one for each frame.
    """
    pose = yield from find_disk(kit.face, kit.pose, picture)
    size = size_of(picture)
    if pose is None or overhang(pose, size, circle(24)):
        return
    yield None
    found = find_spools(kit.spools, picture, pose)
    yield None
    places, stood = np.array([spool.place for spool in found]), np.array(kit.spools.places)
    turn = BaseRotationFinder(kit.landmarks, kit.pose, kit.spools).find(picture, pose, places)
    found = found[turn.spools :] + found[: turn.spools]
    if turn.sure:  # the board may have turned, or else the camera and so the whole picture
        yield None
        way = complex(np.vdot(stood - stood.mean(), np.roll(places, -turn.spools)))
        rolled = pose @ similarity(way / abs(way))
        ways = (pose, found), (rolled, find_spools(kit.spools, picture, rolled))
        pose, found = max(ways, key=lambda way: sum(spool.likeness for spool in way[1]))
    if np.median([spool.likeness for spool in found]) < FOUND_LIKENESS:
        return
    spools = learn_spools(kit.spools, found, picture, pose)
    landmarks = choose_landmarks(picture, pose)
    board = kit.model_copy(update={"pose": pose, "landmarks": landmarks, "spools": spools})
    whole = not overhang(pose, size, np.array(spools.places))
    yield FoundBoard(board, turn.sure, whole, kit.spools, found, picture)


def find_again(kit: BoardModel, picture: Picture) -> FoundBoard | None:
    """Run a whole `search` at once, and return its result."""
    return next(filter(None, search(kit, picture)), None)
