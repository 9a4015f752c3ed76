"""Finding a learned board again from one picture, wherever it has been put and however turned.

The disk gives the pose, and the base the turn. The result is a model like one that a new kit would
give. Its axes stay with the lamp and the camera, so if the board has turned, its spools go round.
"""

import cmath
import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Picture
from calibration.board import BoardModel
from calibration.landmarks import base_view, choose_landmarks
from calibration.pictures import size_of
from calibration.spools import Spools
from calibration.top_view import grey, lean, project, similarity
from pi_app.vision.refind.disk import find_disk
from pi_app.vision.refind.spools import SpoolFinder, SpoolRing
from pi_app.vision.refind.turn import find_turn

GUESSES = np.arange(5) * math.tau / 60  # between two spools, if the base does not tell its turn
FOUND_LIKENESS = 0.5  # the spools' median
_RIM = np.exp(1j * np.arange(24) * math.tau / 24)


@dataclass(frozen=True, slots=True)
class FoundBoard:
    board: BoardModel
    """With a guess at the spools' numbers, unless they are `numbered`."""
    numbered: bool
    whole: bool
    """Whether all the spools are in the picture."""
    _finder: SpoolFinder
    _ring: SpoolRing

    def spools_with_twelve(self, spool: int) -> Spools:
        """Gives the spools renumbered, so that the one that was guessed to be this one is 12."""
        return self._finder.learn(self._ring.with_twelve(spool))


Search = Generator[None, None, FoundBoard | None]


def search(kit: BoardModel, picture: Picture) -> Search:
    """Gives None unless the whole disk and most of the spools are in the picture.

    It yields between pieces of the work, so that a watcher can do one for each frame.
    """
    pose = yield from find_disk(kit.face, kit.pose, picture)
    size = size_of(picture)
    if pose is None or not _in_picture(project(pose, _RIM), size):
        return None
    yield
    was, now = lean(kit.pose, size), lean(pose, size)
    turn = find_turn(kit, base_view(grey(picture), pose), was, now)
    if turn.sure:  # either the board has turned, or the camera has, and the whole picture with it
        rolled = pose @ similarity(cmath.rect(1, turn.angle))
        ways = [(pose, turn.angle, now), (rolled, 0.0, was)]
    else:
        ways = [(pose, angle, now) for angle in GUESSES]
    finder, rings = SpoolFinder(kit.spools, picture, was), []
    for way in ways:
        yield
        rings.append(finder.find(*way))
    ring = max(rings, key=lambda each: each.likeness.sum())
    if np.median(ring.likeness) < FOUND_LIKENESS:
        return None
    landmarks, spools = choose_landmarks(picture, ring.pose), finder.learn(ring)
    board = kit.model_copy(update={"pose": ring.pose, "landmarks": landmarks, "spools": spools})
    whole = _in_picture(project(ring.pose, ring.places), size)
    return FoundBoard(board, turn.sure, whole, finder, ring)


def find_again(kit: BoardModel, picture: Picture) -> FoundBoard | None:
    """Does the whole of a `search` at once."""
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
